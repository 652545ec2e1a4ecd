//! Draws a universe into any texture view, straight from the engine's textures.
//!
//! The engine counts the cells under each texel of a map of the visible world, a `Layer` turns the
//! counts into colours and remembers trails, and the `Compositor` adds bloom and fills the screen.

mod bloom;
mod camera;
mod compositor;
mod depth;
mod frame;
mod governor;
mod inventory;
mod layer;
mod lights;
mod map;
mod orbit;
mod overview;
mod palette;
mod pane;
mod passes;
mod picture;
mod renderer;
mod sketch;
mod style;
#[cfg(test)]
mod tests;
mod theme;
mod tissue;

pub use camera::{Camera, Margins, Pixel, Position, Zoom};
pub use governor::Governor;
pub use inventory::every_pipeline;
pub use orbit::{LAYERS, Orbit};
pub use palette::Palette;
pub use pane::Pane;
pub use passes::{Viewport, begin_painting, clear};
pub use picture::{Picture, Pixels};
pub use renderer::{Activity, DrawParams, Renderer, ZONES};
pub use sketch::Sketched;
pub use style::Marks;
pub use theme::Theme;
