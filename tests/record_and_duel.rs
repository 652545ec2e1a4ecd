//! The commands that draw or play with no display.

mod common;

use std::fs::File;

use common::{Run, lifesoup};
use serde_json::json;

#[test]
fn a_png_shows_the_generation_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("blinker.png");
    lifesoup("record blinker -g 5 --theme paper --zoom 4 --resolution 40x40 -o").arg(&file).text();
    let mut reader =
        png::Decoder::new(std::io::BufReader::new(File::open(file).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; 40 * 40 * 3];
    reader.next_frame(&mut pixels).unwrap();
    let dark: Vec<_> = (0..40 * 40).filter(|index| pixels[3 * index] < 128).collect();
    assert_eq!((dark.len(), dark[0], dark[47]), (48, 14 * 40 + 18, 25 * 40 + 21));
}

#[test]
fn depth_and_a_palette_of_ones_own_change_the_picture_and_a_bad_palette_names_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let palette = folder.path().join("mine.toml");
    let command = |flags: &str| {
        let mut command = lifesoup(&format!(
            "record gosper-gun -g 90 --frames 1 --resolution 96x64 -o - {flags}"
        ));
        command.current_dir(&folder);
        command
    };
    let picture = |flags| Some(command(flags).output().unwrap().stdout).filter(|it| it.len() > 999);
    std::fs::write(&palette, "fire = ['navy', 'blue', 'teal', 'lime']").unwrap();
    let [plain, deep, own] = ["", "--depth", "--theme mine.toml"].map(|it| picture(it).unwrap());
    assert!(plain != deep && plain != own && deep != own);

    std::fs::write(&palette, "style = 'fire'\ngrid = 'plaid'").unwrap();
    assert!(command("--theme mine.toml").failure(2).contains("line 2"));
}

#[test]
fn films_have_their_frames() {
    let folder = tempfile::tempdir().unwrap();
    let (file, film) = (
        folder.path().join("glider.gif"),
        "record glider --resolution 50x30 --frames 7 --generations-per-frame 2 -o",
    );
    lifesoup(film).arg(&file).text();
    let frames: Vec<_> = gif::Decoder::new(File::open(file).unwrap())
        .unwrap()
        .into_iter()
        .map(Result::unwrap)
        .collect();
    assert!(frames.len() == 7 && frames[0].buffer != frames[1].buffer);

    let video = lifesoup(film).arg("-").output().unwrap().stdout;
    let header = "YUV4MPEG2 W50 H30 F30:1 Ip A1:1 C444\n";
    assert!(video.starts_with(header.as_bytes()));
    assert_eq!(video.len(), header.len() + 7 * ("FRAME\n".len() + 50 * 30 * 3));
}

#[test]
fn a_tour_is_recorded_the_same_every_time() {
    let film = "record --weather --tour --size 640x360 --seed 1 --resolution 160x90 --fps 2 --frames 90 -o -";
    let [first, second] = [0, 1].map(|_| lifesoup(film).output().unwrap().stdout);
    assert!(first.len() > 90 * 160 * 90 * 3 && first == second);
}

#[test]
fn neither_side_of_a_duel_is_favoured() {
    for arena in ["--size 60x31", "--size 61x30 --edges wrap"] {
        let duel = |patterns: &str| lifesoup(&format!("duel {patterns} {arena} --json")).json();
        let (first, swapped) = (duel("acorn r-pentomino"), duel("r-pentomino acorn"));
        assert_eq!(first["winner"].as_u64().unwrap() + swapped["winner"].as_u64().unwrap(), 3);
        assert_eq!(first["populations"][0], swapped["populations"][1]);
        assert_eq!(duel("acorn acorn")["winner"], json!(null));
    }
}

#[test]
fn a_duel_ends_by_elimination_repetition_or_the_limit() {
    for (arguments, winner, ending, generation) in [
        ("diehard block", 2, "elimination", 130),
        ("beehive blinker", 1, "repetition", 2),
        ("glider block -g 9", 1, "limit", 9),
    ] {
        let result = lifesoup(&format!("duel {arguments} --json")).json();
        assert_eq!(
            [&result["winner"], &result["ending"], &result["generation"]],
            [&json!(winner), &json!(ending), &json!(generation)]
        );
    }
}

