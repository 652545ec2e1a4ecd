//! Cuts long work into slices that take a given time, at the speed that this GPU has shown.
//!
//! Work is counted in cell updates of Life. A watchdog resets a GPU that is busy with one thing for
//! too long, the strictest after 640 ms, and slices of tens of milliseconds stay far below that.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use super::{Gpu, device::locked};

/// Cell updates a second: where the estimate starts, which is a software GPU's speed, and its floor.
const FIRST_RATE: f64 = 1e10;
const LOWEST_RATE: f64 = 1e8;

/// The estimate changes by at most this factor for each slice, as any one timing may be far off.
const LARGEST_CHANGE: f64 = 2.0;

/// An encoder, and how much more work may go into it.
pub struct Slice<'a> {
    pub encoder: &'a mut wgpu::CommandEncoder,
    allowance: f64,
    spent: f64,
}

impl Slice<'_> {
    /// How many of `items` to record now. An empty slice takes at least one; any other takes all
    /// or none, so that only what is too long for a slice is ever cut.
    pub fn take(&mut self, items: u32, cost_of_each: f64) -> u32 {
        let fitting = ((self.allowance - self.spent) / cost_of_each) as u32;
        let taken = match fitting {
            _ if fitting >= items => items,
            _ if self.spent == 0.0 => fitting.max(1),
            _ => 0,
        };
        self.spent += f64::from(taken) * cost_of_each;
        taken
    }
}

/// How fast the GPU has been.
pub struct Throughput {
    rate: f64,
    last_finish: Instant,
}

impl Default for Throughput {
    fn default() -> Self {
        Self { rate: FIRST_RATE, last_finish: Instant::now() }
    }
}

/// A slice that has been recorded.
struct Timed {
    recorded: Instant,
    work: f64,
    seconds_allowed: f64,
}

impl Throughput {
    fn learn(&mut self, slice: &Timed, finish: Instant) {
        let seconds = (finish - self.last_finish.max(slice.recorded)).as_secs_f64();
        self.last_finish = finish;
        let measured = slice.work / seconds;
        // The rate at which the slice would just have filled its time.
        let filling = slice.work / slice.seconds_allowed;
        if measured > self.rate {
            self.rate = self.rate.max(measured.min(LARGEST_CHANGE * filling));
        } else if seconds > slice.seconds_allowed && LARGEST_CHANGE * filling >= self.rate {
            // A small slice that was late says more about its overheads than about the rate.
            self.rate = measured.max(self.rate / LARGEST_CHANGE).max(LOWEST_RATE);
        }
    }
}

impl Gpu {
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
        let seconds_allowed = time.as_secs_f64();
        let mut slice = Slice { encoder, allowance: self.rate() * seconds_allowed, spent: 0.0 };
        let result = record(&mut slice);
        if slice.spent > 0.0 {
            let timed = Timed { recorded: Instant::now(), work: slice.spent, seconds_allowed };
            let throughput = Arc::clone(&self.shared.throughput);
            encoder
                .on_submitted_work_done(move || locked(&throughput).learn(&timed, Instant::now()));
        }
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ALLOWED: f64 = 0.025;

    /// The seconds that each full slice takes on a GPU with these rates, one a slice.
    fn durations(rates: impl Iterator<Item = f64>) -> Vec<f64> {
        let mut throughput = Throughput::default();
        let run = |rate: f64| {
            let (recorded, work) = (throughput.last_finish, throughput.rate * ALLOWED);
            let seconds = 0.0002 + work / rate;
            let slice = Timed { recorded, work, seconds_allowed: ALLOWED };
            throughput.learn(&slice, recorded + Duration::from_secs_f64(seconds));
            seconds
        };
        rates.map(run).collect()
    }

    #[test]
    fn slices_come_to_fill_their_time_on_any_gpu() {
        for rate in [2e9, 3e10, 1e12, 5e13] {
            let durations = durations(std::iter::repeat_n(rate, 20));
            assert!((durations[19] / ALLOWED - 1.0).abs() < 0.1, "{rate}: {durations:?}");
            assert!(durations.iter().all(|&seconds| seconds < 0.2), "{rate}: {durations:?}");
        }
    }

    #[test]
    fn slices_shrink_when_the_gpu_slows_down() {
        let durations = durations((0..30).map(|slice| if slice < 20 { 1e13 } else { 1e12 }));
        assert!(durations[29] < 1.1 * ALLOWED, "{durations:?}");
    }
}
