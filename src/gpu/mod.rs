//! The GPU as such: the device, its resources and pipelines, and getting work to it and data back.
//! Nothing here knows of Life.

pub mod adapter;
mod binding;
mod blocking;
mod device;
mod pipelines;
mod readback;
mod slice;
mod source;
mod stopwatch;
#[cfg(test)]
pub mod tests;

pub use adapter::{AdapterChoice, Class, Vendor};
pub use binding::{Binding, Group};
pub use device::Gpu;
pub use pipelines::Shader;
pub use readback::Ticket;
pub use slice::Slice;
pub use source::Source;
pub(crate) use source::shader_file;
