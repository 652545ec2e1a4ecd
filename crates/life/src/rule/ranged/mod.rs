//! Larger than Life: rules in which a cell counts all those within some range.

mod neighbourhood;
mod spelling;
#[cfg(test)]
mod tests;

use std::{
    collections::HashMap,
    hash::{Hash, Hasher},
    ops::{Deref, RangeInclusive},
    sync::{LazyLock, Mutex},
};

use lifesoup_base::{Error, Result, locked};

pub use self::neighbourhood::{Neighbour, Neighbourhood, Outline, Tiles};
pub(super) use self::spelling::{is_ranged, parse};
use super::{Event, Family, Rule};

/// Counts of neighbours, as intervals in rising order that do not touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Counts(Vec<RangeInclusive<i32>>);

impl Counts {
    /// What is below 0 is left out.
    pub fn of(intervals: impl IntoIterator<Item = RangeInclusive<i32>>) -> Self {
        let mut sorted =
            Vec::from_iter(intervals.into_iter().map(|it| (*it.start()).max(0)..=*it.end()));
        sorted.retain(|interval| !interval.is_empty());
        sorted.sort_by_key(|interval| *interval.start());
        sorted.dedup_by(|next, kept| {
            let touches = next.start() - 1 <= *kept.end();
            if touches {
                *kept = *kept.start()..=*kept.end().max(next.end());
            }
            touches
        });
        Self(sorted)
    }

    pub fn intervals(&self) -> &[RangeInclusive<i32>] {
        &self.0
    }

    #[inline]
    pub fn contains(&self, count: i32) -> bool {
        self.0.iter().any(|interval| interval.contains(&count))
    }

    pub fn moved(&self, by: i32) -> Self {
        Self::of(self.0.iter().map(|interval| interval.start() + by..=interval.end() + by))
    }

    fn up_to(&self, most: i32) -> Self {
        Self::of(self.0.iter().map(|interval| *interval.start()..=most.min(*interval.end())))
    }
}

/// All that tells one such rule from another. States above 1 fade as under Generations.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ranged {
    pub range: u32,
    pub states: u16,
    pub neighbourhood: Neighbourhood,
    /// The middle cell is no part of these, unless the neighbourhood gives it a weight.
    pub birth: Counts,
    pub survival: Counts,
}

impl Ranged {
    pub const RANGES: RangeInclusive<u32> = 1..=500;

    pub fn counts(&self, event: Event) -> &Counts {
        if event == Event::Birth { &self.birth } else { &self.survival }
    }

    /// The next state of a cell whose neighbours weigh `count`.
    #[inline]
    pub fn next_state(&self, state: u8, count: i32) -> u8 {
        match state {
            0 => self.birth.contains(count).into(),
            1 if self.survival.contains(count) => 1,
            _ => ((u16::from(state) + 1) % self.states) as u8,
        }
    }

    /// With another range and outline, and counts that are the same share of the whole.
    pub fn reshaped(&self, range: u32, outline: Outline) -> Self {
        let mut new =
            Self { range, neighbourhood: Neighbourhood::Outline(outline), ..self.clone() };
        let factor = new.highest_count() as f64 / self.highest_count().max(1) as f64;
        let scaled = |counts: &Counts| {
            // A count stands for all that is within a half of it.
            let edge = |count: i32| ((f64::from(count) - 0.5) * factor).ceil() as i32;
            let scaled = |it: &RangeInclusive<i32>| {
                let first = edge(*it.start()).max((*it.start()).min(1));
                first..=(edge(it.end() + 1) - 1).max(first)
            };
            Counts::of(counts.0.iter().map(scaled))
        };
        (new.birth, new.survival) = (scaled(&self.birth), scaled(&self.survival));
        new
    }

    /// Fails unless every part is within its limits. Counts that cannot occur are dropped.
    pub fn into_rule(mut self) -> Result<Rule> {
        if !Self::RANGES.contains(&self.range) {
            return Err(Error::Invalid(format!(
                "the range R is from 1 to 500, not {}",
                self.range
            )));
        }
        if !Rule::STATES.contains(&self.states) {
            return Err(Error::Invalid(format!(
                "the states C are from 2 to 256, not {}",
                self.states
            )));
        }
        self.check_neighbourhood()?;
        let most = self.highest_count() as i32;
        (self.birth, self.survival) = (self.birth.up_to(most), self.survival.up_to(most));
        Ok(Rule(Family::Ranged(Interned::of(self))))
    }
}

/// A [`Ranged`] that is kept for good, once, so that a [`Rule`] can be copied and compared at no cost.
#[derive(Clone, Copy, Debug)]
pub struct Interned {
    ranged: &'static Ranged,
    /// Spelling it walks the whole neighbourhood, and a window's title asks in every frame.
    pub(super) spelling: &'static str,
}

impl Interned {
    fn of(ranged: Ranged) -> Self {
        static ALL: LazyLock<Mutex<HashMap<&'static Ranged, Interned>>> =
            LazyLock::new(Mutex::default);
        let mut all = locked(&ALL);
        if let Some(&known) = all.get(&ranged) {
            return known;
        }
        let new = Self { spelling: ranged.to_string().leak(), ranged: Box::leak(ranged.into()) };
        all.insert(new.ranged, new);
        new
    }

    pub(super) fn get(self) -> &'static Ranged {
        self.ranged
    }
}

impl Deref for Interned {
    type Target = Ranged;

    fn deref(&self) -> &Ranged {
        self.ranged
    }
}

impl PartialEq for Interned {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.ranged, other.ranged)
    }
}

impl Eq for Interned {}

impl Hash for Interned {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.ranged, state);
    }
}
