//! What lies over the cells at any time: the status line, notices, progress, and the tool's preview.

use std::time::Duration;

use egui::{Align2, Color32, Context, RichText, Ui};
use lifesoup_life::{Turn, grouped, metric};
use lifesoup_simulation::{Activity, Condition, Simulation};

use super::{
    controls::{Actions, button},
    model::Model,
    overlay,
};
use crate::{
    editor::action::{Tool, ToolAction, WindowAction},
    tour::{Visits, scale},
    ui::{ACCENT, NARROW, backing, bar, plate},
};

const NOTICE_TIME: Duration = Duration::from_secs(6);

pub fn show(context: &Context, model: &Model, actions: &mut Actions) {
    let view = &model.context.view;
    let presence = view.presence();
    if let Some(tour) = view.control.tour().filter(|_| !view.layout().has_panel) {
        let (grid, opacity) = (model.context.grid(), presence.max(tour.scale_opacity()));
        let (is_light, above_status) = (view.theme().is_light(), 34.0 * presence);
        scale::show(context, &view.camera(), grid, is_light, opacity, above_status);
        tour.visits.iter().filter_map(Visits::caption).for_each(|caption| caption.show(context));
    }
    if matches!(model.tools.pointer.tool(), Tool::Stamp(_)) {
        // A finger has no keys for these.
        bar(context, model.covered(), "stamp", Align2::CENTER_BOTTOM, -44.0, |ui| {
            button(ui, actions, "Turn", ToolAction::Turn(Turn::Clockwise));
            button(ui, actions, "Flip", ToolAction::Turn(Turn::LeftToRight));
            button(ui, actions, "Put away", WindowAction::Escape);
        });
    }
    if presence > 0.0 {
        plate(context, "status", Align2::LEFT_BOTTOM, [8.0, -8.0], presence, |ui| {
            status(ui, model)
        });
    }
    if let Some(notice) = model.context.output.notice()
        && let Some(left) =
            NOTICE_TIME.checked_sub(notice.since.elapsed() / if notice.is_error { 2 } else { 1 })
    {
        context.request_repaint_after(left);
        let above = if model.tools.selection.area().is_some()
            || matches!(model.tools.pointer.tool(), Tool::Stamp(_))
        {
            86.0
        } else {
            48.0
        };
        plate(context, "notice", Align2::CENTER_BOTTOM, [0.0, -above], 1.0, |ui| {
            let text = RichText::new(&notice.text);
            // A rule's error points at a character, which needs a fixed width.
            let text = if notice.text.ends_with('^') { text.monospace() } else { text.size(14.0) };
            ui.set_max_width(0.8 * context.content_rect().width());
            ui.add(
                egui::Label::new(if notice.is_error {
                    text.color(Color32::from_rgb(255, 150, 130))
                } else {
                    text
                })
                .wrap(),
            );
        });
    }
    if let Some(activity) = model.context.document.activity() {
        progress(context, &activity, model.context.document.can_cancel(), actions);
    }
    preview(context, model, model.extras.stamp.unwrap_or(Color32::from_rgb(60, 220, 150)));
    if presence == 0.0 {
        context.set_cursor_icon(egui::CursorIcon::None);
    }
}

fn news(simulation: &Simulation) -> String {
    match (simulation.vitals().condition, simulation.vitals().period()) {
        _ if simulation.laws().weather.is_some() => "weather is on".into(),
        (Condition::Lively, _) => String::new(),
        (Condition::Dead, _) => "nothing is alive".into(),
        (Condition::Ash, _) => "settled into ash".into(),
        (Condition::Repeating, None) => "settled: it repeats".into(),
        (Condition::Repeating, Some(1)) => "settled: nothing moves".into(),
        (Condition::Repeating, Some(period)) => format!("settled: period {}", grouped(period)),
    }
}

fn progress(context: &Context, activity: &Activity, can_cancel: bool, actions: &mut Actions) {
    let area =
        egui::Area::new(egui::Id::unique("progress")).anchor(Align2::CENTER_BOTTOM, [0.0, -128.0]);
    area.show(context, |ui| {
        backing(ui).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new(&activity.what).size(14.0));
                if activity.share > 0.0 {
                    ui.add(
                        egui::ProgressBar::new(activity.share as f32)
                            .desired_width(180.0)
                            .desired_height(8.0)
                            .fill(ACCENT),
                    );
                } else {
                    ui.add(egui::Spinner::new().color(ACCENT));
                }
                if can_cancel && ui.button("Cancel (Esc)").clicked() {
                    actions.push(Ok(WindowAction::Cancel.into()));
                }
            });
        });
    });
}

fn status(ui: &mut Ui, model: &Model) {
    let (simulation, rates) = (model.simulation(), model.context.view.rates());
    // On the way to another generation, it is the one that has been reached.
    let (generation, cells) =
        simulation.engine().map_or((0, 0), |engine| (engine.generation(), engine.cells()));
    let mut parts = vec![format!("generation {}", grouped(generation))];
    parts.extend(simulation.vitals().census.map(|census| match census.scores().map(grouped) {
        [one, two] if simulation.laws().rule.has_two_colours() => {
            format!("orange {one}, blue {two}")
        }
        _ => format!("population {}", grouped(census.population)),
    }));
    if simulation.pacer.paused {
        parts.push("paused".into());
    } else {
        parts.push(format!("{}gen/s", metric(rates.generations)));
        let (all, skipped) = (rates.generations * cells as f64, simulation.vitals().skipped_share);
        parts.push(format!("{} cells/s computed", metric(all * (1.0 - skipped)).trim_end()));
        if skipped >= 0.005 {
            parts.push(format!("{} skipped", metric(all * skipped).trim_end()));
        }
        parts.push(format!("{:.0} fps", rates.frames));
    }
    let is_narrow = ui.ctx().content_rect().width() < NARROW;
    if is_narrow {
        ui.label(RichText::new(parts[..parts.len().min(3)].join(" · ")).size(11.5));
        return;
    }
    ui.horizontal(|ui| {
        ui.label(RichText::new(parts.join(" · ")).monospace().size(11.5));
        ui.label(
            RichText::new(if model.is_sandbox() { news(simulation) } else { String::new() })
                .color(ACCENT),
        );
        ui.weak(format!("{} · H for keys", simulation.gpu().info.name));
    });
}

/// Where the tool would put cells.
fn preview(context: &Context, model: &Model, colour: Color32) {
    let Some(at) =
        model.tools.pointer.cell(&model.camera()).filter(|_| !context.is_pointer_over_egui())
    else {
        return;
    };
    match model.tools.pointer.tool() {
        Tool::Hand => {}
        Tool::Select if model.tools.selection.area().is_some_and(|area| area.contains(at)) => {
            context.set_cursor_icon(egui::CursorIcon::Move)
        }
        Tool::Pencil | Tool::Select => context.set_cursor_icon(egui::CursorIcon::Crosshair),
        Tool::Stamp(stamp) => {
            stamp.bounds().into_iter().for_each(|area| {
                overlay::outline(context, &model.camera(), area.moved(at.x, at.y), colour)
            });
            overlay::cells(context, &model.camera(), stamp, at, colour);
        }
    }
}
