//! The editor's dealings with files and the clipboard. None of them holds up a frame.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    sync::mpsc,
};

use super::{Editor, Finished, chores::Kind, pointer::MAX_STAMP};
use crate::{
    error::{Error, Result, printable},
    formats::{self, AtomicFile, Destination, Format, Snapshot, film, unused_name},
    life::{Grid, Rect, Rule},
    render::{Camera, PendingPixels, Picture},
    simulation::{Command, Progress, Still},
};

#[derive(Default)]
pub struct Files {
    /// The file that Save may replace, as it has written it or warned about it.
    replaceable: Option<PathBuf>,
    screenshot: Option<Screenshot>,
}

struct Screenshot {
    generation: u64,
    /// None until it has been drawn.
    pixels: Option<PendingPixels>,
}

impl Files {
    pub fn awaits_screenshot(&self) -> bool {
        self.screenshot.is_some()
    }

    pub fn retake_screenshot(&mut self) {
        self.screenshot.iter_mut().for_each(|screenshot| screenshot.pixels = None);
    }
}

impl Editor {
    /// The mode gets the file's world as a [`Finished::Opened`].
    pub fn open(&mut self, path: PathBuf) {
        let (screen, scale_factor) = (self.glide.camera.screen, self.scale_factor);
        self.files.replaceable = None;
        self.chores.begin(Kind::Opening, move |progress| {
            let (file, name) = formats::open_file(&path)?;
            let document = formats::read(Watched::new(file, progress)?, &name, None);
            let mut document = progress.report(1.0).and(document)?;
            document.notes.file = Some(path.clone());
            let (rule, grid) =
                (document.rule.unwrap_or(Rule::LIFE), document.grid.unwrap_or(Grid::Infinite));
            let setup = document.take_setup(rule, grid);
            let camera = Camera::opening(screen, &setup, None, scale_factor);
            Ok(Finished::Opened {
                setup,
                camera,
                notice: notice("Opened", &path, document.warnings),
            })
        });
    }

    pub(super) fn save(&mut self, path: Option<PathBuf>) -> Result<()> {
        if let Some(path) = &path {
            Destination::new(path)?;
            if self.files.replaceable.replace(path.clone()).as_ref() != Some(path) && path.exists()
            {
                let name = printable(&path.to_string_lossy());
                return Err(Error::File(format!("{name} exists: save again to replace it.")));
            }
        }
        self.with_cells(Kind::Saving, Rect::EVERYTHING, |still, progress| {
            let path = path
                .unwrap_or_else(|| unused_name(format!("lifesoup-{}", still.generation), "rle"));
            let destination = Destination::new(&path)?;
            let loss = with_snapshot(
                &still,
                still.cells.bounds(Rect::EVERYTHING),
                progress,
                |snapshot| destination.save(snapshot),
            )?;
            Ok(Finished::Saved(notice("Saved", &path, loss)))
        });
        Ok(())
    }

    /// Copies the world as RLE; or if it is large, the part of it on the screen.
    pub(super) fn copy(&mut self) -> Result<()> {
        let census = self.simulation().vitals().census;
        let (area, notice) = match census.is_some_and(|census| census.population <= MAX_STAMP) {
            true => (Rect::EVERYTHING, "Copied all the cells."),
            false => (self.cells_on_screen()?, "Copied the cells on the screen."),
        };
        self.with_cells(Kind::Copying, area, move |still, progress| {
            let (bounds, mut text) = (still.cells.bounds(area), Vec::new());
            with_snapshot(&still, bounds, progress, |snapshot| {
                Format::Rle.write(snapshot, &mut text)
            })?;
            Ok(Finished::Copied { text: String::from_utf8_lossy(&text).into(), notice })
        });
        Ok(())
    }

    fn cells_on_screen(&self) -> Result<Rect> {
        let (view, centre) = (self.glide.camera.visible(), self.glide.camera.centre.cell());
        if view.width.saturating_mul(view.height) > 4 * MAX_STAMP as i64 {
            return Err(Error::TooLarge(
                "Too many cells to copy: zoom in, or save them with Ctrl+S.".into(),
            ));
        }
        let home = self.simulation().laws().grid.locate(centre).unwrap_or(centre);
        Ok(Rect { x: view.x + home.x - centre.x, y: view.y + home.y - centre.y, ..view })
    }

