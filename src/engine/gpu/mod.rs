//! The GPU engine. `docs/architecture.md` tells how its parts fit together.

pub mod adapter;
mod atlas;
pub mod baseline;
pub mod binding;
mod circuit;
mod counter;
mod device;
mod directory;
mod engine;
mod layout;
mod program;
mod seed;
pub mod source;
mod stepper;
pub mod sweep;
#[cfg(test)]
pub mod tests;
mod transfer;
mod tuning;

pub use adapter::{AdapterChoice, Class};
pub use atlas::{Atlas, Capacity};
pub use counter::PendingCensuses;
pub use device::{Gpu, Readback};
pub use engine::{GpuEngine, Options};
pub use layout::Layout;
pub use program::Program;
pub use transfer::{Backup, PendingBackup};
pub use tuning::Tuning;
