//! One kernel on one soup: it is made, checked against the reference, and then timed.

use std::collections::VecDeque;

use lifesoup_base::{Result, Task};
use lifesoup_engine::{
    gpu::GpuEngine,
    spot_check::{Spot, spots},
};
use lifesoup_gpu::SLICE_TIME;
use lifesoup_life::{Grid, Rect, Rule, Setup, Soup};

use super::{
    laps::{Laps, Track},
    racer::{Kernel, Making, PendingCells, PendingLap, Racer, Unmade},
};

/// The CPU's threads take a moment to wake, so its laps are never short.
const CPU_LAP_SECONDS: f64 = 0.04;

enum Check {
    Due,
    Stepping(Task<Vec<Spot>>),
    Reading(Vec<(Spot, PendingCells)>),
    Done { is_right: bool },
}

pub struct Trial {
    pub kernel: Kernel,
    pub soup: Soup,
    /// Counting the laps that are under way.
    pub generation: u64,
    unmade: Option<Unmade>,
    racer: Option<Racer>,
    check: Check,
    laps: Laps,
    underway: VecDeque<(u64, PendingLap)>,
}

impl Trial {
    pub fn new(track: &Track, kernel: Kernel, soup: Soup) -> Self {
        Self {
            kernel,
            soup,
            generation: 0,
            unmade: Some(Unmade::new(track, kernel, &setup_of(soup), soup)),
            racer: None,
            check: Check::Due,
            laps: Laps::default(),
            underway: VecDeque::new(),
        }
    }

    /// Back to the first generation, with what has been found out. It needs preparing again.
    pub fn restart(&mut self, track: &Track) {
        let fresh = Self::new(track, self.kernel, self.soup);
        let Self { check, laps, .. } = std::mem::replace(self, fresh);
        (self.check, self.laps) = (check, laps);
    }

    /// Goes on making and checking the engine, and says whether it is ready for laps.
    pub fn prepare(&mut self, track: &Track, encoder: &mut wgpu::CommandEncoder) -> Result<bool> {
        if let Some(unmade) = self.unmade.take() {
            match track.gpu.slice(encoder, SLICE_TIME, |slice| unmade.go_on(track, slice))? {
                Making::Unmade(unmade) => self.unmade = Some(unmade),
                Making::Made(racer) => self.racer = Some(racer),
            }
        }
        let Some(racer) = self.racer.as_mut().filter(|_| self.underway.is_empty()) else {
            return Ok(false);
        };
        self.check = match std::mem::replace(&mut self.check, Check::Due) {
            // One pass at a time, as nothing is known yet of how long one takes.
            Check::Due if self.generation < 2 * u64::from(racer.depth()) => {
                return self.start_lap(track, encoder, 0).map(|()| false);
            }
            Check::Due => {
                let (soup, generations) = (self.soup, self.generation as u32);
                Check::Stepping(Task::spawn(move |_| spots(&setup_of(soup), &soup, generations)))
            }
            Check::Stepping(task) if task.is_finished() => {
                let ask = |spot: Spot| {
                    racer.start_reading(track, encoder, spot.area).map(|it| (spot, it))
                };
                Check::Reading(task.join()?.into_iter().map(ask).collect::<Result<_>>()?)
            }
            Check::Reading(spots) if spots.iter().all(|(_, found)| found.has_arrived()) => {
                let mut is_right = true;
                for (spot, found) in spots {
                    is_right &= found.redeem()? == spot.cells;
                }
                // Those two laps may have waited for a compiler.
                self.laps = Laps::default();
                Check::Done { is_right }
            }
            waiting => waiting,
        };
        Ok(self.is_right().is_some())
    }

    /// None until it has been checked.
    pub fn is_right(&self) -> Option<bool> {
        let Check::Done { is_right } = self.check else { return None };
        Some(is_right)
    }

    /// Takes in the laps that are over.
    pub fn collect(&mut self) -> Result<()> {
        while let Some((generations, lap)) = self.underway.pop_front_if(|(_, lap)| lap.is_over()) {
            let seconds = lap.seconds()?;
            seconds.into_iter().for_each(|seconds| self.laps.add(generations, seconds));
        }
        Ok(())
    }

    pub fn has_a_lap_underway(&self) -> bool {
        !self.underway.is_empty()
    }

    /// Whether it can start a lap, or a reading. A GPU queues them, and the CPU does not.
    pub fn is_free(&self) -> bool {
        self.racer.is_some() && (self.kernel != Kernel::Cpu || self.underway.is_empty())
    }

    pub fn depth(&self) -> u32 {
        self.racer.as_ref().map_or(1, Racer::depth)
    }

    /// Starts a full lap, or one of `at_most` generations if that is shorter: but a pass at least.
    pub fn start_lap(
        &mut self,
        track: &Track,
        encoder: &mut wgpu::CommandEncoder,
        at_most: u64,
    ) -> Result<()> {
        let (full, depth) = (self.laps.next(self.lap_seconds(track), self.depth()), self.depth());
        let generations = full.min((at_most / u64::from(depth)).max(1) * u64::from(depth));
        if let Some(racer) = self.racer.as_mut() {
            self.underway.push_back((generations, racer.start_lap(track, encoder, generations)?));
            self.generation += generations;
        }
        Ok(())
    }

    pub fn start_reading(
        &mut self,
        track: &Track,
        encoder: &mut wgpu::CommandEncoder,
        area: Rect,
    ) -> Result<Option<PendingCells>> {
        self.racer.as_mut().map(|racer| racer.start_reading(track, encoder, area)).transpose()
    }

    /// Whether it has run enough full laps for its rate to count.
    pub fn is_timed(&self, track: &Track) -> bool {
        self.is_right().is_some() && self.laps.are_enough(self.lap_seconds(track), self.depth())
    }

    /// Generations a second.
    pub fn speed(&self) -> Option<f64> {
        self.is_right().and(self.laps.speed())
    }

    /// Cell updates a second. No tile sleeps, so each of them was computed.
    pub fn rate(&self) -> Option<f64> {
        self.speed().map(|speed| speed * self.soup.size.cells() as f64)
    }

    pub fn engine_to_draw(&mut self) -> Option<&mut GpuEngine> {
        let Some(Racer::Gpu(engine)) = &mut self.racer else { return None };
        Some(engine)
    }

    fn lap_seconds(&self, track: &Track) -> f64 {
        if self.kernel == Kernel::Cpu { CPU_LAP_SECONDS } else { track.lap_seconds() }
    }
}

fn setup_of(soup: Soup) -> Setup {
    Setup::new(Rule::LIFE, Grid::Wrap(soup.size), soup)
}
