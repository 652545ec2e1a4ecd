//! A running universe on the engine of one's choice.

use super::{CpuEngine, Engine, ReferenceEngine, gpu::GpuEngine};
use crate::{
    error::{Error, Result},
    gpu::{AdapterChoice, Gpu},
    life::{Census, Grid, Pattern, Rect, Rule, Setup, Start},
};

/// Which engine steps a [`Universe`]. All give the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EngineKind {
    /// A hardware GPU, else the fastest engine that has the rule
    #[default]
    Auto,
    /// The compute shader, on a software adapter if there is no other
    Gpu,
    /// All cores and their vector units; two-state B/S rules only
    Cpu,
    /// One cell at a time: slow, and evidently right
    Reference,
}

/// Cells on a grid under a rule, and the engine that steps them.
pub struct Universe {
    pub(crate) engine: Box<dyn Engine>,
    pub(crate) kind: EngineKind,
    pub(crate) adapter: Option<String>,
}

impl Universe {
    /// Fails if the parts do not go together, or do not fit the engine.
    pub fn new(
        start: impl Into<Start>,
        rule: Rule,
        grid: Grid,
        engine: EngineKind,
    ) -> Result<Self> {
        Self::open(&Setup::new(rule, grid, start), engine, &AdapterChoice::default())
    }

    pub(crate) fn open(setup: &Setup, kind: EngineKind, choice: &AdapterChoice) -> Result<Self> {
        setup.check()?;
        let on_gpu = |gpu: Gpu| {
            let engine = Box::new(GpuEngine::new(&gpu, setup)?);
            Ok(Self { engine, kind: EngineKind::Gpu, adapter: Some(gpu.info.name.clone()) })
        };
        let engine: Box<dyn Engine> = match kind {
            EngineKind::Gpu => return on_gpu(Gpu::open(choice)?),
            EngineKind::Cpu => Box::new(CpuEngine::new(setup)?),
            EngineKind::Reference => Box::new(ReferenceEngine::new(setup)?),
            EngineKind::Auto => {
                let cpu_runs_it = CpuEngine::runs(&setup.rule);
                return match Gpu::open(choice) {
                    Ok(gpu) if !gpu.is_software() || choice.is_named() || !cpu_runs_it => {
                        on_gpu(gpu)
                    }
                    Ok(_) | Err(Error::NoAdapter(_)) if cpu_runs_it => {
                        Self::open(setup, EngineKind::Cpu, choice)
                    }
                    Ok(_) | Err(Error::NoAdapter(_)) => {
                        Self::open(setup, EngineKind::Reference, choice)
                    }
                    Err(error) => Err(error),
                };
            }
        };
        Ok(Self { engine, kind, adapter: None })
    }

    /// The number of the current generation.
    pub fn generation(&self) -> u64 {
        self.engine.generation()
    }

    /// Advances by `generations`. If memory runs out, the last generation reached stays readable.
    pub fn step(&mut self, generations: u64) -> Result<()> {
        self.engine.step(generations)
    }

    /// Counts the cells where they are, without copying them.
    pub fn census(&mut self) -> Result<Census> {
        self.engine.census()
    }

    /// Copies out all the cells.
    pub fn cells(&mut self) -> Result<Pattern> {
        self.engine.read(Rect::EVERYTHING)
    }
}
