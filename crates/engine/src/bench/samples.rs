//! A sample is some generations, timed. This is how long the next should be, and how they make a rate.

/// Recording more passes than this would take the CPU much of a frame.
const MOST_PASSES: u64 = 1024;

const SAMPLES_KEPT: usize = 255;

/// What a full sample is.
#[derive(Clone, Copy)]
pub struct Length {
    pub seconds: f64,
    /// It is made of whole passes of this many generations.
    pub depth: u32,
    pub most_generations: u64,
}

impl Length {
    pub fn new(seconds: f64, depth: u32) -> Self {
        Self { seconds, depth, most_generations: MOST_PASSES * u64::from(depth) }
    }
}

#[derive(Clone, Copy)]
struct Sample {
    generations: u64,
    seconds: f64,
}

/// The longest samples of one engine. Short ones would say more about the cost of starting one.
#[derive(Default)]
pub struct Samples(Vec<Sample>);

impl Samples {
    /// Adds full samples until there are `count`. `time` runs some generations, and gives the seconds.
    pub fn take<E>(
        &mut self,
        count: usize,
        length: Length,
        mut time: impl FnMut(u64) -> Result<f64, E>,
    ) -> Result<(), E> {
        while !self.are_enough(count, length) {
            let generations = self.next(length);
            self.add(generations, time(generations)?);
        }
        Ok(())
    }

    pub fn add(&mut self, generations: u64, seconds: f64) {
        if self.0.len() == SAMPLES_KEPT {
            self.0.remove(0);
        }
        self.0.push(Sample { generations, seconds });
        let longest = self.longest();
        self.0.retain(|sample| 2 * sample.generations >= longest);
    }

    /// The speeds are in generations a second.
    pub fn median_speed(&self) -> Option<f64> {
        let speeds = self.sorted_speeds();
        speeds.get(speeds.len() / 2).copied()
    }

    pub fn best_speed(&self) -> f64 {
        self.speeds().fold(0.0, f64::max)
    }

    /// Half their range, as a share of the median. The slowest and the fastest tenth are left out.
    pub fn spread(&self) -> Option<f64> {
        let (median, speeds) = (self.median_speed()?, self.sorted_speeds());
        let tenth = speeds.len() / 10;
        Some((speeds[speeds.len() - 1 - tenth] - speeds[tenth]) / 2.0 / median)
    }

    fn sorted_speeds(&self) -> Vec<f64> {
        let mut speeds = Vec::from_iter(self.speeds());
        speeds.sort_by(f64::total_cmp);
        speeds
    }

    /// The generations for a full sample.
    pub fn next(&self, Length { seconds, depth, most_generations }: Length) -> u64 {
        // By the best, as the first may have been held up by a compiler.
        let (fitting, depth) = ((self.best_speed() * seconds) as u64, u64::from(depth));
        let most = most_generations / depth;
        // One of less than half the longest would not be kept, even if that one was held up.
        let fewest = self.longest().div_ceil(2 * depth).clamp(1, most);
        (fitting.min(8 * self.longest()) / depth).clamp(fewest, most) * depth
    }

    /// Whether there are `count`, and a full sample would be little longer.
    pub fn are_enough(&self, count: usize, length: Length) -> bool {
        self.0.len() >= count && self.next(length) < 2 * self.longest()
    }

    fn longest(&self) -> u64 {
        self.0.iter().map(|sample| sample.generations).max().unwrap_or(0)
    }

    fn speeds(&self) -> impl Iterator<Item = f64> {
        self.0.iter().map(|sample| sample.generations as f64 / sample.seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_stall_among_many_samples_does_not_widen_the_spread() {
        let mut samples = Samples::default();
        (0..20).for_each(|index| samples.add(100, 1.0 + 0.001 * f64::from(index)));
        samples.add(100, 5.0);
        assert!((0.005..0.01).contains(&samples.spread().unwrap()));
    }

    #[test]
    fn neither_a_stall_nor_short_samples_spoil_the_rate() {
        for (speed, stalled) in [(5.0, 8), (2e3, 8), (5e5, 8), (12_800.0, 512)] {
            // Each sample has an overhead of half a millisecond.
            let time = |generations: u64| 0.0005 + generations as f64 / speed;
            let mut samples = Samples::default();
            samples.add(stalled, time(stalled) + 3.0);
            samples.take(3, Length::new(0.04, 8), |it| Ok::<_, ()>(time(it))).unwrap();
            (0..20).for_each(|_| samples.add(8, time(8)));
            assert!((0.95..=1.0).contains(&(samples.median_speed().unwrap() / speed)), "{speed}");
        }
    }
}
