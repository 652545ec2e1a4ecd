//! One run's edits, which of them are saved, and the file that keeps them meanwhile.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use lifesoup_base::{Error, Pending, Result};
use lifesoup_formats::{self as formats, AtomicFile};
use lifesoup_simulation::{Change, DatedChange, Run, Shortcut, WorldId};

use super::{
    folder::Folder,
    format::{self, Step},
};

/// What a save of a whole world holds.
#[derive(Clone, Copy)]
pub struct SavedState {
    pub world: WorldId,
    pub generation: u64,
    /// See [`lifesoup_simulation::Snapshot`].
    pub changes: usize,
    pub serial: u64,
}

enum File {
    Missing,
    /// It has every step but those of the backlog.
    Own(PathBuf),
    /// The run was taken up from it. The first step replaces it.
    Inherited(PathBuf),
    /// A write has failed, and perhaps left half a line. The next step writes all anew.
    Failed(Option<PathBuf>),
}

impl File {
    fn path(&self) -> Option<&Path> {
        match self {
            Self::Missing => None,
            Self::Own(path) | Self::Inherited(path) => Some(path),
            Self::Failed(path) => path.as_deref(),
        }
    }
}

pub struct Journal {
    /// None once the timeline has gone another way.
    pub world: Option<WorldId>,
    run: Run,
    is_start_unsaved: bool,
    /// For each change, its serial number if it is an edit that no save holds.
    unsaved: Vec<Option<u64>>,
    file: File,
    backlog: Vec<Step>,
    /// It gives the file's new name.
    writing: Option<Pending<PathBuf>>,
}

fn is_by_hand(dated: &DatedChange) -> bool {
    matches!(dated.change, Change::Edit { .. } | Change::Region(_))
}

impl Journal {
    /// Of a run that has no unsaved work yet.
    pub fn new(world: WorldId, run: Run) -> Self {
        Self {
            world: Some(world),
            unsaved: vec![None; run.changes.len()],
            run,
            is_start_unsaved: false,
            file: File::Missing,
            backlog: Vec::new(),
            writing: None,
        }
    }

    pub fn inherit(world: WorldId, run: Run, is_start_unsaved: bool, path: PathBuf) -> Self {
        let unsaved = run.changes.iter().map(|it| is_by_hand(it).then_some(0)).collect();
        Self { is_start_unsaved, unsaved, file: File::Inherited(path), ..Self::new(world, run) }
    }

    fn take(&mut self, step: Step) {
        if step.clone().apply_to(&mut self.run) {
            self.backlog.push(step);
        }
    }

    /// If a change at `index` drops unsaved edits that were not undone, they stay in a journal of
    /// their own, which this gives.
    pub fn fork_before(&mut self, index: usize) -> Option<Self> {
        self.unsaved.get(index..self.run.in_effect)?.iter().find(|it| it.is_some())?;
        let Self { is_start_unsaved, ref unsaved, .. } = *self;
        let new = Self {
            is_start_unsaved,
            unsaved: unsaved.clone(),
            ..Self::new(self.world.take()?, self.run.clone())
        };
        Some(std::mem::replace(self, new))
    }

    pub fn note_change(&mut self, index: usize, change: DatedChange, serial: u64) {
        self.unsaved.truncate(index);
        self.unsaved.push(is_by_hand(&change).then_some(serial));
        self.take(Step::Change { index, change });
    }

    /// An undo in the past takes the later edits with it, though the user has not asked for that.
    pub fn note_undo(&mut self, changes: Range<usize>) {
        if changes.end >= self.run.in_effect {
            self.take(Step::InEffect(changes.start));
        }
    }

    pub fn note_redo(&mut self, changes: Range<usize>) {
        self.take(Step::InEffect(changes.end.max(self.run.in_effect)));
    }

    pub fn note_shortcut(&mut self, shortcut: Shortcut) {
        self.take(Step::Shortcut(shortcut));
    }

    /// The generation from which the run would be replayed.
    pub fn replays_from(&self) -> u64 {
        self.run.shortcut.as_ref().map_or(&self.run.start, |it| &it.world).generation
    }

