//! The GPU engine. `docs/architecture.md` tells how its parts fit together. Nothing outside this
//! module knows how cells sit in textures.

mod atlas;
pub mod baseline;
mod batch;
mod blocking;
mod capacity;
mod circuit;
mod counter;
mod directory;
mod engine;
mod gather;
mod kernel;
mod layout;
mod lister;
mod loading;
mod remembered;
mod stepper;
mod survey;
#[cfg(test)]
pub mod tests;
mod transfer;
mod tuning;

pub use capacity::LargestGrid;
#[cfg(test)]
pub use circuit::Gates;
pub use counter::{Hashing, PendingCensus};
pub use engine::{GpuEngine, Options};
pub use gather::{BIN_BYTES, Blocks, Detail, Gatherer};
pub use kernel::step_source;
pub use remembered::{remember, remembered};
pub use transfer::{Backup, PendingBackup};
pub use tuning::{Scale, Shape, Shapes, Tuning};
