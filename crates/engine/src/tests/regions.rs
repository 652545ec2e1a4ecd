//! Edits of a rectangle on the GPU, against doing them cell by cell.

use proptest::{prelude::*, sample::select};

use super::*;
use crate::{Engine, ReferenceEngine, gpu::GpuEngine};
use lifesoup_life::{Grid, Move, Rect, RegionEdit, Setup, Soup, Turn};

/// Makes the edits a few generations apart, so that a tile that fails to wake shows.
fn assert_edits(mut engine: GpuEngine, setup: &Setup, edits: &[RegionEdit]) {
    let (rule, grid) = (setup.rule, setup.grid);
    let mut reference = ReferenceEngine::new(setup).unwrap();
    for &edit in edits.iter().filter(|edit| edit.check(grid).is_ok()) {
        engine.edit_region(edit).unwrap();
        let after = edit.applied_to(&cells(&mut reference), grid, &rule);
        let generation = reference.generation();
        reference =
            ReferenceEngine::new(&Setup { generation, ..Setup::new(rule, grid, after) }).unwrap();
        assert_follows(&mut engine, &mut reference, &[9]);
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn any_edit_of_a_rectangle_is_the_same_as_cell_by_cell(
        edits in prop::collection::vec(region_edits(260), 6),
        rule in select(vec!["Life", "345/2/5", "Immigration"]),
        grid in select(vec![Grid::Wrap(size(301, 203)), Grid::Dead(size(600, 410)), Grid::Infinite]),
    ) {
        let soup = Soup::plain(grid.size().unwrap_or(size(200, 150)), 1, 0.3);
        let setup = Setup::new(rule.parse().unwrap(), grid, soup);
        assert_edits(on(&gpu().cramped(), &setup, SMALL), &setup, &edits);
    }
}

#[test]
fn a_whole_screen_is_turned_and_moved_round_a_torus_in_the_shape_for_hardware() {
    let setup = soup("Life", Grid::Wrap(size(1920, 1080)), 0.3);
    let area = Rect { x: 300, y: -100, width: 1001, height: 1080 };
    let edits = [
        RegionEdit::Move(Move::turning(area, Turn::Clockwise)),
        RegionEdit::Move(Move::by(setup.grid.area(), 777, -5)),
        RegionEdit::filling(area, 2, 0.5).unwrap(),
        RegionEdit::ClearOutside(area.grown(-9)),
    ];
    assert_edits(on_gpu(&setup, hardware()), &setup, &edits);
}

#[test]
fn a_vast_rectangle_of_the_plane_costs_only_its_tiles_and_cannot_be_filled() {
    let far = 1 << 50;
    let pair = scene(&[("glider", 0, 0), ("block", far, far)]);
    let (area, mut engine) =
        (pair.bounds().unwrap(), on_gpu(&life(Grid::Infinite, pair.clone()), SMALL));
    let flip = Move::turning(area, Turn::LeftToRight);
    let fill = RegionEdit::filling(size(1 << 30, 1 << 30).centred(), 1, 0.5).unwrap();
    assert!(engine.edit_region(fill).is_err());
    engine.edit_region(RegionEdit::Move(flip)).unwrap();
    assert_eq!(cells(&mut engine), pair.mapped(|at| flip.place(at)));
}
