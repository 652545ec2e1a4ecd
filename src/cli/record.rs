//! `lifesoup record`: the window's picture, with no display.

use std::{io::Write, path::PathBuf};

use lifesoup_base::{Error, Result};
use lifesoup_engine::generation_after;
use lifesoup_formats::{
    AtomicFile, Stdout,
    film::{self, FilmFormat},
};
use lifesoup_gpu::Gpu;
use lifesoup_mode::DEFAULT_WINDOW;
use lifesoup_player::camera::TOP_SPEED;
use lifesoup_show::recording::{Recording, RecordingOptions};
use lifesoup_simulation::Speed;

use super::{Outcome, ffmpeg::Video, progress::Progress, tell, universe, view, wrong_usage};

#[derive(clap::Args)]
#[command(mut_arg("speed", |speed| speed.help("Generations a second of the recording [default: see --generations-per-frame]").value_name("N")))]
pub struct Args {
    #[command(flatten)]
    universe: universe::Args,
    #[command(flatten)]
    view: view::Args,
    /// A .png, .gif or .y4m file, or with ffmpeg .mp4 or .webm; - writes Y4M to standard output
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// How many frames to draw; a PNG is the last of them [default: 1 for a PNG, else 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1 << 30))]
    frames: Option<u64>,
    /// How many generations pass before the first frame
    #[arg(long, short, value_name = "N", default_value = "0")]
    generations: u64,
    /// Generations from one frame to the next, in place of --speed [default: 1, or with --tour what suits the zoom]
    #[arg(long, value_name = "N", conflicts_with = "speed", value_parser = clap::value_parser!(u64).range(1..=1 << 30))]
    generations_per_frame: Option<u64>,
    /// Frames a second
    #[arg(long, value_name = "N", default_value = "30", value_parser = clap::value_parser!(u32).range(1..=240))]
    fps: u32,
    /// Keep the pattern in the middle, and back away if it grows
    #[arg(long, conflicts_with = "tour")]
    follow: bool,
    /// Leave out the scale that a tour shows
    #[arg(long, requires = "tour")]
    no_scale: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let ending = args.output.extension().map(|ending| ending.to_string_lossy().to_lowercase());
    let to_stdout = args.output.as_os_str() == "-";
    let video = match ending.as_deref() {
        Some("mp4") => Some(Video::Mp4),
        Some("webm") => Some(Video::Webm),
        _ => None,
    };
    video.map(Video::check).transpose()?;
    let format = match ending.as_deref() {
        Some("png") => FilmFormat::Png,
        Some("gif") => FilmFormat::Gif,
        Some("y4m") => FilmFormat::Y4m,
        _ if to_stdout || video.is_some() => FilmFormat::Y4m,
        _ => {
            return Err(wrong_usage(
                "--output must end in .png, .gif, .y4m, .mp4 or .webm, or be -",
            ));
        }
    };
    let per_frame = match args.view.speed {
        Some(Speed::Max) => {
            return Err(wrong_usage("a recording has no max speed: give --generations-per-frame"));
        }
        Some(Speed::PerSecond(speed)) => Some(speed / f64::from(args.fps)),
        None => args.generations_per_frame.or((!args.view.tour).then_some(1)).map(|n| n as f64),
    };
    if format == FilmFormat::Gif && args.fps > film::FASTEST_GIF {
        let most = film::FASTEST_GIF;
        tell(
            "warning",
            format!(
                "a GIF plays at most {most} frames a second, so this one will be slower: lower --fps, or record a video"
            ),
        );
    }
    let frames = args.frames.unwrap_or(if format == FilmFormat::Png { 1 } else { 100 });
    let file = (!to_stdout).then(|| AtomicFile::new(&args.output)).transpose()?;
    let setup = super::pattern::setup_of(&args.universe)?;
    let first = generation_after(setup.generation, args.generations)?;
    let fastest = per_frame.unwrap_or(TOP_SPEED / f64::from(args.fps));
    let last = generation_after(first, ((frames - 1) as f64 * fastest) as u64)?;
    if let Some(seed) = setup.seed() {
        tell("seed", seed);
    }

    let gpu = Gpu::open(&args.universe.adapter.choice())?;
    let screen = args.view.resolution.unwrap_or(DEFAULT_WINDOW);
    let view::Args { theme, zoom, tour, depth, .. } = args.view;
    let plan = RecordingOptions {
        screen,
        theme,
        zoom,
        tour,
        depth,
        follows: args.follow,
        has_scale: !args.no_scale,
        fps: args.fps,
        generation: first,
        generations_a_frame: per_frame,
    };
    let mut progress = Progress::start(last - setup.generation, "generations")?;
    let mut go_on = |generation| progress.reached(generation - setup.generation);
    let mut recording = Recording::new(&gpu, &setup, plan, super::tuning::load(), &mut go_on)?;

    let mut frames_left = frames;
    let next_frame = || -> Result<_> {
        while frames_left > 0 {
            let is_whole = recording.draw(&mut go_on)?;
            if !is_whole && frames_left == frames {
                return Err(Error::Cancelled);
            }
            frames_left = if is_whole { frames_left - 1 } else { 0 };
            match format {
                FilmFormat::Png if frames_left > 0 => continue,
                FilmFormat::Png => recording.hold_still()?,
                _ => {}
            }
            return recording.picture.pixels().map(Some);
        }
        Ok(None)
    };
    let write = |out: &mut dyn Write| film::write(format, out, screen, args.fps, next_frame);
    let written = match (file, video) {
        (Some(file), Some(video)) => file.write_by_path(|path| video.encode(path, write)),
        (Some(file), None) => file.write(write),
        (None, _) => write(&mut std::io::BufWriter::new(Stdout)),
    };
    match written {
        Err(Error::Cancelled) => {
            tell("note", "interrupted before the first frame, so no file was written")
        }
        written => written?,
    }
    Ok(progress.finish())
}
