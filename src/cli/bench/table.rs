//! The benchmark's results, for people and as JSON.

use std::{
    fmt,
    io::{Result, Write},
};

use serde::Serialize;

use super::frames::FrameRow;
use lifesoup_engine::gpu::{Candidate, Shape};
use lifesoup_life::metric;
use lifesoup_modes::demo::results::Headline;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kernel {
    /// A cell a texel, nine loads a cell
    Naive,
    /// A bit a cell, one generation a pass
    Packed,
    /// A bit a cell, several generations a pass
    Tuned,
    /// The CPU engine
    Cpu,
    /// Tuned, skipping settled tiles, on a fresh soup
    Skipping,
    /// The same at generation 30,000; skipped cells count as updated
    Settled,
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Serialize)]
pub struct Row {
    pub kernel: Kernel,
    pub size: u32,
    pub cells_per_second: f64,
    pub spread: f64,
    /// The least memory traffic that the kernel needs, as a share of the copy bandwidth. A grid
    /// that may stay in a cache has none.
    pub bandwidth_share: Option<f64>,
    pub verified: bool,
    #[serde(skip)]
    pub depth: u32,
}

/// The kernel's shape for large grids, with every field that the JSON has ever had.
#[derive(Serialize)]
pub struct KernelShape {
    #[serde(flatten)]
    shape: Shape,
    depth: u32,
    tile_height: u32,
    workgroup: u32,
    /// For each tile.
    invocations: u32,
}

impl KernelShape {
    pub fn of(shape: Shape) -> Self {
        let Shape { rows, lanes, halo, .. } = shape;
        let tile_height = rows * lanes - 2 * halo;
        Self { shape, depth: halo, tile_height, workgroup: lanes, invocations: lanes }
    }
}

#[derive(Serialize)]
pub struct Table {
    pub adapter: String,
    pub rule: String,
    pub tuning: KernelShape,
    /// Every timing that `--tune` made.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<Candidate>,
    /// Whether the GPU has a clock of its own to time its work by.
    pub timestamps: bool,
    pub copy_bytes_per_second: f64,
    pub rows: Vec<Row>,
    pub frames: Vec<FrameRow>,
}

impl Table {
    pub fn print_heading(&self, out: &mut dyn Write) -> Result<()> {
        let Self { adapter, rule, tuning, .. } = self;
        writeln!(out, "{adapter}, copying {}B a second", metric(self.copy_bytes_per_second))?;
        writeln!(out, "{rule} on a torus; on large grids, tuned is {}", tuning.shape)
    }

    pub fn print_frames(&self, out: &mut dyn Write) -> Result<()> {
        if !self.frames.is_empty() {
            writeln!(out, "\n{}", FrameRow::HEADING)?;
        }
        self.frames.iter().try_for_each(|row| writeln!(out, "{row}"))
    }

    pub fn print_headline(&self, out: &mut dyn Write) -> Result<()> {
        let best = |kernel| {
            let rows = self.rows.iter().filter(|row| row.kernel == kernel && row.verified);
            rows.map(|row| row.cells_per_second).reduce(f64::max)
        };
        let Some(rate) = best(Kernel::Tuned) else { return Ok(()) };
        let (naive, cpu) = (best(Kernel::Naive), best(Kernel::Cpu));
        writeln!(out, "\n{}", Headline { adapter: &self.adapter, rate, naive, cpu })
    }

    pub fn print_last_row(&self, out: &mut dyn Write) -> Result<()> {
        let Some(row) = self.rows.last() else { return Ok(()) };
        if self.rows.len() == 1 {
            let heading =
                "  size  kernel    updates/s  spread   vs naive  vs tuned  bandwidth  cells";
            writeln!(out, "\n{heading}")?;
        }
        // Against that kernel at the nearest size that it was measured at.
        let against = |kernel, decimals: usize| {
            let others = self.rows.iter().filter(|other| other.kernel == kernel);
            let other = others.min_by_key(|other| other.size.abs_diff(row.size));
            let other = other.filter(|other| kernel == Kernel::Naive || other.size == row.size);
            other.map_or(String::new(), |other| {
                format!("{:.decimals$}x", row.cells_per_second / other.cells_per_second)
            })
        };
        writeln!(
            out,
            "{:>6}  {:<8} {:>10}  {:>6}  {:>9}  {:>8}  {:>9}  {}",
            row.size,
            row.kernel,
            metric(row.cells_per_second),
            format!("±{:.0}%", 100.0 * row.spread),
            against(Kernel::Naive, 0),
            against(Kernel::Tuned, 2),
            row.bandwidth_share.map_or(String::new(), |share| format!("{:.0}%", 100.0 * share)),
            if row.verified { "right" } else { "WRONG" }
        )
    }
}
