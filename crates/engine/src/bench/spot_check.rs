//! What the reference engine says of a few small windows of a soup of any size. It needs only the
//! cells that can have reached them.

use lifesoup_base::Result;
use lifesoup_life::{Cell, Grid, Pattern, Point, Rect, Rule, Setup, Size, Soup};

use crate::{
    Engine, ReferenceEngine,
    reference::{index, next_ranged_state},
};

/// The side of a window, which is wider than any halo and lies across a tile's border more often than not.
const WINDOW: u32 = 136;

/// Above this range the reference would take minutes, so small windows are checked after one pass.
const LONG_RANGE: u32 = 16;
const SMALL_WINDOW: u32 = 12;

pub fn passes_for(rule: &Rule) -> u32 {
    if rule.range() > LONG_RANGE { 1 } else { 2 }
}

/// Two corners and the middle of a soup that fills its grid. Those of a soup of islands may be at
/// sea, so it gets a window on land too.
pub fn windows(setup: &Setup, soup: &Soup) -> Vec<Rect> {
    let (area, half, around) = (setup.grid.area(), i64::from(WINDOW / 2), first_cells(setup, soup));
    let (first, last) = (area.first().moved(half, half), area.last().moved(1 - half, 1 - half));
    let spread_out = |i: i64| {
        first.moved((last.x - first.x) * (i % 12) / 11, (last.y - first.y) * (i / 12) / 11)
    };
    let places = (0..144).map(spread_out).filter(|_| soup.islands);
    let on_land = places.max_by_key(|&place| around(place, 16).population());
    let centres = [first, Point::default(), last].into_iter().chain(on_land);
    let side = if setup.rule.range() > LONG_RANGE { SMALL_WINDOW } else { WINDOW };
    centres.map(|at| Size::square(side).centred().moved(at.x, at.y)).collect()
}

/// What each window holds after `generations`.
pub fn cells_in(
    windows: &[Rect],
    setup: &Setup,
    soup: &Soup,
    generations: u32,
) -> Result<Vec<Pattern>> {
    let around = first_cells(setup, soup);
    let cells = |window: &Rect| {
        let centred = Size::square(window.width as u32).centred();
        let side = window.width as u32 + 2 * generations * setup.rule.range();
        let centre = window.first().moved(-centred.x, -centred.y);
        if let (Some(rule), 1) = (setup.rule.ranged(), generations) {
            let (cells, area) = (around(centre, side), Size::square(side).centred());
            let states = Vec::from_iter(area.points().map(|at| cells.state(at)));
            let state = |at: Point| states[index(area, at.moved(-centre.x, -centre.y))];
            let neighbours = Vec::from_iter(rule.neighbours());
            let next = |at| Cell { at, state: next_ranged_state(rule, &neighbours, at, state) };
            return Ok(Pattern::of(window.points().map(next)));
        }
        let start = Setup::new(setup.rule, Grid::Dead(Size::square(side)), around(centre, side));
        let mut reference = ReferenceEngine::new(&start)?;
        reference.step(generations.into())?;
        Ok(reference.read(centred)?.moved(centre.x, centre.y))
    };
    windows.iter().map(cells).collect()
}

/// Gives the square of the soup that has some centre and side, moved to the origin.
fn first_cells(setup: &Setup, soup: &Soup) -> impl Fn(Point, u32) -> Pattern {
    let (grid, field, chart) = (setup.grid, soup.field(&setup.rule), setup.islands());
    move |centre, side| {
        let flood = chart.as_ref().map(|chart| chart.flood());
        let state = |at: Point| match (grid.locate(at.moved(centre.x, centre.y)), flood) {
            (None, _) => 0,
            (Some(at), None) => field.state(at),
            (Some(at), Some(flood)) => {
                flood.drops_on(Rect::spanning(at, at)).find_map(|drop| drop.state(at)).unwrap_or(0)
            }
        };
        Pattern::of(Size::square(side).centred().points().map(|at| Cell { at, state: state(at) }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::CpuEngine;

    #[test]
    fn the_spots_have_cells_and_tell_a_right_engine_from_a_wrong_one() {
        let size = Size::square(1024);
        for islands in [false, true] {
            let soup = Soup { islands, ..Soup::plain(size, 1, 0.5) };
            let setup = Setup::new(Rule::LIFE, Grid::Wrap(size), soup);
            let windows = windows(&setup, &soup);
            let spots = cells_in(&windows, &setup, &soup, 8).unwrap();
            assert!(spots.last().unwrap().population() > 1000);
            let passes = |setup: Setup| {
                let mut engine = CpuEngine::new(&setup).unwrap();
                engine.step(8).unwrap();
                windows
                    .iter()
                    .zip(&spots)
                    .all(|(&area, cells)| engine.read(area).unwrap() == *cells)
            };
            assert!(!passes(Setup { rule: "B38/S23".parse().unwrap(), ..setup.clone() }));
            assert!(passes(setup));
        }
    }
}
