//! Copies of the world in main memory, so that going back need not replay from the start.

use std::ops::RangeInclusive;

use lifesoup_base::{Result, Time};
use lifesoup_engine::gpu::{Cells, Download, GpuEngine, Origin};
use lifesoup_gpu::Slice;
use lifesoup_life::Rect;
use web_time::Duration;

use super::timeline::{Position, Timeline};

/// For all of them together, unless the simulation is told otherwise.
pub const BUDGET_BYTES: u64 = if cfg!(target_family = "wasm") { 128 << 20 } else { 768 << 20 };
const MOST: usize = 256;

/// A keyframe is taken after this much stepping, and after this many times as long as copying takes.
const SPACING_SECONDS: f64 = 0.5;
const SPACING_PER_BYTE: f64 = 40.0 / 1e9;

/// A generation is not taken for shorter than this, however small the world.
const SHORTEST_GENERATION_SECONDS: f64 = 30e-6;

/// Replaying an entry costs about as much as this many generations.
const GENERATIONS_PER_ENTRY: u64 = 16;

pub struct Keyframe {
    pub position: Position,
    pub origin: Origin,
    pub bytes: u64,
}

/// A keyframe that is on its way. Its origin lacks the cells.
struct Arriving {
    position: Position,
    origin: Origin,
    download: Download,
}

pub struct Keyframes {
    budget: u64,
    /// In the order of their positions.
    kept: Vec<Keyframe>,
    arriving: Option<Arriving>,
    last_begun: Time,
    /// In generations, in place of the usual reckoning.
    pub fixed_spacing: Option<u64>,
}

/// About what replaying from one position to a later one costs, in generations.
fn distance(from: Position, to: Position) -> u64 {
    from.generation.abs_diff(to.generation)
        + GENERATIONS_PER_ENTRY * from.entries.abs_diff(to.entries) as u64
}

impl Keyframes {
    pub fn new(budget: u64) -> Self {
        Self {
            budget,
            kept: Vec::new(),
            arriving: None,
            last_begun: Time::now(),
            fixed_spacing: None,
        }
    }

    #[cfg(test)]
    pub fn bytes(&self) -> u64 {
        self.kept.iter().map(|keyframe| keyframe.bytes).sum()
    }

    /// The last one on the way to `goal`.
    pub fn before(&self, timeline: &Timeline, goal: Position) -> Option<&Keyframe> {
        self.kept.iter().rfind(|keyframe| timeline.leads(keyframe.position, goal))
    }

    /// Whether going from `at` by way of that keyframe saves enough to be worth loading it.
    pub fn has_shortcut(&self, timeline: &Timeline, at: Position, goal: Position) -> bool {
        let is_far_ahead = |ahead| timeline.leads(at, ahead) && distance(at, ahead) > 64;
        self.before(timeline, goal).is_some_and(|keyframe| is_far_ahead(keyframe.position))
    }

    /// What replaying to `position` would cost, in generations.
    pub fn replay_length(&self, timeline: &Timeline, position: Position) -> u64 {
        let start = timeline.after(timeline.run_of(position));
        distance(
            self.before(timeline, position).map_or(start, |keyframe| keyframe.position),
            position,
        )
    }

    pub fn can_take(&self, engine: &GpuEngine) -> bool {
        self.arriving.is_none() && engine.bytes() <= self.budget
    }

    /// Whether it is time for one at `position`, on a GPU with this `rate` of cell updates.
    pub fn is_due(
        &self,
        timeline: &Timeline,
        position: Position,
        engine: &GpuEngine,
        rate: f64,
    ) -> bool {
        let seconds = SPACING_SECONDS.max(SPACING_PER_BYTE * engine.bytes() as f64);
        let generation_seconds = (engine.cells() as f64 / rate).max(SHORTEST_GENERATION_SECONDS);
        let spacing = match self.fixed_spacing {
            Some(spacing) => spacing,
            None if self.last_begun.elapsed() < Duration::from_secs_f64(seconds) => return false,
            None => (seconds / generation_seconds) as u64,
        };
        self.can_take(engine) && self.replay_length(timeline, position) > spacing
    }

    /// Begins one of the engine's current texture, after that number of `entries`. Says whether it
    /// could.
    pub fn begin(&mut self, engine: &GpuEngine, entries: usize) -> bool {
        // A world on the plane may have outgrown the budget since the caller asked.
        if !self.can_take(engine) {
            return false;
        }
        let position = Position { entries, generation: engine.stored_generation() };
        while self.kept.len() >= MOST
            || self.kept.iter().map(|keyframe| keyframe.bytes).sum::<u64>() + engine.bytes()
                > self.budget
        {
            self.kept.remove(self.least_useful(position));
        }
        let (origin, download) = (engine.empty_origin(), Download::new(engine, Rect::EVERYTHING));
        (self.arriving, self.last_begun) =
            (Some(Arriving { position, origin, download }), Time::now());
        true
    }

    /// Asks for more of the one that has begun, and says whether the engine may go on.
    pub fn record(&mut self, slice: &mut Slice, engine: &GpuEngine) -> Result<bool> {
        self.arriving.as_mut().map_or(Ok(true), |arriving| arriving.download.record(slice, engine))
    }

    pub fn is_busy(&self) -> bool {
        self.arriving.is_some()
    }

    pub fn collect(&mut self, slice: &Slice) -> Result<()> {
        let Some(mut arriving) = self.arriving.take() else { return Ok(()) };
        if !arriving.download.collect(slice)? {
            self.arriving = Some(arriving);
            return Ok(());
        }
        let Arriving { position, origin, download: Download { cells, .. } } = arriving;
        let (bytes, cells) = (cells.bytes(), Cells::Packed(cells.into()));
        self.insert(Keyframe { position, origin: Origin { cells, ..origin }, bytes });
        Ok(())
    }

    pub fn insert(&mut self, keyframe: Keyframe) {
        let order = |it: &Keyframe| (it.position.entries, it.position.generation);
        let index = self.kept.partition_point(|other| order(other) < order(&keyframe));
        self.kept.insert(index, keyframe);
    }

    pub fn give_up_arriving(&mut self) {
        self.arriving = None;
    }

    /// Drops those whose positions have any other number of `entries`.
    pub fn keep_only(&mut self, entries: RangeInclusive<usize>) {
        self.kept.retain(|keyframe| entries.contains(&keyframe.position.entries));
        self.arriving.take_if(|arriving| !entries.contains(&arriving.position.entries));
    }

    /// The one that leaves the smallest gap for its age, so that the past thins out with distance.
    fn least_useful(&self, now: Position) -> usize {
        let position =
            |index: usize| self.kept.get(index).map_or(now, |keyframe| keyframe.position);
        let gap_for_age = |&index: &usize| {
            let before =
                index.checked_sub(1).map_or(Position { entries: 1, generation: 0 }, position);
            distance(before, position(index + 1)) as f64
                / (distance(position(index), now) + 1) as f64
        };
        (0..self.kept.len()).min_by(|a, b| gap_for_age(a).total_cmp(&gap_for_age(b))).unwrap_or(0)
    }
}
