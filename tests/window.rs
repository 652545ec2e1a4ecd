//! Drives the real window on a virtual desktop.

mod common;

use std::collections::BTreeSet;

use common::{
    Run, decode,
    desktop::{Desktop, Process, SCREEN},
    eventually, lifesoup,
};

/// Ten pixels a cell, and cell (0, 0) starts at pixel (300, 200).
const VIEW: &str = "--resolution 600x400 --zoom 10 --theme paper --paused";

/// Waits until the cells in the middle of a window, black on white, are these.
#[track_caller]
fn await_cells(desktop: &Desktop, window: u32, zoom: i64, expected: &BTreeSet<(i64, i64)>) {
    eventually("the window shows the cells", || {
        let ((width, height), shot) = (desktop.size(window), desktop.shot(window));
        let pixel = |cell: i64, side: u16| (i64::from(side / 2) + cell * zoom + zoom / 2) as usize;
        let is_dark = |x, y| shot.at(pixel(x, width), pixel(y, height))[0] < 60;
        (-8..8).all(|y| (-15..15).all(|x| is_dark(x, y) == expected.contains(&(x, y))))
    });
}

/// The cells that `run` finds, where they are.
fn cells_of(universe: &str) -> BTreeSet<(i64, i64)> {
    let bounds = &lifesoup(&format!("run {universe} --engine reference --json")).json()["bounds"];
    let [left, top] = ["x", "y"].map(|axis| bounds[axis].as_i64().unwrap());
    let rle = lifesoup(&format!("run {universe} --engine reference -o -")).text();
    decode(&rle).iter().map(|cell| (cell.x + left, cell.y + top)).collect()
}

#[test]
fn the_window_shows_the_soup_through_steps_pans_zooms_and_resizes() {
    let desktop = Desktop::start();
    let soup = "--size 200 --seed 5";
    let mut program = Process::start(&mut desktop.lifesoup(&format!("{soup} {VIEW}")));
    let window = desktop.window();
    await_cells(&desktop, window, 10, &cells_of(&format!("{soup} -g 0")));

    desktop.xdotool("key space space space");
    let cells = cells_of(&format!("{soup} -g 3"));
    desktop.await_title(&format!("paused at generation 3, population {}", cells.len()));
    await_cells(&desktop, window, 10, &cells);

    desktop.xdotool(&format!("mousemove --window {window} 100 100 mousedown 1 mousemove --window {window} 150 70 mouseup 1"));
    let dragged = cells.iter().map(|(x, y)| (x + 5, y - 3)).collect();
    await_cells(&desktop, window, 10, &dragged);
    desktop.xdotool(&format!("mousemove --window {window} 300 200 click --repeat 3 --delay 20 5 click --repeat 3 --delay 20 4 key bracketleft"));
    await_cells(&desktop, window, 5, &dragged);

    // Away from the cells, where it would get a label.
    desktop.xdotool("mousemove 0 0");
    for (width, height) in [(1, 1), (700, 90), (31, 500), (500, 380)] {
        desktop.xdotool(&format!("windowsize {window} {width} {height}"));
    }
    eventually("it has its last size", || desktop.size(window) == (500, 380));
    await_cells(&desktop, window, 5, &dragged);
    desktop.xdotool(&format!("windowminimize --sync {window} windowactivate --sync {window}"));
    assert_eq!(desktop.window(), window);
    await_cells(&desktop, window, 5, &dragged);
    desktop.xdotool("key F11");
    eventually("it is fullscreen", || desktop.size(window) == SCREEN);
    await_cells(&desktop, window, 5, &dragged);

    desktop.xdotool("key Return");
    desktop.await_title("speed 60 a second");
    desktop.xdotool("key plus plus minus");
    desktop.await_title("speed 120 a second");
    desktop.xdotool("key Return r");
    eventually("it has a new soup", || desktop.title().contains("generation 0, population"));
    desktop.xdotool("key Escape");
    assert!(program.end().success());
}

