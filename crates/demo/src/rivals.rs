//! Scores from elsewhere, for the card's chart: those of `data/results.toml`, and friends'.

use std::path::Path;

use lifesoup_base::{Error, Result, printable, without_controls};
use serde::Deserialize;

/// More would not be legible on the card.
const MOST_FRIENDS: usize = 6;
const MOST_BYTES: usize = 1 << 16;
const MOST_CHARACTERS: usize = 60;

/// Cell updates a second that some computer could make.
const LIKELY_SCORES: std::ops::Range<f64> = 1e3..1e18;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// Measured in this demo.
    Own,
    Friend,
    Lifesoup,
    OtherProgram,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rival {
    pub kind: Kind,
    pub gpu: String,
    /// The program, and who measured it or when.
    pub source: String,
    pub score: f64,
}

pub fn recorded() -> Vec<Rival> {
    #[derive(Deserialize)]
    struct File {
        result: Vec<Rival>,
    }
    let file = toml::from_str::<File>(include_str!("../../../data/results.toml"));
    file.expect("a test reads it too").result
}

/// From files that `lifesoup demo --json` wrote.
pub fn read_friends(paths: &[impl AsRef<Path>]) -> Result<Vec<Rival>> {
    let mut friends = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        friends.extend(read(path).map_err(|cause| {
            Error::File(format!(
                "cannot compare with {}: {cause}",
                printable(&path.to_string_lossy())
            ))
        })?);
        if friends.len() > MOST_FRIENDS {
            let cause = format!("the card has room for {MOST_FRIENDS} results: compare with fewer");
            return Err(Error::TooLarge(cause));
        }
    }
    Ok(friends)
}

fn read(path: &Path) -> Result<Vec<Rival>> {
    let text = lifesoup_formats::read_text(path, MOST_BYTES + 1)?;
    parse(&text, &path.file_stem().unwrap_or_default().to_string_lossy())
}

/// What is read of `lifesoup demo --json`.
#[derive(Deserialize)]
struct Report {
    adapter: String,
    verified: bool,
    score: Option<f64>,
    version: Option<String>,
    date: Option<String>,
    also: Option<Box<Self>>,
}

fn parse(text: &str, name: &str) -> Result<Vec<Rival>> {
    let refusal = |cause: &str| {
        Error::Invalid(format!("{cause}; give the output of this version's `lifesoup demo --json`"))
    };
    if text.len() > MOST_BYTES {
        return Err(refusal("it is over 64 KiB"));
    }
    let first = serde_json::from_str::<Report>(text)
        .map_err(|error| refusal(&printable(&error.to_string())))?;
    let mut rivals = Vec::new();
    for report in std::iter::successors(Some(&first), |report| report.also.as_deref()) {
        let Some(score) = report.score else { continue };
        if !report.verified {
            return Err(refusal("its cells were wrong, so its score does not count"));
        } else if !LIKELY_SCORES.contains(&score) {
            return Err(refusal(&format!("no computer has a score of {score:e}")));
        }
        let version = report.version.as_ref().map(|it| format!("lifesoup {}", shortened(it)));
        let source = [Some(shortened(name)), version, report.date.as_deref().map(shortened)];
        let source = Vec::from_iter(source.into_iter().flatten()).join(", ");
        rivals.push(Rival { kind: Kind::Friend, gpu: shortened(&report.adapter), source, score });
    }
    if rivals.is_empty() { Err(refusal("it has no score")) } else { Ok(rivals) }
}

/// One short line. A backtick could end the block of code that the card is pasted in.
fn shortened(text: &str) -> String {
    let plain = without_controls(text).map(|c| match c {
        '`' => '\'',
        _ if c.is_whitespace() => ' ',
        _ => c,
    });
    let mut characters = Vec::from_iter(plain);
    if characters.len() > MOST_CHARACTERS {
        characters.splice(MOST_CHARACTERS - 1.., ['…']);
    }
    String::from_iter(characters).trim().into()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_record_says_where_it_comes_from() {
        let records = recorded();
        assert!(records.iter().any(|it| it.kind == Kind::Lifesoup));
        assert!(
            records.iter().all(|it| !it.source.is_empty() && LIKELY_SCORES.contains(&it.score))
        );
    }

    #[test]
    fn a_friends_text_is_one_short_plain_line() {
        let adapter = format!("\u{1b}[31mRed\n```\u{2028}\u{202e}{}", "x".repeat(999));
        let also = json!({"adapter": "Second", "verified": true, "score": 2e11});
        let report = json!({"adapter": adapter, "verified": true, "score": 3e12, "version": "0.3.0", "date": "2026-12-31", "also": also});
        let [first, second] = &parse(&report.to_string(), "ana").unwrap()[..] else { panic!() };
        assert!(first.gpu.starts_with("[31mRed''' xxx") && first.gpu.chars().count() == 60);
        assert_eq!((&*first.source, first.score), ("ana, lifesoup 0.3.0, 2026-12-31", 3e12));
        assert_eq!((&*second.gpu, second.score), ("Second", 2e11));
    }

    #[test]
    fn what_cannot_stand_beside_a_score_is_refused() {
        for (report, cause) in [
            (json!({"adapter": "X", "verified": true, "cells_per_second": 1e12}), "has no score"),
            (json!({"adapter": "X", "verified": false, "score": 1e12}), "cells were wrong"),
            (json!({"adapter": "X", "verified": true, "score": 0}), "no computer has"),
            (json!({"adapter": "X", "verified": true, "score": "fast"}), "at line 1"),
            (json!({"rows": []}), "missing field `adapter`"),
            (json!("x".repeat(MOST_BYTES)), "over 64 KiB"),
        ] {
            let error = parse(&report.to_string(), "ana").unwrap_err().to_string();
            assert!(error.contains(cause) && error.contains("demo --json"), "{error}");
        }
    }
}
