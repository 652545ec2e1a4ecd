//! Getting data back from the GPU without waiting for it.

use bytemuck::Pod;
use lifesoup_base::{Error, Pending, Result, locked};

use super::Gpu;

/// Buffers up to this size are used again, and `SPARES` of them are kept.
const LARGEST_SPARE: u64 = 1 << 20;
const SPARES: usize = 256;

impl Gpu {
    /// Asks for `count` values, which `copy` puts into the buffer that it is given. They arrive with
    /// a submit or a [`Gpu::poll`], some time after the encoder has been submitted.
    pub fn read_back<T: Pod + Send>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        count: usize,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Pending<Vec<T>>> {
        let size = (count * size_of::<T>()) as u64;
        let buffer = self.readback_buffer(size)?;
        copy(encoder, &buffer);
        let (gpu, (reply, mapped)) = (self.clone(), Pending::channel());
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, ..size, |it| reply.send(it));
        Ok(Pending::new(async move {
            let mapped = mapped.await;
            gpu.check()?;
            let lost = |error: &dyn std::error::Error| Error::DeviceLost(error.to_string());
            mapped?.map_err(|error| lost(&error))?;
            let bytes = buffer.get_mapped_range(..size).map_err(|error| lost(&error))?;
            let values = bytemuck::pod_collect_to_vec(&bytes);
            drop(bytes);
            buffer.unmap();
            let mut spares = locked(&gpu.shared.spare_buffers);
            if buffer.size() <= LARGEST_SPARE && spares.len() < SPARES {
                spares.push(buffer);
            }
            Ok(values)
        }))
    }

    /// Asks for the first `count` values of a buffer.
    pub fn read_buffer<T: Pod + Send>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::Buffer,
        count: usize,
    ) -> Result<Pending<Vec<T>>> {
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
    ) -> Result<Pending<Vec<u32>>> {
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
        Ok(padded.map(move |texels: Vec<u32>| {
            texels.chunks(stride).flat_map(|row| &row[..width]).copied().collect()
        }))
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
