//! Which cells count, and how much.

use lifesoup_base::{Error, Result};

use super::Ranged;
use crate::Point;

/// The sum of the weights must fit 31 bits.
const LARGEST_GAUSSIAN: u32 = 214;

/// The GPU's work grows with the runs of equal weights in a row, and a shader must not run for long.
const MOST_RUNS: usize = 4000;

/// A neighbourhood that is known by a letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outline {
    Square,
    Diamond,
    Disc,
    /// A little smaller: the cells no further away than the range.
    Circle,
    OddCheckers,
    EvenCheckers,
    Plus,
    Saltire,
    Star,
    Hash,
    Hexagon,
    Asterisk,
    Tripod,
    Triangles,
    /// The square, with weights that fall towards its sides.
    Gaussian,
}

impl Outline {
    /// Each with its letter after `N`, and its name.
    pub const ALL: [(Self, char, &'static str); 15] = [
        (Self::Square, 'M', "square"),
        (Self::Diamond, 'N', "diamond"),
        (Self::Disc, 'C', "disc"),
        (Self::Circle, '2', "circle"),
        (Self::Hexagon, 'H', "hexagon"),
        (Self::Gaussian, 'G', "Gaussian"),
        (Self::Plus, '+', "plus"),
        (Self::Saltire, 'X', "saltire"),
        (Self::Star, '*', "star"),
        (Self::Hash, '#', "hash"),
        (Self::OddCheckers, 'B', "odd checks"),
        (Self::EvenCheckers, 'D', "even checks"),
        (Self::Asterisk, 'A', "asterisk"),
        (Self::Tripod, '3', "tripod"),
        (Self::Triangles, 'L', "triangles"),
    ];

    /// `x` and `y` are within reach. This has the middle cell too, where the shape does.
    fn weight(self, range: i32, x: i32, y: i32) -> i32 {
        let (across, down) = (x.abs(), y.abs());
        i32::from(match self {
            Self::Square => true,
            Self::Diamond => across + down <= range,
            Self::Disc => x * x + y * y <= range * range + range,
            Self::Circle => x * x + y * y <= range * range,
            Self::OddCheckers => (x + y) % 2 != 0,
            Self::EvenCheckers => (x + y) % 2 == 0,
            Self::Plus => x == 0 || y == 0,
            Self::Saltire => across == down,
            Self::Star => x == 0 || y == 0 || across == down,
            Self::Hash => across == 1 || down == 1,
            Self::Hexagon => (x - y).abs() <= range,
            Self::Asterisk => x == 0 || y == 0 || x == y,
            Self::Tripod => x == 0 && y < 0 || y == 0 && x < 0 || x == y && x > 0,
            Self::Triangles => across <= 2 * range - if y < 0 { down - 1 } else { down },
            Self::Gaussian => return (range + 1 - across) * (range + 1 - down),
        })
    }
}

/// The shape of the cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tiles {
    Squares,
    Hexagons,
    /// Every other one is upside down, and so is its neighbourhood.
    Triangles,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Neighbourhood {
    Outline(Outline),
    /// Both have an entry for each cell of the square, in reading order.
    Custom {
        cells: Vec<bool>,
        tiles: Tiles,
    },
    Weighted {
        weights: Vec<i8>,
        /// What each state weighs. If it is empty, state 1 weighs 1 and the others nothing.
        states: Vec<u8>,
        tiles: Tiles,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    pub x: i32,
    pub y: i32,
    pub weight: i32,
}

impl Ranged {
    pub fn outline(&self) -> Option<Outline> {
        if let Neighbourhood::Outline(outline) = self.neighbourhood { Some(outline) } else { None }
    }

    pub fn tiles(&self) -> Tiles {
        use Outline::{Asterisk, Hexagon, Triangles, Tripod};
        match self.neighbourhood {
            Neighbourhood::Outline(Hexagon | Asterisk | Tripod) => Tiles::Hexagons,
            Neighbourhood::Outline(Triangles) => Tiles::Triangles,
            Neighbourhood::Outline(_) => Tiles::Squares,
            Neighbourhood::Custom { tiles, .. } | Neighbourhood::Weighted { tiles, .. } => tiles,
        }
    }

    /// How many columns away a neighbour can be. Triangles are half as wide as they are tall.
    pub fn reach(&self) -> u32 {
        self.range * if self.outline() == Some(Outline::Triangles) { 2 } else { 1 }
    }

    /// Whether this cell's neighbourhood is upside down.
    pub fn is_flipped_at(&self, cell: Point) -> bool {
        self.tiles() == Tiles::Triangles && (cell.x + cell.y) % 2 != 0
    }

    /// What a cell in `state` adds for each unit of its weight.
    #[inline]
    pub fn weight_of_state(&self, state: u8) -> i32 {
        match &self.neighbourhood {
            Neighbourhood::Weighted { states, .. } if !states.is_empty() => {
                states[usize::from(state)].into()
            }
            _ => (state == 1).into(),
        }
    }

    /// Whether the middle cell counts for itself.
    pub fn weighs_the_middle(&self) -> bool {
        matches!(
            self.neighbourhood,
            Neighbourhood::Weighted { .. } | Neighbourhood::Outline(Outline::Gaussian)
        )
    }

    /// The weight at an offset within reach, as if the middle cell counted wherever the shape has it.
    pub fn weight_with_middle(&self, x: i32, y: i32) -> i32 {
        let range = self.range as i32;
        let index = ((y + range) * (2 * range + 1) + x + range) as usize;
        match &self.neighbourhood {
            Neighbourhood::Outline(outline) => outline.weight(range, x, y),
            Neighbourhood::Custom { cells, .. } => cells[index].into(),
            Neighbourhood::Weighted { weights, .. } => weights[index].into(),
        }
    }

    /// Those of a cell that is not flipped.
    pub fn neighbours(&self) -> impl Iterator<Item = Neighbour> {
        let (range, reach) = (self.range as i32, self.reach() as i32);
        let row = move |y| {
            (-reach..=reach).map(move |x| Neighbour { x, y, weight: self.weight_with_middle(x, y) })
        };
        let counts =
            |it: &Neighbour| it.weight != 0 && ((it.x, it.y) != (0, 0) || self.weighs_the_middle());
        (-range..=range).flat_map(row).filter(counts)
    }

    pub fn highest_count(&self) -> i64 {
        let heaviest = (0..self.states).map(|state| self.weight_of_state(state as u8)).max();
        let positive = self.neighbours().map(|neighbour| i64::from(neighbour.weight.max(0)));
        positive.sum::<i64>() * i64::from(heaviest.unwrap_or(1))
    }

    pub(super) fn check_neighbourhood(&self) -> Result<()> {
        let range = self.range as i32;
        let starts_a_run = |x, y| {
            let weight = self.weight_with_middle(x, y);
            weight != 0 && (x == -range || self.weight_with_middle(x - 1, y) != weight)
        };
        let runs = || {
            (-range..=range)
                .map(|y| (-range..=range).filter(|&x| starts_a_run(x, y)).count())
                .sum::<usize>()
        };
        Err(Error::Invalid(match &self.neighbourhood {
            Neighbourhood::Outline(Outline::Gaussian) if self.range > LARGEST_GAUSSIAN => {
                format!(
                    "under NG the range R is from 1 to {LARGEST_GAUSSIAN}, as counts have 31 bits"
                )
            }
            Neighbourhood::Outline(_) => return Ok(()),
            Neighbourhood::Weighted { states, .. }
                if !states.is_empty() && states.len() != self.states.into() =>
            {
                format!("the weights of the states need a digit for each of the {}", self.states)
            }
            Neighbourhood::Weighted { states, .. } if states.first() > Some(&0) => {
                "the weight of state 0 must be 0: lifesoup does not count dead cells".into()
            }
            _ if runs() > MOST_RUNS => {
                format!(
                    "the rows of a neighbourhood may have {MOST_RUNS} runs of equal weights, not {}",
                    runs()
                )
            }
            _ => return Ok(()),
        }))
    }
}
