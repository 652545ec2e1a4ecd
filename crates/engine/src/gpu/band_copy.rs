//! A band of the world in a buffer of its own, so that its objects can be counted while the world moves on.

use lifesoup_base::{Pending, Result};
use lifesoup_gpu::{Binding, Gpu, Program, Shader, Slot, shader_file};
use lifesoup_life::{
    Rule,
    objects::{Band, Bitmap},
};
use lifesoup_map::{Detail, Map};

use super::{
    GpuEngine,
    batch::Order,
    blocks::instances,
    layout::{Layout, over_tiles},
};

pub struct BandCopy {
    pub band: Band,
    /// As `shaders/engine/objects/unpack.wgsl` writes them.
    pub(super) cells: wgpu::Buffer,
}

impl BandCopy {
    /// Whether [`Self::record`] need not wait for a kernel.
    pub fn is_compiled(engine: &GpuEngine) -> bool {
        engine.atlas.gpu.is_compiled(&UnpackKernel(engine.atlas.layout))
    }

    pub fn bytes(band: &Band, rule: &Rule) -> u64 {
        band.area().cells() / 8 * u64::from(rule.planes())
    }

    /// Of the engine's stored generation.
    pub fn record(
        encoder: &mut wgpu::CommandEncoder,
        engine: &mut GpuEngine,
        band: Band,
    ) -> Result<Self> {
        let (atlas, area) = (&engine.atlas, band.area());
        let (gpu, bytes) = (&atlas.gpu, Self::bytes(&band, &engine.rule()));
        let cells = gpu.allocate("the census", || gpu.storage("band", bytes))?;
        let size = [area.width as u32, area.height as u32];
        let tiles = instances(atlas, Map { level: 0, origin: area.first(), size }, Detail::Exact);
        if !tiles.is_empty() {
            let usage = wgpu::BufferUsages::STORAGE;
            let group = gpu.group(&[
                Binding::Read(&gpu.buffer_of("size", usage, &[size[0] / 32, size[1]])),
                Binding::Read(&gpu.buffer_of("instances", usage, &tiles)),
                Binding::Write(&cells),
            ]);
            let batch = engine.batches.range(0..tiles.len() as u32, Order::NONE);
            let groups = [&atlas.current().as_source, &batch.group, &group];
            batch.dispatch(&mut UnpackKernel(atlas.layout).begin(gpu, encoder, &groups));
        }
        Ok(Self { band, cells })
    }

    pub fn read(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) -> Result<Pending<Bitmap>> {
        let (area, words) = (self.band.area(), self.cells.size() as usize / size_of::<u128>());
        Ok(gpu
            .read_buffer(encoder, &self.cells, words)?
            .map(move |words| Bitmap::from_words(area, words)))
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct UnpackKernel(pub Layout);

impl Shader for UnpackKernel {
    type Pipeline = wgpu::ComputePipeline;
    const LABEL: &str = "unpack";

    fn program(&self) -> Program {
        let source = self.0.source().code(shader_file!("engine/objects/unpack"));
        over_tiles(source, &[&[Slot::Read, Slot::Read, Slot::Write]])
    }
}
