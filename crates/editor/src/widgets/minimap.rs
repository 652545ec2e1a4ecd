//! The frame around the minimap, and around the part of it that is on the screen.

use egui::{Color32, Context, Pos2, Stroke, StrokeKind, pos2};
use lifesoup_life::Grid;
use lifesoup_render::{DrawParams, Position, Viewport};

use super::model::Model;

pub fn show(context: &Context, model: &Model) {
    let Some((Viewport { corner, size }, DrawParams { camera, opacity, .. })) =
        model.context.view.minimap()
    else {
        return;
    };
    let in_points = |[x, y]: [f64; 2]| -> Pos2 {
        pos2(corner[0] as f32 + x as f32, corner[1] as f32 + y as f32) / context.pixels_per_point()
    };
    let map = egui::Rect::from_min_max(in_points([0.0; 2]), in_points(size.map(f64::from)));
    let painter = context.layer_painter(egui::LayerId::background());
    let stroke = |width, colour: Color32| Stroke::new(width, colour.gamma_multiply(opacity));
    painter.rect_stroke(map, 0, stroke(1.0, Color32::from_gray(130)), StrokeKind::Outside);

    let (grid, view) = (model.simulation().laws().grid, model.camera());
    let (centre, cells) = (view.centre.cell(), view.visible());
    let middle = camera.pixel_at(Position::of(grid.locate(centre).unwrap_or(centre)));
    let seen = egui::vec2(cells.width as f32, cells.height as f32) * camera.zoom as f32;
    let seen = (seen / context.pixels_per_point()).max(egui::Vec2::splat(5.0));
    let (seen, painter) =
        (egui::Rect::from_center_size(in_points(middle.into()), seen), painter.with_clip_rect(map));
    // On a torus, the view may reach round to the other side.
    let copies: &[f32] = if matches!(grid, Grid::Wrap(_)) { &[-1.0, 0.0, 1.0] } else { &[0.0] };
    for shift in copies.iter().flat_map(|&x| copies.iter().map(move |&y| egui::vec2(x, y))) {
        let seen = seen.translate(shift * map.size());
        painter.rect_stroke(seen, 0, stroke(3.0, Color32::BLACK), StrokeKind::Middle);
        painter.rect_stroke(seen, 0, stroke(1.2, Color32::WHITE), StrokeKind::Middle);
    }
}
