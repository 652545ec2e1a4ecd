//! Collects the cells that a reader finds, within the limits.

use crate::{
    error::Result,
    life::{Pattern, Point},
};

/// Up to 64 cells in one state, not yet in the pattern.
#[derive(Default)]
struct Word {
    start: Point,
    state: u8,
    cells: u64,
}

#[derive(Default)]
pub struct Builder {
    pattern: Pattern,
    pending: Word,
}

impl Builder {
    /// Adds `length` cells from `start` rightwards. Each coordinate and the length are below 2⁶².
    #[inline]
    pub fn run(&mut self, start: Point, length: i64, state: u8) -> Result<()> {
        if length > 64 {
            self.pattern.check_room(length as u64 / 64)?;
        }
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
            Pattern::check_reach(start)?;
            self.pattern.add_cells(start, cells, state);
        }
        self.pattern.check_room(0)
    }

    pub fn blocks(&self) -> u64 {
        self.pattern.blocks_held()
    }

    pub fn finish(mut self) -> Result<Pattern> {
        self.flush()?;
        Ok(self.pattern)
    }

    fn flush(&mut self) -> Result<()> {
        self.word(self.pending.start, self.pending.cells, self.pending.state)
    }
}