#[test]
fn cells_can_be_drawn_copied_pasted_undone_and_saved() {
    let desktop = Desktop::start();
    let _program = Process::start(&mut desktop.lifesoup(&format!("block {VIEW}")));
    let window = desktop.window();
    desktop.await_title("population 4");
    // The view is centred on the block's middle, so the plane's (1, 1) is the window's (0, 0).
    let over =
        |x: i64, y: i64| format!("mousemove --window {window} {} {}", 305 + 10 * x, 205 + 10 * y);
    desktop.xdotool(&format!(
        "key Delete {} mousedown 3 {} mouseup 3 {} click 3",
        over(-8, 3),
        over(-5, 3),
        over(-5, 3)
    ));
    let line = BTreeSet::from([(-8, 3), (-7, 3), (-6, 3)]);
    await_cells(&desktop, window, 10, &line);

    desktop.xdotool(&format!("key ctrl+c ctrl+v greater {} click 1 click 3", over(6, -4)));
    let both = line.iter().copied().chain([(6, -5), (6, -4), (6, -3)]).collect();
    await_cells(&desktop, window, 10, &both);
    desktop.xdotool("key space");
    desktop.await_title("generation 1, population 6");
    desktop.xdotool("key ctrl+s p ctrl+r");
    desktop.await_title("generation 0, population 6");
    await_cells(&desktop, window, 10, &both);
    let has = |name| desktop.folder.path().join(name).exists();
    eventually("both files are saved", || has("lifesoup-1.rle") && has("lifesoup-1.png"));
    assert_eq!(desktop.lifesoup("run lifesoup-1.rle -g 0 --json").json()["population"], 6);

    desktop.xdotool(&format!("{} click 3", over(0, 0)));
    desktop.await_title("population 7");
    desktop.xdotool("key ctrl+z");
    await_cells(&desktop, window, 10, &both);
}

#[test]
fn time_runs_backwards_and_forwards_and_a_save_outlives_the_window() {
    let desktop = Desktop::start();
    let soup = "--size 200 --seed 5";
    let mut program = Process::start(&mut desktop.lifesoup(&format!("{soup} {VIEW}")));
    let window = desktop.window();
    for (keys, generation) in
        [("g 3 0 0 Return", 300), ("shift+space", 299), ("g minus 9 9 Return", 200)]
    {
        desktop.xdotool(&format!("key {keys}"));
        let cells = cells_of(&format!("{soup} -g {generation}"));
        desktop
            .await_title(&format!("paused at generation {generation}, population {}", cells.len()));
        await_cells(&desktop, window, 10, &cells);
    }
    desktop.xdotool("key --delay 0 space ctrl+s Escape");
    assert!(program.end().success());
    assert_eq!(
        desktop.lifesoup("run lifesoup-201.rle -g 0 --json").json()["digest"],
        lifesoup(&format!("run {soup} -g 201 --json")).json()["digest"]
    );
}

#[test]
fn a_selection_is_turned_and_saved_by_name_with_a_russian_keyboard() {
    let desktop = Desktop::start();
    let _program = Process::start(&mut desktop.lifesoup(&format!("blinker {VIEW}")));
    let window = desktop.window();
    desktop.await_title("population 3");
    desktop.command("setxkbmap").arg("ru").text();
    // By their codes: the keys that have Shift, S, > and Ctrl, Z on a US keyboard.
    desktop.xdotool(&format!(
        "mousemove --window {window} 250 150 keydown 50 mousedown 1 mousemove --window {window} 350 250 mouseup 1 keyup 50 key 39 key 60 key 37+52 key 60"
    ));
    desktop.command("setxkbmap").arg("us").text();
    // With no dialog on this desktop, the name is typed.
    desktop.xdotool("key ctrl+shift+s");
    eventually("it asks", || desktop.shot(window).at(580, 100)[0] < 60);
    desktop.xdotool("type upright");
    desktop.xdotool("key Return");
    let file = desktop.folder.path().join("upright.rle");
    eventually("it is saved", || {
        std::fs::read_to_string(&file).is_ok_and(|text| text.ends_with("o$o$o!\n"))
    });
}

#[test]
fn a_drawing_outlasts_escape_a_signal_and_the_close_button() {
    let desktop = Desktop::start();
    let log = desktop.folder.path().join("log");
    for ending in ["Escape", "TERM", "alt+F4"] {
        let mut command = desktop.lifesoup(&format!("block {VIEW}"));
        let mut program = Process::start(command.stderr(std::fs::File::create(&log).unwrap()));
        let window = desktop.window();
        desktop.xdotool(&format!("mousemove --window {window} 100 200 click 3 key h Escape"));
        desktop.await_title("population 5");
        match ending {
            "TERM" => program.signal(ending),
            keys => _ = desktop.xdotool(&format!("key {keys}")),
        }
        assert_eq!(program.end().code(), Some(if ending == "TERM" { 143 } else { 0 }));
        let told = std::fs::read_to_string(&log).unwrap();
        let file = told.split_once("unsaved work is kept in ").unwrap().1.trim();
        assert_eq!(desktop.lifesoup(&format!("run {file} -g 0 --json")).json()["population"], 5);
    }
}

