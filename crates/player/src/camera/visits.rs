//! A round of the rarest objects that a soup has left.

use std::collections::VecDeque;

use glam::{DVec2, dvec2};
use lifesoup_life::{Grid, grouped, objects::Tally};
use lifesoup_render::{Camera, Position};
use lifesoup_simulation::Finds;

use super::{
    flight::{Aim, Leg},
    zoom_for,
};

const MOST_VISITS: usize = 12;
const SECONDS_A_DOUBLING: f64 = 1.6;
const SECONDS_A_STAY: f64 = 7.0;

/// The rows of cells on the screen around a small object.
const ROWS_IN_VIEW: f64 = 26.0;

/// Where the middle of an object is in each generation, as long as it meets nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Course {
    start: Position,
    generation: u64,
    /// Cells a generation.
    velocity: DVec2,
}

impl Course {
    pub fn from_the_origin(velocity: [f64; 2]) -> Self {
        Self { start: Position::default(), generation: 0, velocity: velocity.into() }
    }

    /// Of the example that a census found in this generation.
    pub fn of(tally: &Tally, generation: u64) -> Self {
        let motion = tally.kind.motion;
        let velocity =
            dvec2(motion.shift.x as f64, motion.shift.y as f64) / f64::from(motion.period);
        Self { start: Position::middle_of(tally.area()), generation, velocity }
    }

    pub fn at(&self, generation: u64) -> Position {
        let generations = (i128::from(generation) - i128::from(self.generation)) as f64;
        self.start.moved(self.velocity * generations)
    }

    pub fn is_moving(&self) -> bool {
        self.velocity != DVec2::ZERO
    }

    /// In the copy of a torus that brings it nearest to a place in this generation.
    pub fn near(self, place: Position, generation: u64, grid: Grid) -> Self {
        let Grid::Wrap(size) = grid else { return self };
        let sides = dvec2(size.width.into(), size.height.into());
        let laps = (place.from(self.at(generation)) / sides).round();
        Self { start: self.start.moved(laps * sides), ..self }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Caption {
    pub title: String,
    pub line: String,
}

struct Stop {
    course: Course,
    rows: f64,
    caption: Caption,
}

pub struct Visits {
    /// The last is the one that is being visited.
    stops: VecDeque<Stop>,
    legs: VecDeque<Leg>,
    grid: Grid,
    /// How many have begun.
    begun: usize,
    least: usize,
}

impl Visits {
    /// None if nothing was found.
    pub fn of(finds: &Finds) -> Option<Self> {
        let all = grouped(finds.objects());
        Self::with_remarks(finds, |tally| format!("{} among {all} objects", grouped(tally.count)))
    }

    /// The same, with another line about each.
    pub fn with_remarks(finds: &Finds, remark: impl Fn(&Tally) -> String) -> Option<Self> {
        let stop = |tally: &Tally| {
            let (area, kind) = (tally.area(), &tally.kind);
            let line = format!("{} · {}", kind.motion, remark(tally));
            Stop {
                course: Course::of(tally, finds.generation),
                rows: ROWS_IN_VIEW.max(2.4 * area.width.max(area.height) as f64),
                caption: Caption { title: kind.label().into(), line },
            }
        };
        // On a bounded grid, a ship will have hit something before the camera is there.
        let grid = finds.laws.grid;
        let stays = |tally: &&Tally| grid == Grid::Infinite || !tally.kind.motion.is_moving();
        let stops: VecDeque<_> =
            finds.tallies.iter().filter(stays).take(MOST_VISITS).map(stop).collect();
        (!stops.is_empty()).then(|| Self { stops, legs: VecDeque::new(), grid, begun: 0, least: 0 })
    }

    /// With at least this many to be seen.
    pub fn lasting(self, least: usize) -> Self {
        Self { least, ..self }
    }

    /// Whether a visit has legs left.
    pub(super) fn is_underway(&self) -> bool {
        !self.legs.is_empty()
    }

    /// It goes round and round.
    pub(super) fn next_leg(&mut self, camera: &Camera, generation: u64) -> Leg {
        self.legs.pop_front().unwrap_or_else(|| {
            self.stops.rotate_left(1);
            self.begun += 1;
            let stop = &self.stops[self.stops.len() - 1];
            let course = stop.course.near(camera.centre, generation, self.grid);
            let distance = course.at(generation).from(camera.centre).length();
            let close = zoom_for(stop.rows, camera.screen);
            // It rises until the next one is in view, and turns to it only then.
            let far = camera
                .allowed_zoom(zoom_for(1.3 * distance, camera.screen), self.grid)
                .min(camera.zoom);
            let zooming = |from: f64, zoom: f64, aim| {
                Leg::new(zoom, 1.5 + SECONDS_A_DOUBLING * (zoom / from).log2().abs(), aim)
            };
            let aim = Aim::Object(course);
            self.legs = [zooming(far, close, aim), Leg::new(close, SECONDS_A_STAY, aim)].into();
            zooming(camera.zoom, far, Aim::Free)
        })
    }

    /// Whether `count` kinds have been seen, or all that there are, once the present leg is over.
    pub fn has_seen(&self, count: usize) -> bool {
        self.legs.is_empty() && self.begun >= count.max(self.least).min(self.stops.len())
    }

    /// While the camera stays with one.
    pub fn caption(&self) -> Option<&Caption> {
        self.stops
            .back()
            .filter(|_| self.begun > 0 && self.legs.is_empty())
            .map(|stop| &stop.caption)
    }
}
