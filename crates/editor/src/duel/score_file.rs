//! The score of a match that is under way, kept over a reload. Losing it costs little, so no failure
//! is shown.

use std::path::Path;

use lifesoup_formats::{self as formats, AtomicFile};

use crate::action::Opponent;

#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Score {
    pub opponent: Opponent,
    pub rounds_won: [u32; 2],
}

pub fn load(file: &Path) -> Option<Score> {
    let score: Score = serde_json::from_reader(formats::open_file(file).ok()?.input).ok()?;
    score.rounds_won.iter().all(|&won| won < super::game::ROUNDS_TO_WIN).then_some(score)
}

/// With none, no match is under way.
pub fn store(file: &Path, score: Option<Score>) {
    let Some(score) = score else { return formats::remove_file(file) };
    let write = |out: &mut dyn std::io::Write| {
        Ok(serde_json::to_writer(out, &score).map_err(std::io::Error::from)?)
    };
    if let Err(error) = AtomicFile::new(file).and_then(|file| file.write(write)) {
        log::info!("{error}");
    }
}
