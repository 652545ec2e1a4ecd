//! Takes censuses on the GPU and logs them there, to be read back many at a time.

use super::{
    Gpu,
    atlas::Atlas,
    binding::{Binding, Group},
    device::Readback,
    layout::Layout,
    source::{Source, shader_file},
    sweep,
};
use crate::{
    error::Result,
    life::{Census, Point, Rect},
};

pub const LOG_LENGTH: u32 = 256;

/// `Tally` in `shaders/census.wgsl`.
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
#[derive(Clone, Copy, PartialEq)]
pub enum Hashing {
    Digest,
    /// A much cheaper hash that only compares generations of one engine.
    Fingerprint,
}

pub fn source(layout: Layout, hashing: Hashing) -> Source {
    sweep::source(layout)
        .flag("TRUE_DIGEST", hashing == Hashing::Digest)
        .code(shader_file!("census"))
}

pub struct Counter {
    log: wgpu::Buffer,
    group: Group,
    count: wgpu::ComputePipeline,
    total: wgpu::ComputePipeline,
}

impl Counter {
    pub fn new(gpu: &Gpu, atlas: &Atlas, hashing: Hashing) -> Self {
        let [partials, log] = [sweep::BATCH, LOG_LENGTH]
            .map(|length| gpu.storage("tallies", u64::from(length) * size_of::<Tally>() as u64));
        let group = gpu.group(&[Binding::Write(&partials), Binding::Write(&log)]);
        let source = source(atlas.layout, hashing);
        let [count, total] =
            ["count", "total"].map(|entry| gpu.kernel(&source, entry, &[atlas.group(), &group]));
        Self { log, group, count, total }
    }

    /// Puts a census of the current generation into the log.
    pub fn log(&self, gpu: &Gpu, atlas: &Atlas, entry: u32) -> Result<()> {
        sweep::sweep(gpu, atlas, &self.count, &self.group)?;
        gpu.compute(|pass| {
            pass.set_pipeline(&self.total);
            atlas.bind(pass, entry);
            pass.set_bind_group(1, &self.group.group, &[]);
            pass.dispatch_workgroups(1, 1, 1);
        })
    }

    pub fn read(&self, gpu: &Gpu, entries: u32) -> Result<PendingCensuses> {
        gpu.read_buffer::<Tally>(&self.log, entries as usize).map(PendingCensuses)
    }
}

pub struct PendingCensuses(Readback);

impl PendingCensuses {
    pub fn have_arrived(&self) -> Result<bool> {
        self.0.has_arrived()
    }

    pub fn wait(self) -> Result<Vec<Census>> {
        let census = |tally: Tally| Census {
            population: tally.population,
            bounds: (tally.population > 0).then(|| {
                Rect::spanning(
                    Point::new(tally.left, tally.top),
                    Point::new(tally.right, tally.bottom),
                )
            }),
            digest: tally.digest,
            in_state_one: tally.in_state_one,
        };
        Ok(self.0.wait()?.into_iter().map(census).collect())
    }
}
