//! The course of a match. Each round is two turns of setting up, and then the battle.

use lifesoup_base::{Error, Result};
use lifesoup_life::{
    Cell, Census, Pattern, Size,
    duel::{Player, Referee, Verdict},
};

pub const ROUNDS_TO_WIN: u32 = 3;

pub enum Phase {
    SettingUp(Player),
    Battle(Referee),
    Over(Verdict),
}

pub struct Game {
    pub arena: Size,
    /// The most cells that a player may set up.
    pub allowance: u64,
    pub limit: u64,
    pub phase: Phase,
    pub scores: [u64; 2],
    pub rounds_won: [u32; 2],
    /// The cells that have been set up.
    pub board: Pattern,
    /// The board before each edit of this turn.
    earlier: Vec<Pattern>,
    /// The latest census of generation 0. Only one of generation 1 shows that it was the last.
    opening: Option<Census>,
}

impl Game {
    pub fn new(arena: Size, allowance: u64, limit: u64) -> Self {
        Self {
            arena,
            allowance,
            limit,
            phase: Phase::SettingUp(Player::One),
            scores: [0; 2],
            rounds_won: [0; 2],
            board: Pattern::default(),
            earlier: Vec::new(),
            opening: None,
        }
    }

    /// After the last round of a match, it is the first of a new one.
    pub fn next_round(&self) -> Self {
        let rounds_won = if self.champion().is_some() { [0; 2] } else { self.rounds_won };
        Self { rounds_won, ..Self::new(self.arena, self.allowance, self.limit) }
    }

    pub fn champion(&self) -> Option<Player> {
        [Player::One, Player::Two]
            .into_iter()
            .find(|player| self.rounds_won[player.index()] >= ROUNDS_TO_WIN)
    }

    /// The player who may draw now.
    pub fn turn(&self) -> Result<Player> {
        match self.phase {
            Phase::SettingUp(player) => Ok(player),
            _ => Err(Error::Invalid("Cells can be set up only before the battle.".into())),
        }
    }

    /// Fails unless the player whose turn it is may make this edit. One that `continues` the last
    /// is undone along with it.
    pub fn edit(&mut self, cells: &[Cell], continues: bool) -> Result<()> {
        let player = self.turn()?;
        if !cells.iter().all(|cell| player.half(self.arena).contains(cell.at)) {
            return Err(Error::Invalid("Stay in your own half.".into()));
        }
        let after = Pattern::of(self.board.cells().chain(cells.iter().copied()));
        if after.cells().filter(|cell| cell.state == player.state()).count() as u64 > self.allowance
        {
            return Err(Error::Invalid(format!(
                "That would be more than your {} cells.",
                self.allowance
            )));
        }
        let before = self.set_board(after);
        self.earlier.extend((!continues).then_some(before));
        Ok(())
    }

    pub fn undo(&mut self) -> Result<()> {
        self.turn()?;
        let before =
            self.earlier.pop().ok_or_else(|| Error::Invalid("There is nothing to undo.".into()))?;
        self.set_board(before);
        Ok(())
    }

    /// Ends the turn of setting up, and after the second begins the battle.
    pub fn end_turn(&mut self) -> Result<()> {
        let player = self.turn()?;
        if self.scores[player.index()] == 0 {
            return Err(Error::Invalid("Set up at least one cell first.".into()));
        }
        self.earlier.clear();
        match player {
            Player::One => self.phase = Phase::SettingUp(Player::Two),
            Player::Two => self.begin_battle(),
        }
        Ok(())
    }

    pub fn begin_battle(&mut self) {
        self.phase = Phase::Battle(Referee::new(self.limit));
    }

    /// Takes the census of each generation in turn, and gives the verdict when it falls. Those that
    /// it has seen already are passed over.
    pub fn count(&mut self, generation: u64, census: Census) -> Option<Verdict> {
        if generation == 0 {
            self.opening = Some(census);
        }
        let Phase::Battle(referee) = &mut self.phase else { return None };
        let opening = self.opening.filter(|_| (generation, referee.generation()) == (1, 0));
        let mut verdict = opening.and_then(|opening| referee.judge(&opening));
        if generation == referee.generation() && verdict.is_none() {
            self.scores = census.scores();
            verdict = (generation > 0).then(|| referee.judge(&census)).flatten();
        }
        let verdict = verdict?;
        (self.phase, self.scores) = (Phase::Over(verdict), verdict.scores);
        verdict.winner().into_iter().for_each(|player| self.rounds_won[player.index()] += 1);
        Some(verdict)
    }

