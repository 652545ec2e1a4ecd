//! A simulation for callers that have no frames, and can wait.

use lifesoup_gpu::Budget;
use std::time::Duration;

use lifesoup_base::{Error, Result};

use super::{Event, Simulation};

impl Simulation {
    /// Works until `is_done`, which is asked often, or until something fails.
    pub fn work_until(&mut self, mut is_done: impl FnMut(&Self) -> bool) -> Result<()> {
        let gpu = self.gpu().clone();
        #[cfg(test)]
        let deadline = lifesoup_gpu::testing::Deadline::start();
        while !is_done(self) {
            #[cfg(test)]
            deadline.check("the simulation was done");
            if self.is_stuck {
                return Err(Error::Unsupported("The world could not be loaded again.".into()));
            }
            let before = self.world.at;
            let mut encoder = gpu.encoder();
            self.record(&mut encoder, 0.0, Budget::NO_DISPLAY)?;
            gpu.submit(encoder)?;
            let failure = self.events.iter().position(|event| matches!(event, Event::Failed(_)));
            if let Some(Event::Failed(error)) = failure.map(|index| self.events.remove(index)) {
                return Err(error);
            }
            if self.world.at == before {
                // It waits for the GPU, or for another thread.
                gpu.wait()?;
                std::thread::sleep(Duration::from_micros(200));
            }
        }
        Ok(())
    }
}
