//! The name of the object under the pointer.

use egui::{Context, RichText};

use super::{model::Model, overlay};
use crate::ui;

pub fn show(context: &Context, model: &Model) {
    let is_over_the_world =
        context.pointer_hover_pos().is_some() && !context.is_pointer_over_egui();
    let Some(object) = model.tools.inspector.found().filter(|_| is_over_the_world) else {
        return;
    };
    let (kind, area) = (&object.kind, object.area().grown(1));
    overlay::outline(context, &model.camera(), area, ui::ACCENT);
    let corner = overlay::cell_on_screen(context, &model.camera(), area.last().moved(1, 1));
    let at = model.simulation().laws().grid.locate(object.at).unwrap_or(object.at);
    let label = egui::Area::new(egui::Id::unique("object")).interactable(false).fade_in(false);
    label.fixed_pos(corner + egui::vec2(6.0, 0.0)).show(context, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.spacing_mut().item_spacing.y = 2.0;
        ui::backing(ui).show(ui, |ui| {
            ui.label(RichText::new(kind.label()).size(15.0).color(ui::ACCENT));
            ui.label(format!("{} · at ({}, {})", kind.motion, at.x, at.y));
            kind.name().into_iter().for_each(|_| _ = ui.weak(&kind.apgcode));
        });
    });
}
