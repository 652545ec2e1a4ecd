//! What the mouse does: panning, zooming, drawing, stamping and selecting.

use winit::event::MouseButton;

use super::{Action, Editor, Wish, selection::SelectionAction};
use lifesoup_base::{Error, Result};
use lifesoup_life::{Cell, Pattern, Point, Rect, Turn};
use lifesoup_render::Pixel;

/// The most cells in a stamp, or on the clipboard.
pub const MAX_STAMP: u64 = 1_000_000;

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
pub enum Drawing {
    /// A stroke begins on this cell.
    Begin(Point),
    /// It goes on over these.
    Line(Vec<Point>),
    Stamp(Vec<Cell>),
}

enum Gesture {
    Drag,
    /// A line of cells, which has got as far as this one.
    Stroke(Point),
    /// A selection from this corner.
    Select(Point),
    /// The selection, held by this cell.
    Carry(Point),
}

#[derive(Default)]
pub struct Pointer {
    pub(super) tool: Tool,
    /// The tool that is left when a stamp is put away.
    usual_tool: Tool,
    /// What every new stamp undergoes, so that it faces the enemy.
    pub facing: Option<Turn>,
    pub may_select: bool,
    pub(super) is_shift_held: bool,
    at: Option<Pixel>,
    gesture: Option<Gesture>,
    /// Drawn since the last frame.
    line: Vec<Point>,
}

impl Pointer {
    /// Changes the tool, and ends whatever was being drawn.
    pub fn hand_out(&mut self, tool: Tool) {
        *self = Self { usual_tool: tool.clone(), tool, at: self.at, ..Self::default() };
    }

    pub fn take_line(&mut self) -> Option<Drawing> {
        (!self.line.is_empty()).then(|| Drawing::Line(std::mem::take(&mut self.line)))
    }

    pub fn end_stroke(&mut self) {
        self.gesture.take_if(|gesture| matches!(gesture, Gesture::Stroke(_)));
    }

    pub fn is_held(&self) -> bool {
        self.gesture.is_some()
    }

    /// Says whether there was one.
    pub(super) fn put_stamp_away(&mut self) -> bool {
        matches!(self.tool, Tool::Stamp(_)) && self.put_tool_away()
    }

    /// Says whether it was another than the usual one.
    pub(super) fn put_tool_away(&mut self) -> bool {
        self.gesture = None;
        std::mem::replace(&mut self.tool, self.usual_tool.clone()) != self.usual_tool
    }
}

/// The cells after `from`, up to and including `to`.
fn line(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let (dx, dy) = (to.x - from.x, to.y - from.y);
    let steps = dx.abs().max(dy.abs());
    let along =
        move |whole: i64, step: i64| (whole as f64 * step as f64 / steps as f64).round() as i64;
    // A camera that flies off during a stroke must not leave a line of any length.
    (1..=if steps < 20_000 { steps } else { 0 })
        .map(move |step| from.moved(along(dx, step), along(dy, step)))
}

impl Editor {
    pub(super) fn cell_under_pointer(&self) -> Option<Point> {
        // Pixels are coloured by what lies at their centres.
        self.pointer.at.map(|pixel| self.glide.camera.cell_at(pixel.map(|n| n.floor() + 0.5)))
    }

    pub(super) fn move_pointer(&mut self, to: Pixel) {
        let from = self.pointer.at.replace(to).unwrap_or(to);
        let cell = self.cell_under_pointer();
        match (&mut self.pointer.gesture, cell) {
            (Some(Gesture::Drag), _) => {
                self.framing.stop_following();
                self.take_controls();
                self.glide.drag([0, 1].map(|i| to[i] - from[i]), self.stage.simulation.laws().grid);
            }
            (Some(Gesture::Stroke(last)), Some(cell)) => {
                self.pointer.line.extend(line(*last, cell));
                *last = cell;
            }
            (Some(Gesture::Select(corner)), Some(cell))
                if cell != *corner || self.selection.area.is_some() =>
            {
                self.selection.area =
                    self.stage.simulation.laws().grid.clip(Rect::between(*corner, cell));
            }
            _ => {}
        }
    }

