//! The blocks of cells that a picture is made of, and where the tiles lie among them.

use lifesoup_life::{Grid, Rect};
use lifesoup_map::{Detail, Map};

use super::{atlas::Atlas, layout::Layout};

/// More than a picture can show, and few enough for one buffer.
const MAX_INSTANCES: usize = 6 << 20;

/// A very thin torus is repeated no more often than this in each direction.
const MAX_REPEATS: i64 = 128;

/// The same where every cell counts. It fills a band of a census even with a torus of one cell.
const MAX_EXACT_REPEATS: i64 = 640;

/// Blocks above this level all behave alike: each is far larger than a tile.
pub(super) const HIGHEST_LEVEL: u32 = 20;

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

/// `Instance` in `shaders/engine/gather.wgsl`.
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
pub(super) fn instances(atlas: &Atlas, blocks: Map, detail: Detail) -> Vec<Instance> {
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
