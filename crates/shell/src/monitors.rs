//! The monitors that a screensaver covers.

use lifesoup_life::Rect;
use winit::{dpi::Position, event_loop::ActiveEventLoop, monitor::MonitorHandle};

#[derive(Clone)]
pub struct Monitor {
    /// As winit gives it. Each monitor may have a unit of its own.
    pub area: Rect,
    /// None for a virtual one, which cannot be asked to show a window fullscreen.
    pub handle: Option<MonitorHandle>,
}

impl Monitor {
    fn of(handle: MonitorHandle) -> Self {
        let (at, size) = (handle.position(), handle.size());
        let area = Rect {
            x: at.x.into(),
            y: at.y.into(),
            width: size.width.into(),
            height: size.height.into(),
        };
        Self { area, handle: Some(handle) }
    }

    /// Where a window must be asked to lie, to be on this monitor.
    pub fn corner(handle: &MonitorHandle) -> Position {
        // There winit multiplies by this monitor's scale, and would divide by the main one's.
        match cfg!(target_os = "macos") {
            true => handle.position().to_logical::<f64>(handle.scale_factor()).into(),
            false => handle.position().into(),
        }
    }

    /// The places of monitors in one unit, given the window that covers each.
    #[cfg(not(target_family = "wasm"))]
    pub fn areas_on_the_desktop<'a>(
        event_loop: &ActiveEventLoop,
        covered: impl Iterator<Item = (&'a Self, &'a winit::window::Window)>,
    ) -> Vec<Rect> {
        if !is_laid_out_in_points(event_loop) {
            return covered.map(|(monitor, _)| monitor.area).collect();
        }
        // Only the window knows how a monitor is turned, and the fraction in its scale.
        let in_points = |(monitor, window): (&Self, &winit::window::Window)| {
            let whole_scale = monitor.handle.as_ref().map_or(1.0, MonitorHandle::scale_factor);
            let (size, scale) = (window.inner_size(), window.scale_factor());
            let [x, y] = [monitor.area.x, monitor.area.y].map(|it| it as f64 / whole_scale);
            ([x, y, f64::from(size.width) / scale, f64::from(size.height) / scale], scale)
        };
        let (areas, scales): (Vec<_>, Vec<_>) = covered.map(in_points).unzip();
        let finest = scales.into_iter().fold(1.0, f64::max);
        let in_pixels = |area: [f64; 4]| {
            let [x, y, width, height] = area.map(|points| (points * finest).round() as i64);
            Rect { x, y, width: width.max(1), height: height.max(1) }
        };
        areas.into_iter().map(in_pixels).collect()
    }

    /// Of monitors that mirror each other, only one.
    pub fn all(event_loop: &ActiveEventLoop) -> Vec<Self> {
        let whole = Vec::from_iter(event_loop.available_monitors().map(Self::of));
        let or_virtual = |area| {
            whole.iter().find(|it| it.area == area).cloned().unwrap_or(Self { area, handle: None })
        };
        let mut all = x11_areas(event_loop)
            .map_or(whole.clone(), |areas| areas.into_iter().map(or_virtual).collect());
        all.retain(|it| it.area.width > 0 && it.area.height > 0);
        all.sort_by_key(|it| (it.area.x, it.area.y, it.area.width, it.area.height));
        all.dedup_by_key(|it| it.area);
        all
    }
}

#[cfg(not(target_family = "wasm"))]
fn is_laid_out_in_points(_event_loop: &ActiveEventLoop) -> bool {
    #[cfg(all(unix, not(target_os = "macos")))]
    return winit::platform::wayland::ActiveEventLoopExtWayland::is_wayland(_event_loop);
    #[cfg(not(all(unix, not(target_os = "macos"))))]
    cfg!(target_os = "macos")
}

/// X11 can split a screen into virtual monitors. winit does not see them, but a window manager does,
/// and would make a fullscreen window cover only one.
#[cfg(all(unix, not(target_os = "macos")))]
fn x11_areas(event_loop: &ActiveEventLoop) -> Option<Vec<Rect>> {
    use winit::platform::x11::ActiveEventLoopExtX11;
    use x11rb::protocol::randr::{ConnectionExt, MonitorInfo};
    let x11 = super::x11::server().filter(|_| event_loop.is_x11())?;
    let monitors = x11.connection.randr_get_monitors(x11.root, true).ok()?.reply().ok()?.monitors;
    let area = |it: &MonitorInfo| Rect {
        x: it.x.into(),
        y: it.y.into(),
        width: it.width.into(),
        height: it.height.into(),
    };
    Some(monitors.iter().map(area).collect())
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
fn x11_areas(_: &ActiveEventLoop) -> Option<Vec<Rect>> {
    None
}
