//! The course of a match. Each round is two turns of setting up, and then the battle.

use lifesoup_base::{Error, Result};
use lifesoup_engine::{Engine, ReferenceEngine};
use lifesoup_life::{
    Cell, Census, Grid, Pattern, Rule, Setup, Size,
    duel::{Ground, Player, Referee, Verdict},
};

pub const ROUNDS_TO_WIN: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Scoring {
    /// A point for each cell of the other half that your colour reaches
    Ground,
    /// A point for each of your cells that is alive at the end
    Population,
}

impl Scoring {
    /// The most cells in an arena whose ground is counted.
    pub const LARGEST_GROUND: u64 = 1 << 16;
}

/// A census does not say where each colour is, so the CPU runs the battle beside the GPU.
struct Surveyor {
    engine: ReferenceEngine,
    ground: Ground,
}

impl Surveyor {
    fn go_to(&mut self, generation: u64) -> Result<[u64; 2]> {
        while self.engine.generation() < generation {
            self.engine.step(1)?;
            self.ground.note(&self.engine.read(lifesoup_life::Rect::EVERYTHING)?);
        }
        Ok(self.ground.scores())
    }
}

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
    pub scoring: Scoring,
    pub phase: Phase,
    populations: [u64; 2],
    surveyor: Option<Surveyor>,
    pub rounds_won: [u32; 2],
    /// The cells that have been set up.
    pub board: Pattern,
    /// The board before each edit of this turn.
    earlier: Vec<Pattern>,
    /// The latest census of generation 0. Only one of generation 1 shows that it was the last.
    opening: Option<Census>,
}

impl Game {
    pub fn new(arena: Size, allowance: u64, limit: u64, scoring: Scoring) -> Self {
        Self {
            arena,
            allowance,
            limit,
            phase: Phase::SettingUp(Player::One),
            scoring,
            populations: [0; 2],
            surveyor: None,
            rounds_won: [0; 2],
            board: Pattern::default(),
            earlier: Vec::new(),
            opening: None,
        }
    }

    /// After the last round of a match, it is the first of a new one.
    pub fn next_round(&self) -> Self {
        let rounds_won = if self.champion().is_some() { [0; 2] } else { self.rounds_won };
        Self { rounds_won, ..Self::new(self.arena, self.allowance, self.limit, self.scoring) }
    }

    /// The ground that has been taken, in the colour that took it.
    pub fn ground(&self) -> Option<&Pattern> {
        self.surveyor.as_ref().map(|surveyor| &surveyor.ground.taken)
    }

    pub fn points(&self) -> [u64; 2] {
        match (&self.phase, self.scoring, &self.surveyor) {
            (Phase::SettingUp(_), ..) => [0; 2],
            (_, Scoring::Ground, Some(surveyor)) => surveyor.ground.scores(),
            _ => self.populations,
        }
    }

    /// Of the player whose turn it is.
    pub fn cells_left(&self) -> u64 {
        self.turn()
            .map_or(0, |player| self.allowance.saturating_sub(self.populations[player.index()]))
    }

    /// The edit that takes away the cells of the player whose turn it is.
    pub fn clearing(&self) -> Result<Vec<Cell>> {
        let own = self.turn()?.state();
        let cells = self.board.cells().filter(|cell| cell.state == own);
        Ok(cells.map(|cell| Cell { state: 0, ..cell }).collect())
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
    pub fn end_turn(&mut self, grid: Grid) -> Result<()> {
        let player = self.turn()?;
        if self.populations[player.index()] == 0 {
            return Err(Error::Invalid("Set up at least one cell first.".into()));
        }
        self.earlier.clear();
        match player {
            Player::One => self.phase = Phase::SettingUp(Player::Two),
            Player::Two => {
                self.begin_battle(&Setup::new(Rule::IMMIGRATION, grid, self.board.clone()))?
            }
        }
        Ok(())
    }

    pub fn begin_battle(&mut self, setup: &Setup) -> Result<()> {
        if self.scoring == Scoring::Ground {
            self.surveyor = Some(Surveyor {
                engine: ReferenceEngine::new(setup)?,
                ground: Ground::new(self.arena),
            });
        }
        self.phase = Phase::Battle(Referee::new(self.limit));
        Ok(())
    }

    /// Takes the census of each generation in turn, and gives the verdict when it falls. Those that
    /// it has seen already are passed over.
    pub fn count(&mut self, generation: u64, census: Census) -> Result<Option<Verdict>> {
        if generation == 0 {
            self.opening = Some(census);
        }
        let Phase::Battle(referee) = &mut self.phase else { return Ok(None) };
        let mut judge = |referee: &mut Referee, census: Census| -> Result<_> {
            let ground =
                self.surveyor.as_mut().map(|it| it.go_to(referee.generation())).transpose()?;
            Ok(referee.judge_by(ground.unwrap_or(census.scores()), &census))
        };
        let mut verdict = None;
        if let Some(opening) = self.opening.filter(|_| (generation, referee.generation()) == (1, 0))
        {
            verdict = judge(referee, opening)?;
        }
        if generation == referee.generation() && generation > 0 && verdict.is_none() {
            self.populations = census.scores();
            verdict = judge(referee, census)?;
        }
        let Some(verdict) = verdict else { return Ok(None) };
        (self.phase, self.populations) = (Phase::Over(verdict), verdict.populations);
        verdict.winner().into_iter().for_each(|player| self.rounds_won[player.index()] += 1);
        Ok(Some(verdict))
    }

    /// Gives the board that it replaces.
    fn set_board(&mut self, board: Pattern) -> Pattern {
        self.populations = Census::of(board.cells()).scores();
        std::mem::replace(&mut self.board, board)
    }
}

#[cfg(test)]
mod tests {
    use lifesoup_engine::CpuEngine;
    use lifesoup_life::{
        Point,
        catalogue::ENTRIES,
        testing::{named, size},
    };

