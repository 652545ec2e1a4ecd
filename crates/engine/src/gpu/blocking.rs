//! The GPU engine for callers that own the device and can wait.

use lifesoup_base::{Error, Pending, Result};
use lifesoup_gpu::{Gpu, Slice};
use lifesoup_life::{
    Census, Pattern, Rect, Setup,
    objects::{Band, ObjectCensus},
};

use super::{
    Check, Checker, Download, GpuEngine, Hashing, ObjectCount, Options, Origin, Subject,
    TuningCache,
};
use crate::{Engine, GoOn, generation_after, objects::count_by_reading};

impl GpuEngine {
    /// On kernels that have passed their checks, which may be plainer than the options ask.
    pub fn new(gpu: &Gpu, setup: &Setup, options: Options) -> Result<Self> {
        Self::loaded(gpu, &pollster::block_on(Origin::new(setup, options).checked(gpu))?)
    }

    /// For a [`crate::Universe`], which must learn now if it could not take a digest at its end.
    pub(crate) fn tuned(gpu: &Gpu, setup: &Setup, tuning_cache: &TuningCache) -> Result<Self> {
        let options = Options::suiting(gpu, tuning_cache.on(gpu), setup);
        let engine = Self::new(gpu, setup, options)?;
        engine.require(Subject::Digest).map(|()| engine)
    }

    /// On just the kernels that the options ask for. The caller compares its cells with the reference's.
    #[cfg(any(test, feature = "testing"))]
    pub fn unchecked(gpu: &Gpu, setup: &Setup, options: Options) -> Result<Self> {
        Self::loaded(gpu, &Origin::new(setup, options))
    }

    pub fn loaded(gpu: &Gpu, origin: &Origin) -> Result<Self> {
        let mut engine = gpu.submit_slice(|slice| Self::start(gpu, slice.encoder, origin))?;
        engine.load()?;
        Ok(engine)
    }

    /// Starts again from the soup that it was made with.
    pub fn reseed(&mut self, setup: &Setup) -> Result<()> {
        self.restart(&Origin::new(setup, self.options()))?;
        self.load()
    }

    #[cfg(any(test, feature = "testing"))]
    pub fn edit(&mut self, cells: &[lifesoup_life::Cell]) -> Result<()> {
        self.catch_up()?;
        self.begin_edit(cells.into());
        self.load()
    }

    #[cfg(any(test, feature = "testing"))]
    pub fn edit_region(&mut self, edit: lifesoup_life::RegionEdit) -> Result<()> {
        self.catch_up()?;
        self.atlas.gpu.clone().submit_slice(|slice| self.begin_region_edit(slice.encoder, edit))?;
        self.load()
    }

    /// Waits for a check of one more of its kernels.
    fn require(&self, subject: Subject) -> Result<()> {
        pollster::block_on(pass(&self.atlas.gpu, &[self.check_of(subject)]))
    }

    fn census_by(&mut self, hashing: Hashing) -> Result<Census> {
        self.catch_up()?;
        let census =
            self.atlas.gpu.clone().submit_slices(|slice| self.record_census(slice, hashing))?;
        self.atlas.gpu.wait_for(census)
    }

    fn load(&mut self) -> Result<()> {
        self.atlas.gpu.clone().submit_slices(|slice| Ok(self.record_loading(slice)?.then_some(())))
    }

    pub fn catch_up(&mut self) -> Result<()> {
        let gpu = self.atlas.gpu.clone();
        while self.generations_put_off() > 0 {
            gpu.submit_slice(|slice| Ok(self.record_catching_up(slice)))?;
        }
        Ok(())
    }

    fn count_on_the_cpu(&mut self, cause: &str, go_on: GoOn) -> Result<ObjectCensus> {
        log::warn!("{cause}, so the CPU counts the objects");
        let tiles = self.atlas.tiles_under(Rect::EVERYTHING).into_iter();
        let areas = tiles.map(|tile| self.atlas.tiling.area_of(tile)).collect();
        count_by_reading(self.rule(), self.grid(), areas, self, go_on)
    }

    fn copy_for_counting(&mut self, go_on: GoOn) -> Result<ObjectCount> {
        self.require(Subject::Objects)?;
        self.catch_up()?;
        let (gpu, mut count) =
            (self.atlas.gpu.clone(), ObjectCount::new(self, Rect::EVERYTHING, Band::USUAL)?);
        while !gpu.submit_slice(|slice| count.record_copying(slice, self))? {
            count.wait_for_news(go_on)?;
        }
        Ok(count)
    }

