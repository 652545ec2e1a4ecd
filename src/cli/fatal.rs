//! Tells of an error that ends the program, also to someone who has started it with a double click.

use std::{
    io::IsTerminal,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use super::tell;

static WANTS_A_BOX: AtomicBool = AtomicBool::new(false);

/// For a command that opens a window. If nobody reads standard error, errors and panics get a
/// message box from now on.
pub fn prepare_for_a_desktop() {
    if is_read() {
        return;
    }
    WANTS_A_BOX.store(true, Relaxed);
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        print(panic);
        // Those of a driver's code are caught, and end nothing.
        if panic
            .location()
            .is_some_and(|place| !place.file().contains("wgpu") && !place.file().contains("egl"))
        {
            show(&format!("There is a fault in lifesoup; please report it. It {panic}"));
        }
    }));
}

pub fn report(error: &anyhow::Error) {
    let cure = match error.downcast_ref() {
        Some(lifesoup_base::Error::WrongCells(_)) => {
            ". `lifesoup check` prints what a bug report needs"
        }
        _ => "",
    };
    let text = format!("{error:#}{cure}");
    tell("error", &text);
    show(&text);
}

/// Only the first, as any other follows from that.
fn show(text: &str) {
    if WANTS_A_BOX.swap(false, Relaxed) {
        lifesoup_shell::show_error(text);
    }
}

/// A desktop sends it to a log, or nowhere. A script has a terminal or a pipe.
#[cfg(unix)]
fn is_read() -> bool {
    use std::os::{fd::AsFd, unix::fs::FileTypeExt};
    let stream = std::io::stderr().as_fd().try_clone_to_owned().map(std::fs::File::from);
    let is_a_pipe = stream.and_then(|it| it.metadata()).is_ok_and(|it| it.file_type().is_fifo());
    // A Mac's box waits for a click, so it is only for what the Finder has had launchd start.
    let is_a_child = cfg!(target_os = "macos") && std::os::unix::process::parent_id() != 1;
    std::io::stderr().is_terminal() || is_a_pipe || is_a_child
}

/// A console that no other process has was opened for a double click. It is closed.
#[cfg(windows)]
fn is_read() -> bool {
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
    let mut processes = [0; 2];
    // SAFETY: the list has the length that is given. Rust drops what is written to no console.
    unsafe {
        if std::io::stderr().is_terminal() && GetConsoleProcessList(processes.as_mut_ptr(), 2) == 1
        {
            return FreeConsole() == 0;
        }
    }
    !std::io::stderr().as_raw_handle().is_null()
}
