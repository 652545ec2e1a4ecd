//! The fronts of the climates that have no storms. Each gives the time at a place, in cycles.

use super::{
    noise::{Key, ease},
    storms::{Place, Storms, angle, length},
};

/// Cells between two straight fronts, unless the lattice is too coarse for that.
const WAVELENGTH: f32 = 1500.0;

/// A whole number of fronts cross each side, so a torus has no seam.
pub fn straight(world: Place, spacing: f32) -> impl Fn(Place) -> f32 {
    let wavelength = WAVELENGTH.max(6.0 * spacing);
    let across = (0.85 * world[0] / wavelength).round().max(1.0);
    let down = (0.5 * world[1] / wavelength).round();
    move |[x, y]| across * x / world[0] + down * y / world[1]
}

pub fn rings(key: Key, storms: &Storms, world: Place) -> impl Fn(Place) -> f32 {
    let centres = [0, 1, 2, 3, 4].map(|index| {
        // The first is in the middle, and the others are spread along the world.
        let key = key.and(index);
        let across = 0.5 + 0.2 * index as f32;
        let down = if index == 0 { 0.5 } else { 0.5 + 0.5 * key.and(0).signed() };
        ([across * world[0], down * world[1]], 0.5 * key.and(1).signed())
    });
    move |place| {
        let time = |&(centre, delay): &(Place, f32)| {
            delay + 6.0 * length(storms.offset(centre, place)) / storms.unit
        };
        centres.iter().map(time).fold(f32::MAX, f32::min)
    }
}

/// From the middle of the world, with 1 at the middle of each edge.
fn in_the_disc(world: Place, place: Place) -> Place {
    [0, 1].map(|i| 2.0 * place[i] / world[i] - 1.0)
}

pub fn spiral(world: Place, place: Place) -> f32 {
    const ARMS: f32 = 3.0;
    let way = in_the_disc(world, place);
    ARMS * angle(way) + 5.5 * length(way).sqrt()
}

/// How far inland a place of the spiral is, from 0 to 1.
pub fn spiral_land(world: Place, place: Place) -> f32 {
    ease((1.08 - length(in_the_disc(world, place))) / 0.85)
}
