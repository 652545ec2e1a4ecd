//! The drawing shaders: what tells one from another, and their pipelines.

use super::{Camera, Shot, ZONES, frame::Frame, map::Map, theme::Colouring};
use crate::gpu::{Gpu, Shader, Slot, Source, Texels, shader_file};

const LIGHT: Texels = Texels::flat(wgpu::TextureFormat::Rgba16Float);
const MEMORY: Texels = Texels::flat(wgpu::TextureFormat::Rgba32Uint);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kernel {
    Expose(Developing),
    Develop(Developing),
    Glow,
}

/// The constants of `shaders/develop.wgsl`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Developing {
    is_cell: bool,
    two_players: bool,
    fading: bool,
    by_age: bool,
    by_fate: bool,
    metered: bool,
}

impl Developing {
    pub fn new(frame: &Frame, metered: bool) -> Self {
        Self {
            is_cell: frame.block_cells == 1.0,
            two_players: frame.two_players != 0,
            fading: frame.states > 2 && frame.two_players == 0,
            by_age: frame.palette.colouring == Colouring::Age as u32,
            by_fate: frame.palette.colouring == Colouring::Fate as u32,
            metered,
        }
    }

    /// The kernels of a frame with these constants.
    pub fn kernels(self) -> impl Iterator<Item = Kernel> {
        let expose = (!self.is_cell).then_some(Kernel::Expose(self));
        [Kernel::Develop(self), Kernel::Glow].into_iter().chain(expose)
    }

    /// The same on the other side of a pixel a cell.
    pub fn zoomed(self) -> Self {
        Self { is_cell: !self.is_cell, ..self }
    }
}

impl Kernel {
    pub fn source(self) -> Source {
        match self {
            Self::Expose(developing) | Self::Develop(developing) => frame_source()
                .flag("IS_CELL", developing.is_cell)
                .flag("TWO_PLAYERS", developing.two_players)
                .flag("FADING", developing.fading)
                .flag("BY_AGE", developing.by_age)
                .flag("BY_FATE", developing.by_fate)
                .flag("METERED", developing.metered)
                .number("ZONES", ZONES as u32)
                .code(shader_file!("develop")),
            Self::Glow => frame_source().number("TAPS", 6).code(shader_file!("glow")),
        }
    }
}

impl Shader for Kernel {
    type Pipeline = wgpu::ComputePipeline;
    const STAGES: wgpu::ShaderStages = wgpu::ShaderStages::COMPUTE;

    fn groups(&self) -> Vec<&'static [Slot]> {
        use Slot::{Load, Read, Sampler, Store, Uniform, Write};
        vec![match self {
            Self::Expose(_) | Self::Develop(_) => {
                &[Uniform, Read, Write, Write, Load(MEMORY), Store(MEMORY), Store(LIGHT)]
            }
            Self::Glow => &[Uniform, Load(LIGHT), Sampler, Store(LIGHT)],
        }]
    }

    fn compile(&self, gpu: &Gpu, layout: &wgpu::PipelineLayout) -> wgpu::ComputePipeline {
        let (label, entry_point) = match self {
            Self::Expose(_) => ("expose", "expose"),
            Self::Develop(_) => ("develop", "main"),
            Self::Glow => ("glow", "main"),
        };
        gpu.compute_pipeline(label, &gpu.module(&self.source()), entry_point, Some(layout))
    }
}

/// The fragment shaders in `shaders/paint.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Brush {
    Far,
    Middle,
    Near,
    Honeycomb,
}

impl Brush {
    pub const ALL: [Self; 4] = [Self::Far, Self::Middle, Self::Near, Self::Honeycomb];

    fn for_view(camera: &Camera, map: Map) -> Self {
        match camera.zoom {
            _ if map.level > 0 => Self::Far,
            zoom if camera.hexagonal && zoom >= 3.0 => Self::Honeycomb,
            zoom if zoom > 5.0 => Self::Near,
            _ => Self::Middle,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Painter {
    pub brush: Brush,
    pub format: wgpu::TextureFormat,
    /// Whether what the target held shows through.
    pub blends: bool,
}

impl Painter {
    pub fn new(shot: &Shot, map: Map, format: wgpu::TextureFormat) -> Self {
        Self { brush: Brush::for_view(&shot.camera, map), format, blends: shot.opacity < 1.0 }
    }
}

impl Shader for Painter {
    type Pipeline = wgpu::RenderPipeline;
    const STAGES: wgpu::ShaderStages = wgpu::ShaderStages::FRAGMENT;

    fn groups(&self) -> Vec<&'static [Slot]> {
        vec![&[Slot::Uniform, Slot::Load(LIGHT), Slot::Sampler, Slot::Load(LIGHT)]]
    }

    fn compile(&self, gpu: &Gpu, layout: &wgpu::PipelineLayout) -> wgpu::RenderPipeline {
        let Self { brush, format, blends } = *self;
        let module = gpu.module(&paint_source(format));
        let blend = blends.then_some(wgpu::BlendState::ALPHA_BLENDING);
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("paint"),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some(&format!("{brush:?}").to_lowercase()),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    format,
                    blend,
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

pub fn paint_source(format: wgpu::TextureFormat) -> Source {
    frame_source().flag("SRGB_TARGET", format.is_srgb()).code(shader_file!("paint"))
}

fn frame_source() -> Source {
    Source::default().code(shader_file!("frame"))
}
