//! Takes censuses on the GPU. Tiles that have not changed since the last are not counted again.

use lifesoup_base::{Pending, Result};
use lifesoup_gpu::{Binding, Program, Shader, Slice, Slot, shader_file};
use lifesoup_life::{Census, Point, Rect};

use super::{
    atlas::Atlas,
    batch::{Batches, Order},
    layout::{Layout, over_tiles},
};

/// The size of `TileCount` in `shaders/engine/census.wgsl`.
pub const TILE_COUNT_BYTES: u64 = 32;

/// A tally is made of about this many tiles, unless that would be more than this many tallies.
const TILES_PER_TALLY: u32 = 512;
const MAX_TALLIES: u32 = 256;

/// `Tally` in `shaders/engine/census.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Tally {
    pub population: u64,
    pub in_state_one: u64,
    pub digest: u64,
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

/// What a census puts in its digest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hashing {
    Digest,
    /// A much cheaper hash that only compares generations of one engine.
    Fingerprint,
}

/// A census that has begun.
#[derive(Clone, Copy)]
struct Underway {
    /// Of the atlas. If that changes, the census begins again.
    version: u64,
    next_slot: u32,
}

/// It fits one size of atlas.
pub struct Counter {
    hashing: Hashing,
    pub slots: u32,
    tallies: wgpu::Buffer,
    group: wgpu::BindGroup,
    /// How many passes there had been at the last whole census.
    counted_after: Option<u64>,
    underway: Option<Underway>,
}

impl Counter {
    pub fn new(atlas: &Atlas, hashing: Hashing) -> Result<Self> {
        let (gpu, slots) = (&atlas.gpu, atlas.store.shelving.slots());
        gpu.allocate("a census", || {
            let counts = gpu.storage("tile counts", u64::from(slots) * TILE_COUNT_BYTES);
            let tallies =
                gpu.storage("tallies", u64::from(MAX_TALLIES) * size_of::<Tally>() as u64);
            let group = gpu.group(&[Binding::Write(&counts), Binding::Write(&tallies)]);
            Self { hashing, slots, tallies, group, counted_after: None, underway: None }
        })
    }

    /// Records what the slice has room for of a census of the current texture, which has
    /// been through `passes` passes. Once that is all of it, the result is on its way.
    pub fn record(
        &mut self,
        slice: &mut Slice,
        atlas: &Atlas,
        batches: &mut Batches,
        passes: u64,
    ) -> Result<Option<Pending<Census>>> {
        let (gpu, slots, source) =
            (&atlas.gpu, atlas.directory.slots(), &atlas.current().as_source);
        let underway = self.underway.take().filter(|census| census.version == atlas.version);
        let first = underway.map_or(1, |census| census.next_slot);
        let cost_of_a_cell = if self.hashing == Hashing::Digest { 64.0 } else { 8.0 };
        let end =
            first + slice.take(slots - first, cost_of_a_cell * atlas.layout.tile_cells() as f64);
        if end > first {
            let since = self.counted_after.and_then(|before| (passes - before).try_into().ok());
            let batch = batches.range(first..end, Order::of(since.unwrap_or(u32::MAX)));
            let kernel = CensusKernel::Count(atlas.layout, self.hashing);
            batch.dispatch(&mut kernel.begin(
                gpu,
                slice.encoder,
                &[source, &batch.group, &self.group],
            ));
        }
        if end < slots {
            self.underway = Some(Underway { version: atlas.version, next_slot: end });
            return Ok(None);
        }
        self.counted_after = Some(passes);

        let tallies = slots.div_ceil(TILES_PER_TALLY).min(MAX_TALLIES);
        let batch = batches.range(0..tallies, Order::of(slots));
        let kernel = CensusKernel::Total(atlas.layout);
        batch.dispatch(&mut kernel.begin(gpu, slice.encoder, &[source, &batch.group, &self.group]));
        let tallies = gpu.read_buffer(slice.encoder, &self.tallies, tallies as usize)?;
        let census = |Tally { population, in_state_one, digest, left, top, right, bottom }| {
            let bounds = || Rect::spanning(Point::new(left, top), Point::new(right, bottom));
            Census::new(population, in_state_one, (population > 0).then(bounds), digest)
        };
        Ok(Some(
            tallies.map(move |all| {
                all.into_iter().map(census).fold(Census::default(), Census::merged)
            }),
        ))
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum CensusKernel {
    Count(Layout, Hashing),
    Total(Layout),
}

impl Shader for CensusKernel {
    type Pipeline = wgpu::ComputePipeline;
    const LABEL: &str = "census";

    fn program(&self) -> Program {
        let (layout, hashing, entry_point) = match *self {
            Self::Count(layout, hashing) => (layout, hashing, "count"),
            Self::Total(layout) => (layout, Hashing::Fingerprint, "total"),
        };
        let source = layout.hash_source().flag("TRUE_DIGEST", hashing == Hashing::Digest);
        over_tiles(source.code(shader_file!("engine/census")), &[&[Slot::Write, Slot::Write]])
            .starting_at(entry_point)
    }
}
