//! Moves cells between patterns and the atlas, a few megabytes at a time.

use super::{
    atlas::Atlas,
    layout::{Layout, Positions, Texel, Words},
};
use crate::{
    error::Result,
    gpu::Ticket,
    life::{Pattern, Point, Rect},
};

/// The most in one copy.
pub const BAND_BYTES: u64 = 8 << 20;

/// Slots that lie side by side on a shelf, so that one copy moves them all.
pub struct Band {
    layout: Layout,
    /// The top-left cell of each one's tile.
    corners: Vec<Point>,
    origin: wgpu::Origin3d,
    extent: wgpu::Extent3d,
}

/// One plane of one row of a band.
struct BandRow {
    /// Of its first texel in the copy.
    index: usize,
    plane: usize,
    /// The cell at position 0, which is in the halo.
    start: Point,
}

/// Texels in a line of a copy of this extent.
fn stride(extent: wgpu::Extent3d) -> usize {
    let alignment = wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize / size_of::<Texel>();
    (extent.width as usize).next_multiple_of(alignment)
}

fn texels_in(extent: wgpu::Extent3d) -> usize {
    stride(extent) * extent.height as usize
}

fn lines_in(buffer: &wgpu::Buffer, extent: wgpu::Extent3d) -> wgpu::TexelCopyBufferInfo<'_> {
    let bytes_per_row = Some((stride(extent) * size_of::<Texel>()) as u32);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
    wgpu::TexelCopyBufferInfo { buffer, layout }
}

impl Band {
    pub fn bytes(&self) -> u64 {
        (texels_in(self.extent) * size_of::<Texel>()) as u64
    }

    fn rows(&self) -> impl Iterator<Item = BandRow> {
        let (layout, stride) = (self.layout, stride(self.extent));
        (0..).zip(&self.corners).flat_map(move |(column, corner)| {
            (0..layout.planes * layout.tile_height).map(move |number| {
                let (plane, row) = (number / layout.tile_height, number % layout.tile_height);
                let x = column * layout.slot_width() + row / layout.stack;
                let y = plane * layout.stack + row % layout.stack;
                BandRow {
                    index: y as usize * stride + x as usize,
                    plane: plane as usize,
                    start: corner.moved(-i64::from(layout.halo), row.into()),
                }
            })
        })
    }

    /// Where the parts of a row lie in the copy.
    fn parts_of(&self, row: &BandRow) -> impl Iterator<Item = usize> + use<> {
        (row.index..).step_by(self.layout.stacks() as usize).take(self.layout.parts() as usize)
    }

    fn pack(&self, pattern: &Pattern) -> Vec<Texel> {
        let mut texels = vec![Texel::default(); texels_in(self.extent)];
        for row in self.rows() {
            let mut positions = Positions::default();
            for (chunk, x) in positions.iter_mut().zip((0..32 * self.layout.words).step_by(64)) {
                *chunk = pattern.bits(row.plane, row.start.moved(x.into(), 0));
            }
            let words = self.layout.pack(positions);
            for (index, &texel) in self.parts_of(&row).zip(words.as_chunks().0) {
                texels[index] = texel;
            }
        }
        texels
    }

    /// Adds the cells of a copy that lie inside `area` to `pattern`.
    pub fn unpack(&self, texels: &[Texel], area: Rect, pattern: &mut Pattern) {
        for row in self.rows().filter(|row| area.rows().contains(&row.start.y)) {
            let mut words = Words::default();
            for (index, texel) in self.parts_of(&row).zip(words.as_chunks_mut().0) {
                *texel = texels[index];
            }
            if words == Words::default() {
                continue;
            }
            for (chunk, x) in self.layout.unpack(words).into_iter().zip((row.start.x..).step_by(64))
            {
                let from = |first: i64| u64::MAX.unbounded_shl((first - x).clamp(0, 64) as u32);
                let cells = chunk & from(area.x) & !from(area.columns().end);
                pattern.add_bits(row.plane, Point::new(x, row.start.y), cells);
            }
        }
    }
}

