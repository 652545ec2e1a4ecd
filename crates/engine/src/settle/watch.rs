//! Steps an engine, and keeps its samples whatever else is asked of it.

use lifesoup_base::{Error, Result};
use lifesoup_life::{Census, Setup, fate::Chronicle};

use crate::{Engine, GoOn};

/// The most cell updates between two looks at Ctrl-C, and the most samples.
const UPDATES_PER_BATCH: u64 = 1 << 34;
const SAMPLES_PER_BATCH: u64 = 256;

/// Why the search has ended without an answer.
pub enum Stop {
    /// The last generation allowed is reached, or the user has said no.
    OutOfTime,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// How true the generation must be at which a fate is said to begin.
#[derive(Clone, Copy, PartialEq)]
pub enum Onset {
    Exact,
    /// Any later one will do, which saves the replay.
    Approximate,
}

pub struct Watch<'a> {
    pub engine: &'a mut dyn Engine,
    pub setup: &'a Setup,
    pub chronicle: Chronicle,
    pub onset: Onset,
    stride: u32,
    limit: u64,
    go_on: GoOn<'a, u64>,
}

impl<'a> Watch<'a> {
    pub fn new(
        engine: &'a mut dyn Engine,
        setup: &'a Setup,
        first: Census,
        stride: u32,
        limit: u64,
        onset: Onset,
        go_on: GoOn<'a, u64>,
    ) -> Self {
        let chronicle = Chronicle::new(setup.generation, stride.into(), first);
        Self { engine, setup, chronicle, onset, stride, limit, go_on }
    }

    /// Generations since the start.
    pub fn age(&self) -> u64 {
        self.engine.generation() - self.setup.generation
    }

    /// Whether to go on.
    pub fn ask(&mut self) -> Result<(), Stop> {
        if (self.go_on)(self.engine.generation()) { Ok(()) } else { Err(Stop::OutOfTime) }
    }

    /// Steps to the next sample, and on by about `generations` if the limit allows.
    pub fn take_samples(&mut self, generations: u64) -> Result<(), Stop> {
        let (next, stride) = (self.chronicle.next_generation(), u64::from(self.stride));
        self.step_to(next + generations.min(self.limit.saturating_sub(next)) / stride * stride)
    }

    /// If `target` is past the limit, it stops there.
    pub fn step_to(&mut self, target: u64) -> Result<(), Stop> {
        let (end, stride) = (target.min(self.limit), u64::from(self.stride));
        while self.engine.generation() < end {
            self.ask()?;
            let (now, next) = (self.engine.generation(), self.chronicle.next_generation());
            if next > end {
                self.engine.work(end)?;
            } else {
                let whole_strides = if next - now == stride { (end - now) / stride } else { 1 };
                let count = whole_strides.min(self.batch(stride)) as usize;
                let samples = self.engine.samples(count, (next - now) as u32)?;
                samples.into_iter().for_each(|census| self.chronicle.push(census));
            }
        }
        if target > self.limit { Err(Stop::OutOfTime) } else { Ok(()) }
    }

    /// The censuses of the next `count` generations.
    pub fn each_generation(&mut self, count: usize) -> Result<Vec<Census>, Stop> {
        let (first, mut censuses) = (self.engine.generation() + 1, Vec::new());
        if first + count as u64 > self.limit + 1 {
            self.step_to(u64::MAX)?;
        }
        while censuses.len() < count {
            self.ask()?;
            let batch = (count - censuses.len()).min(self.batch(8) as usize);
            censuses.extend(self.engine.samples(batch, 1)?);
        }
        for (generation, &census) in (first..).zip(&censuses) {
            if generation == self.chronicle.next_generation() {
                self.chronicle.push(census);
            }
        }
        Ok(censuses)
    }

    /// A second engine, at an earlier generation.
    pub fn replay(&mut self, generation: u64) -> Result<Box<dyn Engine>, Stop> {
        let mut replay = self.engine.another(self.setup)?;
        while replay.generation() < generation {
            self.ask()?;
            replay.work(generation)?;
        }
        Ok(replay)
    }

    /// The first generation from `from` on that `looks` as it does a whole number of periods later.
    /// The engine must be in that cycle by now.
    pub fn first_in_cycle<T: PartialEq>(
        &mut self,
        from: u64,
        period: u64,
        looks: impl Fn(&mut dyn Engine) -> Result<T>,
    ) -> Result<u64, Stop> {
        if self.onset == Onset::Approximate {
            return Ok(self.engine.generation());
        }
        let in_phase = from + (self.engine.generation() - from).next_multiple_of(period);
        let (mut replay, mut phases) = (self.replay(from)?, Vec::new());
        loop {
            let phase = (replay.generation() - from) % period;
            if phase == phases.len() as u64 {
                self.step_to(in_phase + phase)?;
                phases.push(looks(self.engine)?);
            }
            if looks(&mut *replay)? == phases[phase as usize] {
                return Ok(replay.generation());
            }
            self.ask()?;
            replay.step(1)?;
        }
    }

    /// How many samples to ask for at once, given the generations that each costs. Batches save
    /// waiting for a GPU.
    fn batch(&self, generations: u64) -> u64 {
        let on_the_plane = 64 * self.chronicle.latest().population;
        let cells = self.setup.grid.size().map_or(on_the_plane, |size| size.cells());
        (UPDATES_PER_BATCH / (generations * cells.max(1))).clamp(1, SAMPLES_PER_BATCH)
    }
}
