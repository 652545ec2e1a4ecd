//! Timing an engine, and checking that its cells are right.

use std::time::Instant;

use lifesoup_base::Result;
use lifesoup_engine::{
    CpuEngine, Engine,
    gpu::{
        GpuEngine,
        baseline::{Copier, CopyMethod, NaiveEngine},
    },
    spot_check::spots,
};
use lifesoup_gpu::Gpu;
use lifesoup_life::{Grid, Rule, Setup, Size, Soup};

const SAMPLES: usize = 5;
const SHORTEST_SAMPLE_SECONDS: f64 = 0.1;

const MAX_SAMPLE_GENERATIONS: u64 = 1 << 24;

/// For so many generations, a soup has no settled tiles.
const FRESH_GENERATIONS: u64 = 1024;

pub struct Rate {
    pub median: f64,
    pub best: f64,
    /// Half the range of the samples, as a share of the median.
    pub spread: f64,
}

impl Rate {
    /// `time` does as many pieces of `work` as it is told, and gives the seconds that took. It is
    /// told multiples of `unit`, up to `most`.
    fn of(
        unit: u64,
        most: u64,
        work: f64,
        mut time: impl FnMut(u64) -> Result<f64>,
    ) -> Result<Self> {
        let mut count = unit;
        let mut rates = Vec::new();
        while rates.len() < SAMPLES {
            let seconds = time(count)?;
            let more =
                (count * (SHORTEST_SAMPLE_SECONDS / seconds).ceil().min(8.0) as u64).min(most);
            // An earlier sample may have been long enough only because something held it up.
            if more > count && (rates.is_empty() || seconds < SHORTEST_SAMPLE_SECONDS / 2.0) {
                count = more;
                rates.clear();
            } else {
                rates.push(count as f64 * work / seconds);
            }
        }
        rates.sort_by(f64::total_cmp);
        let (median, best) = (rates[SAMPLES / 2], rates[SAMPLES - 1]);
        Ok(Self { median, best, spread: (best - rates[0]) / 2.0 / median })
    }
}

/// The most bytes a second that the GPU has been seen to read and write.
pub fn copy_bandwidth(gpu: &Gpu) -> Result<f64> {
    let copier = Copier::new(gpu)?;
    let best = |method| {
        let time = |mut copies| {
            gpu.time_slices(|slice| {
                copies -= copier.record(slice, method, copies);
                Ok(copies == 0)
            })
        };
        Rate::of(1, u64::MAX, copier.bytes_moved() as f64, time).map(|rate| rate.best)
    };
    Ok(best(CopyMethod::Shader)?.max(best(CopyMethod::Command)?))
}

/// A soup on a square torus.
pub struct Trial {
    pub soup: Soup,
    pub setup: Setup,
}

impl Trial {
    pub fn new(rule: Rule, side: u32) -> Self {
        let size = Size::square(side);
        let soup = Soup::plain(size, 1, 0.5);
        Self { soup, setup: Setup::new(rule, Grid::Wrap(size), soup) }
    }

    fn rate(&self, unit: u32, most: u64, time: impl FnMut(u64) -> Result<f64>) -> Result<Rate> {
        Rate::of(unit.into(), most, self.soup.size.cells() as f64, time)
    }

    pub fn rate_on_cpu(&self, engine: &mut CpuEngine) -> Result<Rate> {
        self.rate(CpuEngine::DEPTH, MAX_SAMPLE_GENERATIONS, |generations| {
            let clock = Instant::now();
            engine.step(generations).map(|()| clock.elapsed().as_secs_f64())
        })
    }

    pub fn naive_rate(&self, gpu: &Gpu, engine: &mut NaiveEngine) -> Result<Rate> {
        self.rate(1, MAX_SAMPLE_GENERATIONS, |generations| {
            let target = engine.generation() + generations;
            gpu.time_slices(|slice| Ok(engine.record_steps(slice, target)))
        })
    }

    pub fn rate_on_gpu(&self, gpu: &Gpu, engine: &mut GpuEngine) -> Result<Rate> {
        self.rate(engine.depth(), MAX_SAMPLE_GENERATIONS, |generations| {
            time(gpu, engine, generations)
        })
    }

    /// Seeds the soup again for each sample, as a fast GPU would burn it to ash within one.
    pub fn rate_while_fresh(&self, gpu: &Gpu, engine: &mut GpuEngine) -> Result<Rate> {
        self.rate(engine.depth(), FRESH_GENERATIONS, |generations| {
            engine.reseed(&self.setup)?;
            // The first pass compares every tile, which later only one in eight does.
            engine.step(engine.depth().into())?;
            time(gpu, engine, generations)
        })
    }

    /// Steps a fresh engine through two passes, and compares some windows with the reference engine.
    pub fn warm_up_and_verify(&self, engine: &mut dyn Engine, depth: u32) -> Result<bool> {
        engine.step((2 * depth).into())?;
        let spots = spots(&self.setup, &self.soup, 2 * depth)?;
        spots.iter().try_fold(true, |all, spot| Ok(all && engine.read(spot.area)? == spot.cells))
    }

    /// Compares the census of the whole grid.
    pub fn agrees_with_cpu_engine(&self, engine: &mut dyn Engine) -> Result<bool> {
        let mut cpu = CpuEngine::new(&self.setup)?;
        cpu.step(engine.generation())?;
        Ok(cpu.census()? == engine.census()?)
    }
}

fn time(gpu: &Gpu, engine: &mut GpuEngine, generations: u64) -> Result<f64> {
    let target = engine.generation() + generations;
    gpu.time_slices(|slice| {
        engine.record_steps(slice, target)?;
        Ok(engine.generation() == target)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_stall_does_not_leave_the_samples_too_short() {
        let mut stall = Some(0.5);
        // Each run has an overhead of a millisecond, and does a million pieces a second.
        let time = |count| Ok(stall.take().unwrap_or(0.001) + count as f64 * 1e-6);
        let rate = Rate::of(8, u64::MAX, 1.0, time).unwrap();
        assert!(rate.median > 0.98e6 && rate.spread < 0.01);
    }
}
