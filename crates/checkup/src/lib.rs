//! Tests a GPU for a bug report: every pipeline is compiled, and then each family of kernels and each
//! kind of picture is tried. It goes on after a failure, and never waits.

mod machine;
mod picture;
mod report;

use std::collections::VecDeque;

use lifesoup_base::{Pending, Result};
use lifesoup_engine::gpu::{Attempt, Check, Origin, Variants};
use lifesoup_gpu::{AnyShader, Gpu, Slice, Verdict};
use rayon::prelude::*;

use self::picture::{Sight, Sitting};
pub use self::{
    machine::Machine,
    report::{Outcome, Report},
};

enum Task {
    Compile(Vec<AnyShader>),
    Compiling(Pending<Verdict>),
    Kernels(Check),
    Checking(Box<Attempt>),
    Picture(Sight),
    Preparing(Sight, Option<Pending<Origin>>),
    /// It waits for the world's kernels.
    Starting(Sight, Box<Origin>),
    Drawing(Box<Sitting>),
}

pub struct Checkup {
    gpu: Gpu,
    /// With their names. The first may be under way.
    tasks: VecDeque<(String, Task)>,
    pub report: Report,
}

impl Checkup {
    pub fn new(gpu: &Gpu, variants: Option<Variants>) -> Self {
        let checks = Check::of_every_family(gpu, variants);
        let compiling = [
            ("engine", Check::compilations(checks.iter().map(|(_, check)| *check))),
            ("picture", lifesoup_render::every_pipeline()),
        ]
        .map(|(owner, all)| {
            (format!("compiling the {owner}'s {} pipelines", all.len()), Task::Compile(all))
        });
        let kernels = checks.into_iter().map(|(name, check)| (name, Task::Kernels(check)));
        let pictures = Sight::ALL.map(|sight| (sight.name().into(), Task::Picture(sight)));
        let tasks = compiling.into_iter().chain(kernels).chain(pictures).collect();
        Self { gpu: gpu.clone(), tasks, report: Report::of(gpu) }
    }

    /// The name of what is under way; none once all is done.
    pub fn current(&self) -> Option<&str> {
        self.tasks.front().map(|(name, _)| name.as_str())
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        let done = self.report.checks.len();
        done as f64 / (done + self.tasks.len()) as f64
    }

    /// Carries on with a new device in place of one that has failed. What was under way has failed too.
    pub fn move_to(&mut self, gpu: &Gpu) {
        let is_underway = |(_, task): &mut (String, Task)| {
            matches!(task, Task::Compiling(_) | Task::Checking(_) | Task::Drawing(_))
        };
        if let Some((name, _)) = self.tasks.pop_front_if(is_underway) {
            self.report.add(
                name,
                self.gpu
                    .check()
                    .map_err(|error| error.to_string())
                    .and(Err("the device failed".into())),
            );
        }
        self.gpu = gpu.clone();
    }

    /// Records what the slice has room for.
    pub fn record(&mut self, slice: &mut Slice) {
        let Some((_, task)) = self.tasks.front_mut() else { return };
        let verdict =
            task.advance(&self.gpu, slice).unwrap_or_else(|error| Some(Err(error.to_string())));
        if let Some((verdict, (name, _))) =
            verdict.and_then(|it| Some((it, self.tasks.pop_front()?)))
        {
            self.report.add(name, verdict);
        }
    }
}

impl Task {
    fn advance(&mut self, gpu: &Gpu, slice: &mut Slice) -> Result<Option<Verdict>> {
        match self {
            Self::Compile(all) if gpu.compiles_on_threads() => {
                let (gpu, all) = (gpu.clone(), std::mem::take(all));
                *self = Self::Compiling(Pending::spawn(move |progress| {
                    let compile = |one: AnyShader| progress.report(0.0).map(|()| one.verdict(&gpu));
                    let verdicts: Result<Vec<_>> = all.into_par_iter().map(compile).collect();
                    Ok(verdicts?.into_iter().collect())
                }));
            }
            // One in each frame. After a failure, the rest are left to the checks that need them.
            Self::Compile(all) => {
                return Ok(all.pop().map_or(Some(Ok(())), |one| one.verdict(gpu).err().map(Err)));
            }
            Self::Compiling(task) if task.has_arrived() => {
                return std::mem::replace(task, Pending::ready(Ok(()))).wait().map(Some);
            }
            Self::Compiling(_) => {}
            Self::Kernels(check) => *self = Self::Checking(check.afresh(gpu).into()),
            Self::Checking(attempt) => return attempt.record(slice),
            Self::Picture(sight) => *self = Self::Preparing(*sight, Some(sight.prepare(gpu))),
            Self::Preparing(sight, origin) => {
                if let Some(origin) = Pending::take_arrived(origin)? {
                    *self = Self::Starting(*sight, origin.into());
                }
            }
            Self::Starting(sight, origin) => {
                if origin.checks().iter().all(|check| check.is_compiled(gpu)) {
                    *self = Self::Drawing(Sitting::new(gpu, slice.encoder, *sight, origin)?.into());
                }
            }
            Self::Drawing(sitting) => return sitting.record(slice),
        }
        Ok(None)
    }
}
