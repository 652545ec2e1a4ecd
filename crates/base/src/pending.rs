//! The one way to wait for an answer: from the GPU, from another thread or from a simulation.

use std::{
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    pin::Pin,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    task::{Context, Poll, Waker},
};

use futures_channel::oneshot;

use crate::{Error, Result, locked};

type Answer<T> = Pin<Box<dyn Future<Output = Result<T>> + Send>>;

/// An answer that has been asked for. Its owner looks for it in each frame, or chains further work
/// to it. Dropping it calls off its background task, if it has one.
pub struct Pending<T> {
    state: Mutex<State<T>>,
    task: TaskHandle,
}

enum State<T> {
    Waiting(Answer<T>),
    Arrived(Result<T>),
}

impl<T: Send + 'static> Pending<T> {
    /// `answer` makes progress only when [`Self::has_arrived`] is called, and on that thread.
    pub fn new(answer: impl Future<Output = Result<T>> + Send + 'static) -> Self {
        Self { state: State::Waiting(Box::pin(answer)).into(), task: TaskHandle::default() }
    }

    pub fn ready(value: T) -> Self {
        Self::new(async { Ok(value) })
    }

    /// If the reply is dropped unsent, the answer is [`Error::Cancelled`].
    pub fn channel() -> (Reply<T>, Self) {
        let (sender, receiver) = oneshot::channel();
        let answer = Self::new(async { receiver.await.map_err(|_| Error::Cancelled) });
        (Reply(Arc::new(Some(sender).into())), answer)
    }

    /// Runs `work` on another thread. A page has none, so there it is done at once.
    pub fn spawn(work: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Self {
        let task = Pending::ready(()).then_spawn(|(), progress| work(progress));
        // The first look starts the thread.
        task.has_arrived();
        task
    }

    /// The same for work on this answer, once it has arrived.
    pub fn then_spawn<U: Send + 'static>(
        self,
        work: impl FnOnce(T, &Progress) -> Result<U> + Send + 'static,
    ) -> Pending<U> {
        let task = TaskHandle::default();
        let progress = Arc::clone(&task.0);
        let answer = async move {
            let (input, (reply, outcome)) = (self.await?, Pending::channel());
            let run = move || reply.send(catch_unwind(AssertUnwindSafe(|| work(input, &progress))));
            if cfg!(target_family = "wasm") {
                run()
            } else {
                _ = std::thread::spawn(run)
            }
            outcome.await?.unwrap_or_else(|panic| resume_unwind(panic))
        };
        Pending { task, ..Pending::new(answer) }
    }

    pub fn map<U: Send + 'static>(
        self,
        change: impl FnOnce(T) -> U + Send + 'static,
    ) -> Pending<U> {
        Pending::new(async { self.await.map(change) })
    }

    pub fn has_arrived(&self) -> bool {
        let mut state = locked(&self.state);
        if let State::Waiting(answer) = &mut *state
            && let Poll::Ready(outcome) =
                answer.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        {
            *state = State::Arrived(outcome);
        }
        matches!(*state, State::Arrived(_))
    }

    /// Empties the slot if its answer has arrived.
    pub fn take_arrived(slot: &mut Option<Self>) -> Result<Option<T>> {
        slot.take_if(|pending| pending.has_arrived()).map(Self::wait).transpose()
    }

    /// This blocks, unless it has arrived. What comes from the GPU needs `Gpu::wait_for`.
    pub fn wait(self) -> Result<T> {
        pollster::block_on(self.into_future())
    }

    /// How far its background task is, from 0 to 1.
    pub fn share(&self) -> f64 {
        f64::from_bits(self.task.0.share.load(Relaxed))
    }

    /// Asks its background task to stop. It may have come too far for that.
    pub fn cancel(&self) {
        self.task.0.is_cancelled.store(true, Relaxed);
    }
}

impl<T: Send + 'static> IntoFuture for Pending<T> {
    type Output = Result<T>;
    type IntoFuture = Answer<T>;

    fn into_future(self) -> Answer<T> {
        let Self { state, task } = self;
        Box::pin(async move {
            let _kept_running = task;
            let state = state.into_inner().unwrap_or_else(std::sync::PoisonError::into_inner);
            match state {
                State::Waiting(answer) => answer.await,
                State::Arrived(outcome) => outcome,
            }
        })
    }
}

/// Where an answer goes. Only the first that any clone sends counts.
pub struct Reply<T>(Arc<Mutex<Option<oneshot::Sender<T>>>>);

impl<T> Reply<T> {
    pub fn send(self, value: T) {
        // Whoever asked may have stopped caring.
        _ = locked(&self.0).take().map(|sender| sender.send(value));
    }
}

impl<T> Clone for Reply<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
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

#[derive(Default)]
struct TaskHandle(Arc<Progress>);

impl Drop for TaskHandle {
    fn drop(&mut self) {
        self.0.is_cancelled.store(true, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_follows_a_reply_and_a_dropped_reply_cancels_it() {
        let doubled = |number: Pending<u32>| number.then_spawn(|number, _| Ok(2 * number));
        let (reply, number) = Pending::channel();
        let answer = doubled(number);
        assert!(!answer.has_arrived());
        reply.send(21);
        assert_eq!(answer.wait().unwrap(), 42);
        let (_, unanswered) = Pending::channel();
        assert!(matches!(doubled(unanswered).wait(), Err(Error::Cancelled)));
    }

    #[test]
    fn dropping_it_calls_its_task_off() {
        let (reply, has_stopped) = Pending::channel();
        drop(Pending::spawn(|progress| {
            while progress.report(0.5).is_ok() {}
            reply.send(true);
            Ok(())
        }));
        assert!(has_stopped.wait().unwrap());
    }
}
