//! Smooth randomness in time and on a torus.
//!
//! It uses only those operations on floats that give the same bits on every machine.

use crate::hash::{PHI, ROOT_2, mix};

/// A source of random numbers, from which any number of others can be had.
#[derive(Clone, Copy)]
pub struct Key(pub u32);

impl Key {
    pub fn and(self, number: u64) -> Self {
        let halves = [number as u32, (number >> 32) as u32];
        Self(
            halves.into_iter().fold(self.0, |key, half| mix(key ^ half.wrapping_mul(PHI) ^ ROOT_2)),
        )
    }

    /// From -1 to 1.
    pub fn signed(self) -> f32 {
        self.0 as i32 as f32 / 2_147_483_648.0
    }

    /// From -1 to 1, gliding to a new value in each `period`.
    pub fn wander(self, generation: u64, period: u64) -> f32 {
        let time = generation + u64::from(self.0) % period;
        let [from, to] = [0, 1].map(|next| self.and(time / period + next).signed());
        from + (to - from) * ease((time % period) as f32 / period as f32)
    }
}

/// An S-curve from 0 to 1.
pub fn ease(share: f32) -> f32 {
    let t = share.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Where the points of a lattice lie along one side of the torus, as shares of that side.
pub type Shares = [f32];

/// Rolling ground with a given number of hills across and down, and each `octave` after it with twice as many.
pub struct Noise {
    pub key: Key,
    pub hills: [f32; 2],
    /// The height of each octave, as a share of the one before.
    pub roughness: f32,
    /// The generations in which it changes altogether.
    pub period: u64,
}

impl Noise {
    /// Its height at each point of a lattice, in reading order: mostly within 0.5 of 0.
    pub fn on(&self, across: &Shares, down: &Shares, generation: u64) -> Vec<f32> {
        let mut heights = vec![0.0; across.len() * down.len()];
        let (mut hills, mut weight) = (self.hills, 1.0);
        for octave in 0.. {
            let [columns, rows] = hills.map(|count| (count.round() as usize).max(1));
            if 3 * columns > 2 * across.len() && 3 * rows > 2 * down.len() {
                break;
            }
            let key = self.key.and(octave);
            let node =
                |index: usize| weight * key.and(index as u64).wander(generation, self.period);
            let nodes: Vec<_> = (0..columns * rows).map(node).collect();
            let taps: Vec<_> = across.iter().map(|&share| spline(share, columns)).collect();
            // Each row of nodes is spread across first, which leaves little to do for each point.
            let spread = |row: &[f32]| -> Vec<f32> {
                let sum = |taps: &[Tap; 4]| taps.iter().map(|tap| tap.weight * row[tap.node]).sum();
                taps.iter().map(sum).collect()
            };
            let lines: Vec<_> = nodes.chunks(columns).map(spread).collect();
            for (heights, &share) in heights.chunks_mut(across.len()).zip(down) {
                for Tap { node, weight } in spline(share, rows) {
                    heights
                        .iter_mut()
                        .zip(&lines[node])
                        .for_each(|(to, line)| *to += weight * line);
                }
            }
            (hills, weight) = (hills.map(|count| 2.0 * count), weight * self.roughness);
        }
        heights
    }
}

struct Tap {
    node: usize,
    weight: f32,
}

/// The cubic B-spline through a ring of `nodes`, which hides their grid better than a blend of two.
fn spline(share: f32, nodes: usize) -> [Tap; 4] {
    let place = share * nodes as f32;
    let (t, s) = (place.fract(), 1.0 - place.fract());
    let middle = |t: f32| 4.0 + t * t * (3.0 * t - 6.0);
    let weights = [s * s * s, middle(t), middle(s), t * t * t];
    std::array::from_fn(|i| Tap { node: (place as usize + i) % nodes, weight: weights[i] / 6.0 })
}
