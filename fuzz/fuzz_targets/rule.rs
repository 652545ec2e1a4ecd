//! Any text is refused, or gives a rule and a grid that survive being written and read.

#![no_main]

use lifesoup_life::{Grid, Rule};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok((rule, grid)) = Grid::split_from_rule(text) else { return };
    let Ok(rule) = rule.parse::<Rule>() else { return };
    let grid = grid.unwrap_or(Grid::Infinite);
    let written = format!("{rule}{}", grid.suffix());
    let (rule_again, grid_again) = Grid::split_from_rule(&written).unwrap();
    assert_eq!(rule_again.parse::<Rule>().unwrap(), rule);
    assert_eq!(grid_again.unwrap_or(Grid::Infinite), grid);
});
