//! All that a GPU engine starts from.

use std::{collections::BTreeSet, sync::Arc};

use lifesoup_base::Result;
use lifesoup_gpu::Gpu;
use lifesoup_life::{FirstCells, Grid, Pattern, Point, Rule, Setup, Soup, Weather};

use super::{
    Options, Packed,
    kernel::{Kernel, StepKernel},
    layout::Layout,
    packed::pack,
};

/// The most tiles that a pattern or a soup on the infinite plane may start with.
const MAX_FIRST_TILES: u64 = 1 << 22;

#[derive(Clone)]
pub struct Origin {
    pub rule: Rule,
    pub grid: Grid,
    pub weather: Option<Weather>,
    pub generation: u64,
    pub options: Options,
    pub cells: Cells,
}

#[derive(Clone)]
pub enum Cells {
    /// It is made on the GPU.
    Soup(Soup),
    /// It is packed as it is loaded, which is slow but takes no second copy.
    Pattern(Arc<Pattern>),
    /// In the layout of the origin's options.
    Packed(Arc<Packed>),
}

impl Origin {
    pub fn new(setup: &Setup, options: Options) -> Self {
        let cells = match (&setup.start, setup.grid.size()) {
            (FirstCells::Soup(soup), _) => Cells::Soup(*soup),
            (FirstCells::Pattern(cells), Some(size)) if cells.blocks_held() == 0 => {
                Cells::Soup(Soup::plain(size, 0, 0.0))
            }
            (FirstCells::Pattern(cells), _) => Cells::Pattern(Arc::clone(cells)),
        };
        let Setup { rule, grid, weather, generation, .. } = *setup;
        Self { rule, grid, weather, generation, options, cells }
    }

    /// The same with the slow part of loading done. `report` is told how far that is, from 0 to 1,
    /// and may call it off.
    pub fn packed(self, report: impl Fn(f64) -> Result<()>) -> Result<Self> {
        let Cells::Pattern(pattern) = &self.cells else { return Ok(self) };
        let (layout, tiles) = (self.layout(), self.tiles()?);
        let (tiling, mut packed) = (layout.tiling(self.grid), Packed::new(layout, self.grid));
        for (index, &tile) in tiles.iter().enumerate() {
            report(index as f64 / tiles.len() as f64)?;
            packed.insert(tile, pack(layout, tiling.area_of(tile).first(), pattern));
        }
        Ok(Self { cells: Cells::Packed(Arc::new(packed)), ..self })
    }

    /// Whether an engine can start from here and run without waiting for a kernel.
    pub fn is_compiled(&self, gpu: &Gpu) -> bool {
        let mut kernels = Vec::from(self.kernel().with_helpers());
        match &self.cells {
            Cells::Soup(soup) if soup.islands => kernels.extend(Kernel::falling(self.layout())),
            Cells::Soup(soup) => {
                kernels.push(Kernel::seeding(self.layout(), &soup.field(&self.rule)))
            }
            _ => {}
        }
        kernels.extend(self.weather.iter().flat_map(|_| Kernel::falling(self.layout())));
        gpu.are_compiled(kernels)
    }

    pub(super) fn layout(&self) -> Layout {
        self.options.tuning.layout(&self.rule)
    }

    pub(super) fn kernel(&self) -> StepKernel {
        StepKernel::new(self.options.tuning, self.layout(), self.rule, self.grid)
    }

    /// The tiles that get cells; none for a soup on a bounded grid, which writes to all.
    pub(super) fn tiles(&self) -> Result<BTreeSet<Point>> {
        let start = match &self.cells {
            Cells::Packed(packed) => return Ok(packed.tiles.keys().copied().collect()),
            Cells::Soup(_) if self.grid != Grid::Infinite => return Ok(BTreeSet::new()),
            Cells::Soup(soup) => FirstCells::Soup(*soup),
            Cells::Pattern(pattern) => FirstCells::Pattern(Arc::clone(pattern)),
        };
        self.layout().tiling(self.grid).first_tiles(&start, MAX_FIRST_TILES)
    }
}
