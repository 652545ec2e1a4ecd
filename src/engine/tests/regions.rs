//! Edits of a rectangle on the GPU, against doing them cell by cell.

use proptest::{prelude::*, sample::select};

use super::*;
use crate::{
    engine::{Engine, ReferenceEngine, gpu::GpuEngine},
    life::{Grid, Move, Pattern, Point, Rect, RegionEdit, Rule, Setup, Soup, Turn},
};

const TURNS: [Turn; 4] =
    [Turn::Clockwise, Turn::Anticlockwise, Turn::LeftToRight, Turn::TopToBottom];

pub fn edited(before: &Pattern, edit: RegionEdit, grid: Grid, rule: &Rule) -> Pattern {
    let on_grid = |at: Point| grid.locate(at).unwrap();
    let mut after =
        if let RegionEdit::ClearOutside(_) = edit { Pattern::default() } else { before.clone() };
    match edit {
        RegionEdit::Clear(area) => area.points().for_each(|at| after.put(on_grid(at), 0)),
        RegionEdit::ClearOutside(area) => {
            area.points().map(on_grid).for_each(|at| after.put(at, before.state(at)))
        }
        RegionEdit::Fill { soup, .. } => {
            let (field, places) = (soup.field(rule), edit.area().points().map(on_grid));
            places
                .zip(soup.size.centred().points())
                .for_each(|(at, own)| after.put(at, field.state(own)));
        }
        RegionEdit::Move(way) => {
            let taken = way.from.points().filter_map(|at| Some((at, grid.locate(at)?)));
            let taken = Vec::from_iter(taken.filter(|(_, home)| before.state(*home) != 0));
            taken.iter().for_each(|&(_, home)| after.put(home, 0));
            taken
                .iter()
                .for_each(|&(at, home)| after.put(on_grid(way.place(at)), before.state(home)));
        }
    }
    Pattern::of(after.cells())
}

/// Of rectangles with sides up to `reach`, that start so far from the origin.
pub fn region_edits(reach: i64) -> impl Strategy<Value = RegionEdit> {
    let area = move || {
        (-reach..reach / 2, -reach / 2..reach / 4, 1..reach, 1..reach * 3 / 4)
            .prop_map(|(x, y, width, height)| Rect { x, y, width, height })
    };
    let shift = move || -reach / 2..reach / 2;
    prop_oneof![
        1 => area().prop_map(RegionEdit::Clear),
        1 => area().prop_map(RegionEdit::ClearOutside),
        2 => (area(), 0..9u64).prop_map(|(area, seed)| RegionEdit::filling(area, seed, 0.4).unwrap()),
        2 => (area(), shift(), shift()).prop_map(|(area, dx, dy)| RegionEdit::Move(Move::by(area, dx, dy))),
        3 => (area(), select(&TURNS[..])).prop_map(|(area, turn)| RegionEdit::Move(Move::turning(area, turn))),
    ]
}

/// Makes the edits a few generations apart, so that a tile that fails to wake shows.
fn assert_edits(mut engine: GpuEngine, setup: &Setup, edits: &[RegionEdit]) {
    let (rule, grid) = (setup.rule, setup.grid);
    let mut reference = ReferenceEngine::new(setup).unwrap();
    for &edit in edits.iter().filter(|edit| edit.check(grid).is_ok()) {
        engine.edit_region(edit).unwrap();
        let after = edited(&cells(&mut reference), edit, grid, &rule);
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
