//! What a bug report needs, for people and as JSON.

use std::fmt;

use lifesoup_base::printable;
use lifesoup_engine::gpu::LargestGrid;
use lifesoup_gpu::{Class, Gpu, Verdict};
use lifesoup_life::Size;

#[derive(serde::Serialize)]
pub struct Outcome {
    pub name: String,
    pub passed: bool,
    /// Of a failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
}

#[derive(serde::Serialize)]
pub struct Report {
    /// Of the checks so far.
    pub passed: bool,
    version: &'static str,
    system: String,
    adapter: String,
    backend: String,
    kind: Class,
    driver: String,
    /// PCI's numbers for the maker and the chip.
    id: String,
    memory_bytes: Option<u64>,
    largest_grid: Size,
    timestamps: bool,
    pub checks: Vec<Outcome>,
}

impl Report {
    pub(super) fn of(gpu: &Gpu) -> Self {
        let info = &gpu.info;
        Self {
            passed: true,
            version: env!("CARGO_PKG_VERSION"),
            system: crate::Machine::this().system,
            adapter: printable(&info.name),
            backend: info.backend.to_string(),
            kind: gpu.class(),
            driver: gpu.driver(),
            id: format!("{:04x}:{:04x}", info.vendor, info.device),
            memory_bytes: gpu.memory_bytes(),
            largest_grid: LargestGrid::on(gpu).size,
            timestamps: gpu.has_timestamps(),
            checks: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, name: String, verdict: Verdict) {
        self.passed &= verdict.is_ok();
        self.checks.push(Outcome { name, passed: verdict.is_ok(), cause: verdict.err() });
    }

    /// The lines that come before those of the checks.
    pub fn heading(&self) -> String {
        let Self { version, system, adapter, backend, driver, id, largest_grid, .. } = self;
        let kind = format!("{:?}", self.kind).to_lowercase();
        let memory =
            self.memory_bytes.map_or("unknown".into(), |it| format!("{:.1} GB", it as f64 / 1e9));
        let timer = if self.timestamps { "its own timestamps" } else { "the clock" };
        format!(
            "lifesoup {version} on {system}\n\
             adapter  {adapter} ({backend}, {kind}, {id})\n\
             driver   {driver}\n\
             memory   {memory}; its limits allow a grid of {largest_grid}\n\
             timed by {timer}\n"
        )
    }

    pub fn conclusion(&self) -> String {
        let all = self.checks.len();
        match self.checks.iter().filter(|check| !check.passed).count() {
            0 => format!("All {all} checks have passed."),
            failed => format!(
                "{failed} of {all} checks have failed. Update the graphics driver; if that does not help, please report all of this."
            ),
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cause {
            None => write!(f, "passed   {}", self.name),
            Some(cause) => write!(f, "FAILED   {}: {cause}", self.name),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.heading())?;
        self.checks.iter().try_for_each(|check| writeln!(f, "{check}"))?;
        write!(f, "\n{}", self.conclusion())
    }
}
