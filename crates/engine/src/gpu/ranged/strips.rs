//! The constants and the table of `shaders/engine/ranged/strip.wgsl`.

use lifesoup_gpu::{Source, shader_file};
use lifesoup_life::{
    Event,
    ranged::{Outline, Ranged, Tiles},
};

use super::{Method, thresholds};

/// Of the 16 KiB of workgroup memory that every GPU has. The rest is for the tiles and the results.
const STAGE_BYTES: u32 = 11 << 10;

/// `Tap` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Tap {
    pub x: i32,
    pub y: i32,
    pub upright: i32,
    pub flipped: i32,
}

/// What is summed along a row: `SUM` in the shader. Each makes the taps of some shapes few.
#[derive(Clone, Copy)]
enum Sum {
    Plain,
    /// Every other cell.
    Alternate,
    /// The sum of the plain sums.
    Twice,
}

impl Sum {
    fn of(rule: &Ranged) -> Self {
        match rule.outline() {
            Some(Outline::OddCheckers | Outline::EvenCheckers) => Self::Alternate,
            Some(Outline::Gaussian) => Self::Twice,
            _ => Self::Plain,
        }
    }

    /// The finite difference that undoes it.
    fn difference(self, x: i32, weight: impl Fn(i32) -> i32) -> i32 {
        match self {
            Self::Plain => weight(x - 1) - weight(x),
            Self::Alternate => weight(x - 2) - weight(x),
            Self::Twice => weight(x - 1) - 2 * weight(x) + weight(x + 1),
        }
    }
}

/// From the top row to the bottom one. The last is below them all, and ends the list.
fn taps(rule: &Ranged) -> Vec<Tap> {
    let (range, reach, sum) = (rule.range as i32, rule.reach() as i32, Sum::of(rule));
    let tap = |x, y| {
        sum.difference(x, |x: i32| if x.abs() <= reach { rule.weight_with_middle(x, y) } else { 0 })
    };
    let flip = if rule.tiles() == Tiles::Triangles { -1 } else { 1 };
    let row = |y| {
        (-reach - 1..=reach + 2).map(move |x| Tap {
            x,
            y,
            upright: tap(x, y),
            flipped: tap(x, flip * y),
        })
    };
    let end = Tap { x: 0, y: i32::MAX, upright: 0, flipped: 0 };
    (-range..=range)
        .flat_map(row)
        .filter(|tap| (tap.upright, tap.flipped) != (0, 0))
        .chain([end])
        .collect()
}

/// The length of each list of thresholds is 2 to this power, for a binary search.
fn threshold_digits(rule: &Ranged) -> u32 {
    let longest = thresholds(rule, Event::Birth).len().max(thresholds(rule, Event::Survival).len());
    (longest + 1).next_power_of_two().ilog2().max(1)
}

/// The bytes of `Table` in the shader.
pub fn table(rule: &Ranged) -> Vec<u8> {
    let mut numbers = Vec::new();
    for event in [Event::Birth, Event::Survival] {
        let padded = thresholds(rule, event).into_iter().chain(std::iter::repeat(i32::MAX));
        numbers.extend(padded.take(1 << threshold_digits(rule)));
    }
    numbers.extend(bytemuck::cast_slice::<_, i32>(&taps(rule)));
    bytemuck::cast_slice(&numbers).to_vec()
}

pub fn source(common: Source, rule: &Ranged, method: Method) -> Source {
    let margin = rule.reach() + 2;
    // At an edge of the grid, two tiles in a row may be only half full.
    let steps = rule.reach().div_ceil(240) + u32::from(rule.reach() > 104);
    let heaviest = (0..rule.states).map(|state| rule.weight_of_state(state as u8)).max();
    let weight_digits = super::arithmetic::digits_for(heaviest.unwrap_or(1) as u32) as u32;
    let source = common
        .number("RANGE", rule.range)
        .number("MARGIN", margin)
        .number("STEPS", steps)
        .number("THRESHOLD_DIGITS", threshold_digits(rule))
        // The square stages 4 windows for a row, and the diamond 16.
        .number("RESULT_ROWS", if method == Method::Square { 32 } else { 8 })
        .code(&counted_cells(rule, weight_digits))
        .code(shader_file!("engine/ranged/strip"));
    let lines = shader_file!("engine/ranged/lines");
    match method {
        Method::Square => source.code(lines).code(shader_file!("engine/ranged/square")),
        Method::Diamond => source.code(lines).code(shader_file!("engine/ranged/diamond")),
        _ => {
            let stage_words = (256 + 2 * margin).div_ceil(32);
            source
                .number("STAGE_WORDS", stage_words)
                // Each word is kept twice, once with its sum.
                .number("STAGE_ROWS", (STAGE_BYTES / (12 * stage_words)).min(32))
                .number("SUM", Sum::of(rule) as u32)
                .number("WEIGHT_DIGITS", weight_digits)
                .code(shader_file!("engine/ranged/taps"))
        }
    }
}

/// WGSL for the cells whose state's weight has a 1 in some binary digit.
fn counted_cells(rule: &Ranged, digits: u32) -> String {
    let mut text =
        "fn counted_cells(states: States, digit: u32) -> Texel {\n    var cells = Texel();\n"
            .to_owned();
    for digit in 0..digits {
        for state in
            (0..rule.states).filter(|&state| rule.weight_of_state(state as u8) >> digit & 1 == 1)
        {
            text += &format!(
                "    cells |= select(Texel(), cells_in_state(states, {state}u), digit == {digit}u);\n"
            );
        }
    }
    text + "    return cells;\n}"
}
