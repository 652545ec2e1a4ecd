//! The library's one error type. Every message names the cause and, where there is one, the cure.

/// Why something could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A rule, size, density or name that makes no sense.
    #[error("{0}")]
    Invalid(String),
    /// A sensible request that lifesoup, or the chosen engine, does not run.
    #[error("{0}")]
    Unsupported(String),
    /// More than a stated limit or the memory at hand allows.
    #[error("{0}")]
    TooLarge(String),
    /// A file that cannot be read, understood or written.
    #[error("{0}")]
    File(String),
    /// A stream that failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// No graphics adapter can run the shaders.
    #[error("{0}")]
    NoAdapter(String),
    /// The GPU stopped answering, and the cells on it are gone.
    #[error("the GPU device was lost ({0}); run again, or choose another adapter")]
    DeviceLost(String),
    /// The GPU would not take a command, which is a fault of lifesoup or of the driver.
    #[error("the GPU rejected a command; please report this, with the adapter's name: {0}")]
    Validation(String),
    /// The GPU, or its driver's compiler, gets a kernel wrong.
    #[error("{0}; update the graphics driver")]
    WrongCells(String),
    /// Slow work that was called off.
    #[error("cancelled")]
    Cancelled,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The characters of a text, but for those that steer a terminal or reorder what follows.
pub fn without_controls(text: &str) -> impl Iterator<Item = char> {
    let reorders_text = |c: &char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().filter(move |c| !c.is_control() && !reorders_text(c))
}

/// Text from outside, made safe and short enough to show in a message.
pub fn printable(text: &str) -> String {
    const LONGEST: usize = 200;
    let mut shown = without_controls(text);
    let mut start: String = shown.by_ref().take(LONGEST).collect();
    if shown.next().is_some() {
        start.push('…');
    }
    start
}

/// " (did you mean …?)" if one of `names` is a likely spelling of `typed`, else nothing.
pub fn suggestion<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> String {
    let name = likeliest(typed, names, |length| (length.saturating_sub(1) / 4).min(2));
    name.map(|name| format!(" (did you mean {name}?)")).unwrap_or_default()
}

/// The name that `typed` is the fewest slips from. `most_slips` is given the length of each name.
pub fn likeliest<'a>(
    typed: &str,
    names: impl Iterator<Item = &'a str>,
    most_slips: impl Fn(usize) -> usize,
) -> Option<&'a str> {
    let typed = printable(typed).to_lowercase();
    let slips = |name: &str| strsim::damerau_levenshtein(&typed, &name.to_lowercase());
    let near = names.map(|name| (slips(name), name));
    near.filter(|&(slips, name)| slips <= most_slips(name.len())).min().map(|(_, name)| name)
}
