//! The population and the state of a running world, from the censuses that come in.

use std::collections::HashSet;

use lifesoup_life::{Census, fate::Fingerprints};

use super::period::PeriodSearch;

const GRAPH_POINTS: usize = 600;

/// Ash is declared when the population takes no new value for this many generations and samples.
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

#[derive(Clone, Copy)]
pub struct Sample {
    pub generation: u64,
    /// The cells in state 1, and the others.
    pub scores: [u64; 2],
}

#[derive(Default)]
pub struct Vitals {
    /// Its digest is only a fingerprint.
    pub census: Option<Census>,
    pub condition: Condition,
    /// Of the cells, in a recent pass: those of the tiles that slept.
    pub skipped_share: f64,
    /// Thinned out as it grows.
    pub graph: Vec<Sample>,
    samples: u64,
    samples_per_point: u64,
    fingerprints: Fingerprints,
    /// Once the same cells have been seen twice.
    pub(super) period_search: Option<PeriodSearch>,
    populations: HashSet<u64>,
    last_news: u64,
    samples_without_news: u32,
}

impl Vitals {
    pub fn period(&self) -> Option<u64> {
        self.period_search.as_ref()?.period()
    }

    /// Forgets the signs of settling, as the cells or the rule of `generation` are not what they were.
    pub(super) fn disturb(&mut self, generation: u64) {
        self.graph.retain(|point| point.generation < generation);
        *self = Self {
            census: self.census,
            graph: std::mem::take(&mut self.graph),
            samples_per_point: self.samples_per_point,
            ..Self::default()
        };
    }

    pub(super) fn record(&mut self, generation: u64, census: Census, void_fills: bool) {
        if self.populations.len() > ASH_POPULATIONS {
            self.populations.clear();
        }
        self.samples_without_news += 1;
        if self.populations.insert(census.population) {
            (self.last_news, self.samples_without_news) = (generation, 0);
        }
        match (&mut self.period_search, self.fingerprints.add(generation, &census)) {
            (Some(search), _) => search.record(generation, census.digest),
            (none, Some(earlier)) => {
                *none =
                    Some(PeriodSearch::new(generation, census.digest, generation.abs_diff(earlier)))
            }
            (None, None) => {}
        }
        self.condition = if census.population == 0 && !void_fills {
            Condition::Dead
        } else if self.period_search.is_some() {
            Condition::Repeating
        } else if generation.saturating_sub(self.last_news) >= ASH_GENERATIONS
            && self.samples_without_news >= ASH_SAMPLES
        {
            Condition::Ash
        } else {
            Condition::Lively
        };
        self.census = Some(census);

        if self.graph.len() >= GRAPH_POINTS {
            self.graph = self.graph.iter().copied().step_by(2).collect();
            self.samples_per_point = 2 * self.samples_per_point.max(1);
        }
        if self.samples.is_multiple_of(self.samples_per_point.max(1)) {
            self.graph.pop_if(|point| point.generation == generation);
            self.graph.push(Sample { generation, scores: census.scores() });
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
            vitals.record(10 * sample, Census::new(population, 0, None, digest), false);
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