    /// Goes on towards a census of generation `target`.
    fn record_sample(
        &mut self,
        slice: &mut Slice,
        target: u64,
        stride: u32,
    ) -> Result<Option<Pending<Census>>> {
        self.record_passes(slice, target, stride)?;
        if self.generation < target || !self.record_catching_up(slice) {
            return Ok(None);
        }
        self.record_census(slice, Hashing::Fingerprint)
    }
}

impl Origin {
    /// With the first of its kernels that passes its checks.
    pub async fn checked(mut self, gpu: &Gpu) -> Result<Self> {
        loop {
            self = self.avoiding_failures(gpu);
            match pass(gpu, &self.checks()).await {
                Err(Error::WrongCells(cause)) if self.plainer().is_some() => {
                    log::warn!("{}", Check::notice_of_a_plainer_kernel(&cause))
                }
                outcome => return outcome.map(|()| self),
            }
        }
    }
}

async fn pass(gpu: &Gpu, checks: &[Check]) -> Result<()> {
    let mut checker = Checker::default();
    loop {
        match gpu.submit_slice(|slice| checker.record(gpu, slice, checks)) {
            Ok(true) => return Ok(()),
            Ok(false) => {}
            // The caller may end now, and a driver that is still compiling would abort the process.
            Err(Error::WrongCells(_)) if !checks.iter().all(|check| check.is_compiled(gpu)) => {}
            Err(error) => return Err(error),
        }
        gpu.pause().await?;
    }
}

impl ObjectCount {
    fn finish(mut self, go_on: GoOn) -> Result<ObjectCensus> {
        let gpu = self.gpu.clone();
        while !gpu.submit_slice(|slice| self.record(slice))? {
            self.wait_for_news(go_on)?;
        }
        Ok(self.pool.census)
    }

    fn wait_for_news(&mut self, go_on: GoOn) -> Result<()> {
        if !go_on(self.progress()) {
            return Err(Error::Cancelled);
        }
        self.gpu.wait_for_compilers();
        self.gpu.wait_until(|| !(self.is_held_up() && self.is_awaited()))?;
        if self.is_held_up_by_the_cpu() {
            self.pool.wait();
        }
        Ok(())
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
        self.require(Subject::Digest)?;
        self.census_by(Hashing::Digest)
    }

    fn quick_census(&mut self) -> Result<Census> {
        self.census_by(Hashing::Fingerprint)
    }

    fn read(&mut self, area: Rect) -> Result<Pattern> {
        self.catch_up()?;
        let (gpu, mut download, mut pattern) =
            (&self.atlas.gpu, Download::new(self, area), Pattern::default());
        loop {
            gpu.submit_slice(|slice| download.record(slice, self))?;
            gpu.wait_until(|| !download.is_awaited())?;
            let is_all = download.collect_all()?;
            // Bit by bit, so that the cells are never in memory twice.
            download.cells.add_to(&mut pattern, area);
            download.cells.tiles.clear();
            if is_all {
                return Ok(pattern);
            }
        }
    }

    fn count_objects(&mut self, go_on: GoOn) -> Result<ObjectCensus> {
        match self.copy_for_counting(go_on) {
            Err(Error::WrongCells(cause)) => self.count_on_the_cpu(&cause, go_on),
            count => count?.finish(go_on),
        }
    }

    fn count_objects_meanwhile(&mut self, go_on: GoOn) -> Result<Pending<ObjectCensus>> {
        let count = match self.copy_for_counting(go_on) {
            Err(Error::WrongCells(cause)) => {
                return self.count_on_the_cpu(&cause, go_on).map(Pending::ready);
            }
            count => count?,
        };
        Ok(Pending::spawn(|progress| count.finish(&mut |share| progress.report(share).is_ok())))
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
        pending.into_iter().map(|census| gpu.wait_for(census)).collect()
    }

    fn replaced(mut self: Box<Self>, setup: &Setup) -> Result<Box<dyn Engine>> {
        let origin = Origin::new(setup, self.options());
        pollster::block_on(pass(&self.atlas.gpu, &origin.checks()))?;
        self.reseed(setup)?;
        Ok(self)
    }

    fn another(&self, setup: &Setup) -> Result<Box<dyn Engine>> {
        Ok(Box::new(Self::new(&self.atlas.gpu, setup, self.options())?))
    }
}
