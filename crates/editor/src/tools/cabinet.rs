//! The collection as the window shows it, and the playing of a find's birth.

use std::path::PathBuf;

use lifesoup_base::{Pending, Result};
use lifesoup_engine::{
    CpuEngine, Engine,
    gpu::{GpuEngine, Options},
};
use lifesoup_gpu::Gpu;
use lifesoup_hunt::{Birth, Category, Collection, Find, Listing, trace};
use lifesoup_life::{Grid, Setup, grouped, objects::Kind};
use lifesoup_player::camera::{Course, zoom_for};
use lifesoup_simulation::{Command, Speed, WorldId};

use crate::{action::CabinetAction, context::Context};

/// The rows of cells on the screen during a birth.
const ROWS_IN_VIEW: f64 = 64.0;

/// A birth takes about this many seconds.
const SECONDS: f64 = 12.0;

pub struct Shelf {
    pub listing: Listing,
    /// For each find, unless its cells are damaged.
    pub kinds: Vec<Option<Kind>>,
}

enum Playing {
    /// It has been sent for, in place of this world.
    Coming(Birth, WorldId),
    Growing(Birth, WorldId),
}

#[derive(Default)]
pub struct Cabinet {
    /// None where there can be no collection.
    folder: Option<PathBuf>,
    is_open: bool,
    shelf: Option<Shelf>,
    loading: Option<Pending<Shelf>>,
    /// With the number of the find.
    tracing: Option<(usize, Pending<Birth>)>,
    playing: Option<Playing>,
}

impl Cabinet {
    pub fn new(data_folder: Option<PathBuf>) -> Self {
        Self { folder: data_folder.filter(|_| !lifesoup_mode::IS_PAGE), ..Self::default() }
    }

    pub fn exists(&self) -> bool {
        self.folder.is_some()
    }

    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn shelf(&self) -> Option<&Shelf> {
        self.shelf.as_ref()
    }

    /// The find that is being traced, and how far through its soup that is.
    pub fn tracing(&self) -> Option<(usize, f64)> {
        self.tracing.as_ref().map(|(number, task)| (*number, task.share()))
    }

    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    pub(super) fn is_busy(&self) -> bool {
        self.loading.is_some() || self.tracing.is_some()
    }

    pub(super) fn act(&mut self, action: CabinetAction, context: &mut Context) {
        let was_tracing = self.tracing.take().map(|(number, _)| number);
        match (action, &self.shelf) {
            (CabinetAction::Close, _) => self.is_open = false,
            (CabinetAction::Open(category), _) => {
                (self.is_open, self.shelf) = (true, None);
                self.loading = self
                    .folder
                    .clone()
                    .map(|folder| Pending::spawn(move |_| load(&folder, category)));
            }
            // A second click calls it off.
            (CabinetAction::PlayBirth(number), Some(Shelf { listing, .. }))
                if was_tracing != Some(number) =>
            {
                let (gpu, find) =
                    (context.simulation().gpu().clone(), listing.finds[number].clone());
                self.tracing = Some((number, begin_tracing(gpu, listing.category, find)));
            }
            (CabinetAction::OpenRemnant(number), Some(Shelf { listing, .. })) => {
                let cells = listing.remnants[number].cells.clone().centred_on(Default::default());
                start(Setup::new(listing.category.rule, Grid::Infinite, cells), context);
            }
            (CabinetAction::PlayBirth(_) | CabinetAction::OpenRemnant(_), _) => {}
        }
    }

    pub(super) fn update(&mut self, context: &mut Context) {
        if let Some(shelf) =
            context.output.report(Pending::take_arrived(&mut self.loading)).flatten()
        {
            self.shelf = Some(shelf);
        }
        let (world, generation) =
            (context.simulation().world_id(), context.simulation().generation());
        if let Some((_, traced)) = self.tracing.take_if(|(_, task)| task.has_arrived())
            && let Some(birth) = context.output.report(traced.wait())
        {
            start(birth.setup.clone(), context);
            context.document.set_speed(Speed::PerSecond(
                (birth.generation as f64 / SECONDS).clamp(4.0, 60.0).round(),
            ));
            self.playing = Some(Playing::Coming(birth, world));
            return;
        }
        self.playing = match self.playing.take() {
            // Its loading was called off, and another world has come.
            Some(Playing::Coming(birth, old))
                if world != old && context.simulation().notes().name != birth.setup.notes.name =>
            {
                None
            }
            Some(Playing::Coming(birth, old)) if world != old => {
                let zoom = zoom_for(ROWS_IN_VIEW, context.camera().free_size()).round().max(1.0);
                context.rig_mut().chase(Course::of(&birth.object, birth.generation), zoom);
                Some(Playing::Growing(birth, world))
            }
            Some(Playing::Growing(_, own)) if world != own => None,
            Some(Playing::Growing(birth, _)) if generation >= birth.generation => {
                let (label, born) = (birth.object.kind.label(), grouped(birth.generation));
                context.output.say(format!("In the middle: the {label}, since generation {born}."));
                None
            }
            playing => playing,
        };
    }
}

/// With no category, the usual one, or else the fullest.
fn load(folder: &std::path::Path, category: Option<Category>) -> Result<Shelf> {
    let mut listing = Collection::visit(folder, category.unwrap_or(Category::USUAL))?;
    if let Some(&fullest) = listing.categories.first().filter(|_| listing.soups == 0) {
        listing = Collection::visit(folder, fullest)?;
    }
    let kinds = listing.finds.iter().map(|find| find.kind(&listing.category.rule)).collect();
    Ok(Shelf { listing, kinds })
}

fn begin_tracing(gpu: Gpu, category: Category, find: Find) -> Pending<Birth> {
    Pending::spawn(move |progress| {
        let soup = category.setup(find.first.soup);
        let mut engine: Box<dyn Engine> = match gpu.is_software() && CpuEngine::runs(&soup.rule) {
            true => Box::new(CpuEngine::new(&soup)?),
            false => Box::new(GpuEngine::new(&gpu, &soup, Options::suiting(&gpu, None, &soup))?),
        };
        let share = |generation| generation as f64 / find.first.generation.max(1) as f64;
        trace(&mut *engine, category, &find, &mut |it| progress.report(share(it)).is_ok())
    })
}

fn start(setup: Setup, context: &mut Context) {
    context.take_controls();
    context.view.stop_pacing();
    context.rig_mut().frame_opening(&setup, None);
    context.document.send(Command::Start(setup));
    context.document.set_paused(false);
}
