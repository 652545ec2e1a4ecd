//! The GPU as such: the device, its resources and pipelines, and getting work to it and data back.
//! Nothing here knows of Life.

pub mod adapter;
mod binding;
mod blocking;
mod device;
mod fence;
mod memory;
mod pacing;
mod pipelines;
mod readback;
mod slice;
mod source;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
mod timestamps;

pub use adapter::{AdapterChoice, Class, Vendor};
pub use binding::{Binding, Slot, Texels};
pub use blocking::SLICE_TIME;
pub use device::Gpu;
pub use fence::Fences;
pub use pacing::{FIXED_BUDGET, FrameBudget};
pub use pipelines::Shader;
pub use readback::{TextureTicket, Ticket};
pub use slice::{PendingTime, Slice, Timer};
pub use source::Source;
