//! For teaching with the `changes` theme: the rule in words, and the steps of a lesson.

use super::model::Model;
use crate::ui;
use egui::{Align2, Color32, Context, RichText, Ui, vec2};

use lifesoup_life::{Event, Family};
use lifesoup_render::{Marks, Theme};

pub fn show(context: &Context, model: &Model) {
    if model.context.view.theme() != Theme::Changes
        || model.camera().zoom < 1.0
        || model.context.view.is_touring()
    {
        return;
    }
    let rule = model.simulation().laws().rule;
    let [born, dying, staying] = Theme::FATES.map(ui::rgb);
    let fate = match rule.family() {
        Family::Generations { states, .. } => {
            format!("dies, and blocks its place for {}", steps(states - 2))
        }
        _ => "dies".into(),
    };
    let births = rule.table().neighbours_for(Event::Birth);
    let survivals = rule.table().neighbours_for(Event::Survival);
    ui::plate(context, "legend", Align2::LEFT_BOTTOM, [8.0, -82.0], 1.0, |ui| {
        ui.set_max_width((context.content_rect().width() - 40.0).min(400.0));
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
        ui.label(
            RichText::new(rule.name().map_or(rule.to_string(), |name| format!("{name}, {rule}")))
                .size(15.0)
                .strong(),
        );
        let any = if survivals.is_some() { "Any other" } else { "Every" };
        line(
            ui,
            born,
            births.map_or("No cell is ever born.".into(), |it| {
                format!("An empty cell with {it} is born.")
            }),
        );
        survivals
            .into_iter()
            .for_each(|it| line(ui, staying, format!("A live cell with {it} survives.")));
        line(ui, dying, format!("{any} live cell {fate}."));
        if rule.has_two_colours() {
            ui.label("A new cell has the colour of most of its parents.");
        }
        ui.label(
            RichText::new(match model.playback.lesson() {
                None => "Press 3, and Space takes a generation in three steps.",
                Some(Marks::None) => "Space, 1 of 3: mark the cells that die.",
                Some(Marks::Deaths) => "Space, 2 of 3: place the cells that are born.",
                Some(Marks::DeathsAndBirths) => "Space, 3 of 3: remove the marked cells.",
            })
            .color(ui::ACCENT),
        );
    });
}

fn steps(count: u16) -> String {
    format!("{count} generation{}", if count == 1 { "" } else { "s" })
}

fn line(ui: &mut Ui, colour: Color32, text: String) {
    ui.horizontal(|ui| {
        let (swatch, _) = ui.allocate_exact_size(vec2(15.0, 15.0), egui::Sense::hover());
        ui.painter().rect(swatch, 2, colour, (1.0, Color32::WHITE), egui::StrokeKind::Inside);
        ui.add(egui::Label::new(RichText::new(text).size(14.0)).wrap());
    });
}
