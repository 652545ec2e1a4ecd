//! What an editor starts with.

use std::path::PathBuf;

use lifesoup_arguments::{
    link::{Edit, Framing},
    theme::ThemeChoice,
};
use lifesoup_life::Setup;
use lifesoup_render::Zoom;
use lifesoup_simulation::Speed;

/// The mode that an editor is part of.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Sandbox,
    /// It has no selection, no travel in time and no autosave.
    Duel,
}

#[derive(Clone)]
pub struct Opening {
    pub setup: Setup,
    pub theme: ThemeChoice,
    pub zoom: Option<Zoom>,
    pub speed: Option<Speed>,
    pub tour: bool,
    pub depth: bool,
    pub paused: bool,
    /// For unsaved work and what the editor remembers. With none, nothing is kept.
    pub data_folder: Option<PathBuf>,
    /// A journal, to open in place of the setup.
    pub unsaved_work: Option<PathBuf>,
    /// The one to go to first.
    pub generation: Option<u64>,
    /// Whether the panel is open and the pencil in hand.
    pub with_tools: bool,
    /// Of a built-in pattern.
    pub name: Option<&'static str>,
    /// These four are what a link adds. The edits are made on the way to the generation.
    pub edits: Vec<Edit>,
    pub camera: Option<Framing>,
    pub follows: bool,
    pub remarks: Vec<String>,
}

impl Opening {
    pub fn with(view: &lifesoup_arguments::view::Args, setup: Setup) -> Self {
        let lifesoup_arguments::view::Args { theme, zoom, speed, tour, depth, .. } = *view;
        Self { theme, zoom, speed, tour, depth, ..Self::of(setup) }
    }

    pub fn of(setup: Setup) -> Self {
        Self {
            setup,
            theme: ThemeChoice::Auto,
            zoom: None,
            speed: None,
            tour: false,
            depth: false,
            paused: false,
            data_folder: None,
            unsaved_work: None,
            generation: None,
            with_tools: false,
            name: None,
            edits: Vec::new(),
            camera: None,
            follows: false,
            remarks: Vec::new(),
        }
    }
}
