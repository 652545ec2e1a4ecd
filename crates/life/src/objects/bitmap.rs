//! A dense rectangle of cells, a bit each.

use std::{array, collections::VecDeque};

use super::law::{Law, WORD_BITS, Word};
use crate::{Point, Rect};

/// Stepping skips strips that have settled. A strip is a word wide, and this many rows tall.
const STRIP_ROWS: usize = 16;

#[derive(Clone)]
pub struct Bitmap {
    /// Whole words wide, and whole strips tall.
    area: Rect,
    stride: usize,
    words: Vec<Word>,
}

impl Bitmap {
    /// `area` with what it takes to be a bitmap's, which is a multiple of 32 each way.
    pub fn area_for(area: Rect) -> Rect {
        let up = |length: i64, unit: i64| (length + unit - 1) / unit * unit;
        Rect { width: up(area.width, WORD_BITS), height: up(area.height, 32), ..area }
    }

    pub fn empty(area: Rect) -> Self {
        Self::from_words(area, vec![0; (area.width / WORD_BITS * area.height) as usize])
    }

    /// Row by row.
    pub fn from_words(area: Rect, words: Vec<Word>) -> Self {
        Self { area, stride: (area.width / WORD_BITS) as usize, words }
    }

    pub fn get(&self, at: Point) -> bool {
        let (index, bit) = self.address(at);
        self.words[index] >> bit & 1 == 1
    }

    pub fn set(&mut self, at: Point) {
        let (index, bit) = self.address(at);
        self.words[index] |= 1 << bit;
    }

    pub fn clear(&mut self, at: Point) {
        let (index, bit) = self.address(at);
        self.words[index] &= !(1 << bit);
    }

    pub fn population_in(&self, area: Rect) -> u64 {
        let words = area.rows().flat_map(|y| self.row_within(area, y));
        words.map(|(_, word)| u64::from(word.count_ones())).sum()
    }

    /// The first cell inside `area` from `from` rightwards.
    pub fn first_in_row(&self, area: Rect, from: Point) -> Option<Point> {
        let rest = Rect::spanning(from, area.last());
        let (start, word) = self.row_within(rest, from.y).find(|(_, word)| *word != 0)?;
        Some(start.moved(word.trailing_zeros().into(), 0))
    }

    /// Removes the cell `seed`, and all that steps of up to two cells lead to. `taken` gets them.
    pub fn take_cluster(
        &mut self,
        seed: Point,
        mut taken: impl FnMut(Point),
        due: &mut VecDeque<Point>,
    ) {
        self.clear(seed);
        due.push_back(seed);
        // Breadth first, so that even the front of a fire as large as the band is short.
        while let Some(at) = due.pop_front() {
            taken(at);
            let near = Rect { x: at.x - 2, y: at.y - 2, width: 5, height: 5 };
            let Some(near) = near.intersection(self.area) else { continue };
            for start in near.rows().map(|y| Point::new(near.x, y)) {
                let mut found = self.take_few(start, near.width);
                while found != 0 {
                    due.push_back(start.moved(found.trailing_zeros().into(), 0));
                    found &= found - 1;
                }
            }
        }
    }

    /// Every cell that lives now or within `generations`. None lives outside `grid`.
    pub fn envelope(&self, law: &Law, grid: Rect, generations: u32) -> Self {
        let (mut envelope, mut now, mut before) = (self.clone(), self.clone(), self.clone());
        let strips = Rect {
            x: 0,
            y: 0,
            width: self.stride as i64,
            height: self.area.height / STRIP_ROWS as i64,
        };
        let mut is_due = vec![true; (strips.width * strips.height) as usize];
        for generation in 0..generations {
            // A strip can rest while it and those around it are as they were two generations ago.
            let were_due = std::mem::replace(
                &mut is_due,
                vec![generation == 0; self.words.len() / STRIP_ROWS],
            );
            for (strip, _) in strips.points().zip(were_due).filter(|(_, is_due)| *is_due) {
                if now.step_strip(strip, law, grid, &mut before, &mut envelope) {
                    let around =
                        strip.with_neighbours().into_iter().filter(|&it| strips.contains(it));
                    around.for_each(|it| is_due[(it.y * strips.width + it.x) as usize] = true);
                }
            }
            std::mem::swap(&mut now, &mut before);
        }
        envelope
    }

    /// Writes a strip's next generation over its last, and says whether they differ.
    fn step_strip(
        &self,
        strip: Point,
        law: &Law,
        grid: Rect,
        last: &mut Self,
        envelope: &mut Self,
    ) -> bool {
        let (column, top) = (strip.x as usize, strip.y as usize * STRIP_ROWS);
        let inside = mask(grid, self.area.x + strip.x * WORD_BITS);
        let (mut has_changed, mut rows) =
            (false, [[0; 3], self.beside(column, top.wrapping_sub(1)), self.beside(column, top)]);
        for row in top..top + STRIP_ROWS {
            rows = [rows[1], rows[2], self.beside(column, row + 1)];
            let next = match grid.rows().contains(&(self.area.y + row as i64)) {
                true => law.next(array::from_fn(|i| rows[i / 3][i % 3])) & inside,
                false => 0,
            };
            let index = row * self.stride + column;
            has_changed |= std::mem::replace(&mut last.words[index], next) != next;
            envelope.words[index] |= next;
        }
        has_changed
    }

    /// A word's neighbours to the west, the word, and its neighbours to the east.
    fn beside(&self, column: usize, row: usize) -> [Word; 3] {
        if row >= self.area.height as usize {
            return [0; 3];
        }
        let row = &self.words[row * self.stride..][..self.stride];
        let word = |column: usize| row.get(column).copied().unwrap_or(0);
        let (left, middle, right) = (word(column.wrapping_sub(1)), row[column], word(column + 1));
        [middle << 1 | left >> (WORD_BITS - 1), middle, middle >> 1 | right << (WORD_BITS - 1)]
    }

    fn take_few(&mut self, start: Point, count: i64) -> u32 {
        let ((index, bit), few) = (self.address(start), (1 << count) - 1);
        let mut found = self.words[index] >> bit & few;
        self.words[index] ^= found << bit;
        if bit + count > WORD_BITS {
            let more = self.words[index + 1] & few >> (WORD_BITS - bit);
            self.words[index + 1] ^= more;
            found |= more << (WORD_BITS - bit);
        }
        found as u32
    }

    /// The words of a row with only the cells inside `area`, each after the place of its lowest bit.
    fn row_within(&self, area: Rect, y: i64) -> impl Iterator<Item = (Point, Word)> {
        let (first, bit) = self.address(Point::new(area.x, y));
        let starts = (area.x - bit..area.columns().end).step_by(WORD_BITS as usize);
        starts
            .zip(&self.words[first..])
            .map(move |(x, word)| (Point::new(x, y), word & mask(area, x)))
    }

    fn address(&self, at: Point) -> (usize, i64) {
        let (x, y) = ((at.x - self.area.x) as usize, (at.y - self.area.y) as usize);
        (y * self.stride + x / Word::BITS as usize, (x % Word::BITS as usize) as i64)
    }
}

/// The columns of `area` in a word that starts at column `x`.
fn mask(area: Rect, x: i64) -> Word {
    let from = |first: i64| Word::MAX.unbounded_shl((first - x).clamp(0, WORD_BITS) as u32);
    from(area.x) & !from(area.columns().end)
}
