//! Whether all that moves on the infinite plane will leave without hitting anything.

use std::collections::HashMap;

use lifesoup_base::Result;
use lifesoup_life::{Cell, Grid, Pattern, Point, Rect, Rule, Setup};

use super::watch::Stop;
use crate::{Engine, ReferenceEngine};

/// Distances here are in the rule's ranges. Cells this far apart are tried as one object, nearest first: some ships have wide gaps.
const GAPS: [i64; 3] = [2, 8, 32];

/// In cells. Ships are not looked for under a range that needs a wider gap, as it would take minutes.
const WIDEST_GAP: i64 = 40;

/// The most cells of a ship.
const LARGEST_SHIP: u64 = 10_000;

/// The sparks of oscillators reach no further than this from their cells in any one phase.
const SPARKS: i64 = 32;

/// Something that repeats, with or without moving.
#[derive(Clone, Copy)]
struct Object {
    /// It holds all the phases, and every cell that they can affect.
    envelope: Rect,
    period: i64,
    dx: i64,
    dy: i64,
}

/// `later` is `now` after `generations`, a multiple of the period of most that stays in place.
/// False also if something changes that is not understood, or if nothing moves at all. `go_on` is
/// called often, and may end it.
pub fn all_escape(
    rule: Rule,
    now: Pattern,
    later: &Pattern,
    generations: u64,
    go_on: &mut dyn FnMut() -> Result<(), Stop>,
) -> Result<bool, Stop> {
    let has_changed = |cell: &Cell| later.state(cell.at) != cell.state;
    let mut seeds: Vec<_> = now.cells().filter(has_changed).map(|cell| cell.at).collect();
    let (mut rest, mut objects) = (now, Vec::new());
    let mut shapes = Shapes { rule, longest_period: generations, known: HashMap::new() };
    while let Some(seed) = seeds.pop() {
        if rest.state(seed) == 0 {
            continue;
        }
        go_on()?;
        let Some((cells, object)) = shapes.object_at(&rest, seed)? else { return Ok(false) };
        cells.cells().for_each(|cell| rest.put(cell.at, 0));
        // In a stream, the ship ahead may seem not to move, because this one takes its place.
        let periods = generations as i64 / object.period;
        seeds.push(seed.moved(periods * object.dx, periods * object.dy));
        objects.push(object);
    }
    let anything_changes = !objects.is_empty();
    let at_rest = |bounds| Object {
        envelope: Rect::grown(bounds, SPARKS * i64::from(rule.range())),
        period: 1,
        dx: 0,
        dy: 0,
    };
    objects.extend(rest.bounds().map(at_rest));
    Ok(anything_changes && !any_two_meet(objects))
}

fn any_two_meet(mut objects: Vec<Object>) -> bool {
    let motion = |object: &Object| (object.period, object.dx, object.dy);
    objects.sort_by_key(motion);
    let mut fleets = Vec::from_iter(objects.chunk_by_mut(|a, b| motion(a) == motion(b)));
    while let Some(fleet) = fleets.pop() {
        if fleets.iter_mut().any(|other| fleets_meet(fleet, other)) {
            return true;
        }
    }
    false
}

/// All objects of a fleet move alike, so its bounding box does too. Fleets whose boxes meet are
/// halved until single objects are left.
fn fleets_meet(a: &mut [Object], b: &mut [Object]) -> bool {
    let (larger, smaller) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    let bounds = |fleet: &[Object]| Object {
        envelope: fleet.iter().fold(fleet[0].envelope, |all, object| all.union(object.envelope)),
        ..fleet[0]
    };
    let (whole, middle) = (bounds(larger), larger.len() / 2);
    if !whole.may_meet(&bounds(smaller)) {
        return false;
    } else if middle == 0 {
        return true;
    }
    let is_wide = whole.envelope.width > whole.envelope.height;
    larger.select_nth_unstable_by_key(
        middle,
        |Object { envelope, .. }| {
            if is_wide { envelope.x } else { envelope.y }
        },
    );
    let (first, second) = larger.split_at_mut(middle);
    fleets_meet(first, smaller) || fleets_meet(second, smaller)
}

/// Runs clusters on their own, and each shape only once.
struct Shapes {
    rule: Rule,
    longest_period: u64,
    /// By the cells and their states, with the corner at the origin.
    known: HashMap<Vec<(Point, u8)>, Option<Object>>,
}

