//! Edits of a whole rectangle of cells. On a torus, a rectangle may reach round the edges.

use lifesoup_base::{Error, Result};

use super::{Grid, Pattern, Point, Rect, Size, Soup};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    Clockwise,
    Anticlockwise,
    LeftToRight,
    TopToBottom,
}

impl Turn {
    /// About the origin.
    pub fn apply(self, Point { x, y }: Point) -> Point {
        match self {
            Self::Clockwise => Point::new(-y, x),
            Self::Anticlockwise => Point::new(y, -x),
            Self::LeftToRight => Point::new(-x, y),
            Self::TopToBottom => Point::new(x, -y),
        }
    }

    fn inverse(self) -> Self {
        match self {
            Self::Clockwise => Self::Anticlockwise,
            Self::Anticlockwise => Self::Clockwise,
            flip => flip,
        }
    }
}

/// Takes the cells of one rectangle to another. Where they are dead, what was there stays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    pub from: Rect,
    pub to: Rect,
    turn: Option<Turn>,
}

impl Move {
    pub fn by(from: Rect, dx: i64, dy: i64) -> Self {
        Self { from, to: from.moved(dx, dy), turn: None }
    }

    /// About the middle, rounded so that the opposite turn brings it back.
    pub fn turning(from: Rect, turn: Turn) -> Self {
        let (Rect { width, height, .. }, shift) = (from, (from.width - from.height) / 2);
        let to = match turn {
            Turn::LeftToRight | Turn::TopToBottom => from,
            _ => Rect { width: height, height: width, ..from.moved(shift, -shift) },
        };
        Self { from, to, turn: Some(turn) }
    }

    pub fn inverse(self) -> Self {
        Self { from: self.to, to: self.from, turn: self.turn.map(Turn::inverse) }
    }

    /// What becomes of a step from one cell to another.
    pub fn turned(self, step: Point) -> Point {
        self.turn.map_or(step, |turn| turn.apply(step))
    }

    /// Where a cell goes.
    pub fn place(self, at: Point) -> Point {
        let offset = self.turned(at.moved(-self.from.x, -self.from.y));
        let far_corner = self.turned(Point::new(self.from.width - 1, self.from.height - 1));
        self.to.first().moved(offset.x - far_corner.x.min(0), offset.y - far_corner.y.min(0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RegionEdit {
    Clear(Rect),
    ClearOutside(Rect),
    /// Replaces the cells with a plain soup whose top-left cell is `corner`.
    Fill {
        corner: Point,
        soup: Soup,
    },
    Move(Move),
}

impl RegionEdit {
    pub fn filling(area: Rect, seed: u64, density: f64) -> Result<Self> {
        let side = |cells: i64| cells.try_into().unwrap_or(u32::MAX);
        let size = Size::new(side(area.width), side(area.height))
            .map_err(|_| Error::TooLarge("That is too large to fill: select less.".into()))?;
        Ok(Self::Fill { corner: area.first(), soup: Soup::plain(size, seed, density) })
    }

    /// The rectangle that has the result.
    pub fn area(self) -> Rect {
        match self {
            Self::Clear(area) | Self::ClearOutside(area) | Self::Move(Move { to: area, .. }) => {
                area
            }
            Self::Fill { corner, soup } => Rect { x: corner.x, y: corner.y, ..soup.size.centred() },
        }
    }

    /// Fails if cells would be lost over an edge, or land on each other.
    pub fn check(self, grid: Grid) -> Result<()> {
        let area = self.area();
        Pattern::check_reach_of(area)?;
        if grid.clip(area) != Some(area) {
            let cause =
                format!("The selection would not fit the {grid}: move it, or enlarge the grid.");
            return Err(Error::Invalid(cause));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_fills_its_rectangle_and_the_opposite_one_brings_it_back() {
        let from = Rect { x: -3, y: 7, width: 5, height: 2 };
        let clockwise = Move::turning(from, Turn::Clockwise);
        assert_eq!(clockwise.to, Rect { x: -2, y: 6, width: 2, height: 5 });
        assert_eq!(clockwise.place(from.first()), Point::new(-1, 6));
        assert_eq!(Move::turning(clockwise.to, Turn::Anticlockwise), clockwise.inverse());
        for turn in [Turn::Clockwise, Turn::Anticlockwise, Turn::LeftToRight, Turn::TopToBottom] {
            let there = Move::turning(from, turn);
            for at in from.points() {
                assert!(there.to.contains(there.place(at)));
                assert_eq!(there.inverse().place(there.place(at)), at);
            }
        }
    }
}
