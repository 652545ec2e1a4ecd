//! `lifesoup bench`: the performance demo.

mod measure;
mod table;
mod tune;

use std::io::Write;

use self::{
    measure::{Rate, Trial},
    table::{Kernel, Row, Table},
};
use super::{tell, universe::AdapterArg};
use crate::{
    engine::{
        CpuEngine, Engine,
        gpu::{
            Capacity, Gpu, GpuEngine, Options, Tuning, adapter,
            baseline::{Copier, NaiveEngine},
        },
    },
    error::{Error, Result},
    life::{Grid, Rule, Size},
};

const SIDES: [u32; 4] = [1024, 4096, 16384, 65536];

/// The usual shader takes 32 bits a cell, so it stops here.
const LARGEST_NAIVE_SIDE: u32 = 4096;

/// A size is left out if, at the rate of the size before it, a pass would take longer than this.
const LONGEST_PASS_SECONDS: f64 = 0.4;

/// By this generation a soup of Life is almost all ash.
const SETTLED_GENERATION: u64 = 30_000;

/// The time that getting there may take; the soup is made smaller until it should be enough.
const SETTLING_SECONDS: f64 = 15.0;

#[derive(clap::Args)]
pub struct Args {
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
    /// First find the fastest shape of the kernel on this adapter, and remember it
    #[arg(long)]
    tune: bool,
    /// The rule to measure
    #[arg(long, default_value = "B3/S23")]
    rule: Rule,
    /// Measure only these sides, however long it takes [default: 1024 to 65536, as time allows]
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(256..=1 << 20))]
    sizes: Vec<u32>,
    /// Measure only these kernels
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',', value_enum)]
    kernels: Vec<Kernel>,
    #[command(flatten)]
    adapter: AdapterArg,
}

pub fn run(args: &Args, out: &mut dyn Write) -> anyhow::Result<()> {
    let gpu = Gpu::open(&args.adapter.choice())?;
    if args.tune {
        let winner = tune::sweep(&gpu)?;
        match winner.remember(&gpu.info) {
            Ok(path) => {
                tell("note", format!("the winner is {winner}; remembered in {}", path.display()))
            }
            Err(error) => {
                anyhow::bail!("the winner is {winner}, but it cannot be remembered: {error}")
            }
        }
    }
    let bench = Bench { args, tuning: Tuning::for_adapter(&gpu.info), gpu };
    let copier = Copier::new(&bench.gpu)?;
    let mut table = Table {
        adapter: adapter::describe(&bench.gpu.info),
        rule: args.rule.to_string(),
        tuning: bench.tuning.adapted(&args.rule, Grid::Wrap(Size::square(1))),
        copy_bytes_per_second: Rate::of(1, Copier::BYTES_MOVED as f64, |times| copier.copy(times))?
            .median,
        rows: Vec::new(),
    };
    drop(copier);
    if !args.json {
        table.print_heading(out)?;
    }
    for (side, kernel) in bench.plan() {
        let Some(side) = bench.affordable_side(kernel, side, &table) else { continue };
        match bench.measure(kernel, side, &table) {
            Ok(row) => table.rows.push(row),
            Err(Error::TooLarge(cause)) => {
                tell("note", format!("{kernel} at {side} is left out: {cause}"));
                continue;
            }
            Err(error) => return Err(error.into()),
        }
        if !args.json {
            table.print_last_row(out)?;
        }
    }
    if args.json {
        super::print_json(out, &table)?;
    }
    anyhow::ensure!(
        table.rows.iter().all(|row| row.verified),
        "a kernel gave wrong cells: please report it with this table"
    );
    Ok(())
}

struct Bench<'a> {
    args: &'a Args,
    gpu: Gpu,
    tuning: Tuning,
}

