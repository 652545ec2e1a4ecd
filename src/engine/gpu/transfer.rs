//! Moves cells between patterns and the atlas, a few megabytes at a time.

use super::{
    Gpu, Readback,
    atlas::Atlas,
    layout::{Layout, Texel},
};
use crate::{
    error::Result,
    life::{Pattern, Point, Rect},
};

/// The most texels in one copy: 8 MB.
const BAND_TEXELS: u32 = 1 << 19;

/// Tiles that lie side by side in the texture, so that one copy moves them all.
struct Band {
    layout: Layout,
    /// The top-left cell of each.
    corners: Vec<Point>,
    origin: wgpu::Origin3d,
}

impl Band {
    fn extent(&self) -> wgpu::Extent3d {
        wgpu::Extent3d {
            width: self.corners.len() as u32,
            height: self.layout.texels_per_tile(),
            depth_or_array_layers: 1,
        }
    }

    /// Texels a row, in the copy.
    fn stride(&self) -> usize {
        self.corners
            .len()
            .next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize / size_of::<Texel>())
    }

    fn texels(&self) -> usize {
        self.stride() * self.extent().height as usize
    }

    fn buffer_layout(&self) -> wgpu::TexelCopyBufferLayout {
        let bytes_per_row = Some((self.stride() * size_of::<Texel>()) as u32);
        wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() }
    }

    /// For each texel: its index in the copy, its plane and its first cell.
    fn rows(&self) -> impl Iterator<Item = (usize, usize, Point)> {
        let height = self.layout.tile_height as usize;
        self.corners.iter().enumerate().flat_map(move |(column, corner)| {
            (0..self.extent().height as usize).map(move |row| {
                (row * self.stride() + column, row / height, corner.moved(0, (row % height) as i64))
            })
        })
    }

    /// Adds the cells of a copy that lie inside `area` to `pattern`.
    fn unpack(&self, texels: &[Texel], area: Rect, pattern: &mut Pattern) {
        for (index, plane, start) in self.rows() {
            if texels[index] != Texel::default() && area.rows().contains(&start.y) {
                let from = |x: i64| u128::MAX.unbounded_shl((x - start.x).clamp(0, 128) as u32);
                let cells =
                    self.layout.unpack(texels[index]) & from(area.x) & !from(area.columns().end);
                pattern.add_bits(plane, start, cells as u64);
                pattern.add_bits(plane, start.moved(64, 0), (cells >> 64) as u64);
            }
        }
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
            for (index, plane, start) in band.rows() {
                let [low, high] =
                    [0, 64].map(|dx| u128::from(pattern.bits(plane, start.moved(dx, 0))));
                texels[index] = self.layout.pack(low | high << 64);
            }
            gpu.queue.write_texture(
                self.place_of(&band),
                bytemuck::cast_slice(&texels),
                band.buffer_layout(),
                band.extent(),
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
            band.unpack(&self.start_copy(gpu, &band)?.wait()?, area, &mut pattern);
        }
        Ok(pattern)
    }

    pub fn tiles_under(&self, area: Rect) -> Vec<Point> {
        self.directory.tiles_among(self.tiling.tiles_under(area))
    }

    /// Starts copying all the cells to the CPU, without waiting.
    pub fn start_backup(&self, gpu: &Gpu) -> Result<PendingBackup> {
        let start = |band: Band| self.start_copy(gpu, &band).map(|copy| (band, copy));
        self.bands(self.tiles_under(Rect::EVERYTHING))
            .into_iter()
            .map(start)
            .collect::<Result<_>>()
            .map(PendingBackup)
    }

    fn start_copy(&self, gpu: &Gpu, band: &Band) -> Result<Readback> {
        gpu.start_readback((band.texels() * size_of::<Texel>()) as u64, |encoder, buffer| {
            let target = wgpu::TexelCopyBufferInfo { buffer, layout: band.buffer_layout() };
            encoder.copy_texture_to_buffer(self.place_of(band), target, band.extent());
        })
    }

    fn place_of(&self, band: &Band) -> wgpu::TexelCopyTextureInfo<'_> {
        wgpu::TexelCopyTextureInfo { origin: band.origin, ..self.texture().as_image_copy() }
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
                layout: self.layout,
                corners: run.iter().map(|&(_, tile)| self.tiling.area_of(tile).first()).collect(),
                origin: wgpu::Origin3d {
                    x: run[0].0 % columns,
                    y: run[0].0 / columns * height,
                    z: 0,
                },
            })
            .collect()
    }
}

pub struct PendingBackup(Vec<(Band, Readback)>);

impl PendingBackup {
    pub fn has_arrived(&self) -> Result<bool> {
        self.0.last().map_or(Ok(true), |(_, copy)| copy.has_arrived())
    }

    pub fn wait(self) -> Result<Backup> {
        self.0
            .into_iter()
            .map(|(band, copy)| Ok((band, copy.wait()?)))
            .collect::<Result<_>>()
            .map(Backup)
    }
}

/// The texels of one generation. They are unpacked only if they are ever needed.
pub struct Backup(Vec<(Band, Vec<Texel>)>);

impl Backup {
    pub fn cells(&self) -> Pattern {
        let mut pattern = Pattern::default();
        self.0
            .iter()
            .for_each(|(band, texels)| band.unpack(texels, Rect::EVERYTHING, &mut pattern));
        pattern
    }
}
