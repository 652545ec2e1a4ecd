//! Cuts long work into slices that take a given time, at the speed that this GPU has shown.
//!
//! Work is counted in cell updates of Life. A watchdog resets a GPU that is busy with one thing for
//! too long, the strictest after 640 ms, and slices of tens of milliseconds stay far below that.

use std::sync::{Arc, OnceLock};

use web_time::{Duration, Instant};

use super::{Gpu, device::locked};
use crate::error::Result;

/// Cell updates a second: where the estimate starts, which is a software GPU's speed, and its floor.
const FIRST_RATE: f64 = 1e10;
const LOWEST_RATE: f64 = 1e8;

/// The estimate changes by at most this factor for each slice, as any one timing may be far off.
const LARGEST_CHANGE: f64 = 2.0;

/// A slice that is less full than this, or work that is shorter, says more about its overheads than
/// about the rate.
const TELLING_SHARE: f64 = 0.25;
const TELLING_TIME: Duration = Duration::from_millis(4);

/// Without timestamps, a slice's end is seen only at the next frame, and after the picture's work.
/// So it counts as late only after this long, and the estimate stays above a share of its peak.
const LATE_BY_THE_CLOCK: Duration = Duration::from_millis(35);
const SHARE_OF_PEAK: f64 = 0.25;

/// If a slice takes longer than this by the clock, its timestamps are not believed.
const SUSPICIOUS: Duration = Duration::from_millis(250);

/// An encoder, and how much more work may go into it.
pub struct Slice<'a> {
    pub encoder: &'a mut wgpu::CommandEncoder,
    time: Duration,
    allowance: f64,
    spent: f64,
    is_full: bool,
}

impl Slice<'_> {
    /// Whether some work had to be left for a later slice.
    pub fn is_full(&self) -> bool {
        self.is_full
    }

    /// How much fits in the slice's time at this rate, for work whose speed is not the GPU's.
    pub fn quota(&self, per_second: f64) -> u64 {
        (per_second * self.time.as_secs_f64()) as u64
    }

    /// Counts work that has been recorded because it could not be left for later.
    pub fn spend(&mut self, cost: f64) {
        self.spent += cost;
    }

    /// How many of `items` to record now. An empty slice takes at least one; any other takes all
    /// or none, so that only what is too long for a slice is ever cut.
    pub fn take(&mut self, items: u32, cost_of_each: f64) -> u32 {
        let fitting = ((self.allowance - self.spent) / cost_of_each) as u32;
        let taken = match fitting {
            _ if fitting >= items => items,
            _ if self.spent == 0.0 => fitting.max(1),
            _ => 0,
        };
        self.is_full |= taken < items;
        self.spent += f64::from(taken) * cost_of_each;
        taken
    }
}

/// How fast the GPU has been.
pub struct Throughput {
    rate: f64,
    peak: f64,
    last_finish: Instant,
    /// Slices since the last that was full enough to learn from. After a few, they are not timed.
    slight_slices: u32,
}

impl Default for Throughput {
    fn default() -> Self {
        Self { rate: FIRST_RATE, peak: 0.0, last_finish: Instant::now(), slight_slices: 0 }
    }
}

/// A slice that has been recorded.
#[derive(Clone, Copy)]
struct Timed {
    recorded: Instant,
    work: f64,
    allowed: Duration,
}

