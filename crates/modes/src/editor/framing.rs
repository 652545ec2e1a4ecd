//! Where the camera goes without being steered: the first view, Fit, and following the pattern.

use lifesoup_life::{FirstCells, Grid, Rect, Setup, Size};
use lifesoup_render::{Camera, Margins, Position, Zoom};

use super::{Editor, Glide};

/// In points a cell: a small pattern opens as large as the first, and the camera backs away to the
/// second as it grows.
const CLOSE: f64 = 32.0;
const BACKED_AWAY: f64 = 6.0;

/// The most of the screen's width and height that a small pattern fills.
const SHARE_OF_SCREEN: f64 = 0.65;

#[derive(Clone, Copy, Default, PartialEq)]
enum Following {
    #[default]
    No,
    /// All of it stays in view.
    Pattern,
    /// A small pattern that began here is followed if it travels, until the user steps in.
    Escort(Rect),
}

#[derive(Default)]
pub struct Framing {
    following: Following,
    /// The camera that Fit last chose, and the cells that it was for.
    fitted: Option<(Camera, Option<Rect>)>,
    /// What the interface covered in the last frame.
    pub covered: Margins,
}

impl Framing {
    pub fn stop_following(&mut self) {
        self.following = Following::No;
    }

    pub fn stop_escorting(&mut self) {
        if self.following != Following::Pattern {
            self.stop_following();
        }
    }
}

pub fn is_small(setup: &Setup) -> bool {
    matches!(&setup.start, FirstCells::Pattern(cells) if cells.population() < 1000)
}

impl Editor {
    /// Gives a world its first view.
    pub fn frame_opening(&mut self, setup: &Setup, zoom: Option<Zoom>) {
        let (now, bounds) = (self.glide.camera, setup.bounds());
        let free = Camera::opening(now.free_size(), setup, zoom, self.scale_factor);
        let mut camera = Camera { screen: now.screen, margins: now.margins, ..free };
        let fitted = camera.fitted(setup.grid, bounds);
        let is_whole = camera == fitted;
        self.framing.stop_escorting();
        // The empty plane has no view that shows it whole.
        let is_whole = is_whole && (bounds.is_some() || setup.grid != Grid::Infinite);
        if zoom.is_none() && !is_whole && is_small(setup) {
            let bounds = bounds.unwrap_or(Size::square(16).centred());
            let close =
                (SHARE_OF_SCREEN * camera.zoom_to_fit(bounds)).min(CLOSE * self.scale_factor);
            camera.zoom = camera.zoom.max(close.floor());
            self.framing.following = Following::Escort(bounds);
        }
        (self.glide, self.framing.fitted) = (Glide::new(camera), Some((fitted, bounds)));
    }

    pub(super) fn fit(&mut self) {
        self.fit_to(self.bounds());
    }

    fn fit_to(&mut self, bounds: Option<Rect>) {
        let goal = self.glide.goal().fitted(self.simulation().laws().grid, bounds);
        self.glide.fly_to(goal);
        self.framing.fitted = Some((goal, bounds));
    }

    fn bounds(&self) -> Option<Rect> {
        self.simulation().vitals().census?.bounds
    }

    pub(super) fn toggle_following(&mut self) {
        let was_on = self.framing.following == Following::Pattern;
        self.framing.following = if was_on { Following::No } else { Following::Pattern };
        self.say(if was_on { "No longer following" } else { "Following the pattern" });
    }

    /// What was fitted stays fitted when a panel opens or closes, and any other view stays put.
    pub(super) fn mind_margins(&mut self) {
        let (margins, goal) = (self.framing.covered, self.glide.goal());
        if self.tour.is_some() {
            self.glide.camera.margins = margins;
        } else if margins != goal.margins {
            self.glide.set_margins(margins);
            let is_kept = |(fitted, _): &(Camera, _)| {
                (fitted.centre, fitted.zoom) == (goal.centre, goal.zoom)
            };
            self.framing
                .fitted
                .filter(is_kept)
                .into_iter()
                .for_each(|(_, bounds)| self.fit_to(bounds));
        }
    }

    pub(super) fn follow(&mut self, seconds: f64) {
        let Some(bounds) = self.bounds().filter(|_| self.simulation().has_arrived()) else {
            return;
        };
        let goal = self.glide.goal();
        match self.framing.following {
            Following::No => {}
            Following::Pattern => {
                let framed = goal.framing(bounds);
                self.glide.fly_to(Camera { zoom: goal.zoom.min(framed.zoom), ..framed });
            }
            Following::Escort(first) => self.escort(first, bounds, seconds),
        }
    }

    fn escort(&mut self, first: Rect, bounds: Rect, seconds: f64) {
        let (goal, simulation) = (self.glide.goal(), self.simulation());
        let (farthest, grid) = (BACKED_AWAY * self.scale_factor, simulation.laws().grid);
        let is_compact = goal.zoom_to_fit(bounds) >= farthest;
        // What leaves its first place altogether is travelling; anything else is watched from there.
        let is_travelling = is_compact && bounds.intersection(first.grown(1)).is_none();
        let is_split = matches!(grid, Grid::Wrap(_)) && !is_compact;
        let subject = Position::middle_of(if is_travelling { bounds } else { first });
        let way = subject.from(goal.centre);
        let [across, down] = [bounds.first(), bounds.last()]
            .map(|corner| Position::of(corner).from(subject).map(f64::abs))
            .into_iter()
            .fold([0.0f64; 2], |most, way| [most[0].max(way[0]), most[1].max(way[1])]);
        let around = Rect { width: 2 * across as i64 + 2, height: 2 * down as i64 + 2, ..bounds };
        let zoom = goal.zoom.min((0.9 * goal.zoom_to_fit(around)).max(farthest));
        if is_split || zoom == goal.zoom && way[0].hypot(way[1]) * zoom < 0.5 {
            return;
        }
        // It lags by a few generations, which hides the jerks of a ship's phases.
        let lag = (8.0 / simulation.pacer.rate()).min(0.6);
        let share = 1.0 - (-seconds / lag).exp();
        let centre = goal.centre.moved(way.map(|cells| cells * share));
        self.glide.fly_to(Camera { centre, zoom, ..goal });
    }
}
