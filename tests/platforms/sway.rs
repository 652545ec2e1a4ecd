//! The window and the screensaver under Wayland, with two outputs.

use std::{
    collections::HashSet,
    os::unix::{fs::PermissionsExt, process::CommandExt},
    process::{Command, Stdio},
};

use serde_json::Value;

use crate::common::{Run, desktop::Process, eventually, lifesoup};

const CONFIG: &str = "xwayland disable
output HEADLESS-1 resolution 640x480 position 0 0
output HEADLESS-2 resolution 480x360 position 640 0
output HEADLESS-3 resolution 320x240 position 1120 0";

const NOBODY: u32 = 65534;

struct Sway {
    _process: Process,
    folder: tempfile::TempDir,
}

impl Sway {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("config"), CONFIG).unwrap();
        let mut command = Command::new("sway");
        command.args(["--config", "config"]).current_dir(&folder).stderr(Stdio::null());
        command
            .env("XDG_RUNTIME_DIR", folder.path())
            .env("SWAYSOCK", folder.path().join("control"));
        command.envs([
            ("WLR_BACKENDS", "headless"),
            ("WLR_HEADLESS_OUTPUTS", "2"),
            ("WLR_RENDERER", "pixman"),
        ]);
        // It refuses to run as root, who alone can give the folder away.
        if std::os::unix::fs::chown(&folder, Some(NOBODY), Some(NOBODY)).is_ok() {
            std::fs::set_permissions(&folder, PermissionsExt::from_mode(0o700)).unwrap();
            command.uid(NOBODY).gid(NOBODY);
        }
        let sway = Self { _process: Process::start(&mut command), folder };
        eventually("sway runs", || {
            sway.command("swaymsg -t get_outputs").output().unwrap().status.success()
        });
        sway
    }

    fn on_it(&self, mut command: Command) -> Command {
        let folder = self.folder.path();
        command
            .env("XDG_RUNTIME_DIR", folder)
            .env("WAYLAND_DISPLAY", "wayland-1")
            .env("SWAYSOCK", folder.join("control"));
        command.env("XDG_DATA_HOME", folder).env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        command
    }

    fn command(&self, line: &str) -> Command {
        let (program, arguments) = line.split_once(' ').unwrap();
        let mut command = Command::new(program);
        command.args(arguments.split(' '));
        self.on_it(command)
    }

    /// The program's, each with its `name` and `rect`.
    fn windows(&self) -> Vec<Value> {
        let (mut nodes, mut windows) =
            (vec![self.command("swaymsg -t get_tree").json()], Vec::new());
        while let Some(node) = nodes.pop() {
            nodes.extend(
                ["nodes", "floating_nodes"]
                    .iter()
                    .filter_map(|it| node[it].as_array())
                    .flatten()
                    .cloned(),
            );
            windows.extend((node["app_id"] == "lifesoup").then_some(node));
        }
        windows
    }

    #[track_caller]
    fn await_widths(&self, expected: &[u64]) {
        eventually(&format!("the windows are {expected:?} wide"), || {
            let mut widths =
                Vec::from_iter(self.windows().iter().filter_map(|it| it["rect"]["width"].as_u64()));
            widths.sort();
            widths == expected
        });
    }

    #[track_caller]
    fn await_motion(&self, output: u32) {
        let look = || {
            self.command(&format!("grim -t ppm -o HEADLESS-{output} -")).output().unwrap().stdout
        };
        let first = look();
        eventually("something moves", || {
            let next = look();
            next != first && HashSet::<&[u8]>::from_iter(next.chunks(3)).len() > 50
        });
    }

    /// Its keyboard is new, so the window needs a moment to hear of it.
    fn press(&self, key: &str) {
        self.command(&format!("wtype -s 500 -k {key} -s 200")).text();
    }
}

#[test]
fn the_window_steps_as_run_does_and_goes_fullscreen_on_the_second_output() {
    let sway = Sway::start();
    let mut program = Process::start(
        &mut sway.on_it(lifesoup("--size 300 --seed 1 --paused --fullscreen --monitor 1")),
    );
    sway.await_widths(&[480]);
    sway.command("swaymsg [app_id=lifesoup] focus").text();
    sway.press("space");
    let ending = format!(
        "generation 1, population {}",
        lifesoup("run --size 300 --seed 1 -g 1 --json").json()["population"]
    );
    eventually(&ending, || {
        sway.windows()[0]["name"].as_str().is_some_and(|it| it.ends_with(&ending))
    });
    sway.press("Return");
    sway.await_motion(2);
    sway.command("swaymsg kill").text();
    assert!(program.end().success());
}

#[test]
fn the_screensaver_covers_both_outputs_follows_changes_and_ends_at_a_key() {
    for flags in ["", "--span"] {
        let sway = Sway::start();
        let mut program = Process::start(
            &mut sway
                .on_it(lifesoup(&format!("screensaver --seed 1 --fps 10 --cell-size 1 {flags}"))),
        );
        sway.await_widths(&[480, 640]);
        [1, 2].into_iter().for_each(|output| sway.await_motion(output));
        sway.command("swaymsg create_output").text();
        sway.await_widths(&[320, 480, 640]);
        sway.command("swaymsg output HEADLESS-2 resolution 400x300").text();
        sway.await_widths(&[320, 400, 640]);
        [2, 3].into_iter().for_each(|output| sway.await_motion(output));
        sway.press("a");
        assert!(program.end().success());
    }
}

#[test]
fn the_show_keeps_the_display_awake_and_the_plain_window_does_not() {
    for (command, keeps_awake) in [("show --size 200", true), ("--size 200 --fullscreen", false)] {
        let sway = Sway::start();
        let mut program = Process::start(&mut sway.on_it(lifesoup(command)));
        sway.await_widths(&[640]);
        sway.await_motion(1);
        assert_eq!(sway.windows()[0]["inhibit_idle"], keeps_awake, "{command}");
        sway.command("swaymsg kill").text();
        assert!(program.end().success());
    }
}
