//! Runs a universe until its fate is known.

use std::collections::HashSet;

use super::Engine;
use crate::{
    error::Result,
    life::{
        Census, Grid, Pattern, Rect, Setup,
        fate::{Chronicle, Fate, Recurrence},
    },
};

/// The most generations to watch. Each one's census is kept, at about 100 bytes.
pub const MAX_WATCHED: u64 = 10_000_000;

/// Steps until the fate is known, generation `limit` is reached, or `go_on` says no. That is asked
/// often, with the generation reached.
pub fn settle(
    engine: &mut dyn Engine,
    setup: &Setup,
    limit: u64,
    go_on: &mut dyn FnMut(u64) -> bool,
) -> Result<Fate> {
    let start = engine.generation();
    let chronicle = Chronicle::new(start, engine.census()?);
    // Batches save waiting for the GPU, but a large universe must not keep Ctrl-C waiting.
    let cells = setup.grid.size().map_or(64 * chronicle.at(start).population, |size| size.cells());
    let batch = ((1 << 28) / cells.max(1)).clamp(1, 256);
    let mut watch = Watch { engine, chronicle, limit, batch, go_on };
    let mut refuted = HashSet::new();
    loop {
        if let Some(since) = watch.chronicle.empty_since().filter(|_| !setup.rule.fills_the_void())
        {
            return Ok(Fate::Extinct { since });
        }
        let drifts = watch.chronicle.drifts().filter(|_| setup.grid == Grid::Infinite).take(4);
        let drifts: Vec<_> = drifts.collect();
        for hint in watch.chronicle.take_repeat().into_iter().chain(drifts) {
            if refuted.insert(hint)
                && let Some(fate) = watch.prove(hint)?
            {
                return Ok(fate);
            }
        }
        if let Some(fate) = watch.chronicle.trend() {
            return Ok(fate);
        }
        // Looking costs time in proportion to the history, so look less and less often.
        let before = watch.engine.generation();
        watch.advance(((before - start) / 32).clamp(1, (limit - before).max(1)))?;
        if watch.engine.generation() == before {
            return Ok(Fate::Undecided);
        }
    }
}

struct Watch<'a> {
    engine: &'a mut dyn Engine,
    chronicle: Chronicle,
    limit: u64,
    batch: u64,
    go_on: &'a mut dyn FnMut(u64) -> bool,
}

impl Watch<'_> {
    /// Whether it got that far.
    fn advance(&mut self, generations: u64) -> Result<bool> {
        let target = self.engine.generation() + generations;
        while self.engine.generation() < target {
            if target > self.limit || !(self.go_on)(self.engine.generation()) {
                return Ok(false);
            }
            let batch = self.batch.min(target - self.engine.generation());
            for census in (0..batch)
                .map(|_| self.engine.step(1).and_then(|()| self.engine.census()))
                .collect::<Result<Vec<_>>>()?
            {
                self.chronicle.push(census);
            }
        }
        Ok(true)
    }

    fn cells(&mut self) -> Result<Pattern> {
        self.engine.read(Rect::EVERYTHING)
    }

    /// Compares the cells now with the cells a period later.
    fn prove(&mut self, hint: Recurrence) -> Result<Option<Fate>> {
        let Recurrence { period, dx, dy, mut since } = hint;
        let expected = self.cells()?.moved(dx, dy);
        if !self.advance(period)? || self.cells()? != expected {
            return Ok(None);
        }
        if (dx, dy) == (0, 0) {
            return Ok(Some(match period {
                1 => Fate::Still { since, period },
                _ => Fate::Oscillator { since, period },
            }));
        }
        // A forerunner may have had the ship's population and bounds, but not its digest.
        loop {
            if !self.advance((period - (self.engine.generation() - since) % period) % period)? {
                return Ok(None);
            }
            let periods = ((self.engine.generation() - since) / period) as i64;
            let then = self.cells()?.moved(-periods * dx, -periods * dy);
            if Census::of(then.cells()).digest == self.chronicle.at(since).digest {
                return Ok(Some(Fate::Spaceship { since, period, dx, dy }));
            }
            since += 1;
        }
    }
}
