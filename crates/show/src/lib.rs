//! What is there to be watched: the tour, the screensaver and recordings.

#[cfg(not(target_family = "wasm"))]
pub mod recording;
#[cfg(not(target_family = "wasm"))]
pub mod screensaver;
pub mod tour;
