//! A virtual X11 desktop with a window manager.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, ExitStatus, Stdio},
};

use x11rb::{
    connection::Connection,
    protocol::xproto::{ConnectionExt, ImageFormat},
    rust_connection::RustConnection,
};

use super::{Run, eventually, lifesoup};

pub const SCREEN: (u16, u16) = (800, 600);

/// A process that does not outlive its test.
pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self(
            command
                .spawn()
                .unwrap_or_else(|error| panic!("{command:?}: {error}; run scripts/test")),
        )
    }

    pub fn is_running(&mut self) -> bool {
        self.0.try_wait().unwrap().is_none()
    }

    #[track_caller]
    pub fn end(&mut self) -> ExitStatus {
        eventually("it has ended", || !self.is_running());
        self.0.wait().unwrap()
    }

    pub fn signal(&self, name: &str) {
        Command::new("kill").args([&format!("-{name}"), &self.0.id().to_string()]).text();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Desktop {
    pub x11: RustConnection,
    pub folder: tempfile::TempDir,
    display: String,
    _processes: [Process; 2],
}

/// What a window shows.
#[derive(PartialEq)]
pub struct Shot {
    pub width: usize,
    pub pixels: Vec<[u8; 3]>,
}

impl Shot {
    pub fn at(&self, x: usize, y: usize) -> [u8; 3] {
        self.pixels[y * self.width + x]
    }

    pub fn colours(&self) -> usize {
        self.pixels.iter().collect::<std::collections::HashSet<_>>().len()
    }
}

impl Desktop {
    pub fn start() -> Self {
        let screen = format!("{}x{}x24", SCREEN.0, SCREEN.1);
        let arguments =
            ["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", &screen];
        let mut server = Process::start(
            Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()),
        );
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (display, folder) = (format!(":{number}"), tempfile::tempdir().unwrap());
        let ready = folder.path().join("ready");
        let manager = Process::start(
            Command::new("openbox")
                .args(["--startup", &format!("touch {}", ready.display())])
                .env("DISPLAY", &display)
                .env("XDG_CONFIG_HOME", folder.path())
                .stdout(Stdio::null())
                .stderr(Stdio::null()),
        );
        eventually("the window manager runs", || ready.exists());
        Self {
            x11: RustConnection::connect(Some(&display)).unwrap().0,
            folder,
            display,
            _processes: [manager, server],
        }
    }

    pub fn root(&self) -> u32 {
        self.x11.setup().roots[0].root
    }

    /// The program, on this desktop and in its folder.
    pub fn lifesoup(&self, arguments: &str) -> Command {
        let mut command = lifesoup(arguments);
        command
            .env("DISPLAY", &self.display)
            .env("XDG_DATA_HOME", self.folder.path())
            // So that no dialog of the system's is found.
            .env("PATH", "")
            .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .current_dir(&self.folder);
        command
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.display);
        command
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let output = self.command("xdotool").args(arguments.split_whitespace()).output();
        String::from_utf8_lossy(&output.unwrap().stdout).trim().into()
    }

    /// Waits for the program's window to have the focus.
    pub fn window(&self) -> u32 {
        eventually("a window has the focus", || {
            self.xdotool("getwindowfocus -f getwindowname").starts_with("lifesoup")
        });
        // winit takes a key that is down while the focus arrives for one that was held before.
        self.xdotool("sleep 0.3 getwindowfocus -f").parse().unwrap()
    }

    pub fn title(&self) -> String {
        self.xdotool("getactivewindow getwindowname")
    }

    #[track_caller]
    pub fn await_title(&self, ending: &str) {
        let mut last = String::new();
        eventually(&format!("the title ends in '{ending}'"), || {
            // A test that fails then shows the titles that it saw.
            if std::mem::replace(&mut last, self.title()) != last {
                println!("{last}");
            }
            last.ends_with(ending)
        });
    }

    pub fn size(&self, window: u32) -> (u16, u16) {
        let geometry = self.x11.get_geometry(window).unwrap().reply().unwrap();
        (geometry.width, geometry.height)
    }

    pub fn shot(&self, window: u32) -> Shot {
        let (width, height) = self.size(window);
        let image = self
            .x11
            .get_image(ImageFormat::Z_PIXMAP, window, 0, 0, width, height, !0)
            .unwrap()
            .reply()
            .unwrap();
        Shot {
            width: width.into(),
            pixels: image.data.chunks(4).map(|bgr| [bgr[2], bgr[1], bgr[0]]).collect(),
        }
    }
}
