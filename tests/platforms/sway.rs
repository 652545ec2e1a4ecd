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

#[test]
fn every_cut_is_confirmed() {
    let sway = Sway::start();
    let _program = Process::start(&mut sway.on_it(lifesoup("glider --paused")));
    let await_title = |ending: &str| {
        eventually(ending, || {
            sway.windows()
                .first()
                .and_then(|it| it["name"].as_str())
                .is_some_and(|it| it.ends_with(ending))
        })
    };
    // A window may use the clipboard only while there is a keyboard.
    let _keyboard = Process::start(&mut sway.command("wtype -s 600000"));
    for _ in 0..8 {
        await_title("population 5");
        sway.command("wtype -s 500 -M ctrl -k a -s 200 -k x -m ctrl -s 500").text();
        await_title("population 0");
        sway.press("z");
    }
}

#[test]
fn a_show_spans_a_scaled_output_and_a_turned_one() {
    let sway = Sway::start();
    sway.command("swaymsg output HEADLESS-1 scale 2 position 0 0").text();
    sway.command("swaymsg output HEADLESS-2 scale 1.5 transform 90 position 320 0").text();
    let log = sway.folder.path().join("log");
    let mut command = sway.on_it(lifesoup("screensaver --seed 1 --fps 10 --span"));
    let _program = Process::start(
        command.env("RUST_LOG", "lifesoup=debug").stderr(std::fs::File::create(&log).unwrap()),
    );
    sway.await_widths(&[240, 320]);
    // Side by side with no gap, at the finer of the two scales.
    let expected = ["x: 0, y: 0, width: 640, height: 480", "x: 640, y: 0, width: 480, height: 640"];
    eventually("both have their places", || {
        let told = std::fs::read_to_string(&log).unwrap();
        told.lines().any(|line| expected.iter().all(|area| line.contains(area)))
    });
}

#[test]
fn the_demo_keeps_the_display_awake_from_a_link_as_from_the_menu() {
    let sway = Sway::start();
    let _program = Process::start(&mut sway.on_it(lifesoup("--link demo")));
    let is_awake = || sway.windows().first().map(|it| it["inhibit_idle"] == true);
    eventually("it keeps it awake", || is_awake() == Some(true));
    sway.press("Escape");
    eventually("the tour lets it sleep", || is_awake() == Some(false));
}

#[test]
fn the_wallpaper_is_on_each_output_as_they_come_and_is_no_window() {
    let sway = Sway::start();
    let mut program =
        Process::start(&mut sway.on_it(lifesoup("wallpaper --scene skirmish --fps 5 --caption")));
    [1, 2].into_iter().for_each(|output| sway.await_motion(output));
    sway.command("swaymsg create_output").text();
    sway.command("swaymsg output HEADLESS-2 resolution 400x300").text();
    [3, 2].into_iter().for_each(|output| sway.await_motion(output));
    sway.press("a");
    assert!(sway.windows().is_empty() && program.is_running());
    _ = sway.command("swaymsg exit").output();
    assert!(program.end().success());
}
