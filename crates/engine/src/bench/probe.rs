//! A rough rate in a moment, for sizing a world at the start. A [`super::Trial`] would take too long.

use lifesoup_base::{Error, Result};
use lifesoup_gpu::Gpu;
use lifesoup_life::{Grid, Rule, Setup, Size, Soup};

use crate::gpu::{GpuEngine, Options, Origin, Scale, Skipping, Tuning};

pub async fn rough_rate(gpu: &Gpu) -> Result<f64> {
    measured_rate(stopwatch(gpu)).await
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

    use super::*;

    #[test]
    fn the_rate_is_nearly_right_however_it_is_timed() {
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
                let share = pollster::block_on(measured_rate(time)).unwrap() / rate;
                // With a latency of 100 ms, the fastest GPUs cannot be told apart.
                let least = if latency * rate > 5e11 { 0.15 } else { 0.85 };
                assert!((least..1.15).contains(&share), "{rate} {latency}: {share}");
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
        assert!(pollster::block_on(rough_rate(gpu())).unwrap().is_normal());
        assert!(gpu().memory_bytes() > Some(100 << 20));
    }
}
