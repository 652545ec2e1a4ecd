//! Times variants of the step kernel on the GPU at hand, and finds the fastest for each scale.
//!
//! The cautious variants are tried first, then the circuits, and then the likeliest shapes, for as
//! long as there is time. A variant wins only if its cells are right and it beats the default again
//! in a second timing, as the fastest of many was probably lucky too.

use lifesoup_base::{Error, Result};
use lifesoup_gpu::{Gpu, Timer, Vendor};
use lifesoup_life::{Rule, Size, Soup};

use super::{Contender, Testbed, Trial, samples::Length};
use crate::gpu::{Gates, Scale, Shape, StepKernel, Tuning, Variant, Variants};

/// A challenger must be this much faster, so that noise does not unseat a default.
const MARGIN: f64 = 1.03;

/// A shape is not tried on larger grids once it is this far behind the best, and falling back.
const HOPELESS: f64 = 0.7;

/// A variant is compared with the reference after two passes, which are at most so many generations.
const VERIFIED_GENERATIONS: u32 = 64;

/// A scale is left out if those generations would take longer than this.
const LONGEST_SECONDS: f64 = 0.15;

const SAMPLES: usize = 3;

/// One timing of one variant.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Candidate {
    pub size: u32,
    #[serde(flatten)]
    pub variant: Variant,
    pub cells_per_second: f64,
    pub verified: bool,
}

impl Candidate {
    fn score(&self) -> f64 {
        if self.verified { self.cells_per_second } else { 0.0 }
    }
}

/// How far a search goes.
pub struct Effort<'a> {
    /// The most shapes besides the defaults.
    pub shapes: usize,
    /// The most memory for a grid.
    pub bytes: u64,
    /// Asked before each new variant. If not, the search concludes with what it has.
    pub has_time: &'a dyn Fn() -> bool,
    /// Gets each timing, and may call the search off.
    pub report: &'a mut dyn FnMut(Candidate) -> Result<()>,
}

/// Waits for the GPU. Each of its submits is short, so a window can go on beside it.
pub fn tune(gpu: &Gpu, effort: Effort) -> Result<Variants> {
    let fitting = |scale| Tuning::new(gpu, None, scale).variant();
    let defaults = Variants::from_fn(fitting);
    let vendor = Vendor::of(&gpu.info);
    let cautious = Some(Variants::cautious_for(vendor));
    let cautious = Variants::from_fn(|scale| Tuning::new(gpu, cautious, scale).variant());
    let shapes = Shape::likeliest(vendor).filter(|it| it.fits(&gpu.limits));
    let most_cells = 3 * effort.bytes;
    let mut measure = |variant, scale: Scale| {
        let fits = Size::square(scale.side()).cells() <= most_cells;
        let candidate = if fits { time(gpu, variant, scale)? } else { None };
        candidate.map(|candidate| (effort.report)(candidate).map(|()| candidate)).transpose()
    };
    let compile_ahead =
        |variant| _ = gpu.is_compiled(&StepKernel::for_life(tuning_of(gpu, variant)));
    let search = Search { defaults, cautious, measure: &mut measure, best: Vec::new() };
    search.run(shapes.take(effort.shapes).collect(), effort.has_time, compile_ahead)
}

fn tuning_of(gpu: &Gpu, Variant { shape, gates }: Variant) -> Tuning {
    Tuning { shape, gates, ..Tuning::new(gpu, None, Scale::LARGEST) }
}

struct Search<'a> {
    defaults: Variants,
    cautious: Variants,
    /// None if the grid does not fit.
    measure: &'a mut dyn FnMut(Variant, Scale) -> Result<Option<Candidate>>,
    /// For the scales that can be timed, which are the smallest.
    best: Vec<Candidate>,
}

