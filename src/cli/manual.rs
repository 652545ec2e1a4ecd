//! `lifesoup completions` and `lifesoup man`.

use std::io::{Result, Write};

use clap::CommandFactory;

use super::Cli;

pub fn completions(shell: clap_complete::Shell, out: &mut dyn Write) -> Result<()> {
    // The generator panics if it cannot write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "lifesoup", &mut script);
    out.write_all(&script)
}

/// One page, with a section for each command that has options.
pub fn page(out: &mut dyn Write) -> Result<()> {
    let command = Cli::command();
    let top = clap_mangen::Man::new(command.clone());
    top.render_title(out)?;
    top.render_name_section(out)?;
    top.render_synopsis_section(out)?;
    top.render_options_section(out)?;
    for subcommand in command.get_subcommands() {
        let about = subcommand.get_about().unwrap_or_default();
        writeln!(out, ".SH \"LIFESOUP {}\"\n{about}.", subcommand.get_name().to_uppercase())?;
        let mut options = Vec::new();
        clap_mangen::Man::new(subcommand.clone().disable_help_flag(true))
            .render_options_section(&mut options)?;
        for line in
            String::from_utf8_lossy(&options).lines().filter(|line| !line.starts_with(".SH"))
        {
            writeln!(out, "{line}")?;
        }
    }
    let examples = super::EXAMPLES.trim_start_matches("Examples:\n").replace('-', "\\-");
    writeln!(out, ".SH EXAMPLES\n.nf\n{examples}\n.fi")
}
