//! Opening and saving. Neither holds up a frame, and no file is replaced unasked but a world's own.

use std::{
    io::Read,
    path::{Path, PathBuf},
};

use lifesoup_base::{Error, Progress, Result, printable};
use lifesoup_formats::{self as formats, Destination, OpenFile, Snapshot, unused_name};
use lifesoup_life::{Grid, Notes, Rect, Rule};
use lifesoup_simulation::{Still, WorldId};

use super::{Editor, Finished, Scope, chores::Kind, prompt::Question, readings::Purpose};
use crate::{Answer, Dialog, Request};

/// A page cannot open a file by its path.
pub const HAS_FOLDERS: bool = cfg!(not(target_family = "wasm"));

/// Where a save goes.
pub enum Target {
    /// The world's own file if that has this generation, or else a new one.
    Usual,
    /// If there is such a file, the user must ask twice.
    Typed(PathBuf),
    /// A dialog has asked about replacing it.
    Confirmed(PathBuf),
}

/// A file that we have written a whole world to.
pub struct Saved {
    world: WorldId,
    generation: u64,
    /// See [`Still::serial`].
    serial: u64,
    /// Whether its format could not hold everything.
    is_lossy: bool,
    path: PathBuf,
}

#[derive(Default)]
pub struct Files {
    /// The latest last, and at most one for a path.
    saved: Vec<Saved>,
    /// The file that the last save was refused for, as it exists.
    refused: Option<PathBuf>,
    /// What the system's dialog is open for.
    dialog: Option<Question>,
    /// The last file that was asked for, even if it could not be read.
    browsed: Option<PathBuf>,
}

impl Files {
    fn last_of(&self, world: WorldId) -> Option<&Saved> {
        self.saved.iter().rfind(|saved| saved.world == world)
    }
}

impl Editor {
    /// The file that the world was last saved to, or else read from.
    pub(super) fn own_file(&self) -> Option<&Path> {
        let simulation = self.simulation();
        let saved = self.files.last_of(simulation.world_id()).map(|saved| saved.path.as_path());
        saved.or(simulation.notes().file.as_deref().filter(|file| !self.autosave.holds(file)))
    }

    pub(super) fn ask_to_open(&mut self) {
        let near = self.own_file().or(self.memory.recent().first().map(PathBuf::as_path));
        let folder = near.and_then(|file| Some(absolute(file).parent()?.into()));
        self.ask(Question::Open, Dialog::Open { folder });
    }

    pub(super) fn ask_to_save(&mut self, scope: Scope) -> Result<()> {
        self.area_of(scope)?;
        self.simulation_mut().pacer.set_paused(true);
        let own = self.own_file().filter(|_| scope == Scope::World);
        let suggested = absolute(
            &own.map_or("pattern.rle".into(), |file| stem_of(file).with_added_extension("rle")),
        );
        self.ask(Question::SaveAs(scope), Dialog::Save { suggested });
        Ok(())
    }

    fn ask(&mut self, question: Question, dialog: Dialog) {
        if self.files.dialog.is_none() {
            self.files.dialog = Some(question);
            self.requests.push(Request::Dialog(dialog));
        }
    }

    pub(super) fn hear(&mut self, answer: Answer) -> Result<()> {
        match (self.files.dialog.take(), answer) {
            (Some(question), Answer::NoDialog) => self.prompt.ask(question),
            (Some(Question::Open), Answer::Chosen(path)) => self.open(path),
            (Some(Question::SaveAs(scope)), Answer::Chosen(path)) => match path.extension() {
                Some(_) => self.read(self.area_of(scope)?, Purpose::Save(Target::Confirmed(path))),
                None => self.save_as_typed(path, scope)?,
            },
            _ => {}
        }
        Ok(())
    }

    /// The mode gets the file's world as a [`Finished::Opened`].
    pub(super) fn open(&mut self, path: PathBuf) {
        self.take_controls();
        self.autosave.dismiss_offer();
        self.files.browsed = Some(absolute(&path)).filter(|path| !self.autosave.holds(path));
        self.chores.begin(Kind::Opening, move |progress| {
            let watched = Watched { file: formats::open_file(&path)?, progress, read: 0 };
            let document = formats::read(watched, &printable(&path.to_string_lossy()), None);
            let mut document = progress.report(1.0).and(document)?;
            document.notes.file = Some(path.clone());
            let (rule, grid) =
                (document.rule.unwrap_or(Rule::LIFE), document.grid.unwrap_or(Grid::Infinite));
            let setup = document.take_setup(rule, grid);
            Ok(Finished::Opened { setup, notice: notice("Opened", &path, document.warnings) })
        });
    }

    pub(super) fn open_neighbour(&mut self, step: isize) -> Result<()> {
        if !HAS_FOLDERS {
            return Err(Error::Unsupported("A page cannot look into folders.".into()));
        }
        let cure = "Open a file first, and these keys go through its folder.";
        let here = self.files.browsed.as_deref().or(self.own_file());
        let here = absolute(here.ok_or_else(|| Error::Invalid(cure.into()))?);
        let mut files = formats::files_in(here.parent().unwrap_or(&here));
        files.retain(|file| *file != here);
        files.push(here.clone());
        files.sort_by_cached_key(|file| file.as_os_str().to_ascii_lowercase());
        let index = files.iter().position(|file| *file == here).unwrap_or(0) as isize;
        self.open(files.swap_remove((index + step).rem_euclid(files.len() as isize) as usize));
        Ok(())
    }

