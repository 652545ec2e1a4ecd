//! Where the windows open.

use std::sync::Arc;

use lifesoup_base::{Error, Result};
use lifesoup_life::Size;
use lifesoup_mode::DEFAULT_WINDOW;
use winit::{
    dpi::{LogicalSize, PhysicalPosition, PhysicalSize},
    event_loop::ActiveEventLoop,
    monitor::MonitorHandle,
    window::{Window, WindowAttributes, WindowLevel},
};

#[cfg(not(target_family = "wasm"))]
use super::Host;
use super::{
    fullscreen,
    monitors::Monitor,
    screen::{Screen, create_window},
};

pub enum Placement {
    /// A small one, of this many points.
    Dialog(Size),
    /// One ordinary window.
    Window { resolution: Option<Size>, fullscreen: bool, monitor: Option<usize> },
    /// One over each monitor, as those come and go.
    EveryMonitor,
    /// The same, but behind all other windows.
    #[cfg(not(target_family = "wasm"))]
    Desktop(Box<super::wallpaper::Desktop>),
    /// One inside another program's, whose business the input is.
    #[cfg(not(target_family = "wasm"))]
    Inside(Box<Host>),
    /// The canvas of a page, and its first size.
    #[cfg(target_family = "wasm")]
    Page(Size),
}

fn physical(size: Size) -> PhysicalSize<u32> {
    PhysicalSize::new(size.width, size.height)
}

/// It leaves room for a title bar and a task bar on a small monitor.
fn usual_size(monitor: Option<MonitorHandle>) -> LogicalSize<f64> {
    let usual = [DEFAULT_WINDOW.width, DEFAULT_WINDOW.height].map(f64::from);
    let room = monitor
        .map(|it| it.size().to_logical::<f64>(it.scale_factor()))
        .filter(|it| it.height > 0.0);
    let share =
        room.map_or(1.0, |it| (0.94 * it.width / usual[0]).min(0.84 * it.height / usual[1]));
    usual.map(|side| (side * share.min(1.0)).round()).into()
}

fn find_monitor(event_loop: &ActiveEventLoop, index: usize) -> Result<MonitorHandle> {
    event_loop.available_monitors().nth(index).ok_or_else(|| {
        let count = event_loop.available_monitors().count();
        Error::Invalid(format!("there is no monitor {index}: there are {count}, counted from 0"))
    })
}

fn create_fullscreen(
    event_loop: &ActiveEventLoop,
    attributes: WindowAttributes,
    monitor: Option<MonitorHandle>,
) -> Result<Arc<Window>> {
    create_window(event_loop, fullscreen::ask_for(attributes, monitor))
        .inspect(|window| fullscreen::finish(window))
}

/// Covers a monitor; or if none is known, whichever the desktop chooses.
fn create_cover(event_loop: &ActiveEventLoop, monitor: Option<&Monitor>) -> Result<Arc<Window>> {
    let mut attributes = Window::default_attributes()
        .with_decorations(false)
        .with_window_level(WindowLevel::AlwaysOnTop);
    // Without a window manager, nothing else would give a window its monitor's size.
    if let Some(Monitor { area, handle }) = monitor {
        let corner = PhysicalPosition::new(area.x as i32, area.y as i32).into();
        let size = PhysicalSize::new(area.width as u32, area.height as u32);
        attributes = attributes.with_position(handle.as_ref().map_or(corner, Monitor::corner));
        // A Mac puts a window on the monitor that has most of it, and it fills that soon after.
        if cfg!(not(target_os = "macos")) {
            attributes = attributes.with_inner_size(size);
        }
    }
    let window = match monitor {
        Some(Monitor { handle: None, .. }) => create_window(event_loop, attributes)?,
        _ => create_fullscreen(event_loop, attributes, monitor.and_then(|it| it.handle.clone()))?,
    };
    window.set_cursor_visible(false);
    Ok(window)
}

