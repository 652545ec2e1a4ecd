//! Hand-made work that has not been saved. It is written to the user's data folder after every
//! edit, so that it outlasts even a crash, and the next start offers it.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use egui::{Align2, Context};
use web_time::{Duration, Instant, SystemTime};

use super::{
    Action, Editor, Finished,
    chores::Kind,
    files::Saved,
    hud,
    readings::Purpose,
    widgets::{Requests, button},
};
use crate::{
    formats::{self, Destination, Snapshot, unused_name},
    life::{Notes, Rect, Setup},
    simulation::Still,
};

/// A world within both limits is kept whole, which takes a moment at most.
const MOST_CELLS: u64 = 1 << 26;
const MOST_POPULATION: u64 = 1 << 21;

/// Of a larger one, what was edited is kept with this margin, up to so many cells in one file.
const MARGIN: i64 = 256;
const LARGEST_PART: u64 = 1 << 24;

const OFFER_TIME: Duration = Duration::from_secs(30);

/// Which file the cells go to.
#[derive(Clone, Copy, PartialEq)]
pub enum Keeping {
    /// One of the world's drafts, or a new one.
    Edit,
    /// That of this generation, if there is one.
    Undo,
}

struct Draft {
    /// See [`crate::life::Setup::notes`]. With none, it is no longer rewritten.
    world: Option<Arc<Notes>>,
    generation: u64,
    /// The part of the world that it has.
    area: Rect,
    path: PathBuf,
    /// Then it has no file, until an undo brings cells back.
    is_empty: bool,
}

pub struct Drafts {
    /// With none, nothing is kept.
    folder: Option<PathBuf>,
    kept: Vec<Draft>,
    /// Left by earlier runs of the program, the latest first.
    pub earlier: Vec<PathBuf>,
    offered_since: Option<Instant>,
    /// What has been edited since the last draft, and what that draft was around.
    unkept: Option<Rect>,
    edited: Option<Rect>,
}

impl Drafts {
    pub fn new(data_folder: Option<&Path>) -> Self {
        let folder = data_folder.map(|folder| folder.join("unsaved"));
        let mut earlier =
            Vec::from_iter(folder.iter().flat_map(|folder| formats::files_in(folder)));
        earlier.retain(|path| time_of(path).is_some());
        earlier.sort_by_key(|path| std::cmp::Reverse((time_of(path), path.as_os_str().len())));
        let offered_since = Some(Instant::now());
        Self { folder, kept: Vec::new(), earlier, offered_since, unkept: None, edited: None }
    }

    pub fn holds(&self, file: &Path) -> bool {
        self.folder.as_ref().is_some_and(|folder| file.starts_with(folder))
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.kept.iter().filter(|draft| !draft.is_empty).map(|draft| draft.path.as_path())
    }

    pub fn dismiss_offer(&mut self) {
        self.offered_since = None;
    }

    pub fn discard(&mut self, path: &Path) {
        formats::remove_file(path);
        self.earlier.retain(|other| other != path);
        self.kept.retain(|draft| draft.path != path);
    }

    /// A world has begun. If it comes from a draft, its edits go on in that file.
    pub fn adopt(&mut self, start: &Setup) {
        let path = start.notes.file.clone().filter(|file| self.holds(file));
        self.edited = path.as_ref().and_then(|_| start.bounds());
        if let (Some(path), Some(area)) = (path, self.edited) {
            self.earlier.retain(|other| *other != path);
            self.kept.retain(|draft| draft.path != path);
            let (world, generation) = (Some(Arc::clone(&start.notes)), start.generation);
            self.kept.push(Draft { world, generation, area, path, is_empty: false });
        }
    }

    /// Drops what a save has made needless. A first drawing stays until its own generation is saved.
    pub fn drop_those_in(&mut self, saved: &Saved) {
        // A file that the user has saved to is no longer a draft.
        self.kept.retain(|draft| draft.path != saved.path);
        let indices = self.of(&saved.world).into_iter().enumerate();
        let needless = indices.filter(|&(rank, index)| {
            let generation = self.kept[index].generation;
            generation == saved.generation || rank > 0 && generation < saved.generation
        });
        for path in Vec::from_iter(needless.map(|(_, index)| self.kept[index].path.clone())) {
            self.discard(&path);
        }
    }

    fn of(&self, world: &Arc<Notes>) -> Vec<usize> {
        let is_its =
            |draft: &Draft| draft.world.as_ref().is_some_and(|own| Arc::ptr_eq(own, world));
        (0..self.kept.len()).filter(|&index| is_its(&self.kept[index])).collect()
    }

    /// A world has up to two: the generation that was first drawn on, and the one last drawn on.
    fn draft_for(&mut self, still: &Still, area: Rect, keeping: Keeping) -> Option<&mut Draft> {
        let is_of_then = |draft: &Draft| draft.generation == still.generation;
        let mut own = self.of(&still.notes);
        if keeping == Keeping::Undo {
            let index = own
                .into_iter()
                .find(|&it| is_of_then(&self.kept[it]) && self.kept[it].area == area)?;
            return self.kept.get_mut(index);
        }
        if own.iter().any(|&index| !area.encloses(self.kept[index].area)) {
            // They have cells that these would not replace.
            own.drain(..).for_each(|index| self.kept[index].world = None);
        }
        let reused = own.iter().find(|&&index| is_of_then(&self.kept[index])).or(own.get(1));
        let path = match reused {
            Some(&index) => self.kept[index].path.clone(),
            None => self.new_path()?,
        };
        let (world, generation) = (Some(Arc::clone(&still.notes)), still.generation);
        let draft = Draft { world, generation, area, path, is_empty: false };
        let index = reused.copied().unwrap_or(self.kept.len());
        self.kept.splice(index..index + usize::from(reused.is_some()), [draft]);
        self.kept.get_mut(index)
    }

