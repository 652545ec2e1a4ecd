//! The tour: the playlist's scene for a world that the user has chosen, in the window and in recordings.

pub mod default_world;
pub mod scale;
#[cfg(test)]
mod tests;

use lifesoup_life::{Setup, Size};
use lifesoup_player::camera::{Animator, Staging, first_glider, zoom_for};
use lifesoup_render::{Camera, Position};

use crate::playlist::{PLAYLIST, Turn};

/// From close on the middle of a world. For a newcomer, it explains itself if it opens on a glider.
pub fn opening(screen: Size, setup: &Setup, is_for_a_newcomer: bool) -> Animator {
    let (entry, rule, seed) =
        (PLAYLIST.first_in(Turn::Tour), setup.rule, setup.seed().unwrap_or(0));
    // Under another rule the glider does not fly, and the clearing around it would fill the screen.
    let glider = first_glider(setup).filter(|_| rule.is_life());
    let rows = entry.start.rows(0.0, 0.0, &mut fastrand::Rng::with_seed(seed));
    let rows = rows * if rule.is_life() { 1.0 } else { f64::from(8 + rule.range()) };
    let centre = glider.or(setup.bounds().map(Position::middle_of)).unwrap_or_default();
    let camera = Camera { centre, zoom: zoom_for(rows, screen), ..Camera::new(screen, &rule) };
    let has_captions = is_for_a_newcomer && glider.is_some();
    starting(camera, Staging { glider, has_captions, ..Staging::default() }, seed)
}

/// From wherever a camera is.
pub fn onwards(camera: Camera, seed: u64) -> Animator {
    starting(camera, Staging::default(), seed)
}

fn starting(camera: Camera, staging: Staging, seed: u64) -> Animator {
    let entry = PLAYLIST.first_in(Turn::Tour);
    let opening = &entry.opening[usize::from(!staging.has_captions)..];
    Animator::new(camera, opening, &entry.shots, staging, seed)
}
