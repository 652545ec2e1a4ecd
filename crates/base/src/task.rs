//! Slow work on another thread, with progress and a way to call it off. A page has no other threads,
//! so there the work is done at once.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    thread::JoinHandle,
};

use crate::{Error, Result};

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
    work: Option<Work<T>>,
}

enum Work<T> {
    Running(JoinHandle<Result<T>>),
    Done(Result<T>),
}

impl<T: Send + 'static> Task<T> {
    pub fn spawn(work: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Self {
        let progress = Arc::new(Progress::default());
        let shared = Arc::clone(&progress);
        let work = match cfg!(target_family = "wasm") {
            true => Work::Done(work(&shared)),
            false => Work::Running(std::thread::spawn(move || work(&shared))),
        };
        Self { progress, work: Some(work) }
    }

    pub fn share(&self) -> f64 {
        f64::from_bits(self.progress.share.load(Relaxed))
    }

    pub fn is_finished(&self) -> bool {
        !matches!(&self.work, Some(Work::Running(thread)) if !thread.is_finished())
    }

    /// Asks the work to stop. It may have come too far for that.
    pub fn cancel(&self) {
        self.progress.is_cancelled.store(true, Relaxed);
    }

    /// This waits, unless it has finished.
    pub fn join(mut self) -> Result<T> {
        match self.work.take().expect("it is joined only once") {
            Work::Running(thread) => {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            }
            Work::Done(outcome) => outcome,
        }
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.progress.is_cancelled.store(true, Relaxed);
    }
}
