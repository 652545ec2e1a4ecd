//! The colours, typefaces, icons and plates that every mode lays over its picture.

pub mod icon;
pub mod style;

use egui::{Align2, Color32, Context, Pos2, Rect, Ui, Vec2, accesskit};
use lifesoup_life::duel::Player;
use lifesoup_render::Theme;

pub const ACCENT: Color32 = Color32::from_rgb(255, 180, 84);
pub const INK: Color32 = Color32::from_rgb(232, 234, 244);
pub const DIM: Color32 = Color32::from_rgb(152, 158, 180);
pub const ALARM: Color32 = Color32::from_rgb(255, 156, 138);
/// Of selections and stamps.
pub const MARKER: Color32 = Color32::from_rgb(70, 224, 160);

/// Of a plate, its border, and the controls on it.
pub const GLASS: Color32 = Color32::from_rgba_premultiplied(13, 15, 25, 244);
pub const EDGE: Color32 = Color32::from_rgb(38, 42, 60);
pub const RAISED: Color32 = Color32::from_rgb(30, 33, 48);
pub const HOVERED: Color32 = Color32::from_rgb(46, 50, 70);

/// Of a control.
pub const ROUNDING: f32 = 9.0;

pub fn rgb(colour: u32) -> Color32 {
    let [_, red, green, blue] = colour.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub fn colour_of(player: Player) -> Color32 {
    rgb(Theme::PLAYERS[player.index()])
}

/// Gives a screen reader some text that was only painted.
pub fn speak(context: &Context, id: egui::Id, text: &str, Rect { min, max }: Rect) {
    let [x0, y0, x1, y1] = [min.x, min.y, max.x, max.y].map(f64::from);
    context.accesskit_node_builder(id, |node| {
        node.set_role(accesskit::Role::Label);
        node.set_value(text);
        node.set_bounds(accesskit::Rect { x0, y0, x1, y1 });
    });
}

/// Names a control, and rings it while it has the focus.
pub fn announce(ui: &Ui, response: &egui::Response, info: egui::WidgetInfo) {
    response.widget_info(|| info.clone());
    clip_bounds(ui, response);
    if response.has_focus() {
        let ring = egui::Stroke::new(2.0, Color32::WHITE);
        ui.painter().rect_stroke(response.rect, ROUNDING, ring, egui::StrokeKind::Inside);
    }
}

/// The part that is scrolled out of view must not be found by a finger.
pub fn clip_bounds(ui: &Ui, response: &egui::Response) {
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    let Rect { min, max } = response.rect.intersect(ui.clip_rect());
    let [x0, y0, x1, y1] = [min.x, min.y, max.x.max(min.x), max.y.max(min.y)].map(f64::from);
    let bounds = accesskit::Rect { x0, y0, x1, y1 };
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_bounds(bounds));
}

/// A dark, rounded card that floats over the cells.
#[derive(Clone, Copy)]
pub struct Plate<'a> {
    /// For a screen reader too.
    pub name: &'a str,
    /// The corner or the middle of the side that lies on `at`.
    pub pivot: Align2,
    pub at: Pos2,
    /// The most that it may take.
    pub width: f32,
    pub padding: Vec2,
    pub opacity: f32,
    /// If not, clicks go through it.
    pub is_solid: bool,
}

impl<'a> Plate<'a> {
    pub fn new(name: &'a str, pivot: Align2, at: Pos2, width: f32) -> Self {
        Self { name, pivot, at, width, padding: Vec2::splat(5.0), opacity: 1.0, is_solid: true }
    }

    /// For text that only names what is under it.
    pub fn caption(name: &'a str, pivot: Align2, at: Pos2, width: f32) -> Self {
        Self {
            padding: egui::vec2(12.0, 8.0),
            is_solid: false,
            ..Self::new(name, pivot, at, width)
        }
    }

    /// Its size when it was last shown.
    pub fn last_size(&self, context: &Context) -> Option<Vec2> {
        context.memory(|memory| memory.area_rect(egui::Id::unique(self.name))).map(|it| it.size())
    }

    /// Gives the place that it takes.
    pub fn show(self, context: &Context, fill: impl FnOnce(&mut Ui)) -> Rect {
        let before = self.last_size(context);
        let area = egui::Area::new(egui::Id::unique(self.name)).accessible_name(self.name);
        let area = area.fixed_pos(self.at).pivot(self.pivot).constrain(!self.is_solid);
        let area = area.interactable(self.is_solid).sense(match self.is_solid {
            true => egui::Sense::CLICK,
            false => egui::Sense::hover(),
        });
        let shown = area.fade_in(false).show(context, |ui| {
            ui.set_opacity(self.opacity);
            ui.set_max_size(egui::vec2(self.width, context.content_rect().height()));
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
            let frame = egui::Frame::new().fill(GLASS).stroke((1.0, EDGE)).corner_radius(13);
            frame.inner_margin(self.padding).show(ui, fill);
        });
        // egui has placed it by its last size, so the frame is laid out again before it is seen.
        if before.is_none_or(|size| (size - shown.response.rect.size()).length() > 1.0) {
            context.request_discard("a plate has another size");
            context.request_repaint();
        }
        shown.response.rect
    }
}
