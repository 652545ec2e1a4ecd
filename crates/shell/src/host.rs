//! Another program's window that the screensaver is to draw in.

use lifesoup_base::{Error, Result};
use lifesoup_life::Size;
use winit::{raw_window_handle::RawWindowHandle, window::WindowAttributes};

pub struct Host {
    window: platform::Window,
}

impl Host {
    /// The window with this number; with none, the root window.
    pub fn find(id: Option<u64>) -> Result<Self> {
        let host = Self { window: platform::Window::find(id)? };
        let gone =
            || Error::Invalid(format!("there is no window {:#x} to draw in", id.unwrap_or(0)));
        host.size().map(|_| host).ok_or_else(gone)
    }

    /// None once the window has gone.
    pub fn size(&self) -> Option<Size> {
        let [width, height] = self.window.size()?;
        Size::new(width.max(1), height.max(1)).ok()
    }

    /// Makes a window a child of the host's.
    pub(super) fn adopt(&self, attributes: WindowAttributes) -> WindowAttributes {
        #[cfg(all(unix, not(target_os = "macos")))]
        let attributes = self.window.suit(attributes);
        let parent: Option<RawWindowHandle> = self.window.handle();
        // SAFETY: the handle is a number that the system checks, not a pointer. If the window has
        // gone since we looked, creating the child fails.
        unsafe { attributes.with_parent_window(parent) }
    }
}

#[cfg(all(unix, not(target_os = "macos")))]
mod platform {
    use lifesoup_base::{Error, Result};
    use winit::{
        platform::x11::WindowAttributesExtX11,
        raw_window_handle::{RawWindowHandle, XcbWindowHandle},
        window::WindowAttributes,
    };
    use x11rb::{
        connection::Connection, protocol::xproto::ConnectionExt, rust_connection::RustConnection,
    };

    pub struct Window {
        connection: RustConnection,
        id: u32,
        root_visual: u32,
    }

    impl Window {
        pub fn find(id: Option<u64>) -> Result<Self> {
            let (connection, screen) = RustConnection::connect(None).map_err(|error| {
                Error::Unsupported(format!(
                    "drawing in a host's window needs an X11 display: {error}"
                ))
            })?;
            let id =
                id.map_or(connection.setup().roots[screen].root, |id| id.try_into().unwrap_or(0));
            Ok(Self { root_visual: connection.setup().roots[screen].root_visual, connection, id })
        }

        /// XScreenSaver's window may have 32 bits a pixel, where Mesa's software driver shows nothing.
        /// So the child takes the screen's usual visual, not its parent's.
        pub fn suit(&self, attributes: WindowAttributes) -> WindowAttributes {
            attributes.with_override_redirect(true).with_x11_visual(self.root_visual)
        }

        pub fn size(&self) -> Option<[u32; 2]> {
            let geometry = self.connection.get_geometry(self.id).ok()?.reply().ok()?;
            Some([geometry.width, geometry.height].map(u32::from))
        }

        pub fn handle(&self) -> Option<RawWindowHandle> {
            Some(XcbWindowHandle::new(self.id.try_into().ok()?).into())
        }
    }
}

#[cfg(windows)]
mod platform {
    use lifesoup_base::Result;
    use windows_sys::Win32::{Foundation::RECT, UI::WindowsAndMessaging::GetClientRect};
    use winit::raw_window_handle::{RawWindowHandle, Win32WindowHandle};

    pub struct Window(isize);

    impl Window {
        pub fn find(id: Option<u64>) -> Result<Self> {
            Ok(Self(id.unwrap_or(0) as isize))
        }

        pub fn size(&self) -> Option<[u32; 2]> {
            let mut area = RECT { left: 0, top: 0, right: 0, bottom: 0 };
            // SAFETY: `area` outlives the call, and a stale handle only makes it return zero.
            let found = unsafe { GetClientRect(self.0, &mut area) } != 0;
            found.then_some([area.right as u32, area.bottom as u32])
        }

        pub fn handle(&self) -> Option<RawWindowHandle> {
            Some(Win32WindowHandle::new(self.0.try_into().ok()?).into())
        }
    }
}

#[cfg(target_os = "macos")]
mod platform {
    use lifesoup_base::{Error, Result};
    use winit::raw_window_handle::RawWindowHandle;

    pub enum Window {}

    impl Window {
        pub fn find(_: Option<u64>) -> Result<Self> {
            Err(Error::Unsupported(
                "on macOS the screensaver runs only on its own, not in another window".into(),
            ))
        }

        pub fn size(&self) -> Option<[u32; 2]> {
            match *self {}
        }

        pub fn handle(&self) -> Option<RawWindowHandle> {
            match *self {}
        }
    }
}
