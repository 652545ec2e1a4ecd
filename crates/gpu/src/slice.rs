//! Cuts long work into slices that take a given time, at the speed that this GPU has shown.
//!
//! Work is counted in cell updates of Life. A watchdog resets a GPU that is busy with one thing for
//! too long, the strictest after 640 ms, and slices of tens of milliseconds stay far below that.

use std::sync::Arc;

use lifesoup_base::{Pending, Result, locked};
use web_time::{Duration, Instant};

use super::{Budget, Gpu, pacing::Timed};

/// A slice that is less full than this, or work that is shorter, says more about its overheads than
/// about the rate.
const TELLING_SHARE: f64 = 0.25;
const TELLING_TIME: Duration = Duration::from_millis(4);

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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Timer {
    Timestamps,
    /// From the recording until a poll finds the submit done. So the GPU must have nothing else to
    /// do, and must be polled often.
    Clock,
}

impl Gpu {
    pub fn timer(&self) -> Timer {
        if self.has_timestamps() { Timer::Timestamps } else { Timer::Clock }
    }

    /// Calls `record` until it says that it is done, and times all that: in seconds, or none if the
    /// timestamps have failed. It is for the caller to keep the work short.
    pub fn time(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        mut record: impl FnMut(&mut Slice) -> Result<bool>,
    ) -> Result<Pending<Option<f64>>> {
        let stopwatch = self.start_stopwatch(encoder);
        let mut slice = Slice {
            encoder,
            time: Duration::MAX,
            allowance: f64::INFINITY,
            spent: 0.0,
            is_full: false,
        };
        while !record(&mut slice)? {}

        let (recorded, work, (reply, time)) = (Instant::now(), slice.spent, Pending::channel());
        let throughput = Arc::clone(&self.shared.throughput);
        let report = move |seconds: Option<f64>| {
            if let Some(allowed) =
                seconds.map(Duration::from_secs_f64).filter(|&it| it > TELLING_TIME && work > 0.0)
            {
                locked(&throughput).learn(
                    Timed { recorded, work, allowed },
                    seconds,
                    Instant::now(),
                );
            }
            reply.send(seconds);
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
        #[cfg(any(test, feature = "testing"))]
        if let Some(rate) = self.fixed_rate {
            return rate;
        }
        locked(&self.shared.throughput).rate
    }

    /// Lets `record` put about `budget` of work into `encoder`, and learns how long that really takes.
    pub fn slice<T>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        Budget(time): Budget,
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
            let mut throughput = locked(&self.shared.throughput);
            throughput.full_slices += u64::from(slice.is_full);
            throughput.slight_slices =
                if is_telling { 0 } else { throughput.slight_slices.saturating_add(1) };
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
