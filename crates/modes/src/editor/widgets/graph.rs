//! The population over the run so far.

use super::model::Model;
use crate::ui;
use egui::{Color32, Ui};
use egui_plot::{AxisHints, Line, Plot};

use lifesoup_life::{Family, duel::Player, metric};
use lifesoup_simulation::Sample;

fn labelled(axis: AxisHints<'static>, spacing: f32) -> AxisHints<'static> {
    axis.formatter(|mark, _| metric(mark.value)).label_spacing(spacing..=spacing + 1.0)
}

/// With two colours, it has a line for each.
pub fn show(ui: &mut Ui, model: &Model) {
    let simulation = model.simulation();
    let line = |name: &str, colour: Color32, height: &dyn Fn(&Sample) -> u64| {
        let samples = simulation.vitals().graph.iter();
        let points = samples.map(|sample| [sample.generation as f64, height(sample) as f64]);
        Line::new(name, Vec::from_iter(points)).color(colour)
    };
    let lines = match simulation.laws().rule.family() {
        Family::Immigration => vec![
            line("orange", ui::colour_of(Player::One), &|sample| sample.scores[0]),
            line("blue", ui::colour_of(Player::Two), &|sample| sample.scores[1]),
        ],
        _ => vec![line("population", Color32::from_rgb(255, 170, 80), &|sample| {
            sample.scores.iter().sum()
        })],
    };
    let first = *simulation.run_so_far().start() as f64;
    Plot::new("population")
        .height(130.0)
        .include_x(first)
        .include_x(first + 10.0)
        .include_y(0.0)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .custom_x_axes(vec![labelled(AxisHints::new_x(), 30.0)])
        .custom_y_axes(vec![labelled(AxisHints::new_y(), 12.0)])
        .show(ui, |plot| lines.into_iter().for_each(|line| plot.line(line)));
}
