//! A universe on the GPU. Everything here records into the caller's encoder, and nothing waits.
//!
//! A pass costs little more for eight generations than for one, and only passes of one length let
//! tiles sleep. So generations are put off until there are enough for a whole pass. A picture
//! steps just the tiles that it shows, and whatever needs all the cells catches up first.

use std::collections::BTreeSet;

use super::{
    Hashing, PendingCensus, Scale, Shapes, Tuning,
    atlas::Atlas,
    batch::Batches,
    counter::Counter,
    kernel::StepKernel,
    loading::Loading,
    stepper::Stepper,
    survey::{Forecast, Surveyor},
};
use crate::{
    error::{Error, Result},
    gpu::{Gpu, Slice},
    life::{Grid, Rule, Setup, Start},
};

/// The most passes in a slice, for grids so small that the dispatches are the cost.
const PASSES_PER_SLICE: u64 = 256;

/// The most tiles that the infinite plane may start with.
const MAX_FIRST_TILES: u64 = 1 << 22;

/// Almost all that a soup leaves has a period that divides this.
const PERIOD_OF_ASH: u32 = 6;

#[derive(Clone, Copy)]
pub struct Options {
    pub tuning: Tuning,
    /// Whether settled tiles sleep. On the infinite plane they always do.
    pub skipping: bool,
    /// The most generations in a pass, where the halo would allow more.
    pub longest_pass: u32,
}

impl Options {
    pub fn with(tuning: Tuning) -> Self {
        Self { tuning, skipping: true, longest_pass: u32::MAX }
    }

    /// With the GPU's default shapes, unless others are given.
    pub fn suiting(gpu: &Gpu, shapes: Option<Shapes>, setup: &Setup) -> Self {
        Self::with(Tuning::new(gpu, shapes, Scale::of(setup)))
    }
}

pub struct GpuEngine {
    pub(super) options: Options,
    pub(super) atlas: Atlas,
    pub(super) batches: Batches,
    pub(super) stepper: Stepper,
    pub(super) surveyor: Surveyor,
    pub(super) loading: Option<Loading>,
    /// By [`Hashing`].
    pub(super) counters: [Option<Counter>; 2],
    pub(super) generation: u64,
    /// How often cells have been changed other than by stepping.
    pub(super) edits: u64,
}

impl GpuEngine {
    /// An engine that is of use once [`Self::record_loading`] has finished.
    pub fn start(
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        setup: &Setup,
        options: Options,
    ) -> Result<Self> {
        let Setup { rule, grid, ref start, generation } = *setup;
        let layout = options.tuning.layout(&rule);
        let tiles = match (start, grid.size()) {
            (Start::Soup(_), Some(_)) => BTreeSet::new(),
            _ => layout.tiling(grid).first_tiles(start, MAX_FIRST_TILES)?,
        };
        let mut atlas = Atlas::new(gpu, encoder, layout, grid)?;
        let mut surveyor = Surveyor::new(options.tuning.many_tiles, generation);
        surveyor.occupy(encoder, &mut atlas, &tiles, generation)?;
        let kernel = StepKernel::new(options.tuning, layout, rule, grid);
        Ok(Self {
            options,
            batches: Batches::new(gpu),
            stepper: Stepper::new(
                gpu,
                kernel,
                options.skipping || grid == Grid::Infinite,
                generation,
            ),
            loading: Some(Loading::new(&atlas, &rule, start, tiles)),
            counters: [None, None],
            edits: 0,
            atlas,
            surveyor,
            generation,
        })
    }

    /// Says whether all the first cells are in.
    pub fn record_loading(&mut self, slice: &mut Slice) -> bool {
        self.loading.take_if(|loading| loading.record(slice, &mut self.atlas, &mut self.batches));
        self.loading.is_none()
    }

    pub fn rule(&self) -> Rule {
        self.stepper.kernel.rule
    }

    pub fn grid(&self) -> Grid {
        self.atlas.tiling.grid
    }

    /// The cells of the grid; on the infinite plane, of the tiles in use.
    pub fn cells(&self) -> u64 {
        let in_tiles = u64::from(self.atlas.directory.slots()) * self.atlas.layout.tile_cells();
        self.grid().size().map_or(in_tiles, |size| size.cells())
    }

    pub fn edits(&self) -> u64 {
        self.edits
    }

    /// The least memory traffic of a cell update, in bytes.
    pub fn bytes_per_update(&self) -> f64 {
        let layout = self.atlas.layout;
        2.0 * layout.slot_bytes() as f64 / layout.tile_cells() as f64 / f64::from(self.depth())
    }

    /// The generations in a whole pass.
    pub fn depth(&self) -> u32 {
        self.depth_dividing(0, self.surveyor.forecast.is_ash)
    }

