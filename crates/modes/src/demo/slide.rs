//! A 1280x720 canvas that is scaled to fit the screen, so its type is as large at any resolution.

use egui::{Align2, Color32, Context, FontId, Painter, Pos2, Rect, Stroke, Vec2, vec2};
use lifesoup_life::Size;
use lifesoup_render::Viewport;

pub const SIZE: Vec2 = vec2(1280.0, 720.0);

pub const INK: Color32 = Color32::from_rgb(245, 245, 250);
pub const FAINT: Color32 = Color32::from_rgb(172, 180, 200);
pub const RULE: Color32 = Color32::from_rgb(38, 43, 62);
pub const AMBER: Color32 = Color32::from_rgb(255, 190, 90);
pub const SKY: Color32 = Color32::from_rgb(110, 190, 255);
pub const ALARM: Color32 = Color32::from_rgb(255, 110, 100);

/// From the canvas to a screen of this size.
fn placement(screen: Vec2) -> egui::emath::TSTransform {
    let scale = (screen / SIZE).min_elem();
    egui::emath::TSTransform::new((screen - scale * SIZE) / 2.0, scale)
}

/// The pixels under a part of the canvas.
pub fn viewport(screen: Size, area: Rect) -> Viewport {
    let area = placement(vec2(screen.width as f32, screen.height as f32)) * area;
    let whole = |pixels: f32| pixels as u32;
    Viewport {
        corner: [area.left(), area.top()].map(whole),
        size: [area.width(), area.height()].map(|side| whole(side).max(1)),
    }
}

/// A size and a colour of type.
#[derive(Clone, Copy)]
pub struct Type(pub f32, pub Color32);

pub struct Slide {
    painter: Painter,
    placement: egui::emath::TSTransform,
}

impl Slide {
    pub fn new(context: &Context) -> Self {
        let painter = context.layer_painter(egui::LayerId::background());
        Self { painter, placement: placement(context.content_rect().size()) }
    }

    /// Says what it covers.
    pub fn text(&self, at: Pos2, anchor: Align2, style: Type, text: &str) -> Rect {
        self.text_within(f32::INFINITY, at, anchor, style, text)
    }

    /// The type is made smaller if the text would be wider than `width`.
    pub fn text_within(
        &self,
        width: f32,
        at: Pos2,
        anchor: Align2,
        style: Type,
        text: &str,
    ) -> Rect {
        let (Type(size, colour), scale) = (style, self.placement.scaling);
        let lay_out = |size: f32| self.painter.layout_no_wrap(text.into(), self.font(size), colour);
        let excess = lay_out(size).size().x / (scale * width);
        let galley = lay_out((size / excess.max(1.0)).floor());
        let area = anchor.anchor_size(self.placement * at, galley.size());
        self.painter.galley(area.min, galley, colour);
        self.placement.inverse() * area
    }

    pub fn paragraph(&self, width: f32, corner: Pos2, Type(size, colour): Type, text: &str) {
        let galley = self.painter.layout(
            text.into(),
            self.font(size),
            colour,
            width * self.placement.scaling,
        );
        self.painter.galley(self.placement * corner, galley, colour);
    }

    /// A heading, with a line beside it.
    pub fn heading(&self, width: f32, title: &str, line: &str) {
        let title =
            self.text(egui::pos2(24.0, 62.0), Align2::LEFT_BOTTOM, Type(44.0, AMBER), title);
        let (at, room) = (title.right_bottom() + vec2(22.0, -4.0), width - title.right() - 22.0);
        self.text_within(room, at, Align2::LEFT_BOTTOM, Type(26.0, INK), line);
    }

    pub fn fill(&self, area: Rect, rounding: f32, colour: Color32) {
        self.painter.rect_filled(self.placement * area, rounding * self.placement.scaling, colour);
    }

    /// A bar that takes a share of `room`, and is never too thin to see.
    pub fn bar(&self, room: Rect, share: f64, colour: Color32) -> Rect {
        let bar = room.with_max_x(room.left() + (share as f32 * room.width()).max(3.0));
        self.fill(bar, 2.0, colour);
        bar
    }

    pub fn line(&self, points: impl IntoIterator<Item = Pos2>, width: f32, colour: Color32) {
        let points = points.into_iter().map(|point| self.placement * point).collect();
        self.painter.line(points, Stroke::new(width * self.placement.scaling, colour));
    }

    pub fn outline(&self, area: Rect, width: f32, colour: Color32) {
        let stroke = Stroke::new(width * self.placement.scaling, colour);
        self.painter.rect_stroke(self.placement * area, 0.0, stroke, egui::StrokeKind::Outside);
    }

    /// Makes a part of the slide a button, and says whether it was pressed.
    pub fn button(&self, area: Rect, name: &str) -> bool {
        let (context, area) = (self.painter.ctx(), self.placement * area);
        let builder = egui::UiBuilder::new().layer_id(self.painter.layer_id()).max_rect(area);
        let ui = egui::Ui::new(context.clone(), egui::Id::unique(name), builder);
        let response = ui.interact(area, ui.scope_id().with("button"), egui::Sense::click());
        let info = egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, name);
        crate::editor::widgets::controls::announce(&ui, &response, info);
        response.clicked()
    }

    fn font(&self, size: f32) -> FontId {
        FontId::proportional((size * self.placement.scaling).max(1.0))
    }
}
