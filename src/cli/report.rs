//! What `run` says at the end, for people and as JSON.

use std::fmt;

use lifesoup_engine::{EngineKind, Universe};
use lifesoup_life::{Census, Edges, Grid, Rect, Setup, Size, fate::Fate};

#[derive(serde::Serialize)]
pub struct Report {
    generation: u64,
    population: u64,
    /// Of each colour, under Immigration.
    #[serde(skip_serializing_if = "Option::is_none")]
    populations: Option<[u64; 2]>,
    rule: String,
    edges: Edges,
    size: Option<Size>,
    bounds: Option<Rect>,
    seed: Option<u64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    weather: bool,
    digest: String,
    engine: EngineKind,
    adapter: Option<String>,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    fate: Option<Fate>,
    #[serde(skip)]
    grid: Grid,
}

impl Report {
    pub fn new(
        setup: &Setup,
        universe: &Universe,
        census: &Census,
        seconds: f64,
        fate: Option<Fate>,
    ) -> Self {
        Self {
            generation: universe.generation(),
            population: census.population,
            populations: setup.rule.has_two_colours().then(|| census.scores()),
            rule: setup.rule.to_string(),
            edges: setup.grid.edges(),
            size: setup.grid.size(),
            bounds: census.bounds,
            seed: setup.seed(),
            weather: setup.weather.is_some(),
            digest: format!("{:016x}", census.digest),
            engine: universe.kind(),
            adapter: universe.engine.adapter(),
            seconds,
            fate,
            grid: setup.grid,
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let engine = format!("{:?}", self.engine).to_lowercase();
        let lines = [
            ("generation", Some(self.generation.to_string())),
            ("population", Some(self.population.to_string())),
            ("by colour", self.populations.map(|[one, two]| format!("{one} and {two}"))),
            ("fate", self.fate.map(|fate| fate.to_string())),
            ("rule", Some(self.rule.clone())),
            ("grid", Some(self.grid.to_string())),
            (
                "bounds",
                self.bounds.map(|b| format!("{}x{} at ({}, {})", b.width, b.height, b.x, b.y)),
            ),
            ("seed", self.seed.map(|seed| seed.to_string())),
            ("weather", self.weather.then(|| "on".into())),
            ("digest", Some(self.digest.clone())),
            (
                "engine",
                Some(
                    self.adapter
                        .as_ref()
                        .map_or(engine.clone(), |name| format!("{engine} on {name}")),
                ),
            ),
            ("seconds", Some(format!("{:.3}", self.seconds))),
        ];
        lines.iter().try_for_each(|(name, value)| {
            value.iter().try_for_each(|value| writeln!(f, "{name:<11}{value}"))
        })
    }
}
