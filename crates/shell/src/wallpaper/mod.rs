//! Modes behind the desktop's windows: one on each monitor, with no input.

#[cfg(all(unix, not(target_os = "macos")))]
mod layer_shell;
#[cfg_attr(all(unix, not(target_os = "macos")), path = "x11.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod platform;

use lifesoup_base::{Error, Result};
use lifesoup_gpu::AdapterChoice;

pub use self::platform::Desktop;
use crate::{MakeMode, Placement, Protocol};

/// Until the process is ended, or the desktop is.
pub fn run_behind_the_windows(adapter: AdapterChoice, make_mode: &mut MakeMode<'_>) -> Result<()> {
    #[cfg(all(unix, not(target_os = "macos")))]
    if crate::display::has_wayland() {
        return layer_shell::run(&adapter, make_mode);
    }
    let event_loop = crate::connect(Protocol::X11).map_err(|cause| impossible(&cause))?;
    crate::run(
        event_loop,
        Placement::Desktop(Desktop::find()?.into()),
        adapter,
        make_mode,
        &mut drop,
    )
}

fn impossible(cause: &str) -> Error {
    Error::Unsupported(format!(
        "there can be no live wallpaper here, as {cause}. Watch `lifesoup show` instead, or make a picture \
         for the desktop's own settings: lifesoup record --scene galaxy --resolution 1920x1080 -o wallpaper.png"
    ))
}
