//! Everything that a key, the pointer or a widget can ask for, grouped by the part that does it.

use std::path::PathBuf;

use lifesoup_life::{Cell, Grid, Pattern, Point, Rect, Rule, Soup, Turn};
use lifesoup_render::Theme;
use lifesoup_simulation::Speed;

#[derive(Clone, Debug, PartialEq, derive_more::From)]
pub enum Action {
    World(WorldAction),
    Time(TimeAction),
    File(FileAction),
    View(ViewAction),
    Tool(ToolAction),
    Selection(SelectionAction),
    Census(CensusAction),
    Window(WindowAction),
}

/// The editor hands these to its mode, which decides what they mean.
#[derive(Clone, Debug, PartialEq)]
pub enum WorldAction {
    Draw(Drawing),
    Undo,
    Redo,
    Restart,
    Clear,
    /// The selection, or else everything.
    Delete,
    Reseed,
    Seed(Soup),
    SetRule(Rule),
    SetGrid(Grid),
    ToggleWeather,
    FillSelection,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeAction {
    TogglePause,
    Step,
    StepBack,
    SetStepSize(u32),
    Faster,
    Slower,
    SetSpeed(Speed),
    GoTo(u64),
    ToggleLesson,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FileAction {
    /// To the world's own file, or to a new one.
    Save,
    AskToSave(Scope),
    /// If there is such a file, the user must ask twice.
    SaveAs(PathBuf, Scope),
    /// A dialog has asked about replacing it.
    SaveOver(PathBuf, Scope),
    AskToOpen,
    Open(PathBuf),
    /// Counted on from the present file, in its folder.
    OpenNeighbour(isize),
    DiscardDraft(PathBuf),
    DismissOffer,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ViewAction {
    ZoomBy(f64),
    ActualSize,
    /// In eighths of the screen.
    Pan([f64; 2]),
    Fit,
    ToggleFollow,
    ToggleTour,
    ToggleMinimap,
    NextTheme,
    SetTheme(Theme),
    Screenshot,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ToolAction {
    /// Takes it, or if it is in hand, puts it away.
    ToggleTool(Tool),
    TakeStamp(Pattern),
    /// The stamp, or else the selection.
    Turn(Turn),
    Copy,
    Paste,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SelectionAction {
    SelectAll,
    Deselect,
    Cut,
    Clear,
    ClearOutside,
    Fill {
        seed: u64,
        density: f64,
    },
    Shrink,
    /// Fits it to the screen.
    Show,
    MoveBy(Point),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CensusAction {
    ToggleGallery,
    CountObjects(Rect),
    /// Kinds are numbered from the rarest.
    FlyToFind(usize),
    CopyFind(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WindowAction {
    Quit,
    /// Closes the foremost thing that is open, or quits.
    Escape,
    Cancel,
    ToggleFullscreen,
    /// In notches.
    ScaleInterface(i32),
    TogglePanel,
    ToggleHelp,
    ToggleStamps,
    ToggleNotes,
    Prompt(Question),
}

/// What the left button does.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Hand,
    Pencil,
    /// Drags out a selection, or moves it.
    Select,
    /// The cells lie around the origin, which goes under the pointer.
    Stamp(Pattern),
}

/// What has been done with a tool.
#[derive(Clone, Debug, PartialEq)]
pub enum Drawing {
    /// A stroke begins on this cell.
    Begin(Point),
    /// It goes on over these.
    Line(Vec<Point>),
    Stamp(Vec<Cell>),
}

/// What is saved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    World,
    Selection,
}

/// What a dialog or a prompt asks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question {
    Generation,
    Open,
    SaveAs(Scope),
}

impl Action {
    /// Whether it moves the view or is meant for a place, so that a tour would get in its way.
    pub fn takes_the_controls(&self) -> bool {
        use {FileAction::*, ToolAction::*, ViewAction::*};
        matches!(
            self,
            Self::View(ZoomBy(_) | ActualSize | Pan(_) | Fit | ToggleFollow)
                | Self::Tool(ToggleTool(_) | TakeStamp(_) | Paste)
                | Self::File(Open(_) | OpenNeighbour(_))
                | Self::World(WorldAction::Clear)
                | Self::Census(CensusAction::FlyToFind(_))
                | Self::Selection(_)
        )
    }

    pub fn is_for_the_sandbox(&self) -> bool {
        use {FileAction::*, TimeAction::*, WindowAction::*, WorldAction::*};
        matches!(
            self,
            Self::World(Redo | Seed(_) | SetRule(_) | SetGrid(_) | ToggleWeather | FillSelection)
                | Self::Time(StepBack | ToggleLesson | GoTo(_))
                | Self::File(AskToSave(Scope::Selection) | AskToOpen | Open(_) | OpenNeighbour(_))
                | Self::View(ViewAction::ToggleTour)
                | Self::Tool(ToolAction::ToggleTool(Tool::Select))
                | Self::Window(ToggleNotes | Prompt(Question::Generation))
                | Self::Selection(_)
                | Self::Census(_)
        )
    }
}
