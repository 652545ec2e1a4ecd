//! Children of the window that Explorer keeps behind the desktop's icons.

use std::{ptr::null, sync::Arc};

use lifesoup_base::Result;
use lifesoup_life::Point;
use windows_sys::{
    Win32::{
        Foundation::{HWND, RECT},
        Graphics::Dwm::{DWMWA_CLOAKED, DwmGetWindowAttribute},
        UI::WindowsAndMessaging::*,
    },
    core::PCWSTR,
    w,
};
use winit::{
    dpi::{PhysicalPosition, PhysicalSize},
    event_loop::ActiveEventLoop,
    window::Window,
};

use super::impossible;
use crate::{Host, monitors::Monitor, screen::create_window};

/// It has Explorer draw the icons in one window, and the background in another.
const SPLIT_THE_DESKTOP: u32 = 0x052c;

pub struct Desktop {
    host: Host,
}

/// The next child of a class, or of any; 0 stands for the screen, and for the first.
fn next_child(parent: HWND, after: HWND, class: PCWSTR) -> Option<HWND> {
    // SAFETY: the class is null or a literal, and a stale handle only makes it return 0.
    Some(unsafe { FindWindowExW(parent, after, class, null()) }).filter(|&window| window != 0)
}

fn top_windows() -> impl Iterator<Item = HWND> {
    // A window that moves up the stack meanwhile could come again and again.
    std::iter::successors(next_child(0, 0, null()), |&last| next_child(0, last, null()))
        .take(10_000)
}

impl Desktop {
    pub fn find() -> Result<Self> {
        let manager = next_child(0, 0, w!("Progman"))
            .ok_or_else(|| impossible("Explorer does not draw this desktop"))?;
        // SAFETY: the message has no pointers, and the result may be null.
        unsafe {
            SendMessageTimeoutW(
                manager,
                SPLIT_THE_DESKTOP,
                0xd,
                1,
                SMTO_NORMAL,
                1000,
                std::ptr::null_mut(),
            )
        };
        // Since Windows 11 24H2 it is a child of the manager. Before, it follows the window with the icons.
        let behind_the_icons = || {
            let icons = top_windows()
                .find(|&window| next_child(window, 0, w!("SHELLDLL_DefView")).is_some())?;
            next_child(0, icons, w!("WorkerW"))
        };
        let background = next_child(manager, 0, w!("WorkerW")).or_else(behind_the_icons);
        let background =
            background.ok_or_else(|| impossible("Explorer has no window behind its icons"))?;
        Ok(Self { host: Host::find(Some(background as u64))? })
    }

    pub fn create_window(
        &self,
        event_loop: &ActiveEventLoop,
        monitor: Option<&Monitor>,
    ) -> Result<Arc<Window>> {
        let area = monitor.ok_or_else(|| impossible("Windows lists no monitor"))?.area;
        // SAFETY: it takes and gives plain numbers.
        let [left, top] =
            [SM_XVIRTUALSCREEN, SM_YVIRTUALSCREEN].map(|it| unsafe { GetSystemMetrics(it) });
        let attributes = Window::default_attributes()
            .with_decorations(false)
            .with_active(false)
            .with_position(PhysicalPosition::new(area.x as i32 - left, area.y as i32 - top))
            .with_inner_size(PhysicalSize::new(area.width as u32, area.height as u32));
        create_window(event_loop, self.host.adopt(attributes))
    }

    /// The middle of each window that fills its monitor.
    pub fn filled_places(&self) -> Vec<Point> {
        top_windows().filter_map(middle_if_it_fills).collect()
    }
}

fn middle_if_it_fills(window: HWND) -> Option<Point> {
    let (mut area, mut cloaked, mut activity) =
        (RECT { left: 0, top: 0, right: 0, bottom: 0 }, 0u32, 0);
    // SAFETY: the pointers outlive the calls, and a stale handle only makes those fail.
    let fills = unsafe {
        let is_fullscreen = window == GetForegroundWindow()
            && windows_sys::Win32::UI::Shell::SHQueryUserNotificationState(&mut activity) == 0
            && matches!(
                activity,
                windows_sys::Win32::UI::Shell::QUNS_BUSY
                    | windows_sys::Win32::UI::Shell::QUNS_RUNNING_D3D_FULL_SCREEN
            );
        let is_large = IsWindowVisible(window) != 0 && (IsZoomed(window) != 0 || is_fullscreen);
        // A window on another virtual desktop is cloaked.
        is_large && GetWindowRect(window, &mut area) != 0 && {
            DwmGetWindowAttribute(
                window,
                DWMWA_CLOAKED as u32,
                (&raw mut cloaked).cast(),
                size_of::<u32>() as u32,
            );
            cloaked == 0
        }
    };
    fills.then(|| {
        Point::new(area.left.midpoint(area.right).into(), area.top.midpoint(area.bottom).into())
    })
}
