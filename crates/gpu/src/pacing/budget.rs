//! How much of each frame is left for work besides drawing, and how that is shared out.
//!
//! What drawing and the compositor take of a frame is not known, so it is found as a network finds
//! its bandwidth: the work grows slowly while frames are on time, and is cut when one is late. With
//! timestamps, what grows is the share of the frame. Without them, it is the estimate of the rate.

use lifesoup_base::locked;
use web_time::Duration;

use super::Throughput;
use crate::Gpu;

/// Of a frame. Without timestamps it stays at the first.
const FIRST_SHARE: f64 = 0.7;
const LEAST_SHARE: f64 = 0.1;
const MOST_SHARE: f64 = 0.9;

/// It judges this many frames at a time. After a cut, those that were in flight are left out.
const ROUND: u32 = 6;
const IN_FLIGHT: u32 = 3;

/// A round that is on time adds this share of the work for each such round since the last cut.
const GROWTH: f64 = 0.0003;
const CUT: f64 = 0.9;

/// If frames are no sooner for this much less work, drawing is what makes them late. They are then
/// given longer, and the display's own period is tried again after `RETRY_SECONDS`.
const FUTILE_CUT: f64 = 0.25;
const RETRY_SECONDS: f64 = 20.0;

/// A frame gets no more, however few frames there are: a GPU's watchdog is not patient.
const LONGEST: Duration = Duration::from_millis(24);

/// The GPU's time for some work in one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Budget(pub(crate) Duration);

impl Budget {
    /// For each submit, where there are no frames.
    pub const NO_DISPLAY: Self = Self(Duration::from_millis(20));

    /// Where the display is not known; and on a software GPU, which misses every frame anyway.
    pub const FIXED: Self = Self(Duration::from_millis(12));

    /// Of a frame's budget, for counting the whole world for the overview.
    pub const OVERVIEW_SHARE: f64 = 0.08;

    pub fn share(self, share: f64) -> Self {
        Self(self.0.mul_f64(share))
    }

    /// What the overview leaves.
    pub fn for_the_world(self) -> Self {
        self.share(1.0 - Self::OVERVIEW_SHARE)
    }

    pub fn seconds(self) -> f64 {
        self.0.as_secs_f64()
    }
}

pub struct FrameBudget {
    /// The display's period in seconds, and the multiple of it that frames are meant to take.
    period: f64,
    target: f64,
    seconds_at_target: f64,
    share: f64,
    round: Round,
    frames_to_skip: u32,
    /// None until the first late frame. Until then, a rate that is not measured doubles.
    calm_rounds: Option<u32>,
    /// While frames are late: the product of the cuts, and their interval before the first.
    cutting: Option<Cutting>,
    full_slices: u64,
}

#[derive(Default)]
struct Round {
    frames: u32,
    seconds: f64,
}

#[derive(Clone, Copy)]
struct Cutting {
    factor: f64,
    first_interval: f64,
}

impl FrameBudget {
    pub fn new(period: Duration) -> Self {
        Self {
            period: period.as_secs_f64(),
            target: period.as_secs_f64(),
            seconds_at_target: 0.0,
            share: FIRST_SHARE,
            round: Round::default(),
            frames_to_skip: 0,
            calm_rounds: None,
            cutting: None,
            full_slices: 0,
        }
    }

    /// For a frame that comes `seconds` after the last.
    pub fn next_frame(&mut self, gpu: &Gpu, period: Duration, seconds: f64) -> Budget {
        if gpu.is_software() {
            return Budget::FIXED;
        }
        if period.as_secs_f64() != self.period {
            *self = Self::new(period);
        }
        let time = self.count(&mut locked(&gpu.shared.throughput), gpu.has_timestamps(), seconds);
        Budget(time.min(LONGEST))
    }

    pub(super) fn count(&mut self, gpu: &mut Throughput, is_timed: bool, seconds: f64) -> Duration {
        gpu.is_paced = true;
        let was_full = std::mem::replace(&mut self.full_slices, gpu.full_slices) != gpu.full_slices;
        if !was_full {
            // The frame did not use its budget, so it says nothing of it.
            self.round = Round::default();
        } else if self.frames_to_skip > 0 {
            self.frames_to_skip -= 1;
        } else {
            self.round =
                Round { frames: self.round.frames + 1, seconds: self.round.seconds + seconds };
            self.seconds_at_target += seconds;
        }
        if self.round.frames == ROUND {
            let interval = std::mem::take(&mut self.round).seconds / f64::from(ROUND);
            let factor = self.judge(interval, is_timed);
            match is_timed {
                true => self.share = (self.share * factor).clamp(LEAST_SHARE, MOST_SHARE),
                false => gpu.scale(factor),
            }
        }
        Duration::from_secs_f64(self.share * self.target)
    }

    /// The factor for the work, after a round with this mean interval between its frames.
    fn judge(&mut self, interval: f64, is_timed: bool) -> f64 {
        let is_late = interval > self.target + 0.7 * self.period / f64::from(ROUND);
        if is_late {
            return self.cut(interval);
        }
        self.cutting = None;
        if self.target > self.period && self.seconds_at_target > RETRY_SECONDS {
            self.aim_at(self.period);
        }
        match &mut self.calm_rounds {
            Some(rounds) => {
                *rounds += 1;
                1.0 + (GROWTH * f64::from(*rounds)).min(0.25)
            }
            None if is_timed => 1.02,
            None => 2.0,
        }
    }

    fn cut(&mut self, interval: f64) -> f64 {
        (self.calm_rounds, self.frames_to_skip) = (Some(0), IN_FLIGHT);
        let Some(Cutting { factor, first_interval }) = self.cutting else {
            // One late frame may be anybody's fault, so the first cut is slight.
            self.cutting = Some(Cutting { factor: CUT, first_interval: interval });
            return CUT;
        };
        if factor < FUTILE_CUT && interval > first_interval / 2.0 {
            // The simulation gets at least a quarter as long as drawing takes.
            self.aim_at((1.25 * interval / self.period).ceil() * self.period);
            self.calm_rounds = None;
            return 1.0;
        }
        let cut = (CUT * self.target / interval).max(0.5);
        self.cutting = Some(match factor < FUTILE_CUT {
            true => Cutting { factor: cut, first_interval: interval },
            false => Cutting { factor: factor * cut, first_interval },
        });
        cut
    }

    fn aim_at(&mut self, target: f64) {
        (self.target, self.seconds_at_target, self.cutting) =
            (target.min(0.1).max(self.period), 0.0, None);
    }
}
