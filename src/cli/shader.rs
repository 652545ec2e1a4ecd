//! `lifesoup shader`: the step kernel as the driver gets it. It needs no GPU.

use std::io::Write;

use crate::{
    engine::gpu::{Class, Program, Tuning},
    life::{Edges, Rule, Size},
};

#[derive(clap::Args)]
pub struct Args {
    /// The kind of adapter whose defaults to use
    #[arg(long, value_enum, default_value = "discrete")]
    kind: Class,
    /// The rule
    #[arg(long, default_value = "B3/S23")]
    rule: Rule,
    /// The grid's size
    #[arg(long, value_name = "WxH", default_value = "65536")]
    size: Size,
    /// The grid's edges
    #[arg(long, value_enum, default_value = "wrap")]
    edges: Edges,
}

pub fn run(args: &Args, out: &mut dyn Write) -> std::io::Result<()> {
    let grid = args.edges.around(args.size);
    let tuning = Tuning::default_for(args.kind).adapted(&args.rule, grid);
    let program = Program::new(args.kind, tuning, tuning.layout(&args.rule), &args.rule, grid);
    write!(out, "// {tuning}\n{}", program.step(program.depth).text())
}
