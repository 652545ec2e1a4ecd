//! Runs `shaders/gather.wgsl` over the tiles in view.

use super::map::Map;
use crate::{
    engine::gpu::{
        Atlas, Gpu, Layout,
        binding::Binding,
        source::{Source, shader_file},
        sweep::{self, Job},
    },
    error::Result,
    life::{Grid, Rect},
};

const STRIP_HEIGHT: u32 = 32;

/// Gathering a cell costs about this many cell updates.
const COST_OF_A_CELL: u64 = 8;

/// More than any grid has tiles, and few enough for one buffer.
const MAX_SIGHTINGS: usize = 1 << 22;

/// A very thin torus is repeated no more often than this in each direction.
const MAX_REPEATS: i64 = 128;

/// Blocks above this level all behave alike: each is far larger than a tile.
const HIGHEST_LEVEL: u32 = 20;

/// The size of `Bin` in the shaders.
pub const BIN_BYTES: u64 = 12;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Sighting {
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
    pub sightings: u32,
    pub level: u32,
}

pub fn source(layout: Layout, level: u32) -> Source {
    layout
        .source()
        .number("STRIP_HEIGHT", STRIP_HEIGHT)
        .number("BATCH", sweep::BATCH)
        .number("ROWS", 1 << level.min(3))
        .code(shader_file!("hash"))
        .code(shader_file!("gather"))
}

pub struct Gatherer {
    uniform: wgpu::Buffer,
    sightings: wgpu::Buffer,
    /// The map and the grid that the sightings are for, and their number.
    listed: Option<(Map, Grid, Layout, u32)>,
}

impl Gatherer {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            uniform: gpu.uniform::<Gathering>("gathering"),
            sightings: gpu.storage("sightings", 1 << 16),
            listed: None,
        }
    }

    pub fn run(&mut self, gpu: &Gpu, atlas: &Atlas, map: Map, bins: &wgpu::Buffer) -> Result<()> {
        let count = self.list(gpu, atlas, map);
        gpu.write(
            &self.uniform,
            &[Gathering { size: map.size, sightings: count, level: map.level.min(HIGHEST_LEVEL) }],
        );
        let mut encoder = gpu.encoder();
        encoder.clear_buffer(bins, 0, Some(BIN_BYTES * u64::from(map.size[0] * map.size[1])));
        gpu.submit(encoder)?;
        let group = gpu.group(&[
            Binding::Uniform(&self.uniform),
            Binding::Read(&self.sightings),
            Binding::Write(bins),
        ]);
        let kernel = gpu.kernel(&source(atlas.layout, map.level), "main", &[atlas.group(), &group]);
        // One strip more, since groups of rows start at a block's border, not the tile's.
        let strips = atlas.layout.tile_height / STRIP_HEIGHT + 1;
        let job = Job {
            kernel: &kernel,
            group: &group,
            items: count,
            depth: strips,
            item_cost: COST_OF_A_CELL * atlas.layout.tile_cells(),
        };
        job.run(gpu, atlas)
    }

    /// Brings the list of sightings up to date, and returns its length.
    fn list(&mut self, gpu: &Gpu, atlas: &Atlas, map: Map) -> u32 {
        let grid = atlas.tiling.grid;
        match self.listed {
            // Only the plane's tiles come and go.
            Some((m, g, layout, count))
                if (m, g, layout) == (map, grid, atlas.layout) && grid != Grid::Infinite =>
            {
                return count;
            }
            _ => {}
        }
        let mut sightings = sightings(atlas, map);
        sightings.truncate(MAX_SIGHTINGS);
        let bytes = size_of_val(&sightings[..]) as u64;
        if bytes > self.sightings.size() {
            self.sightings = gpu.storage("sightings", bytes.next_power_of_two());
        }
        gpu.write(&self.sightings, &sightings);
        self.listed = Some((map, grid, atlas.layout, sightings.len() as u32));
        sightings.len() as u32
    }
}

fn sightings(atlas: &Atlas, map: Map) -> Vec<Sighting> {
    let (view, grid) = (map.area(), atlas.tiling.grid.area());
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
        let side = 1i64 << map.level;
        (side - cell.rem_euclid(side)).min(1 << HIGHEST_LEVEL) as u32
    };
    let mut sightings = Vec::new();
    for down in copies(view.y, view.last().y, grid.y, grid.height) {
        for across in copies(view.x, view.last().x, grid.x, grid.width) {
            let (dx, dy) = (across * grid.width, down * grid.height);
            let tiles = atlas.tiles_under(Rect { x: view.x - dx, y: view.y - dy, ..view });
            sightings.extend(tiles.into_iter().map(|tile| {
                let corner = atlas.tiling.area_of(tile).first().moved(dx, dy);
                Sighting {
                    slot: atlas.directory.slot_of(tile),
                    block_x: ((corner.x >> map.level) - map.origin.x) as i32,
                    block_y: ((corner.y >> map.level) - map.origin.y) as i32,
                    first_width: first_side(corner.x),
                    first_height: first_side(corner.y),
                }
            }));
        }
    }
    sightings
}
