//! The CPU's side of `shaders/cells.wgsl`, which draws the layout.

use super::source::{Source, shader_file};
use crate::{
    engine::tiling::Tiling,
    life::{Grid, Point},
};

pub type Texel = [u32; 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Positions kept free at each end of a texel; a multiple of four.
    pub halo: u32,
    pub tile_height: u32,
    pub planes: u32,
}

impl Layout {
    pub fn tile_width(self) -> u32 {
        128 - 2 * self.halo
    }

    pub fn tile_cells(self) -> u64 {
        u64::from(self.tile_width() * self.tile_height)
    }

    pub fn texels_per_tile(self) -> u32 {
        self.tile_height * self.planes
    }

    pub fn tiling(self, grid: Grid) -> Tiling {
        Tiling::new(grid, self.tile_width(), self.tile_height, 4)
    }

    /// The start of every shader that touches cells.
    pub fn source(self) -> Source {
        Source::default()
            .number("HALO", self.halo)
            .number("TILE_HEIGHT", self.tile_height)
            .number("PLANES", self.planes)
            .code(shader_file!("cells"))
    }

    /// The texel for a row of a tile, given with column 0 in the lowest bit.
    pub fn pack(self, columns: u128) -> Texel {
        let positions = columns << (2 * self.halo) >> self.halo;
        std::array::from_fn(|component| {
            let half = |shift: usize| every_fourth_bit((positions >> (shift + component)) as u64);
            half(0) | half(64) << 16
        })
    }

    pub fn unpack(self, texel: Texel) -> u128 {
        let spread = |word: u32| {
            u128::from(to_every_fourth_bit(word))
                | u128::from(to_every_fourth_bit(word >> 16)) << 64
        };
        (0..4).fold(0, |all, component| all | spread(texel[component]) << component) >> self.halo
    }
}

/// Where sixteen bits lie as they are spread out, with the shift that leads to the next stage.
const STAGES: [(u64, u32); 5] = [
    (0xffff, 24),
    (0x0000_00ff_0000_00ff, 12),
    (0x000f_000f_000f_000f, 6),
    (0x0303_0303_0303_0303, 3),
    (0x1111_1111_1111_1111, 0),
];

fn every_fourth_bit(word: u64) -> u32 {
    STAGES.iter().rev().fold(word, |word, (mask, shift)| (word | word >> shift) & mask) as u32
}

fn to_every_fourth_bit(word: u32) -> u64 {
    STAGES.iter().fold(word.into(), |word: u64, (mask, shift)| word & mask | (word & mask) << shift)
}

/// `Tile` in `shaders/cells.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct TileEntry {
    pub around: [u32; 9],
    pub left: u32,
    pub right: u32,
    pub top: u32,
    pub bottom: u32,
    pub west_gap: u32,
    pub east_gap: u32,
    pub north_gap: u32,
    pub south_gap: u32,
    pub x: [u32; 2],
    pub y: [u32; 2],
}

impl TileEntry {
    pub fn new(tiling: &Tiling, tile: Point, slot_of: impl Fn(Point) -> u32) -> Self {
        let (across, down) = (tiling.across.span(tile.x), tiling.down.span(tile.y));
        let corner = tiling.area_of(tile).first();
        let halves = |wide: i64| [wide as u32, (wide >> 32) as u32];
        Self {
            around: tiling.around(tile).map(|neighbour| neighbour.map_or(0, &slot_of)),
            left: across.start,
            right: across.end,
            top: down.start,
            bottom: down.end,
            west_gap: tiling.across.gap_before(tile.x),
            east_gap: tiling.across.gap_after(tile.x),
            north_gap: tiling.down.gap_before(tile.y),
            south_gap: tiling.down.gap_after(tile.y),
            x: halves(corner.x),
            y: halves(corner.y),
        }
    }
}
