//! How fast the GPU has been, in cell updates of Life a second.

use web_time::{Duration, Instant};

/// Where the estimate starts, which is a software GPU's speed, and its floor.
const FIRST_RATE: f64 = 1e10;
const LOWEST_RATE: f64 = 1e8;

/// The estimate changes by at most this factor for each slice, as any one timing may be far off.
const LARGEST_CHANGE: f64 = 2.0;

/// Without timestamps, a slice's end is seen only some time later. So it counts as late only after
/// this long, and the estimate stays above a share of its peak.
const LATE_BY_THE_CLOCK: Duration = Duration::from_millis(35);
const SHARE_OF_PEAK: f64 = 0.25;

/// If a slice takes longer than this by the clock, its timestamps are not believed.
pub const SUSPICIOUS: Duration = Duration::from_millis(250);

pub struct Throughput {
    pub rate: f64,
    peak: f64,
    last_finish: Instant,
    /// Slices since the last that was full enough to learn from. After a few, they are not timed.
    pub slight_slices: u32,
    /// How many slices have had to leave work for later.
    pub full_slices: u64,
    /// Whether a [`super::FrameBudget`] corrects the rate, which it does better than the clock.
    pub(super) is_paced: bool,
}

impl Default for Throughput {
    fn default() -> Self {
        Self {
            rate: FIRST_RATE,
            peak: 0.0,
            last_finish: Instant::now(),
            slight_slices: 0,
            full_slices: 0,
            is_paced: false,
        }
    }
}

/// A slice that has been recorded.
#[derive(Clone, Copy)]
pub struct Timed {
    pub recorded: Instant,
    pub work: f64,
    pub allowed: Duration,
}

impl Throughput {
    /// `seconds` are by the GPU's clock, if it has one.
    pub fn learn(&mut self, slice: Timed, seconds: Option<f64>, finish: Instant) {
        let by_the_clock = finish - self.last_finish.max(slice.recorded);
        self.last_finish = finish;
        // The rate at which the slice would just have filled its time.
        let filling = slice.work / slice.allowed.as_secs_f64();
        let (measured, floor) = match seconds {
            Some(seconds) if by_the_clock < SUSPICIOUS => (slice.work / seconds, LOWEST_RATE),
            None if self.is_paced && by_the_clock < SUSPICIOUS => return,
            _ => {
                let patience = slice.allowed.max(LATE_BY_THE_CLOCK);
                (
                    filling * patience.div_duration_f64(by_the_clock),
                    LOWEST_RATE.max(SHARE_OF_PEAK * self.peak),
                )
            }
        };
        let highest = self.rate.max(LARGEST_CHANGE * filling);
        self.rate = measured.min(highest).max(self.rate / LARGEST_CHANGE).max(floor);
        self.peak = self.peak.max(measured.min(filling));
    }

    pub(super) fn scale(&mut self, factor: f64) {
        self.rate = (self.rate * factor).max(LOWEST_RATE);
    }
}
