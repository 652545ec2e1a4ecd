//! The rules of the two-player game: where each side starts, and who has won.

use std::{collections::HashSet, fmt};

use lifesoup_base::{Error, Result};

use super::{Cell, Census, Pattern, Point, Rect, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    One = 1,
    Two = 2,
}

impl Player {
    /// The state of this player's cells, and the player's number.
    pub fn state(self) -> u8 {
        self as u8
    }

    /// In a pair of scores.
    pub fn index(self) -> usize {
        self as usize - 1
    }

    pub fn other(self) -> Self {
        if self == Self::One { Self::Two } else { Self::One }
    }

    /// The player's half of the arena. With an odd width, the middle column is nobody's.
    pub fn half(self, arena: Size) -> Rect {
        let whole = arena.centred();
        let width = whole.width / 2;
        let x = if self == Self::One { whole.x } else { whole.x + whole.width - width };
        Rect { x, width, ..whole }
    }
}

/// Each pattern in the middle of its half. The second is mirrored, so both face the same way.
pub fn line_up(patterns: [&Pattern; 2], arena: Size) -> Result<Pattern> {
    let (whole, half) = (arena.centred(), Player::One.half(arena));
    let mut cells = Pattern::default();
    for (player, pattern) in [Player::One, Player::Two].into_iter().zip(patterns) {
        let Some(bounds) = pattern.bounds() else { continue };
        if bounds.width > half.width || bounds.height > half.height {
            return Err(Error::Invalid(format!(
                "player {}'s {}x{} pattern does not fit half of a {arena} arena: give it a larger size",
                player.state(),
                bounds.width,
                bounds.height
            )));
        }
        let dx = half.x + (half.width - bounds.width) / 2 - bounds.x;
        let dy = half.y + (half.height - bounds.height) / 2 - bounds.y;
        for Cell { at, .. } in pattern.cells() {
            let Point { x, y } = at.moved(dx, dy);
            let x = if player == Player::One { x } else { whole.x + whole.last().x - x };
            cells.put(Point::new(x, y), player.state());
        }
    }
    Ok(cells)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    /// At least one colour is gone.
    Elimination,
    Repetition,
    Limit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub ending: Ending,
    pub generation: u64,
    pub scores: [u64; 2],
    pub populations: [u64; 2],
}

impl Verdict {
    /// With equal scores, a colour that is left beats one that is gone.
    pub fn winner(&self) -> Option<Player> {
        let [one, two] = [0, 1].map(|index| (self.scores[index], self.populations[index] > 0));
        (one != two).then_some(if one > two { Player::One } else { Player::Two })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ending, generation, scores: [one, two], .. } = self;
        match (self.winner().map(Player::state), ending) {
            (Some(player), Ending::Elimination) => write!(f, "Player {player} wins outright"),
            (Some(player), _) => write!(f, "Player {player} wins on points"),
            (None, _) => write!(f, "A draw"),
        }?;
        write!(f, ": {one} to {two} at generation {generation}")
    }
}

/// The cells of each half in which the other player's colour has lived.
pub struct Ground {
    arena: Size,
    /// In the state of the player who has taken them.
    pub taken: Pattern,
}

impl Ground {
    pub fn new(arena: Size) -> Self {
        Self { arena, taken: Pattern::default() }
    }

    /// Takes in the cells of one generation.
    pub fn note(&mut self, cells: &Pattern) {
        for player in [Player::One, Player::Two] {
            let abroad = player.other().half(self.arena);
            let invaders =
                cells.cells().filter(|it| it.state == player.state() && abroad.contains(it.at));
            invaders.for_each(|cell| self.taken.put(cell.at, cell.state));
        }
    }

    pub fn scores(&self) -> [u64; 2] {
        Census::of(self.taken.cells()).scores()
    }
}

/// Watches every generation of a duel.
pub struct Referee {
    limit: u64,
    generation: u64,
    seen: HashSet<u64>,
}

impl Referee {
    pub fn new(limit: u64) -> Self {
        Self { limit, generation: 0, seen: HashSet::new() }
    }

    /// The one whose census it needs next.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Takes the census of generation 0, then of 1, and so on until it gives a verdict.
    pub fn judge(&mut self, census: &Census) -> Option<Verdict> {
        self.judge_by(census.scores(), census)
    }

    /// The same with other `scores` than the populations. They cannot grow for a colour that is gone.
    pub fn judge_by(&mut self, scores: [u64; 2], census: &Census) -> Option<Verdict> {
        let (generation, populations) = (self.generation, census.scores());
        self.generation += 1;
        let has_lost = |own: usize| populations[own] == 0 && scores[own] <= scores[1 - own];
        let ending = if has_lost(0) || has_lost(1) {
            Ending::Elimination
        } else if !self.seen.insert(census.digest) {
            Ending::Repetition
        } else if generation >= self.limit {
            Ending::Limit
        } else {
            return None;
        };
        Some(Verdict { ending, generation, scores, populations })
    }
}
