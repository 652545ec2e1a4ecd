//! A phone of 360x640, and real fingers.

use egui::{Pos2, TouchPhase, vec2};

use super::*;

const PHONE: Size = Size { width: 360, height: 640 };

impl Driver {
    fn phone(setup: Setup) -> Self {
        let mut driver = Self::sized(SCREEN, PHONE, |canvas| {
            Sandbox::new(canvas, opening(setup, true), Default::default())
        });
        driver.finger(TouchPhase::Cancel, Pos2::ZERO);
        driver.settle();
        driver
    }

    /// The events that a window makes of it.
    fn finger(&mut self, phase: TouchPhase, pos: Pos2) {
        let (device_id, id) = (egui::TouchDeviceId(0), egui::TouchId(0));
        let button = |pressed| egui::Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        };
        self.events.push(egui::Event::Touch { device_id, id, phase, pos, force: None });
        self.events.extend(match phase {
            TouchPhase::Start => vec![egui::Event::PointerMoved(pos), button(true)],
            TouchPhase::Move => vec![egui::Event::PointerMoved(pos)],
            TouchPhase::End => vec![button(false), egui::Event::PointerGone],
            TouchPhase::Cancel => Vec::new(),
        });
        self.frame();
    }

    #[track_caller]
    fn place_of(&self, name: &str) -> Pos2 {
        let area = self.control(name).expect(name).1.bounds().unwrap();
        Pos2::new((area.x0 + area.x1) as f32 / 2.0, (area.y0 + area.y1) as f32 / 2.0)
    }

    /// The finger rests for some frames before it sets out, and before it is lifted.
    fn swipe(&mut self, name: &str, rest: u32, way: egui::Vec2) {
        let from = self.place_of(name);
        self.finger(TouchPhase::Start, from);
        (0..rest).for_each(|_| self.frame());
        (1..=10).for_each(|step| self.finger(TouchPhase::Move, from + way * step as f32 / 10.0));
        (0..12).for_each(|_| self.frame());
        self.finger(TouchPhase::End, from + way);
        (0..3).for_each(|_| self.frame());
    }

    fn touch(&mut self, name: &str) {
        let at = self.place_of(name);
        [TouchPhase::Start, TouchPhase::End].into_iter().for_each(|phase| self.finger(phase, at));
        (0..3).for_each(|_| self.frame());
    }

    /// Scrolls it into view.
    fn reveal(&mut self, name: &str) {
        self.operate(name, accesskit::Action::Focus, None);
        (0..40).for_each(|_| self.frame());
        self.finger(TouchPhase::Cancel, Pos2::ZERO);
    }
}

#[test]
fn a_swipe_scrolls_from_any_control_and_only_one_along_a_slider_sets_it() {
    let mut driver = Driver::phone(soup("Bosco", Grid::Wrap(size(64, 64)), 0.5));
    driver.touch("World, rule and look");
    driver.touch("Rule");
    let title = driver.mode.title();
    for (name, rest) in [("Range", 0), ("States", 70), ("Square", 70)] {
        let before = driver.place_of("Square");
        driver.swipe(name, rest, vec2(4.0, -24.0));
        assert!(driver.place_of("Square").y < before.y - 12.0, "{name}");
    }
    driver.reveal("Random");
    let before = driver.place_of("Rule as text");
    driver.swipe("Rule as text", 0, vec2(0.0, -40.0));
    assert!(driver.place_of("Rule as text").y < before.y - 20.0);
    driver.settle();
    assert_eq!(driver.mode.title(), title);

    driver.reveal("Range");
    driver.swipe("Range", 70, vec2(-130.0, 20.0));
    driver.until("changed", |driver| driver.mode.title().contains("R2,"));
    driver.touch("Range");
    driver.until("changed", |driver| {
        driver.mode.title().contains("R14,") || driver.mode.title().contains("R16,")
    });
}

#[test]
fn no_size_of_the_interface_removes_its_controls() {
    let mut driver = Driver::phone(life(Grid::Infinite, named("block")));
    driver.click("World, rule and look > Look");
    (0..6).for_each(|_| driver.click("Larger"));
    assert!(driver.says("all that fits") && driver.control("Menu").is_some());
    driver.click("Smaller");
    assert!(driver.says("Interface: 110%"), "{:?}", driver.words);
}

#[test]
fn the_list_of_rules_stays_under_the_finger() {
    let mut driver = Driver::phone(soup("Life", Grid::Wrap(size(64, 64)), 0.5));
    driver.click("World, rule and look > Rule");
    driver.reveal("Bosco");
    let before = driver.place_of("Bosco");
    driver.touch("Bosco");
    driver.until("changed", |driver| driver.control("Range").is_some());
    (0..5).for_each(|_| driver.frame());
    let area = driver.control("Bosco").unwrap().1.bounds().unwrap();
    assert!((area.y0..area.y1).contains(&before.y.into()), "{before} and {area:?}");
}
