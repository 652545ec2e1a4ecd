//! Standard output, for long streams whose reader may stop reading.

use std::{io, sync::Mutex};

use web_time::{Duration, Instant};

/// The size of a pipe's buffer. A reader that is merely slow still takes this much now and then.
const LARGEST_WRITE: usize = 64 << 10;

static WAITING_SINCE: Mutex<Option<Instant>> = Mutex::new(None);

pub struct Stdout;

impl Stdout {
    /// How long the write that is under way has waited for the reader.
    pub fn stalled_for() -> Duration {
        let since = WAITING_SINCE.lock().ok().and_then(|since| *since);
        since.map_or(Duration::ZERO, |since| since.elapsed())
    }
}

fn watched<T>(write: impl FnOnce() -> T) -> T {
    let note = |time| _ = WAITING_SINCE.lock().map(|mut since| *since = time);
    note(Some(Instant::now()));
    let outcome = write();
    note(None);
    outcome
}

impl io::Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        watched(|| io::stdout().write(&bytes[..bytes.len().min(LARGEST_WRITE)]))
    }

    fn flush(&mut self) -> io::Result<()> {
        watched(|| io::stdout().flush())
    }
}
