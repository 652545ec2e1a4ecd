//! The simulation against a plain replay, with no window.

use std::sync::mpsc;

use proptest::{prelude::*, sample::select};

use super::*;
use crate::{
    engine::{
        Engine, ReferenceEngine,
        gpu::Shapes,
        tests::{
            SMALL, cells, gpu, life, named, open,
            regions::{edited, region_edits},
            scene, seeded, size, soup,
        },
    },
    life::{Grid, Pattern, Rule, Soup, Weather},
};

/// A paused simulation with small tiles and a keyframe every so many generations.
fn simulation(gpu: &Gpu, start: Setup, spacing: u64) -> Simulation {
    let mut simulation = Simulation::new(
        gpu,
        start,
        Pacer::new(Speed::Max, true),
        Options::full(Winners::default()),
    );
    simulation.world.move_to(gpu, Some(Shapes::all_of(SMALL.shape)));
    simulation.world.keyframes.fixed_spacing = Some(spacing);
    simulation
}

fn read(simulation: &mut Simulation) -> (Laws, u64, Pattern) {
    let (sender, receiver) = mpsc::channel();
    simulation.send(Command::Read(Rect::EVERYTHING, sender));
    simulation.work_until(Simulation::is_at_rest).unwrap();
    let Still { laws, generation, cells, .. } = receiver.recv().unwrap();
    (laws, generation, cells.read(Rect::EVERYTHING))
}

fn stamp(name: &str, x: i64, y: i64) -> Command {
    Command::Edit { cells: named(name).moved(x, y).cells().collect(), continues: false }
}

/// What the commands mean, with no cleverness: every question is answered by replaying all of the
/// run on the reference engine.
struct Model {
    /// Each with the generation at which it was made.
    done: Vec<(u64, Command)>,
    /// Those that the present generation has not come to, and after them those that were undone.
    ahead: VecDeque<(u64, Command)>,
    live_ahead: usize,
    generation: u64,
}

impl Model {
    fn new(start: Setup) -> Self {
        let generation = start.generation;
        Self {
            done: vec![(0, Command::Start(start))],
            ahead: VecDeque::new(),
            live_ahead: 0,
            generation,
        }
    }

    fn run(&self) -> (&Setup, &[(u64, Command)]) {
        let start = |(index, (_, command)): (usize, &'_ (u64, Command))| {
            matches!(command, Command::Start(_)).then_some(index)
        };
        let index = self.done.iter().enumerate().rev().find_map(start).unwrap();
        let Command::Start(setup) = &self.done[index].1 else { unreachable!() };
        (setup, &self.done[index + 1..])
    }

    fn go_to(&mut self, generation: u64) {
        self.generation = generation.max(self.run().0.generation);
        while self.run().1.last().is_some_and(|(at, _)| *at > self.generation) {
            self.ahead.push_front(self.done.pop().unwrap());
            self.live_ahead += 1;
        }
        while self.live_ahead > 0 && self.ahead[0].0 <= self.generation {
            self.done.push(self.ahead.pop_front().unwrap());
            self.live_ahead -= 1;
        }
    }

    /// Says whether there was anything to do.
    fn apply(&mut self, command: Command) -> bool {
        match command {
            Command::GoTo(generation) => self.go_to(generation),
            Command::Step(steps) => self.go_to(self.generation.saturating_add_signed(steps)),
            Command::Undo if self.done.len() == 1 => return false,
            Command::Undo => {
                self.ahead.push_front(self.done.pop().unwrap());
                (self.generation, self.live_ahead) = (self.ahead[0].0, 0);
            }
            Command::SetWeather(_) if self.state().0.grid == Grid::Infinite => return false,
            Command::EditRegion(edit) if edit.check(self.state().0.grid).is_err() => return false,
            Command::Redo => {
                let Some((at, command)) = self.ahead.pop_front() else { return false };
                self.generation =
                    if let Command::Start(setup) = &command { setup.generation } else { at };
                self.live_ahead = self.live_ahead.saturating_sub(1);
                self.done.push((at, command));
            }
            change => {
                let at = self.generation;
                if let Command::Start(setup) = &change {
                    self.generation = setup.generation;
                }
                (self.ahead, self.live_ahead) = Default::default();
                self.done.push((at, change));
            }
        }
        true
    }

