//! A scene that adds to the collection: a soup burns out, is counted, and has its finds visited.

use std::path::PathBuf;

use lifesoup_base::{Pending, Result};
use lifesoup_hunt::{Category, Collection, Haul, PATIENCE};
use lifesoup_life::{
    Rect, Setup, Size, Soup, Symmetry, grouped,
    objects::{Tally, rarity},
};
use lifesoup_player::{Player, camera::Visits};
use lifesoup_simulation::{Condition, Counting, Finds, Simulation};

/// A soup burns out in about as long as this many of its first generations take.
const WORK_OF_A_SOUP: f64 = 10_000.0;

/// The GPU's seconds that a soup may take.
const SECONDS_A_SOUP: f64 = 10.0;

/// A hunt ends after visits to this many of its rarest objects, or to all that are new.
const VISITS: usize = 3;

/// For a GPU that makes `rate` cell updates a second; the largest takes 130 MB. Every second one has
/// a symmetry, as that is where most rare things are.
pub fn soup(rate: f64, number: usize, random: &mut fastrand::Rng) -> Setup {
    use Symmetry::*;
    let side = (rate * SECONDS_A_SOUP / WORK_OF_A_SOUP).sqrt().clamp(1024.0, 16384.0) as u32;
    let symmetry = random
        .choice([Mirror, Quad, HalfTurn, QuarterTurn, Kaleidoscope])
        .filter(|_| number.is_multiple_of(2));
    let plain = Soup::plain(Size::square(1 << side.ilog2()), random.u64(..1 << 50), 0.5);
    let category = Category { symmetry: symmetry.unwrap_or_default(), ..Category::USUAL };
    category.setup(Soup { symmetry: category.symmetry, ..plain })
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
    pub fn begin(folder: PathBuf, simulation: &mut Simulation) -> Self {
        simulation.set_counting(Counting::NowAndThen);
        Self { folder, stage: Stage::Burning }
    }

    /// Whether its soup is in the collection, and the finds have been visited.
    pub fn is_over(&self, Player { rig, .. }: &Player) -> bool {
        let is_between_shots = rig.animator().is_some_and(|it| it.is_between_shots());
        matches!(self.stage, Stage::Done)
            && rig.visits().is_none_or(|it| it.has_seen(VISITS) && is_between_shots)
    }

    /// Generations a second. It grows with the soup's age, so that even the fastest GPU shows the fire dying.
    pub fn speed(&self, player: &Player) -> Option<f64> {
        matches!(self.stage, Stage::Burning)
            .then(|| 20.0 + player.simulation.generation() as f64 / 4.0)
    }

    /// It gives the camera the round of the finds, once they are in the collection.
    pub fn advance(&mut self, Player { simulation, rig, .. }: &mut Player) -> Result<()> {
        let Some(soup) = simulation.start().soup() else { return Ok(()) };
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
            Stage::Counting(visits) if visits.has_arrived() => rig.set_visits(visits.wait()?),
            stage => self.stage = stage,
        }
        Ok(())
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
