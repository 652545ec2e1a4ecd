//! The screensaver: scenes that cross-fade, on every monitor or inside a host's window.

mod dismissal;
mod host;
mod roaming;
mod scene;
mod settings;
mod show;
mod window;

pub use host::Host;
pub use settings::{Choices, Settings};
pub use window::run;
