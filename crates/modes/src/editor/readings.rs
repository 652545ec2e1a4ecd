//! Cells that the editor has asked the simulation for, and what each lot is for.

use std::sync::mpsc::{Receiver, TryRecvError};

use web_time::Instant;

use super::{Editor, files::Target, pointer::MAX_STAMP};
use lifesoup_base::Result;
use lifesoup_life::Rect;
use lifesoup_simulation::Still;

pub enum Purpose {
    Save(Target),
    Copy,
    Cut,
    Shrink,
    Share,
    /// To show the selection while it is dragged.
    Ghost,
}

impl Purpose {
    pub fn writes_a_file(&self) -> bool {
        matches!(self, Self::Save(_))
    }
}

pub struct Reading {
    area: Rect,
    pub purpose: Purpose,
    pub begun: Instant,
    cells: Receiver<Still>,
}

impl Editor {
    /// Asks for the cells as the commands so far leave them.
    pub(super) fn read(&mut self, area: Rect, purpose: Purpose) {
        let is_for_clipboard = matches!(purpose, Purpose::Copy | Purpose::Cut);
        let most_alive = if is_for_clipboard { MAX_STAMP } else { u64::MAX };
        let cells = self.simulation_mut().read_at_most(area, most_alive);
        self.readings.push(Reading { area, purpose, begun: Instant::now(), cells });
    }

    /// Uses the cells that have arrived. Files are written one at a time, in the order of asking.
    pub(super) fn collect_readings(&mut self) -> Result<()> {
        while let Some(index) = self
            .readings
            .iter()
            .position(|reading| !(reading.purpose.writes_a_file() && self.chores.is_writing()))
        {
            let still = match self.readings[index].cells.try_recv() {
                Err(TryRecvError::Empty) => break,
                arrived => arrived.ok(),
            };
            let Reading { area, purpose, .. } = self.readings.remove(index);
            match (purpose, still) {
                // It was called off along with some slow work.
                (_, None) => {}
                (Purpose::Save(target), Some(still)) => self.write(still, area, target)?,
                (Purpose::Copy, Some(still)) => self.encode(still, area, None),
                (Purpose::Cut, Some(still)) => self.encode(still, area, Some(area)),
                (Purpose::Shrink, Some(still)) => self.shrink_selection(area, &still),
                (Purpose::Share, Some(still)) => self.share_cells(still)?,
                (Purpose::Ghost, Some(still)) => self.selection.ghost = still.cells.read(area),
            }
        }
        Ok(())
    }
}
