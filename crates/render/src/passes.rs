//! The drawing shaders: what tells one from another, and their pipelines.

use lifesoup_map::Bin;
use wgpu::TextureFormat as Format;

use super::{
    LAYERS, ZONES,
    depth::CLUMP,
    frame::WARMTH_GENERATIONS,
    style::{Shape, Style},
};
use lifesoup_gpu::{Binding, Gpu, Shader, Slot, Source, Texels, shader_file};
use lifesoup_life::Size;

pub const MEMORY: Format = Format::R32Uint;
pub const WORDS: Format = Format::Rgba32Uint;
/// Colours within the screen's range, and light beyond it.
pub const COLOUR: Format = Format::Rgba8Unorm;
pub const LIGHT: Format = Format::Rgba16Float;

/// The size of the table that `shaders/picture/ramps.wgsl` fills. No step shows at this length.
pub const RAMPS: [u32; 2] = [2048, 2];

/// `shaders/picture/meter.wgsl`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Meter(pub Bin);

impl Meter {
    pub fn source(self) -> Source {
        frame_source(self.0).number("ZONES", ZONES as u32).code(shader_file!("picture/meter"))
    }
}

impl Shader for Meter {
    type Pipeline = wgpu::ComputePipeline;
    const STAGES: wgpu::ShaderStages = wgpu::ShaderStages::COMPUTE;

    fn groups(&self) -> Vec<&'static [Slot]> {
        use Slot::{Read, Uniform, Write};
        vec![&[Uniform, Read, OLD_MEMORY, Write, Write]]
    }

    fn compile(&self, gpu: &Gpu, layout: &wgpu::PipelineLayout) -> wgpu::ComputePipeline {
        gpu.compute_pipeline("meter", &gpu.module(&self.source()), "main", Some(layout))
    }
}

const OLD_MEMORY: Slot = Slot::Load(Texels::flat(MEMORY));

/// A fragment shader that fills its viewport.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pass {
    Carry,
    Ramps,
    Develop { bin: Bin, style: Style, cells: Cells, accent: Accent },
    Tissue { step: TissueStep, fades: bool },
    Bloom { step: BloomStep, curtains: bool },
    Paint(Painter),
    Stack { bin: Bin, fades: bool },
    Depth { glows: bool },
}

/// What is brought out, where blocks would otherwise all look alike.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Accent {
    None,
    Grain,
    Fronts,
}

/// What the states of a rule mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cells {
    Plain,
    Fading,
    TwoPlayers,
    /// They are drawn as smooth bodies.
    Tissue {
        fades: bool,
    },
    /// They have been drawn in perspective already.
    Stacked,
}

impl Cells {
    pub fn of(rule: &lifesoup_life::Rule, style: Style) -> Self {
        let is_smooth = matches!(style, Style::Fire | Style::Curtains | Style::Molten);
        match rule.states() {
            states if is_smooth && rule.makes_bodies() => Self::Tissue { fades: states > 2 },
            _ if rule.has_two_colours() => Self::TwoPlayers,
            2 => Self::Plain,
            _ => Self::Fading,
        }
    }

    /// Whether their bloom is drawn out into streaks.
    pub fn hang_in_curtains(self, style: Style) -> bool {
        style == Style::Curtains && !matches!(self, Self::Tissue { .. } | Self::Stacked)
    }
}

/// The entry points of `shaders/picture/tissue.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TissueStep {
    Across,
    Down,
    WideAcross,
    WideDown,
    Shade,
}

/// Those of `shaders/picture/bloom.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BloomStep {
    Kindle,
    Shrink,
    Spread,
    Settle,
}

/// Those of `shaders/picture/paint.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Brush {
    Far,
    Middle,
    Near(Shape),
    Honeycomb { has_numbers: bool },
    Tissue { fades: bool },
    Stretch,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Painter {
    pub brush: Brush,
    pub format: Format,
    pub glows: bool,
    /// Whether what the target held shows through.
    pub blends: bool,
}

