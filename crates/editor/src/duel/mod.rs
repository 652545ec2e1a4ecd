//! The duel: Life for two.

mod computer;
mod game;
mod score_file;
mod scoreboard;

use std::path::PathBuf;

use lifesoup_base::{Error, Result};
use lifesoup_engine::gpu::TuningCache;
use lifesoup_gpu::Gpu;
use lifesoup_life::{Cell, Pattern, Point, Setup, Size, Soup, Turn, duel::Player};
use lifesoup_mode::{Canvas, Frame, Input, Mode, Request};
use lifesoup_simulation::{Command, Counting, Event, Laws, Options, Speed};

pub use self::game::{Game, Scoring};
use self::{computer::Computer, game::Phase, score_file::Score, scoreboard::Scoreboard};
use crate::{
    Editor, Opening, Role,
    action::{
        Action, Drawing, DuelAction, Opponent, TimeAction, Tool, ToolAction, WindowAction,
        WorldAction,
    },
    widgets::model::{ModeExtras, Room},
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
    /// None until it has been chosen.
    opponent: Option<Opponent>,
    computer: Option<Computer>,
    /// What a battle begins at, however fast the last one ended.
    speed: Speed,
    score_file: Option<PathBuf>,
    /// Whether the last key was an Esc that was answered with a question.
    has_asked_to_leave: bool,
    /// Whether the user has asked to read the goal again.
    shows_goal: bool,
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
        let begun = if is_set_up { game.begin_battle(&opening.setup) } else { Ok(()) };
        // With no keyframes, a recovery shows the referee every generation again.
        let options = Options {
            counting: Counting::EveryGeneration,
            ..Options::without_history(tuning_cache)
        };
        let opening = Opening { paused: opening.paused || !is_set_up, ..opening };
        let mut editor = Editor::new(canvas, opening, options, Role::Duel);
        editor.context.output.report(begun);
        let mut duel = Self {
            speed: editor.context.simulation().pacer.speed,
            editor,
            game,
            opponent: is_set_up.then_some(Opponent::Person),
            computer: None,
            score_file: None,
            has_asked_to_leave: false,
            shows_goal: false,
            ink: None,
        };
        duel.hand_out_tool();
        duel
    }

    /// It carries on with the match in that file, if there is one.
    pub fn keeping_score_in(mut self, file: Option<PathBuf>) -> Self {
        if let Some(Score { opponent, rounds_won }) = file.as_deref().and_then(score_file::load) {
            self.game.rounds_won = rounds_won;
            self.choose(opponent);
        }
        Self { score_file: file, ..self }
    }

    fn keep_score(&self) {
        let rounds_won = self.game.rounds_won;
        let is_under_way = rounds_won != [0; 2] && self.game.champion().is_none();
        let score =
            self.opponent.filter(|_| is_under_way).map(|opponent| Score { opponent, rounds_won });
        self.score_file.iter().for_each(|file| score_file::store(file, score));
    }

    fn choose(&mut self, opponent: Opponent) {
        self.opponent = Some(opponent);
        self.computer =
            (opponent == Opponent::Computer).then(|| Computer::new(&self.game, Soup::draw_seed()));
    }

    fn is_the_computers_turn(&self) -> bool {
        self.computer.is_some() && matches!(self.game.phase, Phase::SettingUp(Player::Two))
    }

    fn end_turn(&mut self) -> Result<()> {
        if self.opponent.is_none() {
            let notice = self.editor.context.output.say("First choose whom you play.");
            notice.offer("The computer", DuelAction::Begin(Opponent::Computer));
            return Ok(());
        }
        self.game.end_turn(self.editor.context.grid())?;
        self.begin_phase();
        Ok(())
    }

    fn let_the_computer_play(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let Some(computer) = &mut self.computer else { return Ok(()) };
        computer.think(self.editor.context.simulation().gpu(), encoder)?;
        match computer.army().filter(|_| self.is_the_computers_turn()) {
            Some(army) => {
                self.game.edit(&Vec::from_iter(army.cells()), false).and_then(|()| self.end_turn())
            }
            None => Ok(()),
        }
    }

    fn is_under_way(&self) -> bool {
        let has_begun = self.game.rounds_won != [0; 2] || self.game.board.population() > 0;
        has_begun && self.game.champion().is_none()
    }

    /// Esc ends a match that has begun only when it is pressed twice.
    fn escape(&mut self, has_asked: bool) {
        let leave: Action = if lifesoup_mode::IS_PAGE {
            DuelAction::NewMatch.into()
        } else {
            WindowAction::Quit.into()
        };
        if self.editor.escape() || std::mem::take(&mut self.shows_goal) {
        } else if self.is_under_way() && !has_asked {
            self.has_asked_to_leave = true;
            self.editor
                .context
                .output
                .tell("End this match? Esc again ends it.")
                .offer("End it", leave);
        } else {
            self.act_on_all([leave]);
        }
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
        use TimeAction::*;
        use WorldAction::*;
        let has_asked = std::mem::take(&mut self.has_asked_to_leave)
            && self.editor.context.output.notice().is_some();
        match (action, &self.game.phase) {
            (Action::Window(WindowAction::Escape), _) => self.escape(has_asked),
            (Action::Duel(DuelAction::Begin(opponent)), _) => self.choose(opponent),
            (Action::Duel(DuelAction::ToggleGoal), _) => self.shows_goal ^= true,
            (Action::Duel(DuelAction::ToTheEnd), _) => {
                self.editor.context.document.set_paused(false);
                self.editor.act(SetSpeed(Speed::Max));
            }
            (Action::Duel(DuelAction::AskForNewMatch), _) if self.is_under_way() => self
                .editor
                .context
                .output
                .say("End this match?")
                .offer("End it", DuelAction::NewMatch),
            (Action::Duel(DuelAction::NewMatch | DuelAction::AskForNewMatch), _) => {
                self.game = self.game.next_round();
                (self.game.rounds_won, self.opponent, self.computer) = ([0; 2], None, None);
                self.keep_score();
                self.begin_phase();
            }
            (Action::World(_) | Action::Time(TogglePause), _) if self.is_the_computers_turn() => {}
            (Action::World(Draw(drawing)), _) => self.draw(drawing)?,
            (Action::Time(TogglePause), Phase::SettingUp(_)) => self.end_turn()?,
            (
                Action::Time(TogglePause) | Action::World(Restart | Reseed | Clear | Delete),
                Phase::Over(_),
            ) => {
                self.game = self.game.next_round();
                self.opponent.into_iter().for_each(|opponent| self.choose(opponent));
                self.begin_phase();
            }
            (Action::World(Restart | Reseed | Clear | Delete), Phase::Battle(_)) => {
                return Err(Error::Invalid("A battle is fought to its end.".into()));
            }
            (Action::World(Restart | Reseed | Clear | Delete), _) => {
                self.edit(self.game.clearing()?, false)?
            }
            (action @ Action::Tool(ToolAction::Click), _) => {
                self.editor.act(action).map_or(Ok(()), |drawn| self.act(drawn.into()))?
            }
            (Action::Time(Step), Phase::SettingUp(_) | Phase::Over(_)) => {}
            (Action::World(Undo), _) => {
                self.editor.tools.note_undo_or_redo();
                self.game.undo()?;
                self.editor.context.document.send(Command::Undo);
            }
            (action, _) if !action.is_allowed_in_a_duel() => {
                return Err(Error::Invalid("Not during a duel.".into()));
            }
            (action, _) => _ = self.editor.act(action),
        }
        Ok(())
    }

    /// Until the battle, the world has only the cells of the player whose turn it is.
    fn begin_phase(&mut self) {
        self.shows_goal = false;
        let is_battle = self.game.turn().is_err();
        let cells = if is_battle { self.game.board.clone() } else { Pattern::default() };
        let document = &mut self.editor.context.document;
        let Laws { rule, grid, .. } = document.simulation().laws();
        document.send(Command::Start(Setup::new(rule, grid, cells)));
        document.set_counting(Counting::EveryGeneration);
        document.set_paused(!is_battle);
        match document.simulation().pacer.speed {
            Speed::Max => document.set_speed(self.speed),
            chosen => self.speed = chosen,
        }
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
        self.let_the_computer_play(frame.encoder)?;
        for event in self.editor.advance(&mut frame)? {
            if let Event::Counted { generation, census } = event
                && let Some(verdict) = self.game.count(generation, census)?
            {
                self.keep_score();
                // The world has run on while the censuses were on their way.
                self.editor.context.document.set_counting(Counting::NowAndThen);
                self.editor.context.document.pause_and(Command::GoTo(verdict.generation));
            }
        }
        self.editor.draw(frame)
    }

    fn interface(&mut self, context: &egui::Context) {
        let stamp = self.game.turn().ok().map(lifesoup_mode::ui::colour_of);
        let area = Player::One.half(self.game.arena);
        let extras = ModeExtras {
            stamp,
            recipe: None,
            room: Some(Room { area, cells: self.game.cells_left() }),
        };
        let scoreboard = Scoreboard {
            game: &self.game,
            opponent: self.opponent,
            computer: self.computer.as_ref(),
            shows_goal: self.shows_goal,
        };
        let actions = self.editor.interface(context, extras, Some(&scoreboard));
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
        self.editor.is_animating() || self.computer.as_ref().is_some_and(Computer::is_thinking)
    }

    fn recover(&mut self, gpu: &Gpu) -> String {
        self.computer.iter_mut().for_each(Computer::recover);
        self.editor.recover(gpu)
    }

    fn finish(&mut self) -> Result<Vec<String>> {
        self.editor.finish()
    }
}
