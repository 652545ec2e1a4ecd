//! Finds the objects in a band.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use super::{
    ObjectCensus, Tally,
    band::Band,
    bitmap::Bitmap,
    cluster::{Cluster, LARGEST},
    kind::{Kind, LONGEST_PERIOD},
    law::{Law, Word},
    split::{LONGEST_PERIOD_BY_A_FIRE, Look, objects_in},
};
use crate::{Point, Rect, Rule};

/// Cells that come near each other within the horizon are one cluster. The long look joins
/// the parts of a shuttle. The short one then finds what a fire has not reached yet.
pub const LOOKS: [Look; 2] = [
    Look { horizon: 60, longest_period: LONGEST_PERIOD },
    Look { horizon: 8, longest_period: LONGEST_PERIOD_BY_A_FIRE },
];

const SHAPES_REMEMBERED: usize = 20_000;

/// One object of a cluster whose corner is at the origin.
struct Part {
    object: Arc<Kind>,
    reach: Rect,
}

type PartsByShape = HashMap<Box<[Word]>, Box<[Part]>>;

/// It remembers the clusters that it has met, so it pays to keep it from band to band.
pub struct Finder {
    law: Law,
    /// For each look.
    known: [PartsByShape; 2],
}

impl Finder {
    pub fn new(rule: &Rule) -> Self {
        Self { law: Law::new(rule), known: Default::default() }
    }

    pub fn count(&mut self, band: &Band, cells: Bitmap) -> ObjectCensus {
        // By address, as comparing apgcodes would be much of the work.
        let mut tallies = HashMap::<*const Kind, Tally>::new();
        let unidentified_cells = self.find(band, cells, |kind, offset| {
            let at = kind.phases[0].first().moved(offset.x, offset.y);
            if band.core.contains(at) {
                let new = || Tally { kind: Arc::clone(kind), count: 0, at };
                let tally = tallies.entry(Arc::as_ptr(kind)).or_insert_with(new);
                (tally.count, tally.at) = (tally.count + 1, tally.at.min(at));
            }
        });
        let mut census = ObjectCensus { unidentified_cells, ..Default::default() };
        tallies.into_values().for_each(|tally| census.add(tally));
        census
    }

    /// Visits at least the objects with a cell in the core. Each is its first phase, moved by an
    /// offset. Says how many cells of the core are left over.
    pub fn find(
        &mut self,
        band: &Band,
        mut cells: Bitmap,
        mut visit: impl FnMut(&Arc<Kind>, Point),
    ) -> u64 {
        let (law, walls) = (&self.law, band.walls());
        for (look, known) in LOOKS.into_iter().zip(&mut self.known) {
            if cells.population_in(band.core) == 0 {
                return 0;
            }
            let mut clusters = Clusters::new(cells.envelope(law, walls, look.horizon), band.core);
            while let Some(cluster) = clusters.next(&cells) {
                let corner = cluster.corner();
                if !known.contains_key(cluster.shape()) {
                    if known.len() == SHAPES_REMEMBERED {
                        known.clear();
                    }
                    let objects = objects_in(&cluster.clone().at_origin(), law, look);
                    let part = |object: Kind| Part { reach: object.reach(), object: object.into() };
                    known.insert(cluster.shape().into(), objects.into_iter().map(part).collect());
                }
                // Against a wall, it would not do what it does in the open.
                let has_room = |part: &&Part| walls.encloses(part.reach.moved(corner.x, corner.y));
                for Part { object, .. } in known[cluster.shape()].iter().filter(has_room) {
                    object.phases[0]
                        .cells()
                        .for_each(|at| cells.clear(at.moved(corner.x, corner.y)));
                    visit(object, corner);
                }
            }
        }
        cells.population_in(band.core)
    }
}

/// Takes an envelope apart, from the top of a core down.
struct Clusters {
    envelope: Bitmap,
    core: Rect,
    cursor: Point,
    live: Vec<Point>,
    queue: VecDeque<Point>,
}

impl Clusters {
    fn new(envelope: Bitmap, core: Rect) -> Self {
        Self { envelope, core, cursor: core.first(), live: Vec::new(), queue: VecDeque::new() }
    }

    /// The live `cells` of the next cluster that is not too large.
    fn next(&mut self, cells: &Bitmap) -> Option<Cluster> {
        while self.core.contains(self.cursor) {
            let Some(seed) = self.envelope.first_in_row(self.core, self.cursor) else {
                self.cursor = Point::new(self.core.x, self.cursor.y + 1);
                continue;
            };
            self.cursor = seed;
            self.live.clear();
            let mut area = Rect::spanning(seed, seed);
            let fits = |area: Rect| area.width.max(area.height) <= LARGEST;
            let take = |at| {
                area = area.union(Rect::spanning(at, at));
                if fits(area) && cells.get(at) {
                    self.live.push(at);
                }
            };
            self.envelope.take_cluster(seed, take, &mut self.queue);
            if fits(area) && !self.live.is_empty() {
                return Some(Cluster::of(area, self.live.iter().copied()));
            }
        }
        None
    }
}
