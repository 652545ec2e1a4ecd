//! The kernels against the reference.

use fastrand::Rng;
use lifesoup_life::{
    Cell, Grid, Pattern, Point, Rule, Setup, Soup,
    ranged::{Counts, Neighbourhood, Outline, Ranged, Tiles},
};

use super::Method;
use crate::{Engine, ReferenceEngine, gpu::GpuEngine, reference::next_ranged_state, testing::*};

/// A rule under which a miscount of one shows in many cells: its intervals lie around the counts
/// that a soup of density 0.5 has.
fn touchy(range: u32, neighbourhood: Neighbourhood, states: u16) -> Rule {
    let (birth, survival) = Default::default();
    let mut rule = Ranged { range, states, neighbourhood, birth, survival };
    let weights = || rule.neighbours().map(|it| f64::from(it.weight));
    let (mean, spread) =
        (weights().sum::<f64>() / 2.0, weights().map(|it| it * it).sum::<f64>().sqrt() / 2.0);
    let between = |low: f64, high: f64| {
        ((mean + low * spread) as i32).max(1)..=(mean + high * spread).ceil() as i32
    };
    (rule.birth, rule.survival) =
        (Counts::of([between(-0.9, 0.3)]), Counts::of([between(-2.0, -0.7), between(0.2, 1.1)]));
    rule.into_rule().unwrap()
}

fn outlined(range: u32, outline: Outline, states: u16) -> Rule {
    touchy(range, Neighbourhood::Outline(outline), states)
}

fn half_full(rule: Rule, grid: Grid) -> Setup {
    Setup::new(rule, grid, Soup::plain(grid.size().unwrap_or(size(40, 30)), 7, 0.5))
}

#[track_caller]
fn check(rule: Rule, grid: Grid) {
    println!("{rule} on the {grid}");
    let setup = half_full(rule, grid);
    assert_follows_reference(&mut on_gpu(&setup, SMALL), &setup, &[1, 2]);
}

/// For worlds that the reference would take minutes over: a step is compared at `samples` cells.
#[track_caller]
fn check_samples(engine: &mut GpuEngine, samples: usize) {
    let (rule, grid, before) = (engine.rule(), engine.grid(), cells(engine));
    let (rule, area, mut random) = (rule.ranged().unwrap(), grid.area(), Rng::with_seed(1));
    let states = Vec::from_iter(area.points().map(|at| before.state(at)));
    let state = |at| {
        grid.locate(at)
            .map_or(0, |at| states[((at.y - area.y) * area.width + at.x - area.x) as usize])
    };
    engine.step(1).unwrap();
    let (after, neighbours) = (cells(engine), Vec::from_iter(rule.neighbours()));
    let anywhere = (0..samples)
        .map(|_| area.first().moved(random.i64(0..area.width), random.i64(0..area.height)));
    let mut alive = 0;
    for at in anywhere.chain([area.first(), area.last()]) {
        assert_eq!(
            after.state(at),
            next_ranged_state(rule, &neighbours, at, state),
            "{rule} at {at:?}"
        );
        alive += usize::from(after.state(at) == 1);
    }
    assert!(alive > 0 && alive < samples, "{rule} gives {alive} of {samples}");
}

#[test]
fn every_outline_equals_the_reference_on_both_sides_of_its_change_of_method() {
    let grids = [Grid::Wrap(size(75, 67)), Grid::Dead(size(80, 68))];
    for (index, &(outline, ..)) in Outline::ALL.iter().enumerate() {
        let method = |range| Method::of(outlined(range, outline, 2).ranged().unwrap());
        let last = (1..40).find(|&range| method(range) != method(range + 1)).unwrap_or(3);
        for (side, range) in [last, last + 1].into_iter().enumerate() {
            check(
                outlined(range, outline, [2, 3, 2, 6][(index + side) % 4]),
                grids[(index + side) % 2],
            );
        }
    }
}

#[test]
fn each_halo_equals_the_reference_across_tiles_and_on_the_least_grid() {
    for (range, outline, states) in [
        (1, Outline::Square, 256),
        (8, Outline::Square, 2),
        (9, Outline::Disc, 2),
        (17, Outline::Square, 4),
    ] {
        let rule = outlined(range, outline, states);
        check(rule, Grid::Wrap(size(2 * range + 1, 2 * range)));
        check_samples(&mut on_gpu(&half_full(rule, Grid::Wrap(size(501, 523))), SMALL), 20_000);
    }
}

#[test]
fn custom_and_weighted_neighbourhoods_equal_the_reference() {
    let mut random = Rng::with_seed(2);
    for (range, tiles) in [(2, Tiles::Squares), (3, Tiles::Triangles), (7, Tiles::Hexagons)] {
        let count = (2 * range as usize + 1).pow(2);
        let cells = (0..count).map(|index| index != count / 2 && random.bool()).collect();
        check(touchy(range, Neighbourhood::Custom { cells, tiles }, 2), Grid::Wrap(size(260, 40)));
        let weights = (0..count).map(|_| random.i8(-30..=127)).collect();
        let states = if range == 3 { vec![] } else { vec![0, 1, 5, 2] };
        check(
            touchy(range, Neighbourhood::Weighted { weights, states, tiles }, 4),
            Grid::Dead(size(41, 270)),
        );
    }
}

