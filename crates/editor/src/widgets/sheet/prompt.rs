//! A question that is answered by typing: a generation, or a file's name where there is no dialog.

use egui::{RichText, Ui};
use lifesoup_base::{Error, Result, printable};

use crate::{
    action::{FileAction, Question, Scope, TimeAction, WindowAction},
    widgets::{
        controls::{Actions, Button, share_of_row},
        field::{FocusedField, Typing},
        model::Model,
    },
};

/// The endings that can be chosen, and what each is for.
const FORMATS: [(&str, &str); 6] = [
    ("rle", "RLE keeps everything, and every Life program reads it."),
    ("mc", "Macrocell is Golly's format for large, regular patterns."),
    ("cells", "Plaintext draws the cells with dots and Os."),
    ("lif", "Life 1.06 lists the places of the cells, and no more."),
    ("png", "A picture with a pixel for each cell."),
    ("pbm", "A picture with a bit for each cell."),
];

#[derive(Default)]
pub struct Prompt {
    field: FocusedField,
    /// For a name that is typed with no ending.
    format: usize,
    /// What is saved under if nothing is typed.
    suggestion: String,
}

pub fn title_of(question: Question) -> &'static str {
    match question {
        Question::Generation => "Go to a generation",
        Question::Open => "Open a file",
        Question::PageAddress => "Where your lifesoup page is",
        Question::SaveAs(Scope::World) => "Save as",
        Question::SaveAs(Scope::Selection) => "Save the selection as",
    }
}

use crate::widgets::field::path_of;

impl Prompt {
    pub fn ask(&mut self, suggestion: &str) {
        (self.field, self.suggestion) = (FocusedField::focused(String::new()), suggestion.into());
    }

    pub fn is_opening(&self) -> bool {
        self.field.is_opening()
    }

    pub fn show(&mut self, ui: &mut Ui, question: Question, model: &Model, actions: &mut Actions) {
        let (name, hint, deed) = match question {
            Question::Generation => ("Generation", "1103, +50 or -50", "Go"),
            Question::PageAddress => (
                "Address",
                model
                    .context
                    .document
                    .preferences()
                    .page_address()
                    .unwrap_or("https://example.com/life/"),
                "Copy the link",
            ),
            Question::Open => ("Path", "~/patterns/gun.rle", "Open"),
            Question::SaveAs(_) => ("Name", &self.suggestion[..], "Save"),
        };
        let typing = self.field.show(ui, name, hint);
        let typed = self.field.text.trim().to_owned();
        if let Question::SaveAs(_) = question {
            self.formats(ui);
        }
        let is_pressed =
            Button::text(deed).primary().width(ui.available_width()).show(ui).clicked();
        actions.push(match question {
            _ if typing == Typing::Escaped => Ok(WindowAction::Nothing.into()),
            _ if typing == Typing::GoesOn && !is_pressed => return,
            Question::SaveAs(scope) => {
                let mut path = path_of(if typed.is_empty() { &self.suggestion } else { &typed });
                if !lifesoup_formats::Format::is_named_by(&path) {
                    path.add_extension(FORMATS[self.format].0);
                }
                Ok(FileAction::SaveAs(path, scope).into())
            }
            _ if typed.is_empty() => Ok(WindowAction::Nothing.into()),
            Question::Generation => generation_in(&typed, model.simulation().generation())
                .map(|it| TimeAction::GoTo(it).into()),
            Question::Open => Ok(FileAction::Open(path_of(&typed)).into()),
            Question::PageAddress => {
                address_in(&typed).map(|it| FileAction::SetPageAddress(it).into())
            }
        });
    }

    /// An ending that is typed chooses the format, and a press changes that ending.
    fn formats(&mut self, ui: &mut Ui) {
        let text = &mut self.field.text;
        let typed = FORMATS.iter().position(|(ending, _)| text.ends_with(&format!(".{ending}")));
        self.format = typed.unwrap_or(self.format);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let width = share_of_row(ui, FORMATS.len());
            for (index, (ending, _)) in FORMATS.into_iter().enumerate() {
                if Button::text(&format!(".{ending}"))
                    .on(index == self.format)
                    .width(width)
                    .show(ui)
                    .clicked()
                {
                    self.format = index;
                    typed.inspect(|&old| {
                        text.replace_range(text.len() - FORMATS[old].0.len().., ending)
                    });
                }
            }
        });
        ui.label(RichText::new(FORMATS[self.format].1).small().weak());
    }
}

/// Up to its `#`. People leave out the scheme.
fn address_in(text: &str) -> Result<String> {
    let address = text.split('#').next().unwrap_or_default();
    let (scheme, rest) = address.split_once("://").unwrap_or(("https", address));
    let is_good = ["http", "https"].contains(&&*scheme.to_lowercase())
        && !rest.is_empty()
        && !rest.contains(|it: char| it.is_whitespace() || it.is_control());
    is_good.then(|| format!("{scheme}://{rest}")).ok_or_else(|| {
        Error::Invalid(format!(
            "'{}' is no page's address: type one such as https://example.com/life/.",
            printable(text)
        ))
    })
}

/// A number, or with a sign, a distance from `now`. It may be grouped as the bar does.
fn generation_in(text: &str, now: u64) -> Result<u64> {
    let digits = text.replace([',', '_', ' '], "");
    let generation = match digits.starts_with(['+', '-']) {
        true => digits.parse().map(|steps| now.saturating_add_signed(steps)),
        false => digits.parse(),
    };
    generation.map_err(|_| {
        Error::Invalid(format!(
            "'{}' is no generation: type a whole number, such as 1103, +50 or -50.",
            printable(text)
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_generation_is_a_number_or_a_distance() {
        let of = |text| generation_in(text, 100).ok();
        assert_eq!(["1,103", " +50", "-50", "-500"].map(of), [1103, 150, 50, 0].map(Some));
        assert_eq!(["", "1.5", "x", "1e3"].map(of), [None; 4]);
    }
}
