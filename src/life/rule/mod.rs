//! The laws of birth and death.
//!
//! A *neighbourhood* is a 9-bit picture of which cells are alive: bit `3 * row + column`.

mod hensel;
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

/// One half of a rule: the birth or the survival.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Birth,
    Survival,
}

/// For each number of neighbours, a bit for each of its shapes (Hensel's letters) that qualifies.
type Conditions = [u16; 9];

/// A rule, parsed from text such as `B3/S23`, `B2-a/S12`, `345/2/4` or `HighLife`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    birth: Conditions,
    survival: Conditions,
    pub(crate) lattice: Lattice,
    pub(crate) family: Family,
}

impl Rule {
    /// Conway's rule, B3/S23.
    pub const LIFE: Self = Self {
        birth: [0, 0, 0, hensel::every_shape(3), 0, 0, 0, 0, 0],
        survival: [0, 0, hensel::every_shape(2), hensel::every_shape(3), 0, 0, 0, 0, 0],
        lattice: Lattice::Moore,
        family: Family::TwoState,
    };

    pub(crate) const IMMIGRATION: Self = Self { family: Family::Immigration, ..Self::LIFE };

    /// In one colour or in two.
    pub(crate) fn is_life(&self) -> bool {
        [Self::LIFE, Self::IMMIGRATION].contains(self)
    }

    /// Whether the middle cell of `neighbourhood` is born or survives.
    pub(crate) fn lives(&self, neighbourhood: u16) -> bool {
        let conditions = if neighbourhood & CENTRE == 0 { &self.birth } else { &self.survival };
        let neighbours = neighbourhood & self.lattice.neighbours();
        conditions[neighbours.count_ones() as usize] >> hensel::shape(neighbours) & 1 == 1
    }

    pub(crate) fn states(&self) -> u16 {
        match self.family {
            Family::TwoState => 2,
            Family::Generations { states } => states,
            Family::Immigration => 3,
        }
    }

    /// What becomes of a cell in `state` when this rule replaces one of another family. A dying
    /// cell keeps its age if there is room for that; a colour is lost.
    pub(crate) fn state_after(&self, old: &Self, state: u8) -> u8 {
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
    pub(crate) fn planes(&self) -> u32 {
        (self.states() - 1).ilog2() + 1
    }

    /// Whether empty space comes alive (B0).
    pub(crate) fn fills_the_void(&self) -> bool {
        self.lives(0)
    }

    /// Whether empty space flashes on and off.
    pub(crate) fn strobes(&self) -> bool {
        self.fills_the_void() && !self.lives(0b111_111_111)
    }

    /// Whether only the number of neighbours matters, not where they are.
    pub(crate) fn is_totalistic(&self) -> bool {
        let whole = |(count, &shapes)| shapes == 0 || shapes == hensel::every_shape(count);
        [self.birth, self.survival].iter().all(|half| half.iter().enumerate().all(whole))
    }

    /// Whether `event` happens with at least one arrangement of `count` neighbours.
    pub(crate) fn allows(&self, event: Event, count: usize) -> bool {
        match event {
            Event::Birth => self.birth[count] != 0,
            Event::Survival => self.survival[count] != 0,
        }
    }

    /// In words, such as "2 or 3 live neighbours". None if it never happens.
    pub(crate) fn neighbours_for(&self, event: Event) -> Option<String> {
        let conditions = if event == Event::Birth { &self.birth } else { &self.survival };
        let counts = (0..=8).filter(|&count| conditions[count] != 0).map(|count| {
            let is_any = conditions[count] == hensel::every_shape(count);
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
    pub(crate) fn toggled(mut self, event: Event, count: usize) -> Self {
        let shapes = if self.allows(event, count) { 0 } else { hensel::every_shape(count) };
        match event {
            Event::Birth => self.birth[count] = shapes,
            Event::Survival => self.survival[count] = shapes,
        }
        if self.family == Family::Immigration {
            // Two colours are defined for three parents only.
            self.family = Family::TwoState;
        }
        self
    }

    /// A B/S rule from the part of rule space where soups neither vanish nor boil at once.
    pub(crate) fn random(random: &mut fastrand::Rng) -> Self {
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
    pub(crate) fn soup_density(&self) -> Option<f64> {
        NAMED_RULES.iter().find(|named| named.rule() == *self).map(|named| named.density)
    }
}

impl fmt::Display for Rule {
    /// The spelling that Golly writes.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (birth, survival) = (hensel::spell(&self.birth), hensel::spell(&self.survival));
        let lattice = match self.lattice {
            Lattice::Moore => "",
            Lattice::Hexagonal => "H",
            Lattice::VonNeumann => "V",
        };
        match self.family {
            Family::TwoState => write!(f, "B{birth}/S{survival}{lattice}"),
            Family::Generations { states } => write!(f, "{survival}/{birth}/{states}{lattice}"),
            Family::Immigration => write!(f, "Immigration"),
        }
    }
}
