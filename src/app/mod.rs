//! Everything with a window: the viewer, the duel and the screensaver.
//!
//! What a key does, how fast time runs and where the camera glides are plain state, tested without
//! a window. Only `window`, `screen`, `overlay` and the screensaver's own `window` touch one.

mod actions;
mod checkpoint;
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

pub use game::Game;
pub use pacing::Speed;
pub use viewer::Opening;
pub use window::{Placement, show};

use winit::event_loop::EventLoop;

use crate::life::Size;

pub const DEFAULT_WINDOW: Size = Size { width: 1280, height: 720 };

/// The connection to the desktop, or why there is none.
pub fn connect() -> Result<EventLoop<()>, String> {
    EventLoop::new().map_err(|error| {
        let mut names = ["DISPLAY", "WAYLAND_DISPLAY"].into_iter().filter_map(std::env::var_os);
        // winit starts its messages with a place in its own source.
        let error = error.to_string();
        let cause = error
            .split_once(".rs:")
            .and_then(|(_, rest)| rest.split_once(": "))
            .map_or(&*error, |(_, cause)| cause);
        if names.all(|name| name.is_empty()) {
            "there is no display".into()
        } else {
            format!("there is no usable display ({cause})")
        }
    })
}