    fn state(&self) -> (Laws, u64, Pattern) {
        let run_to = |setup: &Setup, generation: u64| {
            let mut engine = ReferenceEngine::new(setup).unwrap();
            engine.step(generation - setup.generation).unwrap();
            cells(&mut engine)
        };
        let (mut setup, changes) = (self.run().0.clone(), self.run().1);
        for (at, change) in changes {
            let (mut cells, Setup { mut rule, mut grid, mut weather, .. }) =
                (run_to(&setup, *at), setup);
            match change {
                Command::Edit { cells: edit, .. } => {
                    edit.iter().for_each(|cell| {
                        grid.locate(cell.at).map_or((), |at| cells.put(at, cell.state))
                    });
                }
                Command::EditRegion(edit) => cells = edited(&cells, *edit, grid, &rule),
                Command::SetRule(new) => rule = *new,
                Command::SetGrid(new) => (grid, weather) = (*new, new.size().and(weather)),
                Command::SetWeather(new) => weather = *new,
                _ => unreachable!(),
            }
            let stays = |cell: &Cell| {
                grid.area().contains(cell.at) && u16::from(cell.state) < rule.states()
            };
            setup = Setup {
                generation: *at,
                weather,
                ..Setup::new(rule, grid, Pattern::of(cells.cells().filter(stays)))
            };
        }
        (
            Laws { rule: setup.rule, grid: setup.grid, weather: setup.weather },
            self.generation,
            run_to(&setup, self.generation),
        )
    }
}

fn commands() -> impl Strategy<Value = Command> {
    let grids =
        || select(vec![Grid::Wrap(size(120, 56)), Grid::Dead(size(116, 50)), Grid::Infinite]);
    let cell = (-70..70i64, -30..30i64, 0..2u8)
        .prop_map(|(x, y, state)| Cell { at: Point::new(x, y), state });
    let start = (grids(), 0..9u64, 0..30u64).prop_map(|(grid, seed, generation)| {
        Command::Start(Setup {
            generation,
            ..Setup::new(Rule::LIFE, grid, Soup::plain(size(30, 20), seed, 0.4))
        })
    });
    prop_oneof![
        4 => (-20..40i64).prop_map(Command::Step),
        2 => (0..170u64).prop_map(Command::GoTo),
        3 => Just(Command::Undo),
        2 => Just(Command::Redo),
        2 => prop::collection::vec(cell, 1..200).prop_map(|cells| Command::Edit { cells: cells.into(), continues: false }),
        2 => (-70..70i64, -30..30i64).prop_map(|(x, y)| stamp("acorn", x, y)),
        2 => select(vec!["B3/S23", "B36/S23", "23/3/3", "23/3/5"]).prop_map(|rule| Command::SetRule(rule.parse().unwrap())),
        1 => grids().prop_map(Command::SetGrid),
        2 => prop::option::weighted(0.8, 0..9u64).prop_map(|seed| Command::SetWeather(seed.map(|seed| Weather { seed, density: 0.4 }))),
        1 => start,
        4 => region_edits(60).prop_map(Command::EditRegion),
    ]
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_commands_give_what_a_plain_replay_gives(
        // Each with whether to look before the next is sent.
        commands in prop::collection::vec((commands(), prop::bool::weighted(0.4)), 10..30),
        spacing in select(vec![5, 40, u64::MAX]),
        is_cramped: bool,
    ) {
        let start = soup("Life", Grid::Wrap(size(120, 56)), 0.3);
        let gpu = if is_cramped { gpu().cramped() } else { gpu().clone() };
        let (mut simulation, mut model) = (simulation(&gpu, start.clone(), spacing), Model::new(start));
        for (command, looks) in commands {
            if model.apply(command.clone()) {
                simulation.send(command);
            }
            if looks {
                prop_assert_eq!(read(&mut simulation), model.state());
            }
        }
        prop_assert_eq!(read(&mut simulation), model.state());
        simulation.work_until(Simulation::is_idle).unwrap();
        prop_assert_eq!(simulation.vitals().census.unwrap().population, model.state().2.population());
    }
}

impl std::fmt::Debug for Command {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::GoTo(generation) => write!(f, "GoTo({generation})"),
            Self::Step(steps) => write!(f, "Step({steps})"),
            Self::SetRule(rule) => write!(f, "SetRule({rule})"),
            Self::EditRegion(edit) => write!(f, "{edit:?}"),
            Self::SetGrid(grid) => write!(f, "SetGrid({grid})"),
            other => write!(f, "{:?}", std::mem::discriminant(other)),
        }
    }
}

