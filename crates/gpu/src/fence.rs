//! Knowing how far the GPU is behind, without waiting for it.

use std::sync::Arc;

/// Counts the encoders that it was put into and that the GPU has not finished.
#[derive(Default)]
pub struct Fences(Arc<()>);

impl Fences {
    /// One is at work while the next is recorded; more would only delay the answer to a key.
    const IN_FLIGHT: usize = 2;

    pub fn put_into(&self, encoder: &wgpu::CommandEncoder) {
        // It is dropped too if the encoder is never submitted.
        let unfinished = Arc::clone(&self.0);
        encoder.on_submitted_work_done(move || drop(unfinished));
    }

    pub fn is_idle(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }

    /// Whether more work would only pile up.
    pub fn is_behind(&self) -> bool {
        Arc::strong_count(&self.0) > Self::IN_FLIGHT
    }
}
