//! The race: one soup under four kernels, each with the same time to compute in.
//!
//! A fast GPU would burn the soup to ash within a frame. So the kernels are first timed flat out,
//! and then race in slow motion.

use lifesoup_base::{Pending, Result};
use lifesoup_engine::bench::{Contender, Measurement, Testbed, Trial};
use lifesoup_gpu::Timer;
use lifesoup_life::{Pattern, Size, Soup};

/// The part of the soup that is on show.
pub const WINDOW: Size = Size::square(192);

/// The fastest kernel reaches this generation at the end of the run, while its soup still burns.
const FINISH: f64 = 1000.0;

/// The least shares of the race's time for the timing, and for the run.
const TIMING_SHARE: f64 = 0.12;
const RUNNING_SHARE: f64 = 0.55;

/// The timing goes on for this share at least, as the title is up meanwhile.
const OPENING_SHARE: f64 = 0.35;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Checking,
    Timing { until: f64 },
    LiningUp,
    Running { since: f64, until: f64 },
}

pub struct Lane {
    pub trial: Trial,
    /// The generation on show, and its cells in the window.
    pub shown: Option<(u64, Pattern)>,
    reading: Option<(u64, Pending<Pattern>)>,
}

impl Lane {
    /// Generations a second, if its cells are right.
    pub fn speed(&self) -> f64 {
        self.trial.speed().filter(|_| self.trial.is_right == Some(true)).unwrap_or(0.0)
    }

    /// The time that its generations so far take at full speed.
    fn seconds(&self) -> f64 {
        self.trial.speed().map_or(0.0, |speed| self.trial.generation as f64 / speed)
    }

    fn look(&mut self, testbed: &Testbed, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let generation = self.trial.generation;
        let is_stale = self.shown.as_ref().is_none_or(|(shown, _)| *shown != generation);
        if is_stale && self.reading.is_none() && self.trial.is_free() {
            let cells = self.trial.read(testbed, encoder, WINDOW.centred())?;
            self.reading = cells.map(|cells| (generation, cells));
        }
        Ok(())
    }
}

/// What a lane should step if it is `seconds` behind: nothing until that is half a pass.
pub fn generations_due(seconds: f64, speed: f64, depth: u32, sample_seconds: f64) -> Option<u64> {
    let due = (seconds * speed).round() as u64;
    // A lane whose pass is longer than a sample must not hold the others up.
    (2 * due >= depth.into() || seconds >= sample_seconds).then_some(due)
}

pub struct Race {
    /// In the order of [`Contender::DENSE`].
    pub lanes: [Lane; 4],
    pub phase: Phase,
    pub age: f64,
    length: f64,
    /// With nobody watching, all the time goes into the timing.
    is_watched: bool,
    /// Whose sample it is in the timing.
    turn: usize,
}

impl Race {
    pub fn new(testbed: &Testbed, length: f64, is_watched: bool) -> Self {
        // One generation of the larger soup takes the naive kernel 0.2 s on a software GPU.
        let side = if testbed.gpu.is_software() && length < 8.0 { 1024 } else { 4096 };
        let soup = Soup::plain(Size::square(side), 1, 0.5);
        let lane = |kernel| Lane {
            trial: Trial::new(testbed, kernel, lifesoup_life::Rule::LIFE, soup),
            shown: None,
            reading: None,
        };
        let lanes = Contender::DENSE.map(lane);
        Self { lanes, phase: Phase::Checking, age: 0.0, length, is_watched, turn: 0 }
    }

    pub fn trials(&mut self) -> impl Iterator<Item = &mut Trial> {
        self.lanes.iter_mut().map(|lane| &mut lane.trial)
    }

    pub fn measurements(&self, testbed: &Testbed) -> Vec<Measurement> {
        let timed = self.lanes.iter().filter(|lane| lane.trial.is_timed(testbed));
        timed.filter_map(|lane| Trial::measurement(&lane.trial)).collect()
    }

    /// The lane with the highest rate. One with wrong cells cannot win.
    pub fn fastest(&self) -> Option<&Lane> {
        self.lanes
            .iter()
            .filter(|lane| lane.speed() > 0.0)
            .max_by(|a, b| a.speed().total_cmp(&b.speed()))
    }

    /// The time that every kernel has had in the run.
    pub fn seconds_each(&self) -> f64 {
        self.fastest().map_or(0.0, Lane::seconds)
    }

