//! The world that opens when none is asked for.

use std::time::Duration;

use lifesoup_base::{Error, Result};
use lifesoup_engine::gpu::{GpuEngine, LargestGrid, Options, Origin, Scale, Skipping, Tuning};
use lifesoup_gpu::Gpu;
use lifesoup_life::{Grid, Rule, Setup, Size, Soup};
use lifesoup_player::camera::TOP_SPEED;

/// What counting a cell for one picture costs, in cell updates.
const COST_OF_A_PICTURE: f64 = 12.0;

/// The share of the GPU's time that this may take.
const SHARE_OF_TIME: f64 = 0.6;

const BITS_A_CELL: f64 = 2.3;

/// A software GPU is taken to make this many cell updates a second on each core. Timing it would
/// mean compiling one more kernel, and that takes it a second.
const RATE_OF_A_CORE: f64 = 1e10;

pub async fn for_screen(gpu: &Gpu, screen: Size, period: Duration) -> Result<Setup> {
    let size = size_for(gpu, screen, period, Rule::LIFE).await?;
    Ok(Setup::with_weather(Rule::LIFE, Grid::Wrap(size), Soup::plain(size, Soup::draw_seed(), 0.5)))
}

/// As large as this GPU can run smoothly with a frame each `period`, and in the shape of the screen.
pub async fn size_for(gpu: &Gpu, screen: Size, period: Duration, rule: Rule) -> Result<Size> {
    let rate = match gpu.is_software() && cfg!(not(target_family = "wasm")) {
        true => RATE_OF_A_CORE * rayon::current_num_threads() as f64,
        false => measured_rate(stopwatch(gpu)).await?,
    };
    let most = affordable_cells(rate, gpu.likely_memory_bytes(), period);
    // That cost grows faster than the memory that a cell takes, so the world fits too.
    let most = most.min(LargestGrid::on(gpu).size.cells() as f64 * 0.9)
        / lifesoup_engine::gpu::cost_against_life(rule);
    Ok(shaped_like(screen, most))
}

/// At the far end of a tour, every cell is stepped at the top speed and counted for every picture.
fn affordable_cells(rate: f64, memory: u64, period: Duration) -> f64 {
    let in_memory = memory as f64 / 4.0 * 8.0 / BITS_A_CELL;
    in_memory.min(SHARE_OF_TIME * rate / (TOP_SPEED + COST_OF_A_PICTURE / period.as_secs_f64()))
}

/// Seen whole, it has 2, 3, 4, 6, 8, 12… cells along a pixel, which the picture shows most sharply.
fn shaped_like(screen: Size, most_cells: f64) -> Size {
    let scaled = |cells_a_pixel: f64| {
        let [width, height] = [screen.width, screen.height]
            .map(|side| ((f64::from(side) * cells_a_pixel) as u32).clamp(64, 1 << 22) / 8 * 8);
        Size { width, height }
    };
    let sizes = (-3..12).flat_map(|doublings| [1.0, 1.5].map(|step| step * 2f64.powi(doublings)));
    sizes.map(scaled).rfind(|size| size.cells() as f64 <= most_cells).unwrap_or(scaled(0.125))
}

/// Cell updates a second, on the first grid that is large enough to time, or the last that fits. It takes about 0.2 s.
/// `time` steps a grid by some generations, and gives the seconds if it could tell.
async fn measured_rate(mut time: impl AsyncFnMut(Size, u64) -> Result<Option<f64>>) -> Result<f64> {
    const GENERATIONS: u64 = 64;
    const LONG_ENOUGH: f64 = 0.004;
    const TOO_LONG: f64 = 0.1;
    let sizes = [2048, 8192, 24576].map(Size::square);
    // By the clock, the news takes a while to come: in a browser, longer than the work.
    let mut latency = f64::INFINITY;
    for _ in 0..5 {
        latency = latency.min(time(sizes[0], 0).await?.unwrap_or(latency));
    }
    let mut rate = 0.0;
    for size in sizes {
        let mut seconds = f64::INFINITY;
        // The first runs also wake the GPU from its low clocks.
        for round in 0..4 {
            let timed = match time(size, GENERATIONS).await {
                Err(Error::TooLarge(_)) if rate > 0.0 => return Ok(rate),
                timed => timed?,
            };
            seconds = seconds.min(timed.map_or(seconds, |it| it - latency));
            // A slow GPU has no clocks to raise, and nobody should wait for it four times.
            if seconds > TOO_LONG && round > 0 {
                break;
            }
        }
        // The latency is only known roughly.
        rate = (size.cells() * GENERATIONS) as f64 / seconds.max(latency / 20.0).max(1e-4);
        if seconds > LONG_ENOUGH.max(latency / 4.0) {
            break;
        }
    }
    Ok(rate)
}

