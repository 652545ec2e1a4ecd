//! The laws of birth and death.
//!
//! A *neighbourhood* is a 9-bit picture of which cells are alive: bit `3 * row + column`.

mod hensel;
mod map;
mod names;
mod parse;

use std::fmt;

pub use names::{NAMED_RULES, NamedRule};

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

/// What a cell's state means. State 0 is always dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    TwoState,
    /// State 1 lives; a cell that fails to survive counts up through the other states to 0.
    Generations {
        states: u16,
    },
    /// States 1 and 2 both live, in two colours.
    Immigration,
}

impl Family {
    /// Of a rule in one colour. None outside 2 to 256.
    fn with_states(states: u16) -> Option<Self> {
        match states {
            2 => Some(Self::TwoState),
            3..=256 => Some(Self::Generations { states }),
            _ => None,
        }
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

/// For each number of neighbours, a bit for each of its shapes (Hensel's letters) that qualifies.
type Conditions = [u16; 9];

/// A rule, parsed from text such as `B3/S23`, `B2-a/S12`, `345/2/4`, `MAP…` or `HighLife`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    /// A bit for each neighbourhood: whether its middle cell is born or survives.
    table: [u64; 8],
    #[doc(hidden)]
    pub lattice: Lattice,
    #[doc(hidden)]
    pub family: Family,
}

impl Rule {
    /// Conway's rule, B3/S23.
    pub const LIFE: Self = {
        let (mut table, mut cells) = ([0; 8], 0u16);
        while cells < 512 {
            // With the cell itself: three, or four if it is one of them.
            let lives = cells.count_ones() == 3 || cells.count_ones() == 4 && cells & CENTRE != 0;
            table[cells as usize / 64] |= (lives as u64) << (cells % 64);
            cells += 1;
        }
        Self { table, lattice: Lattice::Moore, family: Family::TwoState }
    };
}

#[doc(hidden)]
impl Rule {
    pub const IMMIGRATION: Self = Self { family: Family::Immigration, ..Self::LIFE };

    /// `lives` is asked only about cells that count on the lattice.
    fn from_fn(lattice: Lattice, family: Family, lives: impl Fn(u16) -> bool) -> Self {
        let mut table = [0; 8];
        for cells in (0..512).filter(|cells| lives(cells & (lattice.neighbours() | CENTRE))) {
            table[usize::from(cells / 64)] |= 1 << (cells % 64);
        }
        Self { table, lattice, family }
    }

    fn isotropic(
        birth: Conditions,
        survival: Conditions,
        lattice: Lattice,
        family: Family,
    ) -> Self {
        Self::from_fn(lattice, family, |cells| {
            let conditions = if Event::of(cells) == Event::Birth { &birth } else { &survival };
            let neighbours = cells & !CENTRE;
            conditions[neighbours.count_ones() as usize] >> hensel::shape(neighbours) & 1 == 1
        })
    }

    /// The shapes in which `event` happens when they are turned at least one way. Only on the square
    /// lattice do shapes have letters.
    fn conditions(&self, event: Event) -> Conditions {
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
        *self == Self::isotropic(birth, survival, self.lattice, self.family)
    }

    /// In one colour or in two.
    pub fn is_life(&self) -> bool {
        [Self::LIFE, Self::IMMIGRATION].contains(self)
    }

    /// Whether the middle cell of `neighbourhood` is born or survives.
    pub fn lives(&self, neighbourhood: u16) -> bool {
        self.table[usize::from(neighbourhood / 64)] >> (neighbourhood % 64) & 1 == 1
    }

    pub fn states(&self) -> u16 {
        match self.family {
            Family::TwoState => 2,
            Family::Generations { states } => states,
            Family::Immigration => 3,
        }
    }

    /// What becomes of a cell in `state` when this rule replaces one of another family. A dying
    /// cell keeps its age if there is room for that; a colour is lost.
    pub fn state_after(&self, old: &Self, state: u8) -> u8 {
        match (old.family, self.family) {
            (Family::Generations { .. }, Family::Generations { states })
                if u16::from(state) < states =>
            {
                state
            }
            (Family::Immigration, _) => state.min(1),
            _ => (state == 1).into(),
        }
    }

    /// How many bits a cell takes.
    pub fn planes(&self) -> u32 {
        (self.states() - 1).ilog2() + 1
    }

    /// Whether empty space comes alive (B0).
    pub fn fills_the_void(&self) -> bool {
        self.lives(0)
    }

    /// Whether empty space flashes on and off.
    pub fn strobes(&self) -> bool {
        self.fills_the_void() && !self.lives(0b111_111_111)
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

    /// This rule with `event` switched on or off for `count` neighbours.
    pub fn toggled(self, event: Event, count: usize) -> Self {
        // Two colours are defined for three parents only.
        let family =
            if self.family == Family::Immigration { Family::TwoState } else { self.family };
        let is_now_on = !self.allows(event, count);
        Self::from_fn(self.lattice, family, |cells| {
            let is_switched = (Event::of(cells), self.count_in(cells)) == (event, count);
            if is_switched { is_now_on } else { self.lives(cells) }
        })
    }

    /// A B/S rule from the part of rule space where soups neither vanish nor boil at once.
    pub fn random(random: &mut fastrand::Rng) -> Self {
        let mut rule = Self::LIFE;
        for count in 0..=8 {
            if count > 3 && random.f32() < 0.3 {
                rule = rule.toggled(Event::Birth, count);
            }
            if random.f32() < 0.3 {
                rule = rule.toggled(Event::Survival, count);
            }
        }
        rule
    }

    /// The density at which a soup of this rule is worth watching, if it is a named rule.
    pub fn soup_density(&self) -> Option<f64> {
        self.named().map(|named| named.density)
    }
}

impl fmt::Display for Rule {
    /// The spelling that Golly writes.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [birth, survival] =
            [Event::Birth, Event::Survival].map(|event| hensel::spell(&self.conditions(event)));
        let lattice = match self.lattice {
            Lattice::Moore => "",
            Lattice::Hexagonal => "H",
            Lattice::VonNeumann => "V",
        };
        match self.family {
            Family::TwoState if !self.is_isotropic() => write!(f, "{}", map::spell(self)),
            Family::Generations { states } if !self.is_isotropic() => {
                write!(f, "{}/{states}", map::spell(self))
            }
            Family::TwoState => write!(f, "B{birth}/S{survival}{lattice}"),
            Family::Generations { states } => write!(f, "{survival}/{birth}/{states}{lattice}"),
            Family::Immigration => write!(f, "Immigration"),
        }
    }
}
