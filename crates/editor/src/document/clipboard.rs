//! Copying and pasting, as RLE.

use lifesoup_base::{Error, Pending, Result};
use lifesoup_formats::{self as formats, Format};
use lifesoup_life::{Pattern, Rect, Rule, grouped};
use lifesoup_mode::Request;
use lifesoup_simulation::{Activity, Selected, Snapshot};

use super::files::with_contents;
use crate::{
    action::{FileAction, Scope},
    output::Output,
};

/// The most cells in a stamp, or on the clipboard.
pub const MAX_STAMP: u64 = 1_000_000;

/// A request to copy, and what follows once that has worked.
pub struct Clipping {
    pub request: Request,
    pub notice: String,
    /// These cells are cleared only once they are safe on the clipboard.
    pub cut: Option<Selected>,
}

pub struct Pasted {
    pub cells: Pattern,
    /// Its own, if that is not the world's.
    pub rule: Option<Rule>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub struct Clipboard {
    encoding: Option<Pending<Clipping>>,
    linking: Option<Pending<Clipping>>,
    /// The window has the text, and has not yet answered.
    unconfirmed: Option<Clipping>,
    decoding: Option<Pending<Pasted>>,
}

impl Clipboard {
    pub fn copy(&mut self, cells: Pending<Snapshot>, area: Rect, cut: Option<Selected>) {
        self.encoding = Some(cells.then_spawn(move |snapshot, progress| {
            let population = snapshot.read(area).population();
            if !(1..=MAX_STAMP).contains(&population) {
                return Err(Error::TooLarge(format!(
                    "The clipboard takes 1 to {} live cells, and these are {}: select a part, and copy, drag or save that.",
                    grouped(MAX_STAMP),
                    grouped(population)
                )));
            }
            let mut text = Vec::new();
            with_contents(&snapshot, area, progress, |it| Format::Rle.write(it, &mut text))?;
            let deed = if cut.is_some() { "Cut" } else { "Copied" };
            let notice = format!("{deed} {} live cells.", grouped(population));
            Ok(Clipping { request: Request::Copy(String::from_utf8_lossy(&text).into()), notice, cut })
        }));
    }

    pub fn copy_link(&mut self, link: Pending<Clipping>) {
        self.linking = Some(link);
    }

    pub fn put(&mut self, clipping: Clipping, output: &mut Output) {
        output.request(self.unconfirmed.insert(clipping).request.clone());
    }

    /// Takes the window's answer, and gives the cells that are now to be cleared.
    pub fn confirm(&mut self, has_worked: bool, output: &mut Output) -> Result<Option<Selected>> {
        let Some(Clipping { request, notice, cut }) = self.unconfirmed.take() else {
            return Ok(None);
        };
        if !has_worked {
            let cure = match request {
                _ if !lifesoup_mode::IS_PAGE => {
                    "The system did not allow copying: save the cells instead."
                }
                Request::CopyLink(_) => {
                    "The browser did not allow copying. The link is in the address bar."
                }
                _ => "The browser did not allow copying: save the cells instead.",
            };
            return Err(Error::Unsupported(cure.into()));
        }
        output.tell(notice);
        Ok(cut)
    }

    /// `rule` is the world's.
    pub fn paste(&mut self, text: Option<String>, rule: Rule) {
        self.decoding = Some(Pending::spawn(move |_| {
            let text =
                text.ok_or_else(|| Error::Invalid("There is no text on the clipboard.".into()))?;
            let document = formats::read(text.as_bytes(), "the clipboard", Some(rule))?;
            let is_at_home =
                document.rule.is_some_and(|own| own == rule || own.is_life() && rule.is_life());
            let foreign = document.rule_name.filter(|_| !is_at_home);
            let foreign = foreign
                .map(|own| format!("this pattern is meant for {own}, and the world runs {rule}"));
            Ok(Pasted {
                cells: document.cells,
                rule: document.rule.filter(|_| !is_at_home),
                warnings: foreign.into_iter().chain(document.warnings).collect(),
            })
        }));
    }

    /// A frame's work. It gives what has been pasted.
    pub fn update(&mut self, output: &mut Output) -> Result<Option<Pasted>> {
        if let Some(clipping) = Pending::take_arrived(&mut self.encoding)? {
            self.put(clipping, output);
        }
        let (link, save) =
            (Pending::take_arrived(&mut self.linking), FileAction::AskToSave(Scope::World));
        if let Some(clipping) = output.report_offering(link, "Save it", save).flatten() {
            self.put(clipping, output);
        }
        Pending::take_arrived(&mut self.decoding)
    }

    pub fn is_busy(&self) -> bool {
        self.encoding.is_some() || self.linking.is_some() || self.decoding.is_some()
    }

    /// A paste must find the copy before it on the clipboard, and a click the stamp that was pasted.
    pub fn holds_input(&self) -> bool {
        self.is_busy() || self.unconfirmed.is_some()
    }

    pub fn activity(&self) -> Option<Activity> {
        self.encoding.as_ref().map(|task| Activity::of("Copying", task))
    }

    pub fn cancel(&mut self) {
        (self.encoding, self.linking, self.decoding) = (None, None, None);
    }
}