    use super::*;
    use crate::duel::{ALLOWANCE, ARENA};

    #[test]
    fn players_take_turns_within_their_halves_and_allowances() {
        let arena = size(40, 20);
        let mut game = Game::new(arena, 7, 500, Scoring::Population);
        let place = |game: &mut Game, name, x| {
            let state = game.turn()?.state();
            let edit: Vec<_> =
                named(name).moved(x, 0).cells().map(|cell| Cell { state, ..cell }).collect();
            game.edit(&edit, false)
        };
        assert!(game.end_turn(Grid::Dead(arena)).is_err());
        assert!(place(&mut game, "block", -1).is_err());
        assert!(place(&mut game, "block", -15).is_ok());
        assert!(place(&mut game, "block", -10).is_err());
        game.undo().unwrap();
        assert!(place(&mut game, "block", -10).is_ok());
        game.end_turn(Grid::Dead(arena)).unwrap();
        assert!(game.undo().is_err());
        assert!(place(&mut game, "blinker", -15).is_err());
        assert!(place(&mut game, "blinker", 10).is_ok());
        game.end_turn(Grid::Dead(arena)).unwrap();
        assert!(place(&mut game, "blinker", 15).is_err());

        let setup = Setup::new(Rule::IMMIGRATION, Grid::Dead(arena), game.board.clone());
        // The second run is a replay after a lost device.
        for generations in [2, 6] {
            let mut engine = ReferenceEngine::new(&setup).unwrap();
            for generation in 0..generations {
                game.count(generation, engine.census().unwrap()).unwrap();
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
        let mut game = Game {
            phase: Phase::SettingUp(player),
            ..Game::new(arena, ALLOWANCE, 1, Scoring::Ground)
        };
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

    fn winner_of(armies: [&Pattern; 2]) -> Option<Player> {
        let cells = Pattern::of(armies.into_iter().flat_map(Pattern::cells));
        let setup = Setup::new(Rule::IMMIGRATION, Grid::Dead(ARENA), cells);
        let mut game = Game::new(ARENA, ALLOWANCE, crate::duel::LIMIT, Scoring::Ground);
        game.begin_battle(&setup).unwrap();
        let mut engine = ReferenceEngine::new(&setup).unwrap();
        loop {
            if let Some(verdict) =
                game.count(engine.generation(), engine.census().unwrap()).unwrap()
            {
                return verdict.winner();
            }
            engine.step(1).unwrap();
        }
    }

    #[test]
    fn ten_blocks_hardly_ever_win_and_the_computer_beats_most_armies() {
        let block = |n: i64| named("block").moved(-20 + n % 2 * 4, -11 + n / 2 * 5);
        let blocks = Pattern::of((0..10).flat_map(|n| Vec::from_iter(block(n).cells())));
        let mut random = fastrand::Rng::with_seed(2);
        let winners = Vec::from_iter(
            (0..40).map(|_| winner_of([&blocks, &random_army(Player::Two, ARENA, &mut random)])),
        );
        let [won, lost] = [Player::One, Player::Two]
            .map(|it| winners.iter().filter(|&&winner| winner == Some(it)).count());
        assert!(won <= 2 && lost >= 20, "{won} won, {lost} lost");

        let gpu = lifesoup_gpu::testing::gpu();
        let game = Game::new(ARENA, ALLOWANCE, crate::duel::LIMIT, Scoring::Ground);
        let mut computer = crate::duel::computer::Computer::new(&game, 1);
        while computer.is_thinking() {
            gpu.submit_slice(|slice| computer.think(gpu, slice.encoder))
                .and_then(|()| gpu.wait())
                .unwrap();
            gpu.wait_for_compilers();
        }
        let army = computer.army().unwrap();
        assert!(
            army.population() <= ALLOWANCE
                && Player::Two.half(ARENA).encloses(army.bounds().unwrap())
        );
        let beats = |other: &Pattern| winner_of([other, &army]) == Some(Player::Two);
        let wins = (0..40).filter(|_| beats(&random_army(Player::One, ARENA, &mut random))).count();
        assert!(beats(&blocks) && wins >= 28, "{wins} of 40");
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
