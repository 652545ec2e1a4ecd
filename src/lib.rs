//! Conway's Game of Life on the GPU. A [`Universe`] is stepped and read; a [`Viewer`] runs and draws
//! one inside your own wgpu program. The default feature `program` adds the `lifesoup` command line,
//! with its windows and file formats.
//!
//! ```
//! use lifesoup::{EngineKind, Grid, Pattern, Point, Rule, Universe};
//!
//! let mut r_pentomino = Pattern::default();
//! for (x, y) in [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)] {
//!     r_pentomino.set(Point::new(x, y), 1)?;
//! }
//! let mut universe = Universe::new(r_pentomino, Rule::LIFE, Grid::Infinite, EngineKind::Auto)?;
//! universe.step(1103)?;
//! assert_eq!(universe.census()?.population, 116);
//! # Ok::<(), lifesoup::Error>(())
//! ```

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]
// Most of the insides are there for the program on a desktop.
#![cfg_attr(
    any(not(feature = "program"), target_family = "wasm"),
    allow(dead_code, unused_imports)
)]

#[cfg(feature = "program")]
mod arguments;
#[cfg(all(feature = "program", not(target_family = "wasm")))]
mod cli;
mod engine;
mod error;
#[cfg(feature = "program")]
mod formats;
mod gpu;
mod life;
#[cfg(feature = "program")]
mod modes;
#[cfg(target_family = "wasm")]
mod page;
mod render;
#[cfg(feature = "program")]
mod shell;
mod simulation;
mod stage;
mod viewer;
#[cfg(all(feature = "program", target_family = "wasm"))]
mod web;

#[cfg(all(feature = "program", not(target_family = "wasm")))]
pub use cli::run_command_line;
pub use engine::{EngineKind, Universe};
pub use error::Error;
pub use life::{Census, Grid, Pattern, Point, Rect, Rule, Size, Soup, Start};
pub use render::Theme;
pub use viewer::Viewer;
/// The version that [`Viewer`] takes its device from.
pub use wgpu;
