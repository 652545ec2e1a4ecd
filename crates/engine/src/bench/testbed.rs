//! A GPU to time kernels on.

use lifesoup_gpu::{Budget, Fences, Gpu, Timer};

use crate::gpu::Variants;

/// The clock is rough, and the CPU's threads take a moment to wake, so such samples are no shorter.
pub(super) const SECONDS_BY_THE_CLOCK: f64 = 0.04;

pub struct Testbed {
    pub gpu: Gpu,
    pub variants: Option<Variants>,
    /// In all that has been submitted to it.
    pub fences: Fences,
    /// For each submit.
    pub budget: Budget,
}

impl Testbed {
    pub fn new(gpu: &Gpu, variants: Option<Variants>) -> Self {
        Self { gpu: gpu.clone(), variants, fences: Fences::default(), budget: Budget::NO_DISPLAY }
    }

    /// The length of a full sample.
    pub fn sample_seconds(&self) -> f64 {
        match self.gpu.timer() {
            Timer::Timestamps => self.budget.seconds(),
            Timer::Clock => SECONDS_BY_THE_CLOCK,
        }
    }

    /// Whether a sample may begin. The clock would also time whatever the GPU is still busy with.
    pub fn is_clear(&self) -> bool {
        match self.gpu.timer() {
            Timer::Timestamps => !self.fences.is_behind(),
            Timer::Clock => self.fences.is_idle(),
        }
    }
}
