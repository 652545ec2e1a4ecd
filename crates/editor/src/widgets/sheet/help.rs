//! The keys, or for fingers the gestures.

use egui::{RichText, Ui};
use lifesoup_mode::ui::{self, style};

use crate::{keys::SECTIONS, widgets::controls::heading};

pub const COLUMN: f32 = 330.0;

const GESTURES: [(&str, &str); 6] = [
    ("Drag", "move the view, or use the tool in hand"),
    ("Pinch", "zoom and move, with any tool"),
    ("Tap a cell", "from close by, bring it to life or erase it"),
    ("Hold a button", "see its name"),
    ("Drag the graph", "go back in time"),
    ("Tap anywhere", "bring these controls back"),
];

/// Without `is_sandbox`, it leaves out what only the sandbox allows.
pub fn show(ui: &mut Ui, is_sandbox: bool) {
    if style::is_touch(ui.ctx()) {
        return GESTURES.into_iter().for_each(|(gesture, meaning)| line(ui, gesture, meaning));
    }
    ui.spacing_mut().item_spacing.y = 4.0;
    let columns = ((ui.available_width() / COLUMN) as usize).clamp(1, 3);
    ui.columns(columns, |uis| {
        for (ui, sections) in uis.iter_mut().zip(SECTIONS.chunks(SECTIONS.len() / columns)) {
            for section in sections {
                let rows =
                    section.rows.iter().filter(|row| is_sandbox || row.is_allowed_in_a_duel());
                for (index, row) in rows.filter(|row| !row.label().is_empty()).enumerate() {
                    if index == 0 {
                        heading(ui, section.title);
                    }
                    line(ui, &row.label(), row.meaning);
                }
            }
        }
    });
}

fn line(ui: &mut Ui, what: &str, meaning: &str) {
    ui.spacing_mut().interact_size.y = 0.0;
    ui.horizontal_top(|ui| {
        ui.vertical(|ui| {
            ui.set_width(116.0);
            ui.label(RichText::new(what).size(13.0).color(ui::ACCENT));
        });
        ui.vertical(|ui| ui.label(RichText::new(meaning).size(13.0)));
    });
}
