//! Carries a check's plan out on the GPU, and compares what comes back.

use std::collections::VecDeque;

use lifesoup_base::{Pending, Result};
use lifesoup_gpu::{Gpu, Slice, Verdict};
use lifesoup_life::{
    Census, Pattern, Point, Rect, Size,
    objects::{Band, ObjectCensus},
};

use super::plan::{Action, Expected, Plan};
use crate::gpu::{
    BandCopy, Download, GpuEngine, Hashing, ObjectCount, falls::Falls, survey::Forecast,
};

pub struct Run {
    engine: GpuEngine,
    actions: VecDeque<Action>,
    /// These two are for the first action, if that takes several slices.
    download: Option<Download>,
    count: Option<ObjectCount>,
    /// Whether each expectation is met.
    comparisons: Vec<Pending<bool>>,
}

impl Run {
    pub fn start(gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, plan: Plan) -> Result<Self> {
        let engine = GpuEngine::start(gpu, encoder, &plan.origin)?;
        Ok(Self {
            engine,
            actions: plan.actions,
            download: None,
            count: None,
            comparisons: Vec::new(),
        })
    }

    /// Says whether all is recorded.
    pub fn record(&mut self, slice: &mut Slice) -> Result<bool> {
        while self.engine.record_loading(slice)? {
            let Some(action) = self.actions.pop_front() else { return Ok(true) };
            if let Some(unfinished) = self.carry_out(slice, action)? {
                self.actions.push_front(unfinished);
                break;
            }
        }
        Ok(false)
    }

    pub fn verdict(self) -> Pending<Verdict> {
        let comparisons = self.comparisons;
        Pending::new(async {
            for is_met in comparisons {
                if !is_met.await? {
                    return Ok(Err("its cells differ from the reference engine's".into()));
                }
            }
            Ok(Ok(()))
        })
    }

    /// Gives the action back if it needs another slice.
    fn carry_out(&mut self, slice: &mut Slice, action: Action) -> Result<Option<Action>> {
        let engine = &mut self.engine;
        let GpuEngine { stepper, atlas, batches, .. } = engine;
        match action {
            Action::Pass { length, is_listed } => {
                let forecast = Forecast { is_mostly_asleep: is_listed, ..Forecast::LIVELY };
                stepper.record(slice, atlas, batches, length, 1, forecast);
                if stepper.stored == engine.generation {
                    return Ok(Some(action));
                }
                engine.generation = stepper.stored;
            }
            Action::Fall { weather, rule, generation } => {
                let size = atlas.tiling.grid.size().unwrap_or(Size::square(1));
                let mut falls = Falls::new(atlas, weather, rule, size, generation)?;
                falls.record(slice.encoder, atlas, batches, generation);
            }
            Action::Edit(cells) => engine.begin_edit(cells),
            Action::EditRegion(edit) => engine.begin_region_edit(slice.encoder, edit)?,
            Action::Expect(expected) => {
                return Ok(self.compare(slice, expected)?.map(Action::Expect));
            }
        }
        Ok(None)
    }

    /// Gives the expectation back if it needs another slice.
    fn compare(&mut self, slice: &mut Slice, expected: Expected) -> Result<Option<Expected>> {
        let engine = &mut self.engine;
        let comparison = match expected {
            Expected::Cells(_) | Expected::Samples(_) => {
                let begun = self.download.take();
                let mut download = begun.unwrap_or_else(|| Download::new(engine, Rect::EVERYTHING));
                if !download.record(slice, engine)? {
                    self.download = Some(download);
                    return Ok(Some(expected));
                }
                download.into_pattern().then_spawn(move |found, _| Ok(expected.is_met_by(&found)))
            }
            Expected::Census(census, hashing) => {
                let Some(found) = engine.record_census(slice, hashing)? else {
                    return Ok(Some(expected));
                };
                found.map(move |found: Census| match hashing {
                    Hashing::Digest => found == census,
                    // The reference has no fingerprint, but that of some cells is hardly ever 0.
                    Hashing::Fingerprint => {
                        let Census { population, in_state_one, bounds, digest, .. } = found;
                        Census::new(population, in_state_one, bounds, census.digest) == census
                            && digest != 0
                    }
                })
            }
            Expected::Band(band, cells) => {
                let copy = BandCopy::record(slice.encoder, engine, band)?;
                let found = copy.read(&engine.atlas.gpu, slice.encoder)?;
                found.map(move |found| found == cells)
            }
            Expected::Duel(tournament, [one, two], populations) => {
                let outcomes =
                    tournament.record(&engine.atlas.gpu, slice.encoder, [&[one], &[two]])?;
                outcomes.map(move |outcomes| outcomes[0].populations.map(u64::from) == populations)
            }
            Expected::Objects(ref census) => {
                let begun = self.count.take();
                let mut count = begun
                    .map_or_else(|| ObjectCount::new(engine, Rect::EVERYTHING, Band::USUAL), Ok)?;
                if !(count.record_copying(slice, engine)? && count.record(slice)?) {
                    self.count = Some(count);
                    return Ok(Some(expected));
                }
                Pending::ready(counts(&count.pool.census) == counts(census))
            }
        };
        self.comparisons.push(comparison);
        Ok(None)
    }
}

impl Expected {
    fn is_met_by(&self, found: &Pattern) -> bool {
        match self {
            Self::Cells(cells) => found == cells,
            Self::Samples(cells) => cells.iter().all(|cell| found.state(cell.at) == cell.state),
            Self::Census(..) | Self::Band(..) | Self::Objects(_) | Self::Duel(..) => false,
        }
    }
}

fn counts(census: &ObjectCensus) -> (Vec<(&str, u64, Point)>, u64) {
    let tallies = census.commonest_first().into_iter();
    (tallies.map(|it| (&*it.kind.apgcode, it.count, it.at)).collect(), census.unidentified_cells)
}
