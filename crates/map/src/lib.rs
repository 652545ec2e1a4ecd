//! All that the renderer asks of an engine: to count cells into the bins of a map.

mod map;

use std::sync::atomic::{AtomicU64, Ordering};

use lifesoup_base::Result;
use lifesoup_gpu::Gpu;
use lifesoup_life::{Grid, Rect, Rule};
pub use map::{Bin, Map};

/// How true the counts of blocks must be. Single cells are always exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    /// They depend only on the cells, if the engine has caught up.
    Exact,
    /// They may be of a generation so recent that nothing can have crossed a block since.
    Quick,
}

/// Tells apart the states that one generation has had.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Revision {
    /// No two starts of any engine have the same.
    pub start: u64,
    pub edits: u64,
}

impl Revision {
    pub fn of_a_new_start() -> Self {
        static STARTS: AtomicU64 = AtomicU64::new(0);
        Self { start: STARTS.fetch_add(1, Ordering::Relaxed), edits: 0 }
    }
}

/// Cells on the GPU.
pub trait World {
    fn rule(&self) -> Rule;

    fn grid(&self) -> Grid;

    fn generation(&self) -> u64;

    fn revision(&self) -> Revision;

    /// The grid; on the infinite plane, an area that holds all the cells.
    fn extent(&self) -> Option<Rect>;
}

/// Counts the cells of a world into one map's bins. It may keep counts from frame to frame.
pub trait Counter {
    type World: World;

    fn new(gpu: &Gpu) -> Self;

    /// One [`Bin`] for each block of the last map, in reading order.
    fn bins(&self) -> &wgpu::Buffer;

    /// Whether it can count at this level without waiting for a kernel.
    fn is_compiled(world: &Self::World, level: u32) -> bool;

    /// The generation that a count would show.
    fn generation_shown(world: &Self::World, level: u32, detail: Detail) -> u64;

    /// Begins a count, for [`Self::go_on`] to spread over frames.
    fn begin(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        world: &mut Self::World,
        map: Map,
        detail: Detail,
    ) -> Result<()>;

    /// Records about `seconds` of the count that has begun, and says whether it is done. The world
    /// must not have been started anew since.
    fn go_on(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        world: &mut Self::World,
        seconds: f64,
    ) -> bool;

    /// Records a whole count.
    fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        world: &mut Self::World,
        map: Map,
        detail: Detail,
    ) -> Result<()> {
        self.begin(encoder, world, map, detail)
            .map(|()| _ = self.go_on(encoder, world, f64::INFINITY))
    }
}
