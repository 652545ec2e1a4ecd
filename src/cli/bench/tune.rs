//! `bench --tune`: tries every shape of the kernel, and keeps one only if it beats the default on
//! both a small and a large grid of its scale.

use super::{LONGEST_PASS_SECONDS, measure::Trial};
use crate::{
    cli::tell,
    engine::gpu::{GpuEngine, Options, Scale, Shape, Shapes, Tuning},
    error::{Error, Result},
    gpu::{Gpu, Vendor},
    life::{Rule, metric},
};

/// A challenger must be this much faster, so that noise does not unseat a default.
const MARGIN: f64 = 1.03;

/// So many of the fastest shapes get to challenge the default.
const FINALISTS: usize = 3;

pub fn search(gpu: &Gpu) -> Result<Shapes> {
    let mut shapes = Shapes::default_for(Vendor::of(&gpu.info));
    for scale in Scale::ALL {
        let default = Tuning::new(gpu, None, scale);
        let mut rate = |shape, side| rate(gpu, Tuning { shape, ..default }, side);
        let (smallest, mut largest) = match scale {
            Scale::Small => (1024, 2048),
            Scale::Medium => (4096, 8192),
            Scale::Large => (16384, 65536),
        };
        let known = rate(default.shape, smallest)?;
        let pass_seconds =
            |side: u32| f64::from(side).powi(2) * f64::from(default.shape.halo) / known;
        while largest > smallest
            && (pass_seconds(largest) > LONGEST_PASS_SECONDS
                || rate(default.shape, largest)? == 0.0)
        {
            largest /= 2;
        }
        let others =
            Shape::all().filter(|&shape| shape != default.shape && shape.fits(&gpu.limits));
        shapes.set(scale, winner(default.shape, others, [smallest, largest], &mut rate)?);
    }
    Ok(shapes)
}

/// The fastest of `others` that beats `default` at both sides, else `default`.
fn winner(
    default: Shape,
    others: impl Iterator<Item = Shape>,
    sides: [u32; 2],
    rate: &mut impl FnMut(Shape, u32) -> Result<f64>,
) -> Result<Shape> {
    let mut ranked =
        others.map(|shape| Ok((rate(shape, sides[0])?, shape))).collect::<Result<Vec<_>>>()?;
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    'finalists: for (_, shape) in ranked.into_iter().take(FINALISTS) {
        // Both are measured afresh and by turns: the fastest of many was probably lucky too.
        for side in sides {
            if rate(shape, side)? <= MARGIN * rate(default, side)? {
                continue 'finalists;
            }
        }
        return Ok(shape);
    }
    Ok(default)
}

/// Zero if the cells are wrong, or do not fit.
fn rate(gpu: &Gpu, tuning: Tuning, side: u32) -> Result<f64> {
    let (trial, shape) = (Trial::new(Rule::LIFE, side), tuning.shape);
    let options = Options { skipping: false, ..Options::with(tuning) };
    let mut engine = match GpuEngine::new(gpu, &trial.setup, options) {
        Err(Error::TooLarge(_)) => return Ok(0.0),
        engine => engine?,
    };
    if !trial.warm_up_and_verify(&mut engine, shape.halo)? {
        tell("warning", format!("wrong cells from {shape}"));
        return Ok(0.0);
    }
    let rate = trial.rate_on_gpu(gpu, &mut engine)?.median;
    tell("tuning", format!("{:>8} at {side}: {shape}", metric(rate)));
    Ok(rate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_winner_is_never_slower_than_the_default_on_a_large_grid() {
        let shapes: Vec<_> = Shape::all().take(4).collect();
        let winner_given = |rates: [[f64; 2]; 4]| {
            let mut rate = |shape, side: u32| {
                Ok(rates[shapes.iter().position(|&known| known == shape).unwrap()][side as usize])
            };
            winner(shapes[0], shapes[1..].iter().copied(), [0, 1], &mut rate).unwrap()
        };
        assert_eq!(winner_given([[10., 20.], [15., 18.6], [12., 22.], [11., 25.]]), shapes[2]);
        assert_eq!(winner_given([[10., 20.], [15., 18.6], [10.1, 30.], [9., 25.]]), shapes[0]);
    }
}
