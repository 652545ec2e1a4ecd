//! The two textures that hold the cells, and the table of their tiles.

use super::{
    Gpu,
    binding::{Binding, Group},
    directory::{Directory, SparseTiles, Turnover},
    layout::{Layout, Texel, TileEntry},
};
use crate::{
    engine::tiling::Tiling,
    error::{Error, Result},
    life::{Grid, Size},
};

/// The most batches that one job may be cut into.
pub const MAX_BATCHES: u32 = 4096;

/// The distance between two batch numbers in their buffer: the largest alignment that wgpu allows.
const BATCH_STRIDE: u32 = 256;

/// The most tiles in any atlas. It keeps the plan kernel's loops below the 65,535 turns after which
/// llvmpipe silently ends them.
pub const MAX_SLOTS: u64 = 3 << 20;

/// The width of a new infinite plane's atlas, which grows only downwards.
const SPARSE_COLUMNS: u64 = 2056;

/// What an adapter's limits allow. Its memory may allow less, and wgpu cannot tell how much.
#[derive(Clone, Copy)]
pub struct Capacity {
    /// The longest side of a texture.
    side: u64,
    /// Rows of tiles in the tallest texture.
    shelves: u64,
    slots: u64,
}

impl Capacity {
    pub fn new(limits: &wgpu::Limits, layout: Layout) -> Self {
        // The shaders pack a texel's position into 32 bits.
        let side = u64::from(limits.max_texture_dimension_2d.min(1 << 15));
        let texels = u64::from(layout.texels_per_tile());
        let shelves = side / texels;
        // The cap on one buffer is the best hint that there is of the cap on one allocation.
        let in_one_allocation =
            limits.max_buffer_size / (texels * size_of::<Texel>() as u64) * 63 / 64;
        let in_the_table =
            limits.max_storage_buffer_binding_size / size_of::<TileEntry>() as u64 * 63 / 64;
        Self {
            side,
            shelves,
            slots: (side * shelves).min(in_one_allocation).min(in_the_table).min(MAX_SLOTS),
        }
    }

    pub fn holds(self, layout: Layout, size: Size) -> bool {
        let tiles = layout.tiling(Grid::Wrap(size)).tiles_under(size.centred());
        ((tiles.width * tiles.height) as u64) < self.slots
    }

    pub fn largest_square(self, layout: Layout) -> Size {
        let sides = (1..=(self.slots * layout.tile_cells()).isqrt() as u32).rev();
        sides.map(Size::square).find(|&size| self.holds(layout, size)).unwrap_or(Size::square(1))
    }

    /// The narrowest atlas for so many slots, since a walk down a tile then stays close in memory.
    fn columns_for(self, slots: u64) -> u64 {
        // An odd multiple of eight keeps the rows of a tile out of each other's cache sets.
        (slots.div_ceil(self.shelves).max(slots.min(64)).next_multiple_of(8) | 8).min(self.side)
    }
}

/// `Atlas` in `shaders/cells.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct AtlasShape {
    pub columns: u32,
    pub slots: u32,
}

pub struct Atlas {
    pub layout: Layout,
    pub tiling: Tiling,
    pub directory: Directory,
    pub store: Store,
    /// Which of the two textures holds the current generation.
    pub current: usize,
    /// The most slots that the atlas may grow to.
    pub slot_limit: u64,
}

impl Atlas {
    /// An empty atlas. On the infinite plane it can grow to several times `first_tiles`.
    pub fn new(gpu: &Gpu, layout: Layout, grid: Grid, first_tiles: u64) -> Result<Self> {
        let capacity = Capacity::new(&gpu.device.limits(), layout);
        let tiling = layout.tiling(grid);
        let (directory, columns) = match grid.size() {
            Some(size) if !capacity.holds(layout, size) => {
                return Err(Error::TooLarge(format!(
                    "a {size} grid does not fit {}, which holds up to {} under this rule: \
                     give a smaller --size",
                    gpu.info.name,
                    capacity.largest_square(layout)
                )));
            }
            Some(size) => {
                let directory = Directory::Dense(tiling.tiles_under(size.centred()));
                let columns = capacity.columns_for(directory.slots().into());
                (directory, columns)
            }
            None => {
                let least = (SPARSE_COLUMNS * u64::from(layout.planes)).min(capacity.side);
                let columns =
                    capacity.columns_for((9 * first_tiles).min(capacity.slots)).max(least);
                (Directory::Sparse(SparseTiles::default()), columns)
            }
        };
        let store = Store::new(gpu, layout, columns as u32, directory.slots())?;
        let slot_limit = (columns * capacity.shelves).min(capacity.slots);
        let atlas = Self { layout, tiling, directory, store, current: 0, slot_limit };
        atlas.write_table(gpu, &(1..atlas.directory.slots()).collect::<Vec<_>>());
        Ok(atlas)
    }

