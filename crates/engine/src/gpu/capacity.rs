//! How many tiles an adapter's limits allow, and where each slot lies in the textures.

use lifesoup_gpu::Gpu;
use lifesoup_life::{Grid, Rule, Size};

use super::{
    Scale, Tuning,
    layout::{Layout, TileEntry},
};

/// The most tiles in any atlas: nearly a trillion cells.
const MAX_SLOTS: u64 = 1 << 24;

/// What an adapter's limits allow. Its memory usually allows less, and only trying tells how much.
#[derive(Clone, Copy)]
pub struct Capacity {
    layout: Layout,
    /// The most slots on a shelf, shelves in a layer, and layers.
    pub columns: u32,
    shelves: u32,
    layers: u32,
    pub slots: u64,
}

impl Capacity {
    pub fn of(gpu: &Gpu, layout: Layout) -> Self {
        let capacity = Self::new(&gpu.limits, gpu.info.backend, layout);
        // The last shelves of a texture are partly empty, and the driver pads it.
        let in_one = gpu.largest_allocation().map(|bytes| bytes / layout.slot_bytes() * 15 / 16);
        Self { slots: capacity.slots.min(in_one.unwrap_or(u64::MAX)), ..capacity }
    }

    pub fn new(limits: &wgpu::Limits, backend: wgpu::Backend, layout: Layout) -> Self {
        // The table has 16 bits for each coordinate.
        let side = limits.max_texture_dimension_2d.min(1 << 16);
        let (columns, shelves) = (side / layout.slot_width(), side / layout.slot_height());
        let layers = limits.max_texture_array_layers - 1;
        let in_the_textures = u64::from(columns) * u64::from(shelves) * u64::from(layers);
        let in_the_table =
            limits.max_storage_buffer_binding_size / size_of::<TileEntry>() as u64 * 63 / 64;
        // Only Vulkan and DirectX say when memory runs out. Metal's largest buffer is most of the
        // memory; elsewhere it is the only hint that there is.
        let in_memory = match backend {
            wgpu::Backend::Vulkan | wgpu::Backend::Dx12 => u64::MAX,
            wgpu::Backend::Metal => limits.max_buffer_size / (2 * layout.slot_bytes()),
            _ => limits.max_buffer_size / layout.slot_bytes() * 63 / 64,
        };
        let slots = in_the_textures.min(in_the_table).min(in_memory).min(MAX_SLOTS);
        Self { layout, columns, shelves, layers, slots }
    }

    pub fn holds(self, size: Size) -> bool {
        let tiles = self.layout.tiling(Grid::Wrap(size)).tiles_under(size.centred());
        ((tiles.width * tiles.height) as u64) < self.slots
    }

    pub fn largest_square(self) -> Size {
        let sides = (1..=(self.slots * self.layout.tile_cells()).isqrt() as u32).rev();
        sides.map(Size::square).find(|&size| self.holds(size)).unwrap_or(Size::square(1))
    }

    /// The most slots in an atlas that is `columns` slots wide.
    pub fn slots_with(self, columns: u32) -> u64 {
        self.slots.min(u64::from(columns) * u64::from(self.shelves) * u64::from(self.layers))
    }

    pub fn shelving(self, columns: u32, slots: u32) -> Shelving {
        let shelves = slots.div_ceil(columns);
        // wgpu's GL backend takes one layer for a plain texture, and sixes for cube maps.
        let layers = shelves.div_ceil(self.shelves).max(2);
        let layers = layers + u32::from(layers.is_multiple_of(6));
        Shelving { layout: self.layout, columns, shelves: shelves.div_ceil(layers), layers }
    }
}

/// The slots of a texture. They lie side by side on shelves, and the shelves fill each layer from
/// the top.
#[derive(Clone, Copy)]
pub struct Shelving {
    layout: Layout,
    pub columns: u32,
    shelves: u32,
    layers: u32,
}

impl Shelving {
    pub fn slots(self) -> u32 {
        self.columns * self.shelves * self.layers
    }

    pub fn origin_of(self, slot: u32) -> wgpu::Origin3d {
        let shelf = slot / self.columns;
        wgpu::Origin3d {
            x: slot % self.columns * self.layout.slot_width(),
            y: shelf % self.shelves * self.layout.slot_height(),
            z: shelf / self.shelves,
        }
    }

    /// The texels of `slots` slots side by side.
    pub fn extent_of(self, slots: u32) -> wgpu::Extent3d {
        wgpu::Extent3d {
            width: slots * self.layout.slot_width(),
            height: self.layout.slot_height(),
            depth_or_array_layers: 1,
        }
    }

    pub fn texture_size(self) -> wgpu::Extent3d {
        wgpu::Extent3d {
            height: self.shelves * self.layout.slot_height(),
            depth_or_array_layers: self.layers,
            ..self.extent_of(self.columns)
        }
    }
}

/// The largest square grid of Life within an adapter's limits, and the memory that it would take.
pub struct LargestGrid {
    pub size: Size,
    pub bytes: u64,
}

impl LargestGrid {
    pub fn on(gpu: &Gpu) -> Self {
        let layout = Tuning::new(gpu, None, Scale::LARGEST).layout(&Rule::LIFE);
        let size = Capacity::of(gpu, layout).largest_square();
        Self { size, bytes: 2 * layout.slot_bytes() * size.cells().div_ceil(layout.tile_cells()) }
    }
}
