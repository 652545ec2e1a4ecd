//! The still lifes, oscillators and spaceships in a world, told apart and named as Catagolue does.

mod apgcode;
mod band;
mod bitmap;
mod cluster;
mod common;
mod finder;
mod kind;
mod law;
mod names;
mod pool;
mod split;

use std::{collections::HashMap, sync::Arc};

pub use self::{
    band::Band, bitmap::Bitmap, cluster::Cluster, common::CommonShape, finder::Finder, kind::Kind,
    law::Law, names::shapes as named_shapes, pool::Pool,
};
use lifesoup_base::{Error, Result};

use super::{Family, Point, Rect, Rule};

/// Fails unless objects can be counted under this rule.
pub fn check_rule(rule: &Rule) -> Result<()> {
    let cause = match rule.family() {
        Family::TwoState(_) if rule.fills_the_void() => "empty space comes alive",
        Family::TwoState(_) if !rule.table().is_isotropic() => {
            "an object depends on how it is turned"
        }
        Family::TwoState(_) => return Ok(()),
        Family::Ranged(_) => "it is a Larger than Life rule",
        Family::Generations { .. } | Family::Immigration => "cells have more than two states",
    };
    Err(Error::Unsupported(format!(
        "objects cannot be counted under {rule}, as {cause}: choose a two-state rule of range 1, without B0 or MAP"
    )))
}

/// The objects of one kind.
#[derive(Clone, Debug)]
pub struct Tally {
    /// As the first of them lies.
    pub kind: Arc<Kind>,
    pub count: u64,
    /// The first live cell of the first of them, in reading order.
    pub at: Point,
}

impl Tally {
    /// All that the first of them covers in a period.
    pub fn area(&self) -> Rect {
        let first = self.kind.phases[0].first();
        self.kind.reach().moved(self.at.x - first.x, self.at.y - first.y)
    }
}

#[derive(Clone, Debug, Default)]
pub struct ObjectCensus {
    /// By apgcode.
    tallies: HashMap<String, Tally>,
    /// The live cells that are in no object.
    pub unidentified_cells: u64,
}

impl ObjectCensus {
    pub fn of_no_objects(unidentified_cells: u64) -> Self {
        Self { unidentified_cells, ..Self::default() }
    }

    pub fn add(&mut self, tally: Tally) {
        match self.tallies.get_mut(&tally.kind.apgcode) {
            Some(other) if other.at < tally.at => other.count += tally.count,
            Some(other) => *other = Tally { count: other.count + tally.count, ..tally },
            None => _ = self.tallies.insert(tally.kind.apgcode.clone(), tally),
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.unidentified_cells += other.unidentified_cells;
        other.tallies.into_values().for_each(|tally| self.add(tally));
    }

    pub fn objects(&self) -> u64 {
        self.tallies.values().map(|tally| tally.count).sum()
    }

    pub fn commonest_first(&self) -> Vec<&Tally> {
        let mut tallies: Vec<_> = self.tallies.values().collect();
        tallies.sort_by_key(|tally| (std::cmp::Reverse(tally.count), &tally.kind.apgcode));
        tallies
    }

    /// Among equally rare ones, what moves or blinks comes first, and then what is large.
    pub fn rarest_first(&self) -> Vec<&Tally> {
        let mut tallies = self.commonest_first();
        tallies.sort_by_key(|Tally { kind, count, .. }| {
            (*count, std::cmp::Reverse((kind.motion.period, kind.phases[0].population())))
        });
        tallies
    }
}
