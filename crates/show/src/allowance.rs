//! How large a world may be, for its share of the GPU.

use std::time::Duration;

use lifesoup_base::Result;
use lifesoup_engine::gpu::{LargestGrid, cost_against_life};
use lifesoup_gpu::Gpu;
use lifesoup_life::{Rule, Size};
use lifesoup_player::camera::TOP_SPEED;

/// What counting a cell for one picture costs, in cell updates.
const COST_OF_A_PICTURE: f64 = 12.0;

const BITS_A_CELL: f64 = 2.3;

/// A software GPU is taken to make this many cell updates a second on each core. Timing it would
/// mean compiling one more kernel, and that takes it a second.
const RATE_OF_A_CORE: f64 = 1e10;

/// A smaller world has no room for what the scenes show.
const LEAST_CELLS: f64 = 1280.0 * 720.0;

/// What is asked of the GPU at the far end of a shot, where every cell is stepped and counted.
#[derive(Clone, Copy)]
pub struct Load {
    /// Of the GPU's time.
    pub share: f64,
    /// Generations a second.
    pub top_speed: f64,
    /// Between two frames.
    pub period: Duration,
}

impl Load {
    pub fn of_a_window(period: Duration) -> Self {
        Self { share: 0.6, top_speed: TOP_SPEED, period }
    }

    /// The most cells, for a GPU that makes `rate` cell updates a second. A world takes at most a
    /// quarter of the memory, as there are two while one fades into the next.
    fn cells(self, rate: f64, memory: u64) -> f64 {
        let in_memory = memory as f64 / 4.0 * 8.0 / BITS_A_CELL;
        in_memory.min(
            self.share * rate / (self.top_speed + COST_OF_A_PICTURE / self.period.as_secs_f64()),
        )
    }
}

/// The most cells of Life.
#[derive(Clone, Copy, Debug)]
pub struct Allowance(f64);

impl Allowance {
    pub async fn on(gpu: &Gpu, load: Load) -> Result<Self> {
        let rate = match gpu.is_software() && cfg!(not(target_family = "wasm")) {
            true => RATE_OF_A_CORE * rayon::current_num_threads() as f64,
            false => lifesoup_engine::bench::rough_rate(gpu).await?,
        };
        let most = load.cells(rate, gpu.likely_memory_bytes());
        Ok(Self(most.min(LargestGrid::on(gpu).size.cells() as f64 * 0.9)))
    }

    /// A film is the same however fast the GPU is: 4x4 cells a pixel, or more in a small one.
    pub fn of_a_film(screen: Size) -> Self {
        Self((16.0 * screen.cells() as f64).max(3840.0 * 2160.0))
    }

    pub fn times(self, share: f64) -> Self {
        Self(share * self.0)
    }

    /// A rule's cost grows faster than the memory that its cells take, so that many fit too.
    pub fn cells_under(self, rule: Rule) -> f64 {
        (self.0 / cost_against_life(rule)).max(LEAST_CELLS)
    }

    /// In the shape of the screen.
    pub fn size_for(self, screen: Size, rule: Rule) -> Size {
        shaped_like(screen, self.cells_under(rule))
    }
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
        let load = Load::of_a_window(Duration::from_secs(1) / 60);
        let world =
            |rate, gigabytes: u64| shaped_like(size(1920, 1080), load.cells(rate, gigabytes << 30));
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
                let most = Load::of_a_window(Duration::from_secs(1) / hertz).cells(rate, 1 << 40);
                let cost = TOP_SPEED + f64::from(hertz) * COST_OF_A_PICTURE;
                let load = shaped_like(size(1920, 1080), most).cells() as f64 * cost / rate;
                assert!((0.25..=0.6).contains(&load), "{rate} {hertz}: {load}");
            }
        }
    }
}
