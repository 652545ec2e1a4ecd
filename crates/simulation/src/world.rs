//! An engine, and the getting of it to any position of its timeline.

use lifesoup_base::Result;
use lifesoup_engine::gpu::{Checker, GpuEngine, Options, Origin, Packed, Variants};
use lifesoup_gpu::{Gpu, Slice};
use lifesoup_life::{Rect, Setup};

use super::{
    Activity, Run, Shortcut,
    finds::Tallying,
    job::{Job, JobContext, Step},
    keyframes::{Keyframe, Keyframes},
    timeline::{Change, Position, Timeline},
};

/// Whoever goes back by a long replay will probably go back a little further next. So a keyframe is
/// left this many generations before the goal.
const STEPPING_STONE: u64 = 48;

/// What a job is for.
enum Purpose {
    /// To be at this position.
    Reach(Position),
    /// To make a new change, which enters the timeline only if that succeeds.
    Make(Change),
    Read,
}

/// What one turn of [`World::work`] has come to.
pub enum Outcome {
    /// More can be done at once.
    Again,
    /// Nothing more can be done in this frame.
    Wait,
    Made,
    /// A kernel has failed its check for this cause, and a plainer one is on its way.
    Retrying(String),
    Read(Packed),
    Copied(Box<Tallying>),
    /// The world is at its goal, and has no job.
    AtRest,
}

pub struct World {
    pub gpu: Gpu,
    pub variants: Option<Variants>,
    pub timeline: Timeline,
    pub keyframes: Keyframes,
    /// None until the first start is loaded.
    pub engine: Option<GpuEngine>,
    /// Where the engine is; none while it holds nothing of use.
    pub at: Option<Position>,
    pub goal: Position,
    /// Generations on the way to that, at which a frame's work ends.
    pub stops: std::sync::Arc<[u64]>,
    job: Option<(Job, Purpose)>,
    checker: Checker,
    /// Whether the engine must stand still for a keyframe.
    is_taking_keyframe: bool,
}

impl World {
    pub fn new(gpu: &Gpu, variants: Option<Variants>, start: Setup, keyframes: Keyframes) -> Self {
        let (timeline, goal) = Timeline::new(start);
        let gpu = gpu.clone();
        Self {
            gpu,
            variants,
            timeline,
            keyframes,
            engine: None,
            at: None,
            goal,
            stops: Default::default(),
            job: None,
            checker: Checker::default(),
            is_taking_keyframe: false,
        }
    }

    /// Makes the end of a run its goal. The goal must be that run's start, and the last entry.
    pub fn take_up(&mut self, run: &Run) {
        if let Some(Shortcut { changes, world }) = &run.shortcut {
            let position =
                Position { entries: self.goal.entries + changes, generation: world.generation };
            let origin = Origin::new(world, Options::suiting(&self.gpu, self.variants, world));
            self.keyframes.insert(Keyframe { position, origin, bytes: world.cells() / 8 });
        }
        self.goal = self.timeline.extend(self.goal, run);
    }

    /// Carries on with another device, by way of a keyframe or the start.
    pub fn move_to(&mut self, gpu: &Gpu, variants: Option<Variants>) {
        self.abandon_job();
        (self.gpu, self.variants, self.engine, self.at) = (gpu.clone(), variants, None, None);
    }

    pub fn has_job(&self) -> bool {
        self.job.is_some() || self.is_taking_keyframe
    }

    pub fn is_at_rest(&self) -> bool {
        !self.has_job() && self.at == Some(self.goal)
    }

    /// Whether the way to the goal is long enough to be watched.
    pub fn is_far_from_goal(&self) -> bool {
        self.at.is_some_and(|at| at.generation + 1000 < self.goal.generation)
    }

    /// It must be at rest.
    pub fn begin_change(&mut self, change: Change) {
        let job = Job::making(
            &change,
            self.timeline.laws(self.goal),
            self.engine.as_ref(),
            &self.gpu,
            self.variants,
        );
        self.job = Some((job, Purpose::Make(change)));
    }

    /// It must be at rest.
    pub fn begin_reading(&mut self, area: Rect, most_alive: u64) {
        self.job = Some((Job::reading(area, most_alive), Purpose::Read));
    }

    /// It must be at rest.
    pub fn begin_counting_objects(&mut self, area: Rect) {
        self.job = Some((Job::CountObjects { area, count: None }, Purpose::Read));
    }

    pub fn abandon_job(&mut self) {
        (self.job, self.checker, self.is_taking_keyframe) = (None, Checker::default(), false);
        self.keyframes.give_up_arriving();
    }

    /// Makes the place that it has got to its goal, if it is anywhere.
    pub fn stop_here(&mut self) {
        let Some(at) = self.at else { return };
        if !self.timeline.leads(at, self.goal) {
            self.timeline.undo_after(at);
        }
        self.goal = at;
    }

    /// One turn of work towards the goal. It steps at most `longest_step` generations.
    pub fn work(&mut self, slice: &mut Slice, longest_step: u64) -> Result<Outcome> {
        if let Some(engine) = self.engine.as_ref().filter(|_| self.is_taking_keyframe) {
            self.is_taking_keyframe = !self.keyframes.record(slice, engine)?;
            return Ok(if self.is_taking_keyframe { Outcome::Wait } else { Outcome::Again });
        }
        if let Some((job, purpose)) = self.job.take() {
            return self.carry_on(slice, job, purpose);
        }
        let (timeline, goal) = (&self.timeline, self.goal);
        let is_on_the_way = |&at: &Position| {
            timeline.leads(at, goal) && !self.keyframes.has_shortcut(timeline, at, goal)
        };
        match self.at.filter(is_on_the_way) {
            Some(at) if at == goal => return Ok(Outcome::AtRest),
            Some(at) if at.generation < timeline.last_generation(at, goal) => {
                return self.replay(slice, at, longest_step);
            }
            Some(at) => self.begin_entry(at.entries),
            None => match self.keyframes.before(timeline, goal) {
                Some(keyframe) => {
                    let job = Job::Compile(keyframe.origin.clone());
                    self.job = Some((job, Purpose::Reach(keyframe.position)));
                }
                None => self.begin_entry(timeline.run_of(goal)),
            },
        }
        Ok(Outcome::Again)
    }

