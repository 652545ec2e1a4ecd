//! Sleeping tiles must wake for whatever could change them.

use lifesoup_life::Cell;

use super::*;

/// Still lifes and blinkers all over a grid of several tiles.
fn ash(grid: Grid) -> Setup {
    let places = (0..16).map(|i| {
        (["block", "blinker", "beehive"][i as usize % 3], i % 4 * 83 - 150, i / 4 * 71 - 120)
    });
    life(grid, scene(&places.collect::<Vec<_>>()))
}

/// The CPU engine skips nothing, and is itself checked against the reference.
fn assert_follows_cpu(engine: &mut GpuEngine, steps: &[u64]) {
    let setup = Setup {
        generation: engine.generation(),
        ..Setup::new(engine.rule(), engine.grid(), cells(engine))
    };
    assert_follows(engine, &mut CpuEngine::new(&setup).unwrap(), steps);
}

#[test]
fn ships_wake_the_tiles_that_they_enter_from_every_side() {
    let turns: [fn(Point) -> Point; 4] =
        [|p| p, |p| Point::new(-p.y, p.x), |p| Point::new(-p.x, -p.y), |p| Point::new(p.y, -p.x)];
    for grid in [Grid::Wrap(size(450, 391)), Grid::Dead(size(481, 520)), Grid::Infinite] {
        for (turn, ship) in turns.into_iter().flat_map(|turn| [(turn, "glider"), (turn, "lwss")]) {
            let cells =
                scene(&[(ship, 3, 17), ("block", 140, 152), ("blinker", -100, 60)]).mapped(turn);
            assert_follows_cpu(&mut on_gpu(&life(grid, cells), SMALL), &[400, 1200]);
        }
    }
}

#[test]
fn a_signal_at_the_speed_of_light_is_not_outrun() {
    let ship = Pattern::of(
        [(0, 0), (0, 1), (1, -1), (1, 2)].map(|(x, y)| Cell { at: Point::new(x, y), state: 1 }),
    );
    for grid in [Grid::Wrap(size(601, 520)), Grid::Infinite] {
        for cells in [ship.clone(), ship.mapped(|p| Point::new(p.y, -p.x))] {
            let setup = Setup::new("Seeds".parse().unwrap(), grid, cells);
            // The second gives the plane a wide margin.
            for many_tiles in [32, 2048] {
                assert_follows_cpu(
                    &mut on_gpu(&setup, Tuning { many_tiles, ..SMALL }),
                    &[333, 900],
                );
            }
        }
    }
}

#[test]
fn step_counts_need_not_be_multiples_of_the_depth() {
    for grid in [Grid::Wrap(size(400, 400)), Grid::Infinite] {
        assert_follows_cpu(&mut on_gpu(&ash(grid), hardware()), &[96, 1, 96, 7, 1, 40, 9, 64, 3]);
    }
}

#[test]
fn a_soup_stays_right_while_it_falls_asleep() {
    assert_follows_cpu(
        &mut on_gpu(&soup("Life", Grid::Wrap(size(700, 600)), 0.5), hardware()),
        &[3000, 5001, 3000],
    );
}

#[test]
fn passes_may_change_their_length_as_ash_comes_and_goes() {
    let mut engine = on_gpu(&soup("Life", Grid::Dead(size(701, 603)), 0.5), SMALL);
    assert_follows_cpu(&mut engine, &[4000, 3001]);
    assert_eq!(engine.depth(), 6);
    let fresh = soup("Life", Grid::Dead(size(701, 500)), 0.4);
    engine.edit(&cells(&mut on_gpu(&fresh, SMALL)).cells().collect::<Vec<_>>()).unwrap();
    assert_follows_cpu(&mut engine, &[550, 300, 9]);
    assert_eq!(engine.depth(), 8);
}

#[test]
fn the_margin_narrows_as_a_pattern_outgrows_it() {
    let setup = Setup::new("B1/S1".parse().unwrap(), Grid::Infinite, named("r-pentomino"));
    assert_follows_cpu(&mut on_gpu(&setup, Tuning { many_tiles: 400, ..SMALL }), &[500, 100]);
}

#[test]
fn edits_wake_sleeping_tiles() {
    for grid in [Grid::Wrap(size(400, 400)), Grid::Infinite] {
        let mut engine = on_gpu(&ash(grid), SMALL);
        engine.step(200).unwrap();
        let before = cells(&mut engine);
        let edit: Vec<_> = scene(&[("acorn", 10, -3), ("glider", 9000, 199)]).cells().collect();
        engine.edit(&edit).unwrap();
        assert_eq!(cells(&mut engine).population(), before.population() + 12);
        assert_follows_cpu(&mut engine, &[600]);
    }
}

#[test]
fn a_new_rule_wakes_sleeping_tiles() {
    for grid in [Grid::Wrap(size(400, 400)), Grid::Infinite] {
        let mut engine = on_gpu(&ash(grid), SMALL);
        engine.step(200).unwrap();
        engine.catch_up().unwrap();
        engine.set_laws("Seeds".parse().unwrap(), None).unwrap();
        assert_follows_cpu(&mut engine, &[150]);
    }
}
