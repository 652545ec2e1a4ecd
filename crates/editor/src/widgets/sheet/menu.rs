//! The menu: the modes, files, sharing and help.

use egui::Ui;
use lifesoup_base::printable;
use lifesoup_mode::{
    IS_PAGE, ModeKind,
    ui::icon::{self, Icon},
};

use crate::{
    action::*,
    widgets::{
        controls::{Actions, Button, heading, menu_item, row},
        model::Model,
    },
};

pub fn show(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    let mode =
        |icon, name, kind| (Button::text(name).with_icon(icon), WindowAction::Switch(kind).into());
    row(
        ui,
        actions,
        [
            mode(icon::AIRPLANE_TILT, "Watch a soup", ModeKind::Tour),
            mode(icon::PENCIL_SIMPLE, "Sandbox", ModeKind::Sandbox),
        ],
    );
    row(
        ui,
        actions,
        [mode(icon::SWORD, "Duel", ModeKind::Duel), mode(icon::GAUGE, "GPU demo", ModeKind::Demo)],
    );
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut section = |ui: &mut Ui, items: Vec<(Icon, &str, Action)>| {
        ui.add_space(8.0);
        for (icon, name, action) in items {
            if model.is_sandbox() || action.is_allowed_in_a_duel() {
                menu_item(ui, actions, icon, name, action);
            }
        }
    };
    section(
        ui,
        vec![
            (icon::INFO, "How it works", WindowAction::Toggle(Page::About).into()),
            (icon::QUESTION, "Help", WindowAction::Toggle(Page::Help).into()),
            (icon::CHECK, "Check this GPU", WindowAction::Toggle(Page::Check).into()),
            (icon::CORNERS_OUT, "Fill the screen", WindowAction::ToggleFullscreen.into()),
        ],
    );
    section(
        ui,
        vec![
            (icon::SHARE_NETWORK, "Copy a link to this", WindowAction::Share.into()),
            (icon::CAMERA, "Save a screenshot", ViewAction::Screenshot.into()),
            (icon::FOLDER_OPEN, "Open…", FileAction::AskToOpen.into()),
            (icon::FLOPPY_DISK, "Save", FileAction::Save.into()),
            (icon::FLOPPY_DISK, "Save as…", FileAction::AskToSave(Scope::World).into()),
        ],
    );
    section(
        ui,
        vec![
            (icon::COPY, "Copy the cells", ToolAction::Copy.into()),
            (icon::CLIPBOARD_TEXT, "Paste as a stamp", ToolAction::Paste.into()),
            (icon::CLIPBOARD_TEXT, "Open the clipboard", FileAction::OpenClipboard.into()),
            (icon::SELECTION, "Select all", SelectionAction::SelectAll.into()),
        ],
    );
    if !IS_PAGE {
        section(
            ui,
            vec![
                (
                    icon::SHARE_NETWORK,
                    "Where links lead…",
                    WindowAction::Prompt(Question::PageAddress).into(),
                ),
                (icon::TEXTBOX, "Open by its path…", WindowAction::Prompt(Question::Open).into()),
                (icon::CARET_LEFT, "Previous in the folder", FileAction::OpenNeighbour(-1).into()),
                (icon::CARET_RIGHT, "Next in the folder", FileAction::OpenNeighbour(1).into()),
                (icon::SIGN_OUT, "Quit", WindowAction::Quit.into()),
            ],
        );
    }
    let document = &model.context.document;
    let name_of =
        |path: &std::path::Path| printable(&path.file_name().unwrap_or_default().to_string_lossy());
    let recent =
        document.preferences().recent().iter().map(|path| (icon::FILE, name_of(path), path));
    let drafts = document.autosave().abandoned().iter();
    let files =
        recent.chain(drafts.map(|it| (icon::CLOCK_COUNTER_CLOCKWISE, it.describe(), &it.path)));
    for (index, (icon, name, path)) in files.enumerate().filter(|_| model.is_sandbox()) {
        if index == 0 {
            heading(ui, "Recent");
        }
        menu_item(ui, actions, icon, &name, FileAction::Open(path.clone()));
    }
}
