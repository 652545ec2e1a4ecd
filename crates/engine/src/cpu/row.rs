//! How the CPU engine keeps a row of a tile: 512 positions in two vectors of eight words.
//!
//! Position `p` is bit `p / 16` of word `p % 16`; even words make one vector and odd words the
//! other. The neighbours of one vector are then the other vector, as it is and turned by a lane.
//! The lowest and highest bit of each word are the halo.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use lifesoup_life::set_bits;

pub const HALO: u32 = 16;
pub const TILE_WIDTH: u32 = 512 - 2 * HALO;

/// Eight words that the compiler keeps in one vector register.
#[derive(Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(32))]
pub struct Lanes(pub [u32; 8]);

impl Lanes {
    #[inline(always)]
    fn from_fn(mut lane: impl FnMut(usize) -> u32) -> Self {
        Self([lane(0), lane(1), lane(2), lane(3), lane(4), lane(5), lane(6), lane(7)])
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_fn(|lane| self.0[lane].$method(other.0[lane]))
            }
        }
    )*};
}
lane_by_lane!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Lanes {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self::from_fn(|lane| !self.0[lane])
    }
}

#[derive(Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Row {
    pub even: Lanes,
    pub odd: Lanes,
}

impl Row {
    #[inline(always)]
    fn from_words(word: impl Fn(u32) -> u32) -> Self {
        Self {
            even: Lanes::from_fn(|lane| word(2 * lane as u32)),
            odd: Lanes::from_fn(|lane| word(2 * lane as u32 + 1)),
        }
    }

    #[inline(always)]
    fn word(&self, index: u32) -> u32 {
        let lanes = if index.is_multiple_of(2) { &self.even } else { &self.odd };
        lanes.0[index as usize / 2 % 8]
    }

    /// Position 0 is the lowest bit of the first word.
    #[inline(always)]
    pub fn from_positions(positions: [u64; 8]) -> Self {
        (0..32).fold(Self::default(), |row, bit| {
            let sixteen = (positions[bit / 4] >> (bit % 4 * 16)) as u32;
            row | Self::from_words(|word| (sixteen >> word & 1) << bit)
        })
    }

    /// A row with ones at these positions, counted from the start of the halo.
    #[inline(always)]
    pub fn between(positions: std::ops::Range<u32>) -> Self {
        let before = |end: u32, word: u32| !u32::MAX.unbounded_shl((end + 15 - word) / 16);
        Self::from_words(|word| before(positions.end, word) & !before(positions.start, word))
    }

    /// Gives a cell the state 0 or 1.
    #[inline(always)]
    pub fn set(&mut self, column: u32, state: u8) {
        let position = column + HALO;
        let lanes = if position.is_multiple_of(2) { &mut self.even } else { &mut self.odd };
        let (word, bit) = (&mut lanes.0[position as usize / 2 % 8], position / 16);
        *word = *word & !(1 << bit) | u32::from(state) << bit;
    }

    /// The tile's columns that are alive, in no useful order.
    pub fn columns(self) -> impl Iterator<Item = u32> {
        (0..16).flat_map(move |word| {
            set_bits(self.word(word).into()).map(move |bit| 16 * bit + word - HALO)
        })
    }

    /// The leftmost and the rightmost of those.
    pub fn extent(self) -> Option<(u32, u32)> {
        let words = (0..16).map(|index| (index, self.word(index))).filter(|&(_, word)| word != 0);
        let left = words.clone().map(|(index, word)| 16 * word.trailing_zeros() + index).min()?;
        let right = words.map(|(index, word)| 16 * word.ilog2() + index).max()?;
        Some((left - HALO, right - HALO))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        (self.even | self.odd).0.iter().fold(0, |any, word| any | word) == 0
    }

    /// The western neighbours of the even words.
    #[inline(always)]
    pub fn west_of_even(self) -> Lanes {
        const SHIFTS: [u32; 8] = [1, 0, 0, 0, 0, 0, 0, 0];
        Lanes::from_fn(|lane| self.odd.0[(lane + 7) % 8] << SHIFTS[lane])
    }

    /// The eastern neighbours of the odd words.
    #[inline(always)]
    pub fn east_of_odd(self) -> Lanes {
        const SHIFTS: [u32; 8] = [0, 0, 0, 0, 0, 0, 0, 1];
        Lanes::from_fn(|lane| self.even.0[(lane + 1) % 8] >> SHIFTS[lane])
    }

    /// Adds `rows`, moved `gap` columns to the west, to `onto`.
    #[inline(always)]
    pub fn add_moved_west(onto: &mut [Self], rows: &[Self], gap: u32) {
        match gap % 16 {
            0 => Self::add_words(onto, rows, |word| word >> (gap / 16)),
            _ => Self::add_rows(onto, rows, |row| {
                Self::from_words(|word| row.word(word + gap) >> ((word + gap) / 16))
            }),
        }
    }

    #[inline(always)]
    pub fn add_moved_east(onto: &mut [Self], rows: &[Self], gap: u32) {
        match gap % 16 {
            0 => Self::add_words(onto, rows, |word| word << (gap / 16)),
            _ => Self::add_rows(onto, rows, |row| {
                Self::from_words(|word| row.word(word + 512 - gap) << ((gap + 15 - word) / 16))
            }),
        }
    }

    /// As one flat loop, which compilers vectorise best.
    #[inline(always)]
    pub fn add_words(onto: &mut [Self], rows: &[Self], change: impl Fn(u32) -> u32) {
        let (onto, words): (&mut [u32], &[u32]) =
            (bytemuck::cast_slice_mut(onto), bytemuck::cast_slice(rows));
        for (to, &word) in onto.iter_mut().zip(words) {
            *to |= change(word);
        }
    }

    #[inline(always)]
    fn add_rows(onto: &mut [Self], rows: &[Self], change: impl Fn(&Self) -> Self) {
        for (to, row) in onto.iter_mut().zip(rows) {
            *to = *to | change(row);
        }
    }
}

impl BitOr for Row {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self { even: self.even | other.even, odd: self.odd | other.odd }
    }
}

impl BitAnd for Row {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self { even: self.even & other.even, odd: self.odd & other.odd }
    }
}
