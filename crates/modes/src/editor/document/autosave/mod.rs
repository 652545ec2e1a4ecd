//! Keeps hand-made work that has not been saved. After every edit it is written to a *draft* in the
//! user's data folder, so that it outlasts even a crash, and the next start offers it.

mod drafts;
mod folder;
mod writer;

use std::{collections::VecDeque, path::Path};

use lifesoup_base::{Pending, Result, Time, printable};
use lifesoup_formats as formats;
use lifesoup_life::{Point, Rect};
use lifesoup_simulation::{Command, Simulation, Snapshot, WorldId};

use self::{
    drafts::{Cause, Drafts},
    folder::{Abandoned, DAY, Folder},
};

/// A world within both limits is kept whole, which takes a moment at most.
const MOST_CELLS: u64 = 1 << 26;
const MOST_POPULATION: u64 = 1 << 21;

/// Of a larger one, what was edited is kept with this margin, up to `LARGEST_PART` cells in a file.
const MARGIN: i64 = 256;
const LARGEST_PART: u64 = 1 << 24;

struct Read {
    area: Rect,
    cause: Cause,
    cells: Pending<Snapshot>,
}

#[derive(Default)]
pub struct Autosave {
    /// With none, nothing is kept.
    drafts: Option<Drafts>,
    /// The latest first.
    abandoned: Vec<Abandoned>,
    offered_since: Option<Time>,
    /// What has been edited since the last read, and what that read was around.
    unread: Option<Rect>,
    edited: Option<Rect>,
    /// Since the last read.
    has_new_laws: bool,
    has_undone: bool,
    reads: VecDeque<Read>,
}

impl Autosave {
    /// A draft that is over a day old is offered only once: not if it is `last_offered`.
    pub fn new(data_folder: &Path, last_offered: Option<&Path>) -> Self {
        let folder = Folder::new(data_folder);
        let abandoned = folder.abandoned();
        let is_news = |draft: &&Abandoned| draft.age() < DAY || last_offered != Some(&draft.path);
        let offered_since = abandoned.first().filter(is_news).map(|_| Time::now());
        Self { drafts: Some(Drafts::new(folder)), abandoned, offered_since, ..Self::default() }
    }

    /// Whether the file is a draft.
    pub fn holds(&self, file: &Path) -> bool {
        self.drafts.as_ref().is_some_and(|drafts| drafts.folder.holds(file))
    }

    pub fn abandoned(&self) -> &[Abandoned] {
        &self.abandoned
    }

    /// The draft that is on offer, and since when.
    pub fn offer(&self) -> Option<(&Abandoned, Time)> {
        self.abandoned.first().zip(self.offered_since)
    }

    pub fn dismiss_offer(&mut self) {
        self.offered_since = None;
    }

    /// Removes an abandoned draft.
    pub fn discard(&mut self, path: &Path) {
        formats::remove_file(path);
        self.abandoned.retain(|draft| draft.path != path);
    }

    /// Another world has begun. If it comes from an abandoned draft, its edits replace that.
    pub fn note_start(&mut self, simulation: &Simulation) {
        let start = simulation.start();
        let is_its = |draft: &Abandoned| start.notes.file.as_ref() == Some(&draft.path);
        let draft = self.abandoned.extract_if(.., |draft| is_its(draft)).next();
        self.edited = draft.as_ref().and_then(|_| start.bounds());
        if let (Some(drafts), Some(draft), Some(area)) = (&mut self.drafts, draft, self.edited) {
            drafts.adopt(draft.path, simulation.world_id(), start.generation, area);
        }
    }

    /// Asks for what `command` would put out of reach, and takes note of what it changes.
    pub fn precede(&mut self, command: &Command, simulation: &mut Simulation) {
        let mut note_edit =
            |area: Rect| self.unread = Some(self.unread.map_or(area, |it| it.union(area)));
        let mut note_cell = |at: Point| note_edit(Rect::spanning(at, at));
        match command {
            Command::BeginStroke { cells, .. } | Command::ContinueStroke(cells) => {
                cells.iter().for_each(|&at| note_cell(at))
            }
            Command::Edit { cells, .. } => cells.iter().for_each(|cell| note_cell(cell.at)),
            Command::Undo | Command::Redo => self.read_edits(simulation),
            _ => self.read_all(simulation),
        }
        match command {
            Command::EditRegion(edit) => self.unread = Some(edit.area()),
            Command::ContinueMove(way) => self.unread = Some(way.to),
            Command::Undo | Command::Redo | Command::Restart => self.has_undone = true,
            Command::SetRule(_) | Command::SetGrid(_) => self.has_new_laws = true,
            _ => {}
        }
    }

