//! Ctrl-C and the other signals that ask a program to end, so that it can save first.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use signal_hook::consts::{SIGINT, SIGTERM};

use super::Outcome;
use lifesoup_formats::{Stdout, exit_without_partial_files};

/// After a signal, a reader of standard output that takes nothing for this long is not waited for.
const STALL: Duration = Duration::from_secs(1);
const POLLING: Duration = Duration::from_millis(50);

/// The number of the signal that has come, or 0.
#[derive(Clone)]
pub struct Signals(Arc<AtomicUsize>);

impl Signals {
    /// From now on, a signal only calls `wake`. A Ctrl-C after it ends the program at once.
    #[cfg(unix)]
    pub fn catch(wake: impl Fn() + Send + 'static) -> io::Result<Self> {
        let hang_up = Some(signal_hook::consts::SIGHUP).filter(|&signal| !is_ignored(signal));
        let mut signals =
            signal_hook::iterator::Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up))?;
        let caught = Arc::new(AtomicUsize::new(0));
        let shared = Arc::clone(&caught);
        std::thread::spawn(move || {
            for signal in signals.forever() {
                // The others often come twice: to the process, and to its group.
                if shared.swap(signal as usize, Ordering::Relaxed) != 0 && signal == SIGINT {
                    exit_without_partial_files(128 + signal);
                }
                std::thread::spawn(move || exit_if_output_stalls(signal));
                wake();
            }
        });
        Ok(Self(caught))
    }

    /// Here nothing can wait for a signal, so a thread looks for one.
    #[cfg(not(unix))]
    pub fn catch(wake: impl Fn() + Send + 'static) -> io::Result<Self> {
        let (caught, is_second) = (Arc::new(AtomicUsize::new(0)), Arc::default());
        signal_hook::flag::register_conditional_shutdown(SIGINT, 130, Arc::clone(&is_second))?;
        signal_hook::flag::register(SIGINT, is_second)?;
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(signal, Arc::clone(&caught), signal as usize)?;
        }
        let shared = Arc::clone(&caught);
        std::thread::spawn(move || {
            while shared.load(Ordering::Relaxed) == 0 {
                std::thread::sleep(POLLING);
            }
            wake();
            exit_if_output_stalls(shared.load(Ordering::Relaxed) as i32)
        });
        Ok(Self(caught))
    }

    pub fn outcome(&self) -> Outcome {
        match self.0.load(Ordering::Relaxed) {
            0 => Outcome::Done,
            signal => Outcome::Interrupted { signal: signal as u8 },
        }
    }
}

fn exit_if_output_stalls(signal: i32) -> ! {
    while Stdout::stalled_for() < STALL {
        std::thread::sleep(POLLING);
    }
    exit_without_partial_files(128 + signal)
}

/// `nohup` works by ignoring a signal, and catching it would undo that.
#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
