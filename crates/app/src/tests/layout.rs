//! Every screen at three sizes: nothing overlaps, overflows or lacks a name.
//!
//! With `LIFESOUP_SCREENSHOTS` set to a folder, each is also saved there to be looked at.

use std::collections::HashMap;

use accesskit::{Node, Role};
use egui::Rect;
use lifesoup_arguments::link;

use super::*;
use crate::launch::Launch;

const WINDOWS: [Size; 4] = [
    Size { width: 360, height: 640 },
    Size { width: 640, height: 360 },
    Size { width: 800, height: 500 },
    Size { width: 1920, height: 1080 },
];

/// These lie on the cells, beside what they name.
const LABELS: [&str; 3] = ["Object", "Position", "Size"];

fn area_of(node: &Node) -> Rect {
    let accesskit::Rect { x0, y0, x1, y1 } = node.bounds().unwrap_or_default();
    Rect::from_x_y_ranges(x0 as f32..=x1 as f32, y0 as f32..=y1 as f32)
}

fn overlap(a: Rect, b: Rect) -> bool {
    a.intersect(b).size().min_elem() > 0.6
}

impl Driver {
    fn laid_out(window: Size, fragment: &str) -> Self {
        let size = if std::env::var_os("LIFESOUP_SCREENSHOTS").is_some() { window } else { SCREEN };
        let launch = Launch::of(link::open(fragment), None);
        Self::boxed(size, window, |canvas| launch.start(canvas, Default::default()))
    }

    #[track_caller]
    fn check(&mut self, screen: &str) {
        let Size { width, height } = self.window;
        // The two smallest are phones.
        if width < 800 {
            let (device_id, id) = (egui::TouchDeviceId(0), egui::TouchId(0));
            let (phase, pos) = (egui::TouchPhase::Cancel, egui::Pos2::ZERO);
            self.events.push(egui::Event::Touch { device_id, id, phase, pos, force: None });
        }
        (0..3).for_each(|_| self.frame());
        if let Some(folder) = std::env::var_os("LIFESOUP_SCREENSHOTS") {
            (0..16).for_each(|_| self.frame());
            let file = PathBuf::from(folder).join(format!("{width}-{screen}.png"));
            let mut file = std::fs::File::create(file).unwrap();
            lifesoup_formats::film::write_png(
                &mut file,
                self.window,
                &self.picture.pixels().unwrap(),
            )
            .unwrap();
        }
        let (context, place) = (&self.interface.context, format!("{screen} at {width}x{height}"));
        let nodes: HashMap<_, _> = self.nodes.iter().map(|(id, node)| (id, node)).collect();
        let plates = self.nodes.iter().filter_map(|(_, node)| {
            let name = node
                .label()
                .filter(|name| !node.children().is_empty() && !LABELS.contains(name))?;
            Some((name, context.memory(|memory| memory.area_rect(egui::Id::unique(name)))?, node))
        });
        let plates = Vec::from_iter(plates);
        assert!(plates.len() >= 2, "{place}");
        for (index, &(plate, area, node)) in plates.iter().enumerate() {
            assert!(context.content_rect().contains_rect(area), "{place}: {plate} is at {area}");
            for (other, beside, _) in &plates[..index] {
                assert!(
                    !overlap(area, *beside),
                    "{place}: {plate} at {area} meets {other} at {beside}"
                );
            }
            let (mut open, mut controls) = (vec![node], Vec::<(&str, Rect)>::new());
            while let Some(node) = open.pop() {
                open.extend(node.children().iter().map(|id| nodes[id]));
                let (name, own) =
                    (node.label().or(node.value()).unwrap_or_default(), area_of(node));
                let is_control = matches!(
                    node.role(),
                    Role::Button | Role::CheckBox | Role::Slider | Role::TextInput
                );
                if is_control || node.role() == Role::Label {
                    let is_inside = own.left() >= area.left() && own.right() <= area.right();
                    assert!(is_inside, "{place}: '{name}' at {own} overflows {plate} at {area}");
                }
                if is_control {
                    assert!(node.label().is_some(), "{place}: a control at {own} has no name");
                    assert!(
                        own.height() < 0.1 || area.contains_rect(own),
                        "{place}: '{name}' at {own}"
                    );
                    let is_scrolled = plate == "Sheet";
                    assert!(
                        width >= 800 || is_scrolled || own.size().min_elem() >= 44.0,
                        "{place}: '{name}' is small"
                    );
                    let met = controls.iter().find(|(_, other)| overlap(own, *other));
                    assert!(met.is_none(), "{place}: '{name}' meets {met:?}");
                    controls.push((name, own));
                }
            }
        }
    }
}

