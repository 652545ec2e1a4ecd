//! The population over the run so far, which is also the way back through it.

use egui::{Color32, Mesh, Pos2, Rect, Stroke, Ui, WidgetInfo, pos2, vec2};
use lifesoup_life::{duel::Player, grouped};
use lifesoup_mode::{ui, ui::announce};
use lifesoup_simulation::{Sample, Simulation};

use super::controls::{Actions, slid_to, slider_sense};
use crate::action::TimeAction;

/// With two colours, it has a line for each.
pub fn graph(ui: &Ui, area: Rect, simulation: &Simulation) {
    let (samples, run) = (&simulation.vitals().graph, simulation.run_so_far());
    let height_of = |sample: &Sample, player: Option<Player>| {
        player.map_or(sample.scores.iter().sum(), |player| sample.scores[player.index()]) as f32
    };
    let lines = match simulation.laws().rule.has_two_colours() {
        true => &[Some(Player::One), Some(Player::Two)][..],
        false => &[None],
    };
    let heights =
        lines.iter().flat_map(|&player| samples.iter().map(move |it| height_of(it, player)));
    let (highest, length) = (heights.fold(1.0, f32::max), (run.end() - run.start()).max(1) as f32);
    ui.painter().hline(area.x_range(), area.bottom(), Stroke::new(1.0, ui::HOVERED));
    for &player in lines {
        let place = |sample: &Sample| {
            let along = (sample.generation.saturating_sub(*run.start()) as f32 / length).min(1.0);
            area.lerp_inside(vec2(along, 1.0 - 0.9 * height_of(sample, player) / highest))
        };
        let mut points = Vec::from_iter(samples.iter().map(place));
        points.dedup_by(|next, kept| next.x - kept.x < 1.5);
        let colour = player.map_or(ui::ACCENT, ui::colour_of);
        ui.painter().add(filled_under(&points, area.bottom(), colour.gamma_multiply(0.22)));
        ui.painter().line(points, Stroke::new(1.2, colour.gamma_multiply(0.8)));
    }
}

fn filled_under(points: &[Pos2], floor: f32, colour: Color32) -> Mesh {
    let mut mesh = Mesh::default();
    for (first, &point) in (0u32..).step_by(2).zip(points) {
        mesh.colored_vertex(point, colour);
        mesh.colored_vertex(pos2(point.x, floor), colour);
        if first > 0 {
            mesh.add_triangle(first - 2, first - 1, first);
            mesh.add_triangle(first - 1, first, first + 1);
        }
    }
    mesh
}

pub fn show(ui: &mut Ui, width: f32, simulation: &Simulation, actions: &mut Actions) {
    let size = vec2(width, ui.spacing().interact_size.y);
    let (whole, response) = ui.allocate_exact_size(size, slider_sense(ui));
    let (area, run, now) = (whole.shrink(4.0), simulation.run_so_far(), simulation.generation());
    graph(ui, area, simulation);
    let length = (run.end() - run.start()) as f64;
    let share = (now.saturating_sub(*run.start()) as f64 / length.max(1.0)).min(1.0);
    ui.painter().vline(
        egui::lerp(area.x_range(), share as f32),
        area.y_range(),
        Stroke::new(2.0, ui::ACCENT),
    );
    let (info, value) =
        (WidgetInfo::slider(true, now as f64, "Timeline"), format!("generation {}", grouped(now)));
    announce(ui, &response, WidgetInfo { current_text_value: Some(value), ..info });
    let to = slid_to(ui, &response, area.x_range(), share, (1.0 / length.max(1.0)).max(0.02));
    let to = to.map(|share| run.start() + (share * length).round() as u64).filter(|&to| to != now);
    actions.extend(to.map(|to| Ok(TimeAction::DragTo(to).into())));
    if !response.dragged() {
        response.on_hover_text("The population so far: drag to go back");
    }
}
