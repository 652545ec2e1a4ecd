//! A screen that is only a texture, for recordings and screenshots.

use crate::{
    error::{Error, Result},
    gpu::Gpu,
    life::Size,
};

pub struct Picture {
    gpu: Gpu,
    pub view: wgpu::TextureView,
}

impl Picture {
    pub const MAX_SIDE: u32 = 8192;

    pub fn new(gpu: &Gpu, size: Size) -> Result<Self> {
        let longest = Self::MAX_SIDE.min(gpu.device.limits().max_texture_dimension_2d);
        if size.width.max(size.height) > longest {
            return Err(Error::TooLarge(format!(
                "{size} is beyond the limit of {longest} pixels a side"
            )));
        }
        let texture = gpu.allocate("the picture", || {
            gpu.texture("picture", [size.width, size.height], wgpu::TextureFormat::Rgba8Unorm)
        })?;
        Ok(Self { gpu: gpu.clone(), view: texture.create_view(&Default::default()) })
    }

    /// Red, green and blue of each pixel, in reading order.
    pub fn pixels(&self) -> Result<Vec<[u8; 3]>> {
        let rgb = |texel: u32| std::array::from_fn(|channel| texel.to_ne_bytes()[channel]);
        Ok(self.gpu.read_texture(self.view.texture())?.into_iter().map(rgb).collect())
    }
}
