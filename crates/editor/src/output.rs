//! What the editor's parts have to say: a notice for the user, and requests for the window.

use std::time::Duration;

use lifesoup_base::{Error, Result, Time};
use lifesoup_mode::Request;

use super::action::Action;

/// A notice with a button, a warning or an error stays for twice as long.
const NOTICE_TIME: Duration = Duration::from_secs(6);

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Plain,
    Error,
}

/// What a notice offers to do.
pub struct Remedy {
    pub label: String,
    pub action: Action,
}

pub struct Notice {
    pub text: String,
    pub tone: Tone,
    pub remedy: Option<Remedy>,
    /// Whether it is true only until the user does something else.
    is_passing: bool,
    /// None if it stays until it is dismissed.
    since: Option<Time>,
}

impl Notice {
    /// Adds a button.
    pub fn offer(&mut self, label: impl Into<String>, action: impl Into<Action>) {
        self.remedy = Some(Remedy { label: label.into(), action: action.into() });
    }
}

#[derive(Default)]
pub struct Output {
    /// Whether the user has fingers for a pointer, and no keys to be told of.
    pub is_touch: bool,
    notice: Option<Notice>,
    requests: Vec<Request>,
}

impl Output {
    fn post(&mut self, text: String, tone: Tone, is_passing: bool) -> &mut Notice {
        self.notice.insert(Notice {
            text,
            tone,
            remedy: None,
            is_passing,
            since: Some(Time::now()),
        })
    }

    /// For how things stand now.
    pub fn say(&mut self, text: impl Into<String>) -> &mut Notice {
        self.post(text.into(), Tone::Plain, true)
    }

    /// For what has happened, and so stays true.
    pub fn tell(&mut self, text: impl Into<String>) -> &mut Notice {
        self.post(text.into(), Tone::Plain, false)
    }

    /// For what explains why the screen is empty.
    pub fn insist(&mut self, text: String) -> &mut Notice {
        self.notice.insert(Notice {
            text,
            tone: Tone::Plain,
            remedy: None,
            is_passing: false,
            since: None,
        })
    }

    /// For what cannot be done as things stand.
    pub fn refuse(&mut self, text: impl Into<String>) -> &mut Notice {
        self.post(text.into(), Tone::Error, true)
    }

    /// Work that was called off has had its notice already.
    pub fn fail(&mut self, error: &Error) -> Option<&mut Notice> {
        let is_passing = matches!(error, Error::Invalid(_));
        (!matches!(error, Error::Cancelled))
            .then(|| self.post(error.to_string(), Tone::Error, is_passing))
    }

    /// Shows the error, if there is one.
    pub fn report<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.inspect_err(|error| _ = self.fail(error)).ok()
    }

    /// The same, with a way out.
    pub fn report_offering<T>(
        &mut self,
        outcome: Result<T>,
        label: &str,
        action: impl Into<Action>,
    ) -> Option<T> {
        outcome.inspect_err(|error| _ = self.fail(error).map(|it| it.offer(label, action))).ok()
    }

    /// With the time that it has left.
    pub fn notice(&self) -> Option<(&Notice, Duration)> {
        let notice = self.notice.as_ref()?;
        let is_long =
            notice.tone == Tone::Error || notice.remedy.is_some() || notice.text.len() > 90;
        let time = NOTICE_TIME * if is_long { 2 } else { 1 };
        Some((notice, time.checked_sub(notice.since.map_or(Duration::ZERO, |it| it.elapsed()))?))
    }

    pub fn dismiss(&mut self) {
        self.notice = None;
    }

    /// The user has gone on to something else.
    pub fn dismiss_passing(&mut self) {
        self.notice.take_if(|notice| notice.is_passing);
    }

    pub fn dismiss_error(&mut self) {
        self.notice.take_if(|notice| notice.tone == Tone::Error);
    }

    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }
}
