//! The duel: Life for two.

mod game;
mod scoreboard;

pub use self::game::Game;
use lifesoup_base::{Error, Result};
use lifesoup_engine::gpu::Winners;
use lifesoup_gpu::Gpu;
use lifesoup_life::{Cell, Pattern, Point, Setup, Size, Turn, duel::Player};
use lifesoup_simulation::{Command, Counting, Event, Laws, Options, Speed};

use self::game::Phase;
use super::{
    Canvas, Frame, Input, Mode, Opening, Request,
    editor::{Action, Drawing, Editor, Tool, Wish, hud},
};

/// For setting up by hand. It is so small that most armies meet.
pub const ARENA: Size = Size { width: 40, height: 24 };
pub const ALLOWANCE: u64 = 40;

/// The generation at which a round is decided on points.
pub const LIMIT: u64 = 1000;

/// Slow enough to see who hits whom.
pub const SPEED: Speed = Speed::PerSecond(12.0);

pub struct Duel {
    editor: Editor,
    game: Game,
    /// The state that the present stroke draws in; none if its first cell was refused.
    ink: Option<u8>,
}

impl Duel {
    pub fn new(canvas: Canvas, opening: Opening, mut game: Game, winners: Winners) -> Self {
        // If the cells came from files, there is nothing to set up.
        let is_set_up = opening.setup.bounds().is_some();
        if is_set_up {
            game.begin_battle();
        }
        // With no keyframes, a recovery shows the referee every generation again.
        let options = Options { counting: Counting::EveryGeneration, ..Options::frugal(winners) };
        let opening = Opening { paused: opening.paused || !is_set_up, ..opening };
        let editor = Editor::new(canvas, opening, options);
        let mut duel = Self { editor, game, ink: None };
        duel.hand_out_tool();
        duel
    }

    fn hand_out_tool(&mut self) {
        let tool = if self.game.turn().is_ok() { Tool::Pencil } else { Tool::Hand };
        self.editor.pointer.hand_out(tool);
        // The ships of the library fly to the right.
        self.editor.pointer.facing =
            matches!(self.game.turn(), Ok(Player::Two)).then_some(Turn::LeftToRight);
    }

    fn grant(&mut self, wish: Wish) {
        let outcome = match wish {
            Wish::Act(action) => self.act(action),
            Wish::Draw(drawing) => self.draw(drawing),
        };
        self.editor.report(outcome);
    }

    fn draw(&mut self, drawing: Drawing) -> Result<()> {
        let own = self.game.turn()?.state();
        match drawing {
            Drawing::Begin(at) => {
                let state = if self.game.board.state(at) == 0 { own } else { 0 };
                self.ink = None;
                self.edit(vec![Cell { at, state }], false).map(|()| self.ink = Some(state))
            }
            // One by one, so that a stroke uses up the allowance and does not just fail.
            Drawing::Line(cells) => match self.ink {
                Some(state) => cells
                    .into_iter()
                    .try_for_each(|at: Point| self.edit(vec![Cell { at, state }], true)),
                None => Ok(()),
            },
            Drawing::Stamp(cells) => self
                .edit(cells.into_iter().map(|cell| Cell { state: own, ..cell }).collect(), false),
        }
    }

    fn edit(&mut self, cells: Vec<Cell>, continues: bool) -> Result<()> {
        self.game.edit(&cells, continues)?;
        self.editor.simulation_mut().send(Command::Edit { cells: cells.into(), continues });
        Ok(())
    }

    fn act(&mut self, action: Action) -> Result<()> {
        match (action, &self.game.phase) {
            (Action::TogglePause, Phase::SettingUp(_)) => {
                self.game.end_turn()?;
                self.begin_phase();
            }
            (Action::TogglePause, Phase::Over(_))
            | (Action::Restart | Action::Reseed | Action::Clear | Action::Delete, _) => {
                self.game = self.game.next_round();
                self.begin_phase();
            }
            (Action::Step, Phase::SettingUp(_) | Phase::Over(_)) => {}
            (Action::Undo, _) => {
                self.game.undo()?;
                self.editor.simulation_mut().send(Command::Undo);
            }
            (action, _) if action.is_for_the_sandbox() => {
                return Err(Error::Invalid("Not during a duel.".into()));
            }
            (action, _) => self.editor.act(action),
        }
        Ok(())
    }

    /// Until the battle, the world has only the cells of the player whose turn it is.
    fn begin_phase(&mut self) {
        let is_battle = self.game.turn().is_err();
        let cells = if is_battle { self.game.board.clone() } else { Pattern::default() };
        let simulation = self.editor.simulation_mut();
        let Laws { rule, grid, .. } = simulation.laws();
        simulation.send(Command::Start(Setup::new(rule, grid, cells)));
        simulation.set_counting(Counting::EveryGeneration);
        simulation.pacer.set_paused(!is_battle);
        self.hand_out_tool();
    }
}

impl Mode for Duel {
    fn input(&mut self, input: Input) {
        self.editor.input(input).into_iter().for_each(|wish| self.grant(wish));
    }

    fn record(&mut self, mut frame: Frame) -> Result<()> {
        self.editor.pointer.take_line().into_iter().for_each(|line| self.grant(Wish::Draw(line)));
        self.editor.collect_chores();
        for event in self.editor.advance(&mut frame)? {
            if let Event::Counted { generation, census } = event
                && let Some(verdict) = self.game.count(generation, census)
            {
                // The world has run on while the censuses were on their way.
                self.editor.simulation_mut().set_counting(Counting::NowAndThen);
                self.editor.pause_and(Command::GoTo(verdict.generation));
            }
        }
        self.editor.draw(frame)
    }

    fn interface(&mut self, context: &egui::Context) {
        let accents = hud::Accents {
            news: String::new(),
            stamp: self.game.turn().ok().map(hud::colour_of),
            recipe: None,
            top: scoreboard::HEIGHT,
        };
        let mut requests = Vec::new();
        scoreboard::show(context, &self.editor, &self.game, &mut requests);
        requests.extend(self.editor.interface(context, accents));
        for request in requests {
            let outcome = request.and_then(|action| self.act(action));
            self.editor.report(outcome);
        }
    }

    fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.editor.requests)
    }

    fn holds_input(&self) -> bool {
        self.editor.holds_input()
    }

    fn title(&self) -> String {
        self.editor.title(&match &self.game.phase {
            Phase::SettingUp(player) => {
                format!(
                    "player {} sets up, population {}",
                    player.state(),
                    self.game.board.population()
                )
            }
            Phase::Battle(_) => self.editor.state(),
            Phase::Over(verdict) => verdict.to_string(),
        })
    }

    fn is_animating(&self) -> bool {
        self.editor.is_animating()
    }

    fn recover(&mut self, gpu: &Gpu) -> String {
        self.editor.recover(gpu)
    }

    fn finish(&mut self) -> Result<Vec<String>> {
        self.editor.finish()
    }
}
