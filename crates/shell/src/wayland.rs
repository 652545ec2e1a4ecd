//! What winit does not ask a Wayland compositor.

use std::error::Error;

use wayland_backend::client::{Backend, ObjectId};
use wayland_client::{
    Connection, Dispatch, Proxy, QueueHandle, delegate_noop,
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

/// Keeps the display awake for as long as the window can be seen. Under X11 it does nothing.
pub fn inhibit_idling(window: &Window) -> Result<(), Box<dyn Error>> {
    let (RawDisplayHandle::Wayland(display), RawWindowHandle::Wayland(handle)) =
        (window.display_handle()?.as_raw(), window.window_handle()?.as_raw())
    else {
        return Ok(());
    };
    // SAFETY: the window keeps its display and its surface alive, and nothing that is made of them
    // here outlives this call.
    let (backend, surface) = unsafe {
        (
            Backend::from_foreign_display(display.display.as_ptr().cast()),
            ObjectId::from_ptr(WlSurface::interface(), handle.surface.as_ptr().cast())?,
        )
    };
    let connection = Connection::from_backend(backend);
    let (globals, queue) = registry_queue_init::<NoEvents>(&connection)?;
    let manager: ZwpIdleInhibitManagerV1 = globals.bind(&queue.handle(), 1..=1, ())?;
    // The compositor keeps it until the surface goes.
    manager.create_inhibitor(&WlSurface::from_id(&connection, surface)?, &queue.handle(), ());
    Ok(connection.flush()?)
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