    /// The bind group that `shaders/cells.wgsl` expects, for layouts.
    pub fn group(&self) -> &Group {
        &self.store.groups[self.current]
    }

    pub fn bind(&self, pass: &mut wgpu::ComputePass, batch: u32) {
        pass.set_bind_group(0, &self.group().group, &[batch * BATCH_STRIDE]);
    }

    pub fn texture(&self) -> &wgpu::Texture {
        &self.store.textures[self.current]
    }

    /// Gives the infinite plane the tiles that it needs now, or fails and changes nothing.
    pub fn turn_over(&mut self, gpu: &Gpu, turnover: &Turnover) -> Result<()> {
        let Directory::Sparse(sparse) = &mut self.directory else { return Ok(()) };
        let needed = sparse.slots_needed(turnover);
        if needed > self.slot_limit {
            return Err(Error::TooLarge(format!(
                "the pattern needs more than the {} tiles of {}x{} cells that {} has room for",
                self.slot_limit,
                self.layout.tile_width(),
                self.layout.tile_height,
                gpu.info.name
            )));
        }
        if needed > self.store.slots.into() {
            let slots = (needed + needed / 2).min(self.slot_limit) as u32;
            self.store = self.store.grown(gpu, self.layout, slots)?;
        }
        let changed = sparse.apply(turnover);
        self.write_table(gpu, &Vec::from_iter(changed));
        Ok(())
    }

    /// Brings the entries for these slots, in rising order, up to date.
    fn write_table(&self, gpu: &Gpu, slots: &[u32]) {
        let entry = |&slot: &u32| {
            let entry =
                |tile| TileEntry::new(&self.tiling, tile, |tile| self.directory.slot_of(tile));
            self.directory.tile_in(slot).map(entry).unwrap_or_default()
        };
        for run in slots.chunk_by(|a, b| a + 1 == *b) {
            let entries: Vec<_> = run.iter().map(entry).collect();
            let offset = u64::from(run[0]) * size_of::<TileEntry>() as u64;
            gpu.queue.write_buffer(&self.store.table, offset, bytemuck::cast_slice(&entries));
        }
        let shape = AtlasShape { columns: self.texture().width(), slots: self.directory.slots() };
        gpu.write(&self.store.shape, &[shape]);
    }
}

/// The atlas's resources on the GPU, which are replaced when it grows.
pub struct Store {
    pub textures: [wgpu::Texture; 2],
    /// How many tiles there is room for.
    pub slots: u32,
    table: wgpu::Buffer,
    shape: wgpu::Buffer,
    groups: [Group; 2],
}

impl Store {
    fn new(gpu: &Gpu, layout: Layout, columns: u32, slots: u32) -> Result<Self> {
        let shelves = slots.div_ceil(columns);
        let slots = shelves * columns;
        gpu.allocate("the grid", || {
            let size = [columns, shelves * layout.texels_per_tile()];
            let textures =
                [0, 1].map(|_| gpu.texture("cells", size, wgpu::TextureFormat::Rgba32Uint));
            let table = gpu.storage("tiles", u64::from(slots) * size_of::<TileEntry>() as u64);
            let shape = gpu.uniform::<AtlasShape>("atlas shape");
            let spacing = BATCH_STRIDE / 4;
            let numbers: Vec<u32> = (0..MAX_BATCHES * spacing).map(|word| word / spacing).collect();
            let batches = gpu.buffer(
                "batch numbers",
                (MAX_BATCHES * BATCH_STRIDE).into(),
                wgpu::BufferUsages::UNIFORM,
            );
            gpu.write(&batches, &numbers);
            let groups = textures.each_ref().map(|texture| {
                gpu.group(&[
                    Binding::Load(texture),
                    Binding::Read(&table),
                    Binding::Uniform(&shape),
                    Binding::SlidingUniform(&batches),
                ])
            });
            Self { textures, slots, table, shape, groups }
        })
    }

    fn grown(&self, gpu: &Gpu, layout: Layout, slots: u32) -> Result<Self> {
        let grown = Self::new(gpu, layout, self.textures[0].width(), slots)?;
        let mut encoder = gpu.encoder();
        for (from, to) in self.textures.iter().zip(&grown.textures) {
            encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
        }
        encoder.copy_buffer_to_buffer(&self.table, 0, &grown.table, 0, self.table.size());
        gpu.submit(encoder)?;
        Ok(grown)
    }
}
