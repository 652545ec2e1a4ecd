//! For teaching with the `changes` theme: the rule in words, and a generation in three steps.

use egui::{Align2, Color32, Context, RichText, Ui, vec2};

use super::{Editor, hud};
use lifesoup_life::{Event, Family};
use lifesoup_render::{Marks, Theme};
use lifesoup_simulation::Command;

impl Editor {
    pub(super) fn has_lesson(&self) -> bool {
        self.lesson.is_some() && self.theme == Theme::Changes
    }

    pub(super) fn toggle_lesson(&mut self) {
        self.lesson = (!self.has_lesson()).then_some(Marks::None);
        if self.lesson.is_some() {
            (self.theme, self.tour) = (Theme::Changes, None);
            self.simulation_mut().pacer.set_paused(true);
        }
    }

    pub(super) fn step_lesson(&mut self) {
        self.simulation_mut().pacer.set_paused(true);
        self.lesson = Some(match self.lesson {
            Some(Marks::None) => Marks::Deaths,
            Some(Marks::Deaths) => Marks::DeathsAndBirths,
            _ => {
                self.pause_and(Command::Step(1));
                Marks::None
            }
        });
    }

    pub(super) fn step_lesson_back(&mut self) {
        let is_first = self.simulation().generation() == *self.simulation().run_so_far().start();
        self.lesson = Some(match self.lesson {
            Some(Marks::DeathsAndBirths) => Marks::Deaths,
            Some(Marks::None) if !is_first => {
                self.pause_and(Command::Step(-1));
                Marks::DeathsAndBirths
            }
            _ => Marks::None,
        });
    }

    pub(super) fn marks(&self) -> Marks {
        self.lesson.filter(|_| self.simulation().pacer.paused).unwrap_or_default()
    }
}

pub fn legend(context: &Context, editor: &Editor) {
    if editor.theme != Theme::Changes || editor.glide.camera.zoom < 1.0 || editor.tour.is_some() {
        return;
    }
    let rule = editor.simulation().laws().rule;
    let [born, dying, staying] = Theme::FATES.map(hud::rgb);
    let fate = match rule.family() {
        Family::Generations { states, .. } => {
            format!("dies, and blocks its place for {}", steps(states - 2))
        }
        _ => "dies".into(),
    };
    let births = rule.table().neighbours_for(Event::Birth);
    let survivals = rule.table().neighbours_for(Event::Survival);
    hud::plate(context, "legend", Align2::LEFT_BOTTOM, [8.0, -82.0], 1.0, |ui| {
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
            RichText::new(match editor.lesson {
                None => "Press 3, and Space takes a generation in three steps.",
                Some(Marks::None) => "Space, 1 of 3: mark the cells that die.",
                Some(Marks::Deaths) => "Space, 2 of 3: place the cells that are born.",
                Some(Marks::DeathsAndBirths) => "Space, 3 of 3: remove the marked cells.",
            })
            .color(hud::ACCENT),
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
