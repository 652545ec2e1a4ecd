//! `lifesoup run`: step, report, save.

use std::{io::Write, path::PathBuf, time::Instant};

use lifesoup_base::{Error, Result};
use lifesoup_engine::{
    Engine, EngineKind, GoOn, Universe, generation_after,
    settle::{MAX_WATCHED, settle},
};
use lifesoup_formats::{Contents, Destination};
use lifesoup_life::Setup;

use super::{Outcome, progress::Progress, report::Report, tell, universe, wrong_usage};

// A universe and its engine, for the commands that step with no window.
#[derive(clap::Args)]
#[group(skip)]
pub struct Subject {
    #[command(flatten)]
    pub universe: universe::Args,
    #[command(flatten)]
    engine: EngineArg,
}

impl Subject {
    pub fn open(&self, setup: &Setup) -> Result<Universe> {
        self.engine.open(setup, &self.universe.adapter)
    }
}

#[derive(clap::Args)]
pub struct EngineArg {
    /// What steps the cells; a named engine never falls back
    #[arg(long, value_enum, default_value = "auto")]
    engine: EngineKind,
}

impl EngineArg {
    /// Ready to step.
    pub fn open(&self, setup: &Setup, adapter: &universe::AdapterArg) -> Result<Universe> {
        let (choice, tuning_cache) = (adapter.choice(), super::tuning::load());
        let mut universe = Universe::open(setup, self.engine, &choice, &tuning_cache)?;
        if self.engine == EngineKind::Auto && universe.is_without_gpu() {
            tell("note", "no hardware GPU is of use here, so this runs on the CPU");
        }
        universe.engine.finish().map(|()| universe)
    }
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// How many generations to step; 0 converts a file [default: 1000, or 100000 with --until-settled]
    #[arg(long, short, value_name = "N", allow_negative_numbers = true)]
    generations: Option<u64>,
    /// Stop once the fate is known, and report it
    #[arg(long)]
    until_settled: bool,
    /// Save as .rle, .mc, .cells, .lif, .pbm or .png, with .gz to compress; - writes RLE to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    /// What `lifesoup run` does with no flags of its own.
    pub fn plain(universe: universe::Args) -> Self {
        Self {
            subject: Subject { universe, engine: EngineArg { engine: EngineKind::Auto } },
            generations: None,
            until_settled: false,
            output: None,
            json: false,
        }
    }
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let generations = args.generations.unwrap_or(if args.until_settled { 100_000 } else { 1000 });
    if args.until_settled && generations > MAX_WATCHED {
        return Err(wrong_usage(format!(
            "--until-settled watches at most {MAX_WATCHED} generations"
        )));
    }
    if args.until_settled && args.subject.universe.has_weather() {
        return Err(wrong_usage(
            "a world with weather never settles: leave out --weather or --until-settled",
        ));
    }
    let destination = args.output.as_deref().map(Destination::new).transpose()?;
    let cells_go_to_stdout = matches!(destination, Some(Destination::Stdout));
    if cells_go_to_stdout && args.json {
        return Err(wrong_usage("--json and --output - both need standard output: save to a file"));
    }
    let setup = super::pattern::setup_of(&args.subject.universe)?;
    let target = generation_after(setup.generation, generations)?;
    if let Some(destination) = &destination {
        destination.check_fits(&setup)?;
    }
    let mut universe = args.subject.open(&setup)?;

    let engine = &mut *universe.engine;
    let mut progress = Progress::start(generations, "generations")?;
    let mut go_on = |generation| progress.reached(generation - setup.generation);
    let clock = Instant::now();
    let fate = if args.until_settled {
        settle(engine, &setup, target, &mut go_on).map(Some)
    } else {
        step_to(engine, target, &mut go_on).map(|()| None)
    };
    let (seconds, outcome) = (clock.elapsed().as_secs_f64(), progress.finish());
    // Out of memory leaves the last generation whole, so it is still saved and reported.
    let (fate, out_of_room) = match fate {
        Err(error @ Error::TooLarge(_)) => (None, Some(error)),
        fate => (fate?, None),
    };

    let (generation, census) = (engine.generation(), engine.census()?);
    if let Some(destination) = &destination {
        let read = &mut |area| engine.read(area);
        let mut contents = Contents {
            rule: setup.rule,
            grid: setup.grid,
            generation,
            notes: &setup.notes,
            bounds: census.bounds,
            read,
        };
        destination.save(&mut contents)?.into_iter().for_each(|loss| tell("warning", loss));
    }
    let report = Report::new(&setup, &universe, &census, seconds, fate);
    match (args.json, cells_go_to_stdout) {
        (true, _) => super::print_json(&mut std::io::stdout(), &report)?,
        (false, false) => write!(std::io::stdout(), "{report}")?,
        (false, true) => write!(std::io::stderr(), "{report}")?,
    }

    let saved =
        if destination.is_some() { "which was saved" } else { "which --output would have saved" };
    if let Some(error) = out_of_room {
        anyhow::bail!("{error}; stopped at generation {generation}, {saved}");
    }
    if outcome != Outcome::Done {
        tell("note", format!("interrupted at generation {generation}, {saved}"));
    }
    Ok(outcome)
}

/// Steps to generation `target`, or until `go_on` says no.
pub fn step_to(engine: &mut dyn Engine, target: u64, go_on: GoOn<u64>) -> Result<()> {
    while engine.generation() < target && go_on(engine.generation()) {
        engine.work(target)?;
    }
    engine.finish()
}
