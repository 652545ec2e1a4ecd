//! The progress bar of a long job, and Ctrl-C.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use signal_hook::{consts::SIGINT, flag};

use super::Outcome;

/// A job that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct Progress {
    bar: ProgressBar,
    shown: bool,
    interrupted: Arc<AtomicBool>,
}

impl Progress {
    /// From now on Ctrl-C only asks the job to stop. A second one ends the program.
    pub fn start(total: u64, unit: &'static str) -> anyhow::Result<Self> {
        let interrupted = Arc::new(AtomicBool::new(false));
        flag::register_conditional_shutdown(SIGINT, 130, Arc::clone(&interrupted))?;
        flag::register(SIGINT, Arc::clone(&interrupted))?;
        let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::hidden())
            .with_style(ProgressStyle::with_template(
                "{wide_bar} {human_pos}/{human_len} {msg}, {eta} left",
            )?)
            .with_message(unit)
            .with_finish(ProgressFinish::AndClear);
        Ok(Self { bar, shown: false, interrupted })
    }

    /// For the next part of the job.
    pub fn begin_again(&mut self, total: u64, unit: &'static str) {
        self.bar.set_length(total);
        self.bar.set_message(unit);
        self.bar.reset();
    }

    /// Shows how far the job is, and says whether it should go on.
    pub fn reached(&mut self, done: u64) -> bool {
        if !self.shown && self.bar.elapsed() > PATIENCE {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
            self.shown = true;
        }
        self.bar.set_position(done);
        !self.interrupted.load(Ordering::Relaxed)
    }

    pub fn finish(self) -> Outcome {
        if self.interrupted.load(Ordering::Relaxed) { Outcome::Interrupted } else { Outcome::Done }
    }
}
