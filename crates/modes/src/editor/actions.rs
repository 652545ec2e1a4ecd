//! Everything that a key or the panel can ask for.

use std::path::PathBuf;

use lifesoup_base::Result;
use lifesoup_life::{Grid, Pattern, Rect, Rule, Soup, Turn};
use lifesoup_render::Theme;
use lifesoup_simulation::{Command, Speed};

use super::{Editor, Tool, prompt::Question, selection::SelectionAction};
use crate::Request;

/// What is saved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    World,
    Selection,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Quit,
    /// Closes the foremost thing that is open, or quits.
    Escape,
    Cancel,
    ToggleFullscreen,
    Copy,
    Paste,
    TogglePause,
    Step,
    SetStepSize(u32),
    Faster,
    Slower,
    SetSpeed(Speed),
    ZoomBy(f64),
    ActualSize,
    /// In eighths of the screen.
    Pan([f64; 2]),
    Fit,
    ToggleFollow,
    ToggleMinimap,
    NextTheme,
    SetTheme(Theme),
    /// By so many notches.
    ScaleInterface(i32),
    TogglePanel,
    ToggleHelp,
    ToggleStamps,
    /// Takes it, or if it is in hand, puts it away.
    ToggleTool(Tool),
    TakeStamp(Pattern),
    /// The stamp, or else the selection.
    Turn(Turn),
    /// To the world's own file, or to a new one.
    Save,
    AskToSave(Scope),
    SaveAs(PathBuf, Scope),
    Screenshot,

    // Each mode gives these a meaning of its own.
    Undo,
    Restart,
    Clear,
    /// The selection, or else everything.
    Delete,
    Reseed,

    // Only the sandbox allows these.
    StepBack,
    ToggleLesson,
    AskForGeneration,
    GoTo(u64),
    Redo,
    Seed(Soup),
    SetRule(Rule),
    SetGrid(Grid),
    ToggleWeather,
    ToggleTour,
    Selection(SelectionAction),
    FillSelection,
    AskToOpen,
    Open(PathBuf),
    /// So many files on in the folder.
    OpenNeighbour(isize),
    DiscardDraft(PathBuf),
    DismissOffer,
    ToggleNotes,
    ToggleGallery,
    CountObjects(Rect),
    /// Kinds are numbered from the rarest.
    FlyToFind(usize),
    CopyFind(usize),
}

impl Action {
    /// Whether it moves the view or is meant for a place, so that a tour would get in its way.
    pub fn takes_the_controls(&self) -> bool {
        use Action::*;
        matches!(
            self,
            ZoomBy(_)
                | ActualSize
                | Pan(_)
                | Fit
                | ToggleFollow
                | ToggleTool(_)
                | TakeStamp(_)
                | Paste
                | Clear
                | Selection(_)
                | FlyToFind(_)
                | Open(_)
        )
    }

    pub fn is_for_the_sandbox(&self) -> bool {
        use Action::*;
        matches!(
            self,
            StepBack
                | ToggleLesson
                | AskForGeneration
                | GoTo(_)
                | Redo
                | Seed(_)
                | SetRule(_)
                | SetGrid(_)
                | ToggleWeather
                | ToggleTour
                | ToggleTool(Tool::Select)
                | Selection(_)
                | FillSelection
                | AskToSave(Scope::Selection)
                | AskToOpen
                | Open(_)
                | OpenNeighbour(_)
                | ToggleNotes
                | ToggleGallery
        )
    }
}

impl Editor {
    /// Carries out an action that needs nothing of the mode's.
    pub fn act(&mut self, action: Action) {
        let outcome = self.try_to(action);
        self.report(outcome);
    }

