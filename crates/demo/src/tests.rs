//! The script with no window. Its clock is made up, so nothing here depends on speed.

use lifesoup_engine::bench::Contender;
use lifesoup_gpu::testing::{gpu, open};

use super::{
    race::Phase,
    results::Limit,
    score::Score,
    script::{DemoOptions, Part, Script},
    *,
};

fn script_on(gpu: &Gpu, seconds: f64, also: Option<Gpu>) -> Script {
    Script::new(gpu, DemoOptions { also, ..DemoOptions::new(seconds, Default::default()) }, true)
}

/// Gives it turns that are `seconds` apart.
#[track_caller]
fn until(script: &mut Script, seconds: f64, holds: impl Fn(&Script) -> bool) {
    let start = std::time::Instant::now();
    while !holds(script) {
        assert!(start.elapsed().as_secs() < 200, "stuck in {:?}", script.stage());
        let (gpu, mut encoder) = (script.testbeds[0].gpu.clone(), script.testbeds[0].gpu.encoder());
        let has_worked = script.work(&mut encoder).unwrap();
        gpu.submit(encoder).and_then(|()| gpu.wait()).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(1));
        script.advance(if has_worked { seconds } else { 0.0 });
    }
}

fn side(script: &Script) -> Option<u32> {
    let Part::Climb(_, climb) = &script.part else { return None };
    climb.rung.as_ref().map(|_| climb.side())
}

#[test]
fn each_lane_stays_within_a_pass_of_the_time_that_all_have_had() {
    for (speed, depth) in [(5.0, 1), (400.0, 1), (2e3, 16), (1e6, 32)] {
        let mut generation = 0;
        for allowed in (1..2000).map(|frame| f64::from(frame) * 0.001) {
            let behind = allowed - generation as f64 / speed;
            if let Some(due) = race::generations_due(behind, speed, depth, 0.02) {
                generation += (due / u64::from(depth)).max(1) * u64::from(depth);
            }
            assert!((generation as f64 - allowed * speed).abs() <= f64::from(depth), "{speed}");
        }
    }
}

#[test]
fn the_race_starts_from_one_soup_and_every_kernel_runs() {
    let mut script = script_on(gpu(), 10.0, None);
    fn race(script: &Script) -> &race::Race {
        let Part::Race(race) = &script.part else { panic!("the race is over") };
        race
    }
    until(&mut script, 0.1, |script| race(script).phase == Phase::LiningUp);
    until(&mut script, 0.0, |script| {
        race(script).lanes.iter().all(|lane| matches!(lane.shown, Some((0, _))))
    });
    let [first, others @ ..] = race(&script).lanes.each_ref().map(|lane| &lane.shown);
    assert!(first.as_ref().unwrap().1.population() > 10_000 && others == [first; 3]);

    until(&mut script, 0.001, |script| race(script).lanes.iter().all(|it| it.trial.generation > 0));
    let results = &script.card.results[0];
    assert!(
        results.is_verified() && Contender::DENSE.iter().all(|&it| results.rate(it) > Some(0.0))
    );
}

#[test]
fn the_presenter_can_pause_skip_go_back_resize_and_loop() {
    let mut script = script_on(gpu(), 10.0, None);
    script.paused = true;
    script.advance(100.0);
    assert!(!script.work(&mut gpu().encoder()).unwrap() && script.progress() == 0.0);

    script.skip();
    assert_eq!(script.stage(), Stage::Score(0));
    script.skip();
    until(&mut script, 0.0, |script| side(script) == Some(1024));
    script.resize(false);
    until(&mut script, 0.0, |script| side(script) == Some(512));
    until(&mut script, 0.1, |script| {
        script.card.results[0].climb.iter().any(|rung| rung.size == 512)
    });
    assert_eq!(script.resize(true), None);
    until(&mut script, 0.0, |script| side(script) == Some(1024));

    script.skip();
    assert!(matches!(&script.part, Part::Dive(dive) if dive.side >= 512));
    script.advance(100.0);
    assert!(matches!(script.part, Part::Card { .. }) && script.card.results[0].is_verified());
    script.go_back();
    script.go_back();
    script.advance(0.1);
    assert!(script.stage() == Stage::Climb(0) && script.card.results[0].is_verified());
    script.skip();
    script.skip();
    script.plan.loops = true;
    script.advance(100.0);
    assert_eq!(script.stage(), Stage::Race);
}

#[test]
fn running_out_of_memory_ends_the_climb_and_a_second_gpu_climbs_too() {
    let small = |gpu: &Gpu| {
        let limits = wgpu::Limits {
            max_texture_dimension_2d: 128,
            max_texture_array_layers: 2,
            ..(*gpu.limits).clone()
        };
        gpu.with_limits(limits)
    };
    let mut script = script_on(&small(gpu()), 1000.0, Some(small(&open(wgpu::Backends::GL))));
    script.skip();
    until(&mut script, 2.0, |script| matches!(script.part, Part::Card { .. }));
    for (results, backend) in script.card.results.iter().zip(["vulkan", "gl"]) {
        assert_eq!((&*results.backend, results.limit), (backend, Some(Limit::Memory)));
        assert!(results.is_verified() && results.largest() == Some(1024), "{results}");
        assert_eq!(results.score, Score::DoesNotFit);
    }
}

#[test]
fn a_lost_device_ends_the_climb_and_not_the_demo() {
    // With nobody watching, the samples do not wait for the clock, which stands still here.
    let mut script = Script::new(gpu(), DemoOptions::new(10.0, Default::default()), false);
    script.skip();
    script.recover(gpu());
    assert_eq!(
        (script.stage(), script.card.results[0].score),
        (Stage::Climb(0), Score::NotMeasured)
    );
    until(&mut script, 0.0, |script| script.card.results[0].is_verified());
    script.recover(gpu());
    assert_eq!(script.card.results[0].limit, Some(Limit::Lost));
    assert!(matches!(script.part, Part::Card { .. }) && script.card.results[0].is_verified());
}