    pub(super) fn paste(&mut self, text: Option<String>) -> Result<()> {
        let text =
            text.ok_or_else(|| Error::Invalid("There is no text on the clipboard.".into()))?;
        let rule = self.simulation().laws().rule;
        let document = formats::read(text.as_bytes(), "the clipboard", Some(rule))?;
        self.take_stamp(document.cells)?;
        if let Some(own) = document.rule.filter(|own| *own != rule) {
            self.say(format!(
                "Click to stamp. This pattern is meant for {own}, and the world runs {rule}."
            ));
        }
        Ok(())
    }

    pub(super) fn ask_for_screenshot(&mut self) {
        self.files.screenshot =
            Some(Screenshot { generation: self.simulation().generation(), pixels: None });
    }

    /// Takes a screenshot that has been asked for one step further.
    pub(super) fn take_screenshot(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        // This is asked in every frame, so that the pipeline is there when it is needed.
        let can_draw = self.stage.renderer.can_repeat_in(Picture::FORMAT);
        let Some(Screenshot { generation, pixels }) = self.files.screenshot.take() else {
            return Ok(());
        };
        let pixels = match pixels {
            Some(pixels) if pixels.has_arrived() => {
                self.chores.begin(Kind::Saving, move |_| {
                    let (path, size) =
                        (unused_name(format!("lifesoup-{generation}"), "png"), pixels.size);
                    AtomicFile::new(&path)?
                        .write(|out| film::write_png(out, size, &pixels.redeem()?))?;
                    Ok(Finished::Saved(notice("Saved", &path, None)))
                });
                return Ok(());
            }
            None if can_draw => {
                let picture = Picture::new(self.stage.simulation.gpu(), self.glide.camera.screen)?;
                self.stage.renderer.repeat(encoder, &picture.view);
                Some(picture.start_reading(encoder)?)
            }
            pixels => pixels,
        };
        self.files.screenshot = Some(Screenshot { generation, pixels });
        Ok(())
    }

    /// Runs `work` on another thread, with the cells as the commands so far leave them.
    fn with_cells(
        &mut self,
        kind: Kind,
        area: Rect,
        work: impl FnOnce(Still, &Progress) -> Result<Finished> + Send + 'static,
    ) {
        let (sender, receiver) = mpsc::channel();
        self.simulation_mut().send(Command::Read(area, sender));
        self.chores.begin(kind, move |progress| {
            work(receiver.recv().map_err(|_| Error::Cancelled)?, progress)
        });
    }
}

fn with_snapshot<T>(
    still: &Still,
    bounds: Option<Rect>,
    progress: &Progress,
    write: impl FnOnce(&mut Snapshot) -> Result<T>,
) -> Result<T> {
    let read = &mut |area: Rect| {
        progress.report(bounds.map_or(0.0, |all| (area.y - all.y) as f64 / all.height as f64))?;
        Ok(still.cells.read(area))
    };
    let Still { laws, generation, .. } = *still;
    write(&mut Snapshot {
        rule: laws.rule,
        grid: laws.grid,
        generation,
        notes: &still.notes,
        bounds,
        read,
    })
}

/// A file that says how much of it has been read, and fails once that should stop.
struct Watched<'a> {
    file: File,
    progress: &'a Progress,
    read: u64,
    length: u64,
}

impl<'a> Watched<'a> {
    fn new(file: File, progress: &'a Progress) -> Result<Self> {
        Ok(Self { length: file.metadata()?.len(), file, progress, read: 0 })
    }
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.progress
            .report(self.read as f64 / self.length.max(1) as f64)
            .map_err(std::io::Error::other)?;
        self.file.read(buffer).inspect(|&count| self.read += count as u64)
    }
}

fn notice(deed: &str, path: &Path, warnings: impl IntoIterator<Item = String>) -> String {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let warnings: String =
        warnings.into_iter().map(|warning| format!("\nWarning: {warning}")).collect();
    format!("{deed} {}{warnings}", printable(&path.to_string_lossy()))
}
