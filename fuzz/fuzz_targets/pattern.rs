//! Any bytes are refused, or give cells that survive being saved and loaded.

#![no_main]

use lifesoup_formats as formats;
use lifesoup_life::{FirstCells, Grid, Rule};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut document) = formats::read(bytes, "fuzz", None) else { return };
    let rule = document.rule.unwrap_or(Rule::LIFE);
    let grid = document.grid.unwrap_or(Grid::Infinite);
    let setup = document.take_setup(rule, grid);
    let FirstCells::Pattern(cells) = &setup.start else { return };
    if cells.blocks_held() > 50 || setup.check().is_err() {
        return;
    }
    let read = &mut |area| Ok(cells.within(area));
    let (generation, bounds) = (setup.generation, cells.bounds());
    let mut contents = formats::Contents { rule, grid, generation, notes: &setup.notes, bounds, read };
    let mut saved = Vec::new();
    formats::Format::Rle.write(&mut contents, &mut saved).unwrap();
    assert_eq!(formats::read(&saved[..], "saved", None).unwrap().cells, **cells);
});
