//! Counts the cells under each texel of a picture, with `shaders/gather.wgsl`.

use super::{
    GpuEngine,
    atlas::Atlas,
    batch::Order,
    kernel::Kernel,
    layout::Layout,
    stepper::{Preview, tiles_per_dispatch},
};
use crate::{
    gpu::Binding,
    life::{Grid, Point, Rect},
};

/// Gathering a cell costs about this many cell updates.
const COST_OF_A_CELL: f64 = 32.0;

/// More than a picture can show, and few enough for one buffer.
const MAX_INSTANCES: usize = 6 << 20;

/// A very thin torus is repeated no more often than this in each direction.
const MAX_REPEATS: i64 = 128;

/// Blocks above this level all behave alike: each is far larger than a tile.
const HIGHEST_LEVEL: u32 = 20;

/// The size of `Bin` in the shaders.
pub const BIN_BYTES: u64 = 12;

/// A rectangle of square blocks of cells, each of which gets a bin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blocks {
    /// A block's side is 2^level cells.
    pub level: u32,
    /// The top-left block.
    pub origin: Point,
    pub size: [u32; 2],
}

impl Blocks {
    /// The cells under them.
    pub fn area(&self) -> Rect {
        let [width, height] = self.size.map(|side| i64::from(side) << self.level);
        Rect { x: self.origin.x << self.level, y: self.origin.y << self.level, width, height }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Exact,
    /// The oscillators in sleeping tiles may be in any phase, which saves stepping them.
    SleepersStill,
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Instance {
    pub slot: u32,
    pub block_x: i32,
    pub block_y: i32,
    pub first_width: u32,
    pub first_height: u32,
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Gathering {
    pub size: [u32; 2],
    pub level: u32,
    pub unused: u32,
}

/// The tiles in one view of one grid.
struct View {
    blocks: Blocks,
    grid: Grid,
    layout: Layout,
    gathering: wgpu::Buffer,
    instances: wgpu::Buffer,
    count: u32,
    /// Each once.
    slots: Vec<u32>,
}

/// It keeps the list of the tiles in view from one frame to the next.
#[derive(Default)]
pub struct Gatherer {
    view: Option<View>,
}

impl Gatherer {
    /// Whether [`Self::record`] can do without waiting for a kernel. All levels are started, so
    /// that zooming finds them ready.
    pub fn is_compiled(engine: &GpuEngine, level: u32) -> bool {
        let Atlas { gpu, layout, .. } = &engine.atlas;
        let is_ready = gpu.is_compiled(&kernel(*layout, level));
        gpu.are_compiled((0..=3).map(|level| kernel(*layout, level)));
        is_ready
    }

    /// Puts the counts of the engine's present generation into `bins`.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        engine: &mut GpuEngine,
        blocks: Blocks,
        detail: Detail,
        bins: &wgpu::Buffer,
    ) {
        encoder.clear_buffer(bins, 0, Some(BIN_BYTES * u64::from(blocks.size[0] * blocks.size[1])));
        let (ahead, length) = (engine.generations_put_off(), engine.depth());
        // Empty space that flashes is an oscillator too.
        let exact = detail == Detail::Exact || engine.rule().strobes();
        let GpuEngine { atlas, batches, stepper, .. } = engine;
        let Some(view) = self.view(atlas, blocks) else { return };

        let gpu = &atlas.gpu;
        let group = gpu.group(&[
            Binding::Uniform(&view.gathering),
            Binding::Read(&view.instances),
            Binding::Write(bins),
        ]);
        let most = tiles_per_dispatch(atlas, COST_OF_A_CELL * atlas.layout.tile_cells() as f64);
        let batch_from = |first: u32| {
            let count = most.min((view.count - first) as usize) as u32;
            batches.range(first..first + count, Order::NONE)
        };
        let all: Vec<_> = (0..view.count).step_by(most).map(batch_from).collect();
        let source = if ahead == 0 { atlas.current() } else { atlas.next() };
        let gather = |encoder: &mut wgpu::CommandEncoder| {
            let kernel = kernel(atlas.layout, blocks.level);
            let mut pass = kernel.begin(gpu, encoder, &[&source.as_source, &all[0].group, &group]);
            all.iter().for_each(|batch| batch.dispatch(&mut pass));
        };
        if ahead == 0 {
            gather(encoder);
        } else {
            let preview = Preview { slots: &view.slots, ahead, length, exact };
            stepper.preview(encoder, atlas, batches, preview, gather);
        }
    }

    /// None if no tile is in view.
    fn view(&mut self, atlas: &Atlas, blocks: Blocks) -> Option<&View> {
        let (gpu, grid, layout) = (&atlas.gpu, atlas.tiling.grid, atlas.layout);
        // Only the plane's tiles come and go.
        self.view.take_if(|view| {
            (view.blocks, view.grid, view.layout) != (blocks, grid, layout)
                || grid == Grid::Infinite
        });
        if self.view.is_none() {
            let mut instances = instances(atlas, blocks);
            instances.truncate(MAX_INSTANCES);
            let mut slots: Vec<_> = instances.iter().map(|instance| instance.slot).collect();
            slots.sort_unstable();
            slots.dedup();
            let gathering =
                Gathering { size: blocks.size, level: blocks.level.min(HIGHEST_LEVEL), unused: 0 };
            self.view = (!slots.is_empty()).then(|| View {
                blocks,
                grid,
                layout,
                gathering: gpu.uniform_of("gathering", &gathering),
                instances: gpu.buffer_of("instances", wgpu::BufferUsages::STORAGE, &instances),
                count: instances.len() as u32,
                slots,
            });
        }
        self.view.as_ref()
    }
}

fn kernel(layout: Layout, level: u32) -> Kernel {
    Kernel::Gather(layout, 1 << level.min(3))
}

fn instances(atlas: &Atlas, blocks: Blocks) -> Vec<Instance> {
    let (view, grid) = (blocks.area(), atlas.tiling.grid.area());
    // Which copies of the grid are in view, with the grid itself at (0, 0).
    let copies = |first: i64, last: i64, start: i64, length: i64| {
        let [first, last] = [first, last].map(|cell| (cell - start).div_euclid(length));
        let middle = first.midpoint(last);
        match atlas.tiling.grid {
            Grid::Wrap(_) => {
                first.max(middle - MAX_REPEATS / 2)..=last.min(middle + MAX_REPEATS / 2)
            }
            _ => 0..=0,
        }
    };
    let first_side = |cell: i64| {
        let side = 1i64 << blocks.level;
        (side - cell.rem_euclid(side)).min(1 << HIGHEST_LEVEL) as u32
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
                    first_width: first_side(corner.x),
                    first_height: first_side(corner.y),
                }
            }));
        }
    }
    instances
}
