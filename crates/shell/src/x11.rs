//! A connection of our own to the X server, for what winit does not ask it.

use std::sync::LazyLock;

use x11rb::{
    connection::Connection, protocol::screensaver::ConnectionExt, rust_connection::RustConnection,
};

pub struct Server {
    pub connection: RustConnection,
    pub root: u32,
}

pub fn server() -> Option<&'static Server> {
    static SERVER: LazyLock<Option<Server>> = LazyLock::new(|| {
        let (connection, screen) = x11rb::connect(None).ok()?;
        Some(Server { root: connection.setup().roots[screen].root, connection })
    });
    SERVER.as_ref()
}

/// Holds the server's own screensaver off until it is dropped.
pub struct Suspension(());

impl Suspension {
    pub fn new() -> Self {
        suspend_screensaver(true);
        Self(())
    }
}

impl Drop for Suspension {
    fn drop(&mut self) {
        suspend_screensaver(false);
    }
}

fn suspend_screensaver(is_suspended: bool) {
    if let Some(Server { connection, .. }) = server() {
        _ = connection.screensaver_suspend(is_suspended.into()).and_then(|_| connection.flush());
    }
}
