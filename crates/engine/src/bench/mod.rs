//! The one harness that times kernels: for `bench`, for the demo and for tuning.
//!
//! A [`Trial`] makes an engine, checks it against the reference, and takes samples of its rate. It
//! never waits, so the demo runs it between frames; `blocking.rs` runs one from start to end.

mod blocking;
mod probe;
mod runner;
mod samples;
mod spot_check;
mod testbed;
mod trial;
#[cfg(not(target_family = "wasm"))]
mod tuner;

pub use blocking::{copy_bandwidth, median_seconds};
pub use probe::rough_rate;
pub use runner::Contender;
pub use testbed::Testbed;
pub use trial::{Measurement, Trial};
#[cfg(not(target_family = "wasm"))]
pub use tuner::{Candidate, Effort, tune};