impl Throughput {
    /// `seconds` are by the GPU's clock, if it has one.
    fn learn(&mut self, slice: Timed, seconds: Option<f64>, finish: Instant) {
        let by_the_clock = finish - self.last_finish.max(slice.recorded);
        self.last_finish = finish;
        // The rate at which the slice would just have filled its time.
        let filling = slice.work / slice.allowed.as_secs_f64();
        let (measured, floor) = match seconds.filter(|_| by_the_clock < SUSPICIOUS) {
            Some(seconds) => (slice.work / seconds, LOWEST_RATE),
            None => {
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
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Timer {
    Timestamps,
    /// From the recording until a poll finds the submit done. So the GPU must have nothing else to
    /// do, and must be polled often.
    Clock,
}

/// How long some work takes, once the GPU has done it.
#[derive(Clone, Default)]
pub struct PendingTime(Arc<OnceLock<Option<f64>>>);

impl PendingTime {
    pub fn has_arrived(&self) -> bool {
        self.0.get().is_some()
    }

    /// None if the timestamps have failed.
    pub fn seconds(&self) -> Option<f64> {
        self.0.get().copied().flatten()
    }
}

impl Gpu {
    /// Calls `record` until it says that it is done, and times all that. It is for the caller to keep
    /// the work short.
    pub fn time(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        timer: Timer,
        mut record: impl FnMut(&mut Slice) -> Result<bool>,
    ) -> Result<PendingTime> {
        let stopwatch =
            (timer == Timer::Timestamps).then(|| self.start_stopwatch(encoder)).flatten();
        let mut slice = Slice {
            encoder,
            time: Duration::MAX,
            allowance: f64::INFINITY,
            spent: 0.0,
            is_full: false,
        };
        while !record(&mut slice)? {}

        let (recorded, work, time) = (Instant::now(), slice.spent, PendingTime::default());
        let (throughput, signal) = (Arc::clone(&self.shared.throughput), time.clone());
        let report = move |seconds: Option<f64>| {
            if let Some(allowed) =
                seconds.map(Duration::from_secs_f64).filter(|&it| it > TELLING_TIME)
            {
                locked(&throughput).learn(
                    Timed { recorded, work, allowed },
                    seconds,
                    Instant::now(),
                );
            }
            _ = signal.0.set(seconds);
        };
        match stopwatch {
            Some(stopwatch) => stopwatch.stop(encoder, report),
            None => encoder
                .on_submitted_work_done(move || report(Some(recorded.elapsed().as_secs_f64()))),
        }
        Ok(time)
    }

    /// Cell updates a second.
    pub fn rate(&self) -> f64 {
        #[cfg(test)]
        if let Some(rate) = self.fixed_rate {
            return rate;
        }
        locked(&self.shared.throughput).rate
    }

    /// Lets `record` put about `time` of work into `encoder`, and learns how long that really takes.
    pub fn slice<T>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        time: Duration,
        record: impl FnOnce(&mut Slice) -> T,
    ) -> T {
        let is_busy = locked(&self.shared.throughput).slight_slices < 16;
        let stopwatch = is_busy.then(|| self.start_stopwatch(encoder)).flatten();
        let allowance = self.rate() * time.as_secs_f64();
        let mut slice = Slice { encoder, time, allowance, spent: 0.0, is_full: false };
        let result = record(&mut slice);

        let timed = Timed { recorded: Instant::now(), work: slice.spent, allowed: time };
        let is_telling = timed.work >= TELLING_SHARE * allowance;
        {
            let slight_slices = &mut locked(&self.shared.throughput).slight_slices;
            *slight_slices = if is_telling { 0 } else { slight_slices.saturating_add(1) };
        }
        let throughput = Arc::clone(&self.shared.throughput);
        let learn = move |seconds| locked(&throughput).learn(timed, seconds, Instant::now());
        match stopwatch {
            _ if !is_telling => {}
            Some(stopwatch) => stopwatch.stop(encoder, learn),
            None if !self.has_timestamps() => encoder.on_submitted_work_done(move || learn(None)),
            None => {}
        }
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ALLOWED: Duration = Duration::from_millis(20);

    /// The seconds that each full slice takes on a GPU with these rates, one a slice. Without
    /// timestamps, its end is seen at the next of 60 frames a second.
    fn durations(has_timestamps: bool, rates: impl Iterator<Item = f64>) -> Vec<f64> {
        let mut throughput = Throughput::default();
        let run = |rate: f64| {
            let (recorded, work) =
                (throughput.last_finish, throughput.rate * ALLOWED.as_secs_f64());
            let seconds = 0.0002 + work / rate;
            let finish = recorded + Duration::from_secs_f64((seconds * 60.0).ceil() / 60.0);
            let slice = Timed { recorded, work, allowed: ALLOWED };
            throughput.learn(slice, has_timestamps.then_some(seconds), finish);
            seconds
        };
        rates.map(run).collect()
    }

    #[test]
    fn slices_come_to_fill_their_time_on_any_gpu() {
        for rate in [2e9, 3e10, 1e12, 5e13] {
            for (has_timestamps, expected) in [(true, 0.019..0.021), (false, 0.015..0.04)] {
                let durations = durations(has_timestamps, std::iter::repeat_n(rate, 40));
                assert!(expected.contains(&durations[39]), "{rate}: {durations:?}");
                assert!(durations.iter().all(|&seconds| seconds < 0.2), "{rate}: {durations:?}");
            }
        }
    }

    #[test]
    fn timestamps_that_are_far_too_short_do_not_let_slices_grow_for_ever() {
        let mut throughput = Throughput::default();
        for _ in 0..40 {
            let (recorded, work) =
                (throughput.last_finish, throughput.rate * ALLOWED.as_secs_f64());
            let took = Duration::from_secs_f64(work / 1e11);
            throughput.learn(
                Timed { recorded, work, allowed: ALLOWED },
                Some(1e-5),
                recorded + took,
            );
            assert!(took < 2 * SUSPICIOUS);
        }
    }

    #[test]
    fn slices_shrink_when_the_gpu_slows_down() {
        let durations = durations(true, (0..30).map(|slice| if slice < 20 { 1e13 } else { 1e12 }));
        assert!(durations[29] < 0.021, "{durations:?}");
    }
}