#[test]
fn the_sandbox_fits_every_screen() {
    for window in WINDOWS {
        let mut driver =
            Driver::laid_out(window, "size=480x300&seed=2&generation=900&paused&sise=big&them=x");
        driver.until("there", |driver| driver.mode.title().contains("generation 900, population"));
        driver.check("first");
        driver.click("World, rule and look");
        for tab in ["World", "Rule", "Look", "Stamps", "Finds"] {
            driver.click(tab);
            driver.until("at rest", |driver| !driver.says("Counting"));
            driver.check(&tab.to_lowercase());
        }
        driver.click("Rule");
        driver.operate(
            "Rule as text",
            accesskit::Action::SetValue,
            Some(accesskit::ActionData::Value("B9/S23".into())),
        );
        driver.click("Apply");
        driver.await_words("bad rule");
        driver.check("error");
        driver.click("Dismiss > Fiddleheads > A soup that suits it");
        driver.until("seeded", |driver| {
            driver.mode.title().contains("NC - 480x300 torus - paused at generation 0,")
        });
        driver.check("ranged");
        driver.click("Life > Close > Menu");
        driver.check("menu");
        driver.click("Help");
        driver.check("help");
        driver.click("What is this?");
        driver.check("about");
        driver.click("Step through it");
        driver.check("lesson");
        driver.click("Back to the usual look");
        driver.click("Menu > Save as…");
        driver.mode.input(Input::Answered(Answer::NoDialog));
        driver.check("save");
        driver.click("Close > Menu > Select all > Select");
        driver.click("Select");
        driver.check("selection");
        driver.paste("x = 3, y = 1, rule = HighLife\n3o!");
        driver.check("stamp");
    }
}

#[test]
fn the_cabinet_fits_every_screen() {
    for window in WINDOWS {
        let size = if std::env::var_os("LIFESOUP_SCREENSHOTS").is_some() { window } else { SCREEN };
        let folder = tempfile::tempdir().unwrap();
        let mut driver = super::hunt::with_a_collection(folder.path(), size, window);
        driver.press("k");
        driver.click("Your collection");
        driver.await_words("kinds among");
        driver.check("cabinet");
    }
}

#[test]
fn the_tour_and_the_duel_fit_every_screen() {
    for window in WINDOWS {
        let mut driver = Driver::laid_out(
            window,
            "size=1280x720&seed=1&weather&generation=600&tour&camera=0,0,500,300",
        );
        driver.until("there", |driver| {
            driver.words.iter().any(|it| it.parse().is_ok_and(|it: u32| (601..999).contains(&it)))
        });
        driver.check("tour");

        let mut driver = Driver::laid_out(window, "duel");
        driver.await_words("Invade the other half");
        driver.check("duel-goal");
        driver.click("Play the computer > Stamp a pattern");
        driver.check("duel-stamps");
        driver.click("r-pentomino");
        driver.check("duel-stamp");
        driver.click("Put it away");
        let keys = ["ctrl+left"; 8].join(" ")
            + " b ctrl+right b ctrl+down b ctrl+right b ctrl+down ctrl+left b";
        driver.press(&keys);
        driver.click("Ready");
        driver.until("fighting", |driver| driver.control("To the end").is_some());
        driver.check("duel-battle");
        driver.press(&["="; 12].join(" "));
        driver.until("over", |driver| driver.control("Next round").is_some());
        driver.check("duel-result");
    }
}
