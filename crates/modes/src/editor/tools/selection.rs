//! The selected rectangle, and what can be done with it.

use lifesoup_base::{Error, Pending, Result};
use lifesoup_life::{Move, Pattern, Point, Rect, RegionEdit};

use crate::editor::{action::SelectionAction, context::Context};

/// A selection of at most this many cells shows them while it is dragged.
const PREVIEW_CELLS: u64 = 1 << 20;

#[derive(Default)]
pub struct Selection {
    /// On a torus, it is in the copy that was on the screen.
    area: Option<Rect>,
    /// The bounds of the cells that are to be selected.
    shrinking: Option<Pending<Option<Rect>>>,
    /// Its cells, while it is dragged.
    preview: Pattern,
    next_preview: Option<Pending<Pattern>>,
}

impl Selection {
    pub fn area(&self) -> Option<Rect> {
        self.area
    }

    pub fn selected(&self) -> Result<Rect> {
        let cure = "Nothing is selected: hold Shift and drag, or press Ctrl+A.";
        self.area.ok_or_else(|| Error::Invalid(cure.into()))
    }

    pub fn preview(&self) -> &Pattern {
        &self.preview
    }

    pub fn is_shrinking(&self) -> bool {
        self.shrinking.is_some()
    }

    /// Says whether there was a selection before.
    pub(super) fn set(&mut self, area: Option<Rect>) -> bool {
        std::mem::replace(&mut self.area, area).is_some()
    }

    pub(super) fn act(&mut self, action: SelectionAction, context: &mut Context) -> Result<()> {
        match action {
            SelectionAction::SelectAll => self.select_all(context),
            SelectionAction::Deselect => self.area = None,
            SelectionAction::Cut => {
                context.document.copy(self.selected()?, self.area);
                context.document.set_paused(true);
            }
            SelectionAction::Clear => self.edit(RegionEdit::Clear(self.selected()?), context)?,
            SelectionAction::ClearOutside => {
                self.edit(RegionEdit::ClearOutside(self.selected()?), context)?
            }
            SelectionAction::Fill { seed, density } => {
                self.edit(RegionEdit::filling(self.selected()?, seed, density)?, context)?
            }
            SelectionAction::Shrink => self.shrink(self.selected()?, context),
            SelectionAction::Show => {
                let control = &mut context.view.control;
                control.fly_to(control.goal().framing(self.selected()?))
            }
            SelectionAction::MoveBy(Point { x, y }) => {
                self.edit(RegionEdit::Move(Move::by(self.selected()?, x, y)), context)?
            }
        }
        Ok(())
    }

    pub(super) fn edit(&mut self, edit: RegionEdit, context: &mut Context) -> Result<()> {
        context.view.control.stop_escorting();
        context.document.edit_region(edit).map(|()| self.area = Some(edit.area()))
    }

    fn select_all(&mut self, context: &mut Context) {
        context.document.set_paused(true);
        let simulation = context.simulation();
        let census = simulation.vitals().census.filter(|_| simulation.is_counted());
        match (census, context.grid().size()) {
            (Some(census), _) => self.shrinking = Some(Pending::ready(census.bounds)),
            (None, Some(size)) => self.shrinking = Some(Pending::ready(Some(size.centred()))),
            (None, None) => self.shrink(Rect::EVERYTHING, context),
        }
    }

    fn shrink(&mut self, area: Rect, context: &mut Context) {
        let snapshot = context.document.read(area);
        self.shrinking =
            Some(snapshot.then_spawn(move |snapshot, _| Ok(snapshot.cells.bounds(area))));
    }

    /// The user has taken hold of it.
    pub(super) fn lift(&mut self, context: &mut Context) {
        context.document.set_paused(true);
        let read =
            |area| context.document.read(area).map(move |snapshot| snapshot.cells.read(area));
        self.next_preview = self.area.filter(|area| area.cells() <= PREVIEW_CELLS).map(read);
        self.preview = Pattern::default();
    }

    /// Takes in what has arrived, and says whether that has selected some cells.
    pub(super) fn update(&mut self, context: &mut Context) -> Result<bool> {
        if let Some(cells) = Pending::take_arrived(&mut self.next_preview)? {
            self.preview = cells;
        }
        let found = Pending::take_arrived(&mut self.shrinking)?;
        if found == Some(None) {
            context.output.say("There are no cells to select.");
        }
        self.area = found.flatten().or(self.area).and_then(|area| context.grid().clip(area));
        if let (Some(_), Some(engine)) = (self.area, context.simulation().engine()) {
            // Asking starts the compiler, so the kernel is there when it is needed.
            engine.can_edit_regions();
        }
        Ok(found.flatten().is_some())
    }
}