    /// The user has saved to this file, which is no draft from now on if it was one.
    pub fn note_file(&mut self, path: &Path) {
        self.drafts.iter_mut().for_each(|drafts| drafts.disown(path));
    }

    /// All of a world has been saved, with no loss. See [`Snapshot::serial`].
    pub fn note_save(&mut self, world: WorldId, generation: u64, serial: u64) {
        self.drafts.iter_mut().for_each(|it| it.drop_those_saved(world, generation, serial));
    }

    /// Asks for the cells that the edits so far have made.
    fn read_edits(&mut self, simulation: &mut Simulation) {
        let has_new_laws = std::mem::take(&mut self.has_new_laws);
        let edited = self.edited.filter(|_| has_new_laws);
        let Some(area) = self.unread.take().or(edited) else { return };
        let all = self.edited.map_or(area, |edited| edited.union(area));
        let (is_small, fits) =
            (is_small(simulation), |area: &Rect| area.grown(MARGIN).cells() <= LARGEST_PART);
        self.edited = Some(if is_small || fits(&all) { all } else { area });
        let part = self.edited.filter(fits).map(|area| area.grown(MARGIN));
        if let Some(area) = if is_small { Some(Rect::EVERYTHING) } else { part } {
            self.read(simulation, area, Cause::Edit);
        }
    }

    /// Asks for all that the drafts lack. It must come before a command that moves the world on.
    pub fn read_all(&mut self, simulation: &mut Simulation) {
        self.read_edits(simulation);
        if std::mem::take(&mut self.has_undone) {
            // Until the undo is carried out, it is not known which world it leads to.
            let world = simulation.is_at_rest().then(|| simulation.world_id());
            for area in self.drafts.as_ref().map_or(Vec::new(), |drafts| drafts.areas(world)) {
                if area != Rect::EVERYTHING || is_small(simulation) {
                    self.read(simulation, area, Cause::Undo);
                }
            }
        }
    }

    fn read(&mut self, simulation: &mut Simulation, area: Rect, cause: Cause) {
        if self.drafts.is_some() {
            self.reads.push_back(Read { area, cause, cells: simulation.read(area) });
        }
    }

    /// A frame's work. A row of undos is read once, at its end, as each read makes the world replay.
    pub fn update(&mut self, simulation: &mut Simulation, is_drawing: bool) -> Result<()> {
        if !is_drawing && simulation.is_at_rest() {
            self.read_all(simulation);
        } else if !is_drawing && self.unread.is_some() && !simulation.is_stuck() {
            self.read_edits(simulation);
        }
        self.collect();
        self.drafts.as_mut().map_or(Ok(()), Drafts::write)
    }

    /// Takes in the cells that have arrived.
    pub fn collect(&mut self) {
        while let Some(Read { area, cause, cells }) =
            self.reads.pop_front_if(|it| it.cells.has_arrived())
        {
            match (cells.wait(), cause, &mut self.drafts) {
                (Ok(snapshot), _, Some(drafts)) => drafts.keep(snapshot, area, cause),
                // It was called off along with some slow work.
                (_, Cause::Edit, _) => self.unread = self.unread.or(self.edited),
                (_, Cause::Undo, _) => self.has_undone = true,
            }
        }
    }

    pub fn is_reading(&self) -> bool {
        !self.reads.is_empty()
    }

    /// Whether it needs more frames.
    pub fn is_busy(&self) -> bool {
        self.is_reading() || self.drafts.as_ref().is_some_and(Drafts::is_busy)
    }

    /// Writes what has been collected, and gives what to tell the user as the window closes.
    pub fn finish(&mut self) -> Vec<String> {
        let Some(drafts) = &mut self.drafts else { return Vec::new() };
        let mut notes = Vec::from_iter(drafts.flush().iter().map(ToString::to_string));
        if self.unread.is_some() {
            notes.push("Your last edits could not be kept.".into());
        }
        let kept =
            |path: &Path| format!("unsaved work is kept in {}", printable(&path.to_string_lossy()));
        notes.extend(drafts.written().map(kept));
        notes
    }
}

fn is_small(simulation: &Simulation) -> bool {
    simulation.engine().is_none_or(|engine| engine.cells() <= MOST_CELLS)
        && simulation.vitals().census.is_none_or(|census| census.population <= MOST_POPULATION)
}
