//! Pacing against simulated GPUs, displays and timestamps.

use std::collections::VecDeque;

use web_time::{Duration, Instant};

use super::{throughput::SUSPICIOUS, *};
use crate::timestamps::seconds_between;

const RATES: [f64; 5] = [1e9, 3e10, 1e12, 1e13, 5e13];
const REFRESH_RATES: [f64; 4] = [60.0, 120.0, 144.0, 240.0];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stamps {
    True,
    /// To 65 µs, as in Chrome.
    Rounded,
    Zero,
    /// By 100 ms, as in Firefox.
    Late,
    Absent,
}

const ALL_STAMPS: [Stamps; 5] =
    [Stamps::True, Stamps::Rounded, Stamps::Zero, Stamps::Late, Stamps::Absent];

impl Stamps {
    fn report(self, begin: f64, end: f64) -> Option<f64> {
        let nanoseconds = |seconds: f64| (1e9 * (1.0 + seconds)) as u64;
        let ticks = match self {
            Self::Absent => return None,
            Self::Zero => [0, 0],
            Self::Rounded => [begin, end].map(|time| nanoseconds(time) >> 16 << 16),
            Self::True | Self::Late => [begin, end].map(nanoseconds),
        };
        seconds_between(ticks, 1e-9)
    }
}

/// A window at full speed, with a vertical sync and two frames in flight.
#[derive(Clone, Copy, Debug)]
struct Machine {
    rate: f64,
    hertz: f64,
    stamps: Stamps,
    /// In periods of the display.
    drawing: f64,
    /// The seconds between two frames that the system holds up.
    hiccups: f64,
}

#[derive(Debug)]
struct Outcome {
    /// The share of the time in which the GPU was at work, and in which it was stepping.
    busy: f64,
    stepping: f64,
    /// The share of the display's frames that showed no new picture.
    missed: f64,
    longest_frame: f64,
}

impl Machine {
    fn all(drawing: f64) -> impl Iterator<Item = Self> {
        let displays = RATES.into_iter().flat_map(|rate| REFRESH_RATES.map(|hertz| (rate, hertz)));
        displays.flat_map(move |(rate, hertz)| {
            ALL_STAMPS.map(|stamps| Self { rate, hertz, stamps, drawing, hiccups: f64::INFINITY })
        })
    }

    /// Of a minute after the first five seconds, except for the longest frame.
    fn run(self) -> Outcome {
        let (period, epoch) = (1.0 / self.hertz, Instant::now());
        let at = |seconds: f64| epoch + Duration::from_secs_f64(seconds);
        let (mut gpu, mut budget) =
            (Throughput::default(), FrameBudget::new(Duration::from_secs_f64(period)));
        let (mut reports, mut shown) = (VecDeque::<(f64, _, _)>::new(), VecDeque::from([0.0, 0.0]));
        let (mut now, mut gpu_free, mut next_hiccup) = (0.0, 0.0, self.hiccups);
        let (mut frames, mut stepping, mut longest_frame, mut noise) =
            (0.0, 0.0, 0.0, fastrand::Rng::with_seed(1));
        while now < 65.0 {
            // A frame is recorded once the one before the last is on the screen.
            let last = now;
            now = f64::max(now + 0.9 * period, shown.pop_front().unwrap());
            if now > next_hiccup {
                (now, next_hiccup) = (now + 2.0 * period, now + self.hiccups);
            }
            while let Some((_, timed, seconds)) = reports.pop_front_if(|(due, ..)| *due <= now) {
                gpu.learn(timed, seconds, at(now));
            }
            let is_timed = self.stamps.report(0.0, 1.0).is_some();
            let allowed = budget.count(&mut gpu, is_timed, now - last);
            let work = gpu.rate * allowed.as_secs_f64();
            gpu.full_slices += 1;

            let begin = f64::max(now, gpu_free);
            let end = begin + 20e-6 + work / self.rate * (0.98 + 0.04 * noise.f64());
            gpu_free = end + self.drawing * period;
            let delay = if self.stamps == Stamps::Late { 0.1 } else { 0.0 };
            let timed = Timed { recorded: at(now), work, allowed };
            reports.push_back((gpu_free + delay, timed, self.stamps.report(begin, end)));
            shown.push_back(f64::max((gpu_free / period).ceil() * period, shown[0] + period));

            longest_frame = f64::max(longest_frame, end - begin);
            if now > 5.0 {
                (frames, stepping) = (frames + 1.0, stepping + end - begin);
            }
        }
        Outcome {
            busy: (stepping + frames * self.drawing * period) / 60.0,
            stepping: stepping / 60.0,
            missed: 1.0 - frames * period / 60.0,
            longest_frame,
        }
    }
}

