//! Filling a monitor. On macOS the usual way makes a new Space, with a long animation each way.

#[cfg(target_os = "macos")]
use winit::platform::macos::WindowExtMacOS;
use winit::{
    monitor::MonitorHandle,
    window::{Fullscreen, Window, WindowAttributes},
};

/// For a window that is to open on this monitor. [`finish`] must follow.
pub fn ask_for(attributes: WindowAttributes, monitor: Option<MonitorHandle>) -> WindowAttributes {
    attributes
        .with_fullscreen(cfg!(not(target_os = "macos")).then_some(Fullscreen::Borderless(monitor)))
}

pub fn finish(window: &Window) {
    if cfg!(target_os = "macos") {
        set(window, true);
    }
}

pub fn set(window: &Window, is_on: bool) {
    // The window's own green button makes a Space, which only the usual way leaves.
    #[cfg(target_os = "macos")]
    if window.fullscreen().is_none() {
        window.set_simple_fullscreen(is_on);
        return;
    }
    window.set_fullscreen(is_on.then_some(Fullscreen::Borderless(None)));
}

pub fn is_on(window: &Window) -> bool {
    #[cfg(target_os = "macos")]
    if window.simple_fullscreen() {
        return true;
    }
    window.fullscreen().is_some()
}
