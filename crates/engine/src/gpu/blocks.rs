//! The blocks of cells that a picture is made of, and where the tiles lie among them.

use lifesoup_life::{Family, Grid, Point, Rect, Rule};

use super::{Detail, atlas::Atlas, layout::Layout};

/// More than a picture can show, and few enough for one buffer.
const MAX_INSTANCES: usize = 6 << 20;

/// A very thin torus is repeated no more often than this in each direction.
const MAX_REPEATS: i64 = 128;

/// The same where every cell counts. It fills a band of a census even with a torus of one cell.
const MAX_EXACT_REPEATS: i64 = 640;

/// Blocks above this level all behave alike: each is far larger than a tile.
pub(super) const HIGHEST_LEVEL: u32 = 20;

/// Texels around the screen, for the filters to reach into.
const MARGIN: i64 = 3;

/// A larger screen gets larger blocks, to keep within a storage buffer's usual 128 MiB.
const MAX_TEXELS: u64 = 11_000_000;
const MAX_SIDE: u32 = 8192;

/// A rectangle of square blocks of cells, each of which gets a bin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blocks {
    /// A block's side is 2^level cells.
    pub level: u32,
    /// The top-left block.
    pub origin: Point,
    /// Multiples of [`Self::STEP`].
    pub size: [u32; 2],
}

impl Blocks {
    /// The side of a patch in `shaders/gather.wgsl` is at most so many blocks.
    pub const STEP: u32 = 32;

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

    /// The cells under them.
    pub fn area(&self) -> Rect {
        let [width, height] = self.size.map(|side| i64::from(side) << self.level);
        Rect { x: self.origin.x << self.level, y: self.origin.y << self.level, width, height }
    }

    pub fn count(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }
}

/// What a bin is. `shaders/gather.wgsl` tells what each holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bin {
    Cell,
    Narrow,
    Wide,
}

impl Bin {
    pub fn at(level: u32, rule: &Rule) -> Self {
        match level {
            0 => Self::Cell,
            // Above that, a count may not fit in half a word.
            1..=7 if rule.family != Family::Immigration => Self::Narrow,
            _ => Self::Wide,
        }
    }

    pub fn bytes(self) -> u64 {
        match self {
            Self::Cell => 1,
            Self::Narrow => 4,
            Self::Wide => 12,
        }
    }
}

/// The columns and rows that the kernel counts as one. They must lie in the same block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grain {
    pub columns: u32,
    pub rows: u32,
}

impl Grain {
    pub fn at(level: u32, layout: Layout) -> Self {
        let rows = 1 << level.min(3);
        Self { columns: rows.min(layout.words), rows }
    }
}

/// `Instance` in `shaders/gather.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Instance {
    pub slot: u32,
    pub block_x: i32,
    pub block_y: i32,
    pub indent_x: u32,
    pub indent_y: u32,
}

/// The tiles under some blocks. Each is moved up and left to a whole grain, so by less than a block.
pub(super) fn instances(atlas: &Atlas, blocks: Blocks, detail: Detail) -> Vec<Instance> {
    let repeats = if detail == Detail::Exact { MAX_EXACT_REPEATS } else { MAX_REPEATS };
    let (grid, grain) = (atlas.tiling.grid.area(), Grain::at(blocks.level, atlas.layout));
    let view = blocks.area();
    let view = Rect::spanning(view.first(), view.last().moved(7, 7));
    // Which copies of the grid are in view, with the grid itself at (0, 0).
    let copies = |first: i64, last: i64, start: i64, length: i64| {
        let [first, last] = [first, last].map(|cell| (cell - start).div_euclid(length));
        let middle = first.midpoint(last);
        match atlas.tiling.grid {
            Grid::Wrap(_) => first.max(middle - repeats / 2)..=last.min(middle + repeats / 2),
            _ => 0..=0,
        }
    };
    let indent = |cell: i64, grain: u32| {
        let side = 1i64 << blocks.level;
        let rest = (side - cell.rem_euclid(side)).min(1 << HIGHEST_LEVEL);
        (side.min(1 << HIGHEST_LEVEL) - rest) as u32 / grain * grain
    };
    let mut instances = Vec::new();
    for down in copies(view.y, view.last().y, grid.y, grid.height) {
        for across in copies(view.x, view.last().x, grid.x, grid.width) {
            let (dx, dy) = (across * grid.width, down * grid.height);
            let tiles = atlas.tiles_under(Rect { x: view.x - dx, y: view.y - dy, ..view });
            instances.extend(tiles.into_iter().map(|tile| {
                let corner = atlas.tiling.area_of(tile).first().moved(dx, dy);
                Instance {
                    slot: atlas.directory.slot_of(tile),
                    block_x: ((corner.x >> blocks.level) - blocks.origin.x) as i32,
                    block_y: ((corner.y >> blocks.level) - blocks.origin.y) as i32,
                    indent_x: indent(corner.x, grain.columns),
                    indent_y: indent(corner.y, grain.rows),
                }
            }));
        }
    }
    instances.truncate(MAX_INSTANCES);
    instances
}
