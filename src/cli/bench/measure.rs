//! Timing an engine, and checking that its cells are right.

use std::time::Instant;

use crate::{
    engine::{CpuEngine, Engine, ReferenceEngine},
    error::Result,
    life::{Cell, Grid, Pattern, Point, Rect, Rule, Setup, Size, Soup},
};

const SAMPLES: usize = 5;
const SHORTEST_SAMPLE_SECONDS: f64 = 0.1;

pub struct Rate {
    pub median: f64,
    /// Half the range of the samples, as a share of the median.
    pub spread: f64,
}

impl Rate {
    /// Times `run`, which does as many pieces of `work` as it is told and waits for them. It is
    /// told multiples of `unit`.
    pub fn of(unit: u64, work: f64, mut run: impl FnMut(u64) -> Result<()>) -> Result<Self> {
        let mut count = unit;
        let mut rates = Vec::new();
        while rates.len() < SAMPLES {
            let clock = Instant::now();
            run(count)?;
            let seconds = clock.elapsed().as_secs_f64();
            if rates.is_empty() && seconds < SHORTEST_SAMPLE_SECONDS && count < 1 << 24 {
                count *= (SHORTEST_SAMPLE_SECONDS / seconds).ceil().min(8.0) as u64;
            } else {
                rates.push(count as f64 * work / seconds);
            }
        }
        rates.sort_by(f64::total_cmp);
        let median = rates[SAMPLES / 2];
        Ok(Self { median, spread: (rates[SAMPLES - 1] - rates[0]) / 2.0 / median })
    }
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

    pub fn rate(&self, engine: &mut dyn Engine, depth: u32) -> Result<Rate> {
        Rate::of(depth.into(), self.soup.size.cells() as f64, |generations| {
            engine.step(generations)
        })
    }

    /// Steps a fresh engine through three passes, then compares two corners and the middle with
    /// the reference engine. That needs only the cells that can have reached them.
    pub fn warm_up_and_verify(&self, engine: &mut dyn Engine, depth: u32) -> Result<bool> {
        /// Wider than a texel, so that each window has a border between tiles.
        const WINDOW: i64 = 136;
        let generations = 3 * i64::from(depth);
        engine.step(generations as u64)?;
        let Setup { rule, grid, .. } = self.setup;
        let (field, area) = (self.soup.field(&rule), grid.area());
        let patch = Size::square((WINDOW + 2 * generations) as u32);
        let window = Size::square(WINDOW as u32).centred();
        for centre in [
            area.first().moved(WINDOW / 2, WINDOW / 2),
            Point::default(),
            area.last().moved(1 - WINDOW / 2, 1 - WINDOW / 2),
        ] {
            let first_state = |at: Point| {
                grid.locate(at.moved(centre.x, centre.y)).map_or(0, |at| field.state(at))
            };
            let cells =
                Pattern::of(patch.centred().points().map(|at| Cell { at, state: first_state(at) }));
            let mut reference = ReferenceEngine::new(&Setup::new(rule, Grid::Dead(patch), cells))?;
            reference.step(generations as u64)?;
            let found =
                engine.read(Rect { x: window.x + centre.x, y: window.y + centre.y, ..window })?;
            if found != reference.read(window)?.moved(centre.x, centre.y) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Compares the census of the whole grid.
    pub fn agrees_with_cpu_engine(&self, engine: &mut dyn Engine) -> Result<bool> {
        let mut cpu = CpuEngine::new(&self.setup)?;
        cpu.step(engine.generation())?;
        Ok(cpu.census()? == engine.census()?)
    }
}
