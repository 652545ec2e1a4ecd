//! Runs the real program.

#![allow(dead_code, reason = "each test file uses a part")]

pub mod desktop;

use std::{
    collections::BTreeSet,
    process::{Command, Output},
    time::{Duration, Instant},
};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_lifesoup");

/// The program with these space-separated arguments, no display and none of the user's settings.
pub fn lifesoup(arguments: &str) -> Command {
    let mut command = Command::new(PROGRAM);
    command.args(arguments.split_whitespace()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
        .env("XDG_CONFIG_HOME", env!("CARGO_TARGET_TMPDIR"))
        .env("XDG_DATA_HOME", env!("CARGO_TARGET_TMPDIR"))
        .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

pub trait Run {
    /// Standard output, after a success.
    fn text(&mut self) -> String;
    fn json(&mut self) -> serde_json::Value {
        serde_json::from_str(&self.text()).unwrap()
    }
    /// Standard error, after a failure with this status.
    fn failure(&mut self, status: i32) -> String;
}

impl Run for Command {
    #[track_caller]
    fn text(&mut self) -> String {
        let output = self.output().unwrap();
        assert!(output.status.success(), "{self:?}: {}", stderr(&output));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn failure(&mut self, status: i32) -> String {
        let output = self.output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{self:?}: {}", stderr(&output));
        stderr(&output)
    }
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

/// Waits for something that another process does. The limit is no measure of speed.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub y: i64,
    pub x: i64,
    pub state: u32,
}

/// The cells of clean RLE, from its own top-left corner, by a reader that is not the program's.
pub fn decode(rle: &str) -> BTreeSet<Cell> {
    let (mut cells, mut x, mut y, mut count, mut prefix) = (BTreeSet::new(), 0, 0, 0, 0);
    let body = rle.lines().filter(|line| !line.starts_with('#') && !line.starts_with("x ="));
    for symbol in body.flat_map(str::bytes).take_while(|&symbol| symbol != b'!') {
        match symbol {
            b'0'..=b'9' => count = 10 * count + i64::from(symbol - b'0'),
            b'p'..=b'y' => prefix = 24 * u32::from(symbol - b'o'),
            b'$' => (x, y) = (0, y + std::mem::take(&mut count).max(1)),
            b'b' | b'.' => x += std::mem::take(&mut count).max(1),
            _ => {
                let state = if symbol == b'o' {
                    1
                } else {
                    std::mem::take(&mut prefix) + u32::from(symbol - b'@')
                };
                let end = x + std::mem::take(&mut count).max(1);
                cells.extend((x..end).map(|x| Cell { y, x, state }));
                x = end;
            }
        }
    }
    cells
}

/// Hides every Vulkan driver, and leaves GL out.
pub fn without_adapters(command: &mut Command) -> &mut Command {
    command
        .env("VK_ICD_FILENAMES", "/nonexistent")
        .env("VK_DRIVER_FILES", "/nonexistent")
        .env("WGPU_BACKEND", "vulkan")
}
