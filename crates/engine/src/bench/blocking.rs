//! The harness for callers that can wait.

use std::time::Duration;

use lifesoup_base::Result;
use lifesoup_gpu::Gpu;

use super::{
    runner::{Contender, Runner},
    samples::{Length, Samples},
    testbed::Testbed,
    trial::Trial,
};
use crate::{
    CpuEngine, Engine,
    gpu::baseline::{Copier, CopyMethod},
};

const SAMPLES: usize = 5;
const SECONDS: f64 = 0.1;

/// For this many generations, a soup has no settled tiles.
const FRESH_GENERATIONS: u64 = 1024;

impl Trial {
    /// By this generation a soup of Life is almost all ash.
    pub const SETTLED_GENERATION: u64 = 30_000;

    /// Makes and checks it.
    pub(super) fn prepare_fully(&mut self, testbed: &Testbed) -> Result<()> {
        while !testbed.gpu.submit_slice(|slice| self.prepare(testbed, slice.encoder))? {
            testbed.gpu.wait()?;
            std::thread::sleep(Duration::from_millis(1));
            self.collect()?;
        }
        Ok(())
    }

    /// Makes, checks and times it, with the machine to itself.
    pub fn run(&mut self, testbed: &Testbed) -> Result<()> {
        let (gpu, contender, setup) = (&testbed.gpu, self.contender, self.setup.clone());
        self.prepare_fully(testbed)?;
        if let Some(engine) = self.gpu_engine().filter(|_| contender == Contender::Settled) {
            engine.step(Self::SETTLED_GENERATION - engine.generation())?;
            let mut cpu = CpuEngine::new(&setup)?;
            cpu.step(Self::SETTLED_GENERATION)?;
            let agree = cpu.census()? == engine.census()?;
            // The census has woken every tile.
            engine.step(engine.depth().into())?;
            self.is_right = self.is_right.map(|is_right| is_right && agree);
        }
        let Self { runner: Some(runner), samples, .. } = self else { return Ok(()) };
        let mut length = Length::new(SECONDS, runner.depth());
        if contender == Contender::Skipping {
            length.most_generations = FRESH_GENERATIONS;
        }
        samples.take(SAMPLES, length, |generations| {
            if let (Contender::Skipping, Runner::Gpu(engine)) = (contender, &mut *runner) {
                // A fast GPU would burn the soup to ash within a sample.
                engine.reseed(&setup)?;
                // The first pass compares every tile, which later only one in eight does.
                engine.step(engine.depth().into())?;
            }
            gpu.time_alone(|encoder| runner.time_steps(encoder, generations))
        })
    }
}

/// Of what `time` times, which is done one at a time.
pub fn median_seconds(mut time: impl FnMut() -> Result<f64>) -> Result<f64> {
    let mut samples = Samples::default();
    samples.take(2 * SAMPLES - 1, Length::new(0.0, 1), |_| time())?;
    Ok(samples.median_speed().map_or(0.0, f64::recip))
}

/// The most bytes a second that the GPU has been seen to read and write.
pub fn copy_bandwidth(gpu: &Gpu) -> Result<f64> {
    let copier = Copier::new(gpu)?;
    let best = |method| -> Result<f64> {
        let mut samples = Samples::default();
        samples.take(SAMPLES, Length::new(SECONDS, 1), |copies| {
            gpu.time_alone(|encoder| {
                gpu.time(encoder, |slice| {
                    copier.record(slice, method, copies);
                    Ok(true)
                })
            })
        })?;
        Ok(samples.best_speed() * copier.bytes_moved() as f64)
    };
    Ok(best(CopyMethod::Shader)?.max(best(CopyMethod::Command)?))
}
