//! `lifesoup adapters`.

use std::io::Write;

use crate::{
    engine::gpu::{Capacity, Class, Tuning, adapter},
    life::{Rule, Size},
};

#[derive(clap::Args)]
pub struct Args {
    /// Print a JSON array
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Entry {
    index: usize,
    name: String,
    backend: String,
    kind: Class,
    driver: String,
    largest_grid: Size,
    /// The memory that the largest grid takes.
    bytes: u64,
}

pub fn run(args: &Args, out: &mut dyn Write) -> anyhow::Result<()> {
    let describe = |(index, adapter): (usize, &wgpu::Adapter)| {
        let info = adapter.get_info();
        let layout = Tuning::for_adapter(&info).layout(&Rule::LIFE);
        let largest_grid = Capacity::new(&adapter.limits(), layout).largest_square(layout);
        Entry {
            index,
            backend: info.backend.to_string(),
            kind: Class::of(&info),
            driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
            name: info.name,
            largest_grid,
            bytes: 32 * largest_grid.cells() / u64::from(layout.tile_width()),
        }
    };
    let entries: Vec<_> =
        adapter::list(&adapter::headless_instance()).iter().enumerate().map(describe).collect();
    if entries.is_empty() {
        return Err(adapter::no_adapter().into());
    }
    if args.json {
        return super::print_json(out, &entries);
    }
    for Entry { index, name, backend, kind, driver, largest_grid, bytes } in entries {
        let kind = format!("{kind:?}").to_lowercase();
        writeln!(out, "{index}: {name} ({backend}, {kind}, {driver})")?;
        writeln!(
            out,
            "   holds up to {largest_grid}, given {:.1} GB of free memory",
            bytes as f64 / 1e9
        )?;
    }
    Ok(())
}
