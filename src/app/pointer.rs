//! What the mouse does: panning, zooming, drawing and stamping.

use winit::event::MouseButton;

use super::viewer::Viewer;
use crate::{
    engine::Engine,
    error::{Error, Result},
    life::{Cell, Pattern, Point, Rect},
    render::Pixel,
};

/// The most cells in a stamp, or on the clipboard.
pub const MAX_STAMP: u64 = 1_000_000;

/// What the left button does.
#[derive(Clone, Debug, PartialEq)]
pub enum Tool {
    Hand,
    Pencil,
    /// The cells lie around the origin, which goes under the pointer.
    Stamp(Pattern),
}

enum Gesture {
    Drag,
    /// A line of cells in one state, which has got as far as this one.
    Stroke(Cell),
}

pub struct Pointer {
    pub tool: Tool,
    pub at: Option<Pixel>,
    gesture: Option<Gesture>,
    /// Drawn since the last frame, and sent to the GPU with the next.
    fresh: Vec<Cell>,
}

impl Pointer {
    pub fn new(drawing: bool) -> Self {
        Self {
            tool: if drawing { Tool::Pencil } else { Tool::Hand },
            at: None,
            gesture: None,
            fresh: Vec::new(),
        }
    }

    /// Gives up a line that belongs to a world that is gone.
    pub fn drop_stroke(&mut self) {
        self.gesture.take_if(|gesture| matches!(gesture, Gesture::Stroke(_)));
        self.fresh.clear();
    }

    pub fn release(&mut self) {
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

impl Viewer {
    pub fn cell_under_pointer(&self) -> Option<Point> {
        // Pixels are coloured by what lies at their centres.
        self.pointer.at.map(|pixel| self.glide.camera.cell_at(pixel.map(|n| n.floor() + 0.5)))
    }

    pub fn move_pointer(&mut self, to: Pixel) {
        let from = self.pointer.at.replace(to).unwrap_or(to);
        let cell = self.cell_under_pointer();
        match (&mut self.pointer.gesture, cell) {
            (Some(Gesture::Drag), _) => {
                self.following = false;
                self.glide.drag([0, 1].map(|i| to[i] - from[i]), self.world.engine.grid());
            }
            (Some(Gesture::Stroke(last)), Some(cell)) => {
                self.pointer.fresh.extend(line(last.at, cell).map(|at| Cell { at, ..*last }));
                last.at = cell;
            }
            _ => {}
        }
    }

    pub fn zoom_at_pointer(&mut self, factor: f64) {
        let anchor = self.pointer.at.unwrap_or(self.glide.camera.middle());
        self.glide.zoom_by(factor, anchor, self.world.engine.grid());
    }

    pub fn press(&mut self, button: MouseButton) -> Result<()> {
        let Some(at) = self.cell_under_pointer() else { return Ok(()) };
        self.flush_stroke()?;
        match (button, &self.pointer.tool) {
            (MouseButton::Middle, _) | (MouseButton::Left, Tool::Hand) => {
                self.pointer.gesture = Some(Gesture::Drag)
            }
            (MouseButton::Right, Tool::Stamp(_)) => {
                self.pointer.tool = if self.game.is_some() { Tool::Pencil } else { Tool::Hand }
            }
            (MouseButton::Left, Tool::Stamp(stamp)) => {
                let player = self.editing_player()?;
                let place = |cell: Cell| Cell {
                    at: cell.at.moved(at.x, at.y),
                    state: player.map_or(cell.state, |player| player.state()),
                };
                let cells: Vec<_> = stamp.cells().map(place).collect();
                self.world.begin_edit();
                self.edit(&cells)?;
            }
            (MouseButton::Left | MouseButton::Right, _) => self.begin_stroke(at)?,
            _ => {}
        }
        Ok(())
    }

    pub fn take_stamp(&mut self, cells: Pattern) -> Result<()> {
        if !(1..=MAX_STAMP).contains(&cells.population()) {
            return Err(Error::TooLarge(format!(
                "A stamp has 1 to {MAX_STAMP} cells: open a larger pattern as a file."
            )));
        }
        self.pointer.tool = Tool::Stamp(cells.centred_on(Point::default()));
        self.say("Click to stamp; < and > turn, X and Y flip, a right click puts it away.");
        Ok(())
    }

    pub fn flush_stroke(&mut self) -> Result<()> {
        let cells = std::mem::take(&mut self.pointer.fresh);
        if self.game.is_some() {
            // One by one, so that a stroke uses up the allowance and does not just fail.
            return cells.chunks(1).try_for_each(|cell| self.edit(cell));
        }
        if cells.is_empty() { Ok(()) } else { self.edit(&cells) }
    }

    fn begin_stroke(&mut self, at: Point) -> Result<()> {
        if self.glide.camera.zoom < 1.0 {
            return Err(Error::Invalid("Zoom in to draw: a pixel is several cells here.".into()));
        }
        let player = self.editing_player()?;
        let is_live = match self.world.engine.grid().locate(at) {
            Some(cell) => self.world.engine.read(Rect::spanning(cell, cell))?.population() > 0,
            None => false,
        };
        let first =
            Cell { at, state: if is_live { 0 } else { player.map_or(1, |player| player.state()) } };
        self.world.begin_edit();
        self.pointer.fresh.push(first);
        self.pointer.gesture = Some(Gesture::Stroke(first));
        Ok(())
    }

    fn edit(&mut self, cells: &[Cell]) -> Result<()> {
        let rule = self.world.engine.rule();
        if cells.iter().any(|cell| u16::from(cell.state) >= rule.states()) {
            return Err(Error::Invalid(format!(
                "The stamp has more states than {rule}: change the rule first."
            )));
        }
        if let Some(game) = &self.game {
            game.check_edit(&self.world.engine.read(Rect::EVERYTHING)?, cells)?;
        }
        self.world.edit(cells)
    }
}
