//! The connection to the desktop.

use winit::event_loop::EventLoop;

use super::Message;

#[derive(Clone, Copy, PartialEq)]
pub enum Protocol {
    Any,
    /// Where there is a choice.
    X11,
}

/// Connects, or says why there is no display.
pub fn connect(protocol: Protocol) -> Result<EventLoop<Message>, String> {
    let mut builder = EventLoop::with_user_event();
    prepare(&mut builder, protocol)?;
    builder.build().map_err(|error| {
        // winit starts its messages with a place in its own source.
        let error = error.to_string();
        let cause = error.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": "));
        format!("there is no usable display ({})", cause.map_or(&*error, |(_, cause)| cause))
    })
}

#[cfg(all(unix, not(target_os = "macos")))]
fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

#[cfg(all(unix, not(target_os = "macos")))]
pub fn has_wayland() -> bool {
    is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET")
}

#[cfg(all(unix, not(target_os = "macos")))]
fn prepare(
    builder: &mut winit::event_loop::EventLoopBuilder<Message>,
    protocol: Protocol,
) -> Result<(), String> {
    if protocol == Protocol::Any && has_wayland() {
        return Ok(());
    }
    if !is_set("DISPLAY") {
        return Err("there is no display".into());
    }
    // winit loads this at run time, and panics if it is missing.
    if xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
        return Err("there is no usable display (install libxkbcommon-x11-0)".into());
    }
    winit::platform::x11::EventLoopBuilderExtX11::with_x11(builder);
    Ok(())
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
fn prepare(
    _: &mut winit::event_loop::EventLoopBuilder<Message>,
    _: Protocol,
) -> Result<(), String> {
    Ok(())
}