    /// The longest pass that divides `stride`. In ash, it is one that lets pulsars sleep too.
    fn depth_dividing(&self, stride: u32, is_ash: bool) -> u32 {
        let longest = self
            .options
            .longest_pass
            .min(self.atlas.layout.halo)
            .min(self.atlas.tiling.deepest_pass());
        let longest_multiple_of =
            |unit| (1..=longest).rfind(|&depth| depth % unit == 0 && stride.is_multiple_of(depth));
        let for_ash = longest_multiple_of(PERIOD_OF_ASH).filter(|_| is_ash);
        for_ash.or(longest_multiple_of(1)).unwrap_or(1)
    }

    /// How far the current texture is behind.
    pub(super) fn generations_put_off(&self) -> u32 {
        (self.generation - self.stepper.stored) as u32
    }

    /// Goes as far towards generation `target` as the slice has room for. After an error other
    /// than a lost device, the generation reached is still whole.
    pub fn record_steps(&mut self, slice: &mut Slice, target: u64) -> Result<()> {
        self.record_passes(slice, target, 0)
    }

    /// The same, in passes whose length divides `stride`.
    pub(super) fn record_passes(
        &mut self,
        slice: &mut Slice,
        target: u64,
        stride: u32,
    ) -> Result<()> {
        let version = self.atlas.version;
        let collected = self.surveyor.collect(slice.encoder, &mut self.atlas, self.generation);
        if self.atlas.version != version {
            self.stepper.restart_pass();
        }
        collected?;

        let (horizon, due) = (self.surveyor.horizon(&self.atlas), self.surveyor.due(&self.atlas));
        let (before, is_bounded) = (self.stepper.stored, self.grid() != Grid::Infinite);
        // Only a pass of the length for ash shows how much would sleep at that length.
        let is_trial = is_bounded && before >= due;
        let length = self.depth_dividing(stride, is_trial || self.surveyor.forecast.is_ash);
        let (reachable, depth) = (target.min(horizon), u64::from(length));
        // A survey arrives only when its whole submit is done, so it ends the slice.
        let until_due = due.saturating_sub(before).div_ceil(depth).max(1);
        let passes = ((reachable - before) / depth).min(until_due).min(PASSES_PER_SLICE);
        let Self { stepper, atlas, batches, surveyor, .. } = self;
        stepper.record(slice, atlas, batches, length, passes, surveyor.forecast);

        let stored = stepper.stored;
        let rest_can_wait = reachable - stored < depth;
        self.generation = self.generation.max(if rest_can_wait { reachable } else { stored });
        let is_stuck = self.generation == horizon && surveyor.is_idle();
        let is_due = if is_bounded { is_trial && stored > before } else { stored >= due };
        if is_due || is_stuck {
            surveyor.start(slice.encoder, atlas, stored)?;
        }
        Ok(())
    }

    /// Whether stepping must wait for news from the GPU.
    pub fn is_held_up(&self) -> bool {
        self.generation == self.surveyor.horizon(&self.atlas) && self.surveyor.is_awaited()
    }

    /// Steps the generations that were put off, and says whether that is done.
    pub fn record_catching_up(&mut self, slice: &mut Slice) -> bool {
        let behind = self.generations_put_off();
        if behind > 0 {
            self.stepper.record(
                slice,
                &mut self.atlas,
                &mut self.batches,
                behind,
                1,
                self.surveyor.forecast,
            );
        }
        self.generations_put_off() == 0
    }

    /// Goes on with a census of the current texture, which is a few generations old unless the
    /// engine has caught up. Stepping before it is done makes it begin again.
    pub fn record_census(
        &mut self,
        slice: &mut Slice,
        hashing: Hashing,
    ) -> Result<Option<PendingCensus>> {
        let Self { counters, atlas, batches, stepper, .. } = self;
        let place = &mut counters[hashing as usize];
        let counter = match place.take() {
            Some(counter) if counter.slots == atlas.store.shelving.slots() => counter,
            _ => Counter::new(atlas, hashing)?,
        };
        place.insert(counter).record(slice, atlas, batches, stepper.passes, stepper.stored)
    }

    /// Changes the rule under the cells. The engine must have caught up, and the new rule must have
    /// the same number of states.
    pub(super) fn change_rule(&mut self, rule: Rule) -> Result<()> {
        Setup::check_rule(&rule, self.grid())?;
        if rule.states() != self.rule().states() {
            return Err(Error::Invalid(format!("{rule} has other states than {}", self.rule())));
        }
        self.stepper.kernel =
            StepKernel::new(self.options.tuning, self.atlas.layout, rule, self.grid());
        self.stepper.wake_all();
        self.surveyor.forecast = Forecast::LIVELY;
        Ok(())
    }
}