impl Pass {
    pub fn source(self) -> Source {
        let on_screen = picture_source()
            .code(shader_file!("picture/palette"))
            .code(shader_file!("picture/screen"));
        let with_tissue = |source: Source, fades| {
            source.flag("FADING", fades).code(shader_file!("picture/tissue"))
        };
        match self {
            Self::Stack { bin, fades } => frame_source(bin)
                .flag("FADING", fades)
                .number("CLUMP", CLUMP)
                .code(shader_file!("picture/stack")),
            Self::Depth { glows } => picture_source()
                .code(shader_file!("picture/palette"))
                .flag("GLOWS", glows)
                .number("CLUMP", CLUMP)
                .number("LAYERS", LAYERS)
                .code(shader_file!("picture/depth")),
            Self::Carry => memory_source().code(shader_file!("picture/reproject")),
            Self::Ramps => exposure_source(Bin::Cell).code(shader_file!("picture/ramps")),
            Self::Develop { bin, style, cells, accent } => exposure_source(bin)
                .flag("GLOWS", style.glows())
                .flag("GRAINY", accent == Accent::Grain)
                .flag("FRONTS", accent == Accent::Fronts)
                .flag("RELIEF", style == Style::Molten)
                .flag("BY_AGE", style == Style::Bands)
                .flag("BY_FATE", style == Style::Fates)
                .flag("FADING", matches!(cells, Cells::Fading | Cells::Tissue { fades: true }))
                .flag("TISSUE", matches!(cells, Cells::Tissue { .. }))
                .flag("TWO_PLAYERS", cells == Cells::TwoPlayers)
                .code(shader_file!("picture/fronts"))
                .code(shader_file!("picture/colourise")),
            Self::Tissue { fades, .. } => with_tissue(on_screen, fades),
            Self::Bloom { curtains, .. } => {
                on_screen.flag("CURTAINS", curtains).code(shader_file!("picture/bloom"))
            }
            Self::Paint(painter) => {
                with_tissue(on_screen, painter.brush == Brush::Tissue { fades: true })
                    .flag("SRGB_TARGET", painter.format.is_srgb())
                    .flag("GLOWS", painter.glows)
                    .flag("NUMBERS", painter.brush == Brush::Honeycomb { has_numbers: true })
                    .code(shader_file!("picture/paint"))
            }
        }
    }

    fn entry_point(self) -> String {
        match self {
            Self::Carry => "carry".into(),
            Self::Ramps => "ramps".into(),
            Self::Stack { .. } => "stack".into(),
            Self::Depth { .. } => "depth".into(),
            Self::Develop { .. } => "develop".into(),
            Self::Tissue { step, .. } => format!("{step:?}"),
            Self::Bloom { step, .. } => format!("{step:?}"),
            Self::Paint(Painter { brush: Brush::Tissue { .. }, .. }) => "tissue".into(),
            Self::Paint(Painter { brush: Brush::Honeycomb { .. }, .. }) => "honeycomb".into(),
            Self::Paint(Painter { brush: Brush::Near(shape), .. }) => format!("{shape:?}"),
            Self::Paint(Painter { brush, .. }) => format!("{brush:?}"),
        }
        .to_lowercase()
    }

    fn formats(self) -> Vec<Format> {
        match self {
            Self::Carry => vec![MEMORY],
            Self::Ramps | Self::Stack { .. } => vec![WORDS],
            Self::Develop { .. } => vec![MEMORY, COLOUR],
            Self::Tissue { step: TissueStep::Shade, .. }
            | Self::Bloom { step: BloomStep::Settle, .. }
            | Self::Depth { .. } => vec![COLOUR],
            Self::Tissue { .. } | Self::Bloom { .. } => vec![LIGHT],
            Self::Paint(painter) => vec![painter.format],
        }
    }

    fn blend(self) -> Option<wgpu::BlendState> {
        match self {
            // Its alpha is 0, so this adds.
            Self::Bloom { step: BloomStep::Spread, .. } => {
                Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING)
            }
            Self::Paint(Painter { blends: true, .. }) => Some(wgpu::BlendState::ALPHA_BLENDING),
            _ => None,
        }
    }

    pub fn group(gpu: &Gpu, bindings: &[Binding]) -> wgpu::BindGroup {
        gpu.group_for(Self::STAGES, bindings)
    }

    /// Draws over the whole of its targets, or over a viewport of them.
    pub fn record(
        self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        groups: &[&wgpu::BindGroup],
        targets: &[&wgpu::TextureView],
        viewport: Option<Viewport>,
    ) {
        // A GPU that draws in tiles need not load what is cleared.
        let load = match self.blend() {
            Some(_) => wgpu::LoadOp::Load,
            None => wgpu::LoadOp::Clear(wgpu::Color::BLACK),
        };
        let mut pass = begin_render_pass(encoder, targets, load);
        if let Some(Viewport { corner: [x, y], size: [width, height] }) = viewport {
            pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
            pass.set_scissor_rect(x, y, width, height);
        }
        pass.set_pipeline(&gpu.pipeline(&self));
        (0..).zip(groups).for_each(|(index, &group)| pass.set_bind_group(index, group, &[]));
        pass.draw(0..3, 0..1);
    }
}