#[test]
fn running_on_from_the_past_replays_what_was_done_there() {
    let mut simulation = simulation(gpu(), life(Grid::Infinite, named("r-pentomino")), 30);
    let changes =
        [Command::GoTo(50), stamp("acorn", 5, 5), Command::GoTo(90), stamp("glider", -9, 0)];
    changes.iter().for_each(|command| simulation.send(command.clone()));
    simulation.send(Command::GoTo(200));
    simulation.work_until(Simulation::is_at_rest).unwrap();
    simulation.send(Command::GoTo(10));
    simulation.work_until(Simulation::is_at_rest).unwrap();
    assert_eq!(simulation.run_so_far(), 0..=200);

    simulation.pacer = Pacer::new(Speed::PerSecond(1000.0), false);
    simulation.pacer.let_pass(0.12);
    simulation.work_until(|simulation| simulation.generation() > 100).unwrap();
    simulation.pacer.set_paused(true);
    let by_running = read(&mut simulation);
    let mut model = Model::new(life(Grid::Infinite, named("r-pentomino")));
    changes
        .into_iter()
        .chain([Command::GoTo(by_running.1)])
        .for_each(|command| _ = model.apply(command));
    assert_eq!(by_running, model.state());
}

#[test]
fn a_stroke_erases_if_it_begins_on_a_live_cell_and_is_undone_as_one() {
    let mut simulation = simulation(gpu(), life(Grid::Infinite, named("block")), u64::MAX);
    let row = |columns: std::ops::Range<i64>| columns.map(|x| Point::new(x, 0)).collect::<Vec<_>>();
    for (first, population) in [(-3, 9), (1, 6)] {
        simulation.send(Command::BeginStroke { cells: row(first..first + 1), state: 1 });
        simulation.send(Command::ContinueStroke(row(first + 1..4)));
        assert_eq!(read(&mut simulation).2.population(), population);
    }
    for (command, population) in [(Command::Undo, 9), (Command::Undo, 4), (Command::Redo, 9)] {
        simulation.send(command);
        assert_eq!(read(&mut simulation).2.population(), population);
    }
}

#[test]
fn a_restart_keeps_the_first_drawing_and_the_present_rule() {
    let mut simulation = simulation(gpu(), life(Grid::Wrap(size(99, 99)), named("block")), 8);
    simulation.send(stamp("pulsar", 9, 9));
    let (_, _, first) = read(&mut simulation);
    let rule = "B36/S23".parse().unwrap();
    [Command::Step(30), stamp("acorn", -20, 0), Command::SetRule(rule), Command::Restart]
        .into_iter()
        .for_each(|command| simulation.send(command));
    let (laws, generation, cells) = read(&mut simulation);
    assert_eq!((laws.rule, generation, cells), (rule, 0, first));
}

#[test]
fn a_command_that_fails_or_is_cancelled_leaves_the_world_and_its_history() {
    let mut simulation = simulation(gpu(), soup("Life", Grid::Wrap(size(200, 200)), 0.4), u64::MAX);
    [Command::Step(5), stamp("acorn", 0, 0)]
        .into_iter()
        .for_each(|command| simulation.send(command));
    let edited = read(&mut simulation);
    simulation.send(Command::Undo);
    let before = read(&mut simulation);

    simulation.send(Command::SetGrid(Grid::Wrap(size(1 << 30, 1 << 30))));
    assert!(matches!(simulation.work_until(Simulation::is_at_rest), Err(Error::TooLarge(_))));
    assert_eq!(read(&mut simulation), before);

    // On a cramped GPU, seeding takes many frames, and spoils the engine meanwhile.
    simulation.world.move_to(&gpu().cramped(), Some(Shapes::all_of(SMALL.shape)));
    simulation.work_until(Simulation::is_at_rest).unwrap();
    simulation.send(Command::Start(soup("Life", Grid::Wrap(size(200, 200)), 0.1)));
    simulation.work_until(|simulation| simulation.world.at.is_none()).unwrap();
    simulation.cancel();
    assert_eq!(read(&mut simulation), before);
    simulation.send(Command::Redo);
    assert_eq!(read(&mut simulation), edited);
}

#[test]
fn a_read_is_of_the_generation_at_which_it_was_asked_for() {
    let setup = soup("Life", Grid::Wrap(size(200, 200)), 0.4);
    let (mut simulation, (sender, receiver)) =
        (simulation(gpu(), setup.clone(), 8), mpsc::channel());
    [Command::Step(13), Command::Read(Rect::EVERYTHING, sender), Command::Step(100)]
        .into_iter()
        .for_each(|command| simulation.send(command));
    simulation.work_until(Simulation::is_at_rest).unwrap();
    let (still, mut reference) = (receiver.recv().unwrap(), ReferenceEngine::new(&setup).unwrap());
    reference.step(13).unwrap();
    assert_eq!((still.generation, still.cells.read(Rect::EVERYTHING)), (13, cells(&mut reference)));
    assert_eq!(still.cells.bounds(Rect::EVERYTHING), reference.census().unwrap().bounds);
}

