//! What the tools and the playback work on.

use super::{document::Document, output::Output, view::View};

pub struct Context {
    pub document: Document,
    pub view: View,
    pub output: Output,
}

impl Context {
    pub fn simulation(&self) -> &lifesoup_simulation::Simulation {
        self.document.simulation()
    }

    pub fn grid(&self) -> lifesoup_life::Grid {
        self.simulation().laws().grid
    }

    pub fn take_controls(&mut self) {
        self.view.take_controls(&mut self.output);
    }
}
