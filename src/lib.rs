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
//!
//! Only what these pages show is kept from release to release. Hidden members are for lifesoup's
//! own crates.

#![warn(missing_docs)]

#[cfg(all(feature = "program", not(target_family = "wasm")))]
mod cli;
#[cfg(all(feature = "program", target_family = "wasm"))]
mod web;

#[cfg(all(feature = "program", not(target_family = "wasm")))]
pub use cli::run_command_line;
pub use lifesoup_base::Error;
pub use lifesoup_engine::{EngineKind, Universe};
pub use lifesoup_life::{Census, Grid, Pattern, Point, Rect, Rule, Size, Soup, Start};
pub use lifesoup_player::Viewer;
pub use lifesoup_render::Theme;
/// The version that [`Viewer`] takes its device from.
pub use wgpu;
