//! The widgets. They read a [`Model`] and return actions; their only state is what is open or typed.

pub mod controls;
mod gallery;
pub mod graph;
mod help;
mod hud;
mod legend;
mod minimap;
pub mod model;
mod object_label;
mod offer;
pub mod overlay;
mod panel;
mod prompt;
mod selection;
mod stamps;

use std::mem::take;

use egui::Context;
use lifesoup_render::Margins;

use self::{controls::Actions, model::Model, panel::Panel, prompt::Prompt, stamps::Stamps};
use super::view::Layout;
use crate::ui::NARROW;

#[derive(Default)]
pub struct Widgets {
    pub stamps: Stamps,
    pub prompt: Prompt,
    panel: Panel,
    pub shows_panel: bool,
    pub shows_notes: bool,
    pub shows_help: bool,
}

impl Widgets {
    /// Closes the foremost of those that lie over the cells, and says whether there was one.
    pub fn close_foremost(&mut self) -> bool {
        take(&mut self.shows_help)
            || self.prompt.close()
            || self.stamps.close()
            || take(&mut self.shows_notes)
    }

    /// The keys that follow are for a field that the next frame makes.
    pub fn holds_input(&self) -> bool {
        self.prompt.is_opening() || self.stamps.is_opening()
    }

    pub fn show(&mut self, context: &Context, model: &Model, actions: &mut Actions) -> Layout {
        context.set_zoom_factor(model.context.document.preferences().interface_scale());
        minimap::show(context, model);
        object_label::show(context, model);
        selection::show(context, model, actions);
        legend::show(context, model);
        if model.is_sandbox() {
            help::notes(context, model, self.shows_notes, actions);
        }
        offer::show(context, model, actions);
        hud::show(context, model, actions);
        if self.shows_help {
            help::keys(context, model.is_sandbox(), actions);
        }
        let gallery = gallery::show(context, model, actions);
        let panel =
            self.shows_panel.then(|| self.panel.show(context, model, model.extras.recipe, actions));
        self.prompt.show(context, model, actions);
        self.stamps.show(context, actions);

        let (screen, floor) = (context.content_rect(), context.viewport_rect().bottom());
        let in_pixels = |points: f32| f64::from((points * context.pixels_per_point()).round());
        // A tour fills the screen, and all else keeps clear of a page's buttons.
        let bottom =
            if model.context.view.is_touring() { 0.0 } else { in_pixels(floor - screen.bottom()) };
        let mut covered =
            Margins { top: in_pixels(model.extras.top), bottom, ..Margins::default() };
        if screen.width() < NARROW {
            let highest = gallery.into_iter().chain(panel).map(|area| area.top()).reduce(f32::min);
            covered.bottom = highest.map_or(bottom, |top| in_pixels(floor - top));
        } else {
            covered.left = gallery.map_or(0.0, |area| in_pixels(area.right()));
            covered.right = panel.map_or(0.0, |area| in_pixels(screen.right() - area.left()));
        }
        if covered != model.covered() {
            context.request_repaint();
        }
        Layout { covered, has_panel: self.shows_panel }
    }
}
