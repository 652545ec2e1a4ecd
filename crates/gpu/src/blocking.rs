//! Waiting for the GPU. This is the only place that does.

use std::sync::{Arc, OnceLock};

use lifesoup_base::{Result, locked};
use web_time::{Duration, Instant};

use super::{Gpu, Slice};

/// One submit runs while the next is prepared; more would only delay the answer to Ctrl-C.
const SUBMITS_IN_FLIGHT: usize = 2;

pub const SLICE_TIME: Duration = Duration::from_millis(20);

impl Gpu {
    /// Submits, and waits for older submits if too many are in flight.
    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<()> {
        let index = self.submit_and_go_on(encoder)?;
        let oldest = {
            let mut in_flight = locked(&self.shared.in_flight);
            in_flight.push_back(index);
            (in_flight.len() > SUBMITS_IN_FLIGHT).then(|| in_flight.pop_front()).flatten()
        };
        match oldest {
            Some(index) => self.wait_for_submit(Some(index)),
            None => self.check(),
        }
    }

    /// Submits one slice of work, even if `record` fails after recording some.
    pub fn submit_slice<T>(&self, record: impl FnOnce(&mut Slice) -> Result<T>) -> Result<T> {
        let mut encoder = self.encoder();
        let recorded = self.slice(&mut encoder, SLICE_TIME, record);
        self.submit(encoder).and(recorded)
    }

    /// Submits slices until `record` has a result.
    pub fn submit_slices<T>(
        &self,
        mut record: impl FnMut(&mut Slice) -> Result<Option<T>>,
    ) -> Result<T> {
        loop {
            if let Some(result) = self.submit_slice(&mut record)? {
                return Ok(result);
            }
        }
    }

    /// Submits slices until `record` says that it is done, and gives the seconds from the start of
    /// the first to the end of the last. Time in which the GPU waits for the next slice counts.
    pub fn time_slices(&self, mut record: impl FnMut(&mut Slice) -> Result<bool>) -> Result<f64> {
        self.wait()?;
        let (clock, by_the_gpu, mut stopwatch) = (Instant::now(), Arc::new(OnceLock::new()), None);
        self.submit_slices(|slice| {
            stopwatch.get_or_insert_with(|| self.start_stopwatch(slice.encoder));
            let is_done = record(slice)?;
            if let Some(stopwatch) = stopwatch.take_if(|_| is_done).flatten() {
                let by_the_gpu = Arc::clone(&by_the_gpu);
                stopwatch.stop(slice.encoder, move |seconds| _ = by_the_gpu.set(seconds));
            }
            Ok(is_done.then_some(()))
        })?;
        self.wait()?;
        // A GPU that runs passes side by side may take the last timestamp before the work is done.
        let by_the_clock = clock.elapsed().as_secs_f64();
        let is_credible = |seconds: &f64| by_the_clock < 2.0 * seconds + SLICE_TIME.as_secs_f64();
        Ok(by_the_gpu.get().copied().flatten().filter(is_credible).unwrap_or(by_the_clock))
    }

    /// Waits for everything submitted so far.
    pub fn wait(&self) -> Result<()> {
        self.wait_for_submit(None)
    }

    /// Waits for the submits in flight, oldest first, until `is_done`.
    pub fn wait_until(&self, is_done: impl Fn() -> bool) -> Result<()> {
        // Another thread's poll may be the one that delivers the news, a moment later.
        while !is_done() {
            let oldest = locked(&self.shared.in_flight).pop_front();
            self.wait_for_submit(oldest)?;
        }
        self.check()
    }

    /// The one way to wait that a browser has too.
    pub async fn until(&self, is_done: impl Fn() -> bool) -> Result<()> {
        #[cfg(target_family = "wasm")]
        while !is_done() {
            self.check()?;
            self.ask_for_news();
            lifesoup_base::page::pause().await;
        }
        self.wait_until(is_done)
    }

    /// A driver may crash if the process ends while it is compiling.
    pub fn wait_for_compilers(&self) {
        while Arc::strong_count(&self.shared.pipelines.compilers) > 1 {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// The texels of a whole texture of four bytes a texel, row by row.
    pub fn read_texture(&self, texture: &wgpu::Texture) -> Result<Vec<u32>> {
        let ticket = self.submit_slice(|slice| self.read_back_texture(slice.encoder, texture))?;
        self.wait_until(|| ticket.has_arrived())?;
        ticket.redeem()
    }

    fn wait_for_submit(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        #[cfg(any(test, feature = "testing"))]
        super::testing::count(|counts| &mut counts.waits);
        self.poll_device(wgpu::PollType::Wait { submission_index, timeout: None })
    }
}
