//! The tour: a camera that flies by itself, in the window, in a recording and in the screensaver.
//!
//! It opens close on a glider and pulls back to the whole world. Then it goes round for ever: it
//! looks at the whole, dives to where things happen, stays a while, and rises again. Once a soup has
//! settled, it visits the rarest objects instead.

pub mod default_world;
mod flight;
mod introduction;
pub mod scale;
#[cfg(test)]
mod tests;
mod visits;

use std::collections::VecDeque;

use introduction::Introduction;
use lifesoup_life::{Grid, Rect, Setup, Size, Weather};
use lifesoup_render::{Camera, Position};

pub use self::{
    flight::{Aim, Flight, Leg, Sight},
    visits::{Caption, Course, Visits},
};

/// The rows of cells on the screen as the tour opens.
pub const FIRST_ROWS: f64 = 20.0;

/// The fastest that a tour runs, in generations a second. A front then passes every 14 seconds.
pub const TOP_SPEED: f64 = 600.0;

const SECONDS_A_DOUBLING: f64 = 2.6;

/// The generations a second at which motion reads from this distance.
pub fn speed_for(camera: &Camera, rule: &lifesoup_life::Rule) -> f64 {
    // Things are as much larger and faster as the range is longer.
    let rows = f64::from(camera.screen.height) / camera.zoom / f64::from(rule.range());
    (0.48 * rows.powf(0.75)).clamp(1.0, TOP_SPEED)
}

/// Where the first glider is, if the world has one in its middle.
pub fn first_glider(setup: &Setup) -> Option<Position> {
    let soup = setup.soup().filter(|soup| soup.islands)?;
    Some(Position::of(Weather::first_glider(soup.size)).moved([1.5; 2]))
}

/// The zoom at which `rows` rows of cells fill the screen.
pub fn zoom_for(rows: f64, screen: Size) -> f64 {
    (f64::from(screen.height) / rows).min(Camera::CLOSEST)
}

/// The least zoom at which a world leaves no part of the screen empty.
pub fn filling_zoom(world: Size, screen: Size) -> f64 {
    let across = f64::from(screen.width) / f64::from(world.width);
    across.max(f64::from(screen.height) / f64::from(world.height))
}

/// The view of the whole world. A torus that is nearly the screen's shape fills it.
pub fn whole(camera: Camera, grid: Grid, extent: Option<Rect>) -> Camera {
    let fitted = camera.fitted(grid, extent);
    let Grid::Wrap(size) = grid else { return fitted };
    let filling = filling_zoom(size, camera.screen);
    Camera { zoom: if filling < 1.35 * fitted.zoom { filling } else { fitted.zoom }, ..fitted }
}

/// A leg that takes as long as its change of zoom needs.
pub fn zooming(from: f64, zoom: f64, aim: Aim) -> Leg {
    Leg { zoom, seconds: 2.0 + SECONDS_A_DOUBLING * (zoom / from).log2().abs().min(14.0), aim }
}

/// A part of the round. Its leg is worked out as it begins, since the world may have changed.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Stop {
    /// Out to the whole world.
    Rise(Option<Aim>),
    Survey,
    Dive {
        rows: f64,
        taste: f64,
    },
    Stay {
        taste: f64,
    },
    /// The same, in the depth view.
    Tilt {
        taste: f64,
    },
}

pub struct Tour {
    /// While there are any, they take the place of the round.
    pub visits: Option<Visits>,
    flight: Flight,
    coming: VecDeque<Stop>,
    dives: usize,
    wants_depth: bool,
    /// While it explains itself.
    introduction: Option<Introduction>,
    /// It goes up to 4, so that the scale stays for a moment after the zoom has stopped.
    scale_presence: f64,
    random: fastrand::Rng,
}

impl Tour {
    /// From close on the middle of a world.
    pub fn opening(screen: Size, setup: &Setup) -> Self {
        // Under another rule the glider does not fly, and the clearing around it would fill the screen.
        let glider = first_glider(setup).filter(|_| setup.rule.is_life());
        let rows =
            FIRST_ROWS * if setup.rule.is_life() { 1.0 } else { f64::from(8 + setup.rule.range()) };
        let middle = setup.bounds().map_or_else(Position::default, Position::middle_of);
        let camera = Camera {
            centre: glider.unwrap_or(middle),
            zoom: zoom_for(rows, screen),
            ..Camera::new(screen, &setup.rule)
        };
        let mut tour = Self::onwards(camera, setup.seed().unwrap_or(0));
        tour.coming = [Stop::Rise(glider.map(Aim::Glider)), Stop::Survey].into();
        tour
    }

    /// From wherever a camera is.
    pub fn onwards(camera: Camera, seed: u64) -> Self {
        Self {
            visits: None,
            flight: Flight::new(camera, seed),
            coming: [Stop::Rise(None), Stop::Survey].into(),
            dives: 0,
            wants_depth: false,
            introduction: None,
            scale_presence: 4.0,
            random: fastrand::Rng::with_seed(!seed),
        }
    }

