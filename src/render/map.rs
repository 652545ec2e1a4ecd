//! The map: the visible world in square blocks of cells, each one to two pixels wide or one cell.
//! Blocks are fixed to the plane, not to the screen, so a moving camera makes nothing shimmer.

use super::{Camera, Position};
use crate::{engine::gpu::Blocks, life::Point};

/// The glow is made from squares of this many texels a side, which must stay fixed to the plane too.
pub const GLOW_STEP: u32 = 4;

/// Texels around the screen, so that light from just outside it still falls in.
const MARGIN: i64 = 8;

/// A larger screen gets larger blocks, to keep within a storage buffer's usual 128 MiB.
pub const MAX_TEXELS: u64 = 11_000_000;
const MAX_SIDE: u32 = 8192;

/// A texel for each block.
pub type Map = Blocks;

impl Map {
    pub fn under(camera: &Camera) -> Self {
        let visible = camera.visible();
        let step = i64::from(GLOW_STEP);
        let mut level = (-camera.zoom.log2() - 1e-9).ceil().max(0.0) as u32;
        loop {
            let [first, last] =
                [visible.first(), visible.last()].map(|cell| [cell.x >> level, cell.y >> level]);
            let origin = first.map(|block| (block - MARGIN).div_euclid(step) * step);
            let size = [0, 1]
                .map(|i| ((last[i] + MARGIN - origin[i] + 1) as u32).next_multiple_of(GLOW_STEP));
            if size[0].max(size[1]) <= MAX_SIDE
                && u64::from(size[0]) * u64::from(size[1]) <= MAX_TEXELS
            {
                return Self { level, origin: Point::new(origin[0], origin[1]), size };
            }
            level += 1;
        }
    }

    pub fn block_side(&self) -> f64 {
        (1u64 << self.level) as f64
    }

    /// Where a place on the plane lies on the map, in texels.
    pub fn locate(&self, position: Position) -> [f32; 2] {
        position
            .from(Position::of(self.area().first()))
            .map(|cells| (cells / self.block_side()) as f32)
    }
}
