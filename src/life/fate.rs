//! What becomes of a pattern, as far as its censuses can tell.

use std::{collections::HashMap, fmt};

use super::{Census, Rect};

/// Ash and growth are judged from at least this many generations of population.
const EVIDENCE: usize = 2000;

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

/// A hint that the cells come again. Only comparing them can prove it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Recurrence {
    pub period: u64,
    pub dx: i64,
    pub dy: i64,
    /// It began no earlier than this.
    pub since: u64,
}

/// The census of every generation from some first one on.
pub struct Chronicle {
    first: u64,
    censuses: Vec<Census>,
    last_seen: HashMap<u64, u64>,
    repeat: Option<Recurrence>,
}

impl Chronicle {
    pub fn new(generation: u64, census: Census) -> Self {
        let mut chronicle = Self {
            first: generation,
            censuses: Vec::new(),
            last_seen: HashMap::new(),
            repeat: None,
        };
        chronicle.push(census);
        chronicle
    }

    pub fn push(&mut self, census: Census) {
        let generation = self.first + self.censuses.len() as u64;
        if let Some(since) = self.last_seen.insert(census.digest, generation) {
            self.repeat.get_or_insert(Recurrence {
                period: generation - since,
                dx: 0,
                dy: 0,
                since,
            });
        }
        self.censuses.push(census);
    }

    pub fn at(&self, generation: u64) -> &Census {
        &self.censuses[(generation - self.first) as usize]
    }

    /// The generation since which nothing has lived.
    pub fn empty_since(&self) -> Option<u64> {
        let empty = self.censuses.iter().rev().take_while(|census| census.population == 0).count();
        (empty > 0).then(|| self.first + (self.censuses.len() - empty) as u64)
    }

    /// The first time that a digest came again, unless that was taken already.
    pub fn take_repeat(&mut self) -> Option<Recurrence> {
        self.repeat.take()
    }

    /// The periods, shortest first, over which the population and the bounds have lately come
    /// again in another place.
    pub fn drifts(&self) -> impl Iterator<Item = Recurrence> {
        let all = &self.censuses;
        (1..=all.len() / 3).filter_map(move |period| {
            let shift = |index: usize| {
                let (now, before) = (&all[index], &all[index - period]);
                let (Rect { x, y, width, height }, then) = (now.bounds?, before.bounds?);
                let alike = now.population == before.population
                    && width == then.width
                    && height == then.height;
                alike.then_some((x - then.x, y - then.y))
            };
            let (dx, dy) = shift(all.len() - 1).filter(|&moved| moved != (0, 0))?;
            let steady =
                (period..all.len()).rev().take_while(|&i| shift(i) == Some((dx, dy))).count();
            let since = self.first + (all.len() - steady - period) as u64;
            (steady >= 2 * period).then_some(Recurrence { period: period as u64, dx, dy, since })
        })
    }

    /// Ash or steady growth, if the changes in population have been periodic for long enough.
    pub fn trend(&self) -> Option<Fate> {
        let change = |pair: &[Census]| pair[1].population as i64 - pair[0].population as i64;
        let changes: Vec<i64> = self.censuses.windows(2).rev().map(change).collect();
        // Knuth, Morris and Pratt's table gives the shortest period of every stretch that ends now.
        let mut borders = vec![0; changes.len()];
        let mut longest = None;
        for end in 1..changes.len() {
            let mut border = borders[end - 1];
            while border > 0 && changes[end] != changes[border] {
                border = borders[border - 1];
            }
            borders[end] = border + usize::from(changes[end] == changes[border]);
            let (length, period) = (end + 1, end + 1 - borders[end]);
            if length >= EVIDENCE.max(REPEATS * period) {
                longest = Some((length, period));
            }
        }
        let (length, period) = longest?;
        let growth = u64::try_from(changes[..period].iter().sum::<i64>()).ok()?;
        let (since, period) = (self.first + (changes.len() - length) as u64, period as u64);
        Some(match growth {
            0 => Fate::Ash { since, period },
            _ => Fate::Growing { since, period, growth },
        })
    }
}
