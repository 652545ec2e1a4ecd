//! Wakes the loop from another thread. While a title bar is dragged, Windows runs a loop of its own,
//! in which winit's timers stand still but messages still arrive.

use std::{
    sync::mpsc::{RecvTimeoutError, Sender, channel},
    time::{Duration, Instant},
};

use winit::event_loop::EventLoopProxy;

use super::Message;

pub struct Alarm(Sender<Option<Instant>>);

impl Alarm {
    pub fn new(proxy: EventLoopProxy<Message>) -> Self {
        let (sender, receiver) = channel();
        std::thread::spawn(move || {
            let mut time: Option<Instant> = None;
            loop {
                let left = time.map(|time| time.saturating_duration_since(Instant::now()));
                time = match receiver.recv_timeout(left.unwrap_or(Duration::MAX)) {
                    Ok(next) => next,
                    // The loop may be ending.
                    Err(RecvTimeoutError::Timeout) => {
                        proxy.send_event(Message::Alarm).ok().and(None)
                    }
                    Err(RecvTimeoutError::Disconnected) => return,
                };
            }
        });
        Self(sender)
    }

    /// In place of any earlier time.
    pub fn set(&self, time: Option<Instant>) {
        _ = self.0.send(time);
    }
}
