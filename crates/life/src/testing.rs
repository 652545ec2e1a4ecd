//! Small worlds for the tests of every crate.

use crate::{Grid, Pattern, Rule, Setup, Size, Soup, catalogue};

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
