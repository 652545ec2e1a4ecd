//! What becomes of a pattern, as far as its censuses can tell.

use std::{collections::HashMap, fmt};

use super::{Census, Rect};

/// Ash and growth are judged from at least this many generations of population.
pub const EVIDENCE: u64 = 2000;

/// And from at least this many periods.
const REPEATS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Fate {
    Extinct { since: u64 },
    Still { since: u64, period: u64 },
    Oscillator { since: u64, period: u64 },
    Spaceship { since: u64, period: u64, dx: i64, dy: i64 },
    Ash { since: u64, period: u64 },
    Growing { since: u64, period: u64, growth: u64 },
    Undecided,
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, since) = match *self {
            Self::Undecided => return write!(f, "undecided"),
            Self::Extinct { since } => ("extinct".into(), since),
            Self::Still { since, .. } => ("still".into(), since),
            Self::Oscillator { since, period } => (format!("oscillator of period {period}"), since),
            Self::Spaceship { since, period, dx, dy } => {
                (format!("spaceship moving ({dx}, {dy}) every {period} generations"), since)
            }
            Self::Ash { since, period } => {
                (format!("ash with a population of period {period}"), since)
            }
            Self::Growing { since, period, growth } => {
                (format!("growing by {growth} cells every {period} generations"), since)
            }
        };
        write!(f, "{what}, since generation {since}")
    }
}

/// A hint from the samples that something comes again. Its true period may be a divisor of this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Recurrence {
    pub period: u64,
    /// The last sample at which it had not begun; none if it holds from the first.
    pub not_yet: Option<u64>,
}

/// The one test of whether a world repeats: the fingerprint of its cells comes a second time.
#[derive(Default)]
pub struct Fingerprints(HashMap<u64, u64>);

impl Fingerprints {
    /// They are forgotten when there are so many, which is enough for the longest watch.
    const MOST: usize = 1 << 18;

    /// Gives the last other generation that had the same cells.
    pub fn add(&mut self, generation: u64, census: &Census) -> Option<u64> {
        if self.0.len() == Self::MOST {
            self.0.clear();
        }
        self.0.insert(census.digest, generation).filter(|&earlier| earlier != generation)
    }
}

/// Censuses at even steps from some first generation on.
pub struct Chronicle {
    first: u64,
    stride: u64,
    samples: Vec<Census>,
    seen: Fingerprints,
    repeat: Option<Recurrence>,
}

impl Chronicle {
    pub fn new(first: u64, stride: u64, census: Census) -> Self {
        let mut chronicle = Self {
            first,
            stride,
            samples: Vec::new(),
            seen: Fingerprints::default(),
            repeat: None,
        };
        chronicle.push(census);
        chronicle
    }

    /// The generation whose census is to be pushed next.
    pub fn next_generation(&self) -> u64 {
        self.generation_of(self.samples.len())
    }

    pub fn push(&mut self, census: Census) {
        let index = self.samples.len();
        if let Some(earlier) = self.seen.add(self.generation_of(index), &census) {
            let earlier = ((earlier - self.first) / self.stride) as usize;
            self.repeat = self.repeat.or(Some(self.recurrence(earlier, index - earlier)));
        }
        self.samples.push(census);
    }

    pub fn latest(&self) -> &Census {
        &self.samples[self.samples.len() - 1]
    }

    /// The first time that a digest came again, unless that was taken already.
    pub fn take_repeat(&mut self) -> Option<Recurrence> {
        self.repeat.take()
    }

