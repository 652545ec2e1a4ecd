//! A canvas that is scaled to the screen, so its type is as large at any resolution. It is at least
//! 1280x720, or on an upright screen 720x1280.

use std::cell::Cell;

use egui::{Align2, Color32, Context, FontId, Painter, Pos2, Rect, Stroke, Vec2, vec2};
use lifesoup_life::Size;

const LEAST: Vec2 = vec2(1280.0, 720.0);

/// The height of the row of keys.
pub const FOOTER: f32 = 44.0;

const SHADE: Color32 = Color32::from_rgba_premultiplied(3, 4, 9, 222);

pub const INK: Color32 = Color32::from_rgb(245, 245, 250);
pub const FAINT: Color32 = Color32::from_rgb(172, 180, 200);
pub const RULE: Color32 = Color32::from_rgb(38, 43, 62);
pub const AMBER: Color32 = Color32::from_rgb(255, 190, 90);
pub const SKY: Color32 = Color32::from_rgb(110, 190, 255);
pub const ALARM: Color32 = Color32::from_rgb(255, 110, 100);

/// A size and a colour of type.
#[derive(Clone, Copy)]
pub struct Type(pub f32, pub Color32);

fn least_for(screen: Vec2) -> Vec2 {
    if screen.y > screen.x { LEAST.yx() } else { LEAST }
}

pub struct Slide {
    painter: Painter,
    placement: egui::emath::TSTransform,
    /// All of the canvas, and its pixels.
    pub area: Rect,
    pub screen: Size,
    texts_so_far: Cell<u32>,
}

impl Slide {
    pub fn new(context: &Context) -> Self {
        let painter = context.layer_painter(egui::LayerId::background());
        let points = context.content_rect().size();
        let scale = (points / least_for(points)).min_elem().max(1e-3);
        let [width, height] =
            [points.x, points.y].map(|side| (side * context.pixels_per_point()).max(1.0) as u32);
        Self {
            painter,
            placement: egui::emath::TSTransform::from_scaling(scale),
            area: Rect::from_min_size(Pos2::ZERO, points / scale),
            screen: Size { width, height },
            texts_so_far: Cell::new(0),
        }
    }

    pub fn is_upright(&self) -> bool {
        self.area.height() > self.area.width()
    }

    /// The part in the middle that every screen of this orientation has.
    pub fn safe_area(&self) -> Rect {
        Rect::from_center_size(self.area.center(), least_for(self.area.size()))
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
        self.speak(text, area);
        self.placement.inverse() * area
    }

    /// Wraps the text, and centres its lines under `top`. Says what it covers.
    pub fn paragraph(&self, width: f32, top: Pos2, Type(size, colour): Type, text: &str) -> Rect {
        let mut job = egui::text::LayoutJob::simple(
            text.into(),
            self.font(size),
            colour,
            width * self.placement.scaling,
        );
        job.halign = egui::Align::Center;
        let (galley, top) = (self.painter.layout_job(job), self.placement * top);
        let area = galley.rect.translate(top.to_vec2());
        self.painter.galley(top, galley, colour);
        self.speak(text, area);
        self.placement.inverse() * area
    }

    fn speak(&self, text: &str, area: Rect) {
        if !text.is_empty() {
            self.texts_so_far.update(|count| count + 1);
            lifesoup_mode::ui::speak(self.painter.ctx(), self.id_of_last_text(), text, area);
        }
    }

    fn id_of_last_text(&self) -> egui::Id {
        egui::Id::unique(("slide", self.texts_so_far.get()))
    }

    /// Has a screen reader say the last text whenever it changes.
    pub fn announce_last_text(&self) {
        self.painter.ctx().accesskit_node_builder(self.id_of_last_text(), |node| {
            node.set_live(egui::accesskit::Live::Polite)
        });
    }

    /// Darkens the cells behind what `draw` draws, which says what it covers.
    pub fn on_a_plate(&self, draw: impl FnOnce() -> Rect) {
        let plate = self.painter.add(egui::Shape::Noop);
        let area = self.placement * draw().expand2(vec2(26.0, 14.0));
        self.painter
            .set(plate, egui::Shape::rect_filled(area, 16.0 * self.placement.scaling, SHADE));
    }

    /// A heading over a sentence, at the top.
    pub fn banner(&self, title: &str, line: &str) {
        self.on_a_plate(|| {
            let title = self.text(
                self.area.center_top() + vec2(0.0, 28.0),
                Align2::CENTER_TOP,
                Type(40.0, AMBER),
                title,
            );
            title.union(self.paragraph(
                self.area.width() - 90.0,
                title.center_bottom(),
                Type(28.0, INK),
                line,
            ))
        });
        self.announce_last_text();
    }

    /// Darkens a band across the screen, above the keys.
    pub fn band(&self, height: f32) -> Rect {
        let bottom = self.area.bottom() - FOOTER;
        let band = self.area.with_min_y(bottom - height).with_max_y(bottom);
        self.shade(band);
        band
    }

    pub fn shade(&self, area: Rect) {
        self.fill(area, 0.0, SHADE);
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
        lifesoup_mode::ui::announce(&ui, &response, info);
        response.clicked()
    }

    fn font(&self, size: f32) -> FontId {
        FontId::proportional((size * self.placement.scaling).max(1.0))
    }
}
