//! A census of objects that is under way: the GPU sifts band after band, and the CPU does the rest.

use std::collections::VecDeque;

use lifesoup_base::{Pending, Result};
use lifesoup_gpu::Slice;
use lifesoup_life::{
    Part, Rect, Rule, Size,
    objects::{Band, Pool},
};

use super::{
    GpuEngine,
    sieve::{Mesh, Sieve, Sifted},
};

/// In cell updates.
const COST_OF_A_CELL: f64 = 60.0;

/// The engine must stand still until it is done.
pub struct ObjectCount {
    pub pool: Pool,
    bands: usize,
    unasked: Vec<Band>,
    in_flight: VecDeque<Pending<Sifted>>,
    sieve: Sieve,
}

impl ObjectCount {
    /// Of the objects whose first live cell is in `area`, in bands of this `size`.
    pub fn new(engine: &GpuEngine, area: Rect, size: Size) -> Self {
        let (atlas, rule) = (&engine.atlas, engine.rule());
        let bands = engine.grid().parts_of(area).flat_map(|Part { area, .. }| {
            let tiles = atlas.tiles_under(area).into_iter().map(|tile| atlas.tiling.area_of(tile));
            Band::cover(tiles.filter_map(|tile| tile.intersection(area)), engine.grid(), size)
        });
        let unasked = Vec::from_iter(bands);
        let mesh = if rule == Rule::LIFE { Mesh::CommonObjects } else { Mesh::Nothing };
        Self {
            pool: Pool::new(rule),
            bands: unasked.len(),
            unasked,
            in_flight: VecDeque::new(),
            sieve: Sieve::new(&atlas.gpu, mesh),
        }
    }

    /// Does what the slice and the CPU have room for, and says whether the pool's census is whole.
    pub fn record(&mut self, slice: &mut Slice, engine: &mut GpuEngine) -> Result<bool> {
        self.pool.collect();
        while let Some(pending) = self.in_flight.pop_front_if(|pending| pending.has_arrived()) {
            let Sifted { band, cells, tallies } = pending.wait()?;
            tallies.into_iter().for_each(|tally| self.pool.census.add(tally));
            self.pool.give(band, move || cells);
        }
        let cost = |band: &Band| COST_OF_A_CELL * (band.area().width * band.area().height) as f64;
        while self.in_flight.len() < self.pool.room()
            && self.sieve.is_compiled(engine)
            && let Some(band) = self.unasked.pop_if(|band| slice.take(1, cost(band)) == 1)
        {
            self.in_flight.push_back(self.sieve.record(slice.encoder, engine, band)?);
        }
        Ok(self.pool.bands_done == self.bands)
    }

    /// Whether some bands are on their way from the GPU, and none of them has arrived.
    pub fn is_awaited(&self) -> bool {
        self.in_flight.front().is_some_and(|pending| !pending.has_arrived())
    }

    pub fn is_held_up_by_the_cpu(&self) -> bool {
        self.in_flight.is_empty() && (self.unasked.is_empty() || self.pool.room() == 0)
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        self.pool.bands_done as f64 / self.bands.max(1) as f64
    }
}
