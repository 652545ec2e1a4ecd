//! Unsaved work, as a user meets it.

use std::fs;

use lifesoup_formats::files_in;
use lifesoup_life::Point;

use super::{
    editing::{Desk, read},
    *,
};

impl Desk {
    fn blank() -> Self {
        Self::new(Grid::Wrap(size(64, 64)), Pattern::default())
    }

    fn draft_files(&self) -> Vec<PathBuf> {
        files_in(&self.path("unsaved"))
    }

    /// The smallest first.
    fn drafts(&self) -> Vec<Pattern> {
        let mut drafts = Vec::from_iter(self.draft_files().iter().map(|file| read(file).cells));
        drafts.sort_by_key(Pattern::population);
        drafts
    }

    fn populations(&self) -> Vec<u64> {
        self.drafts().iter().map(Pattern::population).collect()
    }
}

impl Driver {
    fn draw_row(&mut self, y: i32, length: i32) {
        self.drag(MouseButton::Right, [0, y], [length - 1, y]);
        self.settle();
    }

    fn offers_a_draft(&self) -> bool {
        self.says("was kept")
    }
}

#[test]
fn a_drawing_is_kept_whatever_follows_it_and_the_next_start_offers_it() {
    let mut desk = Desk::new(Grid::Wrap(size(64, 64)), Pattern::default());
    // An empty world is centred on the middle of its cell (0, 0).
    desk.driver.drag(MouseButton::Right, [-1, -1], [1, -1]);
    desk.driver.press("space");
    desk.driver.drag(MouseButton::Right, [8, 8], [8, 8]);
    desk.driver.press("space r");
    let told = desk.driver.mode.finish().unwrap();
    assert!(told.len() == 2 && told[0].contains(&desk.path("unsaved").display().to_string()));
    let later = Pattern::of(
        [(1, -1), (1, 0), (1, 1), (9, 9)].map(|(x, y)| Cell { at: Point::new(x, y), state: 1 }),
    );
    assert_eq!(desk.drafts(), [named("blinker"), later]);

    let mut desk = desk.reopen();
    desk.driver.click("Discard");
    desk.driver.click("Open it");
    desk.driver.await_title("64x64 torus - paused at generation 0, population 3");
    assert_eq!(desk.cells(), named("blinker"));
    assert_eq!((desk.drafts().len(), desk.driver.mode.finish().unwrap().len()), (0, 0));
}

#[test]
fn of_a_large_world_only_what_is_near_the_drawing_is_kept() {
    let setup = soup("Life", Grid::Wrap(size(3000, 2000)), 0.5);
    let mut desk = Desk::in_folder(tempfile::tempdir().unwrap(), setup);
    desk.driver.drag(MouseButton::Right, [0, 0], [2, 0]);
    desk.driver.settle();
    assert_eq!(desk.drafts()[0].bounds().map(|kept| (kept.width, kept.height)), Some((515, 513)));

    // An undo that leads back to this world must not give its draft the area of the next one's.
    desk.driver.press("r");
    desk.driver.drag(MouseButton::Right, [0, 0], [9, 0]);
    desk.driver.settle();
    desk.driver.press("ctrl+z ctrl+z");
    desk.driver.settle();
    assert!(desk.drafts().iter().any(|draft| draft.bounds().unwrap().width == 515));
}

#[test]
fn a_draft_does_not_wait_for_a_long_jump() {
    let mut desk = Desk::new(Grid::Wrap(size(64, 64)), Pattern::default());
    desk.driver.drag(MouseButton::Right, [0, 0], [2, 0]);
    desk.driver.press("g");
    desk.driver.enter("1000000000000");
    desk.driver.await_title("going to generation 1000000000000");
    desk.driver.drag(MouseButton::Right, [9, 9], [9, 9]);
    desk.driver.mode.finish().unwrap();
    assert_eq!(desk.drafts().last().map(Pattern::population), Some(4));
}

#[test]
fn two_windows_keep_their_own_drafts() {
    let mut desk = Desk::blank();
    desk.driver.draw_row(0, 3);
    let mut second = Desk::window(desk.folder.path(), life(Grid::Infinite, Pattern::default()));
    assert!(!second.offers_a_draft());
    second.draw_row(0, 5);
    desk.driver.draw_row(4, 1);
    assert_eq!(desk.populations(), [4, 5]);
    assert!(desk.reopen().driver.offers_a_draft());
}

#[test]
fn two_windows_that_open_one_draft_lose_nothing() {
    let mut desk = Desk::blank();
    desk.driver.draw_row(0, 3);
    let mut desk = desk.reopen();
    let mut second = Desk::window(desk.folder.path(), life(Grid::Infinite, named("pond")));
    for window in [&mut desk.driver, &mut second] {
        window.click("Open it");
        window.await_title("population 3");
    }
    for (window, stamp) in [(&mut desk.driver, "2o!"), (&mut second, "4o!")] {
        window.paste(stamp);
        window.drag(MouseButton::Left, [0, 12], [0, 12]);
        window.settle();
    }
    assert_eq!(desk.populations(), [5, 7]);
}

