//! The library as another program uses it.

mod common;

use std::process::Command;

use common::{Run, decode, lifesoup};

fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args(arguments.split(' ')).current_dir(env!("CARGO_MANIFEST_DIR"));
    command
}

#[test]
fn the_example_draws_the_right_cells_into_its_own_texture() {
    assert!(include_str!("../examples/embed.rs").lines().count() < 100);
    // With the workspace's features, as the tests were built with those.
    cargo("build --quiet --locked --workspace --example embed").text();
    let program = std::path::Path::new(env!("CARGO_BIN_EXE_lifesoup"));
    let picture = Command::new(program.with_file_name("examples").join("embed")).text();

    let soup = "run --size 64x24 --seed 1 -g 100 --engine reference";
    let bounds = &lifesoup(&format!("{soup} --json")).json()["bounds"];
    let [left, top] = ["x", "y"].map(|axis| bounds[axis].as_i64().unwrap());
    let mut expected = vec![vec![b'.'; 64]; 24];
    for cell in decode(&lifesoup(&format!("{soup} -o -")).text()) {
        expected[(cell.y + top + 12) as usize][(cell.x + left + 32) as usize] = b'O';
    }
    assert_eq!(picture.trim_end(), String::from_utf8(expected.join(&b'\n')).unwrap());
}

#[test]
fn without_default_features_it_needs_no_window_and_no_command_line() {
    let tree = cargo("tree --locked --no-default-features --edges normal --prefix none").text();
    assert!(tree.lines().any(|line| line.starts_with("wgpu ")));
    for unwanted in ["winit", "egui", "clap"] {
        assert!(!tree.lines().any(|line| line.starts_with(unwanted)), "{unwanted}");
    }
}
