//! What the editor's parts have to say: a notice for the user, and requests for the window.

use lifesoup_base::{Error, Result, Time};

use crate::Request;

pub struct Notice {
    pub text: String,
    pub is_error: bool,
    pub since: Time,
}

#[derive(Default)]
pub struct Output {
    notice: Option<Notice>,
    requests: Vec<Request>,
}

impl Output {
    pub fn say(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), is_error: false, since: Time::now() });
    }

    /// Shows the error, if there is one. Work that was called off has had its notice already.
    pub fn report<T>(&mut self, outcome: Result<T>) -> Option<T> {
        if let Err(error) = &outcome
            && !matches!(error, Error::Cancelled)
        {
            self.notice =
                Some(Notice { text: error.to_string(), is_error: true, since: Time::now() });
        }
        outcome.ok()
    }

    pub fn notice(&self) -> Option<&Notice> {
        self.notice.as_ref()
    }

    pub fn dismiss_error(&mut self) {
        self.notice.take_if(|notice| notice.is_error);
    }

    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }
}
