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

/// Invocations in one dispatch.
pub const BATCH: u32 = 8192;

/// Seeding or hashing a cell costs about this many cell updates.
const COST_OF_A_CELL: u64 = 16;

/// The start of a shader that [`sweep`] can run.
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
    let strips = atlas.directory.slots() * (atlas.layout.tile_height / STRIP_HEIGHT);
    let batch_cost = COST_OF_A_CELL * u64::from(BATCH * STRIP_HEIGHT * atlas.layout.tile_width());
    let per_submit = (gpu.class().updates_per_submit() / batch_cost).max(1);
    let batches: Vec<_> = (0..strips.div_ceil(BATCH)).collect();
    batches.chunks(per_submit as usize).try_for_each(|batches| {
        gpu.compute(|pass| {
            pass.set_pipeline(kernel);
            pass.set_bind_group(1, &group.group, &[]);
            for &batch in batches {
                atlas.bind(pass, batch);
                pass.dispatch_workgroups(
                    (strips - batch * BATCH).min(BATCH).div_ceil(WORKGROUP),
                    1,
                    1,
                );
            }
        })
    })
}
