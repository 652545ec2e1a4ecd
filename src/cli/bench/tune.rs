//! `bench --tune`: varies one parameter of the kernel at a time, and keeps what is faster.

use super::measure::Trial;
use crate::{
    cli::tell,
    engine::gpu::{Class, Gpu, GpuEngine, Options, Tuning},
    error::Result,
    life::{Rule, metric},
};

/// A challenger must be this much faster, so that noise does not unseat a default.
const MARGIN: f64 = 1.02;

type Parameter = fn(&mut Tuning) -> &mut u32;

pub fn sweep(gpu: &Gpu) -> Result<Tuning> {
    // Large enough to leave the caches, small enough for a weak member of the class.
    let side = match gpu.class() {
        Class::Discrete => 32768,
        Class::Integrated => 16384,
        Class::Software => 4096,
    };
    let (large, small) = (Trial::new(Rule::LIFE, side), Trial::new(Rule::LIFE, side / 4));
    let parameters: [(Parameter, &[u32], &Trial); 6] = [
        (|tuning| &mut tuning.depth, &Tuning::DEPTHS[2..], &large),
        (|tuning| &mut tuning.rows, &Tuning::ROWS, &large),
        (|tuning| &mut tuning.workgroup, &Tuning::WORKGROUPS, &large),
        (|tuning| &mut tuning.tile_height, &Tuning::TILE_HEIGHTS, &large),
        // The best depth depends on the registers that the other choices have left.
        (|tuning| &mut tuning.depth, &Tuning::DEPTHS[2..], &large),
        // Strips matter only where whole tiles are too few.
        (|tuning| &mut tuning.invocations, &Tuning::INVOCATIONS, &small),
    ];
    let mut best = Tuning::default_for(gpu.class());
    for (parameter, values, trial) in parameters {
        let (holder, mut best_rate) = (best, rate(gpu, trial, best)?);
        for &value in values {
            let mut challenger = holder;
            *parameter(&mut challenger) = value;
            let challenger_rate =
                if challenger == holder { 0.0 } else { rate(gpu, trial, challenger)? };
            if challenger_rate > MARGIN * best_rate {
                (best, best_rate) = (challenger, challenger_rate);
            }
        }
    }
    Ok(best)
}

/// Zero if the cells are wrong.
fn rate(gpu: &Gpu, trial: &Trial, tuning: Tuning) -> Result<f64> {
    let mut engine =
        GpuEngine::with_options(gpu, &trial.setup, Options { tuning, skipping: false })?;
    if !trial.warm_up_and_verify(&mut engine, tuning.depth)? {
        tell("warning", format!("wrong cells from {tuning}"));
        return Ok(0.0);
    }
    let rate = trial.rate(&mut engine, tuning.depth)?.median;
    tell("tuning", format!("{:>8} at {}: {tuning}", metric(rate), trial.soup.size));
    Ok(rate)
}
