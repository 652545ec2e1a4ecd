//! Edits of a whole rectangle of cells. On a torus, a rectangle may reach round the edges.

use lifesoup_base::{Error, Result};

use super::{Cell, Grid, Pattern, Point, Rect, Rule, Size, Soup};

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
}

/// Takes the cells of one rectangle to another. Where they are dead, what was there stays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    pub from: Rect,
    pub to: Rect,
    /// What becomes of a step to the right, and of one down.
    axes: [Point; 2],
}

const UPRIGHT: [Point; 2] = [Point::new(1, 0), Point::new(0, 1)];

impl Move {
    pub fn by(from: Rect, dx: i64, dy: i64) -> Self {
        Self { from, to: from.moved(dx, dy), axes: UPRIGHT }
    }

    /// About the middle, rounded so that the opposite turn brings it back.
    pub fn turning(from: Rect, turn: Turn) -> Self {
        let (Rect { width, height, .. }, shift) = (from, (from.width - from.height) / 2);
        let to = match turn {
            Turn::LeftToRight | Turn::TopToBottom => from,
            _ => Rect { width: height, height: width, ..from.moved(shift, -shift) },
        };
        Self { from, to, axes: UPRIGHT.map(|step| turn.apply(step)) }
    }

    /// None unless the axes are those of a turn or a flip, which takes `from` onto all of `to`.
    pub fn new(from: Rect, to: Rect, axes: [Point; 2]) -> Option<Self> {
        let [right, down] = axes.map(|step| [step.x, step.y].map(i64::unsigned_abs));
        let sides = match (right, down) {
            ([1, 0], [0, 1]) => (from.width, from.height),
            ([0, 1], [1, 0]) => (from.height, from.width),
            _ => return None,
        };
        (sides == (to.width, to.height)).then_some(Self { from, to, axes })
    }

    pub fn axes(self) -> [Point; 2] {
        self.axes
    }

    pub fn inverse(self) -> Self {
        let [right, down] = self.axes;
        let axes = [Point::new(right.x, down.x), Point::new(right.y, down.y)];
        Self { from: self.to, to: self.from, axes }
    }

    /// Both as one. `next` must start where this ends.
    pub fn then(self, next: Self) -> Self {
        Self { from: self.from, to: next.to, axes: self.axes.map(|step| next.turned(step)) }
    }

    /// What becomes of a step from one cell to another.
    pub fn turned(self, step: Point) -> Point {
        let [right, down] = self.axes;
        Point::new(step.x * right.x + step.y * down.x, step.x * right.y + step.y * down.y)
    }

    /// Where a rectangle goes.
    pub fn place_area(self, area: Rect) -> Rect {
        Rect::between(self.place(area.first()), self.place(area.last()))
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

    /// What it makes of these cells, one by one. It must have passed [`Self::check`].
    pub fn applied_to(self, before: &Pattern, grid: Grid, rule: &Rule) -> Pattern {
        let source = if let Self::Move(way) = self { way.from } else { self.area() };
        let parts = Vec::from_iter(grid.parts_of(source));
        let place_in_source = |at: Point| {
            let part = parts.iter().find(|part| part.area.contains(at))?;
            Some(at.moved(part.shift.x, part.shift.y))
        };
        let keeps_inside = matches!(self, Self::ClearOutside(_));
        let mut after = Pattern::of(
            before.cells().filter(|cell| place_in_source(cell.at).is_some() == keeps_inside),
        );
        let mut put = |at, state| grid.locate(at).into_iter().for_each(|at| after.put(at, state));
        match self {
            Self::Clear(_) | Self::ClearOutside(_) => {}
            Self::Fill { soup, .. } => {
                let (field, places) = (soup.field(rule), soup.size.centred().points());
                source.points().zip(places).for_each(|(at, own)| put(at, field.state(own)));
            }
            Self::Move(way) => {
                for Cell { at, state } in before.cells() {
                    place_in_source(at).into_iter().for_each(|at| put(way.place(at), state));
                }
            }
        }
        after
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
                let next = Move::turning(there.to, Turn::Clockwise);
                assert_eq!(there.then(next).place(at), next.place(there.place(at)));
                assert_eq!(there.then(next).inverse().place(next.place(there.place(at))), at);
            }
        }
    }
}
