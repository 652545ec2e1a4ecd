//! The four ways of stepping Life that the demo compares, behind one face that never waits.

use std::sync::{Arc, Mutex};

use web_time::Instant;

use super::laps::Track;
use lifesoup_base::{Result, Task, locked};
use lifesoup_engine::{
    CpuEngine, Engine,
    gpu::{Download, GpuEngine, Options, Origin, baseline::NaiveEngine},
};
use lifesoup_gpu::{PendingTime, SLICE_TIME, Slice, TextureTicket};
use lifesoup_life::{Pattern, Rect, Setup, Soup};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kernel {
    Naive,
    Packed,
    Tuned,
    Cpu,
}

impl Kernel {
    pub const ALL: [Self; 4] = [Self::Naive, Self::Packed, Self::Tuned, Self::Cpu];
}

/// An engine that is being made.
pub enum Unmade {
    Compiling(Box<Origin>),
    Loading(Box<GpuEngine>),
    /// The CPU makes its cells.
    Seeding(Task<Racer>),
}

pub enum Making {
    Unmade(Unmade),
    Made(Racer),
}

impl Unmade {
    pub fn new(track: &Track, kernel: Kernel, setup: &Setup, soup: Soup) -> Self {
        let (gpu, setup) = (track.gpu.clone(), setup.clone());
        let compiling = |options| Self::Compiling(Origin::new(&setup, options).into());
        match kernel {
            Kernel::Packed => compiling(Options::packed(&gpu)),
            Kernel::Tuned => compiling(Options::dense(&gpu, track.variants, &setup)),
            Kernel::Naive => Self::Seeding(Task::spawn(move |_| {
                Ok(Racer::Naive(NaiveEngine::new(&gpu, &soup)?.into()))
            })),
            Kernel::Cpu => Self::Seeding(Task::spawn(move |_| {
                Ok(Racer::Cpu(Arc::new(CpuEngine::new(&setup)?.into())))
            })),
        }
    }

    pub fn go_on(self, track: &Track, slice: &mut Slice) -> Result<Making> {
        Ok(match self {
            Self::Compiling(origin) if origin.is_compiled(&track.gpu) => {
                let engine = GpuEngine::start(&track.gpu, slice.encoder, &origin)?;
                return Self::Loading(engine.into()).go_on(track, slice);
            }
            Self::Loading(mut engine) => match engine.record_loading(slice)? {
                true => Making::Made(Racer::Gpu(engine)),
                false => Making::Unmade(Self::Loading(engine)),
            },
            Self::Seeding(task) if task.is_finished() => Making::Made(task.join()?),
            waiting => Making::Unmade(waiting),
        })
    }
}

pub enum Racer {
    Naive(Box<NaiveEngine>),
    Gpu(Box<GpuEngine>),
    /// The thread that runs a lap shares it.
    Cpu(Arc<Mutex<CpuEngine>>),
}

impl Racer {
    /// The generations in a whole pass.
    pub fn depth(&self) -> u32 {
        match self {
            Self::Naive(_) => 1,
            Self::Gpu(engine) => engine.depth(),
            Self::Cpu(_) => CpuEngine::DEPTH,
        }
    }

    /// `generations` are whole passes. The CPU engine's last lap must be over.
    pub fn start_lap(
        &mut self,
        track: &Track,
        encoder: &mut wgpu::CommandEncoder,
        generations: u64,
    ) -> Result<PendingLap> {
        let mut time = |record: &mut dyn FnMut(&mut Slice) -> Result<bool>| {
            track.gpu.time(encoder, track.timer(), record).map(PendingLap::Gpu)
        };
        match self {
            Self::Naive(engine) => {
                let target = engine.generation() + generations;
                time(&mut |slice| Ok(engine.record_steps(slice, target)))
            }
            Self::Gpu(engine) => {
                let target = engine.generation() + generations;
                time(&mut |slice| {
                    engine.record_steps(slice, target).map(|()| engine.generation() == target)
                })
            }
            Self::Cpu(engine) => {
                let engine = Arc::clone(engine);
                Ok(PendingLap::Cpu(Task::spawn(move |_| {
                    let clock = Instant::now();
                    locked(&engine).step(generations).map(|()| clock.elapsed().as_secs_f64())
                })))
            }
        }
    }

    /// `area` is small, and the CPU engine's last lap must be over.
    pub fn start_reading(
        &mut self,
        track: &Track,
        encoder: &mut wgpu::CommandEncoder,
        area: Rect,
    ) -> Result<PendingCells> {
        Ok(match self {
            Self::Naive(engine) => PendingCells::Texels(area, engine.start_reading(encoder, area)?),
            Self::Gpu(engine) => {
                let mut download = Download::new(engine, area);
                track.gpu.slice(encoder, SLICE_TIME, |slice| download.record(slice, engine))?;
                PendingCells::Tiles(area, download.into())
            }
            Self::Cpu(engine) => PendingCells::Cells(locked(engine).read(area)?),
        })
    }
}

pub enum PendingLap {
    Gpu(PendingTime),
    Cpu(Task<f64>),
}

impl PendingLap {
    pub fn is_over(&self) -> bool {
        match self {
            Self::Gpu(time) => time.has_arrived(),
            Self::Cpu(task) => task.is_finished(),
        }
    }

    /// None if the GPU's timestamps have failed.
    pub fn seconds(self) -> Result<Option<f64>> {
        match self {
            Self::Gpu(time) => Ok(time.seconds()),
            Self::Cpu(task) => task.join().map(Some),
        }
    }
}

pub enum PendingCells {
    Texels(Rect, TextureTicket),
    Tiles(Rect, Box<Download>),
    Cells(Pattern),
}

impl PendingCells {
    pub fn has_arrived(&self) -> bool {
        match self {
            Self::Texels(_, texels) => texels.has_arrived(),
            Self::Tiles(_, download) => download.has_arrived(),
            Self::Cells(_) => true,
        }
    }

    pub fn redeem(self) -> Result<Pattern> {
        Ok(match self {
            Self::Texels(area, texels) => NaiveEngine::cells_in(area, texels.redeem()?),
            Self::Tiles(area, mut download) => {
                download.collect_all()?;
                download.cells.read(area)
            }
            Self::Cells(cells) => cells,
        })
    }
}
