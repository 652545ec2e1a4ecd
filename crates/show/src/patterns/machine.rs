//! A delay-line memory: one closed track of reflectors, which winds over the whole screen. Its bits
//! are gliders, and go round for ever.

use std::collections::HashSet;

use fastrand::Rng;
use lifesoup_life::{Cell, Pattern, Point, catalogue};

/// The Snark, which Mike Playle found in 2013. It turns a glider from north-east to south-east, and
/// is ready for another after 43 generations.
const SNARK: &str =
    "......OO...OO ......OO..O.OOO ..........O....O ......OOOO.OO..O ......O..O.O.O.OO
    .........O.O.O.O ..........OO.O.O ..............O . OO .O.......OO .O.O.....OO ..OO . . . . . .
    ............OO ............O .............OOO ...............O";

/// Where the top-left corner of that picture lies from the corner of the track.
const SNARK_CORNER: Point = Point::new(-13, -11);

/// Flying north-east, with its middle cell on the track.
const GLIDER: &str = ".OO O.O ..O";

/// The diagonal steps from one node of the track to the next.
const PITCH: i64 = 36;

/// The steps before a node at which a glider may start: clear of both Snarks, and 44 generations apart.
const SLOTS: [i64; 2] = [10, 21];

/// On the lattice of nodes, clockwise. On the plane they are north-east, south-east and so on.
const WAYS: [Point; 4] = [Point::new(0, -1), Point::new(1, 0), Point::new(0, 1), Point::new(-1, 0)];

fn on_the_plane(Point { x, y }: Point) -> Point {
    Point::new(x - y, x + y)
}

/// It is about this many cells across and down.
pub fn memory(random: &mut Rng, [width, height]: [i64; 2]) -> Pattern {
    let fits = |block: Point| {
        let Point { x, y } = on_the_plane(block);
        4 * PITCH * x.abs() <= width && 4 * PITCH * y.abs() <= height
    };
    let (doors, mut places) = (maze(random, fits), Vec::new());
    // The track goes clockwise round the maze's walls. Each of its blocks has 2x2 nodes.
    let way_from = |node: Point| {
        let block = Point::new(node.x >> 1, node.y >> 1);
        let outwards = [[0, 1], [3, 2]][(node.y & 1) as usize][(node.x & 1) as usize];
        if doors.contains(&(block, outwards)) { outwards } else { (outwards + 1) % 4 }
    };
    let mut node = Point::default();
    loop {
        let way = way_from(node);
        node = node.moved(WAYS[way].x, WAYS[way].y);
        // These are for a glider that comes from the south-west.
        let mut cells = match (4 + way_from(node) - way) % 4 {
            0 => Vec::new(),
            1 => snark().collect(),
            // A glider's mirror image is the glider two generations on, and a cell to the side.
            _ => snark().map(|at| Point::new(1 - at.y, -at.x)).collect(),
        };
        for steps in SLOTS.into_iter().filter(|_| random.u8(..4) > 0) {
            cells.extend(
                catalogue::drawn(GLIDER).cells().map(|it| it.at.moved(-steps - 1, steps - 1)),
            );
        }
        let middle = on_the_plane(node);
        let turned = |at: Point| (0..way).fold(at, |at, _| Point::new(-at.y, at.x));
        places.extend(
            cells.into_iter().map(|at| turned(at).moved(PITCH * middle.x, PITCH * (middle.y - 1))),
        );
        if node == Point::default() {
            return Pattern::of(places.into_iter().map(|at| Cell { at, state: 1 }));
        }
    }
}

fn snark() -> impl Iterator<Item = Point> {
    let cells = catalogue::drawn(SNARK).moved(SNARK_CORNER.x, SNARK_CORNER.y);
    Vec::from_iter(cells.cells().map(|cell| cell.at)).into_iter()
}

/// A random tree over the blocks that fit, as each block with each way that leads out of it.
fn maze(random: &mut Rng, fits: impl Fn(Point) -> bool) -> HashSet<(Point, usize)> {
    let (mut doors, mut seen) = (HashSet::new(), HashSet::from([Point::default()]));
    let mut path = vec![Point::default()];
    while let Some(&block) = path.last() {
        let beyond = |way: usize| block.moved(WAYS[way].x, WAYS[way].y);
        let open =
            Vec::from_iter((0..4).filter(|&way| fits(beyond(way)) && !seen.contains(&beyond(way))));
        match random.choice(open) {
            Some(way) => {
                doors.extend([(block, way), (beyond(way), (way + 2) % 4)]);
                seen.insert(beyond(way));
                path.push(beyond(way));
            }
            None => _ = path.pop(),
        }
    }
    doors
}

#[cfg(test)]
mod tests {
    use lifesoup_engine::{CpuEngine, Engine};
    use lifesoup_life::{Grid, Rect, testing::life};

    use super::*;

    #[test]
    fn the_gliders_go_round_and_nothing_breaks() {
        for seed in 0..4 {
            let first = memory(&mut Rng::with_seed(seed), [1100, 600]);
            let mut engine = CpuEngine::new(&life(Grid::Infinite, first.clone())).unwrap();
            engine.step(5000).unwrap();
            let last = engine.read(Rect::EVERYTHING).unwrap();
            let (before, after) = (first.population(), last.population());
            let kept = first.cells().filter(|cell| last.state(cell.at) == 1).count() as u64;
            assert!(
                before > 6000 && after.abs_diff(before) < before / 8,
                "{before} became {after}"
            );
            assert!((before * 2 / 3..before * 7 / 8).contains(&kept), "{kept} of {before}");
            assert!(first.bounds().unwrap().grown(8).encloses(last.bounds().unwrap()));
        }
    }
}
