use clap::ValueEnum;
use proptest::{prelude::*, sample::select};

use super::*;
use crate::life::{Cell, Edges, Symmetry};

/// One rule of each kind of circuit.
const FAMILIES: [&str; 14] = [
    "B3/S23",
    "B3678/S34678",
    "B2/S",
    "B0/S",
    "B0123478/S01234678",
    "B2/S34H",
    "B13/S024V",
    "B2-a/S12",
    "B2aei3r4kn5jnr6k/S2ai3k4iknqr5r6ai",
    "/2/3",
    "345/2/4",
    "23/3/256",
    "12/2-a/5",
    "Immigration",
];

/// A length of at most 300 that is likely to be near a border between words, texels or tiles.
fn length() -> impl Strategy<Value = u32> {
    let borders = vec![4u32, 8, 16, 32, 96, 112, 120, 128, 192, 224, 240, 256];
    prop_oneof![
        1..6u32,
        1..300u32,
        (select(borders), 0..7u32).prop_map(|(border, off)| border + off - 3)
    ]
}

fn plain_rule() -> impl Strategy<Value = String> {
    let counts = |mask: u16| {
        (0..9).filter(|n| mask >> n & 1 == 1).map(|n| n.to_string()).collect::<String>()
    };
    (0..512u16, 0..512u16)
        .prop_map(move |(birth, survival)| format!("B{}/S{}", counts(birth), counts(survival)))
}

fn setups(
    rules: impl Strategy<Value = String>,
    widths: impl Strategy<Value = u32>,
) -> impl Strategy<Value = Setup> {
    let parts = (rules, widths, length(), select(Edges::value_variants()), any::<u64>(), 0.0..=1.0);
    parts.prop_map(|(rule, width, height, edges, seed, density)| {
        let rule: Rule = rule.parse().unwrap();
        let edges =
            if edges == Edges::Infinite && rule.fills_the_void() { Edges::Wrap } else { edges };
        // The reference is slow on the plane.
        let size = if edges == Edges::Infinite {
            size(width.min(125), height.min(12))
        } else {
            size(width, height)
        };
        Setup::new(rule, edges.around(size), Soup::new(size, seed, density).unwrap())
    })
}