impl Atlas {
    pub fn tiles_under(&self, area: Rect) -> Vec<Point> {
        self.directory.tiles_among(self.tiling.tiles_under(area))
    }

    /// Those of `tiles` that exist, in the order of their slots.
    pub fn bands(&self, tiles: impl IntoIterator<Item = Point>) -> Vec<Band> {
        let slots = tiles.into_iter().map(|tile| self.directory.slot_of(tile));
        let mut slots: Vec<_> = slots.filter(|&slot| slot != 0).collect();
        slots.sort_unstable();
        let tile_in = |&slot: &u32| self.directory.tile_in(slot);
        let band = |run: &[u32]| Band {
            layout: self.layout,
            corners: run
                .iter()
                .filter_map(tile_in)
                .map(|at| self.tiling.area_of(at).first())
                .collect(),
            origin: self.store.shelving.origin_of(run[0]),
            extent: self.store.shelving.extent_of(run.len() as u32),
        };
        self.runs(&slots).map(band).collect()
    }

    /// Replaces the current cells of a band's tiles by those of `pattern`.
    pub fn upload(&self, encoder: &mut wgpu::CommandEncoder, band: &Band, pattern: &Pattern) {
        let staged = self.gpu.buffer_of("band", wgpu::BufferUsages::COPY_SRC, &band.pack(pattern));
        let target = self.current().texels_at(band.origin);
        encoder.copy_buffer_to_texture(lines_in(&staged, band.extent), target, band.extent);
    }

    pub fn download(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        band: &Band,
    ) -> Result<Ticket<Texel>> {
        self.gpu.read_back(encoder, texels_in(band.extent), |encoder, buffer| {
            let source = self.current().texels_at(band.origin);
            encoder.copy_texture_to_buffer(source, lines_in(buffer, band.extent), band.extent);
        })
    }

    /// Sets every byte of these slots, which are in rising order, in both textures.
    pub fn fill(&self, encoder: &mut wgpu::CommandEncoder, slots: &[u32], byte: u8) {
        let shelving = self.store.shelving;
        let Some(longest) = self.runs(slots).map(<[u32]>::len).max() else { return };
        let bytes = texels_in(shelving.extent_of(longest as u32)) * size_of::<Texel>();
        let staged =
            self.gpu.buffer_of("filling", wgpu::BufferUsages::COPY_SRC, &vec![byte; bytes]);
        for side in self.sides() {
            for run in self.runs(slots) {
                let extent = shelving.extent_of(run.len() as u32);
                let target = side.texels_at(shelving.origin_of(run[0]));
                encoder.copy_buffer_to_texture(lines_in(&staged, extent), target, extent);
            }
        }
    }

    /// Starts copying all the current cells to the CPU.
    pub fn start_backup(&self, encoder: &mut wgpu::CommandEncoder) -> Result<PendingBackup> {
        let start = |band: Band| self.download(encoder, &band).map(|copy| (band, copy));
        let bands = self.bands(self.tiles_under(Rect::EVERYTHING));
        bands.into_iter().map(start).collect::<Result<_>>().map(PendingBackup)
    }

    /// Cuts slots in rising order into those that one copy can move.
    fn runs<'a>(&self, slots: &'a [u32]) -> impl Iterator<Item = &'a [u32]> + use<'a> {
        let columns = self.store.shelving.columns;
        let longest = (BAND_BYTES / self.layout.slot_bytes()) as usize;
        let on_one_shelf = slots.chunk_by(move |a, b| a + 1 == *b && b % columns != 0);
        on_one_shelf.flat_map(move |run| run.chunks(longest))
    }
}

pub struct PendingBackup(Vec<(Band, Ticket<Texel>)>);

impl PendingBackup {
    pub fn has_arrived(&self) -> bool {
        self.0.iter().all(|(_, copy)| copy.has_arrived())
    }

    /// It must have arrived.
    pub fn redeem(self) -> Result<Backup> {
        let bands = self.0.into_iter().map(|(band, copy)| Ok((band, copy.redeem()?)));
        bands.collect::<Result<_>>().map(Backup)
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
