//! The test of this GPU, as it goes on.

use egui::{RichText, Ui};
use lifesoup_checkup::Checkup;
use lifesoup_mode::ui;

use crate::{
    action::WindowAction,
    widgets::controls::{Actions, Button},
};

pub fn show(ui: &mut Ui, checkup: &Checkup, actions: &mut Actions) {
    let report = &checkup.report;
    let colour = if report.passed { ui::MARKER } else { ui::ALARM };
    let bar = egui::ProgressBar::new(checkup.progress() as f32).desired_height(6.0);
    ui.add(bar.fill(colour));
    match checkup.current() {
        Some(name) => _ = ui.add(egui::Label::new(format!("Now: {name}")).truncate()),
        None => {
            ui.label(RichText::new(report.conclusion()).color(colour));
            Button::text("Copy the report").primary().width(ui.available_width()).ask(
                ui,
                actions,
                WindowAction::CopyReport,
            );
        }
    }
    ui.label(RichText::new(report.heading().trim_end()).monospace().weak());
    let (passed, failed): (Vec<_>, Vec<_>) = report.checks.iter().partition(|check| check.passed);
    for check in failed {
        let cause = check.cause.as_deref().unwrap_or_default();
        ui.label(
            RichText::new(format!("Failed: {}: {cause}", check.name)).small().color(ui::ALARM),
        );
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    for check in passed {
        ui.add(
            egui::Label::new(RichText::new(format!("Passed: {}", check.name)).small()).truncate(),
        );
    }
}
