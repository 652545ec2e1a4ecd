//! Conway's Game of Life on the GPU. The library builds a universe, steps it and reads it; the
//! `lifesoup` program adds the window and the file formats.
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

mod app;
mod cli;
mod engine;
mod error;
mod formats;
mod gpu;
mod life;
mod render;

pub use cli::run_command_line;
pub use engine::{EngineKind, Universe};
pub use error::Error;
pub use life::{Census, Grid, Pattern, Point, Rect, Rule, Size, Soup, Start};
