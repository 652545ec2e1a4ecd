//! Puts cells into the atlas, a slice at a time.

use std::{borrow::Cow, collections::BTreeSet, sync::Arc};

use lifesoup_base::Result;
use lifesoup_gpu::{Binding, Program, Shader, Slice, Slot, shader_file};
use lifesoup_life::{Cell, Pattern, Point, SoupField, Weather};

use super::{
    Cells, GpuEngine, Origin, Packed,
    atlas::Atlas,
    batch::Order,
    falls::Falls,
    layout::{CELLS, Layout, over_tiles},
    packed::pack,
    region::Rewrite,
    transfer::{BYTES_PER_SECOND, Band},
};

/// How fast the CPU sorts the cells of an edit into texels, and the fewest that are worth a dispatch.
const CELLS_PER_SECOND: f64 = 6e6;
const FEWEST_CELLS: u64 = 32;

pub struct Loading {
    source: Source,
    /// How many slots, bands or cells are in.
    done: usize,
}

enum Source {
    /// It replaces all the cells.
    Soup(SoupField),
    /// So does a flood.
    Islands(Box<Falls>),
    /// These replace the cells of the bands.
    Pattern(Arc<Pattern>, Vec<Band>),
    Packed(Arc<Packed>, Vec<Band>),
    Edit(Arc<[Cell]>),
    Region(Box<Rewrite>),
}

impl Loading {
    /// Unless the origin is a soup, it replaces the cells of `tiles`.
    pub fn new(
        atlas: &Atlas,
        origin: &Origin,
        tiles: impl IntoIterator<Item = Point>,
    ) -> Result<Self> {
        let source = match &origin.cells {
            Cells::Soup(soup) if soup.islands => Source::Islands(
                Falls::new(atlas, Weather::of(soup), origin.rule, soup.size, 0)?.into(),
            ),
            Cells::Soup(soup) => Source::Soup(soup.field(&origin.rule)),
            Cells::Pattern(cells) => Source::Pattern(Arc::clone(cells), atlas.bands(tiles)),
            Cells::Packed(cells) => Source::Packed(Arc::clone(cells), atlas.bands(tiles)),
        };
        Ok(Self { source, done: 0 })
    }

    pub fn edit(cells: Arc<[Cell]>) -> Self {
        Self { source: Source::Edit(cells), done: 0 }
    }

    pub fn region(rewrite: Rewrite) -> Self {
        Self { source: Source::Region(rewrite.into()), done: 0 }
    }

    /// From 0 to 1.
    pub fn progress(&self, atlas: &Atlas) -> f64 {
        self.done as f64 / self.total(atlas).max(1) as f64
    }

    fn total(&self, atlas: &Atlas) -> usize {
        match &self.source {
            Source::Soup(_) | Source::Islands(_) => atlas.directory.slots() as usize - 1,
            Source::Pattern(_, bands) | Source::Packed(_, bands) => bands.len(),
            Source::Edit(cells) => cells.len(),
            Source::Region(rewrite) => rewrite.tiles(),
        }
    }

    /// Records what the slice has room for, and says whether that was the last.
    pub fn record(&mut self, slice: &mut Slice, engine: &mut GpuEngine) -> Result<bool> {
        let (atlas, done, bytes) = (&engine.atlas, self.done, slice.quota(BYTES_PER_SECOND));
        self.done += match &self.source {
            Source::Soup(field) => seed(slice, engine, field, 1 + done as u32),
            Source::Islands(falls) => flood(slice, engine, falls, 1 + done as u32),
            Source::Pattern(cells, bands) => upload(&bands[done..], bytes, |band| {
                let packed = |tile| pack(atlas.layout, atlas.tiling.area_of(tile).first(), cells);
                atlas.upload(slice.encoder, band, |tile| Some(Cow::Owned(packed(tile).into())));
            }),
            Source::Packed(cells, bands) => upload(&bands[done..], bytes, |band| {
                atlas.upload(slice.encoder, band, |tile| {
                    Some(Cow::Borrowed(cells.tiles.get(&tile)?))
                });
            }),
            Source::Region(rewrite) => rewrite.record(slice, engine, done),
            Source::Edit(cells) => {
                let count = slice.quota(CELLS_PER_SECOND).max(FEWEST_CELLS) as usize;
                let cells = &cells[done..][..count.min(cells.len() - done)];
                edit(slice.encoder, engine, cells).map(|()| cells.len())?
            }
        };
        engine.atlas.version += 1;
        Ok(self.done == self.total(&engine.atlas))
    }
}

