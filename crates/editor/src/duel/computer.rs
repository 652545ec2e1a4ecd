//! The computer as player 2. It breeds armies on the GPU against random ones, and never sees its
//! opponent's.

use lifesoup_base::{Pending, Result};
use lifesoup_engine::gpu::{Outcome, Tournament};
use lifesoup_gpu::Gpu;
use lifesoup_life::{
    Cell, Pattern, Point, Size, Turn,
    catalogue::{ENTRIES, Kind},
    duel::Player,
};

use super::game::{Game, Scoring};

/// The armies that each candidate meets.
const SPARRING_PARTNERS: usize = 8;
const ROUNDS: u32 = 16;

/// A battle that lasts longer is judged by how it stands.
const LONGEST_TRIAL: u64 = 400;

/// An army is a few patterns, so that one of them can be changed.
type Army = Vec<Pattern>;

pub struct Computer {
    tournament: Tournament,
    scoring: Scoring,
    allowance: u64,
    random: fastrand::Rng,
    partners: Vec<Pattern>,
    /// The best first, once a round has judged them.
    candidates: Vec<Army>,
    outcomes: Option<Pending<Vec<Outcome>>>,
    rounds: u32,
    /// The armies that have been judged.
    pub tried: u64,
}

fn joined(army: &Army) -> Pattern {
    Pattern::of(army.iter().flat_map(Pattern::cells))
}

impl Computer {
    pub fn new(game: &Game, seed: u64) -> Self {
        // In a larger arena it plays in the middle.
        let Size { width, height } = Tournament::LARGEST;
        let width = game.arena.width.min(width - game.arena.width % 2);
        let arena = Size { width, height: game.arena.height.min(height) };
        let mut computer = Self {
            tournament: Tournament { arena, generations: game.limit.min(LONGEST_TRIAL) as u32 },
            scoring: game.scoring,
            allowance: game.allowance,
            random: fastrand::Rng::with_seed(seed),
            partners: Vec::new(),
            candidates: Vec::new(),
            outcomes: None,
            rounds: 0,
            tried: 0,
        };
        computer.partners = (0..SPARRING_PARTNERS)
            .map(|_| joined(&computer.filled(Army::new(), Player::One)))
            .collect();
        computer
    }

    /// None until it has made up its mind.
    pub fn army(&self) -> Option<Pattern> {
        self.candidates.first().filter(|_| self.rounds == ROUNDS).map(joined)
    }

    pub fn is_thinking(&self) -> bool {
        self.rounds < ROUNDS
    }

    /// The device is gone, and with it the round under way.
    pub fn recover(&mut self) {
        self.outcomes = None;
    }

    /// A frame's work: at most one round.
    pub fn think(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        if let Some(outcomes) = Pending::take_arrived(&mut self.outcomes)? {
            self.rank(&outcomes);
        }
        if self.is_thinking() && self.outcomes.is_none() && Tournament::is_compiled(gpu) {
            self.breed(if gpu.is_software() { 24 } else { 256 });
            let armies = Vec::from_iter(self.candidates.iter().map(joined));
            self.outcomes =
                Some(self.tournament.record(gpu, encoder, [&self.partners, &armies])?);
        }
        Ok(())
    }

    fn rank(&mut self, outcomes: &[Outcome]) {
        let merit = |outcome: &Outcome| {
            let [other, own] =
                if self.scoring == Scoring::Ground { outcome.ground } else { outcome.populations };
            let lead = i64::from(own) - i64::from(other);
            // A win counts for more than its margin.
            lead + 100 * lead.signum()
        };
        let merits =
            outcomes.chunks(SPARRING_PARTNERS).map(|row| row.iter().map(merit).sum::<i64>());
        let mut ranked = Vec::from_iter(merits.zip(std::mem::take(&mut self.candidates)));
        ranked.sort_by_key(|(merit, _)| -merit);
        self.tried += ranked.len() as u64;
        self.candidates = ranked.into_iter().map(|(_, army)| army).collect();
        self.rounds += 1;
    }

    /// Keeps the best, and fills up with them less a pattern or two, and with new ones.
    fn breed(&mut self, count: usize) {
        self.candidates.truncate(count / 8);
        let parents = self.candidates.len();
        while self.candidates.len() < count {
            let parent = self.candidates[..parents].get(self.random.usize(..=parents));
            let mut army = parent.cloned().unwrap_or_default();
            self.random.shuffle(&mut army);
            army.truncate(army.len().saturating_sub(self.random.usize(1..=2)));
            let army = self.filled(army, Player::Two);
            self.candidates.push(army);
        }
    }

    /// Adds patterns in random places while there are cells for them. It is never empty.
    fn filled(&mut self, mut army: Army, player: Player) -> Army {
        let half = player.half(self.tournament.arena);
        let mut left = self.allowance - army.iter().map(Pattern::population).sum::<u64>();
        for _ in 0..12 {
            let (x, y) = (self.random.i64(half.columns()), self.random.i64(half.rows()));
            let cells = self.random_pattern().centred_on(Point::new(x, y));
            if cells.population() <= left && cells.bounds().is_some_and(|it| half.encloses(it)) {
                left -= cells.population();
                army.push(Pattern::of(
                    cells.cells().map(|cell| Cell { state: player.state(), ..cell }),
                ));
            }
        }
        if army.is_empty() {
            army.push(Pattern::of([Cell { at: half.first(), state: player.state() }]));
        }
        army
    }

    /// A few random cells, or something small that moves or grows.
    fn random_pattern(&mut self) -> Pattern {
        let random = &mut self.random;
        let entry = &ENTRIES[random.usize(..ENTRIES.len())];
        let cells = match entry.kind {
            Kind::Spaceship { .. } | Kind::Methuselah { .. } => entry.pattern(),
            _ => {
                let area = Size { width: random.u32(3..=4), height: 3 }.centred();
                Pattern::of(area.points().map(|at| Cell { at, state: random.u8(..2) }))
            }
        };
        let turns = [Turn::Clockwise, Turn::LeftToRight, Turn::TopToBottom]
            .map(|it| random.bool().then_some(it));
        cells.mapped(|at| turns.iter().flatten().fold(at, |at, turn| turn.apply(at)))
    }
}
