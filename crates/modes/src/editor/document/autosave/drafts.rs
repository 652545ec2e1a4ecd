//! This window's drafts: which one gets which cells, and which are on disk.

use std::path::{Path, PathBuf};

use lifesoup_base::{Error, Result};
use lifesoup_formats as formats;
use lifesoup_life::Rect;
use lifesoup_simulation::{Snapshot, WorldId};

use super::{
    folder::Folder,
    writer::{DraftCells, Writing},
};

/// Why cells were read.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// They go to one of the world's drafts, or to a new one.
    Edit,
    /// They go to the draft of their generation, if there is one.
    Undo,
}

enum State {
    Written,
    Unwritten(DraftCells),
    /// It is tried again after the next edit, and when the window closes.
    Failed(DraftCells),
}

struct Draft {
    /// With none, it is no longer rewritten.
    world: Option<WorldId>,
    generation: u64,
    /// The part of the world that it has.
    area: Rect,
    /// See [`Snapshot::serial`].
    serial: u64,
    path: Option<PathBuf>,
    state: State,
}

pub struct Drafts {
    pub folder: Folder,
    all: Vec<Draft>,
    writing: Option<Writing>,
}

impl Drafts {
    pub fn new(folder: Folder) -> Self {
        Self { folder, all: Vec::new(), writing: None }
    }

    /// Later edits of `world` replace this file.
    pub fn adopt(&mut self, path: PathBuf, world: WorldId, generation: u64, area: Rect) {
        self.disown(&path);
        let (world, path) = (Some(world), Some(path));
        self.all.push(Draft { world, generation, area, serial: 0, path, state: State::Written });
    }

    /// Leaves the file where it is.
    pub fn disown(&mut self, path: &Path) {
        self.all.retain(|draft| draft.path.as_deref() != Some(path));
    }

    /// The areas of the drafts of a `world`, or of all worlds.
    pub fn areas(&self, world: Option<WorldId>) -> Vec<Rect> {
        let is_wanted = |draft: &&Draft| draft.world.is_some_and(|own| own == world.unwrap_or(own));
        let mut areas = Vec::from_iter(self.all.iter().filter(is_wanted).map(|draft| draft.area));
        areas.dedup();
        areas
    }

    /// The files that hold all that they should.
    pub fn written(&self) -> impl Iterator<Item = &Path> {
        let written = self.all.iter().filter(|draft| matches!(draft.state, State::Written));
        written.filter_map(|draft| draft.path.as_deref()).filter(|path| formats::exists(path))
    }

    fn of(&self, world: WorldId) -> Vec<usize> {
        (0..self.all.len()).filter(|&index| self.all[index].world == Some(world)).collect()
    }

    /// An empty world replaces nothing, as it is no work that anyone would want back.
    pub fn keep(&mut self, snapshot: Snapshot, area: Rect, cause: Cause) {
        let Some(bounds) = snapshot.cells.bounds(area) else { return };
        let Some(index) = self.place_for(&snapshot, area, cause) else { return };
        let Snapshot { world, generation, serial, .. } = snapshot;
        let path = self.all.get_mut(index).and_then(|old| old.path.take());
        let state = State::Unwritten(DraftCells { snapshot: snapshot.into(), bounds });
        let draft = Draft { world: Some(world), generation, area, serial, path, state };
        match self.all.get_mut(index) {
            Some(old) => *old = draft,
            None => self.all.push(draft),
        }
    }

    /// A world has up to two drafts: of the generation that was first drawn on, and of the last.
    fn place_for(&mut self, snapshot: &Snapshot, area: Rect, cause: Cause) -> Option<usize> {
        let mut own = self.of(snapshot.world);
        if cause == Cause::Edit && own.iter().any(|&index| !area.encloses(self.all[index].area)) {
            // They have cells that these would not replace.
            own.drain(..).for_each(|index| self.all[index].world = None);
        }
        let same = own.iter().copied().find(|&it| self.all[it].generation == snapshot.generation);
        match cause {
            Cause::Undo => same.filter(|&index| self.all[index].area == area),
            Cause::Edit => same.or(own.get(1).copied()).or(Some(self.all.len())),
        }
    }

    /// Removes what a save has made needless. A first drawing stays until its generation is saved.
    pub fn drop_those_saved(&mut self, world: WorldId, generation: u64, serial: u64) {
        for (rank, index) in self.of(world).into_iter().enumerate().rev() {
            let draft = &self.all[index];
            let is_covered =
                draft.generation == generation || rank > 0 && draft.generation < generation;
            if is_covered && draft.serial < serial {
                self.all.remove(index).path.inspect(|path| formats::remove_file(path));
            }
        }
    }

    pub fn is_busy(&self) -> bool {
        self.writing.is_some() || self.all.iter().any(|it| matches!(it.state, State::Unwritten(_)))
    }

    /// Writes one draft at a time, each with its latest cells. It never waits.
    pub fn write(&mut self) -> Result<()> {
        let finished = self.writing.take_if(|writing| writing.task.has_arrived());
        let outcome = finished.map_or(Ok(()), |writing| self.complete(writing));
        self.writing = self.writing.take().or_else(|| self.start_writing());
        outcome
    }

    /// Writes all that are not written, and gives the errors.
    pub fn flush(&mut self) -> Vec<Error> {
        // Whatever fails here is tried again below.
        _ = self.writing.take().map(|writing| self.complete(writing));
        for draft in &mut self.all {
            if let State::Failed(contents) = &draft.state {
                draft.state = State::Unwritten(contents.clone());
            }
        }
        let mut errors = Vec::new();
        while let Some(writing) = self.start_writing() {
            errors.extend(self.complete(writing).err());
        }
        errors
    }

    /// The oldest first, so that the names of the files tell which work is the latest.
    fn start_writing(&mut self) -> Option<Writing> {
        let unwritten = self.all.iter_mut().filter(|it| matches!(it.state, State::Unwritten(_)));
        let draft = unwritten.min_by_key(|draft| draft.serial)?;
        let State::Unwritten(contents) = &draft.state else { return None };
        let path = self.folder.new_path();
        Some(Writing::start(contents.clone(), draft.path.replace(path.clone()), path))
    }

    fn complete(&mut self, Writing { path, serial, task }: Writing) -> Result<()> {
        let outcome = task.wait();
        let Some(draft) = self.all.iter_mut().find(|it| it.path.as_ref() == Some(&path)) else {
            // A save has made it needless meanwhile.
            formats::remove_file(&path);
            return Ok(());
        };
        if let (State::Unwritten(contents), true) = (&draft.state, draft.serial == serial) {
            draft.state =
                if outcome.is_ok() { State::Written } else { State::Failed(contents.clone()) };
        }
        outcome
            .map_err(|error| Error::File(format!("Your unsaved work could not be kept: {error}")))
    }
}