/// Sends bands until they pass `quota` bytes, and says how many.
fn upload(bands: &[Band], quota: u64, send: impl FnMut(&Band)) -> usize {
    let mut bytes = 0;
    let has_room = |band: &&Band| {
        bytes += band.bytes();
        bytes - band.bytes() <= quota
    };
    let count = bands.iter().take_while(has_room).count();
    bands[..count].iter().for_each(send);
    count
}

/// Cells beyond a dead edge are dropped, and those beyond a joined one wrap.
fn edit(encoder: &mut wgpu::CommandEncoder, engine: &mut GpuEngine, cells: &[Cell]) -> Result<()> {
    let (grid, GpuEngine { atlas, surveyor, generation, .. }) = (engine.grid(), engine);
    let on_the_grid = |&cell: &Cell| Some(Cell { at: grid.locate(cell.at)?, ..cell });
    let cells: Vec<_> = cells.iter().filter_map(on_the_grid).collect();
    let tiles: BTreeSet<_> = cells.iter().map(|cell| atlas.tiling.tile_of(cell.at)).collect();
    surveyor.occupy(encoder, atlas, &tiles, *generation)?;
    atlas.edit(encoder, &cells, &tiles);
    Ok(())
}

/// Writes a soup into as many slots of the back texture as the slice has room for, and says how
/// many. After the last, that texture becomes the current one.
fn seed(slice: &mut Slice, engine: &mut GpuEngine, field: &SoupField, first: u32) -> usize {
    let GpuEngine { atlas, batches, .. } = engine;
    let staged = atlas.store.sides.lend_for_staging();
    let (gpu, slots) = (&atlas.gpu, atlas.directory.slots());
    let cost_of_a_cell = if field.clouds == 0 { 32.0 } else { 256.0 };
    let count = slice.take(slots - first, cost_of_a_cell * atlas.layout.tile_cells() as f64);
    if count > 0 {
        let uniform = gpu.uniform_of("soup", field);
        let group = gpu.group(&[Binding::Uniform(&uniform), Binding::Store(&staged.cells)]);
        let batch = batches.range(first..first + count, Order::NONE);
        let groups = [&atlas.current().as_source, &batch.group, &group];
        batch.dispatch(&mut SeedKernel::of(atlas.layout, field).begin(gpu, slice.encoder, &groups));
    }
    if first + count == slots {
        atlas.store.sides.swap_in_staged();
    }
    count as usize
}

/// Floods as many slots as the slice has room for, and says how many.
fn flood(slice: &mut Slice, engine: &mut GpuEngine, falls: &Falls, first: u32) -> usize {
    let GpuEngine { atlas, batches, .. } = engine;
    let count = slice.take(atlas.directory.slots() - first, 3.0 * Falls::cost_of_a_tile(atlas));
    falls.record_flood(slice.encoder, atlas, batches, &Vec::from_iter(first..first + count));
    count as usize
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SeedKernel {
    layout: Layout,
    symmetry: u32,
    clouds: bool,
    two_colours: bool,
}

impl SeedKernel {
    pub fn of(layout: Layout, field: &SoupField) -> Self {
        let (clouds, two_colours) = (field.clouds != 0, field.two_colours != 0);
        Self { layout, symmetry: field.symmetry, clouds, two_colours }
    }
}

impl Shader for SeedKernel {
    type Pipeline = wgpu::ComputePipeline;
    const LABEL: &str = "seed";

    fn program(&self) -> Program {
        let source = self.layout.soup_source(self.symmetry, self.clouds, self.two_colours);
        over_tiles(
            source.code(shader_file!("engine/seed")),
            &[&[Slot::Uniform, Slot::Store(CELLS)]],
        )
    }
}
