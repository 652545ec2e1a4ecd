//! The banner that offers the latest draft of an earlier window.

use egui::{Align2, Context};

use crate::editor::{
    Action, Editor, hud,
    widgets::{Requests, button},
};

/// It fades out over the last of its seconds.
const SECONDS: f32 = 20.0;

pub fn show(context: &Context, editor: &Editor, requests: &mut Requests) {
    let Some((draft, since)) = editor.autosave.offer() else { return };
    let left = SECONDS - since.elapsed().as_secs_f32();
    let opacity = left.min(editor.presence());
    if opacity <= 0.0 {
        return;
    }
    context.request_repaint_after_secs((left - 1.0).max(0.0));
    hud::fading_bar(context, editor, "offer", Align2::CENTER_TOP, 64.0, opacity, |ui| {
        ui.label(egui::RichText::new(draft.describe() + " was kept.").size(14.0));
        button(ui, requests, "Open it", Action::Open(draft.path.clone()));
        button(ui, requests, "Discard", Action::DiscardDraft(draft.path.clone()));
        button(ui, requests, "Later", Action::DismissOffer);
    });
}