impl Placement {
    /// Of every monitor, it covers the one given.
    pub(super) fn create_window(
        &self,
        event_loop: &ActiveEventLoop,
        first: Option<&Monitor>,
    ) -> Result<Arc<Window>> {
        let plain = Window::default_attributes();
        match self {
            Self::Dialog(size) => create_window(
                event_loop,
                plain
                    .with_inner_size(LogicalSize::new(size.width, size.height))
                    .with_visible(false),
            ),
            Self::Window { resolution, fullscreen, monitor } => {
                let monitor = monitor.map(|index| find_monitor(event_loop, index)).transpose()?;
                let mut attributes = match *resolution {
                    Some(size) => plain.with_inner_size(physical(size)),
                    None => plain.with_inner_size(usual_size(monitor.clone().or_else(|| {
                        event_loop.primary_monitor().or(event_loop.available_monitors().next())
                    }))),
                }
                .with_visible(false);
                attributes.position = monitor.as_ref().map(Monitor::corner);
                if *fullscreen {
                    attributes = fullscreen::ask_for(attributes, monitor);
                }
                create_window(event_loop, attributes)
            }
            #[cfg(target_family = "wasm")]
            Self::Page(_) => {
                use winit::platform::web::WindowAttributesExtWebSys;
                create_window(event_loop, plain.with_canvas(Some(lifesoup_base::page::canvas())))
            }
            #[cfg(not(target_family = "wasm"))]
            Self::Inside(host) => {
                let attributes = plain
                    .with_decorations(false)
                    .with_active(false)
                    .with_position(PhysicalPosition::new(0, 0))
                    .with_inner_size(physical(host.size().unwrap_or(DEFAULT_WINDOW)));
                let window = create_window(event_loop, host.adopt(attributes))?;
                // Clicks fall through to the host. Where they cannot, it has grabbed them anyway.
                // On Windows, winit would make the window layered for this, and so invisible.
                if cfg!(not(windows)) {
                    _ = window.set_cursor_hittest(false);
                }
                Ok(window)
            }
            Self::EveryMonitor => create_cover(event_loop, first),
            #[cfg(not(target_family = "wasm"))]
            Self::Desktop(desktop) => desktop.create_window(event_loop, first),
        }
    }

    /// If so, its window is made hidden, as a screen reader must hear of it first.
    pub(super) fn has_controls(&self) -> bool {
        !self.is_on_every_monitor() && !self.has_host()
    }

    fn is_a_wallpaper(&self) -> bool {
        #[cfg(not(target_family = "wasm"))]
        return matches!(self, Self::Desktop(_));
        #[cfg(target_family = "wasm")]
        false
    }

    pub(super) fn is_on_every_monitor(&self) -> bool {
        matches!(self, Self::EveryMonitor) || self.is_a_wallpaper()
    }

    pub(super) fn takes_input(&self) -> bool {
        !self.has_host() && !self.is_a_wallpaper()
    }

    pub(super) fn reveal(&self, window: &Window) {
        window.set_visible(true);
        if matches!(self, Self::Window { fullscreen: true, .. }) {
            fullscreen::finish(window);
        }
    }

    /// A window becomes fullscreen only a little later, but its first view must fit that size.
    pub(super) fn first_size(&self, event_loop: &ActiveEventLoop, window: &Window) -> Size {
        let monitor = match *self {
            Self::Window { fullscreen: true, monitor, .. } => monitor
                .and_then(|index| find_monitor(event_loop, index).ok())
                .or(window.current_monitor()),
            #[cfg(target_family = "wasm")]
            Self::Page(size) => return size,
            _ => None,
        };
        let size = monitor.map_or(window.inner_size(), |monitor| monitor.size());
        Size::new(size.width, size.height).unwrap_or(DEFAULT_WINDOW)
    }

    /// None if there is no host, and none within that if it has gone.
    fn host_size(&self) -> Option<Option<Size>> {
        match self {
            #[cfg(not(target_family = "wasm"))]
            Self::Inside(host) => Some(host.size()),
            _ => None,
        }
    }

    pub(super) fn has_host(&self) -> bool {
        self.host_size().is_some()
    }

    /// Keeps a window as large as its host's. False once that has gone.
    pub(super) fn follow_host(&self, screen: &mut Screen) -> bool {
        let Some(size) = self.host_size() else { return true };
        if let Some(size) = size {
            screen.keep_at(physical(size));
        }
        size.is_some()
    }

    pub(super) fn host_is_gone(&self) -> bool {
        self.host_size() == Some(None)
    }
}
