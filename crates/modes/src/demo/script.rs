//! The order of the demo's parts, and the presenter's say in it. It draws nothing.

use lifesoup_base::{Error, Result};
use lifesoup_engine::{
    bench::{Testbed, Trial},
    gpu::TuningCache,
};
use lifesoup_gpu::{Gpu, Timer};
use web_time::{Duration, Instant};

use super::{
    climb::Climb,
    dive::Dive,
    race::Race,
    results::{Limit, Results},
};

/// How long a run with no window sleeps between two looks at the GPU. It adds to a sample by the clock.
const POLLING: Duration = Duration::from_micros(300);

#[derive(Clone)]
pub struct DemoOptions {
    /// For all the parts.
    pub seconds: f64,
    pub loops: bool,
    /// A second GPU, which climbs too.
    pub also: Option<Gpu>,
    pub tuning_cache: TuningCache,
}

pub enum Part {
    Race(Box<Race>),
    /// On the GPU with this number.
    Climb(usize, Box<Climb>),
    Dive(Dive),
    Card {
        age: f64,
    },
}

pub struct Script {
    pub part: Part,
    /// The window's GPU comes first.
    pub testbeds: Vec<Testbed>,
    pub results: Vec<Results>,
    pub paused: bool,
    pub plan: DemoOptions,
    is_watched: bool,
}

impl Script {
    pub fn new(gpu: &Gpu, plan: DemoOptions, is_watched: bool) -> Self {
        let gpus = || [gpu].into_iter().chain(&plan.also);
        let mut script = Self {
            part: Part::Card { age: 0.0 },
            testbeds: gpus().map(|gpu| Testbed::new(gpu, plan.tuning_cache.on(gpu))).collect(),
            results: gpus().map(Results::new).collect(),
            paused: false,
            plan,
            is_watched,
        };
        script.begin(0);
        script
    }

    /// Runs up to the card with no window. `reopen` gives a device in place of a lost one.
    pub fn run_unwatched(
        gpu: &Gpu,
        plan: DemoOptions,
        reopen: impl Fn() -> Result<Gpu>,
    ) -> Result<Self> {
        let (mut script, mut clock) = (Self::new(gpu, plan, false), Instant::now());
        while !matches!(script.part, Part::Card { .. }) {
            std::thread::sleep(POLLING);
            script.advance(std::mem::replace(&mut clock, Instant::now()).elapsed().as_secs_f64());
            match script.work_alone() {
                Err(Error::DeviceLost(_)) if matches!(script.part, Part::Climb(..)) => {
                    script.recover(&reopen()?)
                }
                outcome => outcome?,
            }
        }
        script.testbeds.iter().for_each(|testbed| testbed.gpu.wait_for_compilers());
        Ok(script)
    }

    /// The race is part 0, and there is a climb for each GPU. Then come the dive, if it is watched, and the card.
    pub fn number(&self) -> usize {
        match self.part {
            Part::Race(_) => 0,
            Part::Climb(gpu, _) => 1 + gpu,
            Part::Dive(_) => self.card_number() - 1,
            Part::Card { .. } => self.card_number(),
        }
    }

    fn card_number(&self) -> usize {
        1 + self.testbeds.len() + usize::from(self.is_watched)
    }

    /// The seconds that a part is meant to take. With no window, the dive and the card take none.
    fn length(&self, number: usize) -> f64 {
        let [dive, card] = if self.is_watched { [0.23, 0.14] } else { [0.0; 2] };
        let share = match number {
            0 => 0.35,
            _ if number == self.card_number() => card,
            _ if number > self.testbeds.len() => dive,
            _ => (0.65 - dive - card) / self.testbeds.len() as f64,
        };
        share * self.plan.seconds
    }

    /// Of the whole demo, from 0 to 1.
    pub fn progress(&self) -> f64 {
        let age = match &self.part {
            Part::Race(race) => race.age,
            Part::Climb(_, climb) => climb.age,
            Part::Dive(dive) => dive.age,
            Part::Card { age } => *age,
        };
        let before: f64 = (0..self.number()).map(|number| self.length(number)).sum();
        (before + age.min(self.length(self.number()))) / self.plan.seconds
    }

    fn begin(&mut self, number: usize) {
        // The last part's grids go first, to make room.
        self.part = Part::Card { age: 0.0 };
        // Tuning may have finished in the background.
        self.testbeds
            .iter_mut()
            .for_each(|testbed| testbed.variants = self.plan.tuning_cache.on(&testbed.gpu));
        let (length, is_watched) = (self.length(number), self.is_watched);
        if number == 0 {
            self.part = Part::Race(Race::new(&self.testbeds[0], length, is_watched).into());
        } else if let Some(testbed) = self.testbeds.get(number - 1) {
            // Only the window's GPU can be drawn from.
            let climb = Climb::new(testbed, length, is_watched && number == 1);
            self.part = Part::Climb(number - 1, climb.into());
        } else if number < self.card_number() {
            let side = self.results[0].largest().unwrap_or(super::climb::FIRST_SIDE);
            self.part =
                Part::Dive(Dive { side, age: 0.0, length, is_loading: false, generation: 0 });
        }
        self.paused = false;
    }

    /// From the card, it begins again.
    pub fn skip(&mut self) {
        self.begin((self.number() + 1) % (self.card_number() + 1));
    }

