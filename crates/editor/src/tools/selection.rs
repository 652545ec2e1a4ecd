//! The selected rectangle, and what can be done with it.

use lifesoup_base::{Error, Pending, Result};
use lifesoup_engine::{Engine, ReferenceEngine, gpu::Subject};
use lifesoup_life::{
    Cell, Grid, Move, Pattern, Point, Rect, RegionEdit, Rule, Setup, Size, grouped,
};
use lifesoup_simulation::{Command, Selected};

use crate::{action::SelectionAction, context::Context};

/// A selection of at most this many cells shows them while it is dragged.
const PREVIEW_CELLS: u64 = 1 << 20;

/// The most cells, dead or alive, that can be stepped on their own.
const ADVANCED_CELLS: u64 = 1 << 22;

#[derive(Default)]
pub struct Selection {
    /// On a torus, it is in the copy that was on the screen.
    area: Option<Rect>,
    /// The bounds of the cells that are to be selected.
    shrinking: Option<Pending<Option<Rect>>>,
    /// The cells that a step changes.
    advancing: Option<Pending<Vec<Cell>>>,
    /// From its first move or turn until anything else is done with it, it floats: it carries only its
    /// own cells.
    floats: bool,
    /// An undo or a redo is under way, which may move it.
    awaits_its_place: bool,
    /// Those cells, or the ones that a drag is about to lift.
    preview: Pattern,
    next_preview: Option<Pending<Pattern>>,
}

impl Selection {
    pub fn area(&self) -> Option<Rect> {
        self.area
    }

    pub fn selected(&self) -> Result<Selected> {
        let area = self.area.ok_or_else(|| Error::Invalid("Nothing is selected.".into()))?;
        Ok(Selected { area, floats: self.floats })
    }

    pub fn preview(&self) -> &Pattern {
        &self.preview
    }

    pub fn is_busy(&self) -> bool {
        self.shrinking.is_some() || self.advancing.is_some() || self.awaits_its_place
    }

    pub(super) fn await_its_place(&mut self) {
        (self.floats, self.awaits_its_place) = (false, self.area.is_some());
    }

    /// Says whether there was a selection before.
    pub(super) fn set(&mut self, area: Option<Rect>) -> bool {
        self.floats = false;
        std::mem::replace(&mut self.area, area).is_some()
    }

    pub(super) fn act(&mut self, action: SelectionAction, context: &mut Context) -> Result<()> {
        let selected = self.selected();
        self.floats &= matches!(action, SelectionAction::MoveBy(_) | SelectionAction::Show);
        match action {
            SelectionAction::Advance => self.advance(selected?.area, context)?,
            SelectionAction::SelectAll => self.select_all(context),
            SelectionAction::Deselect => self.area = None,
            SelectionAction::Cut => {
                context.document.copy(selected?, true);
                context.document.set_paused(true);
            }
            SelectionAction::Clear => {
                context.rig_mut().stop_escorting();
                context.document.pause_and(Command::Clear(selected?))
            }
            SelectionAction::ClearOutside => {
                self.edit(RegionEdit::ClearOutside(selected?.area), context)?
            }
            SelectionAction::Fill { seed, density } => {
                self.edit(RegionEdit::filling(selected?.area, seed, density)?, context)?
            }
            SelectionAction::Shrink => self.shrink(selected?.area, context),
            SelectionAction::Show => {
                let control = context.rig_mut();
                control.fly_to(control.goal().framing(selected?.area))
            }
            SelectionAction::MoveBy(Point { x, y }) => {
                self.carry(Move::by(selected?.area, x, y), context)?
            }
        }
        Ok(())
    }

    pub(super) fn carry(&mut self, way: Move, context: &mut Context) -> Result<()> {
        RegionEdit::Move(way).check(context.grid())?;
        self.lift(context);
        if self.floats {
            context.document.pause_and(Command::ContinueMove(way));
            self.area = Some(way.to);
        } else {
            self.edit(RegionEdit::Move(way), context)?;
            self.floats = true;
        }
        self.preview = self.preview.mapped(|at| way.place(at));
        let placed = move |cells: Pattern| cells.mapped(|at| way.place(at));
        self.next_preview = self.next_preview.take().map(|cells| cells.map(placed));
        Ok(())
    }

    fn advance(&mut self, area: Rect, context: &mut Context) -> Result<()> {
        if area.cells() > ADVANCED_CELLS {
            let most = grouped(ADVANCED_CELLS);
            return Err(Error::TooLarge(format!(
                "Select at most {most} cells to step them alone."
            )));
        }
        context.document.set_paused(true);
        if self.advancing.is_none() {
            let snapshot = context.document.read(area);
            self.advancing = Some(
                snapshot.then_spawn(move |it, _| changes_in(area, it.read(area), it.laws.rule)),
            );
        }
        Ok(())
    }

    fn edit(&mut self, edit: RegionEdit, context: &mut Context) -> Result<()> {
        context.rig_mut().stop_escorting();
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
        self.shrinking = Some(snapshot.then_spawn(move |snapshot, _| Ok(snapshot.bounds(area))));
    }

    /// The user has taken hold of it.
    pub(super) fn lift(&mut self, context: &mut Context) {
        context.document.set_paused(true);
        if self.floats {
            return;
        }
        let read = |area| context.document.read(area).map(move |snapshot| snapshot.read(area));
        self.next_preview = self.area.filter(|area| area.cells() <= PREVIEW_CELLS).map(read);
        self.preview = Pattern::default();
    }

    /// Takes in what has arrived, and says whether that has selected some cells.
    pub(super) fn update(&mut self, context: &mut Context) -> Result<bool> {
        if let Some(cells) = Pending::take_arrived(&mut self.next_preview)? {
            self.preview = cells;
        }
        if let Some(cells) = Pending::take_arrived(&mut self.advancing)? {
            context.document.send(Command::Edit { cells: cells.into(), continues: false });
        }
        self.floats &= context.simulation().pacer.paused;
        self.awaits_its_place &= context.simulation().has_commands();
        let found = Pending::take_arrived(&mut self.shrinking)?;
        if found == Some(None) {
            context.output.say("There are no cells to select.");
        }
        self.area = found.flatten().or(self.area).and_then(|area| context.grid().clip(area));
        if let (Some(_), Some(engine)) = (self.area, context.simulation().engine()) {
            // Asking starts the compiler, so the kernel is there when it is needed.
            engine.check_of(Subject::Selections).is_compiled(context.simulation().gpu());
        }
        Ok(found.flatten().is_some())
    }
}

/// What one generation changes in `area`, with nothing around it.
fn changes_in(area: Rect, cells: Pattern, rule: Rule) -> Result<Vec<Cell>> {
    // With a margin, so that the grid is large enough for any rule.
    let grown = area.grown(rule.range().into());
    let size = Size::new(grown.width as u32, grown.height as u32)?;
    let (dx, dy) = (size.centred().x - grown.x, size.centred().y - grown.y);
    let mut engine =
        ReferenceEngine::new(&Setup::new(rule, Grid::Dead(size), cells.clone().moved(dx, dy)))?;
    let after = engine.step(1).and_then(|()| engine.read(size.centred()))?.moved(-dx, -dy);
    let all = area.points().map(|at| Cell { at, state: after.state(at) });
    Ok(all.filter(|cell| cell.state != cells.state(cell.at)).collect())
}
