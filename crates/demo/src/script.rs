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
    results::{Card, Limit, Results},
    rivals::Rival,
    score::{Score, Scoring},
};

/// How long a run with no window sleeps between two looks at the GPU. It adds to a sample by the clock.
const POLLING: Duration = Duration::from_micros(300);

#[derive(Clone)]
pub struct DemoOptions {
    /// For all the parts.
    pub seconds: f64,
    pub loops: bool,
    /// A second GPU, which gets a score and climbs too.
    pub also: Option<Gpu>,
    pub friends: Vec<Rival>,
    pub tuning_cache: TuningCache,
}

impl DemoOptions {
    pub fn new(seconds: f64, tuning_cache: TuningCache) -> Self {
        Self { seconds, loops: false, also: None, friends: Vec::new(), tuning_cache }
    }
}

/// Names a [`Part`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Race,
    Score(usize),
    Climb(usize),
    Dive,
    Card,
}

/// The numbers are those of GPUs.
pub enum Part {
    Race(Box<Race>),
    Score(usize, Box<Scoring>),
    Climb(usize, Box<Climb>),
    Dive(Dive),
    Card { age: f64 },
}

pub struct Script {
    pub part: Part,
    /// The window's GPU comes first.
    pub testbeds: Vec<Testbed>,
    pub card: Card,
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
            card: Card {
                results: gpus().map(Results::new).collect(),
                friends: plan.friends.clone(),
            },
            paused: false,
            plan,
            is_watched,
        };
        script.begin(Stage::Race);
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
                Err(Error::DeviceLost(_)) if script.stage() != Stage::Race => {
                    script.recover(&reopen()?)
                }
                outcome => outcome?,
            }
        }
        script.testbeds.iter().for_each(|testbed| testbed.gpu.wait_for_compilers());
        Ok(script)
    }

    pub fn stage(&self) -> Stage {
        match self.part {
            Part::Race(_) => Stage::Race,
            Part::Score(gpu, _) => Stage::Score(gpu),
            Part::Climb(gpu, _) => Stage::Climb(gpu),
            Part::Dive(_) => Stage::Dive,
            Part::Card { .. } => Stage::Card,
        }
    }

    fn stages(&self) -> impl Iterator<Item = Stage> {
        let timed = (0..self.testbeds.len()).flat_map(|gpu| [Stage::Score(gpu), Stage::Climb(gpu)]);
        let dive = self.is_watched.then_some(Stage::Dive);
        [Stage::Race].into_iter().chain(timed).chain(dive).chain([Stage::Card])
    }

    fn earlier_stages(&self) -> impl Iterator<Item = Stage> {
        self.stages().take_while(|&stage| stage != self.stage())
    }

    /// The seconds that a part is meant to take. With no window, the dive and the card take none.
    fn length(&self, stage: Stage) -> f64 {
        let [race, score] = [0.31, 0.07];
        let [dive, card] = if self.is_watched { [0.22, 0.13] } else { [0.0; 2] };
        let gpus = self.testbeds.len() as f64;
        let share = match stage {
            Stage::Race => race,
            Stage::Score(_) => score / gpus,
            Stage::Climb(_) => (1.0 - race - score - dive - card) / gpus,
            Stage::Dive => dive,
            Stage::Card => card,
        };
        share * self.plan.seconds
    }

    /// Of the whole demo, from 0 to 1.
    pub fn progress(&self) -> f64 {
        let age = match &self.part {
            Part::Race(race) => race.age,
            Part::Score(_, scoring) => scoring.age,
            Part::Climb(_, climb) => climb.age,
            Part::Dive(dive) => dive.age,
            Part::Card { age } => *age,
        };
        let before: f64 = self.earlier_stages().map(|stage| self.length(stage)).sum();
        (before + age.min(self.length(self.stage()))) / self.plan.seconds
    }

    pub fn begin(&mut self, stage: Stage) {
        // The last part's grids go first, to make room.
        self.part = Part::Card { age: 0.0 };
        // Tuning may have finished in the background.
        self.testbeds
            .iter_mut()
            .for_each(|testbed| testbed.variants = self.plan.tuning_cache.on(&testbed.gpu));
        let (length, is_watched) = (self.length(stage), self.is_watched);
        self.part = match stage {
            Stage::Race => Part::Race(Race::new(&self.testbeds[0], length, is_watched).into()),
            Stage::Score(gpu) => Part::Score(gpu, Scoring::new(&self.testbeds[gpu]).into()),
            // Only the window's GPU can be drawn from.
            Stage::Climb(gpu) => Part::Climb(
                gpu,
                Climb::new(&self.testbeds[gpu], length, is_watched && gpu == 0).into(),
            ),
            Stage::Dive => {
                let side = self.card.results[0].largest().unwrap_or(super::climb::FIRST_SIDE);
                Part::Dive(Dive {
                    side,
                    age: 0.0,
                    length,
                    is_loading: false,
                    cells_in_view: f64::from(side).powi(2),
                })
            }
            Stage::Card => Part::Card { age: 0.0 },
        };
        self.paused = false;
    }

    /// From the card, it begins again.
    pub fn skip(&mut self) {
        let next = self.stages().nth(self.earlier_stages().count() + 1);
        self.begin(next.unwrap_or(Stage::Race));
    }

    pub fn go_back(&mut self) {
        self.begin(self.earlier_stages().last().unwrap_or(Stage::Race));
    }

    /// Grows or shrinks the grid; from another part, it goes to the climb. Says what is in the way.
    pub fn resize(&mut self, is_up: bool) -> Option<Limit> {
        self.paused = false;
        let Part::Climb(gpu, climb) = &mut self.part else {
            self.begin(Stage::Climb(0));
            return None;
        };
        climb.resize(&self.testbeds[*gpu], is_up)
    }

    /// Moves the clock on, notes what has been measured, and goes to the next part when it is due.
    pub fn advance(&mut self, seconds: f64) {
        let seconds = if self.paused { 0.0 } else { seconds };
        let (length, gpu) = (self.length(self.stage()), self.gpu_in_use());
        let (testbed, results) = (&self.testbeds[gpu], &mut self.card.results[gpu]);
        // Going back loses nothing until there is something in its place.
        let is_over = match &mut self.part {
            Part::Race(race) => {
                race.age += seconds;
                let measurements = race.measurements(testbed);
                if measurements.len() >= results.race.len() {
                    results.race = measurements;
                }
                race.is_over(testbed)
            }
            Part::Score(_, scoring) => {
                scoring.advance(seconds);
                let score = scoring.score(testbed);
                if score != Score::NotMeasured {
                    results.set_score(score);
                }
                score == Score::DoesNotFit || score != Score::NotMeasured && scoring.age >= length
            }
            Part::Climb(_, climb) => {
                climb.advance(testbed, seconds);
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
                self.plan.loops && *age >= length
            }
        };
        if is_over && !self.paused {
            self.skip();
        }
    }

    fn gpu_in_use(&self) -> usize {
        if let Stage::Score(gpu) | Stage::Climb(gpu) = self.stage() { gpu } else { 0 }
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
            Part::Score(_, scoring) => scoring.trial.iter_mut().collect(),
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
        let gpu = self.gpu_in_use();
        let testbed = &self.testbeds[gpu];
        if self.paused || is_timing || !testbed.is_clear() {
            return Ok(false);
        }
        let mut record = |encoder: &mut wgpu::CommandEncoder| match &mut self.part {
            Part::Race(race) => race.work(testbed, encoder),
            Part::Score(_, scoring) => scoring.work(testbed, encoder),
            Part::Climb(_, climb) => climb.work(testbed, encoder),
            Part::Dive(_) | Part::Card { .. } => Ok(()),
        };
        let worked = if gpu == 0 {
            record(encoder)
        } else {
            let mut own = testbed.gpu.encoder();
            testbed.fences.put_into(&own);
            record(&mut own).and_then(|()| testbed.gpu.submit_and_go_on(own).map(drop))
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

    /// If the second GPU is lost, that is the end of its part and no more.
    fn outlive_second_gpu(&mut self, outcome: Result<bool>) -> Result<bool> {
        match outcome {
            Err(Error::DeviceLost(_)) if self.gpu_in_use() > 0 => {
                self.give_up(self.testbeds[self.gpu_in_use()].gpu.ran_out_of_memory());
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
        match self.stage() {
            Stage::Score(0) | Stage::Climb(0) => self.give_up(lost.gpu.ran_out_of_memory()),
            Stage::Dive => self.skip(),
            stage => self.begin(stage),
        }
    }

    /// The grid may be why the device was lost, so it is not tried again.
    fn give_up(&mut self, ran_out_of_memory: bool) {
        let (stage, gpu) = (self.stage(), self.gpu_in_use());
        let results = &mut self.card.results[gpu];
        match (stage, ran_out_of_memory) {
            (Stage::Score(_), true) => results.set_score(Score::DoesNotFit),
            (Stage::Score(_), false) => {}
            (_, true) => results.limit = Some(Limit::Memory),
            (_, false) => results.limit = Some(Limit::Lost),
        }
        self.skip();
    }
}