    pub fn go_back(&mut self) {
        self.begin(self.number().saturating_sub(1));
    }

    /// Grows or shrinks the grid; from another part, it goes to the climb. Says what is in the way.
    pub fn resize(&mut self, is_up: bool) -> Option<Limit> {
        self.paused = false;
        let Part::Climb(gpu, climb) = &mut self.part else {
            self.begin(1);
            return None;
        };
        climb.resize(&self.testbeds[*gpu], is_up)
    }

    /// Moves the clock on, notes what has been measured, and goes to the next part when it is due.
    pub fn advance(&mut self, seconds: f64) {
        let seconds = if self.paused { 0.0 } else { seconds };
        let card_length = self.length(self.card_number());
        let is_over = match &mut self.part {
            Part::Race(race) => {
                race.age += seconds;
                let measurements = race.measurements(&self.testbeds[0]);
                // Going back loses nothing until there is something in its place.
                if measurements.len() >= self.results[0].race.len() {
                    self.results[0].race = measurements;
                }
                race.is_over(&self.testbeds[0])
            }
            Part::Climb(gpu, climb) => {
                climb.advance(&self.testbeds[*gpu], seconds);
                let results = &mut self.results[*gpu];
                if climb.rungs.len() >= results.climb.len() || climb.is_over() {
                    (results.climb, results.limit) = (climb.rungs.clone(), climb.limit);
                }
                climb.is_over()
            }
            Part::Dive(dive) => {
                dive.age += if dive.is_loading { 0.0 } else { seconds };
                dive.age >= dive.length
            }
            Part::Card { age } => {
                *age += seconds;
                self.plan.loops && *age >= card_length
            }
        };
        if is_over && !self.paused {
            self.skip();
        }
    }

    fn gpu_in_use(&self) -> usize {
        if let Part::Climb(gpu, _) = self.part { gpu } else { 0 }
    }

    /// Whether samples must have the machine to themselves, with no picture drawn meanwhile.
    pub fn is_timed_by_the_clock(&self) -> bool {
        !matches!(self.part, Part::Dive(_))
            && self.testbeds[self.gpu_in_use()].gpu.timer() == Timer::Clock
    }

    /// Takes in the samples that are over, and says whether one is still under way.
    pub fn collect(&mut self) -> Result<bool> {
        let testbed = &self.testbeds[self.gpu_in_use()];
        let trials: Vec<&mut Trial> = match &mut self.part {
            Part::Race(race) => race.trials().collect(),
            Part::Climb(_, climb) => climb.trials().collect(),
            Part::Dive(_) | Part::Card { .. } => Vec::new(),
        };
        let collected = testbed.gpu.poll().and_then(|()| {
            trials
                .into_iter()
                .try_fold(false, |any, trial| trial.collect().map(|is_underway| any || is_underway))
        });
        self.outlive_second_gpu(collected)
    }

    /// Records the next samples for the window's GPU, or submits them to the other. Says whether it was
    /// time for that.
    pub fn work(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<bool> {
        let is_timing = self.collect()? && self.is_timed_by_the_clock();
        let testbed = &self.testbeds[self.gpu_in_use()];
        if self.paused || is_timing || !testbed.is_clear() {
            return Ok(false);
        }
        let worked = match &mut self.part {
            Part::Race(race) => race.work(testbed, encoder),
            Part::Climb(0, climb) => climb.work(testbed, encoder),
            Part::Climb(_, climb) => {
                let mut own = testbed.gpu.encoder();
                testbed.fences.put_into(&own);
                climb
                    .work(testbed, &mut own)
                    .and_then(|()| testbed.gpu.submit_and_go_on(own).map(drop))
            }
            Part::Dive(_) | Part::Card { .. } => Ok(()),
        };
        self.outlive_second_gpu(worked.map(|()| true))
    }

    fn work_alone(&mut self) -> Result<()> {
        let mut encoder = self.testbeds[0].gpu.encoder();
        if self.work(&mut encoder)? {
            self.testbeds[0].fences.put_into(&encoder);
            self.testbeds[0].gpu.submit_and_go_on(encoder)?;
        }
        Ok(())
    }

    /// If the second GPU is lost, that is the end of its climb and no more.
    fn outlive_second_gpu(&mut self, outcome: Result<bool>) -> Result<bool> {
        match outcome {
            Err(Error::DeviceLost(_)) if self.gpu_in_use() > 0 => {
                self.end_climb(self.testbeds[self.gpu_in_use()].gpu.ran_out_of_memory());
                Ok(false)
            }
            outcome => outcome,
        }
    }

    /// Carries on with a new device in place of a lost one.
    pub fn recover(&mut self, gpu: &Gpu) {
        let lost = std::mem::replace(
            &mut self.testbeds[0],
            Testbed::new(gpu, self.plan.tuning_cache.on(gpu)),
        );
        match self.part {
            Part::Climb(0, _) => self.end_climb(lost.gpu.ran_out_of_memory()),
            Part::Dive(_) => self.skip(),
            _ => self.begin(self.number()),
        }
    }

    /// The grid may be why the device was lost, so it is not tried again.
    fn end_climb(&mut self, ran_out_of_memory: bool) {
        let gpu = self.gpu_in_use();
        self.results[gpu].limit = Some(if ran_out_of_memory { Limit::Memory } else { Limit::Lost });
        self.skip();
    }
}