    /// Has it explain itself, if it is about to open on a glider.
    pub fn introduce(&mut self) {
        if let Some(&Stop::Rise(Some(glider))) = self.coming.front() {
            let zoom = 0.8 * self.flight.camera.zoom;
            let leg = Leg { zoom, seconds: introduction::CLOSE_SECONDS, aim: glider };
            self.introduction = Some(Introduction::close_up(&leg));
            self.flight.begin(leg);
        }
    }

    pub fn caption(&self, grid: Grid) -> Option<String> {
        self.introduction?.caption(&self.flight.camera, grid)
    }

    pub fn has_said_all(&self) -> bool {
        self.introduction.is_some_and(|introduction| introduction.is_over())
    }

    pub fn end_introduction(&mut self) {
        self.introduction = None;
    }

    pub fn wants_depth(&self) -> bool {
        self.wants_depth
    }

    /// Until its next dive.
    pub fn stay_flat(&mut self) {
        self.wants_depth = false;
    }

    pub fn camera(&self) -> Camera {
        self.flight.camera
    }

    /// On a screen that is otherwise bare, the scale shows only while the zoom changes.
    pub fn scale_opacity(&self) -> f32 {
        self.scale_presence.min(1.0) as f32
    }

    /// The camera `seconds` later. `extent` is what there is of the infinite plane.
    pub fn advance(
        &mut self,
        seconds: f64,
        screen: Size,
        grid: Grid,
        extent: Option<Rect>,
        sight: Sight,
    ) -> Camera {
        self.flight.camera.screen = screen;
        self.introduction.iter_mut().for_each(|introduction| introduction.advance(seconds));
        if self.flight.is_over() {
            self.wants_depth = false;
            let leg = match &mut self.visits {
                Some(visits) => visits.next_leg(&self.flight.camera, sight.generation),
                None => {
                    let stop = self.next_stop();
                    self.wants_depth = matches!(stop, Stop::Tilt { .. });
                    let leg = self.leg_to(stop, whole(self.flight.camera, grid, extent), grid);
                    self.introduction
                        .iter_mut()
                        .for_each(|introduction| introduction.begin(stop, &leg));
                    leg
                }
            };
            self.flight.begin(leg);
        }
        let before = self.flight.camera.zoom;
        self.flight.advance(seconds, sight);
        let is_zooming = (self.flight.camera.zoom / before).ln().abs() > 0.03 * seconds;
        let change = if is_zooming { seconds } else { -seconds };
        self.scale_presence = (self.scale_presence + change).clamp(0.0, 4.0);
        self.flight.camera = self.flight.camera.limited(grid);
        self.flight.camera
    }

    fn next_stop(&mut self) -> Stop {
        /// The rows in view at the bottom of each dive, and the activity that it looks for.
        const DIVES: [(f64, f64); 5] =
            [(170.0, 0.3), (1400.0, 0.3), (60.0, 0.04), (600.0, 0.3), (260.0, 0.03)];
        self.coming.pop_front().unwrap_or_else(|| {
            let (rows, taste) = DIVES[self.dives % DIVES.len()];
            self.dives += 1;
            // From further away, a column would be more than one cell.
            let stay = if rows < 200.0 { Stop::Tilt { taste } } else { Stop::Stay { taste } };
            self.coming = [stay, Stop::Rise(None), Stop::Survey].into();
            Stop::Dive { rows: rows * (0.8 + 0.4 * self.random.f64()), taste }
        })
    }

    fn leg_to(&mut self, stop: Stop, whole: Camera, grid: Grid) -> Leg {
        let Camera { zoom, screen, .. } = self.flight.camera;
        // Any place is the middle of a torus.
        let middle = if matches!(grid, Grid::Wrap(_)) { Aim::Free } else { Aim::At(whole.centre) };
        let a_while = 11.0 + 6.0 * self.random.f64();
        match stop {
            Stop::Rise(aim) => zooming(zoom, whole.zoom, aim.unwrap_or(middle)),
            Stop::Survey => {
                let seconds = self.introduction.map_or(a_while, |_| introduction::FAR_SECONDS);
                Leg { zoom: whole.zoom, seconds, aim: middle }
            }
            Stop::Dive { rows, taste } => {
                let bottom = zoom_for(rows, screen).max(2.5 * whole.zoom).min(Camera::CLOSEST);
                zooming(zoom, bottom, Aim::Activity(taste))
            }
            Stop::Tilt { taste } => Leg { zoom, seconds: 2.0 * a_while, aim: Aim::Activity(taste) },
            Stop::Stay { taste } => {
                Leg { zoom: 0.85 * zoom, seconds: a_while, aim: Aim::Activity(taste) }
            }
        }
    }
}