impl Bench<'_> {
    fn plan(&self) -> Vec<(u32, Kernel)> {
        let Args { rule, sizes, kernels, .. } = self.args;
        let sides = if sizes.is_empty() { &SIDES[..] } else { sizes };
        let dense = sides.iter().flat_map(|&side| {
            [Kernel::Naive, Kernel::Packed, Kernel::Tuned, Kernel::Cpu].map(|kernel| (side, kernel))
        });
        let skipping = [Kernel::Skipping, Kernel::Settled]
            .map(|kernel| (sizes.first().copied().unwrap_or(4096), kernel));
        let applies = |&(side, kernel): &(u32, Kernel)| match kernel {
            _ if !kernels.is_empty() && !kernels.contains(&kernel) => false,
            Kernel::Naive => *rule == Rule::LIFE && side <= LARGEST_NAIVE_SIDE && side % 16 == 0,
            // Seeding a larger soup on the CPU would take a good part of the minute.
            Kernel::Cpu => CpuEngine::runs(rule) && (side <= 16384 || !sizes.is_empty()),
            Kernel::Settled => *rule == Rule::LIFE,
            _ => true,
        };
        dense.chain(skipping).filter(applies).collect()
    }

    /// The side to measure in place of `side`, judging by the rows so far.
    fn affordable_side(&self, kernel: Kernel, side: u32, table: &Table) -> Option<u32> {
        let like = if matches!(kernel, Kernel::Skipping | Kernel::Settled) {
            Kernel::Tuned
        } else {
            kernel
        };
        let known = table
            .rows
            .iter()
            .rev()
            .find(|row| row.kernel == like)
            .filter(|_| self.args.sizes.is_empty());
        let Some(known) = known else { return Some(side) };
        let seconds = |side: u32, generations: u64| {
            f64::from(side).powi(2) * generations as f64 / known.cells_per_second
        };
        if kernel == Kernel::Settled {
            // Skipping saves more than half of the work on the way.
            return (0..4)
                .map(|halvings| side >> halvings)
                .find(|&side| seconds(side, SETTLED_GENERATION / 2) < SETTLING_SECONDS);
        }
        let layout = self.tuning.layout(&self.args.rule);
        let fits =
            Capacity::new(&self.gpu.device.limits(), layout).holds(layout, Size::square(side));
        (fits && seconds(side, known.depth.into()) < LONGEST_PASS_SECONDS).then_some(side)
    }

    fn measure(&self, kernel: Kernel, side: u32, table: &Table) -> Result<Row> {
        let trial = Trial::new(self.args.rule, side);
        let tuning =
            if kernel == Kernel::Packed { Tuning { depth: 1, ..self.tuning } } else { self.tuning };
        let (mut engine, depth, bytes_per_update): (Box<dyn Engine>, _, _) = match kernel {
            Kernel::Naive => (Box::new(NaiveEngine::new(&self.gpu, &trial.soup)?), 1, Some(8.0)),
            Kernel::Cpu => (Box::new(CpuEngine::new(&trial.setup)?), 16, None),
            _ => {
                let skipping = matches!(kernel, Kernel::Skipping | Kernel::Settled);
                let engine =
                    GpuEngine::with_options(&self.gpu, &trial.setup, Options { tuning, skipping })?;
                let (layout, depth) = (engine.atlas().layout, engine.depth());
                let bytes = f64::from(32 * layout.planes) / f64::from(layout.tile_width() * depth);
                (Box::new(engine), depth, (kernel != Kernel::Settled).then_some(bytes))
            }
        };
        let mut verified = trial.warm_up_and_verify(&mut *engine, depth)?;
        if kernel == Kernel::Settled {
            engine.step(SETTLED_GENERATION - engine.generation())?;
            verified &= trial.agrees_with_cpu_engine(&mut *engine)?;
        }
        let rate = trial.rate(&mut *engine, depth)?;
        Ok(Row {
            kernel,
            size: side,
            cells_per_second: rate.median,
            spread: rate.spread,
            bandwidth_share: bytes_per_update
                .map(|bytes| bytes * rate.median / table.copy_bytes_per_second),
            verified,
            depth,
        })
    }
}
