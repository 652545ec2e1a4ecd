//! The duel: Life for two.

mod game;
mod scoreboard;

pub use self::game::Game;
use lifesoup_base::{Error, Result};
use lifesoup_engine::gpu::TuningCache;
use lifesoup_gpu::Gpu;
use lifesoup_life::{Cell, Pattern, Point, Setup, Size, Turn, duel::Player};
use lifesoup_simulation::{Command, Counting, Event, Laws, Options, Speed};

use self::game::Phase;
use super::{
    Canvas, Frame, Input, Mode, Opening, Request,
    editor::{
        Editor, Role,
        action::{Action, Drawing, TimeAction, Tool, WorldAction},
        widgets::model::ModeExtras,
    },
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
    pub fn new(
        canvas: Canvas,
        opening: Opening,
        mut game: Game,
        tuning_cache: TuningCache,
    ) -> Self {
        // If the cells came from files, there is nothing to set up.
        let is_set_up = opening.setup.bounds().is_some();
        if is_set_up {
            game.begin_battle();
        }
        // With no keyframes, a recovery shows the referee every generation again.
        let options =
            Options { counting: Counting::EveryGeneration, ..Options::frugal(tuning_cache) };
        let opening = Opening { paused: opening.paused || !is_set_up, ..opening };
        let editor = Editor::new(canvas, opening, options, Role::Duel);
        let mut duel = Self { editor, game, ink: None };
        duel.hand_out_tool();
        duel
    }

    fn hand_out_tool(&mut self) {
        let tool = if self.game.turn().is_ok() { Tool::Pencil } else { Tool::Hand };
        // The ships of the library fly to the right.
        let facing = matches!(self.game.turn(), Ok(Player::Two)).then_some(Turn::LeftToRight);
        self.editor.tools.hand_out(tool, facing);
    }

    fn act_on_all(&mut self, actions: impl IntoIterator<Item = Action>) {
        for action in actions {
            let outcome = self.act(action);
            self.editor.context.output.report(outcome);
        }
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
        self.editor.context.document.send(Command::Edit { cells: cells.into(), continues });
        Ok(())
    }

    fn act(&mut self, action: Action) -> Result<()> {
        use {TimeAction::*, WorldAction::*};
        match (action, &self.game.phase) {
            (Action::World(Draw(drawing)), _) => self.draw(drawing)?,
            (Action::Time(TogglePause), Phase::SettingUp(_)) => {
                self.game.end_turn()?;
                self.begin_phase();
            }
            (Action::Time(TogglePause), Phase::Over(_))
            | (Action::World(Restart | Reseed | Clear | Delete), _) => {
                self.game = self.game.next_round();
                self.begin_phase();
            }
            (Action::Time(Step), Phase::SettingUp(_) | Phase::Over(_)) => {}
            (Action::World(Undo), _) => {
                self.game.undo()?;
                self.editor.context.document.send(Command::Undo);
            }
            (action, _) if action.is_for_the_sandbox() => {
                return Err(Error::Invalid("Not during a duel.".into()));
            }
            (action, _) => _ = self.editor.act(action),
        }
        Ok(())
    }

    /// Until the battle, the world has only the cells of the player whose turn it is.
    fn begin_phase(&mut self) {
        let is_battle = self.game.turn().is_err();
        let cells = if is_battle { self.game.board.clone() } else { Pattern::default() };
        let document = &mut self.editor.context.document;
        let Laws { rule, grid, .. } = document.simulation().laws();
        document.send(Command::Start(Setup::new(rule, grid, cells)));
        document.set_counting(Counting::EveryGeneration);
        document.set_paused(!is_battle);
        self.hand_out_tool();
    }
}

impl Mode for Duel {
    fn input(&mut self, input: Input) {
        let actions = self.editor.input(input);
        self.act_on_all(actions);
    }

    fn record(&mut self, mut frame: Frame) -> Result<()> {
        let line = self.editor.tools.take_line();
        self.act_on_all(line);
        for event in self.editor.advance(&mut frame)? {
            if let Event::Counted { generation, census } = event
                && let Some(verdict) = self.game.count(generation, census)
            {
                // The world has run on while the censuses were on their way.
                self.editor.context.document.set_counting(Counting::NowAndThen);
                self.editor.context.document.pause_and(Command::GoTo(verdict.generation));
            }
        }
        self.editor.draw(frame)
    }

    fn interface(&mut self, context: &egui::Context) {
        let stamp = self.game.turn().ok().map(crate::ui::colour_of);
        let extras = ModeExtras { stamp, recipe: None, top: scoreboard::HEIGHT };
        let actions = self.editor.interface(context, extras, |model, actions| {
            scoreboard::show(context, model, &self.game, actions)
        });
        self.act_on_all(actions);
    }

    fn take_requests(&mut self) -> Vec<Request> {
        self.editor.context.output.take_requests()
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
