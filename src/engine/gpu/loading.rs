//! Puts the first cells into the atlas, a slice at a time.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    atlas::Atlas,
    batch::{Batches, Order},
    kernel::Kernel,
    transfer::{BAND_BYTES, Band},
};
use crate::{
    gpu::{Binding, Slice},
    life::{Pattern, Point, Rule, SoupField, Start},
};

pub enum Loading {
    /// It is made on the GPU, and replaces all the cells.
    Soup { field: SoupField, next_slot: u32 },
    /// It replaces the cells of the bands, which are taken from the end.
    Pattern { cells: Arc<Pattern>, bands: Vec<Band> },
}

impl Loading {
    /// `tiles` are those that a pattern has cells in.
    pub fn new(atlas: &Atlas, rule: &Rule, start: &Start, tiles: BTreeSet<Point>) -> Self {
        match start {
            Start::Soup(soup) => Self::Soup { field: soup.field(rule), next_slot: 1 },
            Start::Pattern(cells) => {
                Self::Pattern { cells: Arc::clone(cells), bands: atlas.bands(tiles) }
            }
        }
    }

    /// Records what the slice has room for, and says whether that was the last.
    pub fn record(&mut self, slice: &mut Slice, atlas: &mut Atlas, batches: &mut Batches) -> bool {
        match self {
            Self::Soup { field, next_slot } => {
                let slots = atlas.directory.slots();
                let cost_of_a_cell = if field.clouds == 0 { 32.0 } else { 256.0 };
                let cost = cost_of_a_cell * atlas.layout.tile_cells() as f64;
                let end = *next_slot + slice.take(slots - *next_slot, cost);
                if end > *next_slot {
                    seed(slice.encoder, atlas, batches, field, *next_slot..end);
                }
                *next_slot = end;
                if end == slots {
                    atlas.flip();
                }
                end == slots
            }
            Self::Pattern { cells, bands } => {
                let mut bytes = 0;
                while let Some(band) = bands.pop_if(|_| bytes < BAND_BYTES) {
                    atlas.upload(slice.encoder, &band, cells);
                    bytes += band.bytes();
                }
                atlas.version += 1;
                bands.is_empty()
            }
        }
    }
}

/// Writes a soup into the next texture.
fn seed(
    encoder: &mut wgpu::CommandEncoder,
    atlas: &Atlas,
    batches: &mut Batches,
    field: &SoupField,
    slots: std::ops::Range<u32>,
) {
    let gpu = &atlas.gpu;
    let uniform = gpu.uniform::<SoupField>("soup");
    gpu.write(&uniform, &[*field]);
    let group = gpu.group(&[Binding::Uniform(&uniform), Binding::Store(&atlas.next().cells)]);
    let kernel = Kernel::Seed {
        layout: atlas.layout,
        symmetry: field.symmetry,
        clouds: field.clouds != 0,
        two_colours: field.two_colours != 0,
    };
    let batch = batches.range(slots, Order::NONE);
    batch.dispatch(&mut kernel.begin(
        gpu,
        encoder,
        &[&atlas.current().as_source, &batch.group, &group],
    ));
}
