//! What the first tour of Life says about itself.

use lifesoup_life::{Grid, in_words};
use lifesoup_render::Camera;

use super::scale::cells_in_view;

/// The camera stays on the first glider for this long, while the rule is told.
pub const CLOSE_SECONDS: f64 = 14.0;
pub const SECONDS: f64 = 59.0;

pub fn caption_at(seconds: f64, camera: &Camera, grid: Grid) -> Option<String> {
    Some(match seconds {
        0.5..6.0 => "This is Conway's Game of Life. Each square is a cell, alive or dead.".into(),
        6.0..16.0 => "A cell is born with 3 live neighbours, and survives with 2 or 3. That alone makes this glider fly.".into(),
        21.0..28.0 => "All the rest grows out of random cells, by the same rule.".into(),
        35.0..43.0 => format!("You are looking at {} cells.", in_words(cells_in_view(camera, grid))),
        48.0..SECONDS => "The bright fronts are weather: fresh random cells fall there, or all would settle.".into(),
        _ => return None,
    })
}
