//! `lifesoup scenes`.

use std::io::Write;

use lifesoup_show::playlist::{BUILT_IN, Entry, Playlist};

#[derive(clap::Args)]
pub struct Args {
    /// Print an array, with an object for each scene
    #[arg(long)]
    json: bool,

    /// Print them as a playlist to start your own from
    #[arg(long, conflicts_with = "json")]
    toml: bool,
}

#[derive(serde::Serialize)]
struct Listed<'a> {
    name: &'a str,
    caption: &'a str,
    rules: Vec<String>,
    massive: bool,
}

fn listed(entry: &Entry) -> Listed<'_> {
    let rules = entry.world.iter().flat_map(|world| &world.rules);
    let mut rules = Vec::from_iter(rules.map(|rule| rule.label()));
    rules.extend(rules.is_empty().then(|| "Life".into()));
    Listed { name: &entry.name, caption: &entry.caption, rules, massive: entry.is_massive() }
}

pub fn run(args: &Args, out: &mut dyn Write) -> anyhow::Result<()> {
    let playlist = Playlist::built_in();
    let scenes = Vec::from_iter(playlist.entries.iter().map(|entry| listed(entry)));
    if args.toml {
        return Ok(write!(out, "{BUILT_IN}")?);
    } else if args.json {
        return super::print_json(out, &scenes);
    }
    let width = scenes.iter().map(|scene| scene.name.len()).max().unwrap_or(0);
    for Listed { name, caption, rules, .. } in scenes {
        writeln!(out, "{name:width$}  {}: {caption}", rules.join(", "))?;
    }
    Ok(())
}
