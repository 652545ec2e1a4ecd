//! The caption of an object that the camera visits.

use egui::{Align2, Context, RichText};
use lifesoup_mode::ui;
use lifesoup_player::camera::Caption;

pub fn show(context: &Context, caption: &Caption) {
    let unit = (context.content_rect().height() / 40.0).max(13.0);
    let (screen, pivot) = (context.content_rect(), Align2::CENTER_BOTTOM);
    let at = screen.center_bottom() - egui::vec2(0.0, 5.0 * unit);
    ui::Plate::caption("Find", pivot, at, screen.width())
        .show(context, |ui| fill(ui, caption, unit));
}

pub fn fill(ui: &mut egui::Ui, Caption { title, line }: &Caption, unit: f32) {
    ui.label(RichText::new(title).font(ui::style::strong(1.4 * unit)).color(ui::ACCENT));
    ui.label(RichText::new(line).size(unit));
}
