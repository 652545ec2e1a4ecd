//! `lifesoup check`: test this GPU, and print what a bug report needs.

use std::io::Write;

use lifesoup_checkup::Checkup;
use lifesoup_gpu::Gpu;

use super::{Outcome, tuning, universe::AdapterArg};

#[derive(clap::Args)]
pub struct Args {
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    adapter: AdapterArg,
}

pub fn run(args: &Args, out: &mut dyn Write) -> anyhow::Result<Outcome> {
    let mut gpu = Gpu::open(&args.adapter.choice())?;
    let (mut checkup, mut printed) = (Checkup::new(&gpu, tuning::load().on(&gpu)), 0);
    // Each line comes at once, as a driver may crash or hang in the next check.
    let mut print =
        |text: &dyn std::fmt::Display| if args.json { Ok(()) } else { writeln!(out, "{text}") };
    print(&checkup.report.heading())?;
    while checkup.current().is_some() {
        let submitted = gpu.submit_slice(|slice| {
            checkup.record(slice);
            Ok(())
        });
        if submitted.and_then(|()| pollster::block_on(gpu.pause())).is_err() {
            gpu = Gpu::open(&args.adapter.choice())?;
            checkup.move_to(&gpu);
        }
        checkup.report.checks[printed..].iter().try_for_each(|check| print(check))?;
        printed = checkup.report.checks.len();
    }
    print(&format_args!("\n{}", checkup.report.conclusion()))?;
    if args.json {
        super::print_json(out, &checkup.report)?;
    }
    Ok(if checkup.report.passed { Outcome::Done } else { Outcome::Failed })
}
