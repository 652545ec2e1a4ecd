//! The controls that the editor's panels are made of. They only ask for actions.

use std::path::PathBuf;

use clap::ValueEnum;
use egui::{Color32, ComboBox, Pos2, Rect, TextEdit, Ui, Vec2};
use lifesoup_base::Result;

use crate::{editor::action::Action, ui};

/// What the user asked for, or why it made no sense.
pub type Actions = Vec<Result<Action>>;

pub fn button(ui: &mut Ui, actions: &mut Actions, label: &str, action: impl Into<Action>) {
    switch(ui, actions, label, false, action);
}

/// A button that shows whether something is on.
pub fn switch(
    ui: &mut Ui,
    actions: &mut Actions,
    label: &str,
    is_on: bool,
    action: impl Into<Action>,
) {
    actions.extend(
        ui.add(egui::Button::new(label).selected(is_on)).clicked().then(|| Ok(action.into())),
    );
}

pub fn buttons<const N: usize>(ui: &mut Ui, actions: &mut Actions, buttons: [(&str, Action); N]) {
    ui.horizontal(|ui| buttons.map(|(label, action)| button(ui, actions, label, action)));
}

/// A text field; true when Enter is pressed in it.
pub fn field(ui: &mut Ui, text: &mut String, width: f32, hint: &str) -> bool {
    let response = ui.add(TextEdit::singleline(text).desired_width(width).hint_text(hint));
    response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
}

/// A text field that has the keyboard from the moment at which it appears.
#[derive(Default)]
pub struct FocusedField {
    pub text: String,
    frames: u32,
}

#[derive(PartialEq)]
pub enum Typing {
    GoesOn,
    Entered,
    Escaped,
    /// The user has clicked on something else.
    Left,
}

impl FocusedField {
    pub fn with(text: String) -> Self {
        Self { text, frames: 0 }
    }

    /// egui takes one frame to measure a new area, and shows it in the next.
    pub fn is_opening(&self) -> bool {
        self.frames < 2
    }

    pub fn show(&mut self, ui: &mut Ui, width: f32, hint: &str) -> Typing {
        let response =
            ui.add(TextEdit::singleline(&mut self.text).desired_width(width).hint_text(hint));
        let was_pressed = |key| ui.input(|input| input.key_pressed(key));
        if self.is_opening() {
            self.frames += 1;
            response.request_focus();
            Typing::GoesOn
        } else if response.lost_focus() && was_pressed(egui::Key::Enter) {
            Typing::Entered
        } else if was_pressed(egui::Key::Escape) {
            Typing::Escaped
        } else if ui.memory(|memory| memory.has_focus(response.id)) {
            Typing::GoesOn
        } else {
            Typing::Left
        }
    }
}

/// A menu of an enum's values by their names on the command line.
pub fn menu<T: ValueEnum + PartialEq + Copy>(ui: &mut Ui, id: &str, current: T) -> Option<T> {
    let name = |value: T| {
        value.to_possible_value().map_or_else(String::new, |value| value.get_name().into())
    };
    let mut chosen = current;
    ComboBox::from_id_salt(id).selected_text(name(current)).show_ui(ui, |ui| {
        for &value in T::value_variants() {
            ui.selectable_value(&mut chosen, value, name(value));
        }
    });
    (chosen != current).then_some(chosen)
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    ui.label(egui::RichText::new(text).strong());
}

/// A typed path, with `~` for the home folder.
pub fn path_of(text: &str) -> PathBuf {
    let in_home =
        text.trim().strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| text.trim().into())
}

/// The colour of the thumbnail of something with this period.
pub fn colour_for(period: u64, is_moving: bool) -> Color32 {
    match period {
        _ if is_moving => Color32::from_rgb(130, 235, 190),
        1 => Color32::from_rgb(130, 185, 255),
        _ => ui::ACCENT,
    }
}

/// Draws cells into a square `area`, on which all of `bounds` has room.
pub fn thumbnail(ui: &Ui, area: Rect, cells: &[Pos2], bounds: Rect, colour: Color32) {
    let side = area.width() / bounds.expand(1.0).size().max_elem().max(7.0);
    ui.painter().rect_filled(area, 4.0, Color32::from_rgb(4, 5, 12));
    for &at in cells {
        let square = Rect::from_center_size(
            area.center() + (at - bounds.center()) * side,
            Vec2::splat(0.86 * side),
        );
        ui.painter().add(
            egui::epaint::RectShape::filled(square, 0.2 * side, colour).with_round_to_pixels(false),
        );
    }
}
