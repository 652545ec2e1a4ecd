//! Drivers that get a shader wrong.

use lifesoup_gpu::Miscompilation;
use lifesoup_life::{NAMED_RULES, Setup};

use super::*;
use crate::{
    Engine,
    gpu::{Gates, GpuEngine, Options},
    testing::*,
};

fn faulty(right: &str, wrong: &str) -> Gpu {
    let gpu = open(wgpu::Backends::PRIMARY);
    gpu.miscompile(Miscompilation { right: right.into(), wrong: wrong.into() });
    gpu
}

fn verdict(gpu: &Gpu, check: Check) -> Verdict {
    let mut attempt = check.afresh(gpu);
    loop {
        if let Some(verdict) = gpu.submit_slice(|slice| attempt.record(slice)).unwrap() {
            return verdict;
        }
        pollster::block_on(gpu.pause()).unwrap();
    }
}

#[test]
fn every_family_passes_on_a_sound_gpu_however_its_work_is_sliced() {
    for (name, check) in Check::of_every_family(gpu(), None) {
        assert_eq!(verdict(&gpu().cramped(), check), Ok(()), "{name}");
    }
}

#[test]
fn each_check_finds_a_fault_in_its_kernels() {
    let (torus, walled) = (Grid::Wrap(size(64, 64)), Grid::Dead(size(65, 65)));
    let soups = Subject::Soups { symmetry: Symmetry::None, clouds: false };
    for (subject, rule, grid, right, wrong) in [
        (Subject::Stepping, "Life", torus, "places ^= vec2(LANES)", "places.x ^= LANES"),
        (Subject::Stepping, "Life", torus, "from_west[part] | ", ""),
        (
            Subject::Stepping,
            "Life",
            torus,
            "return woken != 0u",
            "return (batch.flags & ALL_AWAKE) != 0u",
        ),
        (Subject::Stepping, "Star Wars", walled, "DEAD_EDGES && at_an_edge", "false"),
        (Subject::Stepping, "Bosco", torus, "from_east[part]", "Texel()"),
        (
            Subject::Stepping,
            "R100,C2,S11000-19000,B11500-15000",
            torus,
            "const RANGE = 100u",
            "const RANGE = 70u",
        ),
        (Subject::Stepping, "Life", torus, "counts.z + counts.w", "counts.z"),
        (soups, "Life", torus, "WORDS * bit - HALO", "WORDS * bit + 1u - HALO"),
        (Subject::Weather { is_symmetric: false }, "Life", torus, "0x846ca68bu", "0x846ca68du"),
        (Subject::Weather { is_symmetric: true }, "Life", torus, "+ fall.centring.x", "+ 0"),
        (Subject::Digest, "Life", torus, "0x846ca68bu", "0x846ca68du"),
        (Subject::Selections, "Life", torus, "0x846ca68bu", "0x846ca68du"),
        (Subject::Objects, "Life", torus, "const HALO = 8u", "const HALO = 4u"),
        (Subject::Objects, "HighLife", torus, "const HALO = 8u", "const HALO = 4u"),
        (Subject::Duels, "Life", torus, "arena.generations", "(arena.generations + 1u)"),
    ] {
        let check = Check::new(subject, SMALL, rule.parse().unwrap(), grid);
        let cause = verdict(&faulty(right, wrong), check).expect_err(wrong);
        assert!(cause.contains("cells differ"), "{wrong}: {cause}");
    }
}

#[test]
fn a_gpu_that_steps_nothing_fails_under_every_named_rule() {
    for named in NAMED_RULES {
        let check = Check::new(Subject::Stepping, SMALL, named.rule(), Grid::Infinite);
        let plan = Plan::new(check, &Default::default()).unwrap();
        let after_a_pass =
            plan.actions.iter().skip_while(|it| !matches!(it, plan::Action::Pass { .. }));
        let alive = after_a_pass.take(2).map(|action| match action {
            plan::Action::Expect(plan::Expected::Cells(cells)) => cells.population() as usize,
            plan::Action::Expect(plan::Expected::Samples(cells)) => {
                cells.iter().filter(|it| it.state != 0).count()
            }
            _ => 0,
        });
        assert!(alive.sum::<usize>() > 100, "{}", named.name);
    }
}

#[test]
fn an_engine_falls_back_to_a_plainer_kernel_or_is_refused() {
    let hardware = Tuning { gates: Gates::ThreeInputByWord, ..SMALL };
    for (rule, right, wrong, is_plain) in [
        ("Life", "let e = a ^ (b & (a ^ d))", "let e = a", false),
        ("Life", "fn next_word(", "fn does not compile(", false),
        ("Life", "const TILE_HEIGHT = 48u", "const TILE_HEIGHT = 40u", true),
        ("Bosco", "const ROWS = 4u", "const ROWS = 4u / 0u", true),
    ] {
        let setup: Setup = soup(rule, Grid::Wrap(size(150, 130)), 0.5);
        let mut engine =
            GpuEngine::new(&faulty(right, wrong), &setup, Options::with(hardware)).unwrap();
        assert_eq!(
            (engine.options().tuning.gates, engine.options().tuning.is_plain),
            (Gates::TwoInput, is_plain)
        );
        assert_follows_reference(&mut engine, &setup, &[9]);
    }
    let (gpu, setup) =
        (faulty("textureStore(next,", "// "), soup("Life", Grid::Wrap(size(64, 64)), 0.5));
    assert!(matches!(
        GpuEngine::new(&gpu, &setup, Options::with(hardware)),
        Err(Error::WrongCells(_))
    ));
}

#[test]
fn objects_are_counted_on_the_cpu_if_the_gpu_gets_them_wrong() {
    let (gpu, setup) = (faulty("const SHAPES = ", "const SHAPES = no "), oscillators());
    let mut engine = GpuEngine::new(&gpu, &setup, Options::with(SMALL)).unwrap();
    assert_eq!(engine.count_objects(&mut |_| true).unwrap().objects(), 400);
}
