//! Which tile lives in which slot of the atlas. Slot 0 stands for every absent tile.

use std::collections::{BTreeSet, HashMap};

use crate::life::{Point, Rect};

pub enum Directory {
    /// All the tiles of a bounded grid, in reading order.
    Dense(Rect),
    Sparse(SparseTiles),
}

impl Directory {
    pub fn slot_of(&self, tile: Point) -> u32 {
        match self {
            Self::Dense(all) if all.contains(tile) => (1 + tile.y * all.width + tile.x) as u32,
            Self::Dense(_) => 0,
            Self::Sparse(sparse) => sparse.slots.get(&tile).copied().unwrap_or(0),
        }
    }

    pub fn tile_in(&self, slot: u32) -> Option<Point> {
        let index = i64::from(slot.checked_sub(1)?);
        match self {
            Self::Dense(all) => Some(Point::new(index % all.width, index / all.width))
                .filter(|&tile| all.contains(tile)),
            Self::Sparse(sparse) => *sparse.tiles.get(index as usize)?,
        }
    }

    /// One more than the highest slot in use.
    pub fn slots(&self) -> u32 {
        1 + match self {
            Self::Dense(all) => (all.width * all.height) as u32,
            Self::Sparse(sparse) => sparse.tiles.len() as u32,
        }
    }

    /// The tiles that exist among `tiles`, in the order of their slots.
    pub fn tiles_among(&self, tiles: Rect) -> Vec<Point> {
        match self {
            Self::Dense(all) => {
                all.intersection(tiles).into_iter().flat_map(Rect::points).collect()
            }
            Self::Sparse(sparse) => sparse
                .tiles
                .iter()
                .flatten()
                .copied()
                .filter(|&tile| tiles.contains(tile))
                .collect(),
        }
    }
}

/// The tiles of an infinite plane: those with cells, and a ring of empty ones around them.
#[derive(Default)]
pub struct SparseTiles {
    slots: HashMap<Point, u32>,
    /// The tile in each slot from 1 on.
    tiles: Vec<Option<Point>>,
    /// A bit for each slot whose tile has cells.
    occupied: Vec<u32>,
    free: BTreeSet<u32>,
}

/// Tiles that have gained their first cells or lost their last.
#[derive(Default)]
pub struct Turnover {
    pub filled: Vec<Point>,
    pub emptied: Vec<Point>,
}

impl SparseTiles {
    /// What differs in a newer bit set of the occupied slots.
    pub fn compare(&self, occupied: &[u32]) -> Turnover {
        let mut turnover = Turnover::default();
        for (word, &now) in occupied.iter().enumerate() {
            let before = self.occupied.get(word).copied().unwrap_or(0);
            for bit in crate::life::set_bits((now ^ before).into()) {
                let list =
                    if now >> bit & 1 == 1 { &mut turnover.filled } else { &mut turnover.emptied };
                list.extend(self.tiles[32 * word + bit as usize - 1]);
            }
        }
        turnover
    }

    /// How many slots there must be room for before [`Self::apply`].
    pub fn slots_needed(&self, turnover: &Turnover) -> u64 {
        let ring = turnover.filled.iter().flat_map(|tile| tile.with_neighbours());
        let new: BTreeSet<_> = ring.filter(|tile| !self.slots.contains_key(tile)).collect();
        (1 + self.tiles.len() + new.len().saturating_sub(self.free.len())) as u64
    }

    /// Takes and gives back tiles. Returns the slots whose entries in the table have changed.
    pub fn apply(&mut self, turnover: &Turnover) -> BTreeSet<u32> {
        let mut touched = Vec::new();
        // In reading order, so that tiles side by side tend to get slots side by side.
        let ring: BTreeSet<_> =
            turnover.filled.iter().flat_map(|tile| tile.with_neighbours()).collect();
        for tile in ring {
            if !self.slots.contains_key(&tile) {
                self.take(tile);
                touched.push(tile);
            }
        }
        turnover.filled.iter().for_each(|&tile| self.mark(tile, true));
        turnover.emptied.iter().for_each(|&tile| self.mark(tile, false));

        let mut changed = BTreeSet::new();
        for tile in turnover.emptied.iter().flat_map(|tile| tile.with_neighbours()) {
            let needed = tile.with_neighbours().iter().any(|near| self.is_occupied(near));
            if !needed && let Some(slot) = self.slots.remove(&tile) {
                self.tiles[slot as usize - 1] = None;
                self.free.insert(slot);
                changed.insert(slot);
                touched.push(tile);
            }
        }
        while self.tiles.last() == Some(&None) {
            self.free.remove(&(self.tiles.len() as u32));
            self.tiles.pop();
        }
        let near = touched.into_iter().flat_map(Point::with_neighbours);
        changed.extend(near.filter_map(|tile| self.slots.get(&tile)));
        changed
    }

    fn take(&mut self, tile: Point) {
        let slot = self.free.pop_first().unwrap_or_else(|| {
            self.tiles.push(None);
            self.tiles.len() as u32
        });
        self.tiles[slot as usize - 1] = Some(tile);
        self.slots.insert(tile, slot);
        self.occupied.resize(self.occupied.len().max(slot as usize / 32 + 1), 0);
    }

    fn mark(&mut self, tile: Point, occupied: bool) {
        let slot = self.slots[&tile];
        let word = &mut self.occupied[slot as usize / 32];
        *word = *word & !(1 << (slot % 32)) | u32::from(occupied) << (slot % 32);
    }

    fn is_occupied(&self, tile: &Point) -> bool {
        self.slots
            .get(tile)
            .is_some_and(|slot| self.occupied[*slot as usize / 32] >> (slot % 32) & 1 == 1)
    }
}