impl Shapes {
    /// The cells around `seed` that repeat on their own, and how.
    fn object_at(&mut self, all: &Pattern, seed: Point) -> Result<Option<(Pattern, Object)>> {
        let range = i64::from(self.rule.range());
        // A shape is run at the origin, so it must not matter where it is.
        let can_be_tried = |gap: &i64| gap * range <= WIDEST_GAP && self.rule.is_alike_after(1, 0);
        for cells in
            GAPS.into_iter().filter(can_be_tried).map_while(|gap| cluster(all, seed, gap * range))
        {
            let Point { x, y } = cells.bounds().map_or(seed, Rect::first);
            let shape = cells.mapped(|at| at.moved(-x, -y));
            let key = Vec::from_iter(shape.cells().map(|cell| (cell.at, cell.state)));
            let object = match self.known.get(&key) {
                Some(&object) => object,
                None => run_alone(self.rule, &shape, self.longest_period)?,
            };
            self.known.insert(key, object);
            if let Some(object) = object {
                return Ok(Some((
                    cells,
                    Object { envelope: object.envelope.moved(x, y), ..object },
                )));
            }
        }
        Ok(None)
    }
}

/// The cells that can be reached from `seed` in hops of at most `gap`, unless they are too many.
fn cluster(all: &Pattern, seed: Point, gap: i64) -> Option<Pattern> {
    let mut cells = Pattern::of([Cell { at: seed, state: all.state(seed) }]);
    let mut unexplored = vec![seed];
    for _ in 0..LARGEST_SHIP {
        let Some(from) = unexplored.pop() else { return Some(cells) };
        for at in Rect::spanning(from, from).grown(gap).points() {
            if all.state(at) != 0 && cells.state(at) == 0 {
                cells.put(at, all.state(at));
                unexplored.push(at);
            }
        }
    }
    None
}

fn run_alone(rule: Rule, cells: &Pattern, longest_period: u64) -> Result<Option<Object>> {
    let mut engine = ReferenceEngine::new(&Setup::new(rule, Grid::Infinite, cells.clone()))?;
    let first = engine.census()?;
    let Some(start) = first.bounds else { return Ok(None) };
    let mut envelope = start;
    for period in 1..=longest_period as i64 {
        engine.step(1)?;
        let census = engine.census()?;
        let is_alike = census.population <= 4 * first.population + 64;
        let Some(bounds) = census.bounds.filter(|_| is_alike) else { break };
        envelope = envelope.union(bounds);
        let (dx, dy) = (bounds.x - start.x, bounds.y - start.y);
        if census.population == first.population && engine.read(bounds)?.moved(-dx, -dy) == *cells {
            // It moves in jumps of a period, and we take it to glide.
            let envelope = envelope.grown(i64::from(rule.range()) + dx.abs().max(dy.abs()));
            return Ok(Some(Object { envelope, period, dx, dy }));
        }
    }
    Ok(None)
}

impl Object {
    /// Whether the envelopes overlap now or later. Objects at the same velocity would have met by now.
    fn may_meet(&self, other: &Self) -> bool {
        let (a, b) = (self.envelope, other.envelope);
        // In cells for each product of the two periods.
        let speed = |own: i64, others: i64| own * other.period - others * self.period;
        let (vx, vy) = (speed(self.dx, other.dx), speed(self.dy, other.dy));
        let across = overlap_times(b.x - a.last().x, b.last().x - a.x, vx);
        let down = overlap_times(b.y - a.last().y, b.last().y - a.y, vy);
        (vx, vy) != (0, 0) && across.start.max(down.start).max(0.0) <= across.end.min(down.end)
    }
}

/// When something that moves at `speed` has gone between `least` and `most` cells.
fn overlap_times(least: i64, most: i64, speed: i64) -> std::ops::Range<f64> {
    let [from, to] = [least, most].map(|distance| distance as f64 / speed as f64);
    match speed {
        0 if (least..=most).contains(&0) => f64::NEG_INFINITY..f64::INFINITY,
        0 => f64::INFINITY..f64::NEG_INFINITY,
        _ => from.min(to)..from.max(to),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{named, seeded};

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn fleets_meet_just_when_two_of_their_objects_do(
            objects in prop::collection::vec((-900..900i64, -900..900i64, -1..=1i64, 0..=1i64), 1..40),
        ) {
            let objects = Vec::from_iter(objects.into_iter().map(|(x, y, dx, dy)| {
                Object { envelope: Rect { x, y, width: 7, height: 7 }, period: 4, dx, dy }
            }));
            let by_pairs = objects.iter().any(|a| objects.iter().any(|b| a.may_meet(b)));
            prop_assert_eq!(any_two_meet(objects), by_pairs);
        }
    }

    #[test]
    fn it_can_be_called_off() {
        let (now, later) = (named("glider"), named("glider").moved(60, 60));
        let outcome = all_escape(Rule::LIFE, now, &later, 240, &mut || Err(Stop::OutOfTime));
        assert!(matches!(outcome, Err(Stop::OutOfTime)));
    }
}
