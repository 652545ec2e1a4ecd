//! What the mouse does: panning, zooming, drawing and stamping.

use winit::event::MouseButton;

use super::Editor;
use crate::{
    error::{Error, Result},
    life::{Cell, Pattern, Point},
    render::Pixel,
};

/// The most cells in a stamp, or on the clipboard.
pub const MAX_STAMP: u64 = 1_000_000;

/// What the left button does.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Hand,
    Pencil,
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
}

#[derive(Default)]
pub struct Pointer {
    pub(super) tool: Tool,
    /// The tool that is left when a stamp is put away.
    usual_tool: Tool,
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

    pub(super) fn release(&mut self) {
        self.gesture = None;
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
                self.following = false;
                self.take_controls();
                self.glide.drag([0, 1].map(|i| to[i] - from[i]), self.stage.simulation.laws().grid);
            }
            (Some(Gesture::Stroke(last)), Some(cell)) => {
                self.pointer.line.extend(line(*last, cell));
                *last = cell;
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
        if (button, &self.pointer.tool) != (MouseButton::Left, &Tool::Hand) {
            self.take_controls();
        }
        match (button, &self.pointer.tool) {
            (MouseButton::Middle, _) | (MouseButton::Left, Tool::Hand) => {
                self.pointer.gesture = Some(Gesture::Drag)
            }
            (MouseButton::Right, Tool::Stamp(_)) => {
                self.pointer.tool = self.pointer.usual_tool.clone()
            }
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

    pub(super) fn take_stamp(&mut self, cells: Pattern) -> Result<()> {
        if !(1..=MAX_STAMP).contains(&cells.population()) {
            return Err(Error::TooLarge(format!(
                "A stamp has 1 to {MAX_STAMP} cells: open a larger pattern as a file."
            )));
        }
        self.pointer.tool = Tool::Stamp(cells.centred_on(Point::default()));
        self.say("Click to stamp; < and > turn, X and Y flip, a right click puts it away.");
        Ok(())
    }
}
