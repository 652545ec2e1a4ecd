//! Finds the pattern that a command line names.

use std::path::Path;

use lifesoup_base::{Error, Result, printable, suggestion};
use lifesoup_editor::recovery;
use lifesoup_formats::{self as formats, Document, apgcode};
use lifesoup_gpu::Gpu;
use lifesoup_life::{Rule, Setup, catalogue};

use super::{tell, universe};

/// Reads the pattern, if there is one, and prints any warnings.
pub fn setup_of(universe: &universe::Args) -> anyhow::Result<Setup> {
    if universe.wants_the_screen() {
        return Err(super::wrong_usage(
            "--size screen needs a window: give a size such as 1080p, 4k or 1280x720",
        ));
    }
    Ok(request_of(universe)?.setup)
}

/// The same for a window, which may size the grid once it knows its screen.
pub fn request_of(universe: &universe::Args) -> anyhow::Result<universe::Request> {
    universe.request(find_pattern, &mut |warning| tell("warning", warning))
}

/// A file comes before a built-in pattern of the same name.
pub fn find_pattern(name: &Path, chosen_rule: Option<Rule>) -> Result<Document> {
    let text = name.to_string_lossy();
    let reader = formats::Reader { chosen_rule, has_rule_flag: true, most_blocks: None };
    let cells = if text == "-" {
        return reader.read(std::io::stdin().lock(), "standard input");
    } else if recovery::is_a_journal(name) && name.is_file() {
        return recovery::replay(name, &Gpu::open(&Default::default())?);
    } else if name.exists() && !name.is_dir() {
        return reader.read_file(name);
    } else if let Some(entry) = catalogue::find(&text) {
        entry.pattern()
    } else if formats::is_apgcode(&text) {
        apgcode::decode_under(&chosen_rule.unwrap_or(Rule::LIFE), &text)?
    } else if name.is_dir() {
        return Err(Error::File(format!(
            "{} is a folder: name a pattern file in it",
            printable(&text)
        )));
    } else {
        let program = <super::Cli as clap::CommandFactory>::command();
        let commands = program.get_subcommands().map(clap::Command::get_name);
        let patterns = catalogue::ENTRIES.iter().flat_map(catalogue::Entry::names);
        let names = Vec::<&str>::from_iter(patterns).into_iter().chain(commands);
        return Err(Error::File(format!(
            "'{}' is neither a file nor a pattern that `lifesoup patterns` lists{}",
            printable(&text),
            suggestion(&text, names)
        )));
    };
    Ok(Document { cells, ..Default::default() })
}
