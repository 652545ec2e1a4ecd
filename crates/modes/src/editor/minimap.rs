//! The whole world in a corner, with a frame around the part that is on the screen.

use egui::{Color32, Context, Pos2, Stroke, StrokeKind, pos2};

use super::Editor;
use crate::Frame;
use lifesoup_life::{Grid, Rect, Rule, Size};
use lifesoup_render::{Camera, Position, Shot, Viewport};
use lifesoup_viewer::Look;

/// In points.
const LONGEST_SIDE: f64 = 200.0;
const MARGIN: f64 = 10.0;

const FADING_SECONDS: f64 = 0.4;

#[derive(Default)]
pub struct Minimap {
    pub is_off: bool,
    /// From 0 to 1, as it fades in and out.
    presence: f64,
    /// Where it was drawn in the last frame, and how.
    drawn: Option<(Viewport, Shot)>,
}

impl Minimap {
    pub fn is_fading(&self) -> bool {
        self.presence.fract() > 0.0
    }
}

impl Editor {
    /// Whether much of the world, with cells in it, is off the screen.
    fn needs_minimap(&self, extent: Rect) -> bool {
        let (view, simulation) = (self.glide.camera.visible(), self.simulation());
        let bounds = simulation.vitals().census.and_then(|census| census.bounds);
        let share = |seen: i64, all: i64| (seen as f64 / all as f64).min(1.0);
        bounds.is_some_and(|bounds| !view.encloses(bounds))
            && share(view.width, extent.width) * share(view.height, extent.height) < 0.4
    }

    pub(super) fn draw_minimap(&mut self, frame: &mut Frame, look: Look) {
        self.minimap.drawn = None;
        let Some(extent) = self.stage.renderer.extent() else { return };
        let is_wanted = !self.minimap.is_off && self.needs_minimap(extent);
        let change = frame.seconds.min(0.1) / FADING_SECONDS * if is_wanted { 1.0 } else { -1.0 };
        self.minimap.presence = (self.minimap.presence + change).clamp(0.0, 1.0);

        let room = f64::from(frame.size.width.min(frame.size.height)) / 3.0;
        let margin = (MARGIN * self.scale_factor).min(room) as u32;
        let longest = (LONGEST_SIDE * self.scale_factor).min(room);
        let zoom = longest / extent.width.max(extent.height) as f64;
        let [width, height] = [extent.width, extent.height]
            .map(|side| (side as f64 * zoom).max(longest / 8.0) as u32);
        let Ok(screen) = Size::new(width, height) else { return };
        let camera = Camera {
            centre: Position::middle_of(extent),
            zoom,
            ..Camera::new(screen, &Rule::LIFE)
        };
        let opacity = self.minimap.presence as f32 * self.presence();
        let viewport = Viewport { corner: [margin; 2], size: [width, height] };
        let shot = self.stage.shot(Look { opacity, ..look }, 0.0);
        let shot = Shot { camera, viewport: Some(viewport), ..shot };
        if self.stage.renderer.paint_minimap(frame.encoder, &shot, frame.target) {
            self.minimap.drawn = Some((viewport, shot)).filter(|_| opacity > 0.0);
        }
    }

    pub(super) fn frame_minimap(&self, context: &Context) {
        let Some((Viewport { corner, size }, Shot { camera, opacity, .. })) = self.minimap.drawn
        else {
            return;
        };
        let in_points = |[x, y]: [f64; 2]| -> Pos2 {
            pos2(corner[0] as f32 + x as f32, corner[1] as f32 + y as f32)
                / context.pixels_per_point()
        };
        let map = egui::Rect::from_min_max(in_points([0.0; 2]), in_points(size.map(f64::from)));
        let painter = context.layer_painter(egui::LayerId::background());
        let stroke = |width, colour: Color32| Stroke::new(width, colour.gamma_multiply(opacity));
        painter.rect_stroke(map, 0, stroke(1.0, Color32::from_gray(130)), StrokeKind::Outside);

        let (grid, view) = (self.simulation().laws().grid, self.glide.camera);
        let (centre, cells) = (view.centre.cell(), view.visible());
        let middle = camera.pixel_at(Position::of(grid.locate(centre).unwrap_or(centre)));
        let seen = egui::vec2(cells.width as f32, cells.height as f32) * camera.zoom as f32;
        let seen = (seen / context.pixels_per_point()).max(egui::Vec2::splat(5.0));
        let (seen, painter) =
            (egui::Rect::from_center_size(in_points(middle), seen), painter.with_clip_rect(map));
        // On a torus, the view may reach round to the other side.
        let copies: &[f32] = if matches!(grid, Grid::Wrap(_)) { &[-1.0, 0.0, 1.0] } else { &[0.0] };
        for shift in copies.iter().flat_map(|&x| copies.iter().map(move |&y| egui::vec2(x, y))) {
            let seen = seen.translate(shift * map.size());
            painter.rect_stroke(seen, 0, stroke(3.0, Color32::BLACK), StrokeKind::Middle);
            painter.rect_stroke(seen, 0, stroke(1.2, Color32::WHITE), StrokeKind::Middle);
        }
    }
}
