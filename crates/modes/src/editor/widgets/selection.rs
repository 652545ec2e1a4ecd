//! The selected rectangle, and its buttons.

use egui::{Align2, Color32, Context};
use lifesoup_life::{Rect, Turn, grouped};
use lifesoup_render::Position;

use super::{
    controls::{Actions, button},
    model::Model,
    overlay,
};
use crate::{
    editor::action::{
        Action, CensusAction, FileAction, Scope, SelectionAction, ToolAction, WorldAction,
    },
    ui,
};

const COLOUR: Color32 = Color32::from_rgb(60, 220, 150);

pub fn show(context: &Context, model: &Model, actions: &mut Actions) {
    let Some(area) = model.tools.selection.area() else { return };
    overlay::shape(context, &model.camera(), area, COLOUR.gamma_multiply(0.13), COLOUR);
    if let Some(by) = model.tools.pointer.carried_by(&model.camera()) {
        overlay::outline(context, &model.camera(), area.moved(by.x, by.y), COLOUR);
        overlay::cells(context, &model.camera(), model.tools.selection.preview(), by, COLOUR);
    }
    if model.tools.pointer.is_held() {
        let corner =
            overlay::on_screen(context, &model.camera(), Position::of(area.last().moved(1, 1)));
        let label = egui::Area::new(egui::Id::unique("selected size")).interactable(false);
        label.fade_in(false).fixed_pos(corner + egui::vec2(6.0, 6.0)).show(context, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui::backing(ui).show(ui, |ui| ui.label(size_of(area)));
        });
    } else {
        ui::bar(context, model.covered(), "selection", Align2::CENTER_BOTTOM, -44.0, |ui| {
            buttons(ui, area, actions)
        });
    }
}

fn size_of(area: Rect) -> String {
    format!("{} × {}", grouped(area.width as u64), grouped(area.height as u64))
}

fn buttons(ui: &mut egui::Ui, area: Rect, actions: &mut Actions) {
    ui.label(egui::RichText::new(size_of(area)).color(COLOUR));
    for (label, action) in [
        ("Cut", Action::from(SelectionAction::Cut)),
        ("Copy", ToolAction::Copy.into()),
        ("Turn", ToolAction::Turn(Turn::Clockwise).into()),
        ("Flip", ToolAction::Turn(Turn::LeftToRight).into()),
        ("Clear", WorldAction::Delete.into()),
        ("Clear outside", SelectionAction::ClearOutside.into()),
        ("Soup", WorldAction::FillSelection.into()),
        ("Shrink", SelectionAction::Shrink.into()),
        ("Count", CensusAction::CountObjects(area).into()),
        ("Save…", FileAction::AskToSave(Scope::Selection).into()),
        ("Done", SelectionAction::Deselect.into()),
    ] {
        button(ui, actions, label, action);
    }
}
