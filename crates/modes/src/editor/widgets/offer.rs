//! The banner that offers the latest draft of an earlier window.

use egui::{Align2, Context};

use super::{
    controls::{Actions, button},
    model::Model,
};
use crate::{editor::action::FileAction, ui};

/// It fades out over the last of its seconds.
const SECONDS: f32 = 20.0;

pub fn show(context: &Context, model: &Model, actions: &mut Actions) {
    let Some((draft, since)) = model.context.document.autosave().offer() else { return };
    let left = SECONDS - since.elapsed().as_secs_f32();
    let opacity = left.min(model.context.view.presence());
    if opacity <= 0.0 {
        return;
    }
    context.request_repaint_after_secs((left - 1.0).max(0.0));
    ui::fading_bar(context, model.covered(), "offer", Align2::CENTER_TOP, 64.0, opacity, |ui| {
        ui.label(egui::RichText::new(draft.describe() + " was kept.").size(14.0));
        button(ui, actions, "Open it", FileAction::Open(draft.path.clone()));
        button(ui, actions, "Discard", FileAction::DiscardDraft(draft.path.clone()));
        button(ui, actions, "Later", FileAction::DismissOffer);
    });
}
