//! The textures and passes of `shaders/picture/tissue.wgsl`.

use lifesoup_gpu::{Binding, Gpu, Program, Shader, Source, shader_file};
use lifesoup_life::Rule;
use lifesoup_map::Map;

use super::{
    DrawParams,
    pass::{self, COLOUR, LIGHT, PALETTE, Pass, Viewport, view_of},
    screen::{self, FROM_COLOURS, FROM_LIGHT, Screen, bilinear},
    style::{Cells, Style},
};

/// The widest blur that the shader has samples for, in texels.
const WIDEST: f32 = 6.0;

/// Between these zooms the outline tightens, until it is that of the cells. The shader has them too.
const SMOOTH_ZOOM: f32 = 9.0;
const CELLULAR_ZOOM: f32 = 20.0;

pub struct Tissue {
    /// Blurred across, and then down too.
    half_blurred: wgpu::Texture,
    pub fields: wgpu::Texture,
    sampler: wgpu::Sampler,
    /// The standard deviations of the narrow and the wide blur, in texels.
    pub softness: [f32; 2],
}

impl Tissue {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        let [half_blurred, fields] = [0, 1].map(|_| gpu.attachment("tissue", size, LIGHT));
        Self { half_blurred, fields, sampler: bilinear(gpu), softness: [0.0; 2] }
    }

    /// None unless the cells are drawn as tissue.
    pub fn passes(rule: &Rule, style: Style) -> Option<[TissuePass; 5]> {
        use Step::{Across, Down, Shade, WideAcross, WideDown};
        let Cells::Tissue { fades } = Cells::of(rule, style) else { return None };
        Some([Across, Down, WideAcross, WideDown, Shade].map(|step| TissuePass { step, fades }))
    }

    /// Bodies are about as large as the range, so that sets the blur.
    pub fn soften_for(&mut self, range: u32, map: Map, params: &DrawParams) {
        let texels = range as f32 / map.block_side() as f32;
        let cellular = (params.camera.zoom as f32 - SMOOTH_ZOOM) / (CELLULAR_ZOOM - SMOOTH_ZOOM);
        let narrow = (0.42 * texels.sqrt()).min(0.25 * texels).min(WIDEST / 3.0)
            * (1.0 - cellular.clamp(0.0, 1.0));
        self.softness = [narrow, (0.5 * texels).min(WIDEST)];
    }

    /// `colours` holds the fields before, and their colours after.
    pub fn record(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        map: Map,
        colours: &wgpu::Texture,
        palette: &wgpu::BindGroup,
        passes: [TissuePass; 5],
    ) {
        let screen = Screen { softness: self.softness, ..Screen::of_map(map, colours) };
        let uniform = gpu.uniform_of("screen", &screen);
        let Self { half_blurred, fields, .. } = self;
        let textures = [colours, half_blurred, fields, half_blurred, fields, colours];
        for (pass, [from, to]) in passes.into_iter().zip(textures.array_windows()) {
            let bindings =
                [Binding::Uniform(&uniform), Binding::Sampler(&self.sampler), Binding::Load(from)];
            let viewport = Some(Viewport::of(map));
            pass.record(
                gpu,
                encoder,
                &[&pass::group(gpu, &bindings), palette],
                &[&view_of(to)],
                viewport,
            );
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Across,
    Down,
    WideAcross,
    WideDown,
    Shade,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TissuePass {
    step: Step,
    fades: bool,
}

pub fn source(fades: bool) -> Source {
    screen::source().flag("FADING", fades).code(shader_file!("picture/tissue"))
}

impl Shader for TissuePass {
    type Pipeline = wgpu::RenderPipeline;
    const LABEL: &str = "tissue";

    fn program(&self) -> Program {
        let (entry_point, from, to) = match self.step {
            Step::Across => ("across", FROM_COLOURS, LIGHT),
            Step::Down => ("down", FROM_LIGHT, LIGHT),
            Step::WideAcross => ("wide_across", FROM_LIGHT, LIGHT),
            Step::WideDown => ("wide_down", FROM_LIGHT, LIGHT),
            Step::Shade => ("shade", FROM_LIGHT, COLOUR),
        };
        Program::new(source(self.fades), &[from, PALETTE])
            .starting_at(entry_point)
            .drawing_to(&[to])
    }
}
