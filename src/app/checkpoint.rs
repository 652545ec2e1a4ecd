//! A recent copy of the cells, to carry on from if the GPU is lost.

use std::time::{Duration, Instant};

use super::vitals::Moment;
use crate::{
    engine::gpu::{Backup, GpuEngine, PendingBackup},
    error::{Error, Result},
    gpu::Gpu,
    life::Setup,
};

pub const INTERVAL: Duration = Duration::from_secs(20);

/// Copying more than this would be felt.
pub const MAX_CELLS: u64 = 16384 * 16384;

pub struct Checkpoints {
    kept: Option<(Moment, Backup)>,
    pending: Option<(Moment, PendingBackup)>,
    last_attempt: Instant,
}

impl Checkpoints {
    pub fn new() -> Self {
        Self { kept: None, pending: None, last_attempt: Instant::now() }
    }

    /// Whether a copy is on its way, and [`Self::update`] should be called again soon.
    pub fn is_busy(&self) -> bool {
        self.pending.is_some()
    }

    pub fn update(&mut self, gpu: &Gpu, engine: &mut GpuEngine, time: Instant) -> Result<()> {
        if let Some((moment, pending)) = self.pending.take() {
            gpu.poll()?;
            if pending.has_arrived() {
                self.kept = Some((moment, pending.redeem()?));
            } else {
                self.pending = Some((moment, pending));
            }
        } else if time >= self.last_attempt + INTERVAL {
            self.last_attempt = time;
            let now = Moment::of(engine);
            if is_small(engine) && self.kept.as_ref().is_none_or(|(moment, _)| *moment != now) {
                match engine.start_backup() {
                    // The world matters more than its checkpoint.
                    Err(Error::TooLarge(_)) => {}
                    backup => self.pending = Some((now, backup?)),
                }
            }
        }
        Ok(())
    }

    pub fn take_over(&mut self, other: &mut Self) {
        self.kept = other.kept.take();
    }

    /// The last checkpoint, under the engine's present rule.
    pub fn setup(&self, engine: &GpuEngine) -> Option<Setup> {
        let (moment, backup) = self.kept.as_ref()?;
        Some(Setup {
            generation: moment.generation,
            ..Setup::new(engine.rule(), engine.grid(), backup.cells())
        })
    }
}

/// Whether a second copy of the cells is cheap enough to keep.
pub fn is_small(engine: &GpuEngine) -> bool {
    engine.cells() <= MAX_CELLS
}
