//! What winit does not ask a Wayland compositor.

use std::error::Error;

use wayland_backend::client::{Backend, ObjectId};
use wayland_client::{
    Connection, Dispatch, EventQueue, Proxy, QueueHandle, delegate_noop,
    globals::{GlobalListContents, registry_queue_init},
    protocol::{wl_registry, wl_registry::WlRegistry, wl_surface::WlSurface},
};
use wayland_protocols::wp::idle_inhibit::zv1::client::{
    zwp_idle_inhibit_manager_v1::ZwpIdleInhibitManagerV1, zwp_idle_inhibitor_v1::ZwpIdleInhibitorV1,
};
use winit::{
    raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle},
    window::Window,
};

/// Keeps the display awake while its window can be seen. It must be dropped before that window.
pub struct IdleInhibitor {
    inhibitor: ZwpIdleInhibitorV1,
    queue: EventQueue<NoEvents>,
}

impl IdleInhibitor {
    /// None under X11.
    pub fn new(window: &Window) -> Option<Self> {
        let explain =
            |error: &_| log::info!("the compositor does not keep the display awake: {error}");
        inhibit_idling(window).inspect_err(explain).ok().flatten()
    }
}

impl Drop for IdleInhibitor {
    fn drop(&mut self) {
        self.inhibitor.destroy();
        _ = self.queue.flush();
    }
}

fn inhibit_idling(window: &Window) -> Result<Option<IdleInhibitor>, Box<dyn Error>> {
    let (RawDisplayHandle::Wayland(display), RawWindowHandle::Wayland(handle)) =
        (window.display_handle()?.as_raw(), window.window_handle()?.as_raw())
    else {
        return Ok(None);
    };
    // SAFETY: the window keeps its display and its surface alive, and what is made of them
    // here is dropped before it.
    let (backend, surface) = unsafe {
        (
            Backend::from_foreign_display(display.display.as_ptr().cast()),
            ObjectId::from_ptr(WlSurface::interface(), handle.surface.as_ptr().cast())?,
        )
    };
    let connection = Connection::from_backend(backend);
    let (globals, queue) = registry_queue_init::<NoEvents>(&connection)?;
    let manager: ZwpIdleInhibitManagerV1 = globals.bind(&queue.handle(), 1..=1, ())?;
    let surface = WlSurface::from_id(&connection, surface)?;
    let inhibitor = manager.create_inhibitor(&surface, &queue.handle(), ());
    connection.flush()?;
    Ok(Some(IdleInhibitor { inhibitor, queue }))
}

struct NoEvents;

delegate_noop!(NoEvents: ZwpIdleInhibitManagerV1);
delegate_noop!(NoEvents: ZwpIdleInhibitorV1);

impl Dispatch<WlRegistry, GlobalListContents> for NoEvents {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}
