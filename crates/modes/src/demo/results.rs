//! What the demo has found, and what others have.

use std::{collections::HashSet, fmt};

use lifesoup_base::printable;
use lifesoup_engine::bench::{Contender, Measurement};
use lifesoup_gpu::Gpu;
use lifesoup_life::{grouped, in_words, metric, precisely_in_words};
use serde::{Deserialize, Serialize};

/// What ends a climb.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Limit {
    Memory,
    Smoothness,
    Time,
    /// The device, for another reason than memory.
    Lost,
}

impl Limit {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Memory => "A larger one would not fit in memory.",
            Self::Smoothness => "A larger one would not run smoothly.",
            Self::Time => "There was no time for a larger one.",
            Self::Lost => "The GPU stopped answering, so the climb ended.",
        }
    }
}

/// Of one GPU.
#[derive(Clone, Debug, Serialize)]
pub struct Results {
    pub adapter: String,
    pub backend: String,
    pub driver: String,
    pub race: Vec<Measurement>,
    pub climb: Vec<Measurement>,
    pub limit: Option<Limit>,
}

impl Results {
    pub fn new(gpu: &Gpu) -> Self {
        let wgpu::AdapterInfo { name, backend, driver, driver_info, .. } = &*gpu.info;
        Self {
            adapter: printable(if name.is_empty() { "This GPU" } else { name }),
            backend: backend.to_string(),
            driver: printable(format!("{driver} {driver_info}").trim()),
            race: Vec::new(),
            climb: Vec::new(),
            limit: None,
        }
    }

    /// Whether something was measured, and all of it had the right cells.
    pub fn is_verified(&self) -> bool {
        self.measurements().next().is_some() && !self.has_wrong_cells()
    }

    pub fn has_wrong_cells(&self) -> bool {
        self.measurements().any(|measurement| !measurement.verified)
    }

    /// The side of the largest grid.
    pub fn largest(&self) -> Option<u32> {
        self.of(Contender::Tuned).map(|measurement| measurement.size).max()
    }

    /// The best rate of a kernel. A wrong result has none.
    pub fn rate(&self, kernel: Contender) -> Option<f64> {
        self.of(kernel).map(|measurement| measurement.cells_per_second).reduce(f64::max)
    }

    pub fn headline(&self) -> Option<Headline<'_>> {
        let [naive, cpu] = [Contender::Naive, Contender::Cpu].map(|kernel| self.rate(kernel));
        Some(Headline { adapter: &self.adapter, rate: self.rate(Contender::Tuned)?, naive, cpu })
    }

    pub fn platform(&self) -> String {
        [&self.backend[..], &self.driver].join(", ").trim_end_matches(", ").into()
    }

    pub fn verdict(&self) -> &'static str {
        match self.is_verified() {
            true => "The cells were checked against the reference engine.",
            false if self.has_wrong_cells() => "A kernel gave WRONG cells: please report this.",
            false => "Nothing has been measured yet.",
        }
    }

    fn measurements(&self) -> impl Iterator<Item = &Measurement> {
        self.race.iter().chain(&self.climb)
    }

    fn of(&self, kernel: Contender) -> impl Iterator<Item = &Measurement> {
        self.measurements()
            .filter(move |measurement| measurement.kernel == kernel && measurement.verified)
    }
}

/// The card as text, for a forum or a bug report.
impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let version = env!("CARGO_PKG_VERSION");
        writeln!(f, "lifesoup {version} on {} ({})", self.adapter, self.platform())?;
        for &Measurement { kernel, size, cells_per_second, verified } in self.measurements() {
            let (kernel, grid) = (format!("{kernel:?}").to_lowercase(), format!("{size}x{size}"));
            let rate = if verified { metric(cells_per_second) } else { "WRONG".into() };
            writeln!(f, "  {kernel:<7}{grid:>15}{rate:>9}")?;
        }
        if let (Some(headline), Some(side)) = (self.headline(), self.largest()) {
            let cells = in_words(f64::from(side).powi(2));
            let limit = self.limit.map_or("", Limit::in_words);
            writeln!(
                f,
                "{headline}\n{}",
                format!("The largest grid had {cells} cells. {limit}").trim()
            )?;
        }
        write!(f, "{}", self.verdict())
    }
}

/// The best rate, and what it compares with, in a sentence.
pub struct Headline<'a> {
    pub adapter: &'a str,
    pub rate: f64,
    pub naive: Option<f64>,
    pub cpu: Option<f64>,
}

