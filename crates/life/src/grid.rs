//! The board and what happens at its edges.

use lifesoup_base::{Error, Result, printable};

use super::{Point, Rect, Size};

/// The board. A bounded one lies around the origin: its top-left cell is (−⌊W/2⌋, −⌊H/2⌋).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grid {
    /// A torus: opposite edges are joined.
    Wrap(Size),
    /// Nothing ever lives beyond the edges.
    Dead(Size),
    /// No edges.
    Infinite,
}

/// A [`Grid`] without its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Edges {
    Wrap,
    Dead,
    Infinite,
}

impl Edges {
    pub fn around(self, size: Size) -> Grid {
        match self {
            Self::Wrap => Grid::Wrap(size),
            Self::Dead => Grid::Dead(size),
            Self::Infinite => Grid::Infinite,
        }
    }
}

/// A part of a rectangle, where it lies on the grid.
#[derive(Clone, Copy)]
pub struct Part {
    pub area: Rect,
    /// The way from there to its place in the rectangle, which on a torus may be far.
    pub shift: Point,
}

impl Part {
    /// Moves what lies on the grid as far as this part is from its place.
    pub fn in_place(self, area: Rect) -> Rect {
        area.moved(self.shift.x, self.shift.y)
    }
}

#[doc(hidden)]
impl Grid {
    /// As much of `area` as is within the edges, or as goes round a torus once.
    pub fn clip(self, area: Rect) -> Option<Rect> {
        let Rect { width, height, .. } = self.area();
        match self {
            Self::Wrap(_) => {
                Some(Rect { width: area.width.min(width), height: area.height.min(height), ..area })
            }
            _ => area.intersection(self.area()),
        }
    }

    /// The parts of the grid that `area` covers: up to four on a torus.
    pub fn parts_of(self, area: Rect) -> impl Iterator<Item = Part> {
        let whole = self.area();
        let area = if area == Rect::EVERYTHING { Some(whole) } else { self.clip(area) };
        let laps = if matches!(self, Self::Wrap(_)) { 2 } else { 1 };
        Rect { x: 0, y: 0, width: laps, height: laps }.points().filter_map(move |lap| {
            let (area, corner) = (area?, self.locate(area?.first())?);
            let at = corner.moved(-lap.x * whole.width, -lap.y * whole.height);
            let shift = area.first().moved(-at.x, -at.y);
            Some(Part { area: Rect { x: at.x, y: at.y, ..area }.intersection(whole)?, shift })
        })
    }

    #[inline]
    pub fn size(self) -> Option<Size> {
        match self {
            Self::Wrap(size) | Self::Dead(size) => Some(size),
            Self::Infinite => None,
        }
    }

    pub fn edges(self) -> Edges {
        match self {
            Self::Wrap(_) => Edges::Wrap,
            Self::Dead(_) => Edges::Dead,
            Self::Infinite => Edges::Infinite,
        }
    }

    #[inline]
    pub fn area(self) -> Rect {
        self.size().map_or(Rect::EVERYTHING, Size::centred)
    }

    /// The cell of this grid that `point` stands for; none beyond a dead edge.
    #[inline]
    pub fn locate(self, point: Point) -> Option<Point> {
        let area = self.area();
        match self {
            _ if area.contains(point) => Some(point),
            Self::Wrap(_) => Some(area.first().moved(
                (point.x - area.x).rem_euclid(area.width),
                (point.y - area.y).rem_euclid(area.height),
            )),
            _ => None,
        }
    }

    /// What Golly appends to a rule to name this grid, such as `:T640,480`.
    pub fn suffix(self) -> String {
        match self {
            Self::Wrap(size) => format!(":T{},{}", size.width, size.height),
            Self::Dead(size) => format!(":P{},{}", size.width, size.height),
            Self::Infinite => String::new(),
        }
    }

    /// Splits `B3/S23:T640,480` into the rule's text and the grid, if it names one.
    pub fn split_from_rule(text: &str) -> Result<(&str, Option<Self>)> {
        match text.split_once(':') {
            Some((rule, suffix)) => Ok((rule, Some(Self::from_suffix(suffix.trim())?))),
            None => Ok((text, None)),
        }
    }

    fn from_suffix(suffix: &str) -> Result<Self> {
        let shown = printable(suffix);
        let cure = "a torus is :T640,480 and a plane with dead edges is :P640,480";
        let malformed = || Error::Invalid(format!("':{shown}' names no grid: {cure}"));
        let refused = |kind| {
            Error::Unsupported(format!("':{shown}' is {kind}, which lifesoup does not run: {cure}"))
        };
        let (letter, sides) = suffix.split_at_checked(1).ok_or_else(malformed)?;
        let edges = match letter.to_ascii_uppercase().as_str() {
            "T" if sides.contains(['+', '-']) => return Err(refused("a shifted torus")),
            "T" => Edges::Wrap,
            "P" => Edges::Dead,
            "K" => return Err(refused("a Klein bottle")),
            "C" => return Err(refused("a cross-surface")),
            "S" => return Err(refused("a sphere")),
            _ => return Err(malformed()),
        };
        let (width, height) = sides.split_once(',').unwrap_or((sides, sides));
        match (width.trim().parse(), height.trim().parse()) {
            (Ok(0), Ok(0)) => Ok(Self::Infinite),
            (Ok(0), Ok(_)) | (Ok(_), Ok(0)) => Err(refused("an infinite strip")),
            (Ok(width), Ok(height)) => Ok(edges.around(Size::new(width, height)?)),
            _ => Err(malformed()),
        }
    }
}

impl std::fmt::Display for Grid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Wrap(size) => write!(f, "{size} torus"),
            Self::Dead(size) => write!(f, "{size} grid with dead edges"),
            Self::Infinite => write!(f, "infinite plane"),
        }
    }
}
