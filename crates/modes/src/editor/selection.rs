//! The selected rectangle, and what can be done with it.

use egui::{Align2, Color32, Context};

use super::{
    Action, Editor, Scope, Tool, hud,
    readings::Purpose,
    widgets::{Requests, button},
};
use lifesoup_base::{Error, Result};
use lifesoup_life::{Move, Pattern, Point, Rect, RegionEdit, Soup, Turn, grouped};
use lifesoup_render::Position;
use lifesoup_simulation::{Command, Still};

const COLOUR: Color32 = Color32::from_rgb(60, 220, 150);

/// A selection of at most so many cells shows them while it is dragged.
const GHOST_CELLS: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SelectionAction {
    SelectAll,
    Deselect,
    Cut,
    Clear,
    ClearOutside,
    Shrink,
    /// Fits it to the screen.
    Show,
    MoveBy(Point),
}

#[derive(Default)]
pub struct Selection {
    /// On a torus, it is in the copy that was on the screen.
    pub area: Option<Rect>,
    /// Its cells, while it is dragged.
    pub(super) ghost: Pattern,
}

impl Editor {
    pub(super) fn selected(&self) -> Result<Rect> {
        let cure = "Nothing is selected: hold Shift and drag, or press Ctrl+A.";
        self.selection.area.ok_or_else(|| Error::Invalid(cure.into()))
    }

    /// Says whether there was a selection.
    pub(super) fn deselect(&mut self) -> bool {
        self.selection.area.take().is_some()
    }

    pub(super) fn act_on_selection(&mut self, action: SelectionAction) -> Result<()> {
        match action {
            SelectionAction::SelectAll => self.select_all(),
            SelectionAction::Deselect => _ = self.deselect() | self.pointer.put_tool_away(),
            SelectionAction::Cut => {
                let area = self.selected()?;
                self.simulation_mut().pacer.set_paused(true);
                self.read(area, Purpose::Cut);
            }
            SelectionAction::Clear => self.edit_region(RegionEdit::Clear(self.selected()?))?,
            SelectionAction::ClearOutside => {
                self.edit_region(RegionEdit::ClearOutside(self.selected()?))?
            }
            SelectionAction::Shrink => self.read(self.selected()?, Purpose::Shrink),
            SelectionAction::Show => self.glide.fly_to(self.glide.goal().framing(self.selected()?)),
            SelectionAction::MoveBy(Point { x, y }) => {
                self.edit_region(RegionEdit::Move(Move::by(self.selected()?, x, y)))?
            }
        }
        Ok(())
    }

    pub(super) fn turn_selection(&mut self, turn: Turn) -> Result<()> {
        let cure = "Take a stamp or select some cells first.";
        let area = self.selection.area.ok_or_else(|| Error::Invalid(cure.into()))?;
        self.edit_region(RegionEdit::Move(Move::turning(area, turn)))
    }

    pub fn fill_selection(&mut self, density: f64) -> Result<()> {
        self.edit_region(RegionEdit::filling(self.selected()?, Soup::draw_seed(), density)?)
    }

    fn edit_region(&mut self, edit: RegionEdit) -> Result<()> {
        self.send_region_edit(edit).map(|()| self.note_edit(edit.area()))
    }

    pub(super) fn send_region_edit(&mut self, edit: RegionEdit) -> Result<()> {
        edit.check(self.simulation().laws().grid)?;
        self.pause_and(Command::EditRegion(edit));
        self.selection.area = Some(edit.area());
        Ok(())
    }

    fn select_all(&mut self) {
        let simulation = self.simulation();
        let census = simulation.vitals().census.filter(|_| simulation.is_counted());
        match (census, simulation.laws().grid.size()) {
            (Some(census), _) => self.select_cells(census.bounds),
            (None, Some(size)) => self.select_cells(Some(size.centred())),
            (None, None) => self.read(Rect::EVERYTHING, Purpose::Shrink),
        }
        self.simulation_mut().pacer.set_paused(true);
    }

    pub(super) fn shrink_selection(&mut self, area: Rect, still: &Still) {
        self.select_cells(still.cells.bounds(area));
    }

    fn select_cells(&mut self, bounds: Option<Rect>) {
        match bounds {
            Some(_) => (self.selection.area, self.pointer.tool) = (bounds, Tool::Select),
            None => self.say("There are no cells to select."),
        }
    }

    /// The user has taken hold of the selection.
    pub(super) fn lift_selection(&mut self, area: Rect) {
        self.simulation_mut().pacer.set_paused(true);
        self.selection.ghost = Pattern::default();
        if area.cells() <= GHOST_CELLS {
            self.read(area, Purpose::Ghost);
        }
    }

    /// Keeps the selection on the grid, and has its kernel ready before it is needed.
    pub(super) fn mind_selection(&mut self) {
        let simulation = &self.stage.simulation;
        self.selection.area =
            self.selection.area.and_then(|area| simulation.laws().grid.clip(area));
        if let (Some(_), Some(engine)) = (self.selection.area, simulation.engine()) {
            engine.can_edit_regions();
        }
    }
}

pub fn show(context: &Context, editor: &Editor, requests: &mut Requests) {
    let Some(area) = editor.selection.area else { return };
    hud::shape(context, editor, area, COLOUR.gamma_multiply(0.13), COLOUR);
    if let Some(by) = editor.carried_by() {
        hud::outline(context, editor, area.moved(by.x, by.y), COLOUR);
        hud::cells(context, editor, &editor.selection.ghost, by, COLOUR);
    }
    if editor.pointer.is_held() {
        let corner = hud::on_screen(context, editor, Position::of(area.last().moved(1, 1)));
        let label = egui::Area::new(egui::Id::unique("selected size")).interactable(false);
        label.fade_in(false).fixed_pos(corner + egui::vec2(6.0, 6.0)).show(context, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            hud::backing(ui).show(ui, |ui| ui.label(size_of(area)));
        });
    } else {
        hud::bar(context, editor, "selection", Align2::CENTER_BOTTOM, -44.0, |ui| {
            buttons(ui, area, requests)
        });
    }
}

fn size_of(area: Rect) -> String {
    format!("{} × {}", grouped(area.width as u64), grouped(area.height as u64))
}

fn buttons(ui: &mut egui::Ui, area: Rect, requests: &mut Requests) {
    use {Action::Selection as Do, SelectionAction::*};
    ui.label(egui::RichText::new(size_of(area)).color(COLOUR));
    for (label, action) in [
        ("Cut", Do(Cut)),
        ("Copy", Action::Copy),
        ("Turn", Action::Turn(Turn::Clockwise)),
        ("Flip", Action::Turn(Turn::LeftToRight)),
        ("Clear", Action::Delete),
        ("Clear outside", Do(ClearOutside)),
        ("Soup", Action::FillSelection),
        ("Shrink", Do(Shrink)),
        ("Count", Action::CountObjects(area)),
        ("Save…", Action::AskToSave(Scope::Selection)),
        ("Done", Do(Deselect)),
    ] {
        button(ui, requests, label, action);
    }
}
