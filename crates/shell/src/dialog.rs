//! The system's dialogs for opening and saving. The window goes on drawing behind them.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use lifesoup_formats::ENDINGS;
use lifesoup_mode::{Answer, Dialog, Input};
use rfd::{AsyncFileDialog, FileHandle};
use winit::{event_loop::EventLoopProxy, window::Window};

use super::Message;

/// rfd gives the same answer if there is no dialog as if it was cancelled, but nobody is so quick.
const QUICKEST_USER: Duration = Duration::from_millis(700);

pub fn show(dialog: Dialog, window: &Window, proxy: &EventLoopProxy<Message>) {
    let plain = AsyncFileDialog::new().set_parent(window);
    let within =
        |folder: Option<&Path>| folder.into_iter().fold(plain, AsyncFileDialog::set_directory);
    match dialog {
        Dialog::Open { folder } => {
            let mut dialog = within(folder.as_deref());
            // A Mac has no choice of filters, and takes `*` for an ending.
            if !lifesoup_base::is_mac() {
                dialog = dialog.add_filter("Patterns", &ENDINGS).add_filter("All files", &["*"]);
            }
            answer(dialog.pick_file(), proxy)
        }
        Dialog::Folder => answer(within(None).pick_folder(), proxy),
        Dialog::Save { suggested } => {
            let name = suggested.file_name().unwrap_or_default().to_string_lossy();
            answer(within(suggested.parent()).set_file_name(name).save_file(), proxy)
        }
    }
}

fn answer(
    choice: impl Future<Output = Option<FileHandle>> + Send + 'static,
    proxy: &EventLoopProxy<Message>,
) {
    let (proxy, shown) = (proxy.clone(), Instant::now());
    std::thread::spawn(move || {
        let answer = match pollster::block_on(choice) {
            Some(file) => Answer::Chosen(file.path().into()),
            None if shown.elapsed() < QUICKEST_USER => Answer::NoDialog,
            None => Answer::Cancelled,
        };
        // The window may have closed.
        _ = proxy.send_event(Message::Input(Input::Answered(answer)));
    });
}
