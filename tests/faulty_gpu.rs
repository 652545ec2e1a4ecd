//! A GPU whose driver gets a shader wrong. Only a debug build can be told to.

#![cfg(debug_assertions)]

mod common;

use std::{fs, process::Command};

use common::{
    Run,
    desktop::{Desktop, Process},
    eventually, lifesoup, stderr,
};

/// Neither stepping nor a soup writes any cell.
const BROKEN: &str = "textureStore(next,=>// ";

fn with_its_own_files(arguments: &str, folder: &tempfile::TempDir) -> Command {
    let mut command = lifesoup(arguments);
    command
        .env("XDG_CACHE_HOME", folder.path())
        .env("XDG_DATA_HOME", folder.path())
        .current_dir(folder);
    command
}

#[test]
fn another_engine_takes_over_and_says_so_but_a_gpu_that_was_asked_for_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let faulty = |arguments: &str| {
        let mut command = with_its_own_files(arguments, &folder);
        command.env("LIFESOUP_MISCOMPILE", BROKEN).env("WGPU_BACKEND", "vulkan");
        command
    };
    // The CPU engine does not run this rule, so even a software GPU is tried.
    let run = "run --size 100 --seed 1 -g 30 --rule B2-a/S12 --json";
    assert_eq!(faulty(run).json()["digest"], lifesoup(run).json()["digest"]);
    assert!(stderr(&faulty(run).output().unwrap()).contains("so it is passed over"));
    faulty(&format!("{run} --adapter 0")).failure(1);
    for arguments in ["run --size 64 -o out.rle", "hunt --size 64 --seed 1 --soups 1"] {
        let error = faulty(&format!("{arguments} --engine gpu")).failure(1);
        assert!(error.contains("cells differ") && error.contains("lifesoup check"), "{error}");
    }
    assert!(!folder.path().join("out.rle").exists());
    assert_eq!(faulty("finds --json").json()["soups"], 0);
}

#[test]
fn a_pass_is_remembered_for_that_very_source() {
    let folder = tempfile::tempdir().unwrap();
    let run = || with_its_own_files("run --size 64 --engine gpu", &folder);
    let receipts = || fs::read_dir(folder.path().join("lifesoup/checked")).unwrap().count();
    run().text();
    let first = receipts();
    run().text();
    assert!(first > 0 && receipts() == first);
    run().env("LIFESOUP_MISCOMPILE", BROKEN).env("WGPU_BACKEND", "vulkan").failure(1);
}

#[test]
fn check_passes_here_and_goes_on_after_a_failure() {
    let folder = tempfile::tempdir().unwrap();
    let text = with_its_own_files("check", &folder).text();
    assert!(
        text.contains("\ndriver ") && text.trim_end().ends_with("checks have passed."),
        "{text}"
    );

    let output = with_its_own_files("check --json", &folder)
        .env("LIFESOUP_MISCOMPILE", BROKEN)
        .output()
        .unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let checks = report["checks"].as_array().unwrap();
    assert_eq!((output.status.code(), &report["passed"]), (Some(1), &false.into()));
    assert_eq!(checks.len(), text.matches("\npassed ").count());
    assert!(
        checks.iter().any(|check| check["passed"] == false)
            && checks.last().unwrap()["passed"] == true
    );
}

#[test]
fn a_window_moves_to_another_adapter_if_its_first_is_wrong_or_cannot_present() {
    let desktop = Desktop::start();
    let [log, trigger] = ["log", "trigger"].map(|name| desktop.folder.path().join(name));
    for (variable, value) in [
        ("LIFESOUP_MISCOMPILE", BROKEN.as_ref()),
        ("LIFESOUP_REFUSE_SURFACE_IF", trigger.as_os_str()),
    ] {
        let mut command = desktop.lifesoup("r-pentomino --paused --resolution 320x240");
        let _program =
            Process::start(command.env(variable, value).stderr(fs::File::create(&log).unwrap()));
        let window = desktop.window();
        desktop.await_title("population 5");
        fs::write(&trigger, "").unwrap();
        desktop.xdotool(&format!("windowsize {window} 400 300"));
        eventually("it says so", || {
            fs::read_to_string(&log).unwrap().contains("Another adapter is tried")
        });
        desktop.xdotool("key space space");
        desktop.await_title("generation 2, population 7");
        fs::remove_file(&trigger).unwrap();
    }
}

#[test]
fn the_tuner_finishes_beside_a_window_that_goes_on() {
    let desktop = Desktop::start();
    let mut command = desktop.lifesoup("r-pentomino --paused --resolution 320x240");
    command.env("LIFESOUP_TUNE_BY_THE_CLOCK", "1").env("XDG_CACHE_HOME", desktop.folder.path());
    let _program = Process::start(&mut command);
    desktop.window();
    let tuned = desktop.folder.path().join("lifesoup/tuning.json");
    for generation in 1.. {
        desktop.xdotool("key space");
        eventually("it has stepped", || {
            desktop.title().contains(&format!("generation {generation}, population"))
        });
        if tuned.exists() {
            return assert!(generation > 3, "it did not answer while it was tuned");
        }
        assert!(generation < 5000, "it was never tuned");
    }
}

#[cfg(unix)]
#[test]
fn a_fatal_error_gets_a_message_box_if_nobody_reads_it() {
    use std::os::unix::fs::PermissionsExt;
    let desktop = Desktop::start();
    let [zenity, shown] = ["zenity", "shown"].map(|name| desktop.folder.path().join(name));
    fs::write(&zenity, "#!/bin/sh\necho \"$@\" >>shown\n").unwrap();
    fs::set_permissions(&zenity, fs::Permissions::from_mode(0o755)).unwrap();
    let command = |name| {
        let mut command = desktop.lifesoup(name);
        command.env("PATH", desktop.folder.path());
        command
    };
    command("piped.rle").failure(1);
    assert_eq!(
        command("clicked.rle").stderr(std::process::Stdio::null()).status().unwrap().code(),
        Some(1)
    );
    eventually("it is shown", || {
        fs::read_to_string(&shown).is_ok_and(|it| it.contains("'clicked.rle' is neither"))
    });
    assert!(!fs::read_to_string(&shown).unwrap().contains("piped"));
}