    /// Gives the board that it replaces.
    fn set_board(&mut self, board: Pattern) -> Pattern {
        self.scores = Census::of(board.cells()).scores();
        std::mem::replace(&mut self.board, board)
    }
}

#[cfg(test)]
mod tests {
    use lifesoup_engine::{CpuEngine, Engine, ReferenceEngine};
    use lifesoup_life::{
        Grid, Point, Rule, Setup,
        catalogue::ENTRIES,
        testing::{named, size},
    };

    use super::*;
    use crate::duel::{ALLOWANCE, ARENA};

    #[test]
    fn players_take_turns_within_their_halves_and_allowances() {
        let arena = size(40, 20);
        let mut game = Game::new(arena, 7, 500);
        let place = |game: &mut Game, name, x| {
            let state = game.turn()?.state();
            let edit: Vec<_> =
                named(name).moved(x, 0).cells().map(|cell| Cell { state, ..cell }).collect();
            game.edit(&edit, false)
        };
        assert!(game.end_turn().is_err());
        assert!(place(&mut game, "block", -1).is_err());
        assert!(place(&mut game, "block", -15).is_ok());
        assert!(place(&mut game, "block", -10).is_err());
        game.undo().unwrap();
        assert!(place(&mut game, "block", -10).is_ok());
        game.end_turn().unwrap();
        assert!(game.undo().is_err());
        assert!(place(&mut game, "blinker", -15).is_err());
        assert!(place(&mut game, "blinker", 10).is_ok());
        game.end_turn().unwrap();
        assert!(place(&mut game, "blinker", 15).is_err());

        let setup = Setup::new(Rule::IMMIGRATION, Grid::Dead(arena), game.board.clone());
        // The second run is a replay after a lost device.
        for generations in [2, 6] {
            let mut engine = ReferenceEngine::new(&setup).unwrap();
            for generation in 0..generations {
                game.count(generation, engine.census().unwrap());
                engine.step(1).unwrap();
            }
        }
        let Phase::Over(verdict) = game.phase else { panic!("the board repeats") };
        assert_eq!(verdict.to_string(), "Player 1 wins on points: 4 to 3 at generation 2");
        assert_eq!((game.next_round().rounds_won, game.champion()), ([1, 0], None));
        game.rounds_won[0] = ROUNDS_TO_WIN;
        assert_eq!((game.next_round().rounds_won, game.champion()), ([0, 0], Some(Player::One)));
    }

    /// Stamps in random places, as a child might put them.
    fn random_army(player: Player, arena: Size, random: &mut fastrand::Rng) -> Pattern {
        let mut game = Game { phase: Phase::SettingUp(player), ..Game::new(arena, ALLOWANCE, 1) };
        let (half, facing) = (player.half(arena), if player == Player::One { 1 } else { -1 });
        for _ in 0..12 {
            let (entry, x, y) = (
                random.choice(ENTRIES).unwrap(),
                random.i64(half.columns()),
                random.i64(half.rows()),
            );
            let placed = entry.pattern().mapped(|at| Point::new(x + facing * at.x, y + at.y));
            _ = game.edit(
                &Vec::from_iter(placed.cells().map(|cell| Cell { state: player.state(), ..cell })),
                false,
            );
        }
        game.board
    }

    #[test]
    fn in_the_usual_arena_most_armies_meet() {
        let mut random = fastrand::Rng::with_seed(1);
        let arena = ARENA;
        let after = |cells: Pattern| {
            let cells = Pattern::of(cells.cells().map(|cell| Cell { state: 1, ..cell }));
            let mut engine =
                CpuEngine::new(&Setup::new(Rule::LIFE, Grid::Dead(arena), cells)).unwrap();
            engine.step(400).and_then(|()| engine.census()).unwrap().digest
        };
        let is_a_fight = |_: &u32| {
            let [one, two] =
                [Player::One, Player::Two].map(|player| random_army(player, arena, &mut random));
            after(Pattern::of(one.cells().chain(two.cells())))
                != after(one).wrapping_add(after(two))
        };
        let fights = (0..100).filter(is_a_fight).count();
        assert!(fights > 66, "{fights} of 100");
    }
}