    fn new_path(&self) -> Option<PathBuf> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let folder = self.folder.as_ref()?;
        let mut paths = (now..).map(|second| unused_name(folder.join(second.to_string()), "rle"));
        paths.find(|path| self.kept.iter().all(|draft| draft.path != *path))
    }
}

/// A draft is named for the second in which it was begun.
fn time_of(path: &Path) -> Option<u64> {
    path.file_stem()?.to_str()?.split('-').next()?.parse().ok()
}

pub fn describe(path: &Path) -> String {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let age = match now.saturating_sub(time_of(path).unwrap_or(now)) / 60 {
        ..2 => "a moment".into(),
        minutes @ ..120 => format!("{minutes} minutes"),
        minutes @ ..2880 => format!("{} hours", minutes / 60),
        minutes => format!("{} days", minutes / 1440),
    };
    format!("Unsaved work from {age} ago")
}

impl Editor {
    /// The user has changed cells in `area`.
    pub fn note_handiwork(&mut self, area: Rect) {
        self.drafts.unkept = Some(self.drafts.unkept.map_or(area, |more| more.union(area)));
        self.framing.stop_escorting();
    }

    pub(super) fn keep_again(&mut self) {
        self.drafts.unkept = self.drafts.unkept.or(self.drafts.edited);
    }

    /// Asks for a draft, if there are edits that none has.
    pub fn keep_handiwork(&mut self) {
        let Some(area) = self.drafts.unkept.take() else { return };
        let all = self.drafts.edited.map_or(area, |edited| edited.union(area));
        let fits = |area: &Rect| area.grown(MARGIN).cells() <= LARGEST_PART;
        self.drafts.edited = Some(if self.is_small() || fits(&all) { all } else { area });
        let part = self.drafts.edited.filter(fits).map(|area| area.grown(MARGIN));
        let area = if self.is_small() { Some(Rect::EVERYTHING) } else { part };
        if let Some(area) = area.filter(|_| self.drafts.folder.is_some()) {
            self.read(area, Purpose::Keep(Keeping::Edit));
        }
    }

    /// It is not yet known which world that leads to, so this asks for the area of every draft.
    pub fn keep_after_undo(&mut self) {
        let mut areas = Vec::from_iter(
            self.drafts.kept.iter().filter(|draft| draft.world.is_some()).map(|draft| draft.area),
        );
        areas.dedup();
        areas.retain(|&area| area != Rect::EVERYTHING || self.is_small());
        areas.into_iter().for_each(|area| self.read(area, Purpose::Keep(Keeping::Undo)));
    }

    fn is_small(&self) -> bool {
        let simulation = self.simulation();
        simulation.engine().is_none_or(|engine| engine.cells() <= MOST_CELLS)
            && simulation.vitals().census.is_none_or(|census| census.population <= MOST_POPULATION)
    }

    pub(super) fn write_draft(&mut self, still: Still, area: Rect, keeping: Keeping) {
        let Some(draft) = self.drafts.draft_for(&still, area, keeping) else { return };
        // A part that reaches round a torus is moved as a whole, which changes nothing there.
        let Still { laws, generation, notes, cells } = still;
        let (bounds, path) = (cells.bounds(area), draft.path.clone());
        draft.is_empty = bounds.is_none();
        let Some(bounds) = bounds else { return formats::remove_file(&path) };
        self.chores.begin(Kind::Keeping, move |_| {
            let Rect { x, y, .. } = laws.grid.area();
            let fits = laws.grid.area().encloses(bounds);
            let (dx, dy) = if fits { (0, 0) } else { (x - bounds.x, y - bounds.y) };
            let read = &mut |band: Rect| Ok(cells.read(band.moved(-dx, -dy)).moved(dx, dy));
            let (rule, grid, bounds) = (laws.rule, laws.grid, Some(bounds.moved(dx, dy)));
            formats::make_folder_for(&path)?;
            Destination::new(&path)?.save(&mut Snapshot {
                rule,
                grid,
                generation,
                notes: &notes,
                bounds,
                read,
            })?;
            Ok(Finished::Kept)
        });
    }
}

pub fn offer(context: &Context, editor: &Editor, requests: &mut Requests) {
    let left =
        editor.drafts.offered_since.and_then(|since| OFFER_TIME.checked_sub(since.elapsed()));
    let (Some(left), Some(path)) = (left, editor.drafts.earlier.first()) else { return };
    context.request_repaint_after(left);
    hud::bar(context, editor, "offer", Align2::CENTER_TOP, 64.0, |ui| {
        ui.label(egui::RichText::new(describe(path) + " was kept.").size(14.0));
        button(ui, requests, "Open it", Action::Open(path.clone()));
        button(ui, requests, "Discard", Action::DiscardDraft(path.clone()));
        button(ui, requests, "Later", Action::DismissOffer);
    });
}
