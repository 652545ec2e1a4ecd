//! The editor's slow work, which runs on other threads.

use std::time::{Duration, Instant};

use super::Editor;
use crate::{
    error::Result,
    life::Setup,
    modes::Request,
    render::Camera,
    simulation::{Activity, Progress, Task},
};

/// Work that is done sooner than this is not shown.
const PATIENCE: Duration = Duration::from_millis(300);

/// A copy holds input back for at most this long.
const LONGEST_HOLD: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Opening,
    Saving,
    Copying,
}

pub enum Finished {
    /// With what to tell the user.
    Saved(String),
    Copied {
        text: String,
        notice: &'static str,
    },
    Opened {
        setup: Setup,
        camera: Camera,
        notice: String,
    },
}

struct Chore {
    kind: Kind,
    task: Task<Finished>,
    begun: Instant,
}

#[derive(Default)]
pub struct Chores {
    running: Vec<Chore>,
    /// Since when there has been something to wait for, here or in the simulation.
    busy_since: Option<Instant>,
}

impl Chores {
    pub fn begin(
        &mut self,
        kind: Kind,
        work: impl FnOnce(&Progress) -> Result<Finished> + Send + 'static,
    ) {
        // Only the last file that was opened would be seen.
        self.running.retain(|chore| (chore.kind, kind) != (Kind::Opening, Kind::Opening));
        self.running.push(Chore { kind, task: Task::spawn(work), begun: Instant::now() });
    }

    pub fn is_empty(&self) -> bool {
        self.running.is_empty()
    }
}

impl Editor {
    /// Deals with the work that has finished, and gives the mode a file that has been read.
    pub fn collect_chores(&mut self) -> Option<Finished> {
        let is_busy = !self.chores.is_empty() || !self.simulation().is_at_rest();
        self.chores.busy_since =
            self.chores.busy_since.or(Some(Instant::now())).filter(|_| is_busy);
        let index = self.chores.running.iter().position(|chore| chore.task.is_finished())?;
        match self.chores.running.remove(index).task.join() {
            Ok(Finished::Saved(notice)) => self.say(notice),
            Ok(Finished::Copied { text, notice }) => {
                self.requests.push(Request::Copy(text));
                self.say(notice);
            }
            Ok(opened) => return Some(opened),
            Err(error) => self.report(Err(error)),
        }
        None
    }

    /// What the user is waiting for, if it has taken long enough to be worth showing.
    pub(super) fn activity(&self) -> Option<Activity> {
        self.chores.busy_since.filter(|since| since.elapsed() > PATIENCE)?;
        let chore = self.chores.running.first().map(|chore| {
            let what = match chore.kind {
                Kind::Opening => "Opening",
                Kind::Saving => "Saving",
                Kind::Copying => "Copying",
            };
            Activity { what: what.into(), share: chore.task.share() }
        });
        self.simulation().activity().or(chore)
    }

    /// Whether there is slow work on show that can be called off. Loading the first world cannot.
    pub(super) fn can_cancel(&self) -> bool {
        self.activity().is_some() && self.simulation().can_cancel() | !self.chores.is_empty()
    }

    pub(super) fn cancel(&mut self) {
        self.chores.running.iter().for_each(|chore| chore.task.cancel());
        self.simulation_mut().cancel();
        self.say("Cancelled.");
    }

    /// A paste that follows a copy must find it on the clipboard.
    pub fn holds_input(&self) -> bool {
        let is_fresh_copy =
            |chore: &Chore| chore.kind == Kind::Copying && chore.begun.elapsed() < LONGEST_HOLD;
        self.chores.running.iter().any(is_fresh_copy)
    }

    /// Waits for the saves that are under way, and calls off the rest.
    pub fn finish(&mut self) -> Result<()> {
        self.chores.running.retain(|chore| chore.kind == Kind::Saving);
        if !self.chores.is_empty() {
            self.simulation_mut().pacer.set_paused(true);
            self.stage.simulation.work_until(|simulation| !simulation.has_reads())?;
        }
        self.chores.running.drain(..).try_for_each(|chore| chore.task.join().map(drop))
    }
}
