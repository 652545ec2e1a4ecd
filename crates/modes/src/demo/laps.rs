//! A lap is some generations, timed. This is how laps are timed on a GPU, and how they make a rate.

use lifesoup_engine::gpu::Variants;
use lifesoup_gpu::{Fences, Gpu, Timer};

/// Recording more passes than this would take the CPU much of a frame.
const MOST_PASSES: u64 = 1024;

const LAPS_KEPT: usize = 255;

/// A GPU to run laps on.
pub struct Track {
    pub gpu: Gpu,
    pub variants: Option<Variants>,
    /// In all that has been submitted to it.
    pub fences: Fences,
}

impl Track {
    pub fn new(gpu: &Gpu, variants: Option<Variants>) -> Self {
        Self { gpu: gpu.clone(), variants, fences: Fences::default() }
    }

    pub fn timer(&self) -> Timer {
        if self.gpu.has_timestamps() { Timer::Timestamps } else { Timer::Clock }
    }

    /// The length of a full lap. It fits in a frame, or is long enough for the clock.
    pub fn lap_seconds(&self) -> f64 {
        match self.timer() {
            Timer::Timestamps => 0.01,
            Timer::Clock => 0.04,
        }
    }

    /// Whether a lap may begin. The clock would also time whatever the GPU is still busy with.
    pub fn is_clear(&self) -> bool {
        match self.timer() {
            Timer::Timestamps => !self.fences.is_behind(),
            Timer::Clock => self.fences.is_idle(),
        }
    }
}

#[derive(Clone, Copy)]
struct Lap {
    generations: u64,
    seconds: f64,
}

/// The longest laps of one engine. Short ones would say more about the cost of starting one.
#[derive(Default)]
pub struct Laps(Vec<Lap>);

impl Laps {
    pub fn add(&mut self, generations: u64, seconds: f64) {
        if self.0.len() == LAPS_KEPT {
            self.0.remove(0);
        }
        self.0.push(Lap { generations, seconds });
        let longest = self.longest();
        self.0.retain(|lap| 2 * lap.generations >= longest);
    }

    /// Generations a second: the median, as in `bench`.
    pub fn speed(&self) -> Option<f64> {
        let mut speeds: Vec<_> = self.speeds().collect();
        speeds.sort_by(f64::total_cmp);
        speeds.get(speeds.len() / 2).copied()
    }

    /// The generations for a lap of about so many seconds, in whole passes of this `depth`.
    pub fn next(&self, seconds: f64, depth: u32) -> u64 {
        // By the best lap, as the first may have been held up by a compiler.
        let fitting = (self.speeds().fold(0.0, f64::max) * seconds) as u64;
        let depth = u64::from(depth);
        // A lap of less than half the longest would not be kept, even if that one was held up.
        let fewest = self.longest().div_ceil(2 * depth).clamp(1, MOST_PASSES);
        (fitting.min(8 * self.longest()) / depth).clamp(fewest, MOST_PASSES) * depth
    }

    /// Whether there are a few, and a lap of so many seconds would be little longer.
    pub fn are_enough(&self, seconds: f64, depth: u32) -> bool {
        self.0.len() >= 3 && self.next(seconds, depth) < 2 * self.longest()
    }

    fn longest(&self) -> u64 {
        self.0.iter().map(|lap| lap.generations).max().unwrap_or(0)
    }

    fn speeds(&self) -> impl Iterator<Item = f64> {
        self.0.iter().map(|lap| lap.generations as f64 / lap.seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stall_in_the_first_long_lap_is_outvoted() {
        let mut laps = Laps::default();
        laps.add(512, 3.0);
        for _ in 0..4 {
            let generations = laps.next(0.04, 8);
            laps.add(generations, generations as f64 / 12_800.0);
        }
        assert!(laps.are_enough(0.04, 8) && laps.speed() > Some(12_000.0));
    }

    #[test]
    fn neither_a_stall_nor_short_laps_spoil_the_rate() {
        for speed in [5.0, 2e3, 5e5] {
            // Each lap has an overhead of half a millisecond.
            let time = |generations: u64| 0.0005 + generations as f64 / speed;
            let mut laps = Laps::default();
            laps.add(8, time(8) + 0.7);
            while !laps.are_enough(0.04, 8) {
                let generations = laps.next(0.04, 8);
                laps.add(generations, time(generations));
            }
            (0..20).for_each(|_| laps.add(8, time(8)));
            assert!((0.95..=1.0).contains(&(laps.speed().unwrap() / speed)), "{speed}");
        }
    }
}
