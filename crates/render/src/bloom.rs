//! The textures and passes of `shaders/picture/bloom.wgsl`.

use lifesoup_gpu::{Binding, Gpu};
use lifesoup_life::Size;

use super::passes::{BloomStep, COLOUR, LIGHT, Pass, view_of};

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

    pub fn passes(curtains: bool) -> [Pass; 4] {
        use BloomStep::{Kindle, Settle, Shrink, Spread};
        [Kindle, Shrink, Spread, Settle].map(|step| Pass::Bloom { step, curtains })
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
        let [kindle, shrink, spread, settle] = Self::passes(self.curtains);
        let mut run = |pass: Pass, from, to| {
            let bindings = [screen[0], screen[1], Binding::Load(from)];
            let group = Pass::group(gpu, &bindings);
            pass.record(gpu, encoder, &[&group, palette], &[&view_of(to)], None);
        };
        run(kindle, colours, &self.sizes[0]);
        self.sizes.windows(2).for_each(|pair| run(shrink, &pair[0], &pair[1]));
        self.sizes.windows(2).rev().for_each(|pair| run(spread, &pair[1], &pair[0]));
        run(settle, &self.sizes[0], &self.result);
    }
}
