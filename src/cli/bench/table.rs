//! The benchmark's results, for people and as JSON.

use std::io::{Result, Write};

use lifesoup_engine::{
    bench::{Candidate, Contender},
    gpu::Shape,
};
use lifesoup_life::{metric, precisely_in_words};
use serde::Serialize;

use super::frames::FrameRow;

#[derive(Serialize)]
pub struct Row {
    pub kernel: Contender,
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
        let rows = self.rows.iter().filter(|row| row.kernel == Contender::Tuned && row.verified);
        let best = rows.max_by(|a, b| a.cells_per_second.total_cmp(&b.cells_per_second));
        let Some(&Row { size, cells_per_second, .. }) = best else { return Ok(()) };
        let rate = precisely_in_words(cells_per_second);
        writeln!(out, "\n{} updates {rate} cells a second at best, at {size}x{size}.", self.adapter)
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
            let other = other.filter(|other| kernel == Contender::Naive || other.size == row.size);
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
            against(Contender::Naive, 0),
            against(Contender::Tuned, 2),
            row.bandwidth_share.map_or(String::new(), |share| format!("{:.0}%", 100.0 * share)),
            if row.verified { "right" } else { "WRONG" }
        )
    }
}
