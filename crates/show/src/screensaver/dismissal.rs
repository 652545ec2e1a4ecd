//! Tells a hand on the mouse from a jitter, and from the false move that a new window gets.

use lifesoup_render::Pixel;

const REAL_MOVEMENT: f64 = 10.0;

/// For this many seconds the window may still be finding its place, which moves the pointer in it.
const SETTLING: f64 = 0.5;

/// Jitters this many seconds apart do not add up.
const FORGETTING: f64 = 2.0;

#[derive(Default)]
pub struct Dismissal {
    anchor: Option<Pixel>,
    last_move: f64,
    last_position: Option<Pixel>,
    placed_at: f64,
}

impl Dismissal {
    /// The window has appeared, moved or changed size.
    pub fn window_placed(&mut self, now: f64) {
        *self = Self { placed_at: now, ..Self::default() };
    }

    pub fn is_real_movement(&mut self, to: Pixel, now: f64) -> bool {
        if now - self.placed_at < SETTLING {
            self.anchor = Some(to);
        } else if now - self.last_move > FORGETTING {
            self.anchor = self.last_position;
        }
        (self.last_move, self.last_position) = (now, Some(to));
        self.anchor.get_or_insert(to).distance(to) >= REAL_MOVEMENT
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ends(moves: &[(f64, f64)]) -> bool {
        let mut dismissal = Dismissal::default();
        moves.iter().any(|&(x, time)| dismissal.is_real_movement(Pixel::new(x, 0.0), time))
    }

    #[test]
    fn only_real_movement_counts() {
        assert!(!ends(&[(900.0, 3.0)]), "the false move, however late");
        assert!(!ends(&[(20.0, 0.0), (900.0, 0.1), (903.0, 1.0)]), "becoming fullscreen");
        assert!(
            !ends(&[(0.0, 1.0), (6.0, 60.0), (12.0, 120.0), (18.0, 180.0)]),
            "a creeping mouse"
        );
        assert!(ends(&[(0.0, 0.0), (6.0, 60.0), (12.0, 60.1)]));
        assert!(ends(&[(0.0, 0.0), (500.0, 60.0)]));
    }
}
