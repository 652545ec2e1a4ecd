//! The course of a duel in the window: two turns of setting up, then the battle.

use crate::{
    engine::{Engine, gpu::GpuEngine},
    error::{Error, Result},
    life::{
        Cell, Pattern, Size,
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
}

impl Game {
    pub fn new(arena: Size, allowance: u64, limit: u64) -> Self {
        Self { arena, allowance, limit, phase: Phase::SettingUp(Player::One), scores: [0; 2] }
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

    /// Fails unless the player whose turn it is may make this edit to `board`.
    pub fn check_edit(&self, board: &Pattern, cells: &[Cell]) -> Result<()> {
        let player = self.turn()?;
        if !cells.iter().all(|cell| player.half(self.arena).contains(cell.at)) {
            return Err(Error::Invalid("Stay in your own half.".into()));
        }
        let after = Pattern::of(board.cells().chain(cells.iter().copied()));
        if after.cells().filter(|cell| cell.state == player.state()).count() as u64 > self.allowance
        {
            return Err(Error::Invalid(format!(
                "That would be more than your {} cells.",
                self.allowance
            )));
        }
        Ok(())
    }

    /// Ends the turn of setting up, and after the second begins the battle.
    pub fn end_turn(&mut self, engine: &mut dyn Engine) -> Result<()> {
        let player = self.turn()?;
        if engine.census()?.scores()[usize::from(player.state()) - 1] == 0 {
            return Err(Error::Invalid("Set up at least one cell first.".into()));
        }
        if player == Player::Two {
            return self.begin_battle(engine);
        }
        self.phase = Phase::SettingUp(Player::Two);
        Ok(())
    }

    pub fn begin_battle(&mut self, engine: &mut dyn Engine) -> Result<()> {
        let (mut referee, census) = (Referee::new(self.limit), engine.quick_census()?);
        self.scores = census.scores();
        self.phase = referee.judge(&census).map_or(Phase::Battle(referee), Phase::Over);
        Ok(())
    }

    /// One generation of the battle. The referee must see each.
    pub fn fight(&mut self, engine: &mut GpuEngine) -> Result<()> {
        let Phase::Battle(referee) = &mut self.phase else { return Ok(()) };
        let census = engine.samples(1, 1)?[0];
        self.scores = census.scores();
        if let Some(verdict) = referee.judge(&census) {
            self.phase = Phase::Over(verdict);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        engine::tests::{SMALL, cells, named, on_gpu, size},
        life::{Grid, Rule, Setup},
    };

    #[test]
    fn players_take_turns_within_their_halves_and_allowances() {
        let arena = size(40, 20);
        let mut game = Game::new(arena, 7, 500);
        let mut engine =
            on_gpu(&Setup::new(Rule::IMMIGRATION, Grid::Dead(arena), Pattern::default()), SMALL);
        let place = |game: &Game, engine: &mut GpuEngine, name, x| {
            let state = game.turn()?.state();
            let edit: Vec<_> =
                named(name).moved(x, 0).cells().map(|cell| Cell { state, ..cell }).collect();
            game.check_edit(&cells(engine), &edit).and_then(|()| engine.edit(&edit))
        };
        assert!(game.end_turn(&mut engine).is_err());
        assert!(place(&game, &mut engine, "block", -1).is_err());
        assert!(place(&game, &mut engine, "block", -10).is_ok());
        assert!(place(&game, &mut engine, "block", -15).is_err());
        game.end_turn(&mut engine).unwrap();
        assert!(place(&game, &mut engine, "blinker", -15).is_err());
        assert!(place(&game, &mut engine, "blinker", 10).is_ok());
        game.end_turn(&mut engine).unwrap();
        assert!(place(&game, &mut engine, "blinker", 15).is_err());
        (0..5).for_each(|_| game.fight(&mut engine).unwrap());
        let Phase::Over(verdict) = game.phase else { panic!("the board repeats") };
        assert_eq!(verdict.to_string(), "Player 1 wins on points: 4 to 3 at generation 2");
    }
}
