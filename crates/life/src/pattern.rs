//! A set of cells anywhere on the plane, kept at a bit a cell in the places that have any.

use std::collections::BTreeMap;

use lifesoup_base::{Error, Result};

use super::{MAX_COORDINATE, Point, Rect};

const SIDE: i64 = 64;

/// One bit of the state of 64×64 cells: a word a row, the leftmost cell in the lowest bit.
type Plane = [u64; SIDE as usize];

/// A cell and its state; 0 is dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub at: Point,
    pub state: u8,
}

/// Neighbouring cells of one row, all in one state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub start: Point,
    pub length: i64,
    pub state: u8,
}

/// Cells and their states, with no rule or grid.
#[derive(Clone, Default)]
pub struct Pattern {
    /// The corner of block (0, 0), so that moving a pattern costs nothing.
    origin: Point,
    blocks: BTreeMap<Point, Vec<Plane>>,
    planes_held: u64,
}

impl Pattern {
    /// The state of one cell; 0 is dead.
    pub fn state(&self, at: Point) -> u8 {
        if !Rect::EVERYTHING.contains(at) {
            return 0;
        }
        let (key, column, row) = self.address(at);
        self.blocks.get(&key).map_or(0, |planes| state_in(planes, row, column))
    }

    /// Sets the state of one cell. Fails beyond 2⁶⁰ from the origin.
    pub fn set(&mut self, at: Point, state: u8) -> Result<()> {
        Self::check_reach(at)?;
        self.put(at, state);
        Ok(())
    }

    /// The number of cells that are not dead.
    pub fn population(&self) -> u64 {
        let rows = self.blocks.values().flat_map(|planes| occupied(planes));
        rows.map(|row| u64::from(row.count_ones())).sum()
    }

    /// The smallest rectangle around the cells, if there are any.
    pub fn bounds(&self) -> Option<Rect> {
        self.occupied_areas().reduce(Rect::union)
    }
}

#[doc(hidden)]
impl Pattern {
    /// The most 64×64 blocks (times bits a cell) that a file may fill: 1.5 GB, a dense 110000².
    pub const MAX_BLOCKS: u64 = 3_000_000;

    /// A pattern of these cells, which must be in reach.
    pub fn of(cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut pattern = Self::default();
        cells.into_iter().for_each(|cell| pattern.put(cell.at, cell.state));
        pattern
    }

    #[inline]
    pub fn check_reach(at: Point) -> Result<()> {
        if at.x.unsigned_abs().max(at.y.unsigned_abs()) > MAX_COORDINATE as u64 {
            let cause = "a cell lies more than 2^60 from the origin, which is the limit";
            return Err(Error::TooLarge(cause.into()));
        }
        Ok(())
    }

    pub fn check_reach_of(area: Rect) -> Result<()> {
        Self::check_reach(area.first()).and(Self::check_reach(area.last()))
    }

    /// Fails if `more` blocks would take this pattern past the `most`.
    pub fn check_room(&self, more: u64, most: u64) -> Result<()> {
        if self.planes_held.saturating_add(more) > most {
            return Err(Error::TooLarge(format!(
                "the pattern expands beyond the limit of {most} occupied blocks of 64x64 cells"
            )));
        }
        Ok(())
    }

    /// [`Self::set`] for a position that is known to be in reach.
    pub fn put(&mut self, at: Point, state: u8) {
        let (key, column, row) = self.address(at);
        for plane in self.blocks.get_mut(&key).into_iter().flatten() {
            plane[row] &= !(1 << column);
        }
        self.add_cells(at, 1, state);
    }

    /// Gives `state` to the dead cells marked in `word`, whose lowest bit is `start`.
    #[inline]
    pub fn add_cells(&mut self, start: Point, word: u64, state: u8) {
        for plane in set_bits(state.into()) {
            self.add_bits(plane as usize, start, word);
        }
    }

    /// Sets one bit of the state of the cells marked in `word`, whose lowest bit is `start`.
    #[inline]
    pub fn add_bits(&mut self, plane: usize, start: Point, word: u64) {
        let (key, column, row) = self.address(start);
        let wide = u128::from(word) << column;
        for (key, part) in [(key, wide as u64), (key.moved(1, 0), (wide >> 64) as u64)] {
            if part != 0 {
                self.plane_mut(key, plane)[row] |= part;
            }
        }
    }

    /// Gives state 1 to the dead cells in a column of words, with one search for each block.
    pub fn add_column(&mut self, mut start: Point, mut words: &[u64]) {
        while !words.is_empty() {
            let (key, column, row) = self.address(start);
            let (here, below) = words.split_at(words.len().min(SIDE as usize - row));
            for side in 0..2 {
                let part = |&word: &u64| (u128::from(word) << column >> (SIDE * side)) as u64;
                if here.iter().any(|word| part(word) != 0) {
                    let rows = &mut self.plane_mut(key.moved(side, 0), 0)[row..];
                    rows.iter_mut().zip(here).for_each(|(row, word)| *row |= part(word));
                }
            }
            (start, words) = (start.moved(0, here.len() as i64), below);
        }
    }

    #[inline]
    fn plane_mut(&mut self, key: Point, plane: usize) -> &mut Plane {
        let planes = self.blocks.entry(key).or_default();
        if planes.len() <= plane {
            let more = plane + 1 - planes.len();
            self.planes_held += more as u64;
            planes.reserve_exact(more);
            planes.resize(plane + 1, [0; SIDE as usize]);
        }
        &mut planes[plane]
    }

