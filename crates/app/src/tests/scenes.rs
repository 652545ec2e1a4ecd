//! The playlist in the editor and in a show, and links that show what their senders saw.

use lifesoup_arguments::link;
use lifesoup_show::Allowance;

use super::*;
use crate::launch::Launch;

fn launched(fragment: &str, change: impl FnOnce(&mut Opening)) -> Driver {
    let mut launch = Launch::of(link::open(fragment), None);
    if launch.needs_a_world() {
        launch.give_a_world(Allowance::of_a_film(SCREEN).times(0.0), SCREEN);
    }
    change(&mut launch.opening);
    Driver::boxed(SCREEN, DEFAULT_WINDOW, |canvas| launch.start(canvas, Default::default()))
}

const SCENES: &str = "scene=ascent,guns,skirmish";

impl Driver {
    /// It keeps the controls from fading meanwhile.
    #[track_caller]
    fn await_scene(&mut self, name: &str) {
        let deadline = Deadline::start();
        while !self.says(name) {
            deadline.check(format_args!("{name}: {:?}", self.words));
            self.mode.input(Input::PointerMoved([9.0, 9.0].into()));
            self.frame();
        }
    }
    fn run_for(&mut self, seconds: u32) {
        (0..(f64::from(seconds) / self.frame_seconds) as u32).for_each(|_| self.frame());
    }
}

#[test]
fn keys_and_buttons_step_through_the_scenes_and_keep_one() {
    let mut driver = launched(SCENES, |_| {});
    driver.await_scene("Ascent");
    driver.press("shift+n");
    driver.await_words("This is the first scene");
    driver.press("n n");
    driver.await_scene("Skirmish");
    driver.click("Previous scene");
    driver.await_scene("Guns");
    driver.press("shift+k");
    driver.frame_seconds = 0.5;
    driver.run_for(70);
    driver.await_scene("Guns");
    driver.click("Keep");
    driver.await_scene("Skirmish");
    assert_eq!(take_counts().waits, 0);
}

#[test]
fn in_the_editor_a_guest_stays_in_the_world_with_the_way_back_in_sight_and_loses_no_edit() {
    let folder = tempfile::tempdir().unwrap();
    let mut driver =
        launched("scene=skirmish,guns", |it| it.data_folder = Some(folder.path().into()));
    driver.until("a picture", Driver::shows_something);
    driver.mode.input(Input::PointerMoved([20.0, 20.0].into()));
    [Input::Press(MouseButton::Right), Input::Release]
        .into_iter()
        .for_each(|it| driver.mode.input(it));
    driver.press("j");
    driver.frame();
    Time::advance_by_hand(Duration::from_secs(100));
    driver.run_for(1);
    assert!(driver.mode.title().ends_with("speed by zoom"));
    driver.click("Flat view > Back to the tour");
    driver.await_words("Your world");
    driver.press("n");
    driver.await_words("Your edits are kept");
    assert!(driver.mode.finish().unwrap()[0].contains("unsaved work is kept"));

    let mut show =
        launched(SCENES, |it| (it.data_folder, it.is_a_show) = (Some(folder.path().into()), true));
    drop(driver);
    show.run_for(2);
    assert!(!show.says("was kept"));
}

#[test]
fn in_a_show_the_tour_comes_back_after_half_a_minute_of_rest() {
    let mut driver = launched(SCENES, |it| it.is_a_show = true);
    driver.await_title("on tour");
    driver.press("] enter tab");
    for (seconds, is_back) in [(0, false), (25, false), (6, true)] {
        Time::advance_by_hand(Duration::from_secs(seconds));
        driver.run_for(1);
        assert_eq!(driver.mode.title().ends_with("on tour"), is_back, "{seconds}");
    }
    driver.run_for(1);
    driver.press("enter");
    driver.run_for(1);
    assert!(driver.mode.title().contains("paused"));
    Time::advance_by_hand(Duration::from_secs(31));
    driver.run_for(1);
    assert!(!driver.mode.title().contains("paused"));
}

impl Driver {
    fn link_and_picture(&mut self) -> (String, Vec<[u8; 3]>) {
        self.until("at rest", |driver| driver.mode.title().contains("population"));
        self.run_for(1);
        self.press("ctrl+l");
        self.frame();
        let [Request::CopyLink(link)] = &self.mode.take_requests()[..] else { panic!("no link") };
        (link.clone(), self.picture.pixels().unwrap())
    }
}

#[test]
fn a_link_shows_the_picture_that_its_sender_saw() {
    let difference = |one: &[[u8; 3]], other: &[[u8; 3]]| {
        let levels = one.as_flattened().iter().zip(other.as_flattened());
        levels.map(|(one, other)| f64::from(one.abs_diff(*other))).sum::<f64>()
            / one.as_flattened().len() as f64
    };
    for view in
        ["zoom=2", "zoom=2&depth", "tour&camera=0,0,80,60&orbit=100,50&theme=reef&drift=120"]
    {
        let mut sender = launched(&format!("size=256&seed=1&speed=20&{view}"), |_| {});
        sender.until("a picture", Driver::shows_something);
        sender.run_for(9);
        sender.press("enter");
        let (link, sent) = sender.link_and_picture();
        let (again, received) = launched(&link, |_| {}).link_and_picture();
        let (apart, light) =
            (difference(&sent, &received), difference(&sent, &vec![[0; 3]; sent.len()]));
        assert!(apart < 0.12 * light, "{link}: {apart} of {light}");
        assert_eq!(again, link);
    }
}

#[test]
fn a_link_whose_world_is_too_large_offers_a_smaller_one() {
    let mut driver = launched("size=1600000x900000&seed=1&weather=galaxy", |_| {});
    driver.await_words("too many for this GPU");
    driver.click("Open a smaller one");
    driver.until("a smaller world", |driver| driver.mode.title().contains("3840x2160 torus"));
}

#[test]
fn the_desktop_copies_a_whole_address_once_it_knows_the_page_s() {
    let folder = tempfile::tempdir().unwrap();
    let open =
        || launched("size=64&seed=1&paused", |it| it.data_folder = Some(folder.path().into()));
    let copied = |driver: &mut Driver| {
        driver.run_for(1);
        let [Request::Copy(address)] = &driver.mode.take_requests()[..] else {
            panic!("no address")
        };
        assert!(
            address.starts_with("https://example.org/life/#copy&size=64x64&seed=1"),
            "{address}"
        );
    };
    let mut driver = open();
    driver.click("Menu > Where links lead…");
    driver.enter("example.org/life/#duel");
    copied(&mut driver);
    let mut driver = open();
    driver.frame();
    driver.press("ctrl+l");
    copied(&mut driver);
}
