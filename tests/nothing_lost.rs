//! Signals, links and full formats cost no work and leave no litter.

#![cfg(unix)]

mod common;

use std::{fs, path::Path, process::Command};

use common::{PROGRAM, Run, desktop::Process, eventually, lifesoup};

const ENDLESS: &str = "--size 300 --seed 1 -g 1000000000000";

fn names_in(folder: impl AsRef<Path>) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

/// Starts the program, and waits until it has taken over SIGTERM.
fn started(command: &mut Command) -> Process {
    let program = Process::start(command.stdout(std::process::Stdio::null()));
    eventually("it catches signals", || {
        let caught = Command::new("ps").args(["-o", "caught=", &program.0.id().to_string()]).text();
        u64::from_str_radix(caught.trim(), 16).unwrap() >> 14 & 1 == 1
    });
    program
}

#[test]
fn any_signal_to_end_saves_the_run() {
    for (signal, status) in [("INT", 130), ("TERM", 143), ("HUP", 129)] {
        let folder = tempfile::tempdir().unwrap();
        let mut program =
            started(lifesoup(&format!("run {ENDLESS} -o out.rle")).current_dir(&folder));
        program.signal(signal);
        assert_eq!(program.end().code(), Some(status));
        assert_eq!(names_in(&folder), ["out.rle"]);
        let saved = lifesoup("run out.rle -g 0 --json").current_dir(&folder).json();
        let again =
            lifesoup(&format!("run --size 300 --seed 1 -g {} --json", saved["generation"])).json();
        assert_eq!(saved["digest"], again["digest"]);
    }
}

#[test]
fn a_run_under_nohup_outlives_its_terminal() {
    let mut program =
        started(Command::new("nohup").args([PROGRAM, "run"]).args(ENDLESS.split(' ')));
    program.signal("HUP");
    std::thread::sleep(std::time::Duration::from_millis(500));
    program.signal("TERM");
    assert_eq!(program.end().code(), Some(143));
}

#[test]
fn a_recording_that_is_interrupted_before_its_first_frame_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["old.gif", "old.png"] {
        fs::write(folder.path().join(name), "old").unwrap();
        let mut program =
            started(lifesoup(&format!("record {ENDLESS} -o {name}")).current_dir(&folder));
        program.signal("INT");
        assert_eq!(program.end().code(), Some(130));
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), b"old");
    }
    assert_eq!(names_in(&folder), ["old.gif", "old.png"]);
}

#[test]
fn a_link_to_nothing_stays_a_link_and_a_loop_of_links_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for (link, target) in [("link.rle", "far.rle"), ("loop.rle", "loop.rle")] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    lifesoup("run glider -g 0 -o link.rle").current_dir(&folder).text();
    assert!(folder.path().join("link.rle").is_symlink() && folder.path().join("far.rle").is_file());
    lifesoup("run glider -g 0 -o loop.rle").current_dir(&folder).failure(1);
    assert!(folder.path().join("loop.rle").is_symlink());
}

#[test]
fn cells_that_outgrow_their_format_are_rescued_every_time_with_their_comments() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.rle"), "#N Parting\n#C two ways\n3o$o$bo5$9bo$10bo$8b3o!")
        .unwrap();
    for rescue in ["out.cells.rle", "out.cells-2.rle"] {
        let error = lifesoup("run in.rle -g 20000 -o out.cells").current_dir(&folder).failure(1);
        assert!(error.contains(rescue), "{error}");
        let text = fs::read_to_string(folder.path().join(rescue)).unwrap();
        assert!(text.contains("\n#N Parting\n#C two ways\nx = "), "{text}");
    }
}

#[test]
fn a_signal_ends_a_program_whose_reader_has_stalled() {
    for arguments in ["record acorn --frames 100000 -o -", "run --size 2000 --seed 1 -g 0 -o -"] {
        let mut program = Process::start(lifesoup(arguments).stdout(std::process::Stdio::piped()));
        let mut pipe = program.0.stdout.take().unwrap();
        std::io::Read::read_exact(&mut pipe, &mut [0; 100]).unwrap();
        program.signal("TERM");
        assert_eq!(program.end().code(), Some(143), "{arguments}");
    }
}
