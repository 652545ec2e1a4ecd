//! Shapes that lie on the cells.

use egui::{Color32, Context, Pos2, Shape, Stroke, vec2};
use lifesoup_life::{Pattern, Point, Rect};
use lifesoup_render::{Camera, Position};

/// A larger stamp shows only its outline.
const PREVIEW_CELLS: u64 = 20_000;

/// Shows where a pattern's cells would be, if they were moved by `shift`.
pub fn cells(context: &Context, camera: &Camera, pattern: &Pattern, shift: Point, colour: Color32) {
    if pattern.population() > PREVIEW_CELLS {
        return;
    }
    let side = (0.8 * camera.zoom as f32 / context.pixels_per_point()).max(1.0);
    let square = |at: Point| {
        let middle =
            on_screen(context, camera, Position::of(at.moved(shift.x, shift.y)).moved([0.5; 2]));
        Shape::rect_filled(
            egui::Rect::from_center_size(middle, vec2(side, side)),
            0,
            colour.gamma_multiply(0.75),
        )
    };
    // Collected first, since the painter locks the context that they are measured in.
    let squares = Vec::from_iter(pattern.cells().map(|cell| square(cell.at)));
    context.layer_painter(egui::LayerId::background()).extend(squares);
}

pub fn outline(context: &Context, camera: &Camera, area: Rect, colour: Color32) {
    shape(context, camera, area, Color32::TRANSPARENT, colour);
}

/// With no feathering, so that neighbours leave no seam.
pub fn fill(context: &Context, camera: &Camera, area: Rect, colour: Color32) {
    let [min, max] =
        [area.first(), area.last().moved(1, 1)].map(|at| cell_on_screen(context, camera, at));
    let mut mesh = egui::Mesh::default();
    mesh.add_colored_rect(egui::Rect::from_min_max(min, max), colour);
    context.layer_painter(egui::LayerId::background()).add(mesh);
}

pub fn shape(context: &Context, camera: &Camera, area: Rect, fill: Color32, colour: Color32) {
    // Far corners would lose their precision.
    let view = camera.visible();
    let Some(area) = area.intersection(view.grown(view.width / 8 + 2)) else { return };
    let corners = [(0, 0), (area.width, 0), (area.width, area.height), (0, area.height)];
    let corners =
        corners.map(|(dx, dy)| cell_on_screen(context, camera, area.first().moved(dx, dy)));
    context.layer_painter(egui::LayerId::background()).add(Shape::convex_polygon(
        corners.into(),
        fill,
        Stroke::new(1.5, colour),
    ));
}

/// Its top-left corner.
pub fn cell_on_screen(context: &Context, camera: &Camera, cell: Point) -> Pos2 {
    on_screen(context, camera, Position::of(cell))
}

pub fn on_screen(context: &Context, camera: &Camera, position: Position) -> Pos2 {
    (camera.pixel_at(position).as_vec2() / context.pixels_per_point()).to_array().into()
}
