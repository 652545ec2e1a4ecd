//! A world with its picture and its camera: for every mode, for recordings and for other people's programs.

pub mod camera;
mod player;
mod viewer;

pub use player::Player;
pub use viewer::Viewer;