    pub(super) fn zoom_at_pointer(&mut self, factor: f64) {
        self.take_controls();
        let anchor = self.pointer.at.unwrap_or(self.glide.camera.middle());
        self.glide.zoom_by(factor, anchor, self.stage.simulation.laws().grid);
    }

    pub(super) fn press(&mut self, button: MouseButton) -> Result<Option<Drawing>> {
        let Some(at) = self.cell_under_pointer() else { return Ok(None) };
        if button == MouseButton::Left && self.pointer.is_shift_held && self.pointer.may_select {
            (self.pointer.tool, self.selection.area) = (Tool::Select, None);
        }
        if (button, &self.pointer.tool) != (MouseButton::Left, &Tool::Hand) {
            self.take_controls();
        }
        match (button, &self.pointer.tool) {
            (MouseButton::Middle, _) | (MouseButton::Left, Tool::Hand) => {
                self.pointer.gesture = Some(Gesture::Drag)
            }
            (MouseButton::Left, Tool::Select) => {
                self.selection.area.take_if(|area| !area.contains(at));
                self.selection.area.into_iter().for_each(|area| self.lift_selection(area));
                let is_inside = self.selection.area.is_some();
                self.pointer.gesture =
                    Some(if is_inside { Gesture::Carry(at) } else { Gesture::Select(at) });
            }
            (MouseButton::Right, Tool::Stamp(_)) => _ = self.pointer.put_tool_away(),
            (MouseButton::Left, Tool::Stamp(stamp)) => {
                let place = |cell: Cell| Cell { at: cell.at.moved(at.x, at.y), ..cell };
                return Ok(Some(Drawing::Stamp(stamp.cells().map(place).collect())));
            }
            (MouseButton::Left | MouseButton::Right, _) if self.glide.camera.zoom < 1.0 => {
                return Err(Error::Invalid(
                    "Zoom in to draw: a pixel is several cells here.".into(),
                ));
            }
            (MouseButton::Left | MouseButton::Right, _) => {
                self.pointer.gesture = Some(Gesture::Stroke(at));
                return Ok(Some(Drawing::Begin(at)));
            }
            _ => {}
        }
        Ok(None)
    }

    /// A finger has no right button, so with no tool it draws wherever a cell is large enough to hit.
    pub(super) fn tap(&mut self) -> Result<Option<Drawing>> {
        let is_close = self.tour.is_none() && self.glide.camera.zoom >= 6.0 * self.scale_factor;
        let drawing = self.press(if self.pointer.tool == Tool::Hand && is_close {
            MouseButton::Right
        } else {
            MouseButton::Left
        });
        self.pointer.gesture = None;
        drawing
    }

    /// How far the selection has been dragged.
    pub(super) fn carried_by(&self) -> Option<Point> {
        let Some(Gesture::Carry(held)) = self.pointer.gesture else { return None };
        Some(self.cell_under_pointer()?.moved(-held.x, -held.y))
    }

    pub(super) fn release(&mut self) -> Option<Wish> {
        let way = self.carried_by().filter(|&way| way != Point::default());
        self.pointer.gesture = None;
        way.map(|way| Wish::Act(Action::Selection(SelectionAction::MoveBy(way))))
    }

    pub(super) fn toggle_tool(&mut self, tool: Tool) {
        self.pointer.tool = if self.pointer.tool == tool { Tool::Hand } else { tool };
        self.say(match self.pointer.tool {
            Tool::Pencil => "Drag to draw, or from a live cell to erase.",
            Tool::Select => "Drag to select, and drag the selection to move it.",
            _ => "Drag to pan.",
        });
    }

    pub(super) fn take_stamp(&mut self, cells: Pattern) -> Result<()> {
        if !(1..=MAX_STAMP).contains(&cells.population()) {
            return Err(Error::TooLarge(format!(
                "A stamp has 1 to {MAX_STAMP} cells: open a larger pattern as a file."
            )));
        }
        let cells =
            self.pointer.facing.map_or(cells.clone(), |turn| cells.mapped(|at| turn.apply(at)));
        _ = self.stamps.close() | self.deselect();
        self.pointer.tool = Tool::Stamp(cells.centred_on(Point::default()));
        self.say("Click to stamp; < and > turn, X and Y flip, Esc puts it away.");
        Ok(())
    }
}
