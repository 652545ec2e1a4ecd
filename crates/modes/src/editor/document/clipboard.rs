//! Copying and pasting, as RLE.

use lifesoup_base::{Error, Pending, Result};
use lifesoup_formats::{self as formats, Format};
use lifesoup_life::{Pattern, Rect, Rule, grouped};
use lifesoup_simulation::{Activity, Snapshot};

use super::files::with_contents;
use crate::{Request, editor::output::Output};

/// The most cells in a stamp, or on the clipboard.
pub const MAX_STAMP: u64 = 1_000_000;

/// Text for the clipboard, and what follows once it is there.
pub struct Clipping {
    pub text: String,
    pub notice: String,
    /// These cells are cleared only once they are safe on the clipboard.
    pub cut: Option<Rect>,
}

pub struct Pasted {
    pub cells: Pattern,
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub struct Clipboard {
    encoding: Option<Pending<Clipping>>,
    /// The window has its text, and has not yet answered.
    unconfirmed: Option<Clipping>,
    decoding: Option<Pending<Pasted>>,
}

impl Clipboard {
    pub fn copy(&mut self, cells: Pending<Snapshot>, area: Rect, cut: Option<Rect>) {
        self.encoding = Some(cells.then_spawn(move |snapshot, progress| {
            let population = snapshot.cells.read(area).population();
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
            let notice = format!("{deed} {} live cells. Ctrl+V pastes them.", grouped(population));
            Ok(Clipping { text: String::from_utf8_lossy(&text).into(), notice, cut })
        }));
    }

    pub fn put(&mut self, mut clipping: Clipping, output: &mut Output) {
        output.request(Request::Copy(std::mem::take(&mut clipping.text)));
        self.unconfirmed = Some(clipping);
    }

    /// Takes the window's answer, and gives the area that is now to be cleared.
    pub fn confirm(&mut self, has_worked: bool, output: &mut Output) -> Result<Option<Rect>> {
        let Some(Clipping { notice, cut, .. }) = self.unconfirmed.take() else { return Ok(None) };
        if !has_worked {
            let cure = "The browser did not allow copying: use its own keys, or save the cells.";
            return Err(Error::Unsupported(cure.into()));
        }
        output.say(notice);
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
                warnings: foreign.into_iter().chain(document.warnings).collect(),
            })
        }));
    }

    /// A frame's work. It gives what has been pasted.
    pub fn update(&mut self, output: &mut Output) -> Result<Option<Pasted>> {
        if let Some(clipping) = Pending::take_arrived(&mut self.encoding)? {
            self.put(clipping, output);
        }
        Pending::take_arrived(&mut self.decoding)
    }

    pub fn is_busy(&self) -> bool {
        self.encoding.is_some() || self.decoding.is_some()
    }

    /// A paste must find the copy before it on the clipboard, and a click the stamp that was pasted.
    pub fn holds_input(&self) -> bool {
        self.is_busy() || self.unconfirmed.is_some()
    }

    pub fn activity(&self) -> Option<Activity> {
        self.encoding.as_ref().map(|task| Activity::of("Copying", task))
    }

    pub fn cancel(&mut self) {
        (self.encoding, self.decoding) = (None, None);
    }
}
