//! The drops of one generation. `shaders/engine/fall.wgsl` does the same integer arithmetic.

use super::{
    CYCLE, Chart, FALL_INTERVAL,
    chart::{Corner, corners_of},
    noise::Key,
};
use crate::{
    Cell, Point, Rect, Rule,
    hash::{PHI, ROOT_2, mix},
};

/// The side of a block. A drop is one block, or under a rule of long range a disc of them.
pub const BLOCK: i64 = 8;

/// A cycle, in the units of a chart.
const WHOLE_CYCLE: u32 = 1 << 16;

/// A drop comes early or late by up to so much, so that a front is rain and not a line.
const SCATTER: u32 = 2 * 255;

/// A byte for each row of a block, with the first column in the lowest bit.
const ROUND: u64 = 0x3c7e_ffff_ffff_7e3c;
const GLIDER: u64 = 0x07_04_02;

/// A fall reduced to integers.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct FallField {
    /// The grid's top-left cell, where block (0, 0) starts.
    pub first: [i32; 2],
    /// The block of the first glider.
    pub middle: [i32; 2],
    /// The base-2 logarithm of the blocks along a square of the chart, and the squares in a row.
    pub shift: u32,
    pub columns: u32,
    /// For when each block's drop comes, which never changes, and for its cells.
    pub place_key: u32,
    pub cell_key: u32,
    /// The times that have come.
    pub start: u32,
    pub window: u32,
    pub two_colours: u32,
    /// How many blocks are kept clear around the first glider.
    pub clearing: i32,
    /// The blocks across a drop, less one: its lowest bits are ones.
    pub drop_mask: u32,
    /// If it is not 0, the density everywhere, in 256ths. The chart's is then not used.
    pub even_density: u32,
}

#[derive(Clone, Copy)]
pub struct Fall<'a> {
    chart: &'a Chart,
    pub field: FallField,
}

/// What replaces the cells of a block.
pub struct Drop {
    corner: Point,
    /// As in [`ROUND`].
    bits: u64,
    state: u8,
}

impl Drop {
    /// Some of it may be off the grid.
    #[inline]
    pub fn area(&self) -> Rect {
        Rect { x: self.corner.x, y: self.corner.y, width: BLOCK, height: BLOCK }
    }

    /// Of a cell in its area.
    #[inline]
    pub fn state(&self, at: Point) -> u8 {
        let bit = BLOCK * (at.y - self.corner.y) + at.x - self.corner.x;
        self.state * (self.bits >> bit & 1) as u8
    }

    /// All 64, dead or alive.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.area().points().map(|at| Cell { at, state: self.state(at) })
    }
}

impl Chart {
    /// The fall of a generation in which this chart holds.
    pub fn fall(&self, rule: &Rule, generation: u64) -> Fall<'_> {
        let (first, key) = (self.size.centred().first(), Key(1).and(self.weather.seed));
        let units = |generations: u64| (generations * u64::from(WHOLE_CYCLE) / CYCLE) as u32;
        let field = FallField {
            first: [first.x as i32, first.y as i32],
            middle: [first.x, first.y].map(|cell| (-cell / BLOCK) as i32),
            shift: (self.spacing / BLOCK as u32).ilog2(),
            columns: self.columns as u32,
            place_key: key.0,
            cell_key: key.and(generation).0,
            start: units(generation % CYCLE),
            window: units(FALL_INTERVAL),
            two_colours: rule.has_two_colours().into(),
            clearing: (self.size.width.min(self.size.height) / 64).min(7) as i32
                * i32::from(rule.ranged().is_none()),
            drop_mask: rule.drop_side() / BLOCK as u32 - 1,
            // Under a long range, only a narrow band of densities comes to anything.
            even_density: rule
                .ranged()
                .map_or(0, |_| ((256.0 * self.weather.density).round() as u32).max(1)),
        };
        Fall { chart: self, field }
    }

    /// A fall on every block at once, which makes a soup of islands. The chart is that of generation 0.
    pub fn flood(&self, rule: &Rule) -> Fall<'_> {
        let fall = self.fall(rule, 0);
        Fall { field: FallField { window: WHOLE_CYCLE, drop_mask: 0, ..fall.field }, ..fall }
    }
}

