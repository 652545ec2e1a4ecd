//! What the sandbox and the duel share. Input becomes an [`Action`], and each action goes to one part:
//!
//! ```text
//! keys, widgets ─► Action ─► tools, playback ─► view ─► document
//! ```
//!
//! A part may use those to its right, and its state is private. Widgets only read.

pub mod action;
mod context;
mod document;
mod keys;
mod opening;
mod output;
mod playback;
mod tools;
mod view;
pub mod widgets;

use std::time::Duration;

use lifesoup_base::Result;
use lifesoup_gpu::Gpu;
use lifesoup_simulation::{Command, Event, Options, Pacer, Simulation, Speed};

use self::{
    action::{Action, FileAction, Tool, ToolAction, WindowAction, WorldAction},
    document::{Document, Pasted},
    output::Output,
    playback::Playback,
    tools::Tools,
    view::View,
    widgets::{
        Widgets,
        controls::Actions,
        model::{ModeExtras, Model},
    },
};
pub use self::{
    context::Context,
    document::Share,
    opening::{Opening, Role},
};
use crate::{Canvas, Frame, Input, Request};

/// Input waits no longer than this for work that it may depend on.
const LONGEST_HOLD: Duration = Duration::from_secs(2);

pub struct Editor {
    pub context: Context,
    pub tools: Tools,
    playback: Playback,
    widgets: Widgets,
}

impl Editor {
    pub fn new(canvas: Canvas, opening: Opening, options: Options, role: Role) -> Self {
        let usual_speed =
            Speed::PerSecond(if view::is_small(&opening.setup) { 15.0 } else { 60.0 });
        let pacer = Pacer::new(opening.speed.unwrap_or(usual_speed), opening.paused);
        let view = View::new(canvas, &opening);
        let simulation = Simulation::new(canvas.gpu, opening.setup, pacer, options);
        let mut document = Document::new(simulation, opening.data_folder.as_deref(), role);
        opening.generation.inspect(|&generation| document.send(Command::GoTo(generation)));
        let mut editor = Self {
            context: Context { document, view, output: Output::default() },
            tools: Tools::new(role),
            playback: Playback::new(),
            widgets: Widgets::default(),
        };
        if opening.with_tools {
            editor.act(WindowAction::TogglePanel);
            editor.act(ToolAction::ToggleTool(Tool::Pencil));
        }
        editor
    }

    /// Gives the actions that an input asks for, in order.
    pub fn input(&mut self, input: Input) -> Vec<Action> {
        self.context.view.note_input();
        let by_pointer = self.tools.input(&input, &mut self.context);
        let Context { document, view, output } = &mut self.context;
        let mut action = output.report(by_pointer).flatten();
        match input {
            // A line is taken once a frame, however often the pointer moves.
            Input::PointerMoved(_) => return Vec::new(),
            Input::Key(press) => {
                action = keys::action_for(&press).inspect(|_| output.dismiss_error())
            }
            Input::Dropped(path) => action = Some(FileAction::Open(path).into()),
            Input::Answered(answer) => action = document.answer(answer),
            Input::Pasted(text) => document.paste(text),
            Input::Copied { has_worked } => {
                let confirmed = document.confirm_copy(has_worked, output);
                output.report(confirmed);
            }
            Input::Placed { scale_factor, is_fullscreen } => {
                view.control.scale_factor = scale_factor;
                view.set_fullscreen(is_fullscreen);
            }
            _ => {}
        }
        // The line so far comes first: it may belong to the stroke before.
        self.tools.take_line().into_iter().chain(action).collect()
    }

    /// Carries an action out, or gives it back if it is for the mode to decide.
    pub fn act(&mut self, action: impl Into<Action>) -> Option<WorldAction> {
        let (action, Self { context, tools, playback, widgets }) = (action.into(), &mut *self);
        if action.takes_the_controls() {
            context.take_controls();
        }
        if matches!(action, Action::Tool(ToolAction::TakeStamp(_))) {
            widgets.stamps.close();
        }
        let mut outcome = Ok(());
        match action {
            Action::World(action) => return Some(action),
            Action::Time(action) => playback.act(action, context),
            Action::File(action) => {
                outcome =
                    context.document.act(action, tools.selection.selected(), &mut context.output)
            }
            Action::View(action) => {
                context.view.act(action, &mut context.document, &mut context.output)
            }
            Action::Tool(action) => outcome = tools.act(action, context),
            Action::Selection(action) => outcome = tools.act_on_selection(action, context),
            Action::Census(action) => outcome = tools.act_on_census(action, context),
            Action::Window(action) => self.act_on_window(action),
        }
        self.context.output.report(outcome);
        None
    }

