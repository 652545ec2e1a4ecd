//! A scene of the show, and when it is over.

use lifesoup_life::{Grid, Setup, Size};
use lifesoup_player::camera::{Animator, Shot, Sight, Staging, filling_zoom, first_glider};
use lifesoup_render::{Camera, Position, Theme};

use crate::playlist::{Entry, Framing, Turn};

/// In pixels a cell.
const LEAST_VISIBLE: f64 = 0.7;

const USUAL_PACE: f64 = 0.8;

/// An entry of the playlist, with all its lots drawn.
pub struct Scene {
    pub entry: &'static Entry,
    pub setup: Setup,
    pub theme: Theme,
    /// Generations that pass before it is shown.
    pub lead_in: u64,
    pub stays_flat: bool,
    /// For the camera's wandering.
    pub seed: u64,
}

impl Scene {
    /// Its shots take `seconds`, unless it is a hunt, which takes as long as it takes.
    pub fn animator(&self, screen: Size, seconds: f64, cell_size: Option<f64>) -> Animator {
        let (Self { entry, setup, .. }, grid) = (self, self.setup.grid);
        let staging = Staging {
            glider: first_glider(setup),
            extent: setup.bounds(),
            least_zoom: match (entry.framing, grid) {
                (Framing::Cells, _) => LEAST_VISIBLE,
                (Framing::Fill, Grid::Wrap(size)) => filling_zoom(size, screen),
                (Framing::Fill | Framing::Whole, _) => 0.0,
            },
            fixed_zoom: cell_size,
            stays_flat: self.stays_flat,
            ..Staging::default()
        };
        // The built-in patterns are laid out around the origin.
        let middle = setup.bounds().filter(|_| entry.turn == Turn::File).map(Position::middle_of);
        let centre = staging.glider.or(middle).unwrap_or_default();
        let mut camera = Camera { centre, ..Camera::new(screen, &setup.rule) };
        let (start, random) = (
            Shot { to: Some(entry.start), ..Shot::default() },
            &mut fastrand::Rng::with_seed(self.seed),
        );
        camera.zoom = staging.zoom(&start, camera, Sight::of(grid, 0), random);
        let animator = Animator::new(camera, &entry.opening, &entry.shots, staging, self.seed);
        if entry.turn == Turn::Hunt { animator } else { animator.lasting(seconds, grid) }
    }

    /// As a share of the tour's speed.
    pub fn pace(&self) -> f64 {
        let with_states = self.entry.pace_with_states.filter(|_| self.setup.rule.states() > 2);
        with_states.or(self.entry.pace).unwrap_or(USUAL_PACE)
    }

    pub fn caption(&self) -> String {
        let (rule, notes) = (self.setup.rule, &self.setup.notes);
        if let (Turn::File, Some(name)) = (self.entry.turn, &notes.name) {
            // The first paragraph usually says what it is.
            let lines =
                notes.comments.iter().map(|line| line.trim()).skip_while(|line| line.is_empty());
            let about = Vec::from_iter(lines.take_while(|line| !line.is_empty()).take(9)).join(" ");
            return [shortened(name, 80), shortened(&about, 240)].join("\n").trim_end().into();
        }
        let name = rule.name().map_or(rule.to_string(), String::from);
        format!("{name}: {}", self.entry.caption)
    }
}

fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => {
            format!("{}…", text[..end].trim_end_matches(char::is_alphanumeric).trim_end())
        }
        None => text.into(),
    }
}

/// Decides when a scene is over.
#[derive(Default)]
pub struct SceneTimer {
    pub age: f64,
    quiet_for: f64,
}

impl SceneTimer {
    /// Every scene gets this long to get going, and must be quiet this long to end.
    const GRACE: f64 = 6.0;

    /// `activity` is the share of the cells in view that change.
    pub fn advance(&mut self, seconds: f64, activity: f32) {
        // That is a pulsar and a few gliders.
        let is_quiet = activity < 0.0002;
        self.age += seconds;
        self.quiet_for =
            if is_quiet && self.age > Self::GRACE { self.quiet_for + seconds } else { 0.0 };
    }

    pub fn is_quiet(&self) -> bool {
        self.quiet_for >= Self::GRACE / 2.0
    }

    pub fn is_due(&self, scene_length: f64) -> bool {
        self.age >= scene_length || self.quiet_for >= Self::GRACE
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scene_ends_when_it_is_quiet_or_its_time_is_up() {
        let length = |activity: fn(f64) -> f32| {
            let mut timer = SceneTimer::default();
            while !timer.is_due(60.0) {
                timer.advance(0.5, activity(timer.age));
            }
            timer.age
        };
        assert_eq!(length(|_| 0.05), 60.0);
        assert_eq!(length(|age| if age < 20.0 { 0.05 } else { 0.0001 }), 26.0, "a stray glider");
        assert_eq!(length(|age| if age % 3.0 < 2.0 { 0.0 } else { 0.05 }), 60.0, "lulls");
    }
}