fn steps() -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(0..40u64, 1..3)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn gpu_runs_life_at_any_size(
        setup in setups(Just("B3/S23".into()), length()),
        tuning in select(vec![hardware(), Tuning::default_for(Class::Software)]),
        steps in steps(),
    ) {
        assert_follows_reference(&mut on_gpu(&setup, tuning), &setup, &steps);
    }

    #[test]
    fn cpu_runs_any_plain_rule_at_any_size(
        setup in setups(prop_oneof![Just("B3/S23".into()), plain_rule()], prop_oneof![length(), 470..500u32, 955..966u32]),
        steps in steps(),
    ) {
        assert_follows_reference(&mut CpuEngine::new(&setup).unwrap(), &setup, &steps);
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn gpu_runs_any_rule(
        setup in setups(prop_oneof![plain_rule(), select(&FAMILIES[..]).prop_map(String::from)], length()),
        steps in steps(),
    ) {
        assert_follows_reference(&mut on_gpu(&setup, SMALL), &setup, &steps);
    }

    #[test]
    fn two_steps_equal_their_sum(setup in setups(Just("B3/S23".into()), length()), a in 0..100u64, b in 0..100u64) {
        let (mut twice, mut once) = (on_gpu(&setup, hardware()), on_gpu(&setup, hardware()));
        twice.step(a).and_then(|()| twice.step(b)).and_then(|()| once.step(a + b)).unwrap();
        assert_same(&mut twice, &mut once);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_gl_backend_agrees_too() {
    let gpu = open(wgpu::Backends::GL);
    let rules = select(vec!["B3/S23", "B3/S23", "B36/S23", "345/2/4"]).prop_map(String::from);
    proptest!(seeded(16), |(setup in setups(rules, length()), steps in steps())| {
        let mut engine = GpuEngine::with_options(&gpu, &setup, Options { tuning: SMALL, skipping: true }).unwrap();
        assert_follows_reference(&mut engine, &setup, &steps);
    });
}

#[test]
fn every_family_is_right_on_all_512_neighbourhoods() {
    // Each in all four components of a texel, and in both rows of a pair.
    let cells = Pattern::of((0..512 * 8 * 9).map(|i: i64| {
        let (neighbourhood, copy, bit) = (i / 72, i / 9 % 8, i % 9);
        let x = neighbourhood % 32 * 4 + copy % 4 * 129 + bit % 3;
        let y = neighbourhood / 32 * 4 + copy / 4 * 65 + bit / 3;
        Cell { at: Point::new(x - 260, y - 66), state: (neighbourhood >> bit & 1) as u8 }
    }));
    for rule in FAMILIES {
        let setup = Setup::new(rule.parse().unwrap(), Grid::Wrap(size(520, 132)), cells.clone());
        for mut engine in every_engine(&setup) {
            assert_follows_reference(&mut *engine, &setup, &[1]);
        }
    }
}

#[test]
fn every_family_is_right_with_skipping_on() {
    for rule in FAMILIES {
        let setup = soup(rule, Grid::Wrap(size(132, 136)), 0.2);
        let steps = if rule.ends_with("256") { [270, 3] } else { [70, 3] };
        assert_follows_reference(&mut on_gpu(&setup, SMALL), &setup, &steps);
    }
}

#[test]
fn every_value_that_tuning_can_choose_is_right() {
    let setup = soup("B3/S23", Grid::Wrap(size(250, 530)), 0.4);
    let mut reference = ReferenceEngine::new(&setup).unwrap();
    reference.step(53).unwrap();
    for (index, depth) in Tuning::DEPTHS.into_iter().enumerate() {
        let pick = |values: &[u32]| values[index % values.len()];
        let tuning = Tuning {
            depth,
            rows: [2, 4, 8, 8, 4, 2][index],
            tile_height: pick(&Tuning::TILE_HEIGHTS),
            workgroup: pick(&Tuning::WORKGROUPS),
            invocations: pick(&Tuning::INVOCATIONS),
        };
        let mut engine = on_gpu(&setup, tuning);
        engine.step(53).unwrap();
        assert_same(&mut engine, &mut reference);
    }
}

#[test]
fn every_kind_of_soup_is_the_same_on_every_engine() {
    for (index, &symmetry) in Symmetry::value_variants().iter().enumerate() {
        let size = size(130 + index as u32, 90);
        let soup = Soup {
            symmetry,
            clouds: index % 2 == 0,
            ..Soup::new(size, u64::MAX - 5, 0.6).unwrap()
        };
        let setup = Setup::new(Rule::LIFE, Grid::Dead(size), soup);
        every_engine(&setup)
            .iter_mut()
            .for_each(|engine| assert_follows_reference(&mut **engine, &setup, &[]));
    }
}

#[test]
fn a_pass_that_takes_many_submits_can_be_given_up_half_way() {
    let setup = soup("B3/S23", Grid::Wrap(size(9001, 8000)), 0.5);
    let (mut engine, mut cpu) = (on_gpu(&setup, hardware()), CpuEngine::new(&setup).unwrap());
    engine.work(8).unwrap();
    assert!(!gpu().is_software() || engine.generation() == 0);
    for generations in [1, 48] {
        engine.step(generations).unwrap();
        cpu.step(engine.generation() - cpu.generation()).unwrap();
        assert_eq!(engine.census().unwrap(), cpu.census().unwrap());
    }
}

#[test]
fn the_plane_works_across_the_limits_of_32_bits() {
    let far = [0, -5, (1 << 31) - 9, (1 << 32) - 9, -(1 << 32) - 9, (1 << 60) - 9];
    let setup = life(Grid::Infinite, scene(&far.map(|place| ("glider", place, place))));
    every_engine(&setup)
        .iter_mut()
        .for_each(|engine| assert_follows_reference(&mut **engine, &setup, &[50, 601]));
}

#[test]
fn a_history_is_the_censuses_of_single_steps() {
    let setup = life(Grid::Infinite, named("r-pentomino"));
    let histories: Vec<_> =
        every_engine(&setup).iter_mut().map(|engine| engine.history(300).unwrap()).collect();
    assert!(histories.iter().all(|history| history.len() == 300 && *history == histories[2]));
}

#[test]
fn immigration_with_its_colours_ignored_is_life() {
    let [mut coloured, mut plain] = ["Immigration", "Life"]
        .map(|rule| on_gpu(&soup(rule, Grid::Wrap(size(300, 200)), 0.5), SMALL));
    coloured.step(200).and_then(|()| plain.step(200)).unwrap();
    assert!(coloured.census().unwrap().scores().iter().all(|&score| score > 100));
    assert_eq!(
        Pattern::of(cells(&mut coloured).cells().map(|cell| Cell { state: 1, ..cell })),
        cells(&mut plain)
    );
}
