//! The GPU engine for callers that own the device and can wait.

use std::collections::{BTreeSet, VecDeque};

use super::{
    GpuEngine, Hashing, Options, PendingBackup, PendingCensus, layout::Mark, loading::Loading,
    remembered, survey::Surveyor, transfer::BAND_BYTES,
};
use crate::{
    engine::{Engine, generation_after},
    error::Result,
    gpu::{Gpu, Slice},
    life::{Cell, Census, Pattern, Point, Rect, Rule, Setup, Soup},
};

impl GpuEngine {
    pub fn new(gpu: &Gpu, setup: &Setup) -> Result<Self> {
        Self::with_options(gpu, setup, Options::suiting(gpu, remembered(&gpu.info), setup))
    }

    pub fn with_options(gpu: &Gpu, setup: &Setup, options: Options) -> Result<Self> {
        let mut engine =
            gpu.submit_slice(|slice| Self::start(gpu, slice.encoder, setup, options))?;
        engine.load()?;
        Ok(engine)
    }

    /// Starts a bounded grid afresh in the memory that it has.
    pub fn reseed(&mut self, soup: &Soup) -> Result<()> {
        self.loading = Some(Loading::Soup { field: soup.field(&self.rule()), next_slot: 1 });
        self.stepper.wake_all();
        self.surveyor = Surveyor::new(self.options.tuning.many_tiles, 0);
        (self.generation, self.stepper.stored, self.counters) = (0, 0, [None, None]);
        self.edits += 1;
        self.load()
    }

    /// Changes the rule under the cells. The new one must have the same number of states.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        self.catch_up()?;
        self.change_rule(rule)
    }

    /// Sets cells, moving only the tiles that they lie in, and returns the edit that undoes it.
    /// Cells beyond a dead edge are dropped, and those beyond a joined one wrap.
    pub fn edit(&mut self, cells: &[Cell]) -> Result<Vec<Cell>> {
        let (gpu, grid, tiling) = (self.atlas.gpu.clone(), self.grid(), self.atlas.tiling.clone());
        let cells =
            cells.iter().filter_map(|&cell| Some(Cell { at: grid.locate(cell.at)?, ..cell }));
        let tiles: BTreeSet<_> = cells.clone().map(|cell| tiling.tile_of(cell.at)).collect();
        self.catch_up()?;
        self.stepper.restart_pass();
        gpu.submit_slice(|slice| {
            self.surveyor.occupy(slice.encoder, &mut self.atlas, &tiles, self.generation)?;
            let slots = tiles.iter().map(|&tile| self.atlas.directory.slot_of(tile));
            self.atlas.mark(slice.encoder, slots.map(Mark::edited));
            Ok(())
        })?;
        let mut pattern = self.download(tiles.iter().copied(), Rect::EVERYTHING)?;
        let mut undo = Vec::new();
        for cell in cells {
            let before = pattern.state(cell.at);
            if before != cell.state {
                undo.push(Cell { state: before, ..cell });
                pattern.put(cell.at, cell.state);
            }
        }
        self.loading =
            Some(Loading::Pattern { cells: pattern.into(), bands: self.atlas.bands(tiles) });
        self.load()?;
        self.edits += 1;
        undo.reverse();
        Ok(undo)
    }

    /// Starts a census with a fingerprint in place of the digest. Unless it must be of this very
    /// generation, it may be of one a little earlier.
    pub fn start_quick_census(&mut self, exact: bool) -> Result<PendingCensus> {
        if exact {
            self.catch_up()?;
        }
        self.atlas
            .gpu
            .clone()
            .submit_slices(|slice| self.record_census(slice, Hashing::Fingerprint))
    }

    /// Starts copying all the cells to the CPU.
    pub fn start_backup(&mut self) -> Result<PendingBackup> {
        self.catch_up()?;
        self.atlas.gpu.submit_slice(|slice| self.atlas.start_backup(slice.encoder))
    }

    fn load(&mut self) -> Result<()> {
        self.atlas.gpu.clone().submit_slices(|slice| Ok(self.record_loading(slice).then_some(())))
    }

    fn catch_up(&mut self) -> Result<()> {
        let gpu = self.atlas.gpu.clone();
        while self.generations_put_off() > 0 {
            gpu.submit_slice(|slice| Ok(self.record_catching_up(slice)))?;
        }
        Ok(())
    }

    /// The cells of these tiles that lie inside `area`.
    fn download(&self, tiles: impl IntoIterator<Item = Point>, area: Rect) -> Result<Pattern> {
        let (gpu, mut pattern) = (&self.atlas.gpu, Pattern::default());
        let mut bands = VecDeque::from(self.atlas.bands(tiles));
        while !bands.is_empty() {
            let (mut copies, mut bytes) = (Vec::new(), 0);
            gpu.submit_slice(|slice| {
                while let Some(band) = bands.pop_front_if(|_| bytes < BAND_BYTES) {
                    bytes += band.bytes();
                    copies.push((self.atlas.download(slice.encoder, &band)?, band));
                }
                Ok(())
            })?;
            for (copy, band) in copies {
                band.unpack(&gpu.wait_for(copy)?, area, &mut pattern);
            }
        }
        Ok(pattern)
    }

    /// Goes on towards a census of generation `target`.
    fn record_sample(
        &mut self,
        slice: &mut Slice,
        target: u64,
        stride: u32,
    ) -> Result<Option<PendingCensus>> {
        self.record_passes(slice, target, stride)?;
        if self.generation < target || !self.record_catching_up(slice) {
            return Ok(None);
        }
        self.record_census(slice, Hashing::Fingerprint)
    }

    fn wait_for_census(&self, census: PendingCensus) -> Result<Census> {
        self.atlas.gpu.wait_until(|| census.has_arrived())?;
        census.redeem()
    }
}

