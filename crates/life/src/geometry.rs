//! Points, sizes and rectangles in Golly's coordinates: y grows downwards.

use std::{fmt, str::FromStr};

use lifesoup_base::{Error, Result, printable};
use serde::Serialize;

/// No pattern may start further than this from the origin, so sums of coordinates cannot overflow.
pub const MAX_COORDINATE: i64 = 1 << 60;

/// The position of a cell. Points sort in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    /// The row; it grows downwards.
    pub y: i64,
    /// The column.
    pub x: i64,
}

impl Point {
    /// The cell in column `x` of row `y`.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { y, x }
    }
}

#[doc(hidden)]
impl Point {
    pub const fn moved(self, dx: i64, dy: i64) -> Self {
        Self::new(self.x + dx, self.y + dy)
    }

    /// This point and the eight around it, in reading order.
    #[inline]
    pub fn with_neighbours(self) -> [Self; 9] {
        std::array::from_fn(|i| self.moved(i as i64 % 3 - 1, i as i64 / 3 - 1))
    }
}

/// The width and height of a grid or a soup, each from 1 to 2³⁰.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Size {
    #[doc(hidden)]
    pub width: u32,
    #[doc(hidden)]
    pub height: u32,
}

impl Size {
    /// Fails if a side is 0 or more than 2³⁰.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        if [width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            Ok(Self { width, height })
        } else {
            Err(Error::Invalid(format!(
                "{width}x{height} is no size: each side must be from 1 to {}",
                Self::MAX_SIDE
            )))
        }
    }
}

#[doc(hidden)]
impl Size {
    pub const MAX_SIDE: u32 = 1 << 30;

    pub const fn square(side: u32) -> Self {
        Self { width: side, height: side }
    }

    pub fn cells(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// Where a grid of this size lies: around the origin.
    #[inline]
    pub fn centred(self) -> Rect {
        let (width, height) = (i64::from(self.width), i64::from(self.height));
        Rect { x: -(width / 2), y: -(height / 2), width, height }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = Error;

    /// Reads `640x480`, `640` for a square, or `1080p`, `4k` or `8k`.
    fn from_str(text: &str) -> Result<Self> {
        let text = match text.to_ascii_lowercase().as_str() {
            "1080p" => "1920x1080",
            "4k" => "3840x2160",
            "8k" => "7680x4320",
            _ => text,
        };
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (width.trim().parse(), height.trim().parse()) {
            (Ok(width), Ok(height)) => Self::new(width, height),
            _ => Err(Error::Invalid(format!(
                "'{}' is no size: write it like 640x480, 4096 or 4k, each side from 1 to {}",
                printable(text),
                Self::MAX_SIDE
            ))),
        }
    }
}

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Rect {
    /// The leftmost column.
    pub x: i64,
    /// The top row.
    pub y: i64,
    /// The number of columns.
    pub width: i64,
    /// The number of rows.
    pub height: i64,
}

#[doc(hidden)]
impl Rect {
    /// Covers every cell that a pattern can start in or travel to.
    pub const EVERYTHING: Self = Self {
        x: -3 * MAX_COORDINATE,
        y: -3 * MAX_COORDINATE,
        width: 6 * MAX_COORDINATE,
        height: 6 * MAX_COORDINATE,
    };

    /// The rectangle with these top-left and bottom-right cells.
    pub fn spanning(first: Point, last: Point) -> Self {
        Self { x: first.x, y: first.y, width: last.x - first.x + 1, height: last.y - first.y + 1 }
    }

    /// The rectangle with any two opposite corners.
    pub fn between(a: Point, b: Point) -> Self {
        Self::spanning(a, a).union(Self::spanning(b, b))
    }

    pub fn cells(self) -> u64 {
        (self.width as u64).saturating_mul(self.height as u64)
    }

    pub fn first(self) -> Point {
        Point::new(self.x, self.y)
    }

    #[inline]
    pub fn last(self) -> Point {
        self.first().moved(self.width - 1, self.height - 1)
    }

    pub fn moved(self, dx: i64, dy: i64) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }

    pub fn grown(self, margin: i64) -> Self {
        Self::spanning(self.first().moved(-margin, -margin), self.last().moved(margin, margin))
    }

    #[inline]
    pub fn columns(self) -> std::ops::Range<i64> {
        self.x..self.x + self.width
    }

    #[inline]
    pub fn rows(self) -> std::ops::Range<i64> {
        self.y..self.y + self.height
    }

    #[inline]
    pub fn points(self) -> impl Iterator<Item = Point> {
        self.rows().flat_map(move |y| self.columns().map(move |x| Point::new(x, y)))
    }

    #[inline]
    pub fn contains(self, point: Point) -> bool {
        self.columns().contains(&point.x) && self.rows().contains(&point.y)
    }

    pub fn encloses(self, other: Self) -> bool {
        self.contains(other.first()) && self.contains(other.last())
    }

    pub fn union(self, other: Self) -> Self {
        let (a, b) = (self.last(), other.last());
        let first = Point::new(self.x.min(other.x), self.y.min(other.y));
        Self::spanning(first, Point::new(a.x.max(b.x), a.y.max(b.y)))
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let (a, b) = (self.last(), other.last());
        let first = Point::new(self.x.max(other.x), self.y.max(other.y));
        let last = Point::new(a.x.min(b.x), a.y.min(b.y));
        (first.x <= last.x && first.y <= last.y).then(|| Self::spanning(first, last))
    }
}