#[cfg(debug_assertions)]
#[test]
fn a_lost_device_is_rebuilt() {
    let desktop = Desktop::start();
    let (trigger, log) = (desktop.folder.path().join("trigger"), desktop.folder.path().join("log"));
    let mut command = desktop.lifesoup(&format!("--size 200 --seed 5 {VIEW}"));
    let _program = Process::start(
        command
            .env("LIFESOUP_LOSE_DEVICE_IF", &trigger)
            .stderr(std::fs::File::create(&log).unwrap()),
    );
    let window = desktop.window();
    desktop.xdotool("key space");
    eventually("it has stepped", || desktop.title().contains("generation 1, population"));
    std::fs::write(&trigger, "").unwrap();
    desktop.xdotool("key Shift_L");
    eventually("it says how it carries on", || {
        std::fs::read_to_string(&log).unwrap().contains("carrying on from generation 1")
    });
    await_cells(&desktop, window, 10, &cells_of("--size 200 --seed 5 -g 1"));
}

#[test]
fn two_players_set_up_fight_and_have_a_rematch() {
    let desktop = Desktop::start();
    let _program =
        Process::start(&mut desktop.lifesoup("duel --size 40x20 --resolution 600x400 --zoom 10"));
    let window = desktop.window();
    let stroke = |from, to| {
        format!(
            "mousemove --window {window} {from} 165 mousedown 1 mousemove --window {window} {to} 165 mouseup 1"
        )
    };
    desktop.await_title("player 1 sets up, population 0");
    desktop.xdotool(&stroke(205, 215));
    desktop.await_title("player 1 sets up, population 2");
    let two_players = format!("mousemove --window {window} 414 307 click 1");
    desktop.xdotool(&two_players);
    eventually("the choice is made", || desktop.shot(window).at(100, 307)[0] < 100);
    desktop.xdotool("key Return");
    desktop.await_title("player 2 sets up, population 2");
    desktop.xdotool(&stroke(405, 425));
    desktop.await_title("player 2 sets up, population 5");
    desktop.xdotool("key Return");
    desktop.await_title("Player 2 wins outright: 0 to 0 at generation 1");
    desktop.xdotool("key Return");
    desktop.await_title("player 1 sets up, population 0");
}

#[test]
fn a_link_opens_and_the_menu_leads_to_another_mode() {
    let desktop = Desktop::start();
    let link = "#pattern=glider&paused&generation=4&theme=paper.";
    let _program =
        Process::start(&mut desktop.lifesoup(&format!("--resolution 600x400 --link {link}")));
    let window = desktop.window();
    desktop.await_title("paused at generation 4, population 5");
    eventually("the paper shows", || desktop.shot(window).at(20, 300)[0] > 200);
    desktop.xdotool("key F10");
    eventually("the menu is open", || desktop.shot(window).at(20, 300)[0] < 60);
    desktop.xdotool(&format!("mousemove --window {window} 100 184 click 1"));
    desktop.await_title("player 1 sets up, population 0");
}

#[test]
fn without_an_adapter_the_window_says_what_to_install() {
    let desktop = Desktop::start();
    assert!(
        common::without_adapters(&mut desktop.lifesoup(""))
            .failure(1)
            .contains("mesa-vulkan-drivers")
    );
}

#[test]
fn without_a_display_it_runs_the_soup_and_reports() {
    let output = lifesoup("--size 256").output().unwrap();
    assert!(output.status.success() && common::stderr(&output).contains("no display"));
    assert!(String::from_utf8_lossy(&output.stdout).starts_with("generation 1000"));
}

#[test]
fn with_no_flags_it_tours_a_world_with_weather_until_the_user_steps_in() {
    let desktop = Desktop::start();
    let _program = Process::start(&mut desktop.lifesoup("--resolution 480x270"));
    let window = desktop.window();
    desktop.await_title("torus - on tour");
    let first = desktop.shot(window);
    eventually("something glows", || {
        let shot = desktop.shot(window);
        shot.colours() > 500 && shot != first
    });
    desktop.xdotool("key Left");
    desktop.await_title("speed by zoom");
    desktop.xdotool("key o");
    desktop.await_title("on tour");
}

#[test]
fn the_show_fills_the_screen_and_keeps_its_tour_and_weather_under_any_flags() {
    let desktop = Desktop::start();
    let _program =
        Process::start(&mut desktop.lifesoup("show --rule maze --size screen --theme paper"));
    let window = desktop.window();
    desktop.await_title("B3/S12345 - 800x600 torus - on tour");
    eventually("it fills the screen", || desktop.size(window) == (800, 600));
    assert!(lifesoup("run --size screen").failure(2).contains("needs a window"));
}
