//! Links to a world, where the program has an address.

use lifesoup_base::{Error, Result};
use lifesoup_life::{FirstCells, Rect, Setup};
use lifesoup_render::Theme;
use lifesoup_simulation::Still;

use super::{Editor, readings::Purpose};

/// A link could not hold more.
const MOST_CELLS: u64 = 20_000;

/// Gives the user a link to a world, paused at a generation if there is one.
pub type Share = fn(&Setup, Theme, Option<u64>) -> Result<()>;

impl Editor {
    /// An untouched soup goes by its seed, and anything else by its cells.
    pub(super) fn share(&mut self) -> Result<()> {
        let simulation = self.simulation();
        let paused_at = simulation.pacer.paused.then(|| simulation.generation());
        match simulation.untouched_start().filter(|setup| matches!(setup.start, FirstCells::Soup(_))) {
            Some(setup) => self.send_link(&setup.clone(), paused_at),
            None if simulation.vitals().census.is_some_and(|census| census.population > MOST_CELLS) => {
                Err(Error::TooLarge("This world has been changed, and has too many cells for a link: save it instead.".into()))
            }
            None => {
                self.read(Rect::EVERYTHING, Purpose::Share);
                Ok(())
            }
        }
    }

    pub(super) fn share_cells(&mut self, Still { laws, cells, .. }: Still) -> Result<()> {
        let setup = Setup {
            weather: laws.weather,
            ..Setup::new(laws.rule, laws.grid, cells.read(Rect::EVERYTHING))
        };
        self.send_link(&setup, self.simulation().pacer.paused.then_some(0))
    }

    fn send_link(&mut self, setup: &Setup, paused_at: Option<u64>) -> Result<()> {
        self.share.map_or(Ok(()), |share| share(setup, self.theme, paused_at))
    }
}
