//! What the widgets may read.

use egui::Color32;
use lifesoup_life::{Pattern, Rect, Soup};
use lifesoup_render::Camera;
use lifesoup_simulation::Simulation;

use crate::{action::Page, context::Context, playback::Playback, tools::Tools};

pub struct Model<'a> {
    pub context: &'a Context,
    pub tools: &'a Tools,
    pub playback: &'a Playback,
    pub scenes: &'a crate::scenes::Scenes,
    pub checkup: Option<&'a lifesoup_checkup::Checkup>,
    /// What the sheet shows.
    pub page: Option<Page>,
    pub extras: ModeExtras,
}

/// What differs from mode to mode.
#[derive(Clone, Copy, Default)]
pub struct ModeExtras {
    /// The colour of a stamp's preview, if not the usual one.
    pub stamp: Option<Color32>,
    /// What the sandbox makes its next soup from. The duel has none.
    pub recipe: Option<Soup>,
    /// Only stamps that fit this are offered.
    pub room: Option<Room>,
}

#[derive(Clone, Copy)]
pub struct Room {
    pub area: Rect,
    pub cells: u64,
}

impl Room {
    /// Turned or not.
    pub fn holds(self, pattern: &Pattern) -> bool {
        let sides = |area: Rect| [area.width.min(area.height), area.width.max(area.height)];
        let (needed, there) = (pattern.bounds().map_or([0; 2], sides), sides(self.area));
        pattern.population() <= self.cells && needed[0] <= there[0] && needed[1] <= there[1]
    }
}

impl Model<'_> {
    pub fn simulation(&self) -> &Simulation {
        self.context.simulation()
    }

    pub fn camera(&self) -> Camera {
        self.context.camera()
    }

    pub fn is_sandbox(&self) -> bool {
        self.extras.recipe.is_some()
    }
}
