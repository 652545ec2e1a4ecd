//! `lifesoup adapters`.

use std::io::Write;

use lifesoup_engine::gpu::LargestGrid;
use lifesoup_gpu::{Class, Gpu, adapter};
use lifesoup_life::Size;

use super::tell;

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
    /// By the adapter's limits. Its memory is not known.
    largest_grid: Size,
    /// The memory that the largest grid takes.
    bytes: u64,
}

pub fn run(args: &Args, out: &mut dyn Write) -> anyhow::Result<()> {
    let mut entries = Vec::new();
    for (index, adapter) in adapter::list(&adapter::headless_instance()).iter().enumerate() {
        let gpu = match Gpu::on(adapter) {
            Ok(gpu) => gpu,
            Err(cause) => {
                tell("note", format!("adapter {index} is passed over: {cause}"));
                continue;
            }
        };
        let (info, LargestGrid { size, bytes }) = (&gpu.info, LargestGrid::on(&gpu));
        entries.push(Entry {
            index,
            name: info.name.clone(),
            backend: info.backend.to_string(),
            kind: gpu.class(),
            driver: gpu.driver(),
            largest_grid: size,
            bytes,
        });
    }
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
            "   its limits allow up to {largest_grid}, which takes {:.1} GB; its memory may allow less",
            bytes as f64 / 1e9
        )?;
    }
    Ok(())
}
