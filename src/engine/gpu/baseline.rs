//! What the benchmark measures the engine against: the usual shader, and a plain copy.

use super::{
    Gpu,
    binding::{Binding, Group},
    source::{Source, shader_file},
};
use crate::{
    engine::Engine,
    error::Result,
    life::{Cell, Census, Pattern, Rect, Rule, Soup},
};

pub fn naive_source() -> Source {
    Source::default().code(shader_file!("naive"))
}

/// Life on a torus with a cell a texel. The soup's sides must be multiples of 16.
pub struct NaiveEngine {
    gpu: Gpu,
    area: Rect,
    textures: [wgpu::Texture; 2],
    groups: [Group; 2],
    kernel: wgpu::ComputePipeline,
    generation: u64,
}

impl NaiveEngine {
    pub fn new(gpu: &Gpu, soup: &Soup) -> Result<Self> {
        let (area, size) = (soup.size.centred(), [soup.size.width, soup.size.height]);
        let textures = gpu.allocate("the grid", || {
            [0, 1].map(|_| gpu.texture("naive", size, wgpu::TextureFormat::R32Uint))
        })?;
        let field = soup.field(&Rule::LIFE);
        let cells: Vec<u32> = area.points().map(|at| field.state(at).into()).collect();
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size[0]), ..Default::default() };
        gpu.queue.write_texture(
            textures[0].as_image_copy(),
            bytemuck::cast_slice(&cells),
            layout,
            textures[0].size(),
        );
        let groups = [0, 1].map(|from| {
            gpu.group(&[Binding::Load(&textures[from]), Binding::Store(&textures[1 - from])])
        });
        let kernel = gpu.kernel(&naive_source(), "main", &[&groups[0]]);
        Ok(Self { gpu: gpu.clone(), area, textures, groups, kernel, generation: 0 })
    }

    fn cells(&self) -> Result<impl Iterator<Item = Cell>> {
        let states = self.gpu.read_texture(&self.textures[self.generation as usize % 2])?;
        Ok(self
            .area
            .points()
            .zip(states)
            .filter(|&(_, state)| state != 0)
            .map(|(at, _)| Cell { at, state: 1 }))
    }
}

impl Engine for NaiveEngine {
    fn generation(&self) -> u64 {
        self.generation
    }

    fn work(&mut self, target: u64) -> Result<()> {
        let [width, height] = [self.area.width as u32, self.area.height as u32];
        let per_submit = self.gpu.class().updates_per_submit() / 64 / u64::from(width * height);
        let end = target.min(self.generation + per_submit.clamp(1, 256));
        self.gpu.compute(|pass| {
            pass.set_pipeline(&self.kernel);
            for generation in self.generation..end {
                pass.set_bind_group(0, &self.groups[generation as usize % 2].group, &[]);
                pass.dispatch_workgroups(width / 16, height / 8, 1);
            }
        })?;
        self.generation = end;
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        self.gpu.wait()
    }

    fn census(&mut self) -> Result<Census> {
        self.cells().map(Census::of)
    }

    fn read(&mut self, area: Rect) -> Result<Pattern> {
        Ok(Pattern::of(self.cells()?.filter(|cell| area.contains(cell.at))))
    }
}

/// Two buffers too large for any cache, to copy between.
pub struct Copier {
    gpu: Gpu,
    buffers: [wgpu::Buffer; 2],
}

impl Copier {
    const SIZE: u64 = 128 << 20;
    /// Each copy reads and writes.
    pub const BYTES_MOVED: u64 = 2 * Self::SIZE;

    pub fn new(gpu: &Gpu) -> Result<Self> {
        let buffers = gpu.allocate("a copy", || [0, 1].map(|_| gpu.storage("copy", Self::SIZE)))?;
        Ok(Self { gpu: gpu.clone(), buffers })
    }

    pub fn copy(&self, times: u64) -> Result<()> {
        for time in 0..times as usize {
            let mut encoder = self.gpu.encoder();
            encoder.copy_buffer_to_buffer(
                &self.buffers[time % 2],
                0,
                &self.buffers[1 - time % 2],
                0,
                Self::SIZE,
            );
            self.gpu.submit(encoder)?;
        }
        self.gpu.wait()
    }
}
