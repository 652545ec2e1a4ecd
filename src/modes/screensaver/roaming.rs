//! The screensaver's camera. It never rests, so that nothing burns in, and it leans towards life.

use std::f64::consts::TAU;

use super::scene::{Kind, Scene};
use crate::{
    life::{Lattice, Size},
    render::{Activity, Camera, Position, ZONES},
};

/// In screen heights a second.
const DRIFT: f64 = 0.006;
const PULL: f64 = 0.06;

const BREATH_SECONDS: f64 = 70.0;
const TURNING_SECONDS: f64 = 5.0;

pub struct Roaming {
    pub camera: Camera,
    zoom: f64,
    /// A symmetric scene keeps its middle near the middle of the screen.
    tethered: bool,
    age: f64,
    heading: f64,
    velocity: [f64; 2],
}

impl Roaming {
    pub fn new(scene: &Scene, screen: Size) -> Self {
        let hexagonal = scene.setup.rule.lattice == Lattice::Hexagonal;
        Self {
            camera: Camera { centre: Position::default(), zoom: scene.zoom, screen, hexagonal },
            zoom: scene.zoom,
            tethered: scene.kind == Kind::Symmetric,
            age: 0.0,
            heading: TAU * fastrand::Rng::with_seed(scene.seed).f64(),
            velocity: [0.0; 2],
        }
    }

    pub fn advance(&mut self, seconds: f64, activity: Option<&Activity>) {
        self.age += seconds;
        self.heading += seconds * if self.tethered { 0.2 } else { 0.02 };
        let pull = if self.tethered { [0.0; 2] } else { activity.map_or([0.0; 2], centre_of) };
        let drift = [self.heading.cos(), self.heading.sin()];
        let ease = 1.0 - (-seconds / TURNING_SECONDS).exp();
        self.velocity = [0, 1].map(|i| {
            self.velocity[i] + (DRIFT * drift[i] + PULL * pull[i] - self.velocity[i]) * ease
        });
        self.camera.drag(
            self.velocity.map(|speed| -speed * seconds * f64::from(self.camera.screen.height)),
        );
        // Out first, as patterns grow; never so far that a pixel is several cells.
        self.camera.zoom =
            (self.zoom * (-0.22 * (TAU * self.age / BREATH_SECONDS).sin()).exp()).max(1.0);
    }
}

/// Where the liveliest zones lie, from -0.5 to 0.5 across and down.
fn centre_of(activity: &Activity) -> [f64; 2] {
    let weights = Vec::from_iter(activity.zones.iter().map(|&share| f64::from(share).powi(2)));
    let total = weights.iter().sum::<f64>().max(1e-9);
    let offset = |index: usize| (index as f64 + 0.5) / ZONES as f64 - 0.5;
    let mean = |index_of: fn(usize) -> usize| {
        weights
            .iter()
            .enumerate()
            .map(|(zone, weight)| weight * offset(index_of(zone)))
            .sum::<f64>()
            / total
    };
    [mean(|zone| zone % ZONES), mean(|zone| zone / ZONES)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modes::screensaver::{Choices, scene::Director};

    fn travel(zones: &[f32]) -> [f64; 2] {
        let activity = Some(&Activity { area: Size::square(250).centred(), zones: zones.into() });
        let screen = Size::square(1000);
        let scene = Director::new(1, Choices::default().over(Choices::default())).next(screen);
        let mut roaming = Roaming::new(&Scene { kind: Kind::Soup, zoom: 4.0, ..scene }, screen);
        (0..300).for_each(|_| roaming.advance(1.0 / 30.0, activity));
        roaming.camera.centre.from(Position::default())
    }

    #[test]
    fn the_camera_seeks_activity_and_drifts_without_it() {
        let mut activity = [0.0; ZONES * ZONES];
        let [x, y] = travel(&activity);
        assert!(x.hypot(y) > 5.0);
        activity[ZONES - 1] = 0.1;
        let [x, y] = travel(&activity);
        assert!(x > 20.0 && y < -20.0, "towards the top right, not {x}, {y}");
    }
}
