//! `lifesoup record`: the window's picture, with no display.

use std::path::PathBuf;

use super::{Outcome, progress::Progress, tell, universe, view, wrong_usage};
use crate::{
    engine::{generation_after, gpu::Detail},
    error::Result,
    formats::{
        AtomicFile,
        film::{self, FilmFormat},
    },
    gpu::Gpu,
    life::Grid,
    modes::DEFAULT_WINDOW,
    render::{Camera, Picture, Shot, Zoom},
    simulation::{Command, Counting, Options, Pacer, Simulation, Speed},
    stage::Stage,
};

/// Frames that are drawn but not kept before the first, so that it has its trails.
const LEAD_IN: u64 = 40;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    universe: universe::Args,
    #[command(flatten)]
    view: view::Args,
    /// A .png, .gif or .y4m file; - writes Y4M to standard output, for ffmpeg
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// How many frames to draw; a PNG is the last of them [default: 1 for a PNG, else 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1 << 30))]
    frames: Option<u64>,
    /// How many generations pass before the first frame
    #[arg(long, short, value_name = "N", default_value = "0")]
    generations: u64,
    /// Generations from one frame to the next, in place of --speed [default: 1]
    #[arg(long, value_name = "N", conflicts_with = "speed", value_parser = clap::value_parser!(u64).range(1..=1 << 30))]
    generations_per_frame: Option<u64>,
    /// Frames a second
    #[arg(long, value_name = "N", default_value = "30", value_parser = clap::value_parser!(u32).range(1..=240))]
    fps: u32,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let ending = args.output.extension().map(|ending| ending.to_string_lossy().to_lowercase());
    let to_stdout = args.output.as_os_str() == "-";
    let format = match ending.as_deref() {
        Some("png") => FilmFormat::Png,
        Some("gif") => FilmFormat::Gif,
        Some("y4m") => FilmFormat::Y4m,
        _ if to_stdout => FilmFormat::Y4m,
        _ => return Err(wrong_usage("--output must end in .png, .gif or .y4m, or be -")),
    };
    let per_frame = match args.view.speed {
        Some(Speed::Max) => {
            return Err(wrong_usage("a recording has no max speed: give --generations-per-frame"));
        }
        Some(Speed::PerSecond(speed)) => speed / f64::from(args.fps),
        None => args.generations_per_frame.unwrap_or(1) as f64,
    };
    let frames = args.frames.unwrap_or(if format == FilmFormat::Png { 1 } else { 100 });
    let file = (!to_stdout).then(|| AtomicFile::new(&args.output)).transpose()?;
    let setup = args.universe.setup()?;
    let first = generation_after(setup.generation, args.generations)?;
    generation_after(first, (frames as f64 * per_frame) as u64)?;
    if let Some(seed) = setup.seed() {
        tell("seed", seed);
    }

    let gpu = Gpu::open(&args.universe.adapter.choice())?;
    let screen = args.view.resolution.unwrap_or(DEFAULT_WINDOW);
    let picture = Picture::new(&gpu, screen)?;
    let options = Options::frugal(super::winners::load());
    let mut simulation =
        Simulation::new(&gpu, setup.clone(), Pacer::new(Speed::Max, true), options);
    simulation.work_until(Simulation::is_at_rest)?;
    let mut stage = Stage::new(simulation, Detail::Exact);
    let lead_in = LEAD_IN.min((args.generations as f64 / per_frame) as u64);
    let generation_of = |frame: i64| {
        first.saturating_add_signed((frame as f64 * per_frame).floor() as i64).max(setup.generation)
    };

    let mut progress =
        Progress::start(generation_of(frames as i64 - 1) - setup.generation, "generations")?;
    let mut go_on = |generation| progress.reached(generation - setup.generation);
    go_to(&mut stage.simulation, generation_of(-(lead_in as i64)), &mut go_on)?;
    // A pattern may have moved or grown by now.
    let mut camera = Camera::opening(screen, &setup, args.view.zoom, 1.0);
    if args.view.zoom == Some(Zoom::Fit) && setup.grid == Grid::Infinite {
        let simulation = &mut stage.simulation;
        simulation.set_counting(Counting::NowAndThen);
        simulation.work_until(Simulation::is_counted)?;
        simulation.set_counting(Counting::Never);
        camera =
            camera.fitted(setup.grid, simulation.vitals().census.and_then(|census| census.bounds));
    }
    let shot = Shot {
        camera,
        theme: args.view.theme,
        seconds: 1.0 / args.fps as f32,
        speed: per_frame as f32 * args.fps as f32,
        opacity: 1.0,
        resolution: 1.0,
    };
    // A still shows its generation exactly, with nothing lagging behind.
    let still = Shot { seconds: 10.0, speed: 0.0, ..shot };

    let mut numbers = -(lead_in as i64)..frames as i64;
    let mut stopped = false;
    let next_frame = || -> Result<_> {
        while !stopped && let Some(number) = numbers.next() {
            stopped = !go_to(&mut stage.simulation, generation_of(number), &mut go_on)?;
            stage.simulation.engine_to_draw().map_or(Ok(()), |engine| engine.catch_up())?;
            let mut draw = |shot| {
                gpu.submit_slice(|slice| stage.draw_shot(slice.encoder, &picture.view, shot))
            };
            draw(&shot)?;
            if format == FilmFormat::Png && (stopped || numbers.is_empty()) {
                draw(&still)?;
            } else if !stopped && (format == FilmFormat::Png || number < 0) {
                continue;
            }
            return picture.pixels().map(Some);
        }
        Ok(None)
    };
    match file {
        Some(file) => file.write(|out| film::write(format, out, screen, args.fps, next_frame))?,
        None => film::write(
            format,
            &mut std::io::BufWriter::new(std::io::stdout().lock()),
            screen,
            args.fps,
            next_frame,
        )?,
    }
    Ok(progress.finish())
}

/// Says whether to go on. If `go_on` says no, it stays at the generation reached.
fn go_to(
    simulation: &mut Simulation,
    generation: u64,
    go_on: &mut dyn FnMut(u64) -> bool,
) -> Result<bool> {
    let mut is_wanted = true;
    simulation.send(Command::GoTo(generation));
    simulation.work_until(|simulation| {
        is_wanted = simulation.engine().is_none_or(|engine| go_on(engine.generation()));
        !is_wanted || simulation.is_at_rest()
    })?;
    simulation.cancel();
    Ok(is_wanted)
}
