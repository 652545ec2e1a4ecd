//! Vulkan's validation layers, with their checks of synchronisation, find nothing.

use std::process::Command;

use crate::common::{
    desktop::{Desktop, Process},
    lifesoup, stderr,
};

const SYNCHRONISATION: &str = "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT";

/// Debian 12's layers do not see a wait for a timeline semaphore, so in a window this takes memory that
/// wgpu has freed and used again for a hazard. Newer layers see it, and check this without being asked.
const ACROSS_SUBMITS: &str = "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT";

/// What newer layers say of the way they are turned on, and of naga's SPIR-V. wgpu ignores the second too.
const NOT_OURS: [&str; 2] = ["VALIDATION-SETTINGS", "VUID-StandaloneSpirv-None-10684"];

fn validated<'a>(command: &'a mut Command, checks: &[&str]) -> &'a mut Command {
    command
        .env("WGPU_BACKEND", "vulkan")
        .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
        .env("VK_LAYER_ENABLES", checks.join(":"))
        .env("VK_LOADER_DEBUG", "layer")
}

#[track_caller]
fn assert_clean(what: &str, log: &str) {
    assert!(log.contains("Insert instance layer \"VK_LAYER_KHRONOS_validation\""), "{what}: {log}");
    let faults = Vec::from_iter(
        log.lines()
            .filter(|it| it.contains("Validation Error") || it.contains("Validation Warning"))
            .filter(|it| !NOT_OURS.iter().any(|name| it.contains(name)))
            .take(3),
    );
    assert!(faults.is_empty(), "{what}: {faults:#?}");
}

#[test]
fn the_engines_and_the_picture_are_valid() {
    let folder = tempfile::tempdir().unwrap();
    let steps = [
        "run --size 1000x777 -g 100",
        "run --size 600 --edges dead --rule 345/2/4 -g 40 -o x.rle",
        "run acorn --until-settled",
        "run --size 600 --weather -g 300",
        "run --size 300 --rule Bosco -g 9",
        "run --size 300 --rule R40,C2,S1500-3000,B1600-2400 -g 2",
        "hunt --size 300 --soups 2",
    ];
    let pictures = [
        "--weather --tour",
        "--depth",
        "--zoom 0.1 --theme aurora",
        "--zoom 9 --theme ember",
        "--rule Fiddleheads",
    ];
    let pictures = pictures.map(|flags| {
        format!("record --size 900 {flags} --frames 12 --resolution 200x100 -o x.png")
    });
    for arguments in steps.map(|it| format!("{it} --engine gpu")).into_iter().chain(pictures) {
        let mut command = lifesoup(&arguments);
        let output = validated(&mut command, &[SYNCHRONISATION, ACROSS_SUBMITS])
            .env("XDG_DATA_HOME", folder.path())
            .current_dir(&folder)
            .output()
            .unwrap();
        let log = stderr(&output) + &String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success(), "{arguments}: {log}");
        assert_clean(&arguments, &log);
    }
}

#[test]
fn a_window_that_is_edited_in_is_valid() {
    let desktop = Desktop::start();
    let path = desktop.folder.path().join("log");
    let log = std::fs::File::create(&path).unwrap();
    let mut command = desktop.lifesoup("--size 300 --seed 1 --paused --resolution 400x300");
    validated(&mut command, &[SYNCHRONISATION]);
    let mut program = Process::start(command.stdout(log.try_clone().unwrap()).stderr(log));
    desktop.window();
    desktop.xdotool("key space space k ctrl+a Delete");
    desktop.await_title("generation 2, population 0");
    desktop.xdotool("key ctrl+q");
    assert!(program.end().success());
    assert_clean("the window", &std::fs::read_to_string(path).unwrap());
}
