//! Moves cells between patterns and the atlas, a few megabytes at a time.

use super::{Gpu, atlas::Atlas, layout::Texel};
use crate::{
    error::Result,
    life::{Pattern, Point, Rect},
};

/// The most texels in one copy: 8 MB.
const BAND_TEXELS: u32 = 1 << 19;

/// Tiles that lie side by side in the texture, so that one copy moves them all.
struct Band {
    tiles: Vec<Point>,
    origin: wgpu::Origin3d,
    extent: wgpu::Extent3d,
}

impl Band {
    /// Texels a row, in the copy.
    fn stride(&self) -> usize {
        self.tiles
            .len()
            .next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize / size_of::<Texel>())
    }

    fn texels(&self) -> usize {
        self.stride() * self.extent.height as usize
    }

    fn buffer_layout(&self) -> wgpu::TexelCopyBufferLayout {
        let bytes_per_row = Some((self.stride() * size_of::<Texel>()) as u32);
        wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() }
    }
}

impl Atlas {
    /// Replaces the cells of these tiles by those of `pattern`.
    pub fn upload(
        &self,
        gpu: &Gpu,
        tiles: impl IntoIterator<Item = Point>,
        pattern: &Pattern,
    ) -> Result<()> {
        for band in self.bands(tiles) {
            let mut texels = vec![Texel::default(); band.texels()];
            for (index, plane, start) in self.rows_of(&band) {
                let [low, high] =
                    [0, 64].map(|dx| u128::from(pattern.bits(plane, start.moved(dx, 0))));
                texels[index] = self.layout.pack(low | high << 64);
            }
            let target = wgpu::TexelCopyTextureInfo {
                origin: band.origin,
                ..self.texture().as_image_copy()
            };
            gpu.queue.write_texture(
                target,
                bytemuck::cast_slice(&texels),
                band.buffer_layout(),
                band.extent,
            );
            gpu.submit(gpu.encoder())?;
        }
        Ok(())
    }

    /// The cells of these tiles that lie inside `area`.
    pub fn download(
        &self,
        gpu: &Gpu,
        tiles: impl IntoIterator<Item = Point>,
        area: Rect,
    ) -> Result<Pattern> {
        let mut pattern = Pattern::default();
        for band in self.bands(tiles) {
            let source = wgpu::TexelCopyTextureInfo {
                origin: band.origin,
                ..self.texture().as_image_copy()
            };
            let readback = gpu.start_readback(
                (band.texels() * size_of::<Texel>()) as u64,
                |encoder, buffer| {
                    let target = wgpu::TexelCopyBufferInfo { buffer, layout: band.buffer_layout() };
                    encoder.copy_texture_to_buffer(source, target, band.extent);
                },
            )?;
            let texels = readback.wait::<Texel>()?;
            for (index, plane, start) in self.rows_of(&band) {
                if texels[index] != Texel::default() && area.rows().contains(&start.y) {
                    let from = |x: i64| u128::MAX.unbounded_shl((x - start.x).clamp(0, 128) as u32);
                    let cells = self.layout.unpack(texels[index])
                        & from(area.x)
                        & !from(area.columns().end);
                    pattern.add_bits(plane, start, cells as u64);
                    pattern.add_bits(plane, start.moved(64, 0), (cells >> 64) as u64);
                }
            }
        }
        Ok(pattern)
    }

    fn bands(&self, tiles: impl IntoIterator<Item = Point>) -> Vec<Band> {
        let (columns, height) = (self.texture().width(), self.layout.texels_per_tile());
        let mut tiles: Vec<_> =
            tiles.into_iter().map(|tile| (self.directory.slot_of(tile), tile)).collect();
        tiles.retain(|&(slot, _)| slot != 0);
        tiles.sort_unstable();
        let runs = tiles.chunk_by(|a, b| a.0 + 1 == b.0 && b.0 % columns != 0);
        runs.flat_map(|run| run.chunks((BAND_TEXELS / height) as usize))
            .map(|run| Band {
                tiles: run.iter().map(|&(_, tile)| tile).collect(),
                origin: wgpu::Origin3d {
                    x: run[0].0 % columns,
                    y: run[0].0 / columns * height,
                    z: 0,
                },
                extent: wgpu::Extent3d {
                    width: run.len() as u32,
                    height,
                    depth_or_array_layers: 1,
                },
            })
            .collect()
    }

    /// For each texel of a band: its index in the copy, its plane and its first cell.
    fn rows_of(&self, band: &Band) -> impl Iterator<Item = (usize, usize, Point)> {
        let height = self.layout.tile_height as usize;
        band.tiles.iter().enumerate().flat_map(move |(column, &tile)| {
            let corner = self.tiling.area_of(tile).first();
            (0..band.extent.height as usize).map(move |row| {
                (row * band.stride() + column, row / height, corner.moved(0, (row % height) as i64))
            })
        })
    }
}
