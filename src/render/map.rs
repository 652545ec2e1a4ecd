//! The map: the visible world in square blocks of cells, each one to two pixels wide or one cell.
//! Blocks are fixed to the plane, not to the screen, so a moving camera makes nothing shimmer.

use super::Position;
use crate::{
    engine::gpu::Blocks,
    life::{Point, Rect},
};

/// Texels around the screen, for the filters to reach into.
const MARGIN: i64 = 3;

/// A larger screen gets larger blocks, to keep within a storage buffer's usual 128 MiB.
const MAX_TEXELS: u64 = 11_000_000;
const MAX_SIDE: u32 = 8192;

/// A texel for each block.
pub type Map = Blocks;

impl Map {
    /// For cells that are seen at so many pixels a cell.
    pub fn for_view(area: Rect, zoom: f64) -> Self {
        let finest = (-zoom.log2() - 1e-9).ceil().max(0.0) as u32;
        let fits =
            |map: &Self| map.size[0].max(map.size[1]) <= MAX_SIDE && map.count() <= MAX_TEXELS;
        (finest..)
            .map(|level| Self::covering(area, level))
            .find(fits)
            .expect("large enough blocks cover anything in a few texels")
    }

    /// Its edges lie on a coarse lattice, so it stays the same while the camera moves a little.
    pub fn covering(area: Rect, level: u32) -> Self {
        let step = i64::from(Self::STEP);
        let [first, last] = [area.first(), area.last()].map(|at| [at.x >> level, at.y >> level]);
        let origin = first.map(|block| (block - MARGIN).div_euclid(step) * step);
        let size = [0, 1].map(|i| {
            let blocks = (last[i] + MARGIN - origin[i] + 1).min(1 << 30);
            (blocks as u32).next_multiple_of(Self::STEP)
        });
        Self { level, origin: Point::new(origin[0], origin[1]), size }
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

    /// The left, top, right and bottom of an area in texels; with none, the ends of the world.
    pub fn walls(&self, area: Option<Rect>) -> [f32; 4] {
        // Near enough that the way to it can be interpolated.
        const FAR: f32 = 1e6;
        let corners = area.map_or([[-FAR; 2], [FAR; 2]], |area| {
            [area.first(), area.last().moved(1, 1)].map(|cell| self.locate(Position::of(cell)))
        });
        bytemuck::cast::<_, [f32; 4]>(corners).map(|wall| wall.clamp(-FAR, FAR))
    }
}