#[test]
fn cells_grow_old_and_die_in_any_number_of_planes() {
    for states in [5, 16, 17, 255] {
        let rule = format!("R2,C{states},M1,S2..3,B3..3,NM").parse().unwrap();
        let setup = Setup::new(rule, Grid::Wrap(size(44, 36)), Soup::plain(size(44, 36), 1, 0.1));
        assert_follows_reference(&mut on_gpu(&setup, SMALL), &setup, &[states - 2, 1, 1, 1]);
    }
}

#[test]
fn a_rule_of_many_intervals_equals_the_reference() {
    let odd = Vec::from_iter((0..60).map(|it| (2 * it + 1).to_string())).join(",");
    check(format!("R5,C2,S{odd},B{odd}").parse().unwrap(), Grid::Wrap(size(250, 60)));
}

#[test]
fn screens_and_the_longest_ranges_equal_the_reference() {
    for (rule, grid, samples) in [
        (outlined(5, Outline::Square, 2), Grid::Wrap(size(1920, 1080)), 100_000),
        (outlined(10, Outline::Disc, 3), Grid::Dead(size(1366, 768)), 30_000),
        (outlined(105, Outline::Square, 2), Grid::Wrap(size(1280, 720)), 300),
        (outlined(33, Outline::Square, 2), Grid::Dead(size(1920, 1080)), 3000),
        (outlined(17, Outline::Diamond, 2), Grid::Wrap(size(1920, 1080)), 20_000),
        (outlined(129, Outline::Diamond, 40), Grid::Dead(size(1366, 768)), 600),
        (outlined(500, Outline::Diamond, 2), Grid::Wrap(size(1003, 1001)), 60),
        (outlined(241, Outline::Plus, 2), Grid::Wrap(size(483, 521)), 3000),
        (outlined(500, Outline::Square, 3), Grid::Wrap(size(1001, 1000)), 40),
    ] {
        check_samples(&mut on_gpu(&half_full(rule, grid), SMALL), samples);
    }
}

#[test]
fn the_plane_grows_as_fast_as_light_and_what_has_set_wakes_again() {
    let setup = Setup::new("R30,C2,S,B1,N+".parse().unwrap(), Grid::Infinite, named("glider"));
    assert_follows_reference(&mut on_gpu(&setup, SMALL), &setup, &[1, 1]);
    // A lone cell gives birth to its neighbourhood, here two tiles away.
    let (rule, lone): (Rule, _) =
        ("R300,C2,S,B1".parse().unwrap(), Pattern::of([Cell { at: Point::default(), state: 1 }]));
    let mut engine = on_gpu(&Setup::new(rule, Grid::Infinite, lone), SMALL);
    engine.step(1).unwrap();
    assert_eq!(engine.census().unwrap().population, 601 * 601 - 1);
    // Majority sets, and then an edit at the border of a tile moves its neighbour.
    for rule in ["R2,C2,S12-24,B13-24", "R2,C2,S41-81,B41-81,NG"] {
        let setup = half_full(rule.parse().unwrap(), Grid::Wrap(size(490, 24)));
        let (mut engine, mut reference) =
            (on_gpu(&setup, SMALL), ReferenceEngine::new(&setup).unwrap());
        assert_follows(&mut engine, &mut reference, &[70]);
        let bar = (-245..245).flat_map(|x| [3, 4].map(|y| Point::new(x, y + x % 7)));
        engine.edit(&Vec::from_iter(bar.map(|at| Cell { at, state: 1 }))).unwrap();
        let edited =
            Setup { generation: 70, ..Setup::new(setup.rule, setup.grid, cells(&mut engine)) };
        assert_follows_reference(&mut engine, &edited, &[12]);
    }
}

#[test]
fn a_bug_crosses_tiles_that_sleep() {
    let bosco: Rule = "Bosco".parse().unwrap();
    let mut engine =
        on_gpu(&Setup::new(bosco, Grid::Infinite, Soup::plain(size(90, 90), 4, 0.45)), SMALL);
    let mut reference =
        ReferenceEngine::new(&Setup::new(bosco, Grid::Infinite, cells(&mut engine))).unwrap();
    assert_follows(&mut engine, &mut reference, &[150]);
    assert_ne!(cells(&mut engine), Pattern::default());
}

#[test]
fn weather_with_large_drops_equals_the_reference() {
    let grid = size(264, 136);
    let setup = Setup::with_weather(
        "R2,C0,M1,S7..10,B7..8,NM".parse().unwrap(),
        Grid::Wrap(grid),
        Soup::plain(grid, 3, 0.5),
    );
    assert_follows_reference(&mut on_gpu(&setup, SMALL), &setup, &[70, 130]);
}
