//! A screen that is only a texture, for recordings and screenshots.

use lifesoup_base::{Error, Pending, Result};
use lifesoup_gpu::Gpu;
use lifesoup_life::Size;

pub struct Picture {
    gpu: Gpu,
    pub view: wgpu::TextureView,
}

impl Picture {
    pub const MAX_SIDE: u32 = 8192;
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    pub fn new(gpu: &Gpu, size: Size) -> Result<Self> {
        let longest = Self::MAX_SIDE.min(gpu.device.limits().max_texture_dimension_2d);
        if size.width.max(size.height) > longest {
            return Err(Error::TooLarge(format!(
                "{size} is beyond the limit of {longest} pixels a side"
            )));
        }
        let texture = gpu.allocate("the picture", || {
            gpu.attachment("picture", [size.width, size.height], Self::FORMAT)
        })?;
        Ok(Self { gpu: gpu.clone(), view: texture.create_view(&Default::default()) })
    }

    pub fn size(&self) -> Size {
        Size { width: self.view.texture().width(), height: self.view.texture().height() }
    }

    pub fn start_reading(&self, encoder: &mut wgpu::CommandEncoder) -> Result<Pending<Pixels>> {
        let (texture, size) = (self.view.texture(), self.size());
        Ok(self.gpu.read_back_texture(encoder, texture)?.map(move |texels| Pixels { size, texels }))
    }

    /// Waits for the pixels.
    pub fn pixels(&self) -> Result<Vec<[u8; 3]>> {
        let pixels = self.gpu.submit_slice(|slice| self.start_reading(slice.encoder))?;
        Ok(self.gpu.wait_for(pixels)?.colours())
    }
}

pub struct Pixels {
    pub size: Size,
    texels: Vec<u32>,
}

impl Pixels {
    /// Red, green and blue of each pixel, row by row.
    pub fn colours(&self) -> Vec<[u8; 3]> {
        let colour = |texel: &u32| std::array::from_fn(|channel| texel.to_ne_bytes()[channel]);
        self.texels.iter().map(colour).collect()
    }
}