impl Engine for GpuEngine {
    fn generation(&self) -> u64 {
        self.generation
    }

    fn adapter(&self) -> Option<String> {
        Some(self.atlas.gpu.info.name.clone())
    }

    fn work(&mut self, target: u64) -> Result<()> {
        let gpu = self.atlas.gpu.clone();
        gpu.wait_until(|| !self.is_held_up())?;
        gpu.submit_slice(|slice| self.record_steps(slice, target))
    }

    fn finish(&mut self) -> Result<()> {
        self.atlas.gpu.wait()
    }

    fn census(&mut self) -> Result<Census> {
        self.catch_up()?;
        let gpu = self.atlas.gpu.clone();
        let census = gpu.submit_slices(|slice| self.record_census(slice, Hashing::Digest))?;
        self.wait_for_census(census)
    }

    fn quick_census(&mut self) -> Result<Census> {
        let census = self.start_quick_census(true)?;
        self.wait_for_census(census)
    }

    fn read(&mut self, area: Rect) -> Result<Pattern> {
        self.catch_up()?;
        self.download(self.atlas.tiles_under(area), area)
    }

    fn samples(&mut self, count: usize, stride: u32) -> Result<Vec<Census>> {
        let (gpu, start, mut pending) = (self.atlas.gpu.clone(), self.generation, Vec::new());
        generation_after(start, count as u64 * u64::from(stride))?;
        self.catch_up()?;
        while pending.len() < count {
            gpu.wait_until(|| !self.is_held_up())?;
            gpu.submit_slice(|slice| {
                while pending.len() < count {
                    let target = start + (pending.len() as u64 + 1) * u64::from(stride);
                    let Some(census) = self.record_sample(slice, target, stride)? else { break };
                    pending.push(census);
                }
                Ok(())
            })?;
        }
        pending.into_iter().map(|census| self.wait_for_census(census)).collect()
    }

    fn another(&self, setup: &Setup) -> Result<Box<dyn Engine>> {
        Ok(Box::new(Self::with_options(&self.atlas.gpu, setup, self.options)?))
    }
}