#[test]
fn a_draft_that_cannot_be_written_is_not_said_to_be_kept_and_is_tried_again() {
    let mut desk = Desk::blank();
    fs::write(desk.path("unsaved"), "a file in the way of the folder").unwrap();
    desk.driver.draw_row(0, 3);
    desk.driver.await_words("could not be kept");
    let told = desk.driver.mode.finish().unwrap();
    assert!(told.len() == 1 && told[0].contains("could not be kept"), "{told:?}");

    fs::remove_file(desk.path("unsaved")).unwrap();
    assert!(desk.driver.mode.finish().unwrap()[0].contains("is kept in"));
    assert_eq!(desk.populations(), [3]);
}

#[test]
fn a_draft_outlasts_a_cut_a_delete_and_a_save_that_loses_something() {
    let two_colours = Pattern::of([Cell { at: Point::new(0, 0), state: 2 }]);
    let setup = Setup::new(Rule::IMMIGRATION, Grid::Infinite, two_colours);
    let mut desk = Desk::in_folder(tempfile::tempdir().unwrap(), setup);
    desk.driver.draw_row(4, 3);
    desk.choose("ctrl+shift+s", "lossy.lif");
    desk.driver.await_words("Warning");
    desk.driver.press("ctrl+a ctrl+x");
    desk.driver.answer_copy(true);
    desk.driver.await_title("population 0");
    assert_eq!(desk.populations(), [4]);
    desk.driver.press("ctrl+z ctrl+a delete");
    assert_eq!(desk.reopen().populations(), [4]);
}

#[test]
fn an_edit_after_a_save_is_kept_though_the_save_ends_later() {
    let mut desk = Desk::blank();
    desk.choose("ctrl+shift+s", "mine.rle");
    desk.driver.press("ctrl+s");
    desk.driver.draw_row(0, 3);
    assert_eq!(desk.populations(), [3]);
}

#[test]
fn a_rule_that_is_changed_after_the_last_stroke_is_in_the_draft() {
    let mut desk = Desk::blank();
    desk.driver.draw_row(0, 3);
    desk.driver.press("tab");
    desk.driver.click("Rule > HighLife");
    desk.driver.settle();
    assert_eq!(read(&desk.draft_files()[0]).rule, "B36/S23".parse().ok());
}

#[test]
fn the_offer_is_of_the_work_that_was_done_last() {
    let mut desk = Desk::blank();
    desk.driver.draw_row(0, 3);
    desk.driver.press("space space");
    desk.driver.draw_row(8, 2);
    desk.driver.press("ctrl+r");
    desk.driver.draw_row(-8, 6);
    let mut desk = desk.reopen();
    desk.driver.click("Open it");
    desk.driver.await_title("generation 0, population 9");
}

#[test]
fn a_row_of_undos_is_read_and_kept_only_at_its_end() {
    let mut desk = Desk::blank();
    (0..60).for_each(|n| desk.driver.drag(MouseButton::Right, [n % 10, n / 10], [n % 10, n / 10]));
    desk.driver.settle();
    desk.driver.press(&["ctrl+z"; 40].join(" "));
    let files = std::cell::RefCell::new(std::collections::HashSet::new());
    let folder = desk.path("unsaved");
    desk.driver.until("at rest", |driver| {
        // A draft gets a new name whenever it is written.
        files.borrow_mut().extend(files_in(&folder));
        !driver.mode.is_animating()
    });
    assert!(files.borrow().len() <= 2);
    assert_eq!(desk.populations(), [20]);
}

#[test]
fn an_undo_in_mid_stroke_ends_the_stroke() {
    let mut desk = Desk::new(Grid::Infinite, named("block"));
    desk.driver.mode.input(Input::PointerMoved([10.0, 10.0]));
    desk.driver.mode.input(Input::Press(MouseButton::Right));
    desk.driver.press("ctrl+z");
    desk.driver.mode.input(Input::PointerMoved([40.0, 10.0]));
    desk.driver.mode.input(Input::Release);
    assert_eq!(desk.cells(), named("block"));
}

#[test]
fn old_drafts_are_offered_once_and_only_the_latest_ten_stay() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("unsaved")).unwrap();
    // As release 104fe40 named them.
    for (n, name) in (1..).zip((0..12).map(|n| format!("{}.rle", 1_000_000 + n))) {
        fs::write(folder.path().join("unsaved").join(name), format!("{n}o!")).unwrap();
    }
    let desk = Desk::in_folder(folder, life(Grid::Infinite, named("pond")));
    assert!(desk.driver.offers_a_draft());
    assert_eq!(desk.populations(), Vec::from_iter(3..=12));
    assert!(!desk.reopen().driver.offers_a_draft());
}
