//! Lowers the picture's resolution while frames come late.

use std::time::Duration;

/// Each has half the pixels of the one before.
const RESOLUTIONS: [f64; 3] = [1.0, std::f64::consts::FRAC_1_SQRT_2, 0.5];

/// Frames are late if they take this many times as long as they should.
const LATE: f64 = 1.35;

/// It judges by the median of at least this many frames and seconds.
const FRAMES: usize = 5;
const SECONDS: f64 = 1.0;

/// The judgements between two trials, at first. It doubles with each that fails.
const PATIENCE: u32 = 8;

#[derive(Clone)]
pub struct Governor {
    /// The seconds that a frame should take.
    budget: f64,
    step: usize,
    frames: Vec<f64>,
    /// What frames took at full resolution.
    at_full: f64,
    patience: u32,
    /// The judgements until the next trial of another resolution.
    wait: u32,
}

impl Governor {
    pub fn new(budget: Duration) -> Self {
        let budget = budget.as_secs_f64();
        Self { budget, step: 0, frames: Vec::new(), at_full: 0.0, patience: PATIENCE, wait: 0 }
    }

    pub fn resolution(&self) -> f64 {
        RESOLUTIONS[self.step]
    }

    /// Takes note of a frame that came `seconds` after the last.
    pub fn count(&mut self, seconds: f64) {
        self.frames.push(seconds);
        if self.frames.len() >= FRAMES && self.frames.iter().sum::<f64>() >= SECONDS {
            let mut frames = std::mem::take(&mut self.frames);
            frames.sort_by(f64::total_cmp);
            self.judge(frames[frames.len() / 2]);
        }
    }

    fn judge(&mut self, seconds: f64) {
        let (is_late, lowest) = (seconds > LATE * self.budget, RESOLUTIONS.len() - 1);
        self.wait = self.wait.saturating_sub(1);
        match (self.step, is_late) {
            (0, false) => self.patience = PATIENCE,
            (0, true) if self.wait == 0 => self.at_full = seconds,
            _ => {}
        }
        let step = match (self.step, is_late) {
            (0, true) if self.wait > 0 => 0,
            (step, true) if step < lowest => step + 1,
            // Then something else sets the pace, such as a slow monitor.
            (_, true) if seconds > 0.9 * self.at_full => 0,
            (step, false) if self.wait == 0 => step.saturating_sub(1),
            (step, _) => step,
        };
        if step != self.step {
            self.patience = (self.patience << u32::from(step < self.step)).min(16 * PATIENCE);
            let is_trial = step < self.step && !is_late;
            (self.step, self.wait) = (step, if is_trial { 0 } else { self.patience });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share of ten minutes at each resolution, if a frame's seconds follow from its pixels.
    fn shares(seconds_for: impl Fn(f64, f64) -> f64) -> [f64; 3] {
        let (mut governor, mut shares) = (Governor::new(Duration::from_secs(1) / 60), [0.0; 3]);
        let mut time = 0.0;
        while time < 600.0 {
            let work = seconds_for(governor.resolution().powi(2), time);
            let seconds = (work * 60.0).ceil() / 60.0;
            shares[governor.step] += seconds / 600.0;
            governor.count(seconds);
            time += seconds;
        }
        shares
    }

    #[test]
    fn it_keeps_the_highest_resolution_that_is_on_time() {
        assert!(shares(|pixels, _| 0.010 * pixels)[0] > 0.99);
        assert!(shares(|pixels, _| 0.030 * pixels)[1] > 0.95);
        assert!(shares(|pixels, _| 0.300 * pixels)[2] > 0.95);
    }

    #[test]
    fn it_gives_up_nothing_for_no_gain() {
        assert!(shares(|_, _| 0.033)[0] > 0.95);
    }

    #[test]
    fn it_comes_back_once_frames_are_quick_again() {
        assert!(shares(|pixels, time| pixels * if time < 60.0 { 0.1 } else { 0.01 })[0] > 0.8);
    }
}
