//! The simulation against a plain replay, with no window.

mod model;
mod random;

use lifesoup_engine::{
    Engine, ReferenceEngine,
    gpu::Variants,
    testing::{SMALL, cells, region_edits},
};
use lifesoup_gpu::testing::{Deadline, gpu, open};
use lifesoup_life::{
    Cell, Grid, Pattern, Point, Rule, Size, Soup, Weather,
    testing::{life, named, scene, seeded, size, soup},
};

use self::model::Model;
use super::*;
use crate::timeline::Change;

/// A paused simulation with small tiles and a keyframe every `spacing` generations.
fn simulation(gpu: &Gpu, start: Setup, spacing: u64) -> Simulation {
    let mut simulation = Simulation::new(
        gpu,
        start,
        Pacer::new(Speed::Max, true),
        Options::full(TuningCache::default()),
    );
    simulation.world.move_to(gpu, Some(Variants::all_of(SMALL.variant())));
    simulation.world.keyframes.fixed_spacing = Some(spacing);
    simulation
}

fn contents(reading: Pending<Snapshot>) -> (Laws, u64, Pattern) {
    let Snapshot { laws, generation, cells, .. } = reading.wait().unwrap();
    (laws, generation, cells.read(Rect::EVERYTHING))
}

fn read(simulation: &mut Simulation) -> (Laws, u64, Pattern) {
    let reading = simulation.read(Rect::EVERYTHING);
    simulation.work_until(Simulation::is_at_rest).unwrap();
    contents(reading)
}

fn stamp(name: &str, x: i64, y: i64) -> Command {
    Command::Edit { cells: named(name).moved(x, y).cells().collect(), continues: false }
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
fn what_is_drawn_after_an_undo_in_mid_stroke_is_undone_by_itself() {
    let mut simulation = simulation(gpu(), life(Grid::Infinite, named("block")), u64::MAX);
    simulation.send(Command::BeginStroke { cells: vec![Point::new(9, 0)], state: 1 });
    simulation.send(Command::Undo);
    simulation.send(Command::ContinueStroke(vec![Point::new(10, 0)]));
    assert_eq!(read(&mut simulation).2.population(), 5);
    simulation.send(Command::Undo);
    assert_eq!(read(&mut simulation).2, named("block"));
}

#[test]
fn large_worlds_before_the_last_are_let_go() {
    // Each cell has a block of its own, so that the pattern takes 40 MB.
    let cells = (0..80_000).map(|n| Cell { at: Point::new(n % 400 * 64, n / 400 * 64), state: 1 });
    let large = Arc::new(Pattern::of(cells));
    let start =
        |cells| Setup::new(Rule::LIFE, Grid::Infinite, lifesoup_life::Start::Pattern(cells));
    let (mut timeline, mut at) = timeline::Timeline::new(start(Arc::clone(&large)));
    for owners in [2, 1, 1] {
        at = timeline.push(at, Change::Start(start(named("block").into())));
        assert_eq!(Arc::strong_count(&large), owners);
    }
    let undos = std::iter::successors(timeline.undo(at), |&at| timeline.undo(at));
    assert_eq!(undos.count(), 2);
}

#[test]
fn a_read_with_a_limit_stops_before_it_has_copied_everything() {
    let start = soup("Life", Grid::Wrap(size(2000, 2000)), 0.5);
    let mut simulation = simulation(gpu(), start, u64::MAX);
    let population = read(&mut simulation).2.population();
    let within = simulation.read_at_most(Rect::EVERYTHING.into(), population);
    let beyond = simulation.read_at_most(Rect::EVERYTHING.into(), 1000);
    let mut share = 0.0;
    while simulation.has_commands() {
        let mut encoder = gpu().encoder();
        simulation.record(&mut encoder, 0.0, Budget::default()).unwrap();
        gpu().submit(encoder).and_then(|()| gpu().wait()).unwrap();
        share = simulation.activity().map_or(share, |activity| activity.share);
    }
    assert!(within.wait().is_ok() && beyond.wait().is_err() && share < 0.5, "{share}");
    assert!(matches!(simulation.take_events()[..], [Event::Failed(Error::TooLarge(_))]));
}

#[test]
fn a_read_behind_a_replay_that_fails_is_not_waited_for() {
    let mut simulation = simulation(gpu(), life(Grid::Infinite, named("block")), u64::MAX);
    simulation.work_until(Simulation::is_at_rest).unwrap();
    // As if memory had run out on the way back to a large world.
    let World { timeline, goal, at, .. } = &mut simulation.world;
    let too_large = life(Grid::Wrap(size(1 << 30, 1 << 30)), named("block"));
    (*goal, *at) = (timeline.push(*goal, Change::Start(too_large)), None);
    let save = simulation.read(Rect::EVERYTHING);
    assert!(simulation.work_until(|simulation| !simulation.has_commands()).is_err());
    assert!(!simulation.has_commands() && save.wait().is_err());
    assert!(simulation.work_until(Simulation::is_at_rest).is_err());
}

#[test]
fn a_keyframe_beyond_the_budget_is_not_begun() {
    let mut simulation = simulation(gpu(), life(Grid::Infinite, named("block")), u64::MAX);
    simulation.work_until(Simulation::is_at_rest).unwrap();
    let engine = simulation.engine().unwrap();
    assert!(!Keyframes::new(engine.bytes() - 1).begin(engine, 1));
    assert!(Keyframes::new(engine.bytes()).begin(engine, 1));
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
    simulation.world.move_to(&gpu().cramped(), Some(Variants::all_of(SMALL.variant())));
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
    let mut simulation = simulation(gpu(), setup.clone(), 8);
    simulation.send(Command::Step(13));
    let receiver = simulation.read(Rect::EVERYTHING);
    simulation.send(Command::Step(100));
    simulation.work_until(Simulation::is_at_rest).unwrap();
    let (still, mut reference) = (receiver.wait().unwrap(), ReferenceEngine::new(&setup).unwrap());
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
        let deadline = lifesoup_gpu::testing::Deadline::start();
        while simulation.vitals().period().is_none() {
            deadline.check("the period was found");
            let mut encoder = gpu().encoder();
            simulation.record(&mut encoder, 0.02, Budget::NO_DISPLAY).unwrap();
            gpu().submit(encoder).unwrap();
        }
        assert_eq!(simulation.vitals().period(), Some(period));
    }
}

#[test]
fn objects_are_counted_as_the_commands_so_far_leave_them() {
    let mut simulation = simulation(gpu(), life(Grid::Infinite, named("r-pentomino")), u64::MAX);
    simulation.send(Command::GoTo(1203));
    simulation.send(stamp("pulsar", 900, 0));
    let finds = simulation.count_objects(Rect::EVERYTHING);
    simulation.send(Command::Step(1));
    simulation.work_until(Simulation::is_at_rest).unwrap();
    simulation.work_until(|_| finds.has_arrived()).unwrap();
    let finds = &finds.wait().unwrap();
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
