//! The step kernels for Larger than Life. Each makes one generation a pass.

mod arithmetic;
mod sliding;
mod strips;
#[cfg(test)]
mod tests;

use lifesoup_gpu::{Source, shader_file};
use lifesoup_life::{
    Event,
    ranged::{Outline, Ranged, Tiles},
};

#[cfg(test)]
pub use self::strips::Tap;
pub use self::strips::table;
use super::{Shape, layout::Layout};

const TILE_HEIGHT: u32 = 256;

/// Bit-sliced code grows with each interval of counts.
const MOST_SLICED_INTERVALS: usize = 16;

/// How neighbours are counted. The first two are bit-sliced, and need the range to fit a halo.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    /// The square: the sums of columns slide down, and their sum slides along the row.
    Columns,
    /// The whole count slides down: it gains the shape's lower rim and loses the upper.
    Rims,
    /// A square at any range: the count slides down, by the cells at its corners.
    Square,
    /// A diamond at any range: the count slides down, and its sides along their diagonals.
    Diamond,
    /// Any neighbourhood: a weighted sum of prefix sums.
    Taps,
}

impl Method {
    pub fn of(rule: &Ranged) -> Self {
        let intervals = rule.birth.intervals().len().max(rule.survival.intervals().len());
        let can_slice = intervals <= MOST_SLICED_INTERVALS
            && !rule.weighs_the_middle()
            && rule.tiles() != Tiles::Triangles;
        match (rule.outline(), rule.range) {
            (Some(Outline::Square), ..=32) if can_slice => Self::Columns,
            (Some(Outline::Square), _) => Self::Square,
            (Some(Outline::Disc | Outline::Circle | Outline::Diamond), ..=16) | (_, ..=5)
                if can_slice =>
            {
                Self::Rims
            }
            (Some(Outline::Diamond), _) => Self::Diamond,
            _ => Self::Taps,
        }
    }

    pub fn steps_strips(self) -> bool {
        !matches!(self, Self::Columns | Self::Rims)
    }

    pub fn shape(self, rule: &Ranged) -> Shape {
        let halo = rule.range.next_power_of_two().max(8);
        match self {
            Self::Columns => Shape { words: 8, rows: 4, lanes: 64, halo },
            Self::Rims => Shape { words: 8, rows: 8, lanes: 64, halo },
            Self::Square | Self::Diamond => {
                Shape { words: 8, rows: TILE_HEIGHT, lanes: 256, halo: 8 }
            }
            Self::Taps => Shape { words: 8, rows: 8, lanes: 256, halo: 8 },
        }
    }

    pub fn layout(self, rule: &Ranged, planes: u32) -> Layout {
        let Shape { words, halo, .. } = self.shape(rule);
        Layout { words, halo, tile_height: TILE_HEIGHT, stack: 4, planes }
    }

    /// How many workgroups share a tile, each with a strip of its rows.
    pub fn strips(self, rule: &Ranged) -> u32 {
        if self.steps_strips() { TILE_HEIGHT / self.shape(rule).rows } else { 1 }
    }

    /// Roughly what a cell costs, in cell updates of Life. It comes from counts of instructions.
    pub fn cost(self, rule: &Ranged) -> u32 {
        let side = 2 * rule.range + 1;
        match self {
            Self::Columns => 6 + rule.range,
            Self::Rims => 4 + 3 * rule.range,
            Self::Square => 120,
            Self::Diamond => 250,
            Self::Taps if rule.outline().is_some() => 200 + 100 * side,
            Self::Taps => 200 + 25 * (side * side).min(8000),
        }
    }
}

/// The counts at which an interval starts, or has just ended, in rising order. The kernels count
/// the middle cell wherever the shape has it, so these do too.
fn thresholds(rule: &Ranged, event: Event) -> Vec<i32> {
    let is_added = event == Event::Survival && !rule.weighs_the_middle();
    let counts = rule.counts(event).moved(if is_added { rule.weight_with_middle(0, 0) } else { 0 });
    counts.intervals().iter().flat_map(|interval| [*interval.start(), interval.end() + 1]).collect()
}

pub fn step_source(rule: &Ranged, method: Method, layout: Layout, ragged: bool) -> Source {
    let common = layout
        .source()
        .number("STATES", rule.states.into())
        .number("ROWS", method.shape(rule).rows)
        .number("WORD_DIGITS", layout.words.ilog2())
        // A strip's kernel gains nothing from whole words, so one does for every grid.
        .flag("RAGGED", ragged || method.steps_strips())
        .code(shader_file!("engine/rows"))
        .code(shader_file!("engine/sleep"))
        .code(shader_file!("engine/tile"))
        .code(shader_file!("engine/ranged/states"));
    match method {
        Method::Columns | Method::Rims => sliding::source(common, rule, method, ragged),
        Method::Square | Method::Diamond | Method::Taps => strips::source(common, rule, method),
    }
}