    fn act_on_window(&mut self, action: WindowAction) {
        let Self { context: Context { document, output, .. }, widgets, tools, .. } = self;
        match action {
            WindowAction::Quit => output.request(Request::Quit),
            WindowAction::Escape => {
                if widgets.close_foremost() || tools.put_stamp_away() {
                } else if document.can_cancel() {
                    document.cancel(output);
                } else if !tools.close_foremost() && !std::mem::take(&mut widgets.shows_panel) {
                    output.request(Request::Quit);
                }
            }
            WindowAction::Cancel => document.cancel(output),
            WindowAction::ToggleFullscreen => output.request(Request::ToggleFullscreen),
            WindowAction::ScaleInterface(notches) => {
                document.scale_interface(notches);
                output.say(format!(
                    "Interface: {:.0}%",
                    100.0 * document.preferences().interface_scale()
                ));
            }
            WindowAction::TogglePanel => widgets.shows_panel = !widgets.shows_panel,
            WindowAction::ToggleHelp => widgets.shows_help = !widgets.shows_help,
            WindowAction::ToggleStamps => widgets.stamps.toggle(),
            WindowAction::ToggleNotes if document.simulation().notes().is_empty() => {
                output.say("This pattern has no name or comments.")
            }
            WindowAction::ToggleNotes => widgets.shows_notes = !widgets.shows_notes,
            WindowAction::Prompt(question) => widgets.prompt.ask(question),
        }
    }

    /// Moves the world on, and gives what has happened to it.
    pub fn advance(&mut self, frame: &mut Frame) -> Result<Vec<Event>> {
        let Context { document, view, output } = &mut self.context;
        view.take_screenshot(frame, document.simulation().gpu(), output);
        let changes = document.advance(frame, self.tools.pointer.is_held(), output)?;
        if changes.has_opened {
            view.control.frame_opening(document.simulation().start(), None);
        }
        if let Some(Pasted { cells, warnings }) = changes.pasted {
            self.act(ToolAction::TakeStamp(cells));
            if !warnings.is_empty() && matches!(self.tools.pointer.tool(), Tool::Stamp(_)) {
                self.context
                    .output
                    .say(format!("Click to stamp.\nWarning: {}", warnings.join("\nWarning: ")));
            }
        }
        let updated = self.tools.update(&changes.events, &mut self.context);
        self.context.output.report(updated);
        Ok(changes.events)
    }

    pub fn draw(&mut self, mut frame: Frame) -> Result<()> {
        let Context { document, view, .. } = &mut self.context;
        view.draw(&mut frame, document, self.playback.marks(document.simulation()))?;
        self.tools.inspect(frame.encoder, &mut self.context)
    }

    /// Lays out the mode's `own` widgets and the editor's, and gives what the user asks for with them.
    pub fn interface(
        &mut self,
        ui: &egui::Context,
        extras: ModeExtras,
        own: impl FnOnce(&Model, &mut Actions),
    ) -> Vec<Action> {
        let Self { context, tools, playback, widgets } = self;
        let (model, mut actions) = (Model { context, tools, playback, extras }, Actions::new());
        own(&model, &mut actions);
        let layout = widgets.show(ui, &model, &mut actions);
        context.view.set_layout(layout);
        actions.into_iter().filter_map(|action| context.output.report(action)).collect()
    }

    /// Whether the next input may depend on work that is under way.
    pub fn holds_input(&self) -> bool {
        let is_waiting = self.context.document.holds_input() || self.tools.selection.is_shrinking();
        is_waiting && self.context.view.time_since_input() < LONGEST_HOLD
            || self.widgets.holds_input()
    }

    pub fn is_animating(&self) -> bool {
        let Context { document, view, .. } = &self.context;
        document.needs_frames() || view.needs_frames() || self.tools.needs_frames()
    }

    pub fn recover(&mut self, gpu: &Gpu) -> String {
        let Context { document, view, output } = &mut self.context;
        document.recover(gpu);
        view.recover(gpu);
        self.tools.recover();
        let generation = document.simulation().generation();
        let text = format!(
            "The GPU was lost and has been reopened; carrying on from generation {generation}."
        );
        output.say(text.clone());
        text
    }

    /// Waits for whatever is being written, and gives what to tell the user.
    pub fn finish(&mut self) -> Result<Vec<String>> {
        let Context { document, view, output } = &mut self.context;
        let notes = document.finish(output)?;
        view.finish(document.simulation().gpu()).map(|()| notes)
    }

    /// The window's title, which ends in `state`.
    pub fn title(&self, state: &str) -> String {
        let laws = self.context.simulation().laws();
        format!("lifesoup - {} - {} - {state}", laws.rule, laws.grid)
    }

    /// Whether the world runs or where it stands, for the title.
    pub fn state(&self) -> String {
        let simulation = self.context.simulation();
        let paused = format!("paused at generation {}", simulation.generation());
        match simulation.vitals().census {
            _ if !simulation.pacer.paused && self.context.view.is_touring() => "on tour".into(),
            _ if !simulation.pacer.paused && self.context.view.paces_by_zoom() => {
                "speed by zoom".into()
            }
            _ if !simulation.pacer.paused => format!("speed {}", simulation.pacer.speed),
            _ if !simulation.has_arrived() => {
                format!("going to generation {}", simulation.generation())
            }
            Some(census) if simulation.is_counted() => {
                format!("{paused}, population {}", census.population)
            }
            _ => paused,
        }
    }
}
