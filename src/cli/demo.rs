//! `lifesoup demo`: the performance demo, for an audience or for a script.

use std::{cell::RefCell, io::Write, path::PathBuf, rc::Rc};

use lifesoup_demo as demo;
use lifesoup_demo::{
    Demo, DemoOptions, Script, card,
    results::{Card, Results},
    rivals,
};
use lifesoup_engine::bench::Contender;
use lifesoup_formats::AtomicFile;
use lifesoup_gpu::{AdapterChoice, Gpu, adapter};
use lifesoup_life::Size;
use lifesoup_shell as shell;

use super::{tell, tuning, universe::AdapterArg, view, window, wrong_usage};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// How long it all takes; checking and timing each kernel may take longer
    #[arg(long, value_name = "N", default_value = "60", allow_negative_numbers = true, value_parser = view::seconds)]
    seconds: f64,
    /// Save the card of results as this picture
    #[arg(long, value_name = "FILE.png")]
    card: Option<PathBuf>,
    /// Put friends' results on the card: files that hold their `lifesoup demo --json`
    #[arg(long, value_name = "FILE.json", num_args = 1..)]
    compare: Vec<PathBuf>,
    /// Print the results as one JSON object, with no window
    #[arg(long)]
    json: bool,
    /// Begin again after the card, for ever; L switches
    #[arg(long = "loop", conflicts_with = "json")]
    loops: bool,
    #[command(flatten)]
    adapter: AdapterArg,
    /// Measure a second GPU too [default: the best other one]
    #[arg(long, value_name = "TEXT|INDEX")]
    also: Option<Option<String>>,
    /// The size of the window, in pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = view::resolution, help_heading = "View")]
    resolution: Option<Size>,
    #[command(flatten)]
    placement: window::Placement,
}

#[derive(serde::Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    results: &'a Results,
    score: Option<f64>,
    spread: Option<f64>,
    cells: Option<u64>,
    cells_per_second: Option<f64>,
    verified: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    also: Option<Box<Self>>,
}

impl<'a> Report<'a> {
    fn of(all: &'a [Results]) -> Option<Self> {
        let (results, others) = all.split_first()?;
        Some(Self {
            results,
            score: results.score.rate(),
            spread: results.score.spread(),
            cells: results.largest().map(|side| Size::square(side).cells()),
            cells_per_second: results.rate(Contender::Tuned),
            verified: results.is_verified(),
            also: Self::of(others).map(Box::new),
        })
    }
}

pub fn run(args: &Args, out: &mut dyn Write) -> anyhow::Result<()> {
    if let Some(path) = &args.card {
        if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png")) {
            return Err(wrong_usage("--card must end in .png"));
        }
        AtomicFile::new(path)?;
    }
    let friends = rivals::read_friends(&args.compare)?;
    let choice = args.adapter.choice();
    let also = args.also.clone().map(|name| second_gpu(&choice, name)).transpose()?;
    let plan = DemoOptions {
        seconds: args.seconds,
        loops: args.loops,
        also,
        friends,
        tuning_cache: tuning::load(),
    };
    let display = (!args.json).then(|| shell::connect(shell::Protocol::Any)).transpose();
    let display = display.unwrap_or_else(|cause| {
        tell("note", format!("{cause}, so the demo runs without one for {} s", args.seconds));
        None
    });

    match display {
        Some(event_loop) => {
            let (results, mut reported) = (Rc::new(RefCell::default()), Ok(()));
            let mut tuner = None;
            let make_mode: &mut shell::MakeMode = &mut |canvas, _| {
                tuner.replace(tuning::Background::start(canvas.gpu, &plan.tuning_cache));
                let mut demo =
                    Demo::new(canvas, plan.clone(), args.card.clone(), Rc::clone(&results));
                demo.set_paused(args.placement.paused);
                Ok(Box::new(demo))
            };
            let conclude = &mut |_| reported = report(&results.take(), args, out);
            shell::run(
                event_loop,
                args.placement.at(args.resolution),
                choice,
                make_mode,
                conclude,
            )?;
            reported
        }
        None => {
            let open = || Gpu::open(&choice);
            let Script { card: results, testbeds, .. } =
                Script::run_unwatched(&open()?, plan, open)?;
            if let (Some(path), gpu) = (&args.card, &testbeds[0].gpu) {
                let card =
                    gpu.submit_slice(|slice| card::start_picture(gpu, slice.encoder, &results))?;
                demo::save(&gpu.wait_for(card)?, path)?;
            }
            report(&results, args, out)
        }
    }
}

fn report(card: &Card, args: &Args, out: &mut dyn Write) -> anyhow::Result<()> {
    let results = &card.results;
    match args.json {
        true => super::print_json(out, &Report::of(results))?,
        false => writeln!(out, "{card}")?,
    }
    anyhow::ensure!(
        !results.iter().any(Results::has_wrong_cells),
        "a kernel gave wrong cells: please report it with these results"
    );
    Ok(())
}

/// The one that is named, or else the best that is not the first GPU under another backend.
fn second_gpu(first: &AdapterChoice, name: Option<String>) -> anyhow::Result<Gpu> {
    if name.is_some() {
        return Ok(Gpu::open(&AdapterChoice::named(name))?);
    }
    let instance = adapter::headless_instance();
    let first = first.candidates(&instance)?[0].get_info();
    let is_another = |other: &&wgpu::Adapter| {
        let other = other.get_info();
        other.backend == first.backend
            && (&other.name, &other.device_pci_bus_id) != (&first.name, &first.device_pci_bus_id)
    };
    let second = adapter::list(&instance).iter().filter(is_another).find_map(|it| Gpu::on(it).ok());
    second.ok_or_else(|| {
        anyhow::anyhow!(
            "there is no second GPU: leave out --also, or give it a number from `lifesoup adapters`"
        )
    })
}
