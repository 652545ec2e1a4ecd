//! What the first tour of Life says about itself.

use lifesoup_life::{Grid, in_words};
use lifesoup_render::Camera;

use super::{Leg, Stop, scale::cells_in_view};

/// The camera stays on the first glider for this long, while the rule is told.
pub const CLOSE_SECONDS: f64 = 14.0;

/// And this long on the whole world.
pub const FAR_SECONDS: f64 = 15.0;

/// The captions follow the stops and not the clock, as a larger world takes longer to rise from.
#[derive(Clone, Copy)]
pub struct Introduction {
    part: Part,
    /// The seconds that the part takes, and those that have passed.
    length: f64,
    age: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    CloseUp,
    Rise,
    Survey,
    Over,
}

impl Introduction {
    pub fn close_up(leg: &Leg) -> Self {
        Self { part: Part::CloseUp, length: leg.seconds, age: 0.0 }
    }

    pub(super) fn begin(&mut self, stop: Stop, leg: &Leg) {
        let part = match (self.part, stop) {
            (Part::CloseUp, Stop::Rise(_)) => Part::Rise,
            (Part::Rise, Stop::Survey) => Part::Survey,
            _ => Part::Over,
        };
        *self = Self { part, length: leg.seconds, age: 0.0 };
    }

    pub fn advance(&mut self, seconds: f64) {
        self.age += seconds;
    }

    pub fn is_over(&self) -> bool {
        self.part == Part::Over
    }

    pub fn caption(&self, camera: &Camera, grid: Grid) -> Option<String> {
        Some(match (self.part, self.age / self.length) {
            (Part::CloseUp, 0.03..0.4) => "This is Conway's Game of Life. Each square is a cell, alive or dead.".into(),
            (Part::CloseUp, 0.4..) | (Part::Rise, ..0.1) => "A cell is born with 3 live neighbours, and survives with 2 or 3. That alone makes this glider fly.".into(),
            (Part::Rise, 0.4..0.8) => "All the rest grows out of random cells, by the same rule.".into(),
            (Part::Survey, ..0.35) => format!("You are looking at {} cells.", in_words(cells_in_view(camera, grid))),
            (Part::Survey, 0.4..) => "The bright fronts are weather: fresh random cells fall there. Without it, all would settle.".into(),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use lifesoup_life::{Rule, Setup, Soup, testing::size};

    use super::{
        super::{Sight, Tour, whole},
        *,
    };

    #[test]
    fn the_fronts_are_explained_while_the_whole_world_is_in_view() {
        let screen = size(1920, 1080);
        for world in [size(1920, 1080), size(131_072, 73_728)] {
            let grid = Grid::Wrap(world);
            let setup = Setup::with_weather(Rule::LIFE, grid, Soup::plain(world, 1, 0.5));
            let mut tour = Tour::opening(screen, &setup);
            tour.introduce();
            let mut told = 0;
            for _ in 0..65 {
                let camera =
                    tour.advance(1.0, screen, grid, None, Sight { generation: 0, activity: None });
                if tour.caption(grid).is_some_and(|caption| caption.contains("fronts")) {
                    assert!(camera.zoom < 1.1 * whole(camera, grid, None).zoom);
                    told += 1;
                }
            }
            assert!(told >= 8 && tour.has_said_all(), "{told} seconds in {world}");
        }
    }
}
