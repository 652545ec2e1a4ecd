//! A question that is answered by typing: a generation, or a path where the system has no dialog.

use egui::{Align2, Context};
use lifesoup_base::{Error, Result, printable};

use super::{
    controls::{Actions, FocusedField, Typing, path_of},
    model::Model,
};
use crate::{
    editor::action::{FileAction, Question, Scope, TimeAction},
    ui,
};

#[derive(Default)]
pub struct Prompt {
    open: Option<(Question, FocusedField)>,
    /// So that saving again to replace a file takes no typing.
    last_saved_as: String,
}

impl Prompt {
    pub fn ask(&mut self, question: Question) {
        let is_save = matches!(question, Question::SaveAs(_));
        let text = if is_save { self.last_saved_as.clone() } else { String::new() };
        self.open = Some((question, FocusedField::with(text)));
    }

    /// Says whether it was open.
    pub fn close(&mut self) -> bool {
        self.open.take().is_some()
    }

    /// The keys that follow are for a field that the next frame makes.
    pub fn is_opening(&self) -> bool {
        self.open.as_ref().is_some_and(|(_, field)| field.is_opening())
    }

    pub fn show(&mut self, context: &Context, model: &Model, actions: &mut Actions) {
        let Some((question, field)) = &mut self.open else { return };
        let (label, hint) = match question {
            Question::Generation => ("Go to generation", "1103, +50 or -50"),
            Question::Open => ("Open", "~/patterns/gun.rle"),
            Question::SaveAs(Scope::World) => ("Save as", "name.rle"),
            Question::SaveAs(Scope::Selection) => ("Save the selection as", "name.rle"),
        };
        let typing = ui::bar(context, model.covered(), "prompt", Align2::CENTER_TOP, 104.0, |ui| {
            ui.label(label);
            field.show(ui, 220.0, hint)
        });
        let Some((question, FocusedField { text, .. })) =
            self.open.take_if(|_| typing != Typing::GoesOn)
        else {
            return;
        };
        if typing == Typing::Entered && !text.trim().is_empty() {
            actions.push(match question {
                Question::Generation => generation_in(&text, model.simulation().generation())
                    .map(|it| TimeAction::GoTo(it).into()),
                Question::Open => Ok(FileAction::Open(path_of(&text)).into()),
                Question::SaveAs(scope) => {
                    self.last_saved_as.clone_from(&text);
                    Ok(FileAction::SaveAs(path_of(&text), scope).into())
                }
            });
        }
    }
}

/// A number, or with a sign, a distance from `now`. It may be grouped as the status line does.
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