    pub(super) fn remember(&mut self, file: &Path) {
        if HAS_FOLDERS && !self.autosave.holds(file) {
            self.memory.add_recent(absolute(file));
        }
    }

    pub(super) fn save(&mut self) {
        self.read(Rect::EVERYTHING, Purpose::Save(Target::Usual));
    }

    /// A name with no ending gets `.rle`.
    pub(super) fn save_as_typed(&mut self, path: PathBuf, scope: Scope) -> Result<()> {
        let path = if path.extension().is_some() { path } else { path.with_added_extension("rle") };
        Destination::new(&path)?;
        self.read(self.area_of(scope)?, Purpose::Save(Target::Typed(path)));
        Ok(())
    }

    fn area_of(&self, scope: Scope) -> Result<Rect> {
        match scope {
            Scope::World => Ok(Rect::EVERYTHING),
            Scope::Selection => self.selected(),
        }
    }

    /// Only now is it known which world the cells are of.
    pub(super) fn write(&mut self, still: Still, area: Rect, target: Target) -> Result<()> {
        let is_whole = area == Rect::EVERYTHING;
        let refused = self.files.refused.take();
        let last = self.files.last_of(still.world).filter(|_| is_whole);
        let own = last.filter(|last| last.generation == still.generation).map(|last| &last.path);
        let path = match target {
            Target::Usual => own.cloned().unwrap_or_else(|| self.new_name(&still)),
            Target::Confirmed(path) => path,
            Target::Typed(path) => {
                let known = Some(absolute(&path));
                if path.exists() && own != known.as_ref() && refused != known {
                    self.files.refused = known;
                    let name = printable(&path.to_string_lossy());
                    return Err(Error::File(format!("{name} exists: save again to replace it.")));
                }
                path
            }
        };
        let path = absolute(&path);
        self.chores.begin(Kind::Saving, move |progress| {
            let destination = Destination::new(&path)?;
            let loss =
                with_snapshot(&still, area, progress, |snapshot| destination.save(snapshot))?;
            let (Still { world, generation, serial, .. }, is_lossy) = (still, !loss.is_empty());
            let world =
                is_whole.then(|| Saved { world, generation, serial, is_lossy, path: path.clone() });
            Ok(Finished::Saved { notice: notice("Saved", &path, loss), path, world })
        });
        Ok(())
    }

    /// Beside the world's last save, or else in the working folder.
    fn new_name(&self, still: &Still) -> PathBuf {
        let opened = still.notes.file.as_deref().filter(|file| !self.autosave.holds(file));
        let mut stem = match (self.files.last_of(still.world), opened.and_then(Path::file_name)) {
            (Some(last), _) => {
                let stem = stem_of(&last.path).to_string_lossy().into_owned();
                stem.strip_suffix(&format!("-{}", last.generation)).unwrap_or(&stem).into()
            }
            (None, Some(name)) => stem_of(name.as_ref()).into_os_string(),
            (None, None) => "lifesoup".into(),
        };
        stem.push(format!("-{}", still.generation));
        unused_name(stem, "rle")
    }

    /// `world` is none if only a part was saved.
    pub(super) fn note_save(&mut self, path: &Path, world: Option<Saved>) {
        self.remember(path);
        self.autosave.note_file(path);
        self.files.saved.retain(|saved| saved.path != path);
        if let Some(saved) = world {
            if !saved.is_lossy {
                self.autosave.note_save(saved.world, saved.generation, saved.serial);
            }
            self.files.saved.push(saved);
        }
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}

/// A path without its ending, such as `.rle` or `.rle.gz`.
fn stem_of(path: &Path) -> PathBuf {
    let is_packed = path.extension().is_some_and(|ending| ending == "gz");
    if is_packed { path.with_extension("") } else { path.into() }.with_extension("")
}

/// A part of a world becomes a pattern of its own: with no grid, age or notes.
pub fn with_snapshot<T>(
    still: &Still,
    area: Rect,
    progress: &Progress,
    write: impl FnOnce(&mut Snapshot) -> Result<T>,
) -> Result<T> {
    let bounds = still.cells.bounds(area);
    let read = &mut |band: Rect| {
        progress.report(bounds.map_or(0.0, |all| (band.y - all.y) as f64 / all.height as f64))?;
        Ok(still.cells.read(band))
    };
    let (Still { laws, generation, notes, .. }, none) = (still, Notes::default());
    let mut snapshot =
        Snapshot { rule: laws.rule, grid: laws.grid, generation: *generation, notes, bounds, read };
    if area != Rect::EVERYTHING {
        (snapshot.generation, snapshot.notes) = (0, &none);
        if !laws.rule.fills_the_void() {
            snapshot.grid = Grid::Infinite;
        }
    }
    write(&mut snapshot)
}

/// A file that says how much of it has been read, and fails once that should stop.
struct Watched<'a> {
    file: OpenFile,
    progress: &'a Progress,
    read: u64,
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.progress
            .report(self.read as f64 / self.file.length.max(1) as f64)
            .map_err(std::io::Error::other)?;
        self.file.input.read(buffer).inspect(|&count| self.read += count as u64)
    }
}

pub fn notice(deed: &str, path: &Path, warnings: impl IntoIterator<Item = String>) -> String {
    let warnings: String =
        warnings.into_iter().map(|warning| format!("\nWarning: {warning}")).collect();
    format!("{deed} {}{warnings}", printable(&absolute(path).to_string_lossy()))
}
