//! Who has the controls: the user, or the tour.

use lifesoup_base::Result;
use lifesoup_life::{Setup, Soup};
use lifesoup_simulation::Speed;

use super::{Editor, Glide};
use crate::{
    Frame,
    tour::{self, Sight, Tour},
};

/// After a hitch, the tour flies on as if only so many seconds had passed.
const LONGEST_FRAME: f64 = 0.5;

impl Editor {
    /// Begins the tour anew for a new world, if it is on.
    pub fn reopen_tour(&mut self, setup: &Setup) {
        let screen = self.glide.camera.screen;
        self.tour.iter_mut().for_each(|tour| *tour = Tour::opening(screen, setup));
    }

    pub(super) fn toggle_tour(&mut self) {
        if self.tour.is_some() {
            return self.take_controls();
        }
        self.gallery.stop_chasing();
        self.tour = Some(Tour::onwards(self.glide.camera, Soup::draw_seed()));
        self.paces_by_zoom = true;
        self.framing.stop_following();
        self.simulation_mut().pacer.set_paused(false);
        self.say("The tour has the controls.");
    }

    pub fn take_controls(&mut self) {
        self.gallery.stop_chasing();
        self.framing.stop_escorting();
        if self.tour.take().is_some() {
            self.say("You have the controls. O gives them back to the tour.");
        }
    }

    /// Moves the camera if the tour has it, and sets the speed if that follows the zoom.
    pub(super) fn fly_on(&mut self, frame: &mut Frame, was_drawn: bool) -> Result<()> {
        if let Some(tour) = &mut self.tour {
            self.stage.measure_activity(frame.encoder)?;
            let simulation = &self.stage.simulation;
            // It waits for the picture, so that none of the opening is lost.
            let is_running = was_drawn && !simulation.pacer.paused;
            let seconds = frame.seconds.min(LONGEST_FRAME);
            let activity = self.stage.activity.as_ref();
            let sight = Sight { generation: simulation.generation(), activity };
            let (grid, extent) = (simulation.laws().grid, self.stage.renderer.extent());
            if is_running {
                self.glide = Glide::new(tour.advance(seconds, frame.size, grid, extent, sight));
            }
        }
        if self.paces_by_zoom {
            let speed = tour::speed_for(&self.glide.camera).round();
            // The first glider must not fly off before there is a picture.
            let is_unseen = !was_drawn && self.simulation().generation() == 0;
            self.simulation_mut().pacer.speed =
                Speed::PerSecond(if is_unseen { 0.01 } else { speed });
        }
        Ok(())
    }
}
