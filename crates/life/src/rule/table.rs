//! Births and survivals by the eight nearest cells.
//!
//! A *neighbourhood* is a 9-bit picture of which cells are alive: bit `3 * row + column`.

use super::hensel::{self, Conditions};

/// The middle cell's bit in a neighbourhood.
pub const CENTRE: u16 = 1 << 4;

/// Which of the eight surrounding cells count as neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lattice {
    Moore,
    /// All but north-east and south-west.
    Hexagonal,
    VonNeumann,
}

impl Lattice {
    pub fn neighbours(self) -> u16 {
        match self {
            Self::Moore => 0b111_101_111,
            Self::Hexagonal => 0b110_101_011,
            Self::VonNeumann => 0b010_101_010,
        }
    }

    pub fn most_neighbours(self) -> usize {
        self.neighbours().count_ones() as usize
    }
}

/// One half of a rule: the birth or the survival.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Birth,
    Survival,
}

impl Event {
    /// The one that is in question for the middle cell.
    fn of(neighbourhood: u16) -> Self {
        if neighbourhood & CENTRE == 0 { Self::Birth } else { Self::Survival }
    }
}

/// For each neighbourhood, whether its middle cell is born or survives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Table {
    bits: [u64; 8],
    pub lattice: Lattice,
}

impl Table {
    pub const LIFE: Self = {
        let (mut bits, mut cells) = ([0; 8], 0u16);
        while cells < 512 {
            // With the cell itself: three, or four if it is one of them.
            let lives = cells.count_ones() == 3 || cells.count_ones() == 4 && cells & CENTRE != 0;
            bits[cells as usize / 64] |= (lives as u64) << (cells % 64);
            cells += 1;
        }
        Self { bits, lattice: Lattice::Moore }
    };

    /// `lives` is asked only about cells that count on the lattice.
    pub(super) fn from_fn(lattice: Lattice, lives: impl Fn(u16) -> bool) -> Self {
        let mut bits = [0; 8];
        for cells in (0..512).filter(|cells| lives(cells & (lattice.neighbours() | CENTRE))) {
            bits[usize::from(cells / 64)] |= 1 << (cells % 64);
        }
        Self { bits, lattice }
    }

    pub(super) fn isotropic(birth: Conditions, survival: Conditions, lattice: Lattice) -> Self {
        Self::from_fn(lattice, |cells| {
            let conditions = if Event::of(cells) == Event::Birth { &birth } else { &survival };
            let neighbours = cells & !CENTRE;
            conditions[neighbours.count_ones() as usize] >> hensel::shape(neighbours) & 1 == 1
        })
    }

    /// The shapes in which `event` happens when they are turned at least one way. Only on the square
    /// lattice do shapes have letters.
    pub(super) fn conditions(&self, event: Event) -> Conditions {
        let mut conditions = [0; 9];
        for cells in (0..512).filter(|&cells| Event::of(cells) == event && self.lives(cells)) {
            let (neighbours, count) = (cells & !CENTRE, self.count_in(cells));
            conditions[count] |= match self.lattice {
                Lattice::Moore => 1 << hensel::shape(neighbours),
                _ => hensel::every_shape(count),
            };
        }
        conditions
    }

    fn count_in(&self, neighbourhood: u16) -> usize {
        (neighbourhood & self.lattice.neighbours()).count_ones() as usize
    }

    /// Whether `event` happens, for each arrangement of `count` neighbours.
    fn outcomes(&self, event: Event, count: usize) -> impl Iterator<Item = bool> {
        let fits = move |&cells: &u16| Event::of(cells) == event && self.count_in(cells) == count;
        (0..512).filter(fits).map(|cells| self.lives(cells))
    }

    /// Whether it can be written without MAP. Then a pattern does the same however it is turned.
    pub fn is_isotropic(&self) -> bool {
        let [birth, survival] = [Event::Birth, Event::Survival].map(|event| self.conditions(event));
        *self == Self::isotropic(birth, survival, self.lattice)
    }

    /// Whether the middle cell of `neighbourhood` is born or survives.
    #[inline]
    pub fn lives(&self, neighbourhood: u16) -> bool {
        self.bits[usize::from(neighbourhood / 64)] >> (neighbourhood % 64) & 1 == 1
    }

    /// Whether only the number of neighbours matters, not where they are.
    pub fn is_totalistic(&self) -> bool {
        let mut outcomes = [[None; 9]; 2];
        (0..512).all(|cells| {
            let first = &mut outcomes[Event::of(cells) as usize][self.count_in(cells)];
            *first.get_or_insert(self.lives(cells)) == self.lives(cells)
        })
    }

    /// Whether `event` happens with at least one arrangement of `count` neighbours.
    pub fn allows(&self, event: Event, count: usize) -> bool {
        self.outcomes(event, count).any(|lives| lives)
    }

    /// In words, such as "2 or 3 live neighbours". None if it never happens.
    pub fn neighbours_for(&self, event: Event) -> Option<String> {
        let counts = (0..=8).filter(|&count| self.allows(event, count)).map(|count| {
            let is_any = self.outcomes(event, count).all(|lives| lives);
            format!("{count}{}", if is_any { "" } else { " (in some arrangements)" })
        });
        Some(match &Vec::from_iter(counts)[..] {
            [] => return None,
            [only] if only == "1" => "exactly 1 live neighbour".into(),
            [only] => format!("exactly {only} live neighbours"),
            [others @ .., last] => format!("{} or {last} live neighbours", others.join(", ")),
        })
    }

    /// This table with `event` switched on or off for `count` neighbours.
    pub(super) fn toggled(self, event: Event, count: usize) -> Self {
        let is_now_on = !self.allows(event, count);
        Self::from_fn(self.lattice, |cells| {
            let is_switched = (Event::of(cells), self.count_in(cells)) == (event, count);
            if is_switched { is_now_on } else { self.lives(cells) }
        })
    }
}
