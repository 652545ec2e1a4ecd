//! What the demo has found.

use std::fmt;

use lifesoup_base::printable;
use lifesoup_checkup::Machine;
use lifesoup_engine::bench::{Contender, Measurement};
use lifesoup_gpu::Gpu;
use lifesoup_life::{in_words, precisely_in_words};
use serde::Serialize;

use super::{
    rivals::{self, Kind, Rival},
    score::{self, Score, grid},
};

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
    #[serde(flatten)]
    pub machine: Machine,
    pub version: &'static str,
    pub date: String,
    #[serde(skip)]
    pub score: Score,
    pub race: Vec<Measurement>,
    pub climb: Vec<Measurement>,
    pub limit: Option<Limit>,
}

impl Results {
    pub fn new(gpu: &Gpu) -> Self {
        let wgpu::AdapterInfo { name, backend, .. } = &*gpu.info;
        Self {
            adapter: printable(if name.is_empty() { "This GPU" } else { name }),
            backend: backend.to_string(),
            driver: gpu.driver(),
            machine: Machine::this(),
            version: env!("CARGO_PKG_VERSION"),
            date: today(),
            score: Score::NotMeasured,
            race: Vec::new(),
            climb: Vec::new(),
            limit: None,
        }
    }

    /// A demo that loops may run for days.
    pub fn set_score(&mut self, score: Score) {
        (self.score, self.date) = (score, today());
    }

    /// Whether something was measured, and all of it had the right cells.
    pub fn is_verified(&self) -> bool {
        let has_figures = self.score.rate().is_some() || self.measurements().next().is_some();
        has_figures && !self.has_wrong_cells()
    }

    pub fn has_wrong_cells(&self) -> bool {
        self.score == Score::WrongCells
            || self.measurements().any(|measurement| !measurement.verified)
    }

    /// The side of the largest grid.
    pub fn largest(&self) -> Option<u32> {
        self.of(Contender::Tuned).map(|measurement| measurement.size).max()
    }

    /// The best rate of a kernel. A wrong result has none.
    pub fn rate(&self, kernel: Contender) -> Option<f64> {
        self.of(kernel).map(|measurement| measurement.cells_per_second).reduce(f64::max)
    }

    /// How the tuned kernel did against the others that a user could take, all on the race's grid.
    pub fn against_others(&self) -> impl Iterator<Item = (Ratio, Measurement)> {
        let raced = |kernel| self.race.iter().find(|it| it.kernel == kernel && it.verified);
        [Contender::Naive, Contender::Cpu].into_iter().filter_map(move |kernel| {
            let (tuned, other) = (raced(Contender::Tuned)?, raced(kernel)?);
            Some((Ratio(tuned.cells_per_second / other.cells_per_second), *other))
        })
    }

    pub fn driver_in_words(&self) -> String {
        [&self.backend[..], &self.driver].join(", ").trim_end_matches(", ").into()
    }

    pub fn machine_in_words(&self) -> String {
        let Machine { processor, system } = &self.machine;
        processor.as_ref().map_or(system.clone(), |processor| format!("{processor}; {system}"))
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

fn today() -> String {
    chrono::Local::now().date_naive().to_string()
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { adapter, version, date, score, .. } = self;
        writeln!(f, "lifesoup {version} on {adapter}, {date}")?;
        match score {
            Score::Measured { .. } => {
                let (figure, meaning) = (score.headline(), score.meaning());
                writeln!(f, "Score:    {figure} {meaning}, at {}", grid(score::SIDE))?
            }
            _ => writeln!(f, "Score:    none, as {}", score.meaning())?,
        }
        writeln!(f, "Driver:   {}", self.driver_in_words())?;
        writeln!(f, "Computer: {}", self.machine_in_words())?;
        for (heading, measurements) in [("The race", &self.race), ("The climb", &self.climb)] {
            if !measurements.is_empty() {
                writeln!(f, "\n{heading}")?;
            }
            for &Measurement { kernel, size, cells_per_second, verified } in measurements {
                let rate =
                    if verified { precisely_in_words(cells_per_second) } else { "WRONG".into() };
                writeln!(f, "  {kernel:<7}{:>19}{rate:>16}", grid(size))?;
            }
        }
        writeln!(f)?;
        for (ratio, other) in self.against_others() {
            writeln!(
                f,
                "At {}, tuned was {ratio} {} {}.",
                grid(other.size),
                ratio.joint(),
                other.kernel
            )?;
        }
        if let Some(side) = self.largest() {
            let cells = in_words(f64::from(side).powi(2));
            let limit = self.limit.map_or("", Limit::in_words);
            writeln!(f, "{}", format!("The largest grid had {cells} cells. {limit}").trim())?;
        }
        write!(f, "{}", self.verdict())
    }
}

/// What a kernel does, for those who do not know its name.
pub fn about(kernel: Contender) -> &'static str {
    match kernel {
        Contender::Naive => "one cell at a time",
        Contender::Packed => "32 cells at a time",
        Contender::Tuned | Contender::Skipping | Contender::Settled => "many generations at a time",
        // A page has one thread.
        Contender::Cpu if lifesoup_mode::IS_PAGE => "one core, with no GPU",
        Contender::Cpu => "the processor, with no GPU",
    }
}

