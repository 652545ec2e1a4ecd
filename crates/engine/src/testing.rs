//! Engines for the tests of every crate, and ways to compare them.

pub use lifesoup_gpu::testing::{gpu, open};
use lifesoup_gpu::{Gpu, Vendor};
pub use lifesoup_life::testing::*;
use lifesoup_life::{Grid, Move, Pattern, Point, Rect, RegionEdit, Setup, Turn};
use proptest::{prelude::*, sample::select};

use crate::{
    CpuEngine, Engine, ReferenceEngine,
    gpu::{Gates, GpuEngine, Options, Piece, Scale, Shape, Tuning},
};

/// The same kernel as any other, but quick to compile, and with tiles of only 112x48.
pub const SMALL: Tuning = Tuning {
    shape: Shape { words: 4, rows: 2, lanes: 32, halo: 8 },
    gates: Gates::TwoInput,
    piece: Piece::Texel,
    many_tiles: 32,
    is_plain: false,
};

pub fn on_gpu(setup: &Setup, tuning: Tuning) -> GpuEngine {
    on(gpu(), setup, tuning)
}

pub fn on(gpu: &Gpu, setup: &Setup, tuning: Tuning) -> GpuEngine {
    GpuEngine::unchecked(gpu, setup, Options::with(tuning)).unwrap()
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

/// Blinkers, pulsars and blocks, a few in every tile.
pub fn oscillators() -> Setup {
    let place = |i: i64| {
        (["blinker", "pulsar", "block"][i as usize % 3], i % 20 * 35 - 350, i / 20 * 35 - 350)
    };
    life(Grid::Wrap(size(700, 700)), scene(&(0..400).map(place).collect::<Vec<_>>()))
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

const TURNS: [Turn; 4] =
    [Turn::Clockwise, Turn::Anticlockwise, Turn::LeftToRight, Turn::TopToBottom];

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
        2 => (area(), select(&TURNS[..]), select(&TURNS[..]), shift()).prop_map(|(area, first, second, dx)| {
            let turned = Move::turning(area, first);
            let turned = turned.then(Move::turning(turned.to, second));
            RegionEdit::Move(turned.then(Move::by(turned.to, dx, 3)))
        }),
    ]
}