fn stopwatch(gpu: &Gpu) -> impl AsyncFnMut(Size, u64) -> Result<Option<f64>> {
    let options = Options {
        skipping: Skipping::Off,
        ..Options::with(Tuning::new(gpu, None, Scale::LARGEST))
    };
    let mut kept: Option<GpuEngine> = None;
    async move |size, generations| {
        let setup = Setup::new(Rule::LIFE, Grid::Wrap(size), Soup::plain(size, 1, 0.5));
        let engine = match kept.take().filter(|engine| engine.grid() == setup.grid) {
            Some(engine) => kept.insert(engine),
            None => {
                // A GPU that computes nothing would be the fastest of all.
                let origin = Origin::new(&setup, options).checked(gpu).await?;
                kept.insert(GpuEngine::loaded(gpu, &origin)?)
            }
        };
        let time = gpu.submit_slice(|slice| engine.time_steps(slice.encoder, generations))?;
        gpu.until(|| time.has_arrived()).await?;
        time.wait()
    }
}

#[cfg(test)]
mod tests {
    use lifesoup_gpu::testing::gpu;
    use lifesoup_life::testing::size;

    use super::*;

    #[test]
    fn a_weak_gpu_gets_millions_of_cells_and_a_strong_one_billions_in_a_quarter_of_its_memory() {
        let world = |rate, gigabytes: u64| {
            shaped_like(
                size(1920, 1080),
                affordable_cells(rate, gigabytes << 30, Duration::from_secs(1) / 60),
            )
        };
        assert_eq!(world(2e10, 16), size(3840, 2160));
        assert_eq!(world(5e11, 16), size(15360, 8640));
        assert_eq!(world(3e13, 24), size(122_880, 69120));
        assert!(world(3e13, 2).cells() * 23 / 80 < (2 << 30) / 4);
        assert_eq!(shaped_like(size(1, 1), 0.0), size(64, 64));
    }

    #[test]
    fn the_world_suits_any_gpu_and_display_however_it_is_timed() {
        // A latency, what times are rounded to, and how many of the first are lost.
        let timers =
            [(0.0, 1e-9, 0), (0.0, 65e-6, 0), (3e-4, 1e-9, 4), (0.004, 1e-4, 0), (0.1, 1e-3, 0)];
        for rate in [1e9, 3e10, 1e12, 1e13, 5e13] {
            for (latency, quantum, mut lost) in timers {
                let time = async |size: Size, generations| {
                    let seconds = latency + 2e-5 + (size.cells() * generations) as f64 / rate;
                    lost -= 1;
                    Ok((lost < 0).then_some((seconds / quantum).ceil() * quantum))
                };
                let measured = pollster::block_on(measured_rate(time)).unwrap();
                for hertz in [60, 144, 240] {
                    let most = affordable_cells(measured, 1 << 40, Duration::from_secs(1) / hertz);
                    let cost = TOP_SPEED + f64::from(hertz) * COST_OF_A_PICTURE;
                    let load = shaped_like(size(1920, 1080), most).cells() as f64 * cost / rate;
                    // With a latency of 100 ms, the fastest GPUs cannot be told apart.
                    let least = if latency * rate > 5e11 { 0.04 } else { 0.25 };
                    assert!((least..0.7).contains(&load), "{rate} {latency} {hertz}: {load}");
                }
            }
        }
    }

    #[test]
    fn a_probe_that_does_not_fit_leaves_the_rate_of_the_last_that_did() {
        let time = async |size: Size, generations| match size.width {
            ..=8192 => Ok(Some((size.cells() * generations) as f64 / 1e13)),
            _ => Err(Error::TooLarge("out of memory".into())),
        };
        assert!((9e12..11e12).contains(&pollster::block_on(measured_rate(time)).unwrap()));
    }

    #[test]
    fn the_gpu_can_be_timed_and_asked_for_its_memory() {
        assert!(pollster::block_on(measured_rate(stopwatch(gpu()))).unwrap().is_normal());
        assert!(gpu().memory_bytes() > Some(100 << 20));
    }
}
