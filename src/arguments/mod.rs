//! The settings that a command line and a page's address share.

pub mod default_world;
#[cfg(any(test, target_family = "wasm"))]
pub mod link;
pub mod universe;
pub mod view;

use crate::{life::Setup, modes::Opening};

impl view::Args {
    pub fn opening(&self, setup: Setup) -> Opening {
        let Self { theme, zoom, speed, tour, .. } = *self;
        Opening { theme, zoom, speed, tour, ..Opening::of(setup) }
    }
}

/// Arguments that are wrong together, which the parser alone cannot see.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongUsage(String);

pub fn wrong_usage(cause: impl ToString) -> anyhow::Error {
    WrongUsage(cause.to_string()).into()
}
