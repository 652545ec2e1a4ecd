//! How much work goes into a frame. It is plain arithmetic, and is tested against a simulated GPU.

mod budget;
#[cfg(test)]
mod tests;
mod throughput;

pub use budget::{Budget, FrameBudget};
pub(super) use throughput::{Throughput, Timed};
