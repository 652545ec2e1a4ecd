//! The display's sleep: keeping it off, and noticing it.

use winit::event_loop::{ActiveEventLoop, EventLoop};

use crate::Message;

/// Until the process ends. Where the desktop does not allow it, nothing happens.
pub fn keep_display_awake(event_loop: &EventLoop<Message>, reason: &'static str) {
    let proxy = event_loop.create_proxy();
    // The desktop may be slow to answer, and on Windows the request ends with its thread.
    std::thread::spawn(move || {
        platform::suspend_screensaver(proxy);
        let mut request = keepawake::Builder::default();
        request.app_name("lifesoup").app_reverse_domain("lifesoup");
        match request.display(true).reason(reason).create() {
            Ok(_held) => loop {
                std::thread::park();
            },
            Err(error) => log::info!("the desktop does not keep the display awake: {error}"),
        }
    });
}

pub fn is_display_off(event_loop: &ActiveEventLoop) -> bool {
    platform::is_display_off(event_loop)
}

#[cfg(all(unix, not(target_os = "macos")))]
mod platform {
    use winit::{
        event_loop::{ActiveEventLoop, EventLoopProxy},
        platform::x11::ActiveEventLoopExtX11,
    };
    use x11rb::{
        connection::Connection,
        protocol::{
            dpms::{ConnectionExt as _, DPMSMode},
            screensaver::ConnectionExt as _,
        },
    };

    use crate::{Message, x11::server};

    /// A bare X server or a small compositor has no session bus to ask.
    pub fn suspend_screensaver(proxy: EventLoopProxy<Message>) {
        _ = proxy.send_event(Message::InhibitIdling);
        if let Some(x11) = server() {
            _ = x11.connection.screensaver_suspend(1).and_then(|_| x11.connection.flush());
        }
    }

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

    pub fn suspend_screensaver(_: winit::event_loop::EventLoopProxy<crate::Message>) {}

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

    pub fn suspend_screensaver(_: winit::event_loop::EventLoopProxy<crate::Message>) {}

    pub fn is_display_off(_: &winit::event_loop::ActiveEventLoop) -> bool {
        CGDisplayIsAsleep(CGMainDisplayID()) != 0
    }
}