impl Fall<'_> {
    /// Parts of the grid outside which nothing falls. They are made of whole blocks, or end at an edge.
    pub fn areas(&self) -> impl Iterator<Item = Rect> {
        let (Chart { columns, squares, .. }, grid) = (self.chart, self.chart.size.centred());
        let (FallField { start, window, .. }, side) = (self.field, i64::from(self.chart.spacing));
        squares.iter().enumerate().filter_map(move |(index, times)| {
            let since_first = (start + window + SCATTER).wrapping_sub(times.first.into());
            if since_first % WHOLE_CYCLE > u32::from(times.span) + window + 2 * SCATTER {
                return None;
            }
            let [x, y] = [index % columns, index / columns].map(|square| square as i64 * side);
            // A drop falls when its top-left block is due.
            let side = side.max(BLOCK * i64::from(self.field.drop_mask + 1));
            Rect { x: grid.x + x, y: grid.y + y, width: side, height: side }.intersection(grid)
        })
    }

    /// The drops that touch a part of the grid.
    pub fn drops_on(&self, area: Rect) -> impl Iterator<Item = Drop> {
        let first = self.chart.size.centred().first();
        let block_of =
            |cell: Point| Point::new((cell.x - first.x) / BLOCK, (cell.y - first.y) / BLOCK);
        let blocks = Rect::spanning(block_of(area.first()), block_of(area.last()));
        blocks.points().filter_map(|block| self.drop_on(block.x as u32, block.y as u32))
    }

    #[inline(always)]
    fn drop_on(&self, x: u32, y: u32) -> Option<Drop> {
        let FallField { shift, start, window, drop_mask, .. } = self.field;
        let ([own_x, own_y], [x, y]) = ([x, y], [x & !drop_mask, y & !drop_mask]);
        let [dx, dy] = [own_x - x, own_y - y].map(|inside| (2 * inside).abs_diff(drop_mask));
        if dx * dx + dy * dy > (drop_mask + 1).pow(2) {
            return None;
        }
        let Chart { corners, columns, .. } = self.chart;
        let corners = corners_of(corners, *columns, (x >> shift) as usize, (y >> shift) as usize);
        let [across, down] =
            [x, y].map(|block| (((block % (1 << shift)) * 256 + 128) >> shift) as i32);
        let blend = |value: &dyn Fn(Corner) -> i32| {
            let between = |from: i32, to: i32, share: i32| from + (((to - from) * share) >> 8);
            let [a, b, c, d] = corners.map(value);
            between(between(a, b, across), between(c, d, across), down) as u32
        };

        let luck_at = |x: u32, y: u32| {
            mix(mix(x.wrapping_mul(PHI) ^ self.field.place_key) ^ y.wrapping_mul(ROOT_2))
        };
        let luck = luck_at(x, y);
        let scatter = (2 * (luck % 256 + (luck >> 8) % 256)).wrapping_sub(SCATTER);
        let time = blend(&|corner| corner.after(corners[0])).wrapping_add(corners[0].time.into());
        let wait = time.wrapping_add(scatter).wrapping_sub(start) % WHOLE_CYCLE;
        if wait >= window {
            return None;
        }

        let (x, y, luck) = (own_x, own_y, luck_at(own_x, own_y));
        let thickness = if window == WHOLE_CYCLE { thickness_of_flood(wait) } else { 256 };
        let density = match self.field.even_density {
            0 => (blend(&|corner| corner.density.into()) * thickness) >> 8,
            even => even,
        };
        let sixteenths = ((density + (luck >> 16) % 16) / 16).min(15);
        let bits = random_bits(luck ^ self.field.cell_key, sixteenths);
        let is_second =
            self.field.two_colours != 0 && blend(&|corner| corner.colour.into()) > luck >> 24;
        let [left, top] = self.field.first.map(i64::from);
        Some(Drop {
            corner: Point::new(left + BLOCK * i64::from(x), top + BLOCK * i64::from(y)),
            bits: match (window, drop_mask) {
                (WHOLE_CYCLE, _) => self.cleared(bits, x, y),
                (_, 0) => bits & ROUND,
                _ => bits,
            },
            state: 1 + u8::from(is_second),
        })
    }

    /// The flood has a glider in the middle, and open ground ahead of it.
    fn cleared(&self, bits: u64, x: u32, y: u32) -> u64 {
        let FallField { middle, clearing, .. } = self.field;
        let offset = [x as i32 - middle[0], y as i32 - middle[1]];
        let [dx, dy] = offset.map(|blocks| (blocks - clearing / 4).clamp(-clearing, clearing));
        match offset {
            [0, 0] if clearing > 0 => GLIDER,
            _ if dx * dx + dy * dy < clearing * clearing => 0,
            _ => bits,
        }
    }
}

/// In 256ths. The flood is thick just behind the fronts, where the `wait` for the next drop is longest.
/// Elsewhere it is thin and soon burns out, so the world has its shape from the start.
fn thickness_of_flood(wait: u32) -> u32 {
    let eighth_power = (0..3).fold(wait >> 8, |share, _| (share * share) >> 8);
    36 + ((220 * eighth_power) >> 8)
}

/// Each binary digit of the density, from the last, halves the share of ones or of zeros.
fn random_bits(mut state: u32, sixteenths: u32) -> u64 {
    let mut next = || {
        state = mix(state.wrapping_add(PHI));
        u64::from(state)
    };
    (0..4).fold(0, |bits, digit| {
        let random = next() | next() << 32;
        if sixteenths >> digit & 1 == 1 { bits | random } else { bits & random }
    })
}
