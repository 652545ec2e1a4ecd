//! A scene that adds to the collection: a soup burns out, is counted, and has its finds visited.

use std::path::PathBuf;

use lifesoup_base::{Pending, Result};
use lifesoup_hunt::{Category, Collection, Haul, PATIENCE};
use lifesoup_life::{
    Rect, Size, Soup, grouped,
    objects::{Tally, rarity},
};
use lifesoup_player::camera::Visits;
use lifesoup_simulation::{Condition, Finds, Simulation};

/// A soup burns out in about as long as this many of its first generations take.
const WORK_OF_A_SOUP: f64 = 10_000.0;

/// The GPU's seconds that a soup may take.
const SECONDS_A_SOUP: f64 = 10.0;

/// For a GPU that makes `rate` cell updates a second. The largest takes 130 MB.
pub fn size_for(rate: f64) -> Size {
    let side = (rate * SECONDS_A_SOUP / WORK_OF_A_SOUP).sqrt().clamp(1024.0, 16384.0) as u32;
    Size::square(1 << side.ilog2())
}

/// Generations a second. It grows with the soup's age, so that even the fastest GPU shows the fire dying.
pub fn speed_at(generation: u64) -> f64 {
    20.0 + generation as f64 / 4.0
}

enum Stage {
    Burning,
    /// And being stored.
    Counting(Pending<Option<Visits>>),
    Done,
}

pub struct Hunt {
    folder: PathBuf,
    stage: Stage,
}

impl Hunt {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, stage: Stage::Burning }
    }

    pub fn is_done(&self) -> bool {
        matches!(self.stage, Stage::Done)
    }

    pub fn is_burning(&self) -> bool {
        matches!(self.stage, Stage::Burning)
    }

    /// Gives the round of the finds, once they are in the collection.
    pub fn advance(&mut self, simulation: &mut Simulation, soup: Soup) -> Result<Option<Visits>> {
        let has_settled =
            matches!(simulation.vitals().condition, Condition::Repeating | Condition::Dead);
        match std::mem::replace(&mut self.stage, Stage::Done) {
            Stage::Burning if has_settled || simulation.generation() >= PATIENCE => {
                let (folder, finds) =
                    (self.folder.clone(), simulation.count_objects(Rect::EVERYTHING));
                self.stage = Stage::Counting(
                    finds.then_spawn(move |finds, _| store(&folder, soup, has_settled, finds)),
                );
            }
            Stage::Counting(visits) if visits.has_arrived() => return visits.wait(),
            stage => self.stage = stage,
        }
        Ok(None)
    }
}

fn store(
    folder: &std::path::Path,
    soup: Soup,
    has_settled: bool,
    mut finds: Finds,
) -> Result<Option<Visits>> {
    let category = Category { rule: finds.laws.rule, symmetry: soup.symmetry };
    let haul =
        Haul { category, soup, generation: finds.generation, has_settled, census: finds.census() };
    // A show that is replayed has the same soups again.
    let Some(receipt) = Collection::open(folder)?.add(&haul)? else {
        return Ok(Visits::of(&finds));
    };
    let in_all = |tally: &Tally| receipt.counts[&tally.kind.apgcode];
    finds.tallies.sort_by_key(|tally| (in_all(tally) > tally.count, in_all(tally)));
    let new = finds.tallies.iter().filter(|tally| in_all(tally) == tally.count).count();
    let remark = |tally: &Tally| match in_all(tally) {
        all if all == tally.count => {
            format!("new to your collection of {} objects", grouped(receipt.objects))
        }
        all => format!("{} in your collection", rarity(all, receipt.objects)),
    };
    Ok(Visits::with_remarks(&finds, remark).map(|visits| visits.lasting(new)))
}
