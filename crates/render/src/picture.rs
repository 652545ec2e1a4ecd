//! A screen that is only a texture, for recordings and screenshots.

use lifesoup_base::{Error, Result};
use lifesoup_gpu::{Gpu, TextureTicket};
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

    pub fn start_reading(&self, encoder: &mut wgpu::CommandEncoder) -> Result<PendingPixels> {
        let texture = self.view.texture();
        let size = Size { width: texture.width(), height: texture.height() };
        Ok(PendingPixels { size, texels: self.gpu.read_back_texture(encoder, texture)? })
    }

    /// Waits for the pixels.
    pub fn pixels(&self) -> Result<Vec<[u8; 3]>> {
        self.gpu.read_texture(self.view.texture()).map(colours)
    }
}

pub struct PendingPixels {
    pub size: Size,
    texels: TextureTicket,
}

impl PendingPixels {
    pub fn has_arrived(&self) -> bool {
        self.texels.has_arrived()
    }

    pub fn redeem(self) -> Result<Vec<[u8; 3]>> {
        self.texels.redeem().map(colours)
    }
}

/// Red, green and blue of each texel.
fn colours(texels: Vec<u32>) -> Vec<[u8; 3]> {
    texels
        .into_iter()
        .map(|texel| std::array::from_fn(|channel| texel.to_ne_bytes()[channel]))
        .collect()
}
