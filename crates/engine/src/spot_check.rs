//! What the reference engine says of a few small windows of a soup of any size. It needs only the
//! cells that can have reached them.

use lifesoup_base::Result;
use lifesoup_life::{Cell, Grid, Pattern, Point, Rect, Setup, Size, Soup};

use super::{Engine, ReferenceEngine};

/// The side of a window, which is wider than any halo and lies across a tile's border more often than not.
const WINDOW: u32 = 136;

pub struct Spot {
    pub area: Rect,
    pub cells: Pattern,
}

/// Two corners and the middle of a soup that fills its grid, after so many generations. Those of a
/// soup of islands may be at sea, so it gets a window on land too.
pub fn spots(setup: &Setup, soup: &Soup, generations: u32) -> Result<Vec<Spot>> {
    let Setup { rule, grid, .. } = *setup;
    let (field, chart, area) = (soup.field(&rule), setup.islands(), grid.area());
    let flood = chart.as_ref().map(|chart| chart.flood(&rule));
    let first_state = |at: Point| match (grid.locate(at), flood) {
        (None, _) => 0,
        (Some(at), None) => field.state(at),
        (Some(at), Some(flood)) => {
            flood.drops_on(Rect::spanning(at, at)).next().map_or(0, |drop| drop.state(at))
        }
    };
    let around = |centre: Point, side: u32| {
        let state = move |at: Point| first_state(at.moved(centre.x, centre.y));
        Pattern::of(Size::square(side).centred().points().map(|at| Cell { at, state: state(at) }))
    };

    let half = i64::from(WINDOW / 2);
    let (first, last) = (area.first().moved(half, half), area.last().moved(1 - half, 1 - half));
    let spread_out = |i: i64| {
        first.moved((last.x - first.x) * (i % 12) / 11, (last.y - first.y) * (i / 12) / 11)
    };
    let places = (0..144).map(spread_out).filter(|_| soup.islands);
    let on_land = places.max_by_key(|&place| around(place, 16).population());

    let (window, patch) = (Size::square(WINDOW).centred(), WINDOW + 2 * generations * rule.range());
    let spot = |centre: Point| {
        let start = Setup::new(rule, Grid::Dead(Size::square(patch)), around(centre, patch));
        let mut reference = ReferenceEngine::new(&start)?;
        reference.step(generations.into())?;
        Ok(Spot {
            area: window.moved(centre.x, centre.y),
            cells: reference.read(window)?.moved(centre.x, centre.y),
        })
    };
    [first, Point::default(), last].into_iter().chain(on_land).map(spot).collect()
}

#[cfg(test)]
mod tests {
    use lifesoup_life::Rule;

    use super::*;
    use crate::CpuEngine;

    #[test]
    fn the_spots_have_cells_and_tell_a_right_engine_from_a_wrong_one() {
        let size = Size::square(1024);
        for islands in [false, true] {
            let soup = Soup { islands, ..Soup::plain(size, 1, 0.5) };
            let setup = Setup::new(Rule::LIFE, Grid::Wrap(size), soup);
            let spots = spots(&setup, &soup, 8).unwrap();
            assert!(spots.last().unwrap().cells.population() > 1000);
            let passes = |setup: Setup| {
                let mut engine = CpuEngine::new(&setup).unwrap();
                engine.step(8).unwrap();
                spots.iter().all(|spot| engine.read(spot.area).unwrap() == spot.cells)
            };
            assert!(!passes(Setup { rule: "B38/S23".parse().unwrap(), ..setup.clone() }));
            assert!(passes(setup));
        }
    }
}
