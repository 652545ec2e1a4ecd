//! The colours, plates and windows that every mode lays over its picture.

use egui::{Align2, Color32, Context, Ui, vec2};
use lifesoup_life::duel::Player;
use lifesoup_render::{Margins, Theme};

pub const ACCENT: Color32 = Color32::from_rgb(255, 196, 110);

/// A screen is narrow if it has no room for a panel beside the cells. In points.
pub const NARROW: f32 = 600.0;

pub fn rgb(colour: u32) -> Color32 {
    let [_, red, green, blue] = colour.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub fn colour_of(player: Player) -> Color32 {
    rgb(Theme::PLAYERS[usize::from(player.state()) - 1])
}

pub fn backing(ui: &Ui) -> egui::Frame {
    egui::Frame::new().fill(ui.visuals().window_fill).corner_radius(6).inner_margin(vec2(10.0, 5.0))
}

/// Where a side panel goes, and how tall it may be. On a narrow screen it lies under the cells.
pub fn side(context: &Context, corner: Align2) -> (Align2, f32) {
    let screen = context.content_rect();
    match screen.width() < NARROW {
        true => (Align2::CENTER_BOTTOM, 0.42 * screen.height()),
        false => (corner, (screen.height() - 70.0).max(40.0)),
    }
}

/// A panel in front of the plates. It gives the place that it takes.
pub fn window(
    context: &Context,
    name: &str,
    corner: Align2,
    fill: impl FnOnce(&mut Ui),
) -> egui::Rect {
    let area = egui::Area::new(egui::Id::unique(name)).order(egui::Order::Foreground);
    let area =
        area.anchor(corner, -8.0 * corner.to_sign()).default_size(context.content_rect().size());
    area.show(context, |ui| egui::Frame::window(ui.style()).inner_margin(10).show(ui, fill))
        .response
        .rect
}

/// As tall as what is in it, up to `height`.
pub fn scrolled(ui: &mut Ui, height: f32, fill: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, fill);
}

/// A row of controls at the top or the bottom of what the panels leave free.
pub fn bar<T>(
    context: &Context,
    covered: Margins,
    name: &str,
    edge: Align2,
    y: f32,
    fill: impl FnOnce(&mut Ui) -> T,
) -> T {
    fading_bar(context, covered, name, edge, y, 1.0, fill)
}

pub fn fading_bar<T>(
    context: &Context,
    covered: Margins,
    name: &str,
    edge: Align2,
    y: f32,
    opacity: f32,
    fill: impl FnOnce(&mut Ui) -> T,
) -> T {
    let Margins { left, right, bottom, .. } = covered;
    let [left, right, bottom] =
        [left, right, bottom].map(|pixels| pixels as f32 / context.pixels_per_point());
    let y = if edge == Align2::CENTER_BOTTOM {
        y.min(context.viewport_rect().bottom() - context.content_rect().bottom() - bottom - 6.0)
    } else {
        y
    };
    let area = egui::Area::new(egui::Id::unique(name)).anchor(edge, [(left - right) / 2.0, y]);
    let shown = area.fade_in(false).show(context, |ui| {
        ui.set_opacity(opacity);
        ui.set_max_width((context.content_rect().width() - left - right - 16.0).max(200.0));
        backing(ui).show(ui, |ui| ui.horizontal_wrapped(fill).inner).inner
    });
    shown.inner
}

/// A dark plate that lets clicks through.
pub fn plate(
    context: &Context,
    name: &str,
    corner: Align2,
    offset: [f32; 2],
    opacity: f32,
    fill: impl FnOnce(&mut Ui),
) {
    egui::Area::new(egui::Id::unique(name))
        .anchor(corner, offset)
        .interactable(false)
        .fade_in(false)
        .show(context, |ui| {
            ui.set_opacity(opacity);
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            backing(ui).show(ui, fill);
        });
}
