//! What the Game of Life is, the rule that this world runs, and its pattern's comments.

use egui::{Color32, Rect, RichText, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};
use lifesoup_life::Rule;
use lifesoup_mode::ui;

use crate::{
    action::{Page, WindowAction, WorldAction},
    widgets::{
        controls::{Actions, Button, heading, row},
        legend,
        model::Model,
    },
};

const INTRODUCTION: &str = "Each square is a cell, alive or empty. In every generation, all the cells \
    count their live neighbours at once, and follow one rule. All that you see comes of that.";

const WEATHER: &str = "Left alone, it would settle. Here fresh random cells keep falling along moving \
    fronts: that is the weather, and no part of the rule.";

/// Life's three sentences, each as nine cells and what becomes of the middle one.
const EXAMPLES: [(&str, bool); 3] =
    [("O.O....O.", true), (".O..O.O..", true), ("....O...O", false)];

pub fn show(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    let (laws, notes) = (model.simulation().laws(), model.simulation().notes());
    if !notes.is_empty() {
        heading(ui, notes.name.as_deref().unwrap_or("This pattern"));
        notes.author.iter().for_each(|author| _ = ui.label(author));
        // Comments often hold tables and pictures.
        ui.add(
            egui::Label::new(RichText::new(notes.comments.join("\n")).monospace()).selectable(true),
        );
        heading(ui, "The game");
    }
    ui.label(INTRODUCTION);
    if !laws.rule.is_life() {
        let name =
            laws.rule.name().map_or(laws.rule.to_string(), |name| format!("{name}, {}", laws.rule));
        heading(ui, &format!("This world has another rule than Conway's: {name}"));
    }
    for (index, (_, sentence)) in legend::sentences(&laws.rule).into_iter().enumerate() {
        ui.horizontal(|ui| {
            if [Rule::LIFE, Rule::IMMIGRATION].contains(&laws.rule) {
                example(ui, EXAMPLES[index]);
            }
            ui.add(egui::Label::new(sentence).wrap());
        });
    }
    if laws.weather.is_some() {
        ui.label(RichText::new(WEATHER).weak());
    }
    ui.add_space(4.0);
    if model.is_sandbox() {
        row(
            ui,
            actions,
            [
                (Button::text("Step through it").primary(), WorldAction::StartLesson.into()),
                (Button::text("Try other rules"), WindowAction::Toggle(Page::Rule).into()),
            ],
        );
    }
}

fn example(ui: &mut Ui, (cells, lives): (&str, bool)) {
    const SIDE: f32 = 14.0;
    let (area, _) = ui.allocate_exact_size(vec2(7.0, 3.4) * SIDE, Sense::hover());
    let painter = ui.painter();
    let cell = |place: Vec2, fill: Color32, is_middle: bool| {
        let square = Rect::from_min_size(area.min + place * SIDE, Vec2::splat(SIDE - 2.0));
        let border = if is_middle { Stroke::new(1.5, ui::ACCENT) } else { Stroke::NONE };
        painter.rect(square, 3.0, fill, border, StrokeKind::Inside);
    };
    for (index, mark) in cells.chars().enumerate() {
        let alive = if index == 4 { ui::ACCENT } else { ui::INK };
        let place = vec2((index % 3) as f32, (index / 3) as f32 + 0.2);
        cell(place, if mark == 'O' { alive } else { ui::RAISED }, index == 4);
    }
    let middle = area.min + vec2(4.0, 1.6) * SIDE;
    painter.text(
        middle,
        egui::Align2::CENTER_CENTER,
        '→',
        egui::FontId::proportional(14.0),
        ui::DIM,
    );
    cell(vec2(5.1, 1.2), if lives { ui::ACCENT } else { ui::RAISED }, true);
}