#[test]
fn keyframes_stay_within_their_budget_and_shorten_the_way_back() {
    let mut simulation = simulation(gpu(), soup("Life", Grid::Wrap(size(200, 200)), 0.4), 16);
    simulation.work_until(Simulation::is_at_rest).unwrap();
    let budget = 5 * simulation.engine().unwrap().bytes();
    simulation.world.keyframes = Keyframes::new(budget);
    simulation.world.keyframes.fixed_spacing = Some(16);
    for _ in 0..40 {
        simulation.send(Command::Step(24));
        simulation.work_until(Simulation::is_idle).unwrap();
        assert!(simulation.world.keyframes.bytes() <= budget);
    }
    let World { keyframes, timeline, goal, .. } = &simulation.world;
    let replay = |generation| keyframes.replay_length(timeline, Position { generation, ..*goal });
    assert!(replay(959) < 100 && replay(700) < 500, "{} and {}", replay(959), replay(700));
}

#[test]
fn nothing_is_lost_with_the_device() {
    for spacing in [10, u64::MAX] {
        let doomed = open(wgpu::Backends::PRIMARY);
        let mut simulation =
            simulation(&doomed, soup("Life", Grid::Wrap(size(200, 200)), 0.4), spacing);
        [Command::Step(30), stamp("acorn", 0, 0), Command::Step(33)]
            .into_iter()
            .for_each(|command| simulation.send(command));
        let expected = read(&mut simulation);
        doomed.device.destroy();
        simulation.send(Command::Step(1));
        assert!(matches!(simulation.work_until(Simulation::is_idle), Err(Error::DeviceLost(_))));
        simulation.recover(gpu());
        simulation.send(Command::Step(-1));
        assert_eq!(read(&mut simulation), expected);
    }
}

#[test]
fn the_share_of_skipped_cells_is_known_while_it_runs() {
    let skipped = |start: Setup| {
        let mut simulation = simulation(gpu(), start, u64::MAX);
        simulation.pacer = Pacer::new(Speed::Max, false);
        simulation.pacer.let_pass(1.0);
        let has_sampled = |it: &Simulation| it.generation() > 64 && it.vitals().graph.len() > 3;
        simulation.work_until(has_sampled).unwrap();
        simulation.vitals().skipped_share
    };
    let grid = Grid::Wrap(size(600, 600));
    assert!(skipped(life(grid, named("glider"))) > 0.8);
    let seeds = Setup::new("B2/S".parse().unwrap(), grid, Soup::plain(size(600, 600), 1, 0.2));
    assert_eq!(skipped(seeds), 0.0);
}

#[test]
fn the_period_of_a_world_that_repeats_is_found_at_any_speed() {
    let oscillators = scene(&[("blinker", -20, 0), ("pentadecathlon", 5, 5)]);
    for (cells, period) in [(named("block"), 1), (oscillators, 30), (named("glider"), 256)] {
        let mut simulation = simulation(gpu(), life(Grid::Wrap(size(64, 64)), cells), u64::MAX);
        simulation.pacer = Pacer::new(Speed::Max, false);
        simulation.pacer.let_pass(1.0);
        simulation.work_until(|simulation| simulation.vitals().period().is_some()).unwrap();
        assert_eq!(simulation.vitals().period(), Some(period));
    }
}

#[test]
fn objects_are_counted_as_the_commands_so_far_leave_them() {
    let mut simulation = simulation(gpu(), life(Grid::Infinite, named("r-pentomino")), u64::MAX);
    let commands = [
        Command::GoTo(1203),
        stamp("pulsar", 900, 0),
        Command::CountObjects(Rect::EVERYTHING),
        Command::Step(1),
    ];
    commands.into_iter().for_each(|command| simulation.send(command));
    simulation.work_until(Simulation::is_at_rest).unwrap();
    let [Event::Found(finds)] = &simulation.take_events()[..] else { panic!("there is no census") };
    assert_eq!(
        (finds.generation, finds.objects(), finds.tallies[0].kind.label()),
        (1203, 26, "pulsar")
    );
    assert!(!simulation.still_has(finds), "the gliders have moved on");
}

#[test]
fn dying_cells_outlast_a_change_in_the_number_of_states() {
    let mut simulation =
        simulation(gpu(), soup("345/2/4", Grid::Wrap(size(60, 60)), 0.3), u64::MAX);
    simulation.send(Command::Step(9));
    let (_, _, before) = read(&mut simulation);
    assert_eq!(before.highest_state(), 3);
    simulation.send(Command::SetRule("345/2/5".parse().unwrap()));
    assert_eq!(read(&mut simulation).2, before);
}