/// A part of a target, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub corner: [u32; 2],
    pub size: [u32; 2],
}

impl Viewport {
    pub(super) fn of(map: lifesoup_map::Map) -> Self {
        Self { corner: [0; 2], size: map.size }
    }
    pub fn screen(self) -> Size {
        Size { width: self.size[0], height: self.size[1] }
    }
}

impl Shader for Pass {
    type Pipeline = wgpu::RenderPipeline;
    const STAGES: wgpu::ShaderStages = wgpu::ShaderStages::VERTEX_FRAGMENT;

    fn groups(&self) -> Vec<&'static [Slot]> {
        use Slot::{Load, Read, Sampler, Uniform};
        const COLOURS: Slot = Load(Texels::flat(COLOUR));
        const LIGHTS: Slot = Load(Texels::flat(LIGHT));
        const TABLE: Slot = Load(Texels::flat(WORDS));
        const PALETTE: &[Slot] = &[Uniform];
        const FRAME: &[Slot] = &[Uniform, Read, OLD_MEMORY, Uniform, Read];
        let own: &[Slot] = match self {
            Self::Carry => return vec![&[Uniform, OLD_MEMORY, OLD_MEMORY]],
            Self::Stack { .. } => return vec![&[Uniform, Read, TABLE, Uniform, Uniform]],
            Self::Depth { .. } => &[Uniform, TABLE],
            Self::Ramps => FRAME,
            Self::Develop { .. } => return vec![FRAME, PALETTE, &[TABLE]],
            Self::Tissue { step: TissueStep::Across, .. }
            | Self::Bloom { step: BloomStep::Kindle, .. } => &[Uniform, Sampler, COLOURS],
            Self::Tissue { .. } | Self::Bloom { .. } => &[Uniform, Sampler, LIGHTS],
            Self::Paint(Painter { brush: Brush::Tissue { .. }, .. }) => {
                &[Uniform, Sampler, LIGHTS, COLOURS]
            }
            Self::Paint(_) => &[Uniform, Sampler, COLOURS, COLOURS],
        };
        vec![own, PALETTE]
    }

    fn compile(&self, gpu: &Gpu, layout: &wgpu::PipelineLayout) -> wgpu::RenderPipeline {
        let (module, entry_point) = (gpu.module(&self.source()), self.entry_point());
        let target = |format| Some(wgpu::ColorTargetState { blend: self.blend(), ..format });
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&entry_point),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some(&entry_point),
                compilation_options: Default::default(),
                targets: &Vec::from_iter(self.formats().into_iter().map(Into::into).map(target)),
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn picture_source() -> Source {
    Source::default().code(shader_file!("picture/common"))
}

fn memory_source() -> Source {
    picture_source()
        .code(&format!("const WARMTH_GENERATIONS = {WARMTH_GENERATIONS:?};"))
        .code(shader_file!("picture/memory"))
}

fn frame_source(bin: Bin) -> Source {
    memory_source()
        .flag("IS_CELL", bin == Bin::Cell)
        .flag("WIDE", bin == Bin::Wide)
        .code(shader_file!("picture/frame"))
}

fn exposure_source(bin: Bin) -> Source {
    frame_source(bin)
        .number("RAMP_LENGTH", RAMPS[0])
        .code(shader_file!("picture/palette"))
        .code(shader_file!("picture/exposure"))
}

pub fn view_of(texture: &wgpu::Texture) -> wgpu::TextureView {
    texture.create_view(&Default::default())
}

/// A render pass over what `target` holds.
pub fn begin_painting<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    begin_render_pass(encoder, &[target], wgpu::LoadOp::Load)
}

pub fn clear(encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) {
    begin_render_pass(encoder, &[target], wgpu::LoadOp::Clear(wgpu::Color::BLACK));
}

fn begin_render_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    targets: &[&wgpu::TextureView],
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    let attachment = |&view| {
        Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
        })
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("draw"),
        color_attachments: &Vec::from_iter(targets.iter().map(attachment)),
        ..Default::default()
    })
}
