//! What must not be lost when the window closes.

use std::time::Duration;

use lifesoup_base::{Error, Result};
use lifesoup_simulation::Simulation;

use super::{Document, LONGEST_WAIT_FOR_A_JUMP, Output};

impl Document {
    /// Waits for the edits, the saves and the journals, and gives what to tell the user.
    pub fn finish(&mut self, output: &mut Output) -> Result<Vec<String>> {
        let (mut notes, mut outcome) = (Vec::new(), Ok(()));
        if self.files.is_saving() || self.player.simulation.has_edits() {
            outcome = self.carry_out_commands(&mut notes);
        }
        self.take_events();
        while self.files.is_saving() {
            outcome = outcome.and(self.advance_saves(output));
            std::thread::sleep(Duration::from_millis(1));
        }
        notes.extend(self.autosave.finish());
        outcome.map(|()| notes)
    }

    /// Every long jump is cut short, once they have had a moment.
    fn carry_out_commands(&mut self, notes: &mut Vec<String>) -> Result<()> {
        let (simulation, since) = (&mut self.player.simulation, web_time::Instant::now());
        let is_late =
            |it: &Simulation| it.is_far_from_goal() && since.elapsed() > LONGEST_WAIT_FOR_A_JUMP;
        simulation.pacer.set_paused(true);
        while simulation.has_commands() {
            match simulation.work_until(|it| !it.has_commands() || is_late(it)) {
                Ok(()) if simulation.has_commands() => {
                    let goal = simulation.generation();
                    simulation.end_long_jump();
                    notes.push(format!(
                        "the jump to generation {goal} was cut short at {}",
                        simulation.generation()
                    ));
                }
                // An edit that is refused must not keep the save after it from being made.
                Ok(()) | Err(Error::Invalid(_)) => {}
                Err(error) => {
                    simulation.cancel();
                    return Err(error);
                }
            }
        }
        Ok(())
    }
}
