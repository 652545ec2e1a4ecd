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
}

impl Verdict {
    pub fn winner(&self) -> Option<Player> {
        let [one, two] = self.scores;
        (one != two).then_some(if one > two { Player::One } else { Player::Two })
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ending, generation, scores: [one, two] } = self;
        match (self.winner().map(Player::state), ending) {
            (Some(player), Ending::Elimination) => write!(f, "Player {player} wins outright"),
            (Some(player), _) => write!(f, "Player {player} wins on points"),
            (None, _) => write!(f, "A draw"),
        }?;
        write!(f, ": {one} to {two} at generation {generation}")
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
        let (generation, scores) = (self.generation, census.scores());
        self.generation += 1;
        let ending = if scores.contains(&0) {
            Ending::Elimination
        } else if !self.seen.insert(census.digest) {
            Ending::Repetition
        } else if generation >= self.limit {
            Ending::Limit
        } else {
            return None;
        };
        Some(Verdict { ending, generation, scores })
    }
}
