//! The Windows programs under Wine, whose Vulkan is Mesa's software driver.

use std::{path::Path, process::Command, sync::Mutex};

use crate::common::{
    Run,
    desktop::{Desktop, Process, SCREEN},
    eventually, lifesoup,
};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const PREFIX: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/wine");

/// Runs `test` on a desktop whose folder has the programs. One prefix serves one display at a time.
fn under_wine(test: impl FnOnce(&Desktop)) {
    static TURN: Mutex<()> = Mutex::new(());
    let (_turn, desktop) = (TURN.lock(), Desktop::start());
    let (built, folder) = (
        Path::new(ROOT).join("target/windows/x86_64-pc-windows-gnu/release"),
        desktop.folder.path(),
    );
    for (from, to) in
        [("lifesoup.exe", "lifesoup.exe"), ("lifesoup-screensaver.exe", "lifesoup.scr")]
    {
        std::fs::copy(built.join(from), folder.join(to)).expect("run scripts/test-platforms");
    }
    for (source, flags) in [
        ("process_prng.c", "-shared -o bcryptprimitives.dll"),
        ("preview_host.c", "-o host.exe"),
        ("desktop_host.c", "-o desktop.exe"),
    ] {
        let source = Path::new(ROOT).join("tests/platforms").join(source);
        Command::new("x86_64-w64-mingw32-gcc")
            .arg(source)
            .args(flags.split(' '))
            .current_dir(folder)
            .text();
    }
    _ = Command::new("wineserver").arg("--kill").env("WINEPREFIX", PREFIX).status();
    assert!(wine(&desktop, "wineboot").status().unwrap().success());
    test(&desktop);
}

fn wine(desktop: &Desktop, line: &str) -> Command {
    let mut command = desktop.command("wine");
    command.args(line.split(' ')).current_dir(&desktop.folder).env("WINEPREFIX", PREFIX);
    // Nothing is to be downloaded or put into the user's menus.
    command.env("WINEDEBUG", "-all").env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=");
    command
}

#[track_caller]
fn await_motion(desktop: &Desktop) {
    let mut last = desktop.shot(desktop.root());
    eventually("something moves", || {
        let before = std::mem::replace(&mut last, desktop.shot(desktop.root()));
        before.colours() > 300 && last.colours() > 300 && last != before
    });
}

#[test]
fn every_engine_gives_the_native_digest_and_a_hunt_the_native_totals() {
    under_wine(|desktop| {
        for engine in ["gpu", "cpu"] {
            let run = format!("run --size 1000x777 --seed 1 -g 100 --engine {engine} --json");
            let there = wine(desktop, &format!("lifesoup.exe {run} -o soup.rle")).json();
            assert_eq!(there["digest"], lifesoup(&run).json()["digest"]);
            assert_eq!(
                there["digest"],
                desktop.lifesoup("run soup.rle -g 0 --json").json()["digest"]
            );
        }
        let hunt =
            format!("hunt --size 256 --seed {} --soups 2 --engine gpu --json", fastrand::u32(..));
        let there = wine(desktop, &format!("lifesoup.exe {hunt}")).json();
        assert_eq!(there["objects"], desktop.lifesoup(&hunt).json()["objects"], "{hunt}");
    });
}

#[test]
fn the_window_steps_runs_and_closes() {
    under_wine(|desktop| {
        let mut program =
            Process::start(&mut wine(desktop, "lifesoup.exe --size 300 --seed 1 --paused"));
        desktop.window();
        desktop.xdotool("key space");
        let population = &lifesoup("run --size 300 --seed 1 -g 1 --json").json()["population"];
        desktop.await_title(&format!("generation 1, population {population}"));
        desktop.xdotool("key Return");
        await_motion(desktop);
        desktop.xdotool("key Escape");
        assert!(program.end().success());
    });
}

#[test]
fn the_screensaver_fills_the_screen_previews_and_has_its_settings() {
    under_wine(|desktop| {
        // Wine takes in no input while frames follow each other with no pause.
        let users = std::fs::read_dir(Path::new(PREFIX).join("drive_c/users")).unwrap();
        for folder in users.map(|user| user.unwrap().path().join("AppData/Roaming/lifesoup")) {
            std::fs::create_dir_all(&folder).unwrap();
            std::fs::write(folder.join("screensaver.toml"), "fps = 3\ncell-size = 1").unwrap();
        }
        for (line, is_fullscreen, key) in
            [("lifesoup.scr /s", true, "a"), ("lifesoup.scr /c:1234", false, "Escape")]
        {
            let mut program = Process::start(&mut wine(desktop, line));
            let window = desktop.window();
            await_motion(desktop);
            assert_eq!(desktop.size(window) == SCREEN, is_fullscreen, "{line}");
            assert_eq!(desktop.title().ends_with("settings"), !is_fullscreen);
            desktop.xdotool(&format!("key {key}"));
            assert!(program.end().success(), "{line}");
        }

        // In a child of another process's window, Wine 8 has no Vulkan, and shows no program's OpenGL.
        let (log, mut host) =
            (desktop.folder.path().join("log"), wine(desktop, "host.exe lifesoup.scr"));
        host.envs([("WGPU_BACKEND", "gl"), ("RUST_LOG", "lifesoup=info")]);
        let mut host = Process::start(host.stderr(std::fs::File::create(&log).unwrap()));
        desktop.window();
        eventually("a scene plays", || std::fs::read_to_string(&log).unwrap().contains("scene: "));
        desktop.xdotool("key a");
        assert!(host.end().success());

        // So the picture is looked at in a child of the desktop, whose handle Wine always makes this.
        let _preview = Process::start(&mut wine(desktop, "lifesoup.scr /p 65568"));
        await_motion(desktop);
    });
}

#[test]
fn the_wallpaper_plays_behind_the_icons_or_says_that_there_is_no_desktop() {
    under_wine(|desktop| {
        assert!(wine(desktop, "lifesoup.exe wallpaper").failure(1).contains("Explorer"));
        let _explorer = Process::start(&mut wine(desktop, "desktop.exe"));
        eventually("there is a desktop", || !desktop.xdotool("search --name Progman").is_empty());
        // As with the preview, Wine 8 shows nothing that is drawn there.
        let (log, mut command) =
            (desktop.folder.path().join("log"), wine(desktop, "lifesoup.exe wallpaper --fps 3"));
        command.envs([("WGPU_BACKEND", "gl"), ("RUST_LOG", "lifesoup=info")]);
        let _program = Process::start(command.stderr(std::fs::File::create(&log).unwrap()));
        eventually("it fills the desktop", || {
            !desktop.xdotool("search --name wallpaper").is_empty()
        });
        eventually("a scene plays", || std::fs::read_to_string(&log).unwrap().contains("scene: "));
    });
}
