//! The counts that pictures are made of, against the cells.

use lifesoup_life::{Cell, Grid, Pattern, Point, Rule, Setup};
use lifesoup_map::{Bin, Counter, Detail, Map};

use super::{Gatherer, GpuEngine, blocks::Grain};
use crate::{
    CpuEngine, Engine, ReferenceEngine,
    testing::{oscillators, *},
};

/// A block of one cell has its state as `cells`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Counts {
    cells: u32,
    changed: u32,
    higher: u32,
}

fn gather(
    gatherer: &mut Gatherer,
    engine: &mut GpuEngine,
    blocks: Map,
    detail: Detail,
) -> Vec<Counts> {
    let (gpu, bin) = (engine.atlas.gpu.clone(), Bin::at(blocks.level, &engine.rule()));
    let ticket = gpu.submit_slice(|slice| {
        gatherer.record(slice.encoder, engine, blocks, detail)?;
        gpu.read_buffer::<u8>(
            slice.encoder,
            gatherer.bins(),
            (blocks.count() * bin.bytes()) as usize,
        )
    });
    let counts = |bytes: &[u8]| {
        let [cells, changed, higher] = match bin {
            Bin::Cell => [bytes[0].into(), 0, 0],
            Bin::Narrow => {
                let [cells, changed]: [u16; 2] = bytemuck::pod_read_unaligned(bytes);
                [cells.into(), changed.into(), 0]
            }
            Bin::Wide => bytemuck::pod_read_unaligned(bytes),
        };
        Counts { cells, changed, higher }
    };
    gpu.wait_for(ticket.unwrap()).unwrap().chunks(bin.bytes() as usize).map(counts).collect()
}

/// What the bins should hold for these cells, when the other texture has those of `other`.
fn expected(engine: &GpuEngine, blocks: Map, cells: &Pattern, other: &Pattern) -> Vec<Counts> {
    let (grain, bin) =
        (Grain::at(blocks.level, engine.atlas.layout), Bin::at(blocks.level, &engine.rule()));
    let corner = engine.atlas.tiling.area_of(Point::default()).first();
    let [dx, dy] = [(corner.x, grain.columns), (corner.y, grain.rows)]
        .map(|(start, grain)| -start.rem_euclid(grain.into()));
    let mut bins = vec![Counts::default(); blocks.count() as usize];
    let mut add = |at: Point, add: &dyn Fn(&mut Counts)| {
        let at = at.moved(dx, dy);
        if blocks.area().contains(at) {
            let Map { level, origin, size } = blocks;
            let (x, y) = ((at.x >> level) - origin.x, (at.y >> level) - origin.y);
            add(&mut bins[(y * i64::from(size[0]) + x) as usize]);
        }
    };
    for Cell { at, state } in cells.cells() {
        add(at, &|counts| counts.cells += if bin == Bin::Cell { state.into() } else { 1 });
        add(at, &|counts| counts.higher += u32::from(bin == Bin::Wide && state > 1));
    }
    for (one, two) in [(cells, other), (other, cells)].into_iter().filter(|_| bin != Bin::Cell) {
        for cell in one.cells().filter(|cell| two.state(cell.at) == 0) {
            add(cell.at, &|counts| counts.changed += 1);
        }
    }
    bins
}

#[test]
fn every_cell_and_every_change_is_counted_in_its_block() {
    for (rule, tuning) in
        [("345/2/4", SMALL), ("Life", hardware()), ("Life", SMALL), ("Immigration", hardware())]
    {
        let setup = soup(rule, Grid::Dead(size(701, 533)), 0.4);
        let mut reference = ReferenceEngine::new(&setup).unwrap();
        let [now, later] = [11, 2].map(|steps| {
            reference.step(steps).unwrap();
            cells(&mut reference)
        });
        let mut engine = on(&gpu().cramped(), &setup, tuning);
        engine.step(11).and_then(|()| engine.catch_up()).unwrap();
        for level in [0, 1, 2, 3, 5, 7, 8, 30] {
            let blocks = Map { level, origin: Point::new(-128, -192), size: [288, 384] };
            let mut gatherer = Gatherer::new(&engine.atlas.gpu);
            let found = gather(&mut gatherer, &mut engine, blocks, Detail::Exact);
            assert!(found == expected(&engine, blocks, &now, &later), "{rule} at level {level}");
        }
    }
}

/// Ash all over a large grid, and one fire.
fn mostly_settled() -> Setup {
    let ash = cells(&mut on_gpu(&oscillators(), SMALL));
    let cells = Pattern::of(ash.cells().chain(named("r-pentomino").moved(20, 20).cells()));
    Setup::new(Rule::LIFE, Grid::Dead(size(1500, 1400)), cells)
}

#[test]
fn a_picture_of_generations_that_were_put_off_disturbs_nothing() {
    let setup = mostly_settled();
    // On the cramped GPU, most pictures fall in the middle of a pass.
    for gpu in [gpu().clone(), gpu().cramped()] {
        let (mut engine, mut cpu) = (on(&gpu, &setup, SMALL), CpuEngine::new(&setup).unwrap());
        engine.step(600).unwrap();
        let (mut random, mut gatherer) = (fastrand::Rng::with_seed(1), Gatherer::new(&gpu));
        for _ in 0..80 {
            engine.work(engine.generation() + random.u64(1..5)).unwrap();
            cpu.step(engine.generation() - cpu.generation()).unwrap();
            let (level, origin) = (random.u32(..3) / 2, Point::new(random.i64(-350..150), -99));
            let blocks = Map { level, origin, size: [192, 192] };
            let found = gather(&mut gatherer, &mut engine, blocks, Detail::Quick);
            let now = cells(&mut cpu);
            let is_right = level > 0 || found == expected(&engine, blocks, &now, &now);
            assert!(is_right, "generation {}", engine.generation());
        }
        engine.step(24).unwrap();
        cpu.step(engine.generation() - cpu.generation()).unwrap();
        assert_same(&mut engine, &mut cpu);
    }
}

#[test]
fn sleeping_tiles_keep_their_counts_and_the_rest_get_new_ones() {
    let mut engine = on_gpu(&mostly_settled(), SMALL);
    while !engine.surveyor.forecast.is_ash || engine.generation() < 500 {
        engine.step(6).and_then(|()| engine.finish()).unwrap();
    }
    for level in [1, 3, 6, 8] {
        let blocks = Map { level, origin: Point::new(-192, -192), size: [384, 384] };
        let mut gatherer = Gatherer::new(gpu());
        for steps in [0, 1, 2, 3, 6, 5, 60, 4, 12, 2] {
            engine.step(steps).unwrap();
            let [kept, fresh] = [&mut gatherer, &mut Gatherer::new(gpu())]
                .map(|gatherer| gather(gatherer, &mut engine, blocks, Detail::Quick));
            assert!(kept == fresh, "level {level}, generation {}", engine.generation());
        }
        // A bin that is spoilt stays so only if it is not counted again.
        gpu().queue.write_buffer(gatherer.bins(), 0, &vec![0; gatherer.bins().size() as usize]);
        engine.step(6).unwrap();
        let [kept, fresh] = [&mut gatherer, &mut Gatherer::new(gpu())].map(|gatherer| {
            let counts = gather(gatherer, &mut engine, blocks, Detail::Quick);
            counts.iter().map(|counts| counts.cells).sum::<u32>()
        });
        assert!(0 < kept && kept < fresh, "{kept} of {fresh} at level {level}");
    }
}
