//! Some cells that lie close together, and can be stepped on their own.

use std::array;

use super::law::{Around, Law, WORD_BITS, Word};
use crate::{Cell, Pattern, Point, Rect, set_bits};

/// The most cells across an object, or across all that it covers while it is watched. A word has
/// room for that and a step or two more.
pub const LARGEST: i64 = 120;

/// The rows are trimmed to the cells, so equal rows mean an equal shape.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cluster {
    corner: Point,
    rows: Vec<Word>,
}

impl Cluster {
    pub fn new(corner: Point, mut rows: Vec<Word>) -> Self {
        let Some(last) = rows.iter().rposition(|&row| row != 0) else { return Self::default() };
        rows.truncate(last + 1);
        let top = rows.iter().take_while(|&&row| row == 0).count();
        rows.drain(..top);
        let left = rows.iter().fold(0, |all, row| all | row).trailing_zeros();
        rows.iter_mut().for_each(|row| *row >>= left);
        Self { corner: corner.moved(left.into(), top as i64), rows }
    }

    /// `cells` lie in `area`, which fits a word.
    pub fn of(area: Rect, cells: impl IntoIterator<Item = Point>) -> Self {
        let mut rows = vec![0; area.height as usize];
        cells.into_iter().for_each(|at| rows[(at.y - area.y) as usize] |= 1 << (at.x - area.x));
        Self::new(area.first(), rows)
    }

    /// The pattern must not be too large.
    pub fn from_pattern(cells: &Pattern) -> Self {
        cells
            .bounds()
            .map_or_else(Self::default, |area| Self::of(area, cells.cells().map(|it| it.at)))
    }

    pub fn union<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let parts = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty()));
        let Some(area) = parts.iter().map(|part| part.area()).reduce(Rect::union) else {
            return Self::default();
        };
        let mut rows = vec![0; area.height as usize];
        for Self { corner, rows: own } in parts {
            let below = &mut rows[(corner.y - area.y) as usize..];
            below.iter_mut().zip(own).for_each(|(all, row)| *all |= row << (corner.x - area.x));
        }
        Self { corner: area.first(), rows }
    }

    pub fn shape(&self) -> &[Word] {
        &self.rows
    }

    pub fn corner(&self) -> Point {
        self.corner
    }

    pub fn area(&self) -> Rect {
        let columns = self.rows.iter().fold(0, |all, row| all | row);
        let width = WORD_BITS - i64::from(columns.leading_zeros());
        Rect { x: self.corner.x, y: self.corner.y, width, height: self.rows.len() as i64 }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn is_too_large(&self) -> bool {
        self.area().width.max(self.area().height) > LARGEST
    }

    pub fn population(&self) -> u64 {
        self.rows.iter().map(|row| u64::from(row.count_ones())).sum()
    }

    /// In reading order.
    pub fn cells(&self) -> impl Iterator<Item = Point> {
        (0..)
            .zip(&self.rows)
            .flat_map(|(y, &row)| {
                let columns =
                    set_bits(row as u64).chain(set_bits((row >> 64) as u64).map(|x| x + 64));
                columns.map(move |x| (i64::from(x), y))
            })
            .map(|(x, y)| self.corner.moved(x, y))
    }

    /// The first cell in reading order. There must be one.
    pub fn first(&self) -> Point {
        self.corner.moved(self.rows[0].trailing_zeros().into(), 0)
    }

    pub fn pattern(&self) -> Pattern {
        Pattern::of(self.cells().map(|at| Cell { at, state: 1 }))
    }

    pub fn moved(self, dx: i64, dy: i64) -> Self {
        Self { corner: self.corner.moved(dx, dy), ..self }
    }

    pub fn at_origin(self) -> Self {
        Self { corner: Point::default(), ..self }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let end = |it: &Self| it.corner.y + it.rows.len() as i64;
        let shared = self.corner.y.max(other.corner.y)..end(self).min(end(other));
        shared
            .map(|y| Point::new(self.corner.x, y))
            .any(|at| self.word_at(at) & other.word_at(at) != 0)
    }

    /// `merge` must make no cell where neither has one.
    pub fn combined(&self, other: &Self, merge: impl Fn(Word, Word) -> Word) -> Self {
        let areas = [self, other].into_iter().filter(|it| !it.is_empty()).map(Self::area);
        let Some(area) = areas.reduce(Rect::union) else { return Self::default() };
        let starts = area.rows().map(|y| Point::new(area.x, y));
        Self::new(
            area.first(),
            starts.map(|at| merge(self.word_at(at), other.word_at(at))).collect(),
        )
    }

    pub fn stepped(&self, law: &Law) -> Self {
        self.filtered(|around| law.next(around))
    }

    pub fn with_neighbours(&self, law: &Law) -> Self {
        self.filtered(|around| law.near(around))
    }

    /// The groups of cells that touch.
    pub fn islands(&self, law: &Law) -> Vec<Self> {
        let (mut rest, mut islands) = (self.clone(), Vec::new());
        while !rest.is_empty() {
            let (mut before, mut island) = (Self::default(), Self::new(rest.first(), vec![1]));
            while island != before {
                let grown = island.with_neighbours(law).combined(&rest, |a, b| a & b);
                before = std::mem::replace(&mut island, grown);
            }
            rest = rest.combined(&island, |a, b| a & !b);
            islands.push(island);
        }
        islands
    }

    /// The cells from `start` rightwards.
    fn word_at(&self, start: Point) -> Word {
        let row = self.rows.get((start.y - self.corner.y) as usize).copied().unwrap_or(0);
        match start.x - self.corner.x {
            right @ 0.. => row.unbounded_shr(right as u32),
            left => row.unbounded_shl(-left as u32),
        }
    }

    fn filtered(&self, filter: impl Fn(Around) -> Word) -> Self {
        let row = |y: usize| self.rows.get(y.wrapping_sub(2)).copied().unwrap_or(0);
        let around = |y| array::from_fn(|i| row(y + i / 3) << (2 - i % 3));
        let rows = (0..self.rows.len() + 2).map(|y| filter(around(y)));
        Self::new(self.corner.moved(-1, -1), rows.collect())
    }
}
