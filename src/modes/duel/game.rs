//! The course of a duel: two turns of setting up, then the battle.

use crate::{
    error::{Error, Result},
    life::{
        Cell, Census, Pattern, Size,
        duel::{Player, Referee, Verdict},
    },
};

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
            board: Pattern::default(),
            earlier: Vec::new(),
            opening: None,
        }
    }

    pub fn rematch(&self) -> Self {
        Self::new(self.arena, self.allowance, self.limit)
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
        if self.scores[usize::from(player.state()) - 1] == 0 {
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
        verdict
            .inspect(|&verdict| (self.phase, self.scores) = (Phase::Over(verdict), verdict.scores))
    }

    /// Gives the board that it replaces.
    fn set_board(&mut self, board: Pattern) -> Pattern {
        self.scores = Census::of(board.cells()).scores();
        std::mem::replace(&mut self.board, board)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        engine::{
            Engine, ReferenceEngine,
            tests::{named, size},
        },
        life::{Grid, Rule, Setup},
    };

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
    }
}
