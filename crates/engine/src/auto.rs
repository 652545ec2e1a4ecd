//! Starts a small universe on the CPU, and moves it to a GPU if that turns out to be worth it.
//!
//! Opening a GPU and compiling for it takes some tenths of a second, and no pass on it takes less
//! than some microseconds. The CPU engine finishes many a run sooner than that.

use lifesoup_base::{Error, Result};
use lifesoup_gpu::Gpu;
use lifesoup_life::{Census, Pattern, Rect, Setup, objects::ObjectCensus};
use web_time::{Duration, Instant};

use super::{
    Engine, GoOn, cpu,
    gpu::{GpuEngine, TuningCache},
};

/// When the CPU is too slow.
#[derive(Clone, Copy)]
pub struct Patience {
    /// It is judged by so much work at a time.
    pub trial: Duration,
    pub per_generation: Duration,
}

impl Default for Patience {
    fn default() -> Self {
        Self { trial: Duration::from_millis(250), per_generation: Duration::from_micros(5) }
    }
}

/// Gives a GPU that is worth moving to, if there is one.
pub type GpuFinder = Box<dyn FnOnce() -> Option<Gpu>>;

pub struct AutoEngine {
    engine: Box<dyn Engine>,
    setup: Setup,
    /// None once the engine will not change any more.
    find_gpu: Option<GpuFinder>,
    tuning_cache: TuningCache,
    patience: Patience,
    /// The work of the present trial, and the generation at which that began.
    worked: Duration,
    trial_start: u64,
}

impl AutoEngine {
    /// A start with more cells than this goes to a GPU at once.
    const SMALL: u64 = 1 << 22;

    pub fn suits(setup: &Setup) -> bool {
        cpu::runs(setup) && setup.cells() <= Self::SMALL
    }

    pub fn new(
        setup: &Setup,
        find_gpu: GpuFinder,
        tuning_cache: TuningCache,
        patience: Patience,
    ) -> Result<Self> {
        Ok(Self {
            engine: cpu::open(setup)?,
            setup: setup.clone(),
            find_gpu: Some(find_gpu),
            tuning_cache,
            patience,
            worked: Duration::ZERO,
            trial_start: setup.generation,
        })
    }

    fn move_to(&mut self, gpu: &Gpu) -> Result<()> {
        let start = lifesoup_life::FirstCells::Pattern(self.engine.read(Rect::EVERYTHING)?.into());
        let setup = Setup { start, generation: self.generation(), ..self.setup.clone() };
        match GpuEngine::tuned(gpu, &setup, &self.tuning_cache) {
            Ok(engine) => self.engine = Box::new(engine),
            Err(Error::TooLarge(_)) => {}
            Err(Error::WrongCells(cause)) => log::warn!("{cause}, so this stays on the CPU"),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Fingerprints hold only within one engine, so whoever takes one ends the moving.
    fn pinned(&mut self) -> &mut dyn Engine {
        self.find_gpu = None;
        &mut *self.engine
    }
}

impl Engine for AutoEngine {
    fn generation(&self) -> u64 {
        self.engine.generation()
    }

    fn adapter(&self) -> Option<String> {
        self.engine.adapter()
    }

    fn work(&mut self, target: u64) -> Result<()> {
        let clock = Instant::now();
        self.engine.work(target)?;
        self.worked += clock.elapsed();
        if self.worked >= self.patience.trial {
            let pace = self.worked.div_f64((self.generation() - self.trial_start).max(1) as f64);
            let rest = pace.as_secs_f64() * (target - self.generation()) as f64;
            let is_slow = pace >= self.patience.per_generation && rest >= self.worked.as_secs_f64();
            (self.worked, self.trial_start) = (Duration::ZERO, self.generation());
            if let Some(gpu) = self.find_gpu.take_if(|_| is_slow).and_then(|find| find()) {
                self.move_to(&gpu)?;
            }
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        self.engine.finish()
    }

    fn census(&mut self) -> Result<Census> {
        self.engine.census()
    }

    fn quick_census(&mut self) -> Result<Census> {
        self.pinned().quick_census()
    }

    fn samples(&mut self, count: usize, stride: u32) -> Result<Vec<Census>> {
        self.pinned().samples(count, stride)
    }

    fn another(&self, setup: &Setup) -> Result<Box<dyn Engine>> {
        self.engine.another(setup)
    }

    fn replaced(self: Box<Self>, setup: &Setup) -> Result<Box<dyn Engine>> {
        self.engine.replaced(setup)
    }

    fn read(&mut self, area: Rect) -> Result<Pattern> {
        self.engine.read(area)
    }

    fn count_objects(&mut self, go_on: GoOn) -> Result<ObjectCensus> {
        self.engine.count_objects(go_on)
    }

    fn count_objects_meanwhile(
        &mut self,
        go_on: GoOn,
    ) -> Result<lifesoup_base::Pending<ObjectCensus>> {
        self.engine.count_objects_meanwhile(go_on)
    }
}

#[cfg(test)]
mod tests {
    use lifesoup_life::Grid;

    use super::*;
    use crate::testing::{assert_follows_reference, gpu, life, named};

    #[test]
    fn it_moves_to_the_gpu_only_when_the_cpu_is_too_slow() {
        let setup = life(Grid::Infinite, named("acorn"));
        for (per_generation, moves) in [(Duration::ZERO, true), (Duration::MAX, false)] {
            let patience = Patience { trial: Duration::ZERO, per_generation };
            let find_gpu = Box::new(|| Some(gpu().clone()));
            let mut engine =
                AutoEngine::new(&setup, find_gpu, TuningCache::default(), patience).unwrap();
            assert_follows_reference(&mut engine, &setup, &[300]);
            assert_eq!(engine.adapter().is_some(), moves);
        }
    }
}