impl Search<'_> {
    fn run(
        mut self,
        shapes: Vec<Shape>,
        has_time: &dyn Fn() -> bool,
        compile_ahead: impl Fn(Variant),
    ) -> Result<Variants> {
        for scale in Scale::ALL {
            let work = Size::square(scale.side()).cells() * u64::from(VERIFIED_GENERATIONS);
            let is_slow = |last: &Candidate| work as f64 / last.cells_per_second > LONGEST_SECONDS;
            if self.best.last().is_some_and(is_slow) {
                break;
            }
            let Some(candidate) = (self.measure)(self.defaults.of(scale), scale)? else { break };
            self.best.push(candidate);
        }
        let Some(&Candidate { variant: usual, .. }) = self.best.last() else {
            return Ok(self.defaults);
        };
        let largest = self.best.len() - 1;
        for (index, scale) in Scale::ALL.into_iter().enumerate().take(largest + 1).rev() {
            if self.cautious.of(scale) != self.defaults.of(scale) && has_time() {
                self.try_at(self.cautious.of(scale), index)?;
            }
        }
        let circuits = Gates::ALL.map(|gates| Variant { gates, ..usual });
        for variant in circuits.into_iter().filter(|&it| it != usual && has_time()) {
            self.try_at(variant, largest)?;
        }
        let gates = self.best[largest].variant.gates;
        let default_shapes = Scale::ALL.map(|scale| self.defaults.of(scale).shape);
        let mut variants = Vec::new();
        for shape in default_shapes[..=largest].iter().rev().copied().chain(shapes) {
            variants.extend(Some(Variant { shape, gates }).filter(|it| !variants.contains(it)));
        }
        for (index, &variant) in variants.iter().enumerate().take_while(|_| has_time()) {
            variants.iter().skip(index + 1).take(1).for_each(|&next| compile_ahead(next));
            self.try_everywhere(variant)?;
        }
        self.conclude()
    }

    /// Gives its rate as a share of the best before it.
    fn try_at(&mut self, variant: Variant, scale: usize) -> Result<f64> {
        let best = self.best[scale];
        if variant == best.variant {
            return Ok(1.0);
        }
        let Some(candidate) = (self.measure)(variant, Scale::ALL[scale])? else { return Ok(0.0) };
        if candidate.score() > best.score() {
            self.best[scale] = candidate;
        }
        Ok(candidate.score() / best.cells_per_second)
    }

    fn try_everywhere(&mut self, variant: Variant) -> Result<()> {
        let mut last = 0.0;
        for scale in 0..self.best.len() {
            let share = self.try_at(variant, scale)?;
            if share < HOPELESS && share < 0.9 * last {
                break;
            }
            last = share;
        }
        Ok(())
    }

    fn conclude(self) -> Result<Variants> {
        let mut winners = Vec::new();
        for (&Candidate { variant, .. }, scale) in self.best.iter().zip(Scale::ALL) {
            let default = self.defaults.of(scale);
            let mut score = |variant| -> Result<f64> {
                Ok((self.measure)(variant, scale)?.map_or(0.0, |candidate| candidate.score()))
            };
            let has_won = variant != default && score(variant)? > MARGIN * score(default)?;
            winners.push(if has_won { variant } else { default });
        }
        // A larger grid that has the same default is taken to have the same winner.
        let last = winners.len() - 1;
        Ok(Variants::from_fn(|scale| match winners.get(scale.index()) {
            Some(&winner) => winner,
            None if self.defaults.of(scale) == self.defaults.of(Scale::ALL[last]) => winners[last],
            None => self.defaults.of(scale),
        }))
    }
}