/// What a rate is compared with.
#[derive(Clone, Copy)]
pub enum Rival {
    Naive,
    Cpu,
}

impl Rival {
    fn name(self) -> &'static str {
        match self {
            Self::Naive => "the tutorial shader",
            // A page has one thread.
            Self::Cpu if crate::IS_PAGE => "one core",
            Self::Cpu => "this machine's CPU",
        }
    }

    pub fn in_plain_words(self) -> &'static str {
        match self {
            Self::Naive => "the textbook way",
            Self::Cpu if crate::IS_PAGE => "one core of the processor",
            Self::Cpu => "the processor alone",
        }
    }
}

impl Headline<'_> {
    /// Each is a factor, and what it is of.
    pub fn comparisons(&self) -> impl Iterator<Item = (String, Rival)> {
        [(self.naive, Rival::Naive), (self.cpu, Rival::Cpu)].into_iter().filter_map(
            |(other, rival)| {
                let factor = match self.rate / other? {
                    large @ 10.0.. => grouped(large.round() as u64),
                    middling @ 1.0.. => format!("{middling:.1}"),
                    small => format!("{small:.2}"),
                };
                Some((factor, rival))
            },
        )
    }
}

impl fmt::Display for Headline<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} updates {} cells a second", self.adapter, precisely_in_words(self.rate))?;
        for ((factor, rival), joint) in self.comparisons().zip([":", ", and"]) {
            write!(f, "{joint} {factor} times {}", rival.name())?;
        }
        write!(f, ".")
    }
}

/// A line of `data/results.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    pub program: String,
    pub version: String,
    pub gpu: String,
    pub cells_per_second: f64,
    pub ours: bool,
    pub source: String,
}

/// Ours, and the best of other programs on each maker's GPUs. A passer-by would not read more.
pub fn records_for_the_card() -> Vec<Record> {
    let (mut records, mut makers) = (records(), HashSet::new());
    records.sort_by(|a, b| b.cells_per_second.total_cmp(&a.cells_per_second));
    records.retain(|it| it.ours || makers.insert(it.gpu.split(' ').next().map(String::from)));
    records
}

fn records() -> Vec<Record> {
    #[derive(Deserialize)]
    struct File {
        result: Vec<Record>,
    }
    let file = toml::from_str::<File>(include_str!("../../../../data/results.toml"));
    file.expect("a test reads it too").result
}

#[cfg(test)]
mod tests {
    use lifesoup_gpu::testing::gpu;

    use super::*;

    #[test]
    fn each_record_says_where_it_comes_from() {
        let records = records();
        let ours =
            Vec::from_iter(records.iter().filter(|it| it.program == "lifesoup").map(|it| &it.gpu));
        assert_eq!(HashSet::<_>::from_iter(&ours).len(), ours.len());
        assert!(records.iter().any(|it| it.ours) && records.iter().any(|it| !it.ours));
        for Record { program, version, gpu, source, .. } in records {
            assert!(![program, version, gpu, source].contains(&String::new()));
        }
    }

    #[test]
    fn the_card_keeps_the_best_rival_on_each_makers_gpus() {
        let rivals = records_for_the_card().into_iter().filter(|it| !it.ours).map(|it| it.gpu);
        assert_eq!(Vec::from_iter(rivals), ["NVIDIA H100", "AMD RX 7900 XTX"]);
    }

    #[test]
    fn a_wrong_kernel_has_no_rate_and_spoils_the_verdict() {
        let measurement = |kernel, size, cells_per_second, verified| Measurement {
            kernel,
            size,
            cells_per_second,
            verified,
        };
        let mut results = Results { adapter: "X".into(), ..Results::new(gpu()) };
        assert!(!results.is_verified() && results.headline().is_none());
        results.race = vec![
            measurement(Contender::Naive, 4096, 8e9, true),
            measurement(Contender::Cpu, 4096, 9e12, true),
        ];
        results.climb = vec![measurement(Contender::Tuned, 1024, 2.86e13, true)];
        let headline = "X updates 28.6 trillion cells a second: 3,575 times the tutorial shader, \
                        and 3.2 times this machine's CPU.";
        assert!(results.is_verified() && results.to_string().contains(headline));
        results.climb.push(measurement(Contender::Tuned, 2048, 9e13, false));
        assert!(!results.is_verified() && results.largest() == Some(1024));
        assert!(results.to_string().contains(headline) && results.to_string().contains("WRONG"));
    }
}
