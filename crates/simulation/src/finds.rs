//! A census of objects, as a simulation gives it.

use lifesoup_base::{Error, Result};
use lifesoup_engine::gpu::GpuEngine;
use lifesoup_life::{
    Rect, grouped,
    objects::{self, ObjectCensus, Tally},
};
use lifesoup_map::Revision;

use super::Laws;

#[derive(Debug)]
pub struct Finds {
    pub laws: Laws,
    pub generation: u64,
    /// The objects are those that begin in it.
    pub area: Rect,
    /// Rarest first.
    pub tallies: Vec<Tally>,
    pub unidentified_cells: u64,
    revision: Revision,
}

impl Laws {
    /// Fails unless a census of objects can be taken under them.
    pub fn check_countable(&self) -> Result<()> {
        if self.weather.is_some() {
            let cause = "A world with weather never settles: switch it off to count the objects.";
            return Err(Error::Unsupported(cause.into()));
        }
        objects::check_rule(&self.rule)
    }
}

impl Finds {
    pub(super) fn new(engine: &GpuEngine, area: Rect, census: &ObjectCensus) -> Self {
        Self {
            laws: Laws::of(engine),
            generation: engine.generation(),
            area,
            tallies: census.rarest_first().into_iter().cloned().collect(),
            unidentified_cells: census.unidentified_cells,
            revision: engine.revision(),
        }
    }

    pub fn objects(&self) -> u64 {
        self.tallies.iter().map(|tally| tally.count).sum()
    }

    /// In words, for a kind that was found `count` times.
    pub fn rarity(&self, count: u64) -> String {
        match self.objects() as f64 / count as f64 {
            _ if count == 1 => "the only one".into(),
            odds @ 100.0.. => {
                format!("{}, one in {}", grouped(count), grouped(odds.round() as u64))
            }
            odds => format!("{}, {:.1}% of all", grouped(count), 100.0 / odds),
        }
    }

    /// Whether another census would find the same.
    pub(super) fn hold_for(&self, engine: &GpuEngine) -> bool {
        let is_frozen = self.unidentified_cells == 0
            && !self.tallies.iter().any(|tally| tally.kind.motion.is_moving());
        (self.laws, self.revision) == (Laws::of(engine), engine.revision())
            && (is_frozen || self.generation == engine.generation())
    }
}