/// One rate over another. It is shown as "3.2 times faster", "12 times slower" or "about as fast".
#[derive(Clone, Copy)]
pub struct Ratio(pub f64);

impl Ratio {
    fn factor(self) -> f64 {
        self.0.max(1.0 / self.0)
    }

    fn is_even(self) -> bool {
        self.factor() < 1.05
    }

    /// The word before what it is compared with.
    pub fn joint(self) -> &'static str {
        if self.is_even() { "as" } else { "than" }
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let way = if self.0 > 1.0 { "faster" } else { "slower" };
        match self.factor() {
            _ if self.is_even() => write!(f, "about as fast"),
            small @ ..9.95 => write!(f, "{small:.1} times {way}"),
            large => write!(f, "{} times {way}", precisely_in_words(large)),
        }
    }
}

/// All that the card shows. The first GPU is the one that it is about.
#[derive(Clone, Default)]
pub struct Card {
    pub results: Vec<Results>,
    pub friends: Vec<Rival>,
}

impl Card {
    /// From the highest score to the lowest, each against the first GPU's.
    pub fn ranking(&self) -> Vec<(Rival, Option<Ratio>)> {
        let against_first =
            |rival: &Rival| self.results[0].score.rate().map(|first| Ratio(rival.score / first));
        let own = self.results.iter().filter_map(|results| {
            let source = format!("this computer, {}", results.backend);
            let (gpu, score) = (results.adapter.clone(), results.score.rate()?);
            Some(Rival { kind: Kind::Own, gpu, source, score })
        });
        let all = own.chain(self.friends.clone()).chain(rivals::recorded()).enumerate();
        let mut ranking = Vec::from_iter(all.map(|(index, rival)| {
            let ratio = against_first(&rival).filter(|_| index > 0);
            (rival, ratio)
        }));
        ranking.sort_by(|a, b| b.0.score.total_cmp(&a.0.score));
        ranking
    }

    /// A block of code keeps its columns in a forum, and makes no links of what friends wrote.
    pub fn for_a_forum(&self) -> String {
        format!("```\n{self}\n```\n")
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.results.iter().try_for_each(|results| writeln!(f, "{results}\n"))?;
        write!(f, "Scores at {}", grid(score::SIDE))?;
        for (Rival { gpu, source, score, .. }, ratio) in self.ranking() {
            let ratio = ratio.map_or(String::new(), |ratio| ratio.to_string());
            write!(f, "\n  {:>13}  {ratio:<19} {gpu} ({source})", precisely_in_words(score))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use lifesoup_gpu::testing::gpu;

    use super::*;

    #[test]
    fn a_ratio_is_never_below_one() {
        let ratios = [3575.0, 3.21, 1.02, 0.97, 0.5, 0.08].map(|it| Ratio(it).to_string());
        let expected = [
            "3,580 times faster",
            "3.2 times faster",
            "about as fast",
            "about as fast",
            "2.0 times slower",
            "13 times slower",
        ];
        assert_eq!(ratios, expected);
    }

    #[test]
    fn every_other_bar_is_set_against_the_score_if_there_is_one() {
        let friend =
            Rival { kind: Kind::Friend, gpu: "Y".into(), source: "ana".into(), score: 1e9 };
        let mut card = Card { results: vec![Results::new(gpu())], friends: vec![friend] };
        card.results[0].score = Score::Measured { cells_per_second: 4e9, spread: 0.012 };
        let text = card.for_a_forum();
        assert!(text.contains("4 billion cell updates a second, ±1.2%, at 16,384 × 16,384"));
        assert!(text.ends_with("1 billion  4.0 times slower    Y (ana)\n```\n"), "{text}");
        assert!(card.ranking().iter().all(|(it, ratio)| ratio.is_none() == (it.kind == Kind::Own)));

        card.results[0].score = Score::DoesNotFit;
        assert!(card.to_string().contains("none, as 16,384 × 16,384 cells do not fit"));
        assert!(card.ranking().iter().all(|(it, ratio)| ratio.is_none() && it.kind != Kind::Own));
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
        assert!(!results.is_verified() && results.against_others().next().is_none());
        results.race = vec![
            measurement(Contender::Naive, 4096, 8e9, true),
            measurement(Contender::Tuned, 4096, 8e11, true),
        ];
        results.climb = vec![measurement(Contender::Tuned, 8192, 2.86e13, true)];
        let comparison = "At 4,096 × 4,096, tuned was 100 times faster than naive.";
        assert!(results.is_verified() && results.to_string().contains(comparison));
        results.climb.push(measurement(Contender::Tuned, 16384, 9e13, false));
        assert!(!results.is_verified() && results.largest() == Some(8192));
        assert!(results.to_string().contains("WRONG"));
    }
}
