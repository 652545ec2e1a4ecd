//! One contender on one soup: it is made, checked against the reference, and then timed.

use std::collections::VecDeque;

use lifesoup_base::{Pending, Result};
use lifesoup_life::{Grid, Pattern, Rect, Rule, Setup, Soup};

use super::{
    runner::{Builder, Contender, Runner},
    samples::{Length, Samples},
    spot_check,
    testbed::{SECONDS_BY_THE_CLOCK, Testbed},
};
use crate::gpu::GpuEngine;

/// A rate on a square torus.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Measurement {
    pub kernel: Contender,
    /// The side.
    pub size: u32,
    /// The median.
    pub cells_per_second: f64,
    pub verified: bool,
}

pub struct Trial {
    pub contender: Contender,
    pub soup: Soup,
    /// Counting the samples that are under way.
    pub generation: u64,
    pub(super) setup: Setup,
    builder: Option<Builder>,
    pub(super) runner: Option<Runner>,
    check: Option<Pending<bool>>,
    /// None until it has been checked.
    pub is_right: Option<bool>,
    pub(super) samples: Samples,
    /// With the generations of each.
    underway: VecDeque<(u64, Pending<Option<f64>>)>,
}

impl Trial {
    pub fn new(testbed: &Testbed, contender: Contender, rule: Rule, soup: Soup) -> Self {
        let setup = Setup::new(rule, Grid::Wrap(soup.size), soup);
        Self {
            contender,
            soup,
            generation: 0,
            builder: Some(Builder::new(testbed, contender, &setup, soup)),
            setup,
            runner: None,
            check: None,
            is_right: None,
            samples: Samples::default(),
            underway: VecDeque::new(),
        }
    }

    /// Back to the first generation, with what has been found out. It needs preparing again.
    pub fn restart(&mut self, testbed: &Testbed) {
        let fresh = Self::new(testbed, self.contender, self.setup.rule, self.soup);
        *self =
            Self { is_right: self.is_right, samples: std::mem::take(&mut self.samples), ..fresh };
    }

    /// Goes on making and checking the engine, and says whether it is ready for samples.
    pub fn prepare(
        &mut self,
        testbed: &Testbed,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<bool> {
        let gpu = &testbed.gpu;
        if self.runner.is_none() {
            self.runner = gpu.slice(encoder, testbed.budget, |slice| {
                Builder::advance(&mut self.builder, gpu, slice)
            })?;
        }
        if let Some(is_right) = Pending::take_arrived(&mut self.check)? {
            // The samples so far may have waited for a compiler.
            (self.is_right, self.samples) = (Some(is_right), Samples::default());
        }
        let Some(runner) = self.runner.as_mut().filter(|_| self.underway.is_empty()) else {
            return Ok(false);
        };
        if self.is_right.is_some() || self.check.is_some() {
            return Ok(self.is_right.is_some());
        }
        if self.generation < u64::from(spot_check::passes_for(&self.setup.rule) * runner.depth()) {
            // One pass at a time, as nothing is known yet of how long one takes.
            return self.start_sample(testbed, encoder, 0).map(|()| false);
        }
        let (setup, soup, generations) = (self.setup.clone(), self.soup, self.generation as u32);
        let windows = spot_check::windows(&setup, &soup);
        let found = windows.iter().map(|&area| runner.read(gpu, encoder, area));
        let found = found.collect::<Result<Vec<_>>>()?;
        let expected =
            Pending::spawn(move |_| spot_check::cells_in(&windows, &setup, &soup, generations));
        self.check = Some(Pending::new(async {
            let mut is_right = true;
            for (expected, found) in expected.await?.into_iter().zip(found) {
                is_right &= found.await? == expected;
            }
            Ok(is_right)
        }));
        Ok(false)
    }

    /// Takes in the samples that are over, and says whether one is still under way.
    pub fn collect(&mut self) -> Result<bool> {
        while let Some((generations, time)) = self.underway.pop_front_if(|(_, it)| it.has_arrived())
        {
            time.wait()?.inspect(|&seconds| self.samples.add(generations, seconds));
        }
        Ok(!self.underway.is_empty())
    }

    /// Whether it can start a sample, or a reading. A GPU queues them, and the CPU does not.
    pub fn is_free(&self) -> bool {
        self.runner.is_some() && (self.contender != Contender::Cpu || self.underway.is_empty())
    }

    pub fn depth(&self) -> u32 {
        self.runner.as_ref().map_or(1, Runner::depth)
    }

    /// Starts a full sample, or one of `at_most` generations if that is shorter: but a pass at least.
    pub fn start_sample(
        &mut self,
        testbed: &Testbed,
        encoder: &mut wgpu::CommandEncoder,
        at_most: u64,
    ) -> Result<()> {
        let (full, depth) = (self.samples.next(self.length(testbed)), u64::from(self.depth()));
        let generations = full.min((at_most / depth).max(1) * depth);
        if let Some(runner) = &mut self.runner {
            self.underway.push_back((generations, runner.time_steps(encoder, generations)?));
            self.generation += generations;
        }
        Ok(())
    }

    pub fn read(
        &mut self,
        testbed: &Testbed,
        encoder: &mut wgpu::CommandEncoder,
        area: Rect,
    ) -> Result<Option<Pending<Pattern>>> {
        self.runner.as_mut().map(|runner| runner.read(&testbed.gpu, encoder, area)).transpose()
    }

    /// Whether it has enough full samples for its rate to count.
    pub fn is_timed(&self, testbed: &Testbed) -> bool {
        self.is_right.is_some() && self.samples.are_enough(3, self.length(testbed))
    }

    /// Generations a second.
    pub fn speed(&self) -> Option<f64> {
        self.is_right.and(self.samples.median_speed())
    }

    /// How far the samples lie on either side of their median, as a share of it.
    pub fn spread(&self) -> Option<f64> {
        self.samples.spread()
    }

    pub fn measurement(&self) -> Option<Measurement> {
        Some(Measurement {
            kernel: self.contender,
            size: self.soup.size.width,
            cells_per_second: self.speed()? * self.soup.size.cells() as f64,
            verified: self.is_right?,
        })
    }

    pub fn gpu_engine(&mut self) -> Option<&mut GpuEngine> {
        let Some(Runner::Gpu(engine)) = &mut self.runner else { return None };
        Some(engine)
    }

    fn length(&self, testbed: &Testbed) -> Length {
        let is_on_cpu = self.contender == Contender::Cpu;
        Length::new(
            if is_on_cpu { SECONDS_BY_THE_CLOCK } else { testbed.sample_seconds() },
            self.depth(),
        )
    }
}
