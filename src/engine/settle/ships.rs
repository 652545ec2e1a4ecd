//! Whether all that moves on the infinite plane will leave without hitting anything.

use crate::{
    engine::{Engine, ReferenceEngine},
    error::Result,
    life::{Cell, Grid, Pattern, Point, Rect, Rule, Setup},
};

/// Cells this far apart are tried as one object, nearest first: some ships have wide gaps.
const GAPS: [i64; 3] = [2, 8, 32];

/// The most cells of a ship.
const LARGEST_SHIP: u64 = 10_000;

/// The sparks of oscillators reach no further than this from their cells in any one phase.
const SPARKS: i64 = 32;

/// Something that repeats, with or without moving.
struct Object {
    /// It holds all the phases, and every cell that they can affect.
    envelope: Rect,
    period: i64,
    dx: i64,
    dy: i64,
}

/// `later` is `now` after `generations`, a multiple of the period of most that stays in place.
/// False also if something changes that is not understood, or if nothing moves at all.
pub fn all_escape(rule: Rule, now: Pattern, later: &Pattern, generations: u64) -> Result<bool> {
    let has_changed = |cell: &Cell| later.state(cell.at) != cell.state;
    let mut seeds: Vec<_> = now.cells().filter(has_changed).map(|cell| cell.at).collect();
    let (mut rest, mut objects) = (now, Vec::new());
    while let Some(seed) = seeds.pop() {
        if rest.state(seed) == 0 {
            continue;
        }
        let Some((cells, object)) = object_at(rule, &rest, seed, generations)? else {
            return Ok(false);
        };
        cells.cells().for_each(|cell| rest.put(cell.at, 0));
        // In a stream, the ship ahead may seem not to move, because this one takes its place.
        let periods = generations as i64 / object.period;
        seeds.push(seed.moved(periods * object.dx, periods * object.dy));
        objects.push(object);
    }
    let anything_changes = !objects.is_empty();
    let at_rest = |bounds| Object { envelope: grown(bounds, SPARKS), period: 1, dx: 0, dy: 0 };
    objects.extend(rest.bounds().map(at_rest));
    let meets_another =
        |(index, a): (usize, &Object)| objects[..index].iter().any(|b| a.may_meet(b));
    Ok(anything_changes && !objects.iter().enumerate().any(meets_another))
}

/// The cells around `seed` that repeat on their own, and how.
fn object_at(
    rule: Rule,
    all: &Pattern,
    seed: Point,
    longest_period: u64,
) -> Result<Option<(Pattern, Object)>> {
    for cells in GAPS.into_iter().map_while(|gap| cluster(all, seed, gap)) {
        if let Some(object) = run_alone(rule, &cells, longest_period)? {
            return Ok(Some((cells, object)));
        }
    }
    Ok(None)
}

/// The cells that can be reached from `seed` in hops of at most `gap`, unless they are too many.
fn cluster(all: &Pattern, seed: Point, gap: i64) -> Option<Pattern> {
    let mut cells = Pattern::of([Cell { at: seed, state: all.state(seed) }]);
    let mut unexplored = vec![seed];
    for _ in 0..LARGEST_SHIP {
        let Some(from) = unexplored.pop() else { return Some(cells) };
        for at in grown(Rect::spanning(from, from), gap).points() {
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
            let envelope = grown(envelope, 1 + dx.abs().max(dy.abs()));
            return Ok(Some(Object { envelope, period, dx, dy }));
        }
    }
    Ok(None)
}

fn grown(area: Rect, by: i64) -> Rect {
    Rect::spanning(area.first().moved(-by, -by), area.last().moved(by, by))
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
