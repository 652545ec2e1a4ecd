//! The population and the state of a running world, sampled without ever waiting for the GPU.

use std::{
    collections::{HashSet, VecDeque},
    time::{Duration, Instant},
};

use crate::{
    engine::{
        Engine,
        gpu::{GpuEngine, PendingCensus},
    },
    error::Result,
    gpu::Gpu,
    life::Census,
};

const GRAPH_POINTS: usize = 600;

/// Up to so many cells, an extra pass for each sample costs next to nothing.
const SMALL_WORLD: u64 = 1 << 22;

/// Ash is declared when the population takes no new value for so many generations and samples.
const ASH_GENERATIONS: u64 = 2000;
const ASH_SAMPLES: u32 = 20;

/// The ash of a large soup cycles through fewer populations than this.
const ASH_POPULATIONS: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Condition {
    #[default]
    Lively,
    Dead,
    /// The same cells have been seen twice.
    Repeating,
    /// The population has stopped changing, though gliders may be flying.
    Ash,
}

/// A generation, and how often the cells had been edited by then.
#[derive(Clone, Copy, PartialEq)]
pub struct Moment {
    pub generation: u64,
    edits: u64,
}

impl Moment {
    pub fn of(engine: &GpuEngine) -> Self {
        Self { generation: engine.generation(), edits: engine.edits() }
    }
}

#[derive(Default)]
pub struct Vitals {
    /// Its digest is only a fingerprint.
    pub census: Option<Census>,
    pub condition: Condition,
    /// Generation and population, thinned out as it grows.
    pub graph: Vec<[f64; 2]>,
    samples: u64,
    samples_per_point: u64,
    fingerprints: VecDeque<u64>,
    populations: HashSet<u64>,
    last_news: u64,
    samples_without_news: u32,
    counted: Option<u64>,
    asked: Option<(Moment, Instant)>,
    pending: Option<PendingCensus>,
}

impl Vitals {
    /// Forgets the signs of settling, as the cells or the rule have changed.
    pub fn disturb(&mut self) {
        *self = Self {
            census: self.census,
            graph: std::mem::take(&mut self.graph),
            samples_per_point: self.samples_per_point,
            ..Self::default()
        };
    }

    pub fn is_current(&self, engine: &GpuEngine) -> bool {
        self.pending.is_none() && self.asked.is_some_and(|(moment, _)| moment == Moment::of(engine))
    }

    /// Collects the last sample if it has come, and asks for the next if it is time.
    pub fn update(&mut self, gpu: &Gpu, engine: &mut GpuEngine, paused: bool) -> Result<()> {
        gpu.poll()?;
        if let Some(pending) = self.pending.take_if(|pending| pending.has_arrived()) {
            let generation = pending.generation;
            let census = pending.redeem()?;
            // Between two passes, the same generation may be counted twice.
            if self.counted.replace(generation) != Some(generation) {
                self.record(generation, census, engine.rule().fills_the_void());
            }
        }
        // Counting takes a few hundredths of the time, however large the grid.
        let interval =
            Duration::from_secs_f64((200.0 * engine.cells() as f64 / gpu.rate()).max(0.1));
        if self.pending.is_none()
            && !self.is_current(engine)
            && (paused || self.asked.is_none_or(|(_, time)| time.elapsed() >= interval))
        {
            // A giant world is not made to catch up while it runs, as that would wake every tile.
            let pending = engine.start_quick_census(paused || engine.cells() <= SMALL_WORLD)?;
            let moment = Moment { generation: pending.generation, ..Moment::of(engine) };
            (self.pending, self.asked) = (Some(pending), Some((moment, Instant::now())));
        }
        Ok(())
    }

    fn record(&mut self, generation: u64, census: Census, void_fills: bool) {
        if self.populations.len() > ASH_POPULATIONS {
            self.populations.clear();
        }
        self.samples_without_news += 1;
        if self.populations.insert(census.population) {
            (self.last_news, self.samples_without_news) = (generation, 0);
        }
        self.condition = if census.population == 0 && !void_fills {
            Condition::Dead
        } else if self.condition == Condition::Repeating
            || self.fingerprints.contains(&census.digest)
        {
            Condition::Repeating
        } else if generation - self.last_news >= ASH_GENERATIONS
            && self.samples_without_news >= ASH_SAMPLES
        {
            Condition::Ash
        } else {
            Condition::Lively
        };
        self.fingerprints.truncate(255);
        self.fingerprints.push_front(census.digest);
        self.census = Some(census);

        if self.graph.len() >= GRAPH_POINTS {
            self.graph = self.graph.iter().copied().step_by(2).collect();
            self.samples_per_point = 2 * self.samples_per_point.max(1);
        }
        if self.samples.is_multiple_of(self.samples_per_point.max(1)) {
            self.graph.pop_if(|point| point[0] == generation as f64);
            self.graph.push([generation as f64, census.population as f64]);
        }
        self.samples += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn condition_after(samples: u64, census: impl Fn(u64) -> (u64, u64)) -> Condition {
        let mut vitals = Vitals::default();
        for sample in 0..samples {
            let (population, digest) = census(sample);
            vitals.record(10 * sample, Census { population, digest, ..Census::default() }, false);
        }
        assert!(vitals.graph.len() <= GRAPH_POINTS);
        vitals.condition
    }

    #[test]
    fn it_tells_when_the_world_has_died_or_settled() {
        assert_eq!(condition_after(5000, |n| (100 + n, n)), Condition::Lively);
        assert_eq!(condition_after(5, |n| (4 - n, n)), Condition::Dead);
        assert_eq!(condition_after(5, |n| (3, n % 2)), Condition::Repeating);
        assert_eq!(condition_after(100, |n| (116 + n % 3, n)), Condition::Lively);
        assert_eq!(condition_after(300, |n| (116 + n % 3, n)), Condition::Ash);
    }
}
