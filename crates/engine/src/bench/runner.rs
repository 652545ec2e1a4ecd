//! The ways of stepping Life that are compared, behind one face that never waits.

use std::{
    fmt,
    sync::{Arc, Mutex},
};

use lifesoup_base::{Pending, Result, locked};
use lifesoup_gpu::{Budget, Gpu, Slice};
use lifesoup_life::{Pattern, Rect, Setup, Soup};
use web_time::Instant;

use super::testbed::Testbed;
use crate::{
    CpuEngine, Engine,
    gpu::{Download, GpuEngine, Options, Origin, Skipping, baseline::NaiveEngine},
};

/// What is timed. Users know it as a kernel.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Contender {
    /// A cell a texel, nine loads a cell
    Naive,
    /// A bit a cell, one generation a pass
    Packed,
    /// A bit a cell, several generations a pass
    Tuned,
    /// The CPU engine
    Cpu,
    /// Tuned, skipping settled tiles, on a fresh soup
    Skipping,
    /// The same at generation 30,000; skipped cells count as updated
    Settled,
}

impl fmt::Display for Contender {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl Contender {
    /// Those that compute every cell.
    pub const DENSE: [Self; 4] = [Self::Naive, Self::Packed, Self::Tuned, Self::Cpu];
}

/// An engine that is being made.
pub enum Builder {
    Compiling(Box<Origin>),
    Loading(Box<GpuEngine>),
    /// The CPU makes its cells.
    Seeding(Pending<Runner>),
}

impl Builder {
    pub fn new(testbed: &Testbed, contender: Contender, setup: &Setup, soup: Soup) -> Self {
        let (gpu, setup) = (testbed.gpu.clone(), setup.clone());
        let tuned = Options::suiting(&gpu, testbed.variants, &setup);
        let compiling = |options| Self::Compiling(Origin::new(&setup, options).into());
        match contender {
            Contender::Packed => compiling(Options::packed(&gpu)),
            Contender::Tuned => compiling(Options { skipping: Skipping::Off, ..tuned }),
            // A world that takes no passes at all has no rate.
            Contender::Skipping | Contender::Settled => {
                compiling(Options { skipping: Skipping::Tiles, ..tuned })
            }
            Contender::Naive => Self::Seeding(Pending::spawn(move |_| {
                Ok(Runner::Naive(NaiveEngine::new(&gpu, &soup)?.into()))
            })),
            Contender::Cpu => Self::Seeding(Pending::spawn(move |_| {
                Ok(Runner::Cpu(Arc::new(CpuEngine::new(&setup)?.into())))
            })),
        }
    }

    /// Does a slice of the work, and empties the slot once the engine is made.
    pub fn advance(
        slot: &mut Option<Self>,
        gpu: &Gpu,
        slice: &mut Slice,
    ) -> Result<Option<Runner>> {
        *slot = match slot.take() {
            Some(Self::Compiling(origin))
                if origin.checks().iter().all(|it| it.is_compiled(gpu)) =>
            {
                Some(Self::Loading(GpuEngine::start(gpu, slice.encoder, &origin)?.into()))
            }
            Some(Self::Loading(mut engine)) => match engine.record_loading(slice)? {
                true => return Ok(Some(Runner::Gpu(engine))),
                false => Some(Self::Loading(engine)),
            },
            Some(Self::Seeding(task)) if task.has_arrived() => return task.wait().map(Some),
            waiting => waiting,
        };
        Ok(None)
    }
}

pub enum Runner {
    Naive(Box<NaiveEngine>),
    Gpu(Box<GpuEngine>),
    /// The thread that takes a sample shares it.
    Cpu(Arc<Mutex<CpuEngine>>),
}

impl Runner {
    /// The generations in a whole pass.
    pub fn depth(&self) -> u32 {
        match self {
            Self::Naive(_) => 1,
            Self::Gpu(engine) => engine.depth(),
            Self::Cpu(_) => CpuEngine::DEPTH,
        }
    }

    /// As [`Gpu::time`]. The CPU engine's last sample must be over.
    pub fn time_steps(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        generations: u64,
    ) -> Result<Pending<Option<f64>>> {
        match self {
            Self::Naive(engine) => engine.time_steps(encoder, generations),
            Self::Gpu(engine) => engine.time_steps(encoder, generations),
            Self::Cpu(engine) => {
                let engine = Arc::clone(engine);
                Ok(Pending::spawn(move |_| {
                    let clock = Instant::now();
                    locked(&engine).step(generations).map(|()| Some(clock.elapsed().as_secs_f64()))
                }))
            }
        }
    }

    /// `area` is small, and the CPU engine's last sample must be over.
    pub fn read(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        area: Rect,
    ) -> Result<Pending<Pattern>> {
        match self {
            Self::Naive(engine) => engine.start_reading(encoder, area),
            Self::Gpu(engine) => {
                let mut download = Download::new(engine, area);
                gpu.slice(encoder, Budget::NO_DISPLAY, |slice| download.record(slice, engine))?;
                Ok(download.into_pattern())
            }
            Self::Cpu(engine) => locked(engine).read(area).map(Pending::ready),
        }
    }
}
