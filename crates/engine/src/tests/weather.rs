//! Weather is the same on every engine, however the generations are asked for.

use proptest::{prelude::*, sample::select};

use super::*;
use lifesoup_life::{CYCLE, Edges, Weather};

fn stormy(rule: &str, grid: Grid, seed: u64) -> Setup {
    Setup::with_weather(rule.parse().unwrap(), grid, Soup::plain(grid.size().unwrap(), seed, 0.5))
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn every_engine_equals_the_reference(
        rule in select(vec!["Life", "Life", "Life", "Immigration", "345/2/4", "B0123478/S01234678"]),
        sides in (prop_oneof![1..20u32, 200..420u32], 1..340u32),
        edges in select(vec![Edges::Wrap, Edges::Dead]),
        seed: u64,
        generation in prop_oneof![Just(0), 0..100_000u64, (1u64 << 59)..(1 << 59) + 999],
        is_cramped: bool,
        steps in prop::collection::vec(0..60u64, 2..4),
    ) {
        let setup = Setup { generation, ..stormy(rule, edges.around(size(sides.0, sides.1)), seed) };
        let tuning = if rule == "Life" && seed % 2 == 0 { hardware() } else { SMALL };
        let gpu = if is_cramped { gpu().cramped() } else { gpu().clone() };
        let mut engines = every_engine(&setup);
        let mut reference = engines.pop().unwrap();
        engines[0] = Box::new(on(&gpu, &setup, tuning));
        for generations in [0].into_iter().chain(steps) {
            reference.step(generations).unwrap();
            for engine in &mut engines {
                engine.step(generations).unwrap();
                assert_same(&mut **engine, &mut *reference);
            }
        }
    }
}

#[test]
fn the_engines_agree_at_the_size_of_a_screen_in_every_default_shape() {
    let setup = stormy("Life", Grid::Wrap(size(1921, 1083)), 1);
    let mut expected = CpuEngine::new(&setup).unwrap();
    expected.step(300).unwrap();
    let shapes = [Vendor::Nvidia, Vendor::Intel]
        .into_iter()
        .flat_map(|vendor| Scale::ALL.map(|scale| Tuning::default_for(vendor, scale)));
    for tuning in shapes {
        let mut engine = on_gpu(&setup, tuning);
        engine.step(300).unwrap();
        assert_eq!(engine.census().unwrap(), expected.census().unwrap(), "{tuning:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_gl_backend_has_the_same_weather() {
    let setup = stormy("Life", Grid::Wrap(size(301, 270)), 2);
    let mut engine = on(&open(wgpu::Backends::GL), &setup, SMALL);
    assert_follows(&mut engine, &mut CpuEngine::new(&setup).unwrap(), &[300]);
}

#[test]
fn fronts_wake_tiles_that_have_long_been_asleep() {
    let weather = Some(Weather { seed: 3, density: 0.3 });
    let setup = Setup { weather, ..life(Grid::Dead(size(900, 600)), named("block")) };
    assert_follows(&mut on_gpu(&setup, SMALL), &mut CpuEngine::new(&setup).unwrap(), &[1203, 900]);
}

#[test]
fn it_opens_on_one_glider_and_never_dies() {
    let grid = size(640, 480);
    let mut engine = CpuEngine::new(&stormy("Life", Grid::Wrap(grid), 5)).unwrap();
    let Point { x, y } = Weather::first_glider(grid);
    let around = Rect { x: x - 16, y: y - 16, width: 48, height: 48 };
    assert_eq!(engine.read(around).unwrap(), named("glider").moved(x, y));
    for _ in 0..6 {
        engine.step(CYCLE * 7 / 10).unwrap();
        let before = cells(&mut engine);
        engine.step(6).unwrap();
        let changed = cells(&mut engine).cells().filter(|cell| before.state(cell.at) == 0).count();
        assert!(changed > 300, "{changed} cells at generation {}", engine.generation());
    }
}
