//! What is there to be watched: the scenes of `data/playlist.toml`, the tour, the screensaver and recordings.

pub mod captions;
#[cfg(not(target_family = "wasm"))]
mod director;
mod patterns;
mod playlist;
#[cfg(not(target_family = "wasm"))]
pub mod recording;
#[cfg(not(target_family = "wasm"))]
mod scene;
#[cfg(not(target_family = "wasm"))]
pub mod screensaver;
pub mod tour;