    /// Each block's corner, and for each bit of the states a word a row.
    pub fn blocks(&self) -> impl Iterator<Item = (Point, &[Plane])> {
        self.blocks.iter().map(|(&key, planes)| (self.corner(key), &planes[..]))
    }

    /// One bit of the state of the 64 cells from `start` rightwards.
    pub fn bits(&self, plane: usize, start: Point) -> u64 {
        let (key, column, row) = self.address(start);
        let word = |key| self.blocks.get(&key).and_then(|p| p.get(plane)).map_or(0, |p| p[row]);
        match column {
            0 => word(key),
            _ => word(key) >> column | word(key.moved(1, 0)) << (64 - column),
        }
    }

    /// Rectangles that together cover the cells, each tight around those of one block.
    pub fn occupied_areas(&self) -> impl Iterator<Item = Rect> {
        self.blocks.iter().filter_map(|(&key, planes)| {
            let rows = occupied(planes);
            let top = rows.iter().position(|&row| row != 0)?;
            let bottom = rows.iter().rposition(|&row| row != 0)?;
            let columns = rows.iter().fold(0, |all, row| all | row);
            let corner = self.corner(key);
            Some(Rect::spanning(
                corner.moved(columns.trailing_zeros().into(), top as i64),
                corner.moved(columns.ilog2().into(), bottom as i64),
            ))
        })
    }

    /// The cells that are not dead, in no useful order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.blocks.iter().flat_map(move |(&key, planes)| {
            let corner = self.corner(key);
            occupied(planes).into_iter().enumerate().flat_map(move |(row, word)| {
                set_bits(word).map(move |column| Cell {
                    at: corner.moved(column.into(), row as i64),
                    state: state_in(planes, row, column),
                })
            })
        })
    }

    /// Visits the cells that are not dead in reading order. A long run may come in pieces.
    pub fn for_each_run<E>(&self, mut visit: impl FnMut(Run) -> Result<(), E>) -> Result<(), E> {
        let blocks: Vec<_> = self.blocks.iter().collect();
        for band in blocks.chunk_by(|a, b| a.0.y == b.0.y) {
            for row in 0..SIDE as usize {
                for &(&key, planes) in band {
                    let mut left = planes.iter().fold(0, |all, plane| all | plane[row]);
                    while left != 0 {
                        let column = left.trailing_zeros();
                        let state = state_in(planes, row, column);
                        let alike = planes.iter().enumerate().fold(left, |alike, (bit, plane)| {
                            alike & if state >> bit & 1 == 1 { plane[row] } else { !plane[row] }
                        });
                        let length = (alike >> column).trailing_ones();
                        left &= u64::MAX.unbounded_shl(column + length);
                        let start = self.corner(key).moved(column.into(), row as i64);
                        visit(Run { start, length: length.into(), state })?;
                    }
                }
            }
        }
        Ok(())
    }

    pub fn blocks_held(&self) -> u64 {
        self.planes_held
    }

    /// How many bits the states take.
    pub fn planes(&self) -> usize {
        self.blocks.values().map(Vec::len).max().unwrap_or(0)
    }

    pub fn highest_state(&self) -> u8 {
        match self.planes() {
            0 | 1 => self.bounds().is_some().into(),
            _ => self.cells().map(|cell| cell.state).max().unwrap_or(0),
        }
    }

    /// Its cells that lie in `area`, one by one.
    pub fn within(&self, area: Rect) -> Self {
        Self::of(self.cells().filter(|cell| area.contains(cell.at)))
    }

    pub fn moved(mut self, dx: i64, dy: i64) -> Self {
        self.origin = self.origin.moved(dx, dy);
        self
    }

    /// This pattern with the middle of its bounds on `centre`.
    pub fn centred_on(self, centre: Point) -> Self {
        let Some(area) = self.bounds() else { return self };
        self.moved(centre.x - area.x - area.width / 2, centre.y - area.y - area.height / 2)
    }

    /// This pattern with each cell where `place` puts it.
    pub fn mapped(&self, place: impl Fn(Point) -> Point) -> Self {
        Self::of(self.cells().map(|cell| Cell { at: place(cell.at), ..cell }))
    }

    /// The block that holds a cell, and the cell's column and row in it.
    #[inline]
    fn address(&self, at: Point) -> (Point, u32, usize) {
        let (x, y) = (at.x - self.origin.x, at.y - self.origin.y);
        let key = Point::new(x.div_euclid(SIDE), y.div_euclid(SIDE));
        (key, x.rem_euclid(SIDE) as u32, y.rem_euclid(SIDE) as usize)
    }

    fn corner(&self, key: Point) -> Point {
        self.origin.moved(key.x * SIDE, key.y * SIDE)
    }
}

/// The positions of the ones in `word`, lowest first.
pub fn set_bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros());
        word &= word.wrapping_sub(1);
        lowest
    })
}

fn occupied(planes: &[Plane]) -> Plane {
    std::array::from_fn(|row| planes.iter().fold(0, |all, plane| all | plane[row]))
}

fn state_in(planes: &[Plane], row: usize, column: u32) -> u8 {
    planes.iter().rev().fold(0, |state, plane| state << 1 | (plane[row] >> column & 1) as u8)
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.population() == other.population()
            && self.cells().all(|cell| other.state(cell.at) == cell.state)
    }
}

impl std::fmt::Debug for Pattern {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} cells in {:?}", self.population(), self.bounds())
    }
}
