//! Everything that a key or the panel can ask for.

use std::path::PathBuf;

use super::{Editor, Tool};
use crate::{
    error::Result,
    life::{Grid, Pattern, Rule, Soup, Turn},
    modes::Request,
    render::Theme,
    simulation::{Command, Speed},
};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Quit,
    /// Calls off slow work; or closes the gallery; or quits.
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
    TogglePanel,
    ToggleHelp,
    TogglePencil,
    TakeStamp(Pattern),
    TurnStamp(Turn),
    /// Under a name of our own, if none is given.
    Save(Option<PathBuf>),
    Screenshot,

    // Each mode gives these a meaning of its own.
    Undo,
    Restart,
    Clear,
    Reseed,

    // Only the sandbox allows these.
    StepBack,
    AskForGeneration,
    GoTo(u64),
    Redo,
    Seed(Soup),
    SetRule(Rule),
    SetGrid(Grid),
    ToggleWeather,
    ToggleTour,
    Open(PathBuf),
    ToggleGallery,
    CountObjects,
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
                | TogglePencil
                | TakeStamp(_)
                | Paste
                | Clear
                | FlyToFind(_)
                | Open(_)
        )
    }

    pub fn is_for_the_sandbox(&self) -> bool {
        use Action::*;
        matches!(
            self,
            StepBack
                | AskForGeneration
                | GoTo(_)
                | Redo
                | Seed(_)
                | SetRule(_)
                | SetGrid(_)
                | ToggleWeather
                | ToggleTour
                | ToggleGallery
                | Open(_)
        )
    }
}

impl Editor {
    /// Carries out an action that means the same in every mode.
    pub fn act(&mut self, action: Action) {
        let outcome = self.try_to(action);
        self.report(outcome);
    }

    fn try_to(&mut self, action: Action) -> Result<()> {
        let (grid, speed) = (self.simulation().laws().grid, self.simulation().pacer.speed);
        let (middle, goal) = (self.glide.camera.middle(), self.glide.goal());
        match action {
            Action::Escape if self.can_cancel() => self.cancel(),
            Action::Escape if self.gallery.is_animating() => self.toggle_gallery()?,
            Action::Quit | Action::Escape => self.requests.push(Request::Quit),
            Action::Cancel => self.cancel(),
            Action::ToggleFullscreen => self.requests.push(Request::ToggleFullscreen),
            Action::Copy => self.copy()?,
            Action::Paste => self.requests.push(Request::Paste),
            Action::TogglePause => {
                let pacer = &mut self.simulation_mut().pacer;
                pacer.set_paused(!pacer.paused);
            }
            Action::Step => self.pause_and(Command::Step(self.step_size())),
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
                self.following = false;
                self.glide.slide_by([0, 1].map(|i| (-direction[i] * middle[i] / 4.0).round()));
            }
            Action::Fit => {
                let bounds = self.simulation().vitals().census.and_then(|census| census.bounds);
                self.glide.fly_to(goal.fitted(grid, bounds));
            }
            Action::ToggleFollow => {
                self.following = !self.following;
                self.say(if self.following {
                    "Following the pattern"
                } else {
                    "No longer following"
                });
            }
            Action::ToggleMinimap => {
                self.minimap.is_off = !self.minimap.is_off;
                self.say(match self.minimap.is_off {
                    true => "The minimap is off.",
                    false => "The minimap shows whenever much is off the screen.",
                });
            }
            Action::ToggleTour => self.toggle_tour(),
            Action::ToggleGallery => self.toggle_gallery()?,
            Action::CountObjects => self.count_objects()?,
            Action::FlyToFind(number) => self.fly_to_find(number),
            Action::CopyFind(number) => self.copy_find(number)?,
            Action::NextTheme => self.act(Action::SetTheme(self.theme.next())),
            Action::SetTheme(theme) => {
                self.theme = theme;
                self.say(format!("Theme: {}", theme.name()));
            }
            Action::TogglePanel => self.shows_panel = !self.shows_panel,
            Action::ToggleHelp => self.shows_help = !self.shows_help,
            Action::TogglePencil => {
                self.pointer.tool =
                    if self.pointer.tool == Tool::Hand { Tool::Pencil } else { Tool::Hand }
            }
            Action::TakeStamp(cells) => self.take_stamp(cells)?,
            Action::TurnStamp(turn) => {
                if let Tool::Stamp(cells) = &mut self.pointer.tool {
                    *cells = cells.mapped(|at| turn.apply(at));
                }
            }
            Action::Save(path) => self.save(path)?,
            Action::Screenshot => self.ask_for_screenshot(),
            own => unreachable!("each mode deals with {own:?} itself"),
        }
        Ok(())
    }
}
