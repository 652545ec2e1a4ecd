//! Copying and pasting, as RLE.

use web_time::Instant;

use super::{
    Editor, Finished, chores::Kind, files::with_snapshot, pointer::MAX_STAMP, readings::Purpose,
};
use crate::Request;
use lifesoup_base::{Error, Result};
use lifesoup_formats::{self as formats, Format};
use lifesoup_life::{Rect, RegionEdit, grouped};
use lifesoup_simulation::Still;

/// What follows once the window says that the clipboard has the text.
pub struct PendingCopy {
    notice: String,
    cut: Option<Rect>,
    pub begun: Instant,
}

impl Editor {
    pub(super) fn put_on_clipboard(&mut self, text: String, notice: String, cut: Option<Rect>) {
        self.requests.push(Request::Copy(text));
        self.pending_copy = Some(PendingCopy { notice, cut, begun: Instant::now() });
    }

    pub(super) fn confirm_copy(&mut self, has_worked: bool) -> Result<()> {
        let Some(PendingCopy { notice, cut, .. }) = self.pending_copy.take() else { return Ok(()) };
        if !has_worked {
            let cure = "The browser did not allow copying: use its own keys, or save the cells.";
            return Err(Error::Unsupported(cure.into()));
        }
        self.say(notice);
        // The draft keeps these cells until the next edit, as a clipboard may go with its window.
        cut.map_or(Ok(()), |area| self.send_region_edit(RegionEdit::Clear(area)))
    }

    /// Copies the selection; or the world; or if that is large, the part of it on the screen.
    pub(super) fn copy(&mut self) {
        let census = self.simulation().vitals().census;
        let is_small = census.is_some_and(|census| census.population <= MAX_STAMP);
        let unselected = if is_small { Rect::EVERYTHING } else { self.glide.camera.visible() };
        self.read(self.selection.area.unwrap_or(unselected), Purpose::Copy);
    }

    /// What is `cut` is cleared only once it is safe on the clipboard.
    pub(super) fn encode(&mut self, still: Still, area: Rect, cut: Option<Rect>) {
        self.chores.begin(Kind::Copying, move |progress| {
            let population = still.cells.read(area).population();
            if !(1..=MAX_STAMP).contains(&population) {
                return Err(Error::TooLarge(format!(
                    "The clipboard takes 1 to {} live cells, and these are {}: select a part, and copy, drag or save that.",
                    grouped(MAX_STAMP),
                    grouped(population)
                )));
            }
            let mut text = Vec::new();
            with_snapshot(&still, area, progress, |snapshot| Format::Rle.write(snapshot, &mut text))?;
            Ok(Finished::Copied { text: String::from_utf8_lossy(&text).into(), population, cut })
        });
    }

    pub(super) fn paste(&mut self, text: Option<String>) -> Result<()> {
        let text =
            text.ok_or_else(|| Error::Invalid("There is no text on the clipboard.".into()))?;
        let rule = self.simulation().laws().rule;
        let document = formats::read(text.as_bytes(), "the clipboard", Some(rule))?;
        self.take_stamp(document.cells)?;
        let is_at_home =
            document.rule.is_some_and(|own| own == rule || own.is_life() && rule.is_life());
        let foreign = document.rule_name.filter(|_| !is_at_home);
        let foreign = foreign
            .map(|own| format!("this pattern is meant for {own}, and the world runs {rule}"));
        let warnings = Vec::from_iter(foreign.into_iter().chain(document.warnings));
        if !warnings.is_empty() {
            self.say(format!("Click to stamp.\nWarning: {}", warnings.join("\nWarning: ")));
        }
        Ok(())
    }
}
