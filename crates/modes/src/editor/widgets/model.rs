//! What the widgets may read.

use egui::Color32;
use lifesoup_life::Soup;
use lifesoup_render::{Camera, Margins};
use lifesoup_simulation::Simulation;

use crate::editor::{context::Context, playback::Playback, tools::Tools};

pub struct Model<'a> {
    pub context: &'a Context,
    pub tools: &'a Tools,
    pub playback: &'a Playback,
    pub extras: ModeExtras,
}

/// What differs from mode to mode.
#[derive(Clone, Copy, Default)]
pub struct ModeExtras {
    /// The colour of a stamp's preview, if not the usual one.
    pub stamp: Option<Color32>,
    /// What the sandbox makes its next soup from. The duel has none.
    pub recipe: Option<Soup>,
    /// The points at the top that the mode covers.
    pub top: f32,
}

impl Model<'_> {
    pub fn simulation(&self) -> &Simulation {
        self.context.simulation()
    }

    pub fn camera(&self) -> Camera {
        self.context.view.camera()
    }

    pub fn covered(&self) -> Margins {
        self.context.view.layout().covered
    }

    pub fn is_sandbox(&self) -> bool {
        self.extras.recipe.is_some()
    }
}
