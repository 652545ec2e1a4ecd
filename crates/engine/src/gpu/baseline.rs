//! What the benchmark measures the engine against: the usual shader, and a plain copy.

use lifesoup_base::{Pending, Result};
use lifesoup_gpu::{
    Binding, Class, Gpu, Program, Shader, Slice, Slot, Source, Texels, shader_file,
};
use lifesoup_life::{Cell, Pattern, Rect, Rule, Soup};

/// A cell costs this shader about as much as this many cell updates cost the engine.
const COST_OF_A_CELL: f64 = 256.0;

/// Life on a torus with a cell a texel. The soup's sides must be multiples of 16.
pub struct NaiveEngine {
    gpu: Gpu,
    area: Rect,
    textures: [wgpu::Texture; 2],
    groups: [wgpu::BindGroup; 2],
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
        // Now, so that no step has to wait for it.
        gpu.pipeline(&NaiveKernel);
        Ok(Self { gpu: gpu.clone(), area, textures, groups, generation: 0 })
    }

    /// Records `generations`, and [times](Gpu::time) them.
    pub fn time_steps(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        generations: u64,
    ) -> Result<Pending<Option<f64>>> {
        let [width, height] = [self.area.width as u32, self.area.height as u32];
        self.gpu.time(encoder, |slice| {
            slice.spend(COST_OF_A_CELL * f64::from(width * height) * generations as f64);
            let mut pass = NaiveKernel.begin(&self.gpu, slice.encoder, &[&self.groups[0]]);
            for _ in 0..generations {
                pass.set_bind_group(0, &self.groups[self.generation as usize % 2], &[]);
                pass.dispatch_workgroups(width / 16, height / 8, 1);
                self.generation += 1;
            }
            Ok(true)
        })
    }

    /// `area` lies inside the grid.
    pub fn start_reading(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        area: Rect,
    ) -> Result<Pending<Pattern>> {
        let [x, y] = [area.x - self.area.x, area.y - self.area.y].map(|offset| offset as u32);
        let source = self.textures[self.generation as usize % 2].as_image_copy();
        let source = wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..source };
        let size = [area.width as u32, area.height as u32];
        let part = self.gpu.texture("part", size, source.texture.format());
        encoder.copy_texture_to_texture(source, part.as_image_copy(), part.size());
        Ok(self.gpu.read_back_texture(encoder, &part)?.map(move |texels| {
            let alive = area.points().zip(texels).filter(|&(_, state)| state != 0);
            Pattern::of(alive.map(|(at, _)| Cell { at, state: 1 }))
        }))
    }
}

/// Two buffers too large for any cache, to copy between.
pub struct Copier {
    gpu: Gpu,
    buffers: [wgpu::Buffer; 2],
    groups: [wgpu::BindGroup; 2],
}

/// Which of these is faster depends on the GPU.
#[derive(Clone, Copy)]
pub enum CopyMethod {
    Shader,
    Command,
}

impl Copier {
    /// What one workgroup of `shaders/engine/copy.wgsl` copies.
    const WORKGROUP_BYTES: u64 = 16 << 10;

    pub fn new(gpu: &Gpu) -> Result<Self> {
        let wanted = if gpu.class() == Class::Discrete { 512 << 20 } else { 128 << 20 };
        let size = gpu.limits.max_storage_buffer_binding_size.min(wanted);
        let buffers = gpu.allocate("a copy", || [0, 1].map(|_| gpu.storage("copy", size)))?;
        let groups = [0, 1].map(|from| {
            gpu.group(&[Binding::Read(&buffers[from]), Binding::Write(&buffers[1 - from])])
        });
        Ok(Self { gpu: gpu.clone(), buffers, groups })
    }

    /// Each copy reads and writes.
    pub fn bytes_moved(&self) -> u64 {
        2 * self.buffers[0].size()
    }

    pub fn record(&self, slice: &mut Slice, method: CopyMethod, copies: u64) {
        let size = self.buffers[0].size();
        for from in (0..2).cycle().take(copies as usize) {
            match method {
                CopyMethod::Shader => CopyKernel
                    .begin(&self.gpu, slice.encoder, &[&self.groups[from]])
                    .dispatch_workgroups((size / Self::WORKGROUP_BYTES) as u32, 1, 1),
                CopyMethod::Command => {
                    let (source, target) = (&self.buffers[from], &self.buffers[1 - from]);
                    slice.encoder.copy_buffer_to_buffer(source, 0, target, 0, size);
                }
            }
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct NaiveKernel;

impl Shader for NaiveKernel {
    type Pipeline = wgpu::ComputePipeline;
    const LABEL: &str = "naive";

    fn program(&self) -> Program {
        const PLAIN: Texels = Texels::flat(wgpu::TextureFormat::R32Uint);
        let source = Source::default().code(shader_file!("engine/naive"));
        Program::new(source, &[&[Slot::Load(PLAIN), Slot::Store(PLAIN)]])
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct CopyKernel;

impl Shader for CopyKernel {
    type Pipeline = wgpu::ComputePipeline;
    const LABEL: &str = "copy";

    fn program(&self) -> Program {
        Program::new(
            Source::default().code(shader_file!("engine/copy")),
            &[&[Slot::Read, Slot::Write]],
        )
    }
}
