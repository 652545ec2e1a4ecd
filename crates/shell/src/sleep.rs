//! The display's sleep: keeping it off, and noticing it.

use std::sync::mpsc::{Sender, channel};

use winit::{event_loop::ActiveEventLoop, window::Window};

/// Keeps the display awake until it is dropped, where the desktop allows that.
pub struct Wakefulness {
    /// Dropping it ends the thread that has asked the desktop.
    _request: Sender<()>,
    /// A bare X server or a small compositor has no session bus to ask.
    #[cfg(all(unix, not(target_os = "macos")))]
    _of_the_server: (Option<crate::wayland::IdleInhibitor>, crate::x11::Suspension),
}

impl Wakefulness {
    pub fn new(_window: &Window) -> Self {
        let (request, end) = channel();
        // The desktop may be slow to answer, and on Windows the request ends with its thread.
        std::thread::spawn(move || {
            let mut request = keepawake::Builder::default();
            request.app_name("lifesoup").app_reverse_domain("lifesoup");
            match request.display(true).reason("It is being watched").create() {
                Ok(_held) => _ = end.recv(),
                Err(error) => log::info!("the desktop does not keep the display awake: {error}"),
            }
        });
        Self {
            _request: request,
            #[cfg(all(unix, not(target_os = "macos")))]
            _of_the_server: (
                crate::wayland::IdleInhibitor::new(_window),
                crate::x11::Suspension::new(),
            ),
        }
    }
}

pub fn is_display_off(event_loop: &ActiveEventLoop) -> bool {
    platform::is_display_off(event_loop)
}

#[cfg(all(unix, not(target_os = "macos")))]
mod platform {
    use winit::{event_loop::ActiveEventLoop, platform::x11::ActiveEventLoopExtX11};
    use x11rb::protocol::dpms::{ConnectionExt, DPMSMode};

    use crate::x11::server;

    /// A Wayland compositor asks for no frames then, so there is no need to know.
    pub fn is_display_off(event_loop: &ActiveEventLoop) -> bool {
        let state = || server()?.connection.dpms_info().ok()?.reply().ok();
        event_loop.is_x11() && state().is_some_and(|it| it.state && it.power_level != DPMSMode::ON)
    }
}

#[cfg(windows)]
mod platform {
    use std::{
        ffi::c_void,
        sync::{
            Once,
            atomic::{AtomicBool, Ordering::Relaxed},
        },
    };

    use windows_sys::Win32::{
        System::{
            Power::{
                DEVICE_NOTIFY_SUBSCRIBE_PARAMETERS, POWERBROADCAST_SETTING,
                PowerSettingRegisterNotification,
            },
            SystemServices::GUID_CONSOLE_DISPLAY_STATE,
        },
        UI::WindowsAndMessaging::{DEVICE_NOTIFY_CALLBACK, PBT_POWERSETTINGCHANGE},
    };

    static IS_OFF: AtomicBool = AtomicBool::new(false);

    unsafe extern "system" fn note_state(
        _: *const c_void,
        event: u32,
        setting: *const c_void,
    ) -> u32 {
        if event == PBT_POWERSETTINGCHANGE {
            // SAFETY: with this event, Windows passes that struct, with the state as its data.
            IS_OFF.store(
                unsafe { (*setting.cast::<POWERBROADCAST_SETTING>()).Data[0] } == 0,
                Relaxed,
            );
        }
        0
    }

    pub fn is_display_off(_: &winit::event_loop::ActiveEventLoop) -> bool {
        static SUBSCRIPTION: Once = Once::new();
        SUBSCRIPTION.call_once(|| {
            let recipient = DEVICE_NOTIFY_SUBSCRIBE_PARAMETERS {
                Callback: Some(note_state),
                Context: std::ptr::null_mut(),
            };
            let (recipient, mut handle) = (Box::into_raw(recipient.into()), std::ptr::null_mut());
            // SAFETY: the recipient is never freed, and the other pointers outlive the call.
            unsafe {
                PowerSettingRegisterNotification(
                    &GUID_CONSOLE_DISPLAY_STATE,
                    DEVICE_NOTIFY_CALLBACK,
                    recipient as isize,
                    &mut handle,
                )
            };
        });
        IS_OFF.load(Relaxed)
    }
}

#[cfg(target_os = "macos")]
mod platform {
    #[link(name = "CoreGraphics", kind = "framework")]
    // SAFETY: both take and give plain numbers, and are declared as in `CGDisplayConfiguration.h`.
    unsafe extern "C" {
        safe fn CGMainDisplayID() -> u32;
        safe fn CGDisplayIsAsleep(display: u32) -> u32;
    }

    pub fn is_display_off(_: &winit::event_loop::ActiveEventLoop) -> bool {
        CGDisplayIsAsleep(CGMainDisplayID()) != 0
    }
}
