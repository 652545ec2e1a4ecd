//! The progress bar of a long job, and Ctrl-C.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::{Outcome, signals::Signals};

/// A job that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct Progress {
    bar: ProgressBar,
    shown: bool,
    signals: Signals,
}

impl Progress {
    /// From now on a signal only asks the job to stop.
    pub fn start(total: u64, unit: &'static str) -> anyhow::Result<Self> {
        let signals = Signals::catch(|| {})?;
        let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::hidden())
            .with_style(ProgressStyle::with_template(
                "{wide_bar} {human_pos}/{human_len} {msg}, {eta} left",
            )?)
            .with_message(unit)
            .with_finish(ProgressFinish::AndClear);
        Ok(Self { bar, shown: false, signals })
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
        self.signals.outcome() == Outcome::Done
    }

    pub fn finish(self) -> Outcome {
        self.signals.outcome()
    }
}
