//! Finds the fastest variants of the kernel, and keeps them in the user's cache folder.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::Context;
use lifesoup_base::{Error, Pending, Result, printable};
use lifesoup_engine::{
    bench::{Candidate, Effort, tune},
    gpu::{Scale, TuningCache},
};
use lifesoup_formats::{self as formats, AtomicFile};
use lifesoup_gpu::Gpu;
use lifesoup_life::metric;

use super::tell;

/// No new variant is begun after this long. Verifying the winners takes a little more.
const SEARCH_TIME: Duration = Duration::from_secs(10);

/// In the background, it waits until the window has its own kernels, and tries only a few shapes.
const HEAD_START: Duration = Duration::from_secs(3);
const BACKGROUND_SHAPES: usize = 4;

/// A file that is missing or damaged has none.
pub fn load() -> TuningCache {
    let text = file().and_then(|file| std::fs::read(file).ok());
    text.and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default()
}

fn save(tuning_cache: &TuningCache) -> Result<PathBuf> {
    let file = file().ok_or_else(|| Error::File("there is no cache folder".into()))?;
    formats::make_folder_for(&file)?;
    AtomicFile::new(&file)?.write(|out| {
        Ok(serde_json::to_writer_pretty(out, tuning_cache).map_err(std::io::Error::from)?)
    })?;
    Ok(file)
}

pub fn cache_folder() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("lifesoup"))
}

fn file() -> Option<PathBuf> {
    Some(cache_folder()?.join("tuning.json"))
}

/// For `bench --tune`. Gives every timing.
pub fn search(gpu: &Gpu, tuning_cache: &TuningCache) -> anyhow::Result<Vec<Candidate>> {
    let (start, mut candidates) = (Instant::now(), Vec::new());
    let report = &mut |candidate: Candidate| {
        let Candidate { size, variant, cells_per_second, verified } = candidate;
        match verified {
            true => tell("tuning", format!("{:>8} at {size}: {variant}", metric(cells_per_second))),
            false => tell("warning", format!("wrong cells at {size} from {variant}")),
        }
        candidates.push(candidate);
        Ok(())
    };
    let (bytes, has_time) = (gpu.likely_memory_bytes() / 2, &|| start.elapsed() < SEARCH_TIME);
    let variants = tune(gpu, Effort { shapes: usize::MAX, bytes, has_time, report })?;
    for scale in Scale::ALL {
        tell("winner", format!("at {}: {}", scale.side(), variants.of(scale)));
    }
    tuning_cache.set(gpu, variants);
    let file = save(tuning_cache).context("the winners cannot be remembered")?;
    tell("note", format!("remembered in {}", printable(&file.to_string_lossy())));
    Ok(candidates)
}

/// A search beside a window. Dropping it calls the search off, and waits for its thread: a driver
/// may crash if the process ends under it.
pub struct Background(Option<Pending<()>>);

impl Background {
    /// It searches once for each GPU and driver. Worlds that begin after that get the winners.
    pub fn start(gpu: &Gpu, tuning_cache: &TuningCache) -> Self {
        let is_worth_it = can_time_beside_frames(gpu) && !gpu.compiles_slowly();
        let (gpu, tuning_cache) = (gpu.clone(), tuning_cache.clone());
        Self((is_worth_it && tuning_cache.on(&gpu).is_none()).then(|| {
            Pending::spawn(move |progress| {
                let start = Instant::now();
                while start.elapsed() < HEAD_START {
                    progress.report(0.0)?;
                    std::thread::sleep(Duration::from_millis(20));
                }
                let effort = Effort {
                    shapes: BACKGROUND_SHAPES,
                    bytes: (gpu.likely_memory_bytes() / 16).min(400 << 20),
                    has_time: &|| true,
                    report: &mut |_| progress.report(0.0),
                };
                let variants = tune(&gpu, effort)?;
                if can_time_beside_frames(&gpu) {
                    tuning_cache.set(&gpu, variants);
                    save(&tuning_cache)?;
                }
                Ok(())
            })
        }))
    }
}

/// By the clock, a window's frames spoil the timings. A test on a software GPU does not mind that.
fn can_time_beside_frames(gpu: &Gpu) -> bool {
    gpu.has_timestamps()
        || cfg!(debug_assertions) && std::env::var_os("LIFESOUP_TUNE_BY_THE_CLOCK").is_some()
}

impl Drop for Background {
    fn drop(&mut self) {
        if let Some(task) = self.0.take() {
            task.cancel();
            _ = task.wait().inspect_err(|error| log::info!("the kernel was not tuned: {error}"));
        }
    }
}
