//! Slow work on another thread, with progress and a way to call it off.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    thread::JoinHandle,
};

use crate::error::{Error, Result};

/// What is going on, for people.
#[derive(Clone, Debug, PartialEq)]
pub struct Activity {
    pub what: String,
    /// From 0 to 1.
    pub share: f64,
}

#[derive(Default)]
pub struct Progress {
    /// The bits of an `f64`.
    share: AtomicU64,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// Says how far the work is, from 0 to 1. It fails once the work should stop.
    pub fn report(&self, share: f64) -> Result<()> {
        self.share.store(share.to_bits(), Relaxed);
        if self.is_cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}

/// Dropping it calls the work off.
pub struct Task<T> {
    progress: Arc<Progress>,
    thread: Option<JoinHandle<Result<T>>>,
}

impl<T: Send + 'static> Task<T> {
    pub fn spawn(work: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Self {
        let progress = Arc::new(Progress::default());
        let shared = Arc::clone(&progress);
        Self { progress, thread: Some(std::thread::spawn(move || work(&shared))) }
    }

    pub fn share(&self) -> f64 {
        f64::from_bits(self.progress.share.load(Relaxed))
    }

    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Asks the work to stop. It may have come too far for that.
    pub fn cancel(&self) {
        self.progress.is_cancelled.store(true, Relaxed);
    }

    /// This waits, unless it has finished.
    pub fn join(mut self) -> Result<T> {
        let outcome = self.thread.take().expect("it is joined only once").join();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.progress.is_cancelled.store(true, Relaxed);
    }
}
