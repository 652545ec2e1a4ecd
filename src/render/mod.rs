//! Draws a universe into any texture view, straight from the engine's textures.
//!
//! The engine counts the cells under each texel of a map of the visible world, `develop` turns the
//! counts into colours and remembers trails, `glow` blurs the light, and `paint` fills the screen.

mod camera;
mod frame;
mod map;
mod passes;
mod picture;
mod renderer;
#[cfg(test)]
mod tests;
mod theme;

pub use camera::{Camera, Pixel, Position, Zoom};
pub use picture::{PendingPixels, Picture};
pub use renderer::{Activity, Renderer, RendererOptions, Shot, ZONES, begin_painting, clear};
pub use theme::Theme;
