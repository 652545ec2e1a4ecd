//! The duel, as its players meet it.

use std::path::Path;

use super::*;

const ARENA: Size = Size { width: 36, height: 12 };

fn duel(scoring: Scoring, score_file: Option<&Path>) -> Driver {
    let setup = Setup::new(Rule::IMMIGRATION, Grid::Dead(ARENA), Pattern::default());
    Driver::new(|canvas| {
        let game = Game::new(ARENA, 40, 20, scoring);
        Duel::new(canvas, opening(setup, true), game, Default::default())
            .keeping_score_in(score_file.map(Into::into))
    })
}

impl Driver {
    fn stamp(&mut self, name: &str, x: i32) {
        self.press("l");
        self.enter(name);
        self.drag(MouseButton::Left, [x, 0], [x, 0]);
    }
}

#[test]
fn stamps_face_the_enemy_no_key_harms_the_other_and_the_score_outlasts_a_reload() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("duel.json");
    let mut driver = duel(Scoring::Ground, Some(&file));
    driver.await_words("Invade the other half");
    driver.click("Two players > Stamp a pattern");
    assert!(driver.control("lwss").is_some() && driver.control("gosper-gun").is_none());
    driver.press("escape");
    driver.stamp("block", -15);
    driver.await_words("Player 1 36 cells left");
    driver.click("Ready");
    for key in ["delete", "ctrl+n", "r", "ctrl+r"] {
        driver.stamp("lwss", 4);
        driver.await_title("population 13");
        driver.press(key);
        driver.await_title("player 2 sets up, population 4");
    }
    driver.press("ctrl+z enter delete ctrl+n r ctrl+r");
    driver.await_words("Player 2 wins the round");
    assert!(driver.says("The match stands 0 : 1"));
    driver.click("Next round");
    driver.await_title("player 1 sets up, population 0");

    let mut driver = duel(Scoring::Ground, Some(&file));
    driver.await_words("Player 2: 0 points, 1 rounds");
    driver.press("escape");
    driver.await_words("End this match?");
    assert!(!driver.has_quit());
    driver.press("escape");
    assert!(driver.has_quit());
}

#[test]
fn undo_ends_a_stroke() {
    let mut driver = duel(Scoring::Ground, None);
    driver.click("Two players");
    for input in [Input::PointerMoved([30.0, 62.0].into()), Input::Press(MouseButton::Left)] {
        driver.mode.input(input);
    }
    driver.await_title("population 1");
    driver.press("z");
    driver.mode.input(Input::PointerMoved([50.0, 62.0].into()));
    driver.frame();
    driver.await_title("population 0");
}

#[test]
fn the_computer_sets_up_by_itself_and_beats_a_block() {
    let mut driver = duel(Scoring::Ground, None);
    driver.click("Play the computer");
    driver.stamp("block", -15);
    driver.click("Ready");
    driver.await_words("The computer wins the round");
    assert_eq!(take_counts().waits, 0);
}

#[test]
fn it_waits_for_a_choice_repeats_its_goal_ends_a_paused_battle_and_asks_before_a_new_match() {
    let mut driver = duel(Scoring::Ground, None);
    driver.stamp("block", -15);
    driver.click("Ready");
    driver.await_words("First choose");
    driver.click("Two players > How to win");
    driver.await_words("Invade the other half");
    driver.click("Ready");
    driver.stamp("lwss", 4);
    driver.press("enter enter");
    driver.click("To the end > New match");
    driver.await_words("End this match?");
    assert!(driver.says("The match stands 0 : 1"));
    driver.click("End it");
    driver.await_words("Play the computer");
}
