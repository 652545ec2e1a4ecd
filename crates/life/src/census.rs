//! The few numbers that describe a generation.

use super::{
    Cell, Rect,
    hash::{PHI, ROOT_2, ROOT_3, mix},
};

/// Population, bounds and digest of one generation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The number of cells that are not dead.
    pub population: u64,
    /// The smallest rectangle around them, if there are any.
    pub bounds: Option<Rect>,
    /// A hash of their positions and states, the same on every engine and in every release.
    pub digest: u64,
    /// How many are in state 1: the first player's score.
    #[doc(hidden)]
    pub in_state_one: u64,
}

#[doc(hidden)]
impl Census {
    pub fn new(population: u64, in_state_one: u64, bounds: Option<Rect>, digest: u64) -> Self {
        Self { population, bounds, digest, in_state_one }
    }

    pub fn of(cells: impl Iterator<Item = Cell>) -> Self {
        cells.fold(Self::default(), |census, cell| {
            census.merged(Self {
                population: 1,
                bounds: Some(Rect::spanning(cell.at, cell.at)),
                digest: cell_hash(cell),
                in_state_one: (cell.state == 1).into(),
            })
        })
    }

    pub fn merged(self, other: Self) -> Self {
        Self {
            population: self.population + other.population,
            bounds: match (self.bounds, other.bounds) {
                (Some(a), Some(b)) => Some(a.union(b)),
                (a, b) => a.or(b),
            },
            digest: self.digest.wrapping_add(other.digest),
            in_state_one: self.in_state_one + other.in_state_one,
        }
    }

    /// The populations of the two colours of Immigration.
    pub fn scores(&self) -> [u64; 2] {
        [self.in_state_one, self.population - self.in_state_one]
    }
}

/// A Feistel network over the low halves of the coordinates, so no two nearby cells hash alike.
#[inline(always)]
fn cell_hash(Cell { at, state }: Cell) -> u64 {
    let key = ((at.x >> 32) as u32)
        .wrapping_mul(ROOT_2)
        .wrapping_add(((at.y >> 32) as u32).wrapping_mul(ROOT_3))
        .wrapping_add(u32::from(state).wrapping_mul(PHI));
    let a = (at.x as u32).wrapping_add(mix(at.y as u32 ^ PHI));
    let b = (at.y as u32).wrapping_add(mix(a ^ key));
    let c = a.wrapping_add(mix(b ^ ROOT_2));
    u64::from(b) << 32 | u64::from(c)
}