#[test]
fn frames_are_filled_and_not_missed_on_any_gpu_at_any_refresh_rate() {
    for machine in [0.03, 0.2, 0.5].into_iter().flat_map(Machine::all) {
        let outcome = machine.run();
        let is_good = outcome.busy > 0.85 && outcome.missed < 0.01 && outcome.longest_frame < 0.15;
        assert!(is_good, "{machine:?}: {outcome:?}");
    }
}

#[test]
fn the_world_still_runs_if_drawing_alone_misses_frames() {
    for machine in [1.3, 3.0].into_iter().flat_map(Machine::all) {
        let outcome = machine.run();
        let frame = 1.0 / (1.0 - outcome.missed);
        let is_good = outcome.stepping > 0.15 && frame < 2.0 * machine.drawing + 1.0;
        assert!(is_good, "{machine:?}: {outcome:?}");
    }
}

#[test]
fn frames_that_the_system_holds_up_do_not_starve_the_world() {
    for machine in Machine::all(0.2) {
        let outcome = Machine { hiccups: 3.0, ..machine }.run();
        assert!(outcome.stepping > 0.4, "{machine:?}: {outcome:?}");
    }
}

const ALLOWED: Duration = Duration::from_millis(20);

/// With no window: the seconds that each full slice takes on a GPU with these rates, one a slice.
fn durations(report: impl Fn(f64) -> Option<f64>, rates: impl Iterator<Item = f64>) -> Vec<f64> {
    let (mut throughput, mut now) = (Throughput::default(), Instant::now());
    let run = |rate: f64| {
        let work = throughput.rate * ALLOWED.as_secs_f64();
        let (slice, seconds) =
            (Timed { recorded: now, work, allowed: ALLOWED }, 2e-4 + work / rate);
        now += Duration::from_secs_f64(seconds);
        throughput.learn(slice, report(seconds), now);
        seconds
    };
    rates.map(run).collect()
}

#[test]
fn slices_with_no_window_come_to_fill_their_time() {
    for rate in RATES {
        for (has_timestamps, expected) in [(true, 0.019..0.021), (false, 0.015..0.04)] {
            let rates = std::iter::repeat_n(rate, 40);
            let durations = durations(|seconds| has_timestamps.then_some(seconds), rates);
            assert!(expected.contains(&durations[39]), "{rate}: {durations:?}");
            assert!(durations.iter().all(|&seconds| seconds < 0.25), "{rate}: {durations:?}");
        }
    }
}

#[test]
fn timestamps_that_are_far_too_short_do_not_let_slices_grow_for_ever() {
    let durations = durations(|_| Some(1e-5), std::iter::repeat_n(1e11, 40));
    assert!(durations.iter().all(|&seconds| seconds < 2.0 * SUSPICIOUS.as_secs_f64()));
}

#[test]
fn slices_shrink_when_the_gpu_slows_down() {
    let durations = durations(Some, (0..30).map(|slice| if slice < 20 { 1e13 } else { 1e12 }));
    assert!(durations[29] < 0.021, "{durations:?}");
}
