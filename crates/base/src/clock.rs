//! The time by which the interface and the simulation go. A test can stop it and move it by hand.
//! Only what measures the hardware, or schedules a window's frames, reads the system's clock itself.

use std::{cell::Cell, time::Duration};

thread_local!(static STOPPED_AT: Cell<Option<Time>> = const { Cell::new(None) });

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Time(web_time::Instant);

impl Time {
    pub fn now() -> Self {
        STOPPED_AT.get().unwrap_or_else(|| Self(web_time::Instant::now()))
    }

    pub fn elapsed(self) -> Duration {
        Self::now().since(self)
    }

    /// Zero if `earlier` is later.
    pub fn since(self, earlier: Self) -> Duration {
        self.0.saturating_duration_since(earlier.0)
    }

    /// From the first call on, this thread's time moves only by these calls.
    pub fn advance_by_hand(by: Duration) {
        STOPPED_AT.set(Some(Self(Self::now().0 + by)));
    }
}