    /// A save holds the edits of its own generation. An earlier drawing has turned into something else.
    pub fn note_save(&mut self, saved: SavedState) {
        self.is_start_unsaved &= saved.generation != self.run.start.generation;
        for (index, (unsaved, dated)) in self.unsaved.iter_mut().zip(&self.run.changes).enumerate()
        {
            let is_held = index < saved.changes && dated.generation == saved.generation;
            unsaved.take_if(|serial| {
                *serial <= saved.serial && (is_held || index >= self.run.in_effect)
            });
        }
    }

    /// The user has saved over this file, so it must not be removed.
    pub fn disown(&mut self, path: &Path) {
        if self.file.path() == Some(path) {
            self.file = File::Missing;
        }
    }

    fn is_needed(&self) -> bool {
        self.is_start_unsaved || self.unsaved.iter().any(Option::is_some)
    }

    pub fn is_busy(&self) -> bool {
        self.writing.is_some() || !self.backlog.is_empty()
    }

    /// Whether it has unsaved work, in a file or not.
    pub fn matters(&self) -> bool {
        self.is_busy() || self.is_needed()
    }

    /// The file, if that has all of it.
    pub fn kept_in(&self) -> Option<&Path> {
        self.file
            .path()
            .filter(|path| !matches!(self.file, File::Failed(_)) && formats::exists(path))
    }

    /// Brings the file up to date in the background, or removes it. It never waits.
    pub fn write(&mut self, folder: &mut Folder) -> Result<()> {
        if let Some(task) = self.writing.take_if(|task| task.has_arrived()) {
            self.complete(task)?;
        }
        if self.writing.is_none() && !self.is_needed() {
            std::mem::replace(&mut self.file, File::Missing)
                .path()
                .inspect(|it| formats::remove_file(it));
            self.backlog.clear();
        } else if self.writing.is_none() && !self.backlog.is_empty() {
            self.start_writing(folder.new_path());
        }
        Ok(())
    }

    /// Waits until the file is up to date. What has failed is tried once more.
    pub fn flush(&mut self, folder: &mut Folder) -> Result<()> {
        _ = self.writing.take().map(|task| self.complete(task));
        if self.is_needed() && matches!(self.file, File::Failed(_) | File::Missing) {
            self.start_writing(folder.new_path());
        } else {
            self.write(folder)?;
        }
        self.writing.take().map_or(Ok(()), |task| self.complete(task))
    }

    /// A file's name says when it was last written.
    fn start_writing(&mut self, new: PathBuf) {
        let (steps, old) = (std::mem::take(&mut self.backlog), self.file.path().map(PathBuf::from));
        self.writing = Some(match old {
            // Someone may have tidied the folder.
            Some(old) if matches!(self.file, File::Own(_)) && formats::exists(&old) => {
                Pending::spawn(move |_| {
                    let mut lines = Vec::new();
                    steps.iter().try_for_each(|step| format::write_step(step, &mut lines))?;
                    formats::append_to(&old, &lines)?;
                    formats::rename_file(&old, &new);
                    Ok(if formats::exists(&new) { new } else { old })
                })
            }
            _ => {
                let (run, is_start_unsaved) = (self.run.clone(), self.is_start_unsaved);
                Pending::spawn(move |_| {
                    formats::make_folder_for(&new)?;
                    AtomicFile::new(&new)?
                        .write(|out| format::write_run(&run, is_start_unsaved, out))?;
                    old.inspect(|old| formats::remove_file(old));
                    Ok(new)
                })
            }
        });
    }

    fn complete(&mut self, task: Pending<PathBuf>) -> Result<()> {
        let outcome = task.wait();
        self.file = outcome
            .as_ref()
            .map_or(File::Failed(self.file.path().map(Into::into)), |it| File::Own(it.clone()));
        outcome
            .map(drop)
            .map_err(|error| Error::File(format!("Your unsaved work could not be kept: {error}")))
    }
}
