//! What can be told about the shaders without running them, and what happens at the limits.

use std::mem::offset_of;

use wgpu::naga;

use super::{
    Capacity, Class, Program, Tuning,
    atlas::AtlasShape,
    baseline,
    counter::{self, Hashing, Tally},
    layout::TileEntry,
    seed,
    source::Source,
};
use crate::{
    engine::{CpuEngine, Engine, tests::*},
    error::Error,
    life::{Grid, Rule, Setup, Size, Soup, SoupField},
};

/// Parses and validates a shader with the features that every backend has.
pub fn validated(source: &Source) -> naga::Module {
    let text = source.text();
    let module = naga::front::wgsl::parse_str(text)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(text)));
    let mut validator =
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
    validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(text)));
    module
}

/// The size of a WGSL struct, and the names and offsets of its members.
pub fn wgsl_layout(source: &Source, name: &str) -> (usize, Vec<(String, usize)>) {
    let module = validated(source);
    match module
        .types
        .iter()
        .find(|(_, ty)| ty.name.as_deref() == Some(name))
        .map(|(_, ty)| &ty.inner)
    {
        Some(naga::TypeInner::Struct { members, span }) => (
            *span as usize,
            members
                .iter()
                .map(|member| (member.name.clone().unwrap(), member.offset as usize))
                .collect(),
        ),
        _ => panic!("no struct {name}"),
    }
}

/// The same for a Rust struct.
macro_rules! rust_layout {
    ($type:ty: $($field:ident),*) => {
        (size_of::<$type>(), vec![$((stringify!($field).to_string(), offset_of!($type, $field))),*])
    };
}
pub(crate) use rust_layout;

fn program(class: Class, rule: &Rule, grid: Grid) -> Program {
    let tuning = Tuning::default_for(class).adapted(rule, grid);
    Program::new(class, tuning, tuning.layout(rule), rule, grid)
}

fn field(rule: &Rule) -> SoupField {
    Soup::new(size(9, 9), 0, 0.5).unwrap().field(rule)
}

#[test]
fn every_shader_is_valid() {
    validated(&baseline::naive_source());
    for (rule, class) in [
        ("Life", Class::Discrete),
        ("Immigration", Class::Integrated),
        ("2/13/21", Class::Software),
    ] {
        let rule = rule.parse().unwrap();
        let program = program(class, &rule, Grid::Dead(size(999, 999)));
        let layout = program.tuning.layout(&rule);
        let others =
            [seed::source(layout, &field(&rule)), counter::source(layout, Hashing::Digest)];
        for source in
            [program.step(1), program.step(program.depth), program.survey(), program.plan()]
                .iter()
                .chain(&others)
        {
            assert!(!validated(source).entry_points.is_empty());
        }
    }
}

#[test]
fn rust_and_wgsl_agree_on_their_structs() {
    let layout = SMALL.layout(&Rule::LIFE);
    let census = counter::source(layout, Hashing::Digest);
    assert_eq!(
        wgsl_layout(&census, "Tile"),
        rust_layout!(TileEntry: around, left, right, top, bottom, west_gap, east_gap, north_gap, south_gap, x, y)
    );
    assert_eq!(wgsl_layout(&census, "Atlas"), rust_layout!(AtlasShape: columns, slots));
    assert_eq!(
        wgsl_layout(&census, "Tally"),
        rust_layout!(Tally: population, in_state_one, digest, left, top, right, bottom)
    );
    assert_eq!(
        wgsl_layout(&seed::source(layout, &field(&Rule::LIFE)), "SoupField"),
        rust_layout!(SoupField: first, last, centring, keys, cloud_step, threshold, symmetry, clouds, two_colours)
    );
}

#[test]
fn a_small_grid_still_fills_a_big_gpu() {
    let grid = Grid::Wrap(Size::square(4096));
    for class in [Class::Discrete, Class::Integrated] {
        let tuning = Tuning::default_for(class);
        let mut engine = on_gpu(&soup("Life", grid, 0.5), tuning);
        engine.step(tuning.depth.into()).unwrap();
        let workgroups: u32 = engine.stepper.workgroups(gpu()).iter().sum();
        assert!(workgroups * tuning.workgroup >= 8192, "{workgroups} workgroups");
    }
}

#[test]
fn settled_tiles_are_not_dispatched() {
    let mut engine = on_gpu(
        &life(Grid::Wrap(size(999, 999)), scene(&[("blinker", 0, 0), ("block", 300, 9)])),
        SMALL,
    );
    engine.step(64).unwrap();
    assert_eq!(engine.stepper.workgroups(gpu()), [0]);
}

#[test]
fn ten_billion_cells_fit_the_usual_limits() {
    let limits = wgpu::Limits {
        max_texture_dimension_2d: 16384,
        max_buffer_size: (1 << 31) - 1,
        ..Default::default()
    };
    for class in [Class::Discrete, Class::Software] {
        let layout = Tuning::default_for(class).layout(&Rule::LIFE);
        let capacity = Capacity::new(&limits, layout);
        assert!(capacity.holds(layout, Size::square(100_000)));
        assert!(!capacity.holds(layout, Size::square(capacity.largest_square(layout).width + 1)));
    }
}

#[test]
fn the_plane_gives_back_the_tiles_that_a_glider_has_left() {
    let mut engine = on_gpu(&life(Grid::Infinite, named("glider")), SMALL);
    engine.step(12_000).unwrap();
    assert_eq!(cells(&mut engine), named("glider").moved(3000, 3000));
    assert!(engine.atlas.directory.slots() < 32);
}

#[test]
fn the_atlas_grows_under_a_running_plane() {
    let far_apart: Vec<_> = (0..228).map(|i| ("glider", i * 1200 + 100, 100)).collect();
    let setup = life(Grid::Infinite, scene(&far_apart[..1]));
    let mut engine = on_gpu(&setup, SMALL);
    let slots = engine.atlas.store.slots;
    engine.edit(&scene(&far_apart).cells().collect::<Vec<_>>()).unwrap();
    assert_eq!(engine.atlas.store.slots, slots);
    engine.step(200).unwrap();
    assert!(engine.atlas.store.slots > slots);
    assert_eq!(cells(&mut engine), scene(&far_apart).moved(50, 50));
}

#[test]
fn a_plane_that_runs_out_of_room_keeps_its_last_generation() {
    let setup = Setup::new("B1/S1".parse().unwrap(), Grid::Infinite, named("r-pentomino"));
    let mut engine = on_gpu(&setup, SMALL);
    engine.atlas.slot_limit = 40;
    for _ in 0..2 {
        assert!(matches!(engine.step(10_000), Err(Error::TooLarge(_))));
    }
    let mut cpu = CpuEngine::new(&setup).unwrap();
    cpu.step(engine.generation()).unwrap();
    assert_same(&mut engine, &mut cpu);
}