    fn try_to(&mut self, action: Action) -> Result<()> {
        let (grid, speed) = (self.simulation().laws().grid, self.simulation().pacer.speed);
        let (middle, goal) = (self.glide.camera.middle(), self.glide.goal());
        match action {
            Action::Escape => self.escape(),
            Action::Quit => self.requests.push(Request::Quit),
            Action::Cancel => self.cancel(),
            Action::ToggleFullscreen => self.requests.push(Request::ToggleFullscreen),
            Action::Copy => self.copy(),
            Action::Paste => self.requests.push(Request::Paste),
            Action::TogglePause => {
                let pacer = &mut self.simulation_mut().pacer;
                pacer.set_paused(!pacer.paused);
            }
            Action::Step if self.has_lesson() => self.step_lesson(),
            Action::StepBack if self.has_lesson() => self.step_lesson_back(),
            Action::Step => self.pause_and(Command::Step(self.step_size.into())),
            Action::StepBack => self.pause_and(Command::Step(-i64::from(self.step_size))),
            Action::ToggleLesson => self.toggle_lesson(),
            Action::AskForGeneration => self.prompt.ask(Question::Generation),
            Action::SetStepSize(generations) => self.step_size = generations,
            Action::Faster => self.act(Action::SetSpeed(speed.faster())),
            Action::Slower => self.act(Action::SetSpeed(speed.slower())),
            Action::SetSpeed(speed) => {
                self.simulation_mut().pacer.speed = speed;
                self.paces_by_zoom = false;
                self.say(format!("Speed: {speed}"));
            }
            Action::ZoomBy(factor) => self.glide.zoom_by(factor, middle, grid),
            Action::ActualSize => self.glide.zoom_by(1.0 / goal.zoom, middle, grid),
            Action::Pan(direction) => {
                self.framing.stop_following();
                self.glide.slide_by([0, 1].map(|i| (-direction[i] * middle[i] / 4.0).round()));
            }
            Action::Fit => self.fit(),
            Action::ToggleFollow => self.toggle_following(),
            Action::ToggleMinimap => {
                self.minimap.is_off = !self.minimap.is_off;
                self.say(match self.minimap.is_off {
                    true => "The minimap is off.",
                    false => "The minimap shows whenever much is off the screen.",
                });
            }
            Action::ToggleTour => self.toggle_tour(),
            Action::ToggleGallery => self.toggle_gallery()?,
            Action::CountObjects(area) => self.count_objects(area)?,
            Action::FlyToFind(number) => self.fly_to_find(number),
            Action::CopyFind(number) => self.copy_find(number)?,
            Action::NextTheme => self.act(Action::SetTheme(self.theme.next())),
            Action::SetTheme(theme) => {
                self.theme = theme;
                self.say(format!("Theme: {}", theme.name()));
            }
            Action::ScaleInterface(notches) => {
                self.memory.scale_interface(notches);
                self.say(format!("Interface: {:.0}%", 100.0 * self.memory.interface_scale()));
            }
            Action::TogglePanel => self.shows_panel = !self.shows_panel,
            Action::ToggleHelp => self.shows_help = !self.shows_help,
            Action::ToggleNotes => self.toggle_notes(),
            Action::ToggleStamps => self.stamps.toggle(),
            Action::ToggleTool(tool) => self.toggle_tool(tool),
            Action::TakeStamp(cells) => self.take_stamp(cells)?,
            Action::Turn(turn) => match &mut self.pointer.tool {
                Tool::Stamp(cells) => *cells = cells.mapped(|at| turn.apply(at)),
                _ => self.turn_selection(turn)?,
            },
            Action::Selection(action) => self.act_on_selection(action)?,
            Action::AskToOpen => self.ask_to_open(),
            Action::Open(path) => self.open(path),
            Action::OpenNeighbour(step) => self.open_neighbour(step)?,
            Action::Save => self.save(),
            Action::AskToSave(scope) => self.ask_to_save(scope)?,
            Action::SaveAs(path, scope) => self.save_as_typed(path, scope)?,
            Action::DiscardDraft(path) => self.autosave.discard(&path),
            Action::DismissOffer => self.autosave.dismiss_offer(),
            Action::Screenshot => self.ask_for_screenshot(),
            own => unreachable!("each mode deals with {own:?} itself"),
        }
        Ok(())
    }

    fn escape(&mut self) {
        use std::mem::take;
        let was_in_front = take(&mut self.shows_help)
            || self.prompt.close()
            || self.stamps.close()
            || take(&mut self.shows_notes)
            || self.pointer.put_stamp_away();
        if !was_in_front && self.can_cancel() {
            return self.cancel();
        }
        let has_closed_something = was_in_front
            || self.gallery.close()
            || self.deselect() | self.pointer.put_tool_away()
            || take(&mut self.shows_panel);
        if !has_closed_something {
            self.requests.push(Request::Quit);
        }
    }
}
