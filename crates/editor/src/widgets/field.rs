//! Text fields.

use egui::{
    Response, TextEdit, Ui,
    accesskit::{Action, ActionData},
    vec2,
};
use lifesoup_mode::ui::clip_bounds;

use super::controls::Button;

fn show(ui: &mut Ui, name: &str, text: &mut String, width: f32, hint: &str) -> Response {
    let id = ui.make_persistent_id(name);
    // A page's own input does the editing, and sends the whole text.
    ui.input(|input| {
        for request in input.accesskit_action_requests(id, Action::SetValue) {
            if let Some(ActionData::Value(value)) = &request.data {
                *text = value.to_string();
            }
        }
    });
    let edit = TextEdit::singleline(text).id(id).hint_text(hint).margin(vec2(10.0, 2.0));
    let size = vec2(width, ui.spacing().interact_size.y);
    let response = ui.add_sized(size, edit.align(egui::Align2::LEFT_CENTER));
    clip_bounds(ui, &response);
    response.accessible_name(name)
}

fn was_entered(ui: &Ui, response: &Response) -> bool {
    // On a slow page, the focus, the text and the key can all come in one frame.
    let has_lost_focus = response.lost_focus();
    ui.input(|input| {
        let has_come_and_gone = input.has_accesskit_action_request(response.id, Action::Focus);
        (has_lost_focus || has_come_and_gone) && input.key_pressed(egui::Key::Enter)
    })
}

/// A typed path, with `~` for the home folder.
pub fn path_of(text: &str) -> std::path::PathBuf {
    let in_home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| text.into())
}

/// A field with a button beside it. It says whether that was pressed, or Enter.
pub fn with_button(ui: &mut Ui, name: &str, text: &mut String, hint: &str, button: Button) -> bool {
    let width = ui.available_width() - button.natural_width(ui) - ui.spacing().item_spacing.x - 1.0;
    let row = ui.horizontal(|ui| {
        let response = show(ui, name, text, width, hint);
        was_entered(ui, &response) | button.show(ui).clicked()
    });
    row.inner
}

/// A field that can have the keyboard from the moment at which it appears.
#[derive(Default)]
pub struct FocusedField {
    pub text: String,
    /// The passes in which it still asks for the focus. egui takes one to measure a new plate.
    asking: u32,
}

#[derive(PartialEq)]
pub enum Typing {
    GoesOn,
    Entered,
    Escaped,
}

impl FocusedField {
    pub fn focused(text: String) -> Self {
        Self { text, asking: 2 }
    }

    pub fn is_opening(&self) -> bool {
        self.asking > 0
    }

    pub fn show(&mut self, ui: &mut Ui, name: &str, hint: &str) -> Typing {
        let response = show(ui, name, &mut self.text, ui.available_width(), hint);
        if self.is_opening() {
            self.asking -= 1;
            response.request_focus();
            ui.ctx().request_repaint();
            Typing::GoesOn
        } else if was_entered(ui, &response) {
            Typing::Entered
        } else if response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            Typing::Escaped
        } else {
            Typing::GoesOn
        }
    }
}
