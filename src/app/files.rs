//! The viewer's dealings with files and the clipboard.

use std::path::{Path, PathBuf};

use super::{pointer::MAX_STAMP, viewer::Viewer};
use crate::{
    engine::Engine,
    error::{Error, Result, printable},
    formats::{self, AtomicFile, Destination, Format, Snapshot, film},
    life::{Grid, Rect, Rule},
    render::Picture,
};

impl Viewer {
    pub fn open(&mut self, path: &Path) -> Result<()> {
        let mut document = formats::read_file(path, None)?;
        self.enter(document.take_setup(
            document.rule.unwrap_or(Rule::LIFE),
            document.grid.unwrap_or(Grid::Infinite),
        ))?;
        self.replaceable = None;
        self.tell_of("Opened", path, document.warnings);
        Ok(())
    }

    pub fn save(&mut self, path: Option<PathBuf>) -> Result<()> {
        let path = path.unwrap_or_else(|| self.unused_name("rle"));
        let destination = Destination::new(&path)?;
        if self.replaceable.replace(path.clone()).as_ref() != Some(&path) && path.exists() {
            return Err(Error::File(format!(
                "{} exists: save again to replace it.",
                printable(&path.to_string_lossy())
            )));
        }
        let bounds = self.world.engine.census()?.bounds;
        let loss = self.with_snapshot(bounds, |snapshot| destination.save(snapshot))?;
        self.tell_of("Saved", &path, loss);
        Ok(())
    }

    pub fn save_screenshot(&mut self) -> Result<()> {
        let (path, size) = (self.unused_name("png"), self.glide.camera.screen);
        let picture = Picture::new(&self.gpu, size)?;
        self.draw(0.0, &picture.view)?;
        AtomicFile::new(&path)?.write(|out| film::write_png(out, size, &picture.pixels()?))?;
        self.tell_of("Saved", &path, None);
        Ok(())
    }

    /// The world as RLE; or if it is large, the part of it on the screen.
    pub fn copy(&mut self) -> Result<String> {
        let (census, grid) = (self.world.engine.census()?, self.world.engine.grid());
        let mut area = census.bounds;
        let is_whole = census.population <= MAX_STAMP;
        if !is_whole {
            let (view, centre) = (self.glide.camera.visible(), self.glide.camera.centre.cell());
            if view.width.saturating_mul(view.height) > 4 * MAX_STAMP as i64 {
                return Err(Error::TooLarge(
                    "Too many cells to copy: zoom in, or save them with Ctrl+S.".into(),
                ));
            }
            let home = grid.locate(centre).unwrap_or(centre);
            area = Rect { x: view.x + home.x - centre.x, y: view.y + home.y - centre.y, ..view }
                .intersection(grid.area());
        }
        let mut text = Vec::new();
        self.with_snapshot(area, |snapshot| Format::Rle.write(snapshot, &mut text))?;
        self.say(if is_whole {
            "Copied all the cells."
        } else {
            "Copied the cells on the screen."
        });
        Ok(String::from_utf8_lossy(&text).into())
    }

    pub fn paste(&mut self, text: Option<String>) -> Result<()> {
        let text =
            text.ok_or_else(|| Error::Invalid("There is no text on the clipboard.".into()))?;
        let rule = self.world.engine.rule();
        let document = formats::read(text.as_bytes(), "the clipboard", Some(rule))?;
        self.take_stamp(document.cells)?;
        if let Some(own) = document.rule.filter(|own| *own != rule) {
            self.say(format!(
                "Click to stamp. This pattern is meant for {own}, and the world runs {rule}."
            ));
        }
        Ok(())
    }

    fn with_snapshot<T>(
        &mut self,
        bounds: Option<Rect>,
        write: impl FnOnce(&mut Snapshot) -> Result<T>,
    ) -> Result<T> {
        let engine = &mut self.world.engine;
        let (rule, grid, generation) = (engine.rule(), engine.grid(), engine.generation());
        write(&mut Snapshot { rule, grid, generation, bounds, read: &mut |area| engine.read(area) })
    }

    /// A name in the working folder that overwrites nothing.
    fn unused_name(&self, ending: &str) -> PathBuf {
        let stem = format!("lifesoup-{}", self.world.engine.generation());
        let mut name = PathBuf::from(format!("{stem}.{ending}"));
        let mut copy = 1;
        while name.exists() {
            copy += 1;
            name = format!("{stem}-{copy}.{ending}").into();
        }
        name
    }

    fn tell_of(&mut self, deed: &str, path: &Path, warnings: impl IntoIterator<Item = String>) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        let warnings: String =
            warnings.into_iter().map(|warning| format!("\nWarning: {warning}")).collect();
        self.say(format!("{deed} {}{warnings}", printable(&path.to_string_lossy())));
    }
}
