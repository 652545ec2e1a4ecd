//! What every other crate needs: errors, answers that are on their way, the clock, and easing curves.

mod clock;
pub mod easing;
mod error;
#[cfg(target_family = "wasm")]
pub mod page;
mod pending;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use clock::Time;
pub use error::{Error, Result, likeliest, printable, suggestion, without_controls};
pub use pending::{Pending, Progress, Reply};

/// Whether the command key does what Ctrl does elsewhere.
pub fn is_mac() -> bool {
    #[cfg(target_family = "wasm")]
    return page::is_mac();
    #[cfg(not(target_family = "wasm"))]
    cfg!(target_os = "macos")
}

/// What is behind these locks stays usable after a panic on another thread.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
