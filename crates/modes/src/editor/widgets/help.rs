//! The list of keys, and the name and the comments of the pattern.

use egui::{Align2, Context, RichText, Ui};

use super::{
    controls::{Actions, button},
    model::Model,
};
use crate::{
    editor::{
        action::WindowAction,
        keys::{SECTIONS, Section},
    },
    ui,
};

const COLUMN: f32 = 380.0;

/// Without `is_sandbox`, it leaves out what only the sandbox allows.
pub fn keys(context: &Context, is_sandbox: bool, actions: &mut Actions) {
    let room = context.content_rect().size() - egui::vec2(50.0, 80.0);
    let columns = ((room.x / COLUMN) as usize).clamp(1, 3);
    ui::window(context, "help", Align2::CENTER_CENTER, |ui| {
        ui::scrolled(ui, room.y, |ui| {
            ui.horizontal_top(|ui| {
                for (column, sections) in SECTIONS.chunks(SECTIONS.len() / columns).enumerate() {
                    egui::Grid::new(column).spacing([16.0, 3.0]).show(ui, |ui| {
                        sections.iter().for_each(|each| section(ui, each, is_sandbox));
                    });
                    ui.add_space(10.0);
                }
            });
        });
        button(ui, actions, "Close", WindowAction::ToggleHelp);
    });
}

fn section(ui: &mut Ui, Section { title, rows }: &Section, is_sandbox: bool) {
    let rows = Vec::from_iter(rows.iter().filter(|row| is_sandbox || !row.is_for_the_sandbox()));
    if rows.len() < 2 {
        return;
    }
    ui.label(RichText::new(*title).size(15.0).strong());
    ui.end_row();
    for row in rows {
        ui.label(RichText::new(row.label()).color(ui::ACCENT));
        ui.label(row.meaning);
        ui.end_row();
    }
    ui.end_row();
}

/// A line at the top, or all of them.
pub fn notes(context: &Context, model: &Model, is_open: bool, actions: &mut Actions) {
    let notes = model.simulation().notes();
    let file = model.context.document.own_file().and_then(|file| file.file_name());
    let file = file.map(|name| lifesoup_base::printable(&name.to_string_lossy()));
    let name = notes.name.clone().or(file);
    if name.is_none() && notes.is_empty() || model.context.view.presence() == 0.0 {
        return;
    }
    let room = context.content_rect().size() - egui::vec2(50.0, 130.0);
    let title = |ui: &mut Ui| {
        name.iter().for_each(|name| {
            _ = ui.label(RichText::new(shortened(name, 60)).size(15.0).color(ui::ACCENT))
        });
        notes.author.iter().for_each(|author| _ = ui.label(shortened(author, 40)));
    };
    if !is_open || notes.is_empty() {
        return ui::bar(context, model.covered(), "name", Align2::CENTER_TOP, 8.0, |ui| {
            title(ui);
            if let Some(first) = notes.comments.iter().find(|line| !line.is_empty()) {
                ui.weak(shortened(first, 50));
                button(ui, actions, "More", WindowAction::ToggleNotes);
            }
        });
    }
    ui::window(context, "notes", Align2::CENTER_TOP, |ui| {
        ui.set_width(room.x.min(620.0));
        ui.horizontal_wrapped(|ui| {
            button(ui, actions, "Close", WindowAction::ToggleNotes);
            title(ui);
        });
        // Comments often hold tables and pictures.
        let text = RichText::new(notes.comments.join("\n")).monospace();
        ui::scrolled(ui, room.y, |ui| _ = ui.add(egui::Label::new(text).selectable(true)));
    });
}

fn shortened(text: &str, longest: usize) -> String {
    text.char_indices().nth(longest).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}
