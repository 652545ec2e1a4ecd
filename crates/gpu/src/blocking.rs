//! Waiting for the GPU. This is the only place that does.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use lifesoup_base::{Pending, Result, locked};
use web_time::{Duration, Instant};

use super::{Budget, Fences, Gpu, Slice};

/// One submit runs while the next is prepared; more would only delay the answer to Ctrl-C.
const SUBMITS_IN_FLIGHT: usize = 2;

/// Between two looks at a device that has a window.
const POLLING: Duration = Duration::from_micros(250);

pub(super) struct Submit {
    index: wgpu::SubmissionIndex,
    fence: Fences,
}

impl Gpu {
    /// From now on, a thread that waits for the GPU only looks now and then. wgpu holds a lock for
    /// as long as it waits itself, and presenting a frame needs that lock.
    pub fn share_with_a_window(&self) {
        self.shared.has_window.store(true, Relaxed);
    }

    /// Submits, and waits for older submits if too many are in flight.
    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<()> {
        let submit = self.submit_with_a_fence(encoder)?;
        let oldest = {
            let mut in_flight = locked(&self.shared.in_flight);
            in_flight.push_back(submit);
            (in_flight.len() > SUBMITS_IN_FLIGHT).then(|| in_flight.pop_front()).flatten()
        };
        match oldest {
            Some(submit) => self.wait_for_submit(Some(submit)),
            None => self.check(),
        }
    }

    fn submit_with_a_fence(&self, encoder: wgpu::CommandEncoder) -> Result<Submit> {
        let fence = Fences::default();
        fence.put_into(&encoder);
        Ok(Submit { index: self.submit_and_go_on(encoder)?, fence })
    }

    /// Submits one slice of work, even if `record` fails after recording some.
    pub fn submit_slice<T>(&self, record: impl FnOnce(&mut Slice) -> Result<T>) -> Result<T> {
        let mut encoder = self.encoder();
        let recorded = self.slice(&mut encoder, Budget::NO_DISPLAY, record);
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

    /// Gives the seconds of what `start` has [timed](Self::time), with the GPU otherwise idle.
    pub fn time_alone(
        &self,
        start: impl FnOnce(&mut wgpu::CommandEncoder) -> Result<Pending<Option<f64>>>,
    ) -> Result<f64> {
        self.wait()?;
        let mut encoder = self.encoder();
        let (time, clock) = (start(&mut encoder)?, Instant::now());
        self.submit(encoder).and_then(|()| self.wait())?;
        let (seconds, by_the_clock) = (time.wait()?, clock.elapsed().as_secs_f64());
        // A GPU that runs passes side by side may take the last timestamp before the work is done.
        let is_credible =
            |seconds: &f64| by_the_clock < 2.0 * seconds + Budget::NO_DISPLAY.seconds();
        Ok(seconds.filter(is_credible).unwrap_or(by_the_clock))
    }

    /// Waits for an answer whose encoder has been submitted.
    pub fn wait_for<T: Send + 'static>(&self, answer: Pending<T>) -> Result<T> {
        self.wait_until(|| answer.has_arrived())?;
        answer.wait()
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
            self.pause().await?;
        }
        self.wait_until(is_done)
    }

    /// Lets the GPU and other threads get on, between two looks at work that waits for either.
    pub async fn pause(&self) -> Result<()> {
        #[cfg(target_family = "wasm")]
        {
            self.ask_for_news();
            lifesoup_base::page::pause().await;
        }
        #[cfg(not(target_family = "wasm"))]
        std::thread::sleep(Duration::from_millis(1));
        self.poll()
    }

    pub fn wait_for_compilers(&self) {
        wait_until_unshared(&self.shared.pipelines.compilers);
    }

    /// A driver may crash if the process ends while it is compiling.
    pub fn prepare_to_exit() {
        wait_until_unshared(&super::pipelines::ALL_COMPILERS);
    }

    fn wait_for_submit(&self, submit: Option<Submit>) -> Result<()> {
        #[cfg(any(test, feature = "testing"))]
        super::testing::count(|counts| &mut counts.waits);
        if !self.shared.has_window.load(Relaxed) {
            let submission_index = submit.map(|it| it.index);
            return self.poll_device(wgpu::PollType::Wait { submission_index, timeout: None });
        }
        // A window keeps submitting, so an empty submit marks what there has been so far.
        let submit = submit.map_or_else(|| self.submit_with_a_fence(self.encoder()), Ok)?;
        // Not a wait with a timeout: wgpu panics if another thread sees the work end just after that.
        while self.poll().map(|()| !submit.fence.is_idle())? {
            std::thread::sleep(POLLING);
        }
        Ok(())
    }
}

fn wait_until_unshared(holders: &Arc<()>) {
    while Arc::strong_count(holders) > 1 {
        std::thread::sleep(Duration::from_millis(1));
    }
}
