//! Getting data back from the GPU without waiting for it.

use std::{
    marker::PhantomData,
    sync::{Arc, OnceLock},
};

use bytemuck::Pod;
use lifesoup_base::{Error, Result, locked};

use super::Gpu;

/// Buffers up to this size are used again, and so many of them are kept.
const LARGEST_SPARE: u64 = 1 << 20;
const SPARES: usize = 256;

/// Values that are on their way. They arrive some time after their encoder has been submitted.
pub struct Ticket<T> {
    gpu: Gpu,
    buffer: wgpu::Buffer,
    size: u64,
    outcome: Arc<OnceLock<Result<(), wgpu::BufferAsyncError>>>,
    values: PhantomData<fn() -> T>,
}

impl Gpu {
    /// Asks for `count` values, which `copy` puts into the buffer that it is given.
    pub fn read_back<T: Pod>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        count: usize,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Ticket<T>> {
        let size = (count * size_of::<T>()) as u64;
        let buffer = self.readback_buffer(size)?;
        copy(encoder, &buffer);
        let outcome = Arc::new(OnceLock::new());
        let signal = Arc::clone(&outcome);
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, ..size, move |mapped| {
            _ = signal.set(mapped);
        });
        Ok(Ticket { gpu: self.clone(), buffer, size, outcome, values: PhantomData })
    }

    /// Asks for the first `count` values of a buffer.
    pub fn read_buffer<T: Pod>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::Buffer,
        count: usize,
    ) -> Result<Ticket<T>> {
        let size = (count * size_of::<T>()) as u64;
        self.read_back(encoder, count, |encoder, to| {
            encoder.copy_buffer_to_buffer(source, 0, to, 0, size)
        })
    }

    /// Asks for a whole texture of four bytes a texel.
    pub fn read_back_texture(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        texture: &wgpu::Texture,
    ) -> Result<TextureTicket> {
        let bytes_per_row =
            (4 * texture.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(bytes_per_row),
            ..Default::default()
        };
        let (width, stride) = (texture.width() as usize, bytes_per_row as usize / 4);
        let padded =
            self.read_back(encoder, stride * texture.height() as usize, |encoder, buffer| {
                let target = wgpu::TexelCopyBufferInfo { buffer, layout };
                encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
            })?;
        Ok(TextureTicket { padded, width, stride })
    }

    fn readback_buffer(&self, size: u64) -> Result<wgpu::Buffer> {
        let size = if size <= LARGEST_SPARE { size.next_power_of_two() } else { size };
        let mut spares = locked(&self.shared.spare_buffers);
        match spares.iter().position(|spare| spare.size() == size) {
            Some(index) => Ok(spares.swap_remove(index)),
            None => self
                .allocate("a copy", || self.buffer("readback", size, wgpu::BufferUsages::MAP_READ)),
        }
    }
}

impl<T: Pod> Ticket<T> {
    /// As of the last submit or [`Gpu::poll`].
    pub fn has_arrived(&self) -> bool {
        self.outcome.get().is_some()
    }

    /// The values, which must have arrived.
    pub fn redeem(self) -> Result<Vec<T>> {
        self.gpu.check()?;
        let lost = |error: &dyn std::error::Error| Error::DeviceLost(error.to_string());
        self.outcome.get().expect("the values have arrived").as_ref().map_err(|e| lost(e))?;
        let bytes = self.buffer.get_mapped_range(..self.size).map_err(|e| lost(&e))?;
        let values = bytemuck::pod_collect_to_vec(&bytes);
        drop(bytes);
        self.buffer.unmap();
        let mut spares = locked(&self.gpu.shared.spare_buffers);
        if self.buffer.size() <= LARGEST_SPARE && spares.len() < SPARES {
            spares.push(self.buffer);
        }
        Ok(values)
    }
}

pub struct TextureTicket {
    padded: Ticket<u32>,
    width: usize,
    stride: usize,
}

impl TextureTicket {
    pub fn has_arrived(&self) -> bool {
        self.padded.has_arrived()
    }

    /// The texels row by row, which must have arrived.
    pub fn redeem(self) -> Result<Vec<u32>> {
        Ok(self
            .padded
            .redeem()?
            .chunks(self.stride)
            .flat_map(|row| &row[..self.width])
            .copied()
            .collect())
    }
}