/// None if the grid does not fit.
fn time(gpu: &Gpu, variant: Variant, scale: Scale) -> Result<Option<Candidate>> {
    let (testbed, size) =
        (Testbed::new(gpu, Some(Variants::all_of(variant))), Size::square(scale.side()));
    let mut trial = Trial::new(&testbed, Contender::Tuned, Rule::LIFE, Soup::plain(size, 1, 0.5));
    match trial.prepare_fully(&testbed) {
        Err(Error::TooLarge(_)) => return Ok(None),
        prepared => prepared?,
    }
    let Trial { runner: Some(runner), samples, is_right, .. } = &mut trial else { return Ok(None) };
    // A window's frames go on beside it, so the samples are short and the best one counts.
    let seconds = if gpu.timer() == Timer::Timestamps { 0.003 } else { 0.02 };
    samples.take(SAMPLES, Length::new(seconds, runner.depth()), |generations| {
        let time = gpu.submit_slice(|slice| runner.time_steps(slice.encoder, generations))?;
        gpu.wait_for(time).map(|seconds| seconds.unwrap_or(f64::INFINITY))
    })?;
    let cells_per_second = samples.best_speed() * size.cells() as f64;
    Ok(Some(Candidate {
        size: size.width,
        variant,
        cells_per_second,
        verified: *is_right == Some(true),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::gpu;

    fn winners(rate: impl Fn(Variant, u32) -> f64, is_right: impl Fn(Variant) -> bool) -> Variants {
        let measure = &mut |variant, scale: Scale| {
            let (size, verified) = (scale.side(), is_right(variant));
            Ok(Some(Candidate { size, variant, cells_per_second: rate(variant, size), verified }))
        };
        let defaults = Variants::default_for(Vendor::Nvidia);
        let search = Search { defaults, cautious: defaults, measure, best: Vec::new() };
        search.run(Shape::likeliest(Vendor::Nvidia).collect(), &|| true, drop).unwrap()
    }

    #[test]
    fn a_winner_is_right_and_clearly_faster_at_its_own_scale() {
        let defaults = Variants::default_for(Vendor::Nvidia);
        let shape = Shape { words: 4, rows: 4, lanes: 64, halo: 8 };
        let favourite = Variant { shape, gates: Gates::TwoInput };
        let rate = |variant: Variant, side| {
            let by_circuit = if variant.gates == favourite.gates { 1.02e13 } else { 1e13 };
            by_circuit * if variant.shape == shape && side == 4096 { 1.2 } else { 1.0 }
        };
        let found = winners(rate, |_| true);
        for scale in Scale::ALL {
            let expected = if scale.side() == 4096 { favourite } else { defaults.of(scale) };
            assert_eq!(found.of(scale), expected);
        }
        assert_eq!(winners(rate, |variant| variant != favourite), defaults);
    }

    #[test]
    fn the_cautious_variants_can_win_in_the_shortest_search() {
        let (defaults, cautious) =
            (Variants::default_for(Vendor::Amd), Variants::cautious_for(Vendor::Amd));
        let measure = &mut |variant, scale: Scale| {
            let cells_per_second = if variant == cautious.of(scale) { 2e13 } else { 1e13 };
            Ok(Some(Candidate { size: scale.side(), variant, cells_per_second, verified: true }))
        };
        let search = Search { defaults, cautious, measure, best: Vec::new() };
        assert_eq!(search.run(Vec::new(), &|| true, drop).unwrap(), cautious);
    }

    #[test]
    fn grids_that_are_too_slow_to_time_take_the_winner_of_the_largest() {
        let rate = |variant: Variant, side| {
            assert!(side <= 16384);
            if variant.gates == Gates::ThreeInput { 3e11 } else { 2e11 }
        };
        assert_eq!(winners(rate, |_| true).of(Scale::LARGEST).gates, Gates::ThreeInput);
    }

    #[test]
    fn every_circuit_is_timed_and_verified_on_this_gpu() {
        let mut candidates = Vec::new();
        let report = &mut |candidate| {
            candidates.push(candidate);
            Ok(())
        };
        tune(gpu(), Effort { shapes: 0, bytes: 1 << 19, has_time: &|| true, report }).unwrap();
        assert!(candidates.iter().all(|it| it.score() > 0.0 && it.size == 1024));
        assert!(
            Gates::ALL.iter().all(|&gates| candidates.iter().any(|it| it.variant.gates == gates))
        );
    }
}
