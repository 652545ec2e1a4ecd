//! The few kinds that make up 99% of Life's ash, for a GPU to match.

use std::{collections::BTreeSet, sync::Arc};

use super::{apgcode::orientations, cluster::Cluster, kind::Kind, law::Law};
use crate::{Cell, Lattice, Pattern, Rule, catalogue};

/// None is larger than 4x4, or has a period above 2.
const NAMES: [&str; 8] = ["block", "blinker", "beehive", "loaf", "boat", "tub", "pond", "ship"];

/// One kind in one orientation.
pub struct CommonShape {
    pub kind: Arc<Kind>,
    /// The cells of all its phases.
    pub envelope: Cluster,
    /// It stands alone if nothing else ever lives in here.
    pub room: Cluster,
}

impl CommonShape {
    pub fn all() -> Vec<Self> {
        let law = Law::new(&Rule::LIFE);
        let mut shapes = BTreeSet::new();
        for entry in NAMES.into_iter().filter_map(catalogue::find) {
            for cells in orientations(&Cluster::from_pattern(&entry.pattern()), Lattice::Moore) {
                let cells = Pattern::of(cells.into_iter().map(|at| Cell { at, state: 1 }));
                shapes.insert(Cluster::from_pattern(&cells).at_origin());
            }
        }
        let shape = |kind: Kind| {
            let envelope = Cluster::union(&kind.phases);
            let room = envelope.with_neighbours(&law).with_neighbours(&law);
            Self { kind: kind.into(), envelope, room }
        };
        shapes.iter().filter_map(|cells| Kind::of(cells, &law)).map(shape).collect()
    }
}
