//! Windows of the type that an X11 window manager keeps under all others.

use std::sync::Arc;

use lifesoup_base::Result;
use lifesoup_life::Point;
use winit::{
    dpi::{PhysicalPosition, PhysicalSize},
    event_loop::ActiveEventLoop,
    platform::x11::{WindowAttributesExtX11, WindowType},
    window::{Window, WindowLevel},
};
use x11rb::{
    errors::ReplyError,
    properties::WmHints,
    protocol::xproto::{AtomEnum, ConnectionExt, MapState, PropMode},
    wrapper::ConnectionExt as _,
};

use super::impossible;
use crate::{
    monitors::Monitor,
    screen::create_window,
    x11::{Server, server},
};

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        _NET_CLIENT_LIST, _NET_WM_DESKTOP, _NET_WM_STATE, _NET_WM_STATE_FULLSCREEN, _NET_WM_STATE_HIDDEN,
        _NET_WM_STATE_MAXIMIZED_HORZ, _NET_WM_STATE_MAXIMIZED_VERT,
    }
}

const EVERY_WORKSPACE: u32 = u32::MAX;

pub struct Desktop {
    server: &'static Server,
    atoms: Atoms,
}

impl Desktop {
    pub fn find() -> Result<Self> {
        let found = server().and_then(|server| {
            Some(Self { server, atoms: Atoms::new(&server.connection).ok()?.reply().ok()? })
        });
        found.ok_or_else(|| impossible("the X server does not answer"))
    }

    pub fn create_window(
        &self,
        event_loop: &ActiveEventLoop,
        monitor: Option<&Monitor>,
    ) -> Result<Arc<Window>> {
        let area = monitor.ok_or_else(|| impossible("the X server lists no monitor"))?.area;
        let attributes = Window::default_attributes()
            .with_x11_window_type(vec![WindowType::Desktop])
            .with_window_level(WindowLevel::AlwaysOnBottom)
            .with_decorations(false)
            .with_visible(false)
            .with_position(PhysicalPosition::new(area.x as i32, area.y as i32))
            .with_inner_size(PhysicalSize::new(area.width as u32, area.height as u32));
        let window = create_window(event_loop, attributes)?;
        // Clicks fall through to the desktop.
        _ = window.set_cursor_hittest(false);
        self.set_hints(u64::from(window.id()) as u32)
            .map_err(|error| impossible(&format!("the X server says: {error}")))?;
        window.set_visible(true);
        Ok(window)
    }

    /// It is never given the keyboard.
    fn set_hints(&self, window: u32) -> Result<(), ReplyError> {
        let connection = &self.server.connection;
        WmHints { input: Some(false), ..WmHints::new() }.set(connection, window)?;
        connection
            .change_property32(
                PropMode::REPLACE,
                window,
                self.atoms._NET_WM_DESKTOP,
                AtomEnum::CARDINAL,
                &[EVERY_WORKSPACE],
            )?
            .check()
    }

    /// The middle of each window that fills its monitor. Under a compositor, no window is told that it is covered.
    pub fn filled_places(&self) -> Vec<Point> {
        let windows = self.numbers(self.server.root, self.atoms._NET_CLIENT_LIST);
        windows
            .into_iter()
            .filter(|&window| self.fills_a_monitor(window))
            .filter_map(|window| self.middle_of(window).ok()?)
            .collect()
    }

    fn numbers(&self, window: u32, property: u32) -> Vec<u32> {
        let reply = || {
            self.server
                .connection
                .get_property(false, window, property, AtomEnum::ANY, 0, 4096)
                .ok()?
                .reply()
                .ok()
        };
        reply().and_then(|reply| Some(reply.value32()?.collect())).unwrap_or_default()
    }

    fn fills_a_monitor(&self, window: u32) -> bool {
        let (atoms, states) = (&self.atoms, self.numbers(window, self.atoms._NET_WM_STATE));
        let is_maximised = states.contains(&atoms._NET_WM_STATE_MAXIMIZED_HORZ)
            && states.contains(&atoms._NET_WM_STATE_MAXIMIZED_VERT);
        (is_maximised || states.contains(&atoms._NET_WM_STATE_FULLSCREEN))
            && !states.contains(&atoms._NET_WM_STATE_HIDDEN)
    }

    /// None if it is on another workspace.
    fn middle_of(&self, window: u32) -> Result<Option<Point>, ReplyError> {
        let Server { connection, root } = self.server;
        let size = connection.get_geometry(window)?.reply()?;
        let middle = connection
            .translate_coordinates(
                window,
                *root,
                (size.width / 2) as i16,
                (size.height / 2) as i16,
            )?
            .reply()?;
        let is_shown =
            connection.get_window_attributes(window)?.reply()?.map_state == MapState::VIEWABLE;
        Ok(is_shown.then(|| Point::new(middle.dst_x.into(), middle.dst_y.into())))
    }
}
