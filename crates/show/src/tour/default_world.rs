//! The world that opens when none is asked for.

use std::time::Duration;

use lifesoup_base::Result;
use lifesoup_engine::gpu::LargestGrid;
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
        false => lifesoup_engine::bench::rough_rate(gpu).await?,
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

#[cfg(test)]
mod tests {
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
    fn the_world_suits_any_gpu_and_display() {
        for rate in [1e9, 3e10, 1e12, 1e13, 5e13] {
            for hertz in [60, 144, 240] {
                let most = affordable_cells(rate, 1 << 40, Duration::from_secs(1) / hertz);
                let cost = TOP_SPEED + f64::from(hertz) * COST_OF_A_PICTURE;
                let load = shaped_like(size(1920, 1080), most).cells() as f64 * cost / rate;
                assert!((0.25..=0.6).contains(&load), "{rate} {hertz}: {load}");
            }
        }
    }
}