#[test]
fn a_duel_says_when_it_ignores_the_rule_of_a_file() {
    let folder = tempfile::tempdir().unwrap();
    for (rule, is_foreign) in [("B36/S23", true), ("WireWorld", true), ("b3s23", false)] {
        std::fs::write(folder.path().join("army.rle"), format!("x = 3, y = 1, rule = {rule}\n3o!"))
            .unwrap();
        let output = lifesoup("duel army.rle block --json").current_dir(&folder).output().unwrap();
        assert!(output.status.success());
        assert_eq!(common::stderr(&output).contains(&format!("meant for {rule}")), is_foreign);
    }
}

#[test]
fn a_gif_that_cannot_play_so_fast_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = lifesoup("record glider --resolution 32x32 --frames 2 --fps 60 -o fast.gif");
    let output = command.current_dir(&folder).output().unwrap();
    assert!(output.status.success() && common::stderr(&output).contains("at most 50"));
}

#[cfg(unix)]
#[test]
fn a_duel_prints_no_control_characters_of_a_name() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("red\u{1b}[31m.rle");
    std::fs::write(&file, "x = 3, y = 1, rule = B36/S23\n3o!").unwrap();
    let said = lifesoup("duel --json --cells 2").arg(&file).arg("block").failure(1);
    assert!(said.matches("[31m.rle").count() == 2 && !said.contains('\u{1b}'), "{said:?}");
}

#[test]
fn videos_are_made_by_ffmpeg_and_without_it_the_old_file_stays() {
    let folder = tempfile::tempdir().unwrap();
    let film = "record glider --resolution 51x31 --frames 7 -o";
    for name in ["glider.mp4", "glider.WEBM"] {
        let file = folder.path().join(name);
        lifesoup(film).arg(&file).text();
        let mut probe = std::process::Command::new("ffprobe");
        probe.args(
            "-v error -count_frames -show_entries stream=width,height,nb_read_frames -of csv=p=0"
                .split(' '),
        );
        assert_eq!(probe.arg(&file).text().trim(), "52,32,7");

        let old = std::fs::read(&file).unwrap();
        assert!(lifesoup(film).arg(&file).env("PATH", "").failure(1).contains("needs ffmpeg"));
        assert_eq!(std::fs::read(&file).unwrap(), old);
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[cfg(target_os = "linux")]
#[test]
fn an_ffmpeg_with_a_full_disk_or_without_h264_leaves_the_old_video() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let [file, ffmpeg] = ["old.mp4", "ffmpeg"].map(|name| folder.path().join(name));
    std::fs::write(&file, "old").unwrap();
    for (script, cause) in [
        // The real one, which writes to a device that is always full.
        (r#"[ $# = 3 ] || set -- "${@:1:$#-1}" /dev/full; exec ffmpeg "$@""#, "No space left"),
        (r#"ffmpeg "$@" | grep -v 264"#, "cannot encode H.264"),
        (r#"[ $# = 3 ] && exec ffmpeg "$@"; exit 9"#, "exit status: 9"),
    ] {
        let path = std::env::var("PATH").unwrap();
        std::fs::write(&ffmpeg, format!("#!/bin/bash\nPATH='{path}'\n{script}\n")).unwrap();
        std::fs::set_permissions(&ffmpeg, std::fs::Permissions::from_mode(0o755)).unwrap();
        let mut record = lifesoup("record glider --resolution 64x32 --frames 7 -o");
        let error = record.arg(&file).env("PATH", folder.path()).failure(1);
        assert!(error.contains(cause), "{error}");
        assert_eq!(std::fs::read(&file).unwrap(), b"old");
    }
}

#[test]
fn a_recording_can_follow_a_ship() {
    let dark_pixels = |flag: &str| {
        let film = format!(
            "record lwss --theme paper --zoom 2 --resolution 64x48 --frames 20 --generations-per-frame 40 -o - {flag}"
        );
        let video = lifesoup(&film).output().unwrap().stdout;
        video[video.len() - 3 * 64 * 48..][..64 * 48].iter().filter(|&&luma| luma < 128).count()
    };
    assert!(dark_pixels("") == 0 && dark_pixels("--follow") > 15);
}

#[test]
fn a_tour_can_be_recorded_without_its_scale() {
    let film = |flag: &str| {
        let tour =
            "record --weather --tour --size 256 --seed 1 --frames 1 --resolution 320x180 -o -";
        lifesoup(&format!("{tour} {flag}")).output().unwrap().stdout
    };
    let (with, without) = (film(""), film("--no-scale"));
    let luma = |film: &[u8]| film[film.len() - 3 * 320 * 180..][..320 * 180].to_vec();
    let changed =
        luma(&with).iter().zip(luma(&without)).filter(|(a, b)| a.abs_diff(*b) > 40).count();
    assert!((50..320 * 180 / 5).contains(&changed), "{changed} pixels differ");
}