    /// The periods, shortest first, over which the population and the bounds have lately come
    /// again in another place.
    pub fn drifts(&self) -> impl Iterator<Item = Recurrence> {
        let all = &self.samples;
        (1..=all.len() / 3).filter_map(move |period| {
            let shift = |index: usize| {
                let (now, before) = (&all[index], &all[index - period]);
                let (Rect { x, y, width, height }, then) = (now.bounds?, before.bounds?);
                let alike = now.population == before.population
                    && width == then.width
                    && height == then.height;
                alike.then_some((x - then.x, y - then.y))
            };
            let moved = shift(all.len() - 1).filter(|&moved| moved != (0, 0))?;
            let steady = (period..all.len()).rev().take_while(|&i| shift(i) == Some(moved)).count();
            (steady >= 2 * period).then(|| self.recurrence(all.len() - steady - period, period))
        })
    }

    /// Whether the changes in population have been periodic for long enough.
    pub fn trend(&self) -> Option<Recurrence> {
        let populations: Vec<_> =
            self.samples.iter().rev().map(|census| census.population).collect();
        let evidence = EVIDENCE.div_ceil(self.stride) as usize;
        let stretches = (1..).zip(shortest_periods(&populations));
        let (length, period) = stretches
            .filter(|&(length, period)| length >= evidence.max(REPEATS * period))
            .last()?;
        Some(self.recurrence(self.samples.len() - 1 - length, period))
    }

    /// The change in population over the last `generations`, a whole number of samples.
    pub fn growth_over(&self, generations: u64) -> i64 {
        let before = self.samples[self.samples.len() - 1 - (generations / self.stride) as usize];
        self.latest().population as i64 - before.population as i64
    }

    /// The last sample whose population is not the cycle's.
    pub fn last_against(&self, cycle: &PopulationCycle) -> Option<u64> {
        let samples = self.samples.iter().enumerate().rev();
        let mut samples = samples.map(|(index, census)| (self.generation_of(index), census));
        samples.find(|(generation, census)| !cycle.allows(*generation, census)).map(|found| found.0)
    }

    fn generation_of(&self, index: usize) -> u64 {
        self.first + index as u64 * self.stride
    }

    /// From sample `first` on, with a `period` in samples.
    fn recurrence(&self, first: usize, period: usize) -> Recurrence {
        let not_yet = first.checked_sub(1).map(|index| self.generation_of(index));
        Recurrence { period: period as u64 * self.stride, not_yet }
    }
}

/// For the first one, two and more changes between populations, their shortest period: by the
/// table of Knuth, Morris and Pratt.
fn shortest_periods(populations: &[u64]) -> impl Iterator<Item = usize> + use<> {
    let changes: Vec<_> =
        populations.windows(2).map(|pair| pair[1].wrapping_sub(pair[0])).collect();
    let mut borders = vec![0; changes.len()];
    for end in 1..changes.len() {
        let mut border = borders[end - 1];
        while border > 0 && changes[end] != changes[border] {
            border = borders[border - 1];
        }
        borders[end] = border + usize::from(changes[end] == changes[border]);
    }
    (1..).zip(borders).map(|(length, border)| length - border)
}

/// A population that goes through the same changes again and again.
pub struct PopulationCycle {
    first: u64,
    /// Of one period from that generation, and the first of the next.
    populations: Vec<u64>,
}

impl PopulationCycle {
    /// If the populations of the generations from `first` on hold at least two periods.
    pub fn of(first: u64, populations: &[u64]) -> Option<Self> {
        let period = shortest_periods(populations).last()?;
        (2 * period < populations.len())
            .then(|| Self { first, populations: populations[..=period].to_vec() })
    }

    pub fn period(&self) -> u64 {
        self.populations.len() as u64 - 1
    }

    /// In each period.
    pub fn growth(&self) -> i64 {
        self.populations[self.populations.len() - 1] as i64 - self.populations[0] as i64
    }

    /// Whether a generation, earlier or later, has the population that the cycle gives it.
    pub fn allows(&self, generation: u64, census: &Census) -> bool {
        let (offset, period) = (generation as i64 - self.first as i64, self.period() as i64);
        let in_phase = self.populations[offset.rem_euclid(period) as usize] as i64;
        in_phase + offset.div_euclid(period) * self.growth() == census.population as i64
    }
}
