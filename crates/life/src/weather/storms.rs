//! The shape of the fronts: spirals around vortices, and smaller spirals within them.
//!
//! Going once round a vortex goes once through the cycle, and going away from it makes the time
//! later, which winds the front up. Vortices come in pairs of opposite sense, whose angles cancel at
//! a distance. So a pair disturbs only a disc, and the torus has no seam.

use super::{
    CYCLE,
    noise::{Key, ease},
};

/// In cells.
pub type Place = [f32; 2];

/// How many cycles later it is a whole side away from a great vortex.
const WINDING: f32 = 4.3;

/// Each rank of storms is this much smaller than the one before, and three times as many.
const SHRINKING: f32 = 2.5;

/// A smaller storm would be lost among the embers.
const SMALLEST_RADIUS: f32 = 400.0;

const LIFETIME: u64 = 10 * CYCLE;

/// A pair of vortices.
pub struct Storm {
    pub centre: Place,
    /// Nothing is disturbed further from the centre.
    pub radius: f32,
    /// From the centre to one vortex; the other is opposite.
    arm: Place,
    /// How many cycles earlier than the ground around them its vortices are.
    depth: f32,
}

impl Storm {
    /// What it adds to the time at this offset from its centre, in cycles.
    pub fn time_at(&self, [x, y]: Place) -> f32 {
        let fading = ease((1.0 - length([x, y]) / self.radius) / 0.45);
        let [one, other] = [1.0, -1.0].map(|side| [x - side * self.arm[0], y - side * self.arm[1]]);
        let between =
            angle([one[0] * other[0] + one[1] * other[1], one[1] * other[0] - one[0] * other[1]]);
        let nearness = 1.0 - (length(one).min(length(other)) / self.radius).sqrt();
        fading * (between - self.depth * nearness.max(0.0))
    }
}

pub struct Storms {
    pub all: Vec<Storm>,
    /// The vortices of the great storms, whose fronts cross the whole world.
    eyes: Vec<Place>,
    world: Place,
    /// The world's shorter side, unless it is very thin.
    pub unit: f32,
}

impl Storms {
    /// Those that a lattice with this `spacing` can show.
    pub fn new(key: Key, world: Place, spacing: f32, generation: u64) -> Self {
        let (long, short) = (world[0].max(world[1]), world[0].min(world[1]));
        let unit = short.max(long / 8.0);
        let mut count = (long / unit).round() as u64;
        let mut all: Vec<_> =
            (0..count).map(|index| great_storm(key, index, count, world, generation)).collect();
        let eyes = all.iter().flat_map(|Storm { centre, arm, .. }| {
            [1.0, -1.0].map(|side| [0, 1].map(|i| centre[i] + side * arm[i]))
        });
        let eyes = eyes.collect();

        let mut radius = short / 2.0 / SHRINKING;
        while radius >= SMALLEST_RADIUS.max(3.5 * spacing) {
            let key = key.and(1000 + count);
            all.extend(
                (0..2 * count).map(|index| lesser_storm(key.and(index), radius, world, generation)),
            );
            (radius, count) = (radius / SHRINKING, 3 * count);
        }
        Self { all, eyes, world, unit }
    }

    /// The shortest way round the torus.
    pub fn offset(&self, from: Place, to: Place) -> Place {
        // Adding and taking away so large a number rounds to a whole one, and vectorises.
        const ROUNDING: f32 = 12_582_912.0;
        [0, 1].map(|i| {
            let way = to[i] - from[i];
            way - self.world[i] * (way / self.world[i] + ROUNDING - ROUNDING)
        })
    }

    /// The part of the time that comes from the distance to the nearest eye, in cycles.
    pub fn winding_at(&self, place: Place) -> f32 {
        // A smooth minimum, so that fronts meet in a curve.
        let closeness = |&eye: &Place| {
            let [x, y] = self.offset(eye, place).map(|cells| cells / self.unit);
            let square = x * x + y * y + 1e-6;
            1.0 / (square * square * (square * square))
        };
        WINDING / self.eyes.iter().map(closeness).sum::<f32>().sqrt().sqrt().sqrt().sqrt()
    }
}

/// One of `count` that lie in a row along the world, and wander and turn for ever.
fn great_storm(key: Key, index: u64, count: u64, world: Place, generation: u64) -> Storm {
    let (along, short) = (usize::from(world[1] > world[0]), world[0].min(world[1]));
    let wander = |what, cycles| key.and(index).and(what).wander(generation, cycles * CYCLE);
    let mut centre = [0, 1].map(|i| 0.5 * world[i] + 0.22 * short * wander(i as u64, 12));
    centre[along] += world[along] * ((index as f32 + 0.5) / count as f32 - 0.5);
    let reach = short * (0.23 + 0.04 * wander(2, 9));
    let arm = direction(0.6 * wander(3, 40)).map(|share| share * reach);
    Storm { centre, radius: short / 2.0, arm, depth: 0.0 }
}

/// Its vortices are born as one, part, and meet again. Then it starts anew somewhere else.
fn lesser_storm(key: Key, radius: f32, world: Place, generation: u64) -> Storm {
    let time = generation + u64::from(key.0) % LIFETIME;
    let (key, age) = (key.and(time / LIFETIME), (time % LIFETIME) as f32 / LIFETIME as f32);
    let strength = 4.0 * age * (1.0 - age);
    Storm {
        centre: [0, 1].map(|i| world[i] * key.and(i as u64).signed()),
        radius,
        arm: direction(key.and(2).signed()).map(|share| share * 0.42 * radius * strength),
        depth: 1.7 * strength,
    }
}

pub fn length([x, y]: Place) -> f32 {
    (x * x + y * y).sqrt()
}

/// Nearly the sine and the cosine of an angle in turns.
fn direction(turns: f32) -> Place {
    [turns, turns + 0.25].map(|turns| {
        let t = turns - turns.round();
        8.0 * t * (1.0 - 2.0 * t.abs())
    })
}

/// The angle of a vector in turns, from -0.5 to 0.5, to within a thousandth.
pub fn angle([x, y]: Place) -> f32 {
    let slant = (y.abs() - x.abs()) / (y.abs() + x.abs() + f32::MIN_POSITIVE);
    let in_quadrant = 0.125 + slant * (0.125 + 0.0435 * (1.0 - slant.abs()));
    (if x < 0.0 { 0.5 - in_quadrant } else { in_quadrant }).copysign(y)
}
