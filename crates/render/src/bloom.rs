//! The textures and passes of `shaders/picture/bloom.wgsl`.

use lifesoup_gpu::{Binding, Gpu, Program, Shader, Slot, shader_file};
use lifesoup_life::Size;

use super::{
    pass::{self, COLOUR, LIGHT, PALETTE, Pass, view_of},
    screen::{self, FROM_COLOURS, FROM_LIGHT},
};

/// The smallest size has at least this many rows, so the widest bloom is a like share of any screen.
const FEWEST_ROWS: u32 = 12;

pub struct Bloom {
    /// What it was made for.
    pub screen: Size,
    /// Whether it shrinks only in height, which draws the light out into streaks.
    pub curtains: bool,
    sizes: Vec<wgpu::Texture>,
    pub result: wgpu::Texture,
}

impl Bloom {
    pub fn new(gpu: &Gpu, screen: Size, curtains: bool) -> Self {
        let first = [screen.width, screen.height].map(|side| side.div_ceil(4));
        let halved = |&[width, height]: &[u32; 2]| {
            let width = if curtains { (3 * width).div_ceil(4) } else { width.div_ceil(2) };
            (height / 2 >= FEWEST_ROWS).then_some([width, height.div_ceil(2)])
        };
        let sizes = std::iter::successors(Some(first), halved);
        Self {
            screen,
            curtains,
            sizes: sizes.map(|size| gpu.attachment("bloom", size, LIGHT)).collect(),
            result: gpu.attachment("bloom", first, COLOUR),
        }
    }

    pub fn passes(curtains: bool) -> [BloomPass; 4] {
        use Step::{BrightPass, Composite, Shrink, Spread};
        [BrightPass, Shrink, Spread, Composite].map(|step| BloomPass { step, curtains })
    }

    /// `screen` has the first two bindings of `shaders/picture/screen.wgsl`.
    pub fn record(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        screen: [Binding; 2],
        colours: &wgpu::Texture,
        palette: &wgpu::BindGroup,
    ) {
        let [bright_pass, shrink, spread, composite] = Self::passes(self.curtains);
        let mut run = |pass: BloomPass, from, to| {
            let widest = self.sizes.last().filter(|_| pass == composite).map(Binding::Load);
            let bindings = [screen[0], screen[1], Binding::Load(from)].into_iter().chain(widest);
            let group = pass::group(gpu, &Vec::from_iter(bindings));
            pass.record(gpu, encoder, &[&group, palette], &[&view_of(to)], None);
        };
        run(bright_pass, colours, &self.sizes[0]);
        self.sizes.windows(2).for_each(|pair| run(shrink, &pair[0], &pair[1]));
        self.sizes.windows(2).rev().for_each(|pair| run(spread, &pair[1], &pair[0]));
        run(composite, &self.sizes[0], &self.result);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    BrightPass,
    Shrink,
    Spread,
    Composite,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BloomPass {
    step: Step,
    curtains: bool,
}

impl Shader for BloomPass {
    type Pipeline = wgpu::RenderPipeline;
    const LABEL: &str = "bloom";

    fn program(&self) -> Program {
        const FROM_TWO: &[Slot] =
            &[Slot::Uniform, Slot::Sampler, pass::texture(LIGHT), pass::texture(LIGHT)];
        let (entry_point, from, to) = match self.step {
            Step::BrightPass => ("bright_pass", FROM_COLOURS, LIGHT),
            Step::Shrink => ("shrink", FROM_LIGHT, LIGHT),
            Step::Spread => ("spread", FROM_LIGHT, LIGHT),
            Step::Composite => ("composite", FROM_TWO, COLOUR),
        };
        let source =
            screen::source().flag("CURTAINS", self.curtains).code(shader_file!("picture/bloom"));
        Program::new(source, &[from, PALETTE]).starting_at(entry_point).drawing_to(&[to])
    }

    fn blend(&self) -> Option<wgpu::BlendState> {
        // Its alpha is 0, so this adds.
        (self.step == Step::Spread).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING)
    }
}
