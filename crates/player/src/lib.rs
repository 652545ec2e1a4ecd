//! A simulation with its picture: for the modes, and for other people's programs.

mod viewer;
mod world_renderer;

pub use viewer::Viewer;
pub use world_renderer::WorldRenderer;
