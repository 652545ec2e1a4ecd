//! Collects the cells that a reader finds, within the limits.

use lifesoup_base::{Error, Result};
use lifesoup_life::{Pattern, Point, Run};

/// Up to 64 cells in one state, not yet in the pattern.
#[derive(Default)]
struct Word {
    start: Point,
    state: u8,
    cells: u64,
}

/// Runs so long that a few bytes could fill any memory. They are measured first, and expanded last.
#[derive(Default)]
struct LongRuns {
    runs: Vec<Run>,
    /// The blocks that they need, at the least: for each band of 64 rows, those of its fullest row.
    blocks: u64,
    in_band: u64,
    in_row: u64,
    /// The blocks that their cells would fill if they lay close together.
    filled: f64,
}

impl LongRuns {
    const SHORTEST: i64 = 512;

    /// A thin line takes 64 times the memory of its cells, and no engine has the tiles for a longer one.
    const MOST_WASTED_BLOCKS: u64 = 1 << 21;

    fn push(&mut self, run: Run) -> Result<()> {
        let last_row = self.runs.last().map(|last| last.start.y);
        if last_row != Some(run.start.y) {
            self.in_row = 0;
        }
        if last_row.map(|y| y >> 6) != Some(run.start.y >> 6) {
            self.in_band = 0;
        }
        self.in_row += run.length as u64 / 64 * u64::from(run.state.ilog2() + 1);
        self.blocks += self.in_row.saturating_sub(self.in_band);
        self.in_band = self.in_band.max(self.in_row);
        self.filled += run.length as f64 / 4096.0 * f64::from(run.state.ilog2() + 1);
        self.runs.push(run);
        if self.blocks.saturating_sub(self.filled as u64) > Self::MOST_WASTED_BLOCKS {
            return Err(Error::TooLarge(format!(
                "its thin lines are longer than the limit of {} cells in all",
                64 * Self::MOST_WASTED_BLOCKS
            )));
        }
        Ok(())
    }
}

#[derive(Default)]
pub struct Builder {
    pattern: Pattern,
    pending: Word,
    long_runs: LongRuns,
    most_blocks: Option<u64>,
}

impl Builder {
    /// With no limit of its own, it has that of any pattern.
    pub fn new(most_blocks: Option<u64>) -> Self {
        Self { most_blocks, ..Self::default() }
    }

    /// Fails if there is no room for `more` blocks.
    pub fn check_room(&self, more: u64) -> Result<()> {
        self.pattern.check_room(more, self.most_blocks.unwrap_or(Pattern::MAX_BLOCKS))
    }

    /// Adds `length` cells from `start` rightwards. Each coordinate and the length are below 2⁶².
    #[inline]
    pub fn run(&mut self, start: Point, length: i64, state: u8) -> Result<()> {
        if length < LongRuns::SHORTEST {
            return self.expand(start, length, state);
        }
        self.long_runs.push(Run { start, length, state })?;
        Self::new(self.most_blocks).check_room(self.long_runs.blocks)
    }

    #[inline]
    fn expand(&mut self, start: Point, length: i64, state: u8) -> Result<()> {
        let (mut x, end) = (start.x, start.x + length);
        while x < end {
            let word_start = Point::new(x & !63, start.y);
            if word_start != self.pending.start || state != self.pending.state {
                self.flush()?;
                self.pending = Word { start: word_start, state, cells: 0 };
            }
            let count = (end - x).min(64 - (x & 63));
            self.pending.cells |= u64::MAX >> (64 - count) << (x & 63);
            x += count;
        }
        Ok(())
    }

    /// Adds the cells marked in `cells`, whose lowest bit is `start`.
    pub fn word(&mut self, start: Point, cells: u64, state: u8) -> Result<()> {
        if cells != 0 {
            // A position in the header may yet bring a cell from twice as far within reach.
            Pattern::check_reach(Point::new(start.x / 2, start.y / 2))?;
            self.pattern.add_cells(start, cells, state);
        }
        self.check_room(0)
    }

    pub fn is_empty(&self) -> bool {
        self.blocks() == 0 && self.pending.cells == 0
    }

    pub fn blocks(&self) -> u64 {
        self.pattern.blocks_held() + self.long_runs.blocks
    }

    pub fn finish(mut self) -> Result<Pattern> {
        for Run { start, length, state } in std::mem::take(&mut self.long_runs.runs) {
            self.expand(start, length, state)?;
        }
        self.flush()?;
        Ok(self.pattern)
    }

    fn flush(&mut self) -> Result<()> {
        self.word(self.pending.start, self.pending.cells, self.pending.state)
    }
}