    pub fn is_over(&self, testbed: &Testbed) -> bool {
        match self.phase {
            Phase::Running { until, .. } => self.age >= until,
            Phase::Timing { until } => {
                !self.is_watched && self.age >= until && self.is_timed(testbed)
            }
            _ => false,
        }
    }

    fn is_timed(&self, testbed: &Testbed) -> bool {
        self.lanes.iter().all(|lane| lane.trial.is_timed(testbed))
    }

    pub fn work(&mut self, testbed: &Testbed, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        for lane in &mut self.lanes {
            if let Some((generation, cells)) = lane.reading.take_if(|(_, it)| it.has_arrived()) {
                lane.shown = Some((generation, cells.wait()?));
            }
        }
        let (age, length, phase) = (self.age, self.length, self.phase);
        match phase {
            Phase::Checking if self.prepare(testbed, encoder)? => {
                let watched = (age + TIMING_SHARE * length).max(OPENING_SHARE * length);
                let until = if self.is_watched { watched } else { length };
                self.phase = Phase::Timing { until };
            }
            Phase::Timing { until }
                if self.is_watched && age >= until && self.is_timed(testbed) =>
            {
                self.trials().for_each(|trial| trial.restart(testbed));
                self.phase = Phase::LiningUp;
            }
            Phase::Timing { until } => self.time_next(testbed, encoder, age >= until)?,
            Phase::LiningUp if self.prepare(testbed, encoder)? => {
                let until = length.max(age + RUNNING_SHARE * length);
                self.phase = Phase::Running { since: age, until };
            }
            Phase::Running { since, until } => {
                self.run(testbed, encoder, (age - since) / (until - since))?
            }
            Phase::Checking | Phase::LiningUp => {}
        }
        // The lanes show the first generation until the run begins.
        let is_running = matches!(self.phase, Phase::Running { .. });
        let lanes = self.lanes.iter_mut().filter(|_| self.is_watched);
        lanes
            .filter(|lane| is_running || lane.trial.generation == 0)
            .try_for_each(|lane| lane.look(testbed, encoder))
    }

    fn prepare(&mut self, testbed: &Testbed, encoder: &mut wgpu::CommandEncoder) -> Result<bool> {
        self.trials().try_fold(true, |all, trial| Ok(trial.prepare(testbed, encoder)? && all))
    }

    /// A full sample for each in turn; or when it `is_late`, for those that still need one.
    fn time_next(
        &mut self,
        testbed: &Testbed,
        encoder: &mut wgpu::CommandEncoder,
        is_late: bool,
    ) -> Result<()> {
        for _ in 0..self.lanes.len() {
            self.turn = (self.turn + 1) % self.lanes.len();
            let trial = &mut self.lanes[self.turn].trial;
            if trial.is_free() && !(is_late && trial.is_timed(testbed)) {
                return trial.start_sample(testbed, encoder, u64::MAX);
            }
        }
        Ok(())
    }

    /// Samples for those that have had the least time. `progress` is from 0 to 1.
    fn run(
        &mut self,
        testbed: &Testbed,
        encoder: &mut wgpu::CommandEncoder,
        progress: f64,
    ) -> Result<()> {
        let Some(pace) = self.fastest().map(Lane::speed) else { return Ok(()) };
        let least = self.lanes.iter().map(Lane::seconds).fold(f64::INFINITY, f64::min);
        let allowed = (FINISH * progress.powi(2) / pace).min(least + testbed.sample_seconds());
        let mut lanes: Vec<_> = self.lanes.iter_mut().filter(|lane| lane.trial.is_free()).collect();
        lanes.sort_by(|a, b| a.seconds().total_cmp(&b.seconds()));
        let mut spent = 0.0;
        for lane in lanes {
            let (before, speed) = (lane.seconds(), lane.trial.speed().unwrap_or(0.0));
            let (depth, sample) = (lane.trial.depth(), testbed.sample_seconds());
            if let Some(due) = generations_due(allowed - before, speed, depth, sample) {
                lane.trial.start_sample(testbed, encoder, due)?;
                spent += lane.seconds() - before;
            }
            // The clock can time only one sample at once.
            if spent >= testbed.sample_seconds() / 2.0
                || spent > 0.0 && testbed.gpu.timer() == Timer::Clock
            {
                break;
            }
        }
        Ok(())
    }
}
