//! The editor's slow work, which runs on other threads.

use std::path::PathBuf;

use web_time::{Duration, Instant};

use super::{
    Editor,
    files::{self, Saved},
    readings::{Purpose, Reading},
};
use lifesoup_base::{Error, Progress, Result, Task};
use lifesoup_life::{Rect, Setup, grouped};
use lifesoup_simulation::Activity;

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
    Saved {
        path: PathBuf,
        /// None if only a part of it was saved.
        world: Option<Saved>,
        notice: String,
    },
    Photographed(PathBuf),
    Copied {
        text: String,
        population: u64,
        cut: Option<Rect>,
    },
    Opened {
        setup: Setup,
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

    pub fn is_writing(&self) -> bool {
        self.running.iter().any(|chore| chore.kind == Kind::Saving)
    }
}

impl Editor {
    /// Deals with the work that has finished, and gives the mode a file that has been read.
    pub fn collect_chores(&mut self) -> Option<Finished> {
        let kept = self.autosave.update(&mut self.stage.simulation, self.pointer.is_held());
        self.report(kept);
        let is_busy = !self.chores.is_empty() || !self.simulation().is_at_rest();
        self.chores.busy_since =
            self.chores.busy_since.or(Some(Instant::now())).filter(|_| is_busy);
        let collected = self.collect_readings();
        self.report(collected);
        let index = self.chores.running.iter().position(|chore| chore.task.is_finished())?;
        self.complete(index).map_err(|error| self.report(Err(error))).ok()?
    }

    /// This waits, unless the chore has finished.
    fn complete(&mut self, index: usize) -> Result<Option<Finished>> {
        match self.chores.running.remove(index).task.join()? {
            Finished::Saved { path, world, notice } => {
                self.note_save(&path, world);
                self.say(notice);
            }
            Finished::Photographed(path) => self.say(files::notice("Saved", &path, None)),
            Finished::Copied { text, population, cut } => {
                let deed = if cut.is_some() { "Cut" } else { "Copied" };
                let notice =
                    format!("{deed} {} live cells. Ctrl+V pastes them.", grouped(population));
                self.put_on_clipboard(text, notice, cut);
            }
            opened => return Ok(Some(opened)),
        }
        Ok(None)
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
        self.activity().is_some() && (!self.chores.is_empty() || self.simulation().can_cancel())
    }

    pub(super) fn cancel(&mut self) {
        self.chores.running.iter().for_each(|chore| chore.task.cancel());
        self.simulation_mut().cancel();
        self.say("Cancelled.");
    }

    /// A paste must find the copy before it on the clipboard, a turn the selection that was shrunk,
    /// and typing its field.
    pub fn holds_input(&self) -> bool {
        let is_awaited = |reading: &&Reading| {
            matches!(reading.purpose, Purpose::Copy | Purpose::Cut | Purpose::Shrink)
        };
        let readings = self.readings.iter().filter(is_awaited).map(|reading| reading.begun);
        let copies = self.chores.running.iter().filter(|chore| chore.kind == Kind::Copying);
        let copies =
            copies.map(|chore| chore.begun).chain(self.pending_copy.as_ref().map(|it| it.begun));
        readings.chain(copies).any(|begun| begun.elapsed() < LONGEST_HOLD)
            || self.prompt.is_opening()
            || self.stamps.is_opening()
    }

    /// Waits for the files that are being written, and calls off the rest. Gives what to tell the user.
    pub fn finish(&mut self) -> Result<Vec<String>> {
        self.autosave.read_all(&mut self.stage.simulation);
        self.readings.retain(|reading| reading.purpose.writes_a_file());
        self.chores.running.retain(|chore| chore.kind == Kind::Saving);
        let mut outcome = Ok(());
        if !self.readings.is_empty() || self.autosave.is_reading() {
            self.simulation_mut().pacer.set_paused(true);
            if self.readings.is_empty() {
                self.simulation_mut().end_long_jump();
            }
            // An edit that is refused must not keep the save after it from being made.
            while let Err(error) =
                self.stage.simulation.work_until(|simulation| !simulation.has_reads())
            {
                if !matches!(error, Error::Invalid(_)) {
                    outcome = Err(error);
                    self.simulation_mut().cancel();
                }
            }
        }
        self.autosave.collect();
        while !self.readings.is_empty() || !self.chores.is_empty() {
            outcome = outcome.and(self.collect_readings());
            while !self.chores.is_empty() {
                outcome = outcome.and(self.complete(0).map(drop));
            }
        }
        let notes = self.autosave.finish();
        outcome.map(|()| notes)
    }
}