    /// Runs on from its goal by no more generations than are due, and says how many. It stops at a
    /// change that lies ahead in the timeline, and makes that its goal. It must be at rest.
    pub fn run_on(&mut self, slice: &mut Slice, generations: u64) -> Result<u64> {
        let (from, next_change) = (self.goal, self.timeline.next_change(self.goal));
        let target = (from.generation + generations).min(next_change.unwrap_or(u64::MAX));
        let reached = self.step(slice, from, target)?;
        self.goal = self.timeline.locate(reached, reached.generation);
        Ok(reached.generation - from.generation)
    }

    /// Begins a keyframe if one is due.
    pub fn take_keyframe_if_due(&mut self) {
        let (Some(at), Some(engine)) = (self.at, &self.engine) else { return };
        if !self.has_job() && self.keyframes.is_due(&self.timeline, at, engine, self.gpu.rate()) {
            self.is_taking_keyframe = self.keyframes.begin(engine, at.entries);
        }
    }

    pub fn activity(&self) -> Option<Activity> {
        if let Some((job, _)) = &self.job {
            return Some(job.activity(self.engine.as_ref()));
        }
        let at = self.at.filter(|&at| at != self.goal)?;
        let first = self.timeline.after(self.timeline.run_of(self.goal)).generation;
        let share = at.generation.saturating_sub(first) as f64
            / (self.goal.generation - first).max(1) as f64;
        Some(Activity { what: format!("Going to generation {}", self.goal.generation), share })
    }

    fn begin_entry(&mut self, index: usize) {
        let laws = self.timeline.laws(self.at.unwrap_or(self.goal));
        let job = Job::making(
            self.timeline.change(index),
            laws,
            self.engine.as_ref(),
            &self.gpu,
            self.variants,
        );
        self.job = Some((job, Purpose::Reach(self.timeline.after(index))));
    }

    fn replay(&mut self, slice: &mut Slice, at: Position, longest_step: u64) -> Result<Outcome> {
        let mut target = self.timeline.last_generation(at, self.goal);
        let stone = Position { generation: target.saturating_sub(STEPPING_STONE), ..at };
        let wants_stone = at.entries == self.goal.entries
            && at.generation < stone.generation
            && self.engine.as_ref().is_some_and(|engine| self.keyframes.can_take(engine))
            && self.keyframes.replay_length(&self.timeline, stone) > 2 * STEPPING_STONE;
        if wants_stone {
            target = stone.generation;
        }
        let stop =
            self.stops.iter().copied().find(|&stop| stop > at.generation).unwrap_or(u64::MAX);
        let target = target.min(stop).min(at.generation.saturating_add(longest_step));
        let reached = self.step(slice, at, target)?;
        if let Some(engine) = self.engine.as_ref().filter(|_| wants_stone && reached == stone) {
            self.is_taking_keyframe = self.keyframes.begin(engine, at.entries);
        }
        Ok(if reached.generation == target && target != stop {
            Outcome::Again
        } else {
            Outcome::Wait
        })
    }

    fn step(&mut self, slice: &mut Slice, from: Position, target: u64) -> Result<Position> {
        let Some(engine) = &mut self.engine else { return Ok(from) };
        // The engine stops short for a survey, which is no reason to leave the slice unused.
        let mut stepped = Ok(());
        for _ in 0..3 {
            let before = engine.generation();
            stepped = engine.record_steps(slice, target);
            if stepped.is_err() || !(before + 1..target).contains(&engine.generation()) {
                break;
            }
        }
        let reached = Position { generation: engine.generation(), ..from };
        self.at = Some(reached);
        stepped.map(|()| reached)
    }

    fn carry_on(&mut self, slice: &mut Slice, job: Job, purpose: Purpose) -> Result<Outcome> {
        let context = JobContext {
            gpu: &self.gpu,
            variants: self.variants,
            engine: &mut self.engine,
            checker: &mut self.checker,
        };
        let (job, turn) = match (job.advance(slice, context)?, &purpose) {
            (Step::Next(job), _) => (job, Outcome::Again),
            (Step::Later(job), _) => (job, Outcome::Wait),
            (Step::Retry(job, cause), _) => (job, Outcome::Retrying(cause)),
            (Step::Answer(cells), _) => return Ok(Outcome::Read(cells)),
            (Step::Copied(count), _) => return Ok(Outcome::Copied(count)),
            (Step::Done, Purpose::Make(change)) => {
                let unchanged = self.goal.entries;
                self.goal = self.timeline.push(self.goal, change.clone());
                self.keyframes.keep_only(self.timeline.forgotten() + 1..=unchanged);
                self.at = Some(self.goal);
                return Ok(Outcome::Made);
            }
            (Step::Done, purpose) => {
                self.at =
                    if let Purpose::Reach(position) = purpose { Some(*position) } else { self.at };
                return Ok(Outcome::Again);
            }
        };
        self.at.take_if(|_| matches!(job, Job::LoadInPlace));
        self.job = Some((job, purpose));
        Ok(turn)
    }
}
