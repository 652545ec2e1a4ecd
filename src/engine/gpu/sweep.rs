//! Runs a kernel over every strip of every tile, in batches that are safe from watchdogs.

use super::{
    Gpu,
    atlas::Atlas,
    binding::Group,
    layout::Layout,
    source::{Source, shader_file},
};
use crate::error::Result;

const STRIP_HEIGHT: u32 = 32;
const WORKGROUP: u32 = 64;

/// Items in one dispatch.
pub const BATCH: u32 = 8192;

/// Seeding or hashing a cell costs about this many cell updates.
const COST_OF_A_CELL: u64 = 16;

/// The start of a shader that [`sweep`] can run over every strip.
pub fn source(layout: Layout) -> Source {
    layout
        .source()
        .number("STRIP_HEIGHT", STRIP_HEIGHT)
        .number("BATCH", BATCH)
        .code(shader_file!("hash"))
}

pub fn sweep(
    gpu: &Gpu,
    atlas: &Atlas,
    kernel: &wgpu::ComputePipeline,
    group: &Group,
) -> Result<()> {
    let items = atlas.directory.slots() * (atlas.layout.tile_height / STRIP_HEIGHT);
    let item_cost = COST_OF_A_CELL * u64::from(STRIP_HEIGHT * atlas.layout.tile_width());
    Job { kernel, group, items, depth: 1, item_cost }.run(gpu, atlas)
}

/// A kernel whose item is `batch * BATCH + id.x`.
pub struct Job<'a> {
    pub kernel: &'a wgpu::ComputePipeline,
    pub group: &'a Group,
    pub items: u32,
    /// Invocations for each item, told apart by `id.y`.
    pub depth: u32,
    /// In cell updates.
    pub item_cost: u64,
}

impl Job<'_> {
    pub fn run(&self, gpu: &Gpu, atlas: &Atlas) -> Result<()> {
        let per_submit =
            (gpu.class().updates_per_submit() / (self.item_cost * u64::from(BATCH))).max(1);
        let batches: Vec<_> = (0..self.items.div_ceil(BATCH)).collect();
        batches.chunks(per_submit as usize).try_for_each(|batches| {
            gpu.compute(|pass| {
                pass.set_pipeline(self.kernel);
                pass.set_bind_group(1, &self.group.group, &[]);
                for &batch in batches {
                    atlas.bind(pass, batch);
                    let items = (self.items - batch * BATCH).min(BATCH);
                    pass.dispatch_workgroups(items.div_ceil(WORKGROUP), self.depth, 1);
                }
            })
        })
    }
}
