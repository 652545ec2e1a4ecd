//! `lifesoup demo`, with no display and in a real window.

mod common;

use common::{Run, lifesoup};

fn colours_in(card: &std::path::Path) -> usize {
    let file = std::io::BufReader::new(std::fs::File::open(card).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    assert_eq!(reader.next_frame(&mut pixels).unwrap().width, 1920);
    pixels.chunks(3).collect::<std::collections::HashSet<_>>().len()
}

#[test]
fn with_no_display_it_ends_by_itself_with_checked_rates_and_a_card() {
    let folder = tempfile::tempdir().unwrap();
    let report = lifesoup("demo --seconds 2 --json --card card.png").current_dir(&folder).json();
    let race = report["race"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(race.iter().map(|it| &it["kernel"])),
        ["naive", "packed", "tuned", "cpu"]
    );
    assert!(race.iter().all(|it| it["cells_per_second"].as_f64() > Some(0.0)));
    let tuned = report["climb"].as_array().unwrap().iter().chain([&race[2]]);
    let best = tuned.map(|it| it["cells_per_second"].as_f64().unwrap()).reduce(f64::max);
    assert_eq!(report["cells_per_second"].as_f64(), best);
    assert!(report["verified"] == true && report["cells"].as_u64() >= Some(1 << 20));
    assert!(report["adapter"].is_string() && report["backend"].is_string());
    assert!(colours_in(&folder.path().join("card.png")) > 100);

    assert!(report["score"].as_f64() > Some(0.0) && report["spread"].as_f64() >= Some(0.0));
    assert!(["processor", "system", "version", "date"].iter().all(|it| report[it].is_string()));

    // As PowerShell saves it.
    let utf_16 = format!("\u{feff}{report:#}\r\n");
    let utf_16 = Vec::from_iter(utf_16.encode_utf16().flat_map(u16::to_le_bytes));
    std::fs::write(folder.path().join("ana.json"), utf_16).unwrap();
    let text = lifesoup("demo --seconds 0.1 --compare ana.json").current_dir(&folder).text();
    assert!(text.contains("faster than naive") && text.contains("were checked"), "{text}");
    assert!(text.contains("(ana, lifesoup ") && text.contains("at 16,384 × 16,384"), "{text}");
}

#[test]
fn bad_flags_are_refused_before_it_begins() {
    assert!(lifesoup("demo --seconds 0").failure(2).contains("from 0.1"));
    assert!(lifesoup("demo --card card.jpg").failure(2).contains("must end in .png"));
    assert!(lifesoup("demo --card nowhere/card.png").failure(1).contains("folder does not exist"));
    assert!(lifesoup("demo --compare none.json").failure(1).contains("compare with none.json"));
    assert!(lifesoup("demo --also no-such-gpu").failure(1).contains("no adapter matches"));
}

#[cfg(target_os = "linux")]
#[test]
fn in_a_window_it_goes_through_its_parts_and_obeys_the_presenter() {
    use common::{desktop::*, eventually};

    let desktop = Desktop::start();
    let mut command = desktop.lifesoup("demo --seconds 6 --resolution 640x360 --card card.png");
    let mut demo = Process::start(command.stdout(std::process::Stdio::piped()));
    let window = desktop.window();
    desktop.await_title("the race");
    eventually("the lanes show soup", || desktop.shot(window).colours() > 2000);
    desktop.await_title("the score");
    desktop.await_title("the dive");
    desktop.await_title("the card");
    let card = desktop.folder.path().join("card.png");
    eventually("the card is saved", || card.exists());
    assert!(colours_in(&card) > 100);

    desktop.xdotool("key Left Left space");
    desktop.await_title("the climb at 1024x1024, paused");
    desktop.xdotool("key Right Right Escape");
    assert!(demo.end().success());
    let text = std::io::read_to_string(demo.0.stdout.take().unwrap()).unwrap();
    assert!(text.contains(" cpu.") && text.contains("±"), "{text}");
}
