//! Random edits, jumps, saves, quits and kills: no edit may be lost.

use lifesoup_formats::Document;

use super::{
    editing::{Desk, read},
    *,
};

type World = (u64, Pattern);

fn world_of(document: Document) -> World {
    (document.generation, document.cells)
}

impl Desk {
    /// By way of the clipboard, which leaves the journals alone.
    fn world(&mut self) -> World {
        self.driver.settle();
        let title = self.driver.mode.title();
        let generation = title.split("generation ").nth(1).unwrap().split(',').next().unwrap();
        self.driver.press("ctrl+k ctrl+c");
        let text = self.driver.answer_copy(true);
        (
            generation.parse().unwrap(),
            lifesoup_formats::read(text.as_bytes(), "", None).unwrap().cells,
        )
    }

    fn edit_at_random(&mut self, random: &mut fastrand::Rng) {
        let mut place = || [random.i32(-12..12), random.i32(-12..12)];
        let (from, to) = (place(), place());
        if random.bool() {
            return self.driver.drag(MouseButton::Right, from, to);
        }
        self.driver.select(from, [from[0] + 5, from[1] + 3]);
        self.driver.press(
            random.choice(["delete", "ctrl+5", "> ctrl+left x", "ctrl+down delete"]).unwrap(),
        );
    }

    /// Each world that some journal or save gives, just after an edit.
    fn recoverable(&self) -> Vec<World> {
        let saves = lifesoup_formats::pattern_files_in(self.folder.path());
        let mut worlds = Vec::from_iter(saves.iter().map(|file| world_of(read(file))));
        for journal in self.journals() {
            let run = recovery::read(&journal, true).unwrap().run;
            worlds.extend(worlds_after_each_change(&run));
        }
        worlds
    }
}

/// By the reference engine.
fn worlds_after_each_change(run: &lifesoup_simulation::Run) -> Vec<World> {
    use lifesoup_engine::{Engine, ReferenceEngine};
    use lifesoup_simulation::Change;
    let mut setup = run.start.clone();
    let after = |dated: &lifesoup_simulation::DatedChange| {
        let mut engine = ReferenceEngine::new(&setup).unwrap();
        engine.step(dated.generation - setup.generation).unwrap();
        let mut cells = engine.read(lifesoup_life::Rect::EVERYTHING).unwrap();
        match &dated.change {
            Change::Edit { cells: drawn, .. } => {
                drawn.iter().for_each(|it| cells.put(setup.grid.locate(it.at).unwrap(), it.state))
            }
            Change::Region(edit) => cells = edit.applied_to(&cells, setup.grid, &setup.rule),
            other => panic!("nobody has made {other:?}"),
        }
        setup = Setup {
            generation: dated.generation,
            ..Setup::new(setup.rule, setup.grid, cells.clone())
        };
        (dated.generation, cells)
    };
    run.changes.iter().map(after).collect()
}

#[test]
fn the_last_edit_of_each_generation_can_always_be_had_back() {
    let mut random = fastrand::Rng::with_seed(33);
    let start = soup("Life", Grid::Wrap(size(96, 96)), 0.4);
    let mut desk = Desk::in_folder(tempfile::tempdir().unwrap(), start.clone());
    // The world after the last edit of each generation that has been left.
    let (mut drawings, mut latest) = (Vec::<World>::new(), None);
    for turn in 0..70 {
        match random.u8(..10) {
            0..5 => {
                desk.edit_at_random(&mut random);
                latest = Some(desk.world());
                continue;
            }
            5 | 6 => desk.driver.go_to(random.u64(..40)),
            7 => desk.choose("ctrl+shift+s", &format!("{turn}.rle")),
            ending => {
                if ending == 8 {
                    // It is still under way as the window closes.
                    desk.edit_at_random(&mut random);
                    desk.driver.mode.finish().unwrap();
                    latest = Some(desk.world());
                }
                drop(desk.driver);
                desk = Desk::in_folder(desk.folder, start.clone());
                if desk.driver.says("was kept") {
                    desk.driver.click("Open it");
                    let taken_up = desk.world();
                    assert!(desk.recoverable().contains(&taken_up), "turn {turn}");
                    desk.driver.press("1 ] ]");
                }
            }
        }
        desk.driver.settle();
        drawings.extend(latest.take());
        let recoverable = desk.recoverable();
        // A save of the same generation after more edits is the user's last word on it.
        let saves = lifesoup_formats::pattern_files_in(desk.folder.path());
        let is_superseded =
            |world: &World| saves.iter().any(|file| read(file).generation == world.0);
        drawings.retain(|world| recoverable.contains(world) || !is_superseded(world));
        assert!(drawings.iter().all(|world| recoverable.contains(world)), "turn {turn}");
    }
    assert!(drawings.len() > 10);
}
