//! The world that opens when none is asked for.

use crate::{
    engine::{
        Engine,
        gpu::{GpuEngine, LargestGrid, Options, Scale, Tuning},
    },
    error::Result,
    gpu::{Gpu, Timer},
    life::{Grid, Rule, Setup, Size, Soup},
    modes::tour::TOP_SPEED,
};

/// What each cell costs in a second at the far end of a tour, in cell updates: its generations, and
/// being counted for 60 pictures.
const COST_OF_A_CELL: f64 = TOP_SPEED + 60.0 * 12.0;

/// The share of the GPU's time that this may take.
const SHARE_OF_TIME: f64 = 0.6;

const BITS_A_CELL: f64 = 2.3;

/// A software GPU is taken to make so many cell updates a second on each core. Timing it would
/// mean compiling one more kernel, and that takes it a second.
const RATE_OF_A_CORE: f64 = 1e10;

/// As large as this GPU can run smoothly, and in the shape of the screen.
pub async fn for_screen(gpu: &Gpu, screen: Size) -> Setup {
    let rate = match gpu.is_software() && cfg!(not(target_family = "wasm")) {
        true => RATE_OF_A_CORE * rayon::current_num_threads() as f64,
        // If that fails, so will the window, which can say why.
        false => measured_rate(gpu).await.unwrap_or(0.0),
    };
    let most = affordable_cells(rate, gpu.likely_memory_bytes());
    let size = shaped_like(screen, most.min(LargestGrid::on(gpu).size.cells() as f64 * 0.9));
    Setup::with_weather(Rule::LIFE, Grid::Wrap(size), Soup::plain(size, Soup::draw_seed(), 0.5))
}

fn affordable_cells(rate: f64, memory: u64) -> f64 {
    let in_memory = memory as f64 / 4.0 * 8.0 / BITS_A_CELL;
    in_memory.min(SHARE_OF_TIME * rate / COST_OF_A_CELL)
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

/// Cell updates a second, on the first grid that is large enough to time. It takes about 0.2 s.
async fn measured_rate(gpu: &Gpu) -> Result<f64> {
    const GENERATIONS: u64 = 64;
    const LONG_ENOUGH: f64 = 0.004;
    const TOO_LONG: f64 = 0.1;
    let options =
        Options { skipping: false, ..Options::with(Tuning::new(gpu, None, Scale::Large)) };
    let (mut rate, mut timer) =
        (0.0, if gpu.has_timestamps() { Timer::Timestamps } else { Timer::Clock });
    for size in [2048, 8192, 24576].map(Size::square) {
        let setup = Setup::new(Rule::LIFE, Grid::Wrap(size), Soup::plain(size, 1, 0.5));
        let (mut engine, updates) =
            (GpuEngine::new(gpu, &setup, options)?, size.cells() * GENERATIONS);
        // The first runs also wake the GPU from its low clocks.
        for round in 0..4 {
            let target = Engine::generation(&engine) + GENERATIONS;
            let mut encoder = gpu.encoder();
            let time = gpu.time(&mut encoder, timer, |slice| {
                engine.record_steps(slice, target).map(|()| engine.generation() == target)
            })?;
            gpu.submit(encoder)?;
            gpu.until(|| time.has_arrived()).await?;
            match time.seconds() {
                Some(seconds) => rate = f64::max(rate, updates as f64 / seconds),
                None => timer = Timer::Clock,
            }
            // A slow GPU has no clocks to raise, and nobody should wait for it four times.
            if time.seconds() > Some(TOO_LONG) && round > 0 {
                break;
            }
        }
        if updates as f64 / rate > LONG_ENOUGH {
            break;
        }
    }
    Ok(rate)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::tests::{gpu, size};

    #[test]
    fn a_weak_gpu_gets_millions_of_cells_and_a_strong_one_billions_in_a_quarter_of_its_memory() {
        let world = |rate, gigabytes: u64| {
            shaped_like(size(1920, 1080), affordable_cells(rate, gigabytes << 30))
        };
        assert_eq!(world(2e10, 16), size(3840, 2160));
        assert_eq!(world(5e11, 16), size(15360, 8640));
        assert_eq!(world(3e13, 24), size(122_880, 69120));
        assert!(world(3e13, 2).cells() * 23 / 80 < (2 << 30) / 4);
        assert_eq!(shaped_like(size(1, 1), 0.0), size(64, 64));
    }

    #[test]
    fn the_gpu_can_be_timed_and_asked_for_its_memory() {
        assert!(pollster::block_on(measured_rate(gpu())).unwrap().is_normal());
        assert!(gpu().memory_bytes() > Some(100 << 20));
    }
}
