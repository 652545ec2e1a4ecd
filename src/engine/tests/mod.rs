//! The fast engines against the reference, and all of them against known results.

mod against_reference;
mod known_results;
mod objects;
pub mod regions;
mod skipping;
mod weather;

use super::{
    CpuEngine, Engine, ReferenceEngine,
    gpu::{Gates, GpuEngine, Options, Scale, Shape, Tuning},
};
pub use crate::gpu::tests::{gpu, open};
use crate::{
    gpu::{Gpu, Vendor},
    life::{Grid, Pattern, Point, Rect, Rule, Setup, Size, Soup, catalogue},
};

/// The same kernel as any other, but quick to compile, and with tiles of only 112x48.
pub const SMALL: Tuning = Tuning {
    shape: Shape { words: 4, rows: 2, lanes: 32, halo: 8 },
    gates: Gates::TwoInput,
    many_tiles: 32,
};

pub fn on_gpu(setup: &Setup, tuning: Tuning) -> GpuEngine {
    on(gpu(), setup, tuning)
}

pub fn on(gpu: &Gpu, setup: &Setup, tuning: Tuning) -> GpuEngine {
    GpuEngine::new(gpu, setup, Options::with(tuning)).unwrap()
}

pub fn hardware() -> Tuning {
    Tuning::default_for(Vendor::Nvidia, Scale::LARGEST)
}

/// The GPU engine, the CPU engine if it has the rule, and the reference.
pub fn every_engine(setup: &Setup) -> Vec<Box<dyn Engine>> {
    let mut engines: Vec<Box<dyn Engine>> = vec![Box::new(on_gpu(setup, SMALL))];
    if CpuEngine::runs(&setup.rule) {
        engines.push(Box::new(CpuEngine::new(setup).unwrap()));
    }
    engines.push(Box::new(ReferenceEngine::new(setup).unwrap()));
    engines
}

pub fn size(width: u32, height: u32) -> Size {
    Size::new(width, height).unwrap()
}

pub fn soup(rule: &str, grid: Grid, density: f64) -> Setup {
    Setup::new(rule.parse().unwrap(), grid, Soup::new(grid.size().unwrap(), 7, density).unwrap())
}

pub fn named(name: &str) -> Pattern {
    catalogue::find(name).unwrap().pattern()
}

/// Built-in patterns with their top-left corners at these places.
pub fn scene(parts: &[(&str, i64, i64)]) -> Pattern {
    Pattern::of(
        parts.iter().flat_map(|&(name, x, y)| named(name).moved(x, y).cells().collect::<Vec<_>>()),
    )
}

pub fn life(grid: Grid, cells: Pattern) -> Setup {
    Setup::new(Rule::LIFE, grid, cells)
}

pub fn cells(engine: &mut dyn Engine) -> Pattern {
    engine.read(Rect::EVERYTHING).unwrap()
}

/// Cell for cell, and census for census.
#[track_caller]
pub fn assert_same(found: &mut dyn Engine, expected: &mut dyn Engine) {
    assert_eq!(found.generation(), expected.generation());
    let (a, b) = (cells(found), cells(expected));
    let wrong: Option<Point> = a
        .cells()
        .chain(b.cells())
        .map(|cell| cell.at)
        .filter(|&at| a.state(at) != b.state(at))
        .min();
    assert_eq!(wrong, None, "the first wrong cell at generation {}", found.generation());
    assert_eq!(found.census().unwrap(), expected.census().unwrap());
}

/// Steps an engine that has just been made from `setup` beside the reference.
#[track_caller]
pub fn assert_follows_reference(engine: &mut dyn Engine, setup: &Setup, steps: &[u64]) {
    assert_follows(engine, &mut ReferenceEngine::new(setup).unwrap(), steps);
}

#[track_caller]
pub fn assert_follows(engine: &mut dyn Engine, expected: &mut dyn Engine, steps: &[u64]) {
    assert_same(engine, expected);
    for &generations in steps {
        engine.step(generations).and_then(|()| expected.step(generations)).unwrap();
        assert_same(engine, expected);
    }
}

/// A property test that tries the same cases every time.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1103);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        max_shrink_iters: 16,
        failure_persistence: None,
        ..Default::default()
    }
}
