//! Everything with a window: the viewer, the duel and the screensaver.
//!
//! What a key does, how fast time runs and where the camera glides are plain state, tested without
//! a window. Only `window`, `screen`, `overlay` and the screensaver's own `window` touch one.

mod actions;
mod checkpoint;
mod display;
mod files;
mod game;
mod glide;
mod hud;
mod keys;
mod overlay;
mod pacing;
mod panel;
mod pointer;
mod screen;
pub mod screensaver;
mod viewer;
mod vitals;
mod window;
mod world;

pub use display::{Protocol, connect};
pub use game::Game;
pub use pacing::Speed;
pub use viewer::Opening;
pub use window::{Placement, show};

use crate::life::Size;

pub const DEFAULT_WINDOW: Size = Size { width: 1280, height: 720 };
