//! A simulation with its picture: for the modes, and for other people's programs.

mod stage;
mod viewer;

pub use stage::{Look, Stage};
pub use viewer::Viewer;
