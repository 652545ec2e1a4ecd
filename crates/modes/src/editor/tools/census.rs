//! The census of objects that the gallery shows, and that a tour visits.

use lifesoup_base::{Pending, Result};
use lifesoup_formats::{Contents, Format};
use lifesoup_life::{Grid, Rect, objects::Tally};
use lifesoup_simulation::{Condition, Finds};

use crate::{
    editor::{action::CensusAction, context::Context, document::Clipping},
    tour::{Course, Visits, zoom_for},
};

/// The rows of cells on the screen after a flight to an object, if it is small.
const ROWS_IN_VIEW: f64 = 60.0;

#[derive(Default)]
pub struct Census {
    is_shown: bool,
    finds: Option<Finds>,
    counting: Option<Pending<Finds>>,
    /// Whether the tour has asked for one since the world last settled.
    has_tour_asked: bool,
    /// The kind whose example was last flown to.
    chosen: Option<usize>,
}

impl Census {
    pub fn shown(&self) -> Option<&Finds> {
        self.finds.as_ref().filter(|_| self.is_shown)
    }

    /// The example that was last flown to, with the number of its kind.
    pub fn chosen(&self, context: &Context) -> Option<(usize, &Tally, Course)> {
        let (finds, number) = (self.finds.as_ref()?, self.chosen?);
        let (tally, generation) = (finds.tallies.get(number)?, context.simulation().generation());
        let course = Course::of(tally, finds.generation);
        Some((
            number,
            tally,
            course.near(context.view.camera().centre, generation, finds.laws.grid),
        ))
    }

    /// Says whether it was shown.
    pub(super) fn hide(&mut self) -> bool {
        std::mem::take(&mut self.is_shown)
    }

    /// For a new world. A census that is under way will be of that.
    pub(super) fn forget(&mut self) {
        *self = Self { is_shown: self.is_shown, counting: self.counting.take(), ..Self::default() };
    }

    pub(super) fn act(
        &mut self,
        action: CensusAction,
        selection: Option<Rect>,
        context: &mut Context,
    ) -> Result<()> {
        match action {
            CensusAction::ToggleGallery if self.is_shown => self.is_shown = false,
            CensusAction::ToggleGallery => {
                let area = selection.unwrap_or(Rect::EVERYTHING);
                let finds = self.finds.as_ref().filter(|finds| finds.area == area);
                self.is_shown = finds.is_some_and(|finds| context.simulation().still_has(finds));
                if !self.is_shown {
                    return self.act(CensusAction::CountObjects(area), selection, context);
                }
            }
            CensusAction::CountObjects(area) => {
                context.simulation().laws().check_countable()?;
                (self.is_shown, self.finds) = (true, None);
                self.counting = Some(context.document.count_objects(area));
            }
            CensusAction::FlyToFind(number) => {
                self.chosen = Some(number);
                let Some((_, tally, course)) = self.chosen(context) else { return Ok(()) };
                let rows =
                    ROWS_IN_VIEW.max(2.0 * tally.area().width.max(tally.area().height) as f64);
                let zoom = zoom_for(rows, context.view.camera().screen).round().max(1.0);
                context.view.control.chase(course, zoom);
            }
            CensusAction::CopyFind(number) => {
                let Some(finds) = &self.finds else { return Ok(()) };
                context.document.put_on_clipboard(clipping_of(finds, number)?, &mut context.output);
            }
        }
        Ok(())
    }

    /// Takes in a census that has arrived, and gives the tour of a settled world something to see.
    pub(super) fn update(&mut self, context: &mut Context) {
        if let Some(finds) =
            context.output.report(Pending::take_arrived(&mut self.counting)).flatten()
        {
            if self.has_tour_asked {
                context.view.control.set_visits(Visits::of(&finds));
            }
            (self.finds, self.chosen) = (Some(finds), None);
        }
        // A census that was called off leaves nothing to show.
        self.is_shown &= self.finds.is_some() || self.counting.is_some();
        let simulation = context.simulation();
        let has_settled =
            matches!(simulation.vitals().condition, Condition::Ash | Condition::Repeating)
                && simulation.laws().check_countable().is_ok();
        let is_wanted = has_settled && context.view.is_touring();
        if is_wanted && !self.has_tour_asked {
            self.counting = Some(context.document.count_objects(Rect::EVERYTHING));
        }
        self.has_tour_asked = is_wanted;
        if !has_settled {
            context.view.control.set_visits(None);
        }
    }
}

fn clipping_of(finds: &Finds, number: usize) -> Result<Clipping> {
    let kind = &finds.tallies[number].kind;
    let (cells, mut rle) = (kind.phases[0].clone().at_origin().pattern(), Vec::new());
    let (rule, bounds, read) = (finds.laws.rule, cells.bounds(), &mut |_| Ok(cells.clone()));
    let (grid, notes) = (Grid::Infinite, &Default::default());
    Format::Rle
        .write(&mut Contents { rule, grid, generation: 0, notes, bounds, read }, &mut rle)?;
    let text = format!("#N {}\n{}", kind.label(), String::from_utf8_lossy(&rle));
    Ok(Clipping { text, notice: format!("Copied the {}.", kind.label()), cut: None })
}
