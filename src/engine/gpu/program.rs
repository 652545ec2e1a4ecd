//! The sources of the kernels that step one universe, and the sizes of their dispatches.

use super::{
    adapter::Class,
    circuit::RuleCircuit,
    layout::Layout,
    source::{Source, shader_file},
    tuning::Tuning,
};
use crate::life::{Grid, Rule};

/// How many generations one survey vouches for. Every tile that has a neighbour other than itself
/// is wider and taller than this.
pub const REACH: u32 = 32;

/// Below this height a strip is mostly halo.
const SHORTEST_STRIP: u32 = 16;

pub struct Program {
    /// The deepest pass on this grid. Whatever is left over is done a generation at a time.
    pub depth: u32,
    /// Invocations in one dispatch: as many whole tiles as one submit may hold.
    pub batch: u32,
    pub tuning: Tuning,
    layout: Layout,
    grid: Grid,
    circuit: RuleCircuit,
}

impl Program {
    pub fn new(class: Class, tuning: Tuning, layout: Layout, rule: &Rule, grid: Grid) -> Self {
        let depth = tuning.depth.min(layout.halo);
        let depth = if depth <= layout.tiling(grid).deepest_pass() { depth } else { 1 };
        let circuit = RuleCircuit::new(rule);
        // Loading and storing cost about as much as four generations.
        let tile_cost = layout.tile_cells() * u64::from(depth * circuit.cost + 4 * layout.planes);
        let batch = (class.updates_per_submit() / tile_cost)
            .clamp(1024, 65535 * u64::from(tuning.workgroup));
        Self {
            depth,
            batch: batch as u32 / tuning.workgroup * tuning.workgroup,
            tuning,
            layout,
            grid,
            circuit,
        }
    }

    /// Enough dispatches for a pass, however many of so many tiles are awake.
    pub fn batches(&self, tiles: u32) -> u32 {
        let most_strips = tiles * (self.layout.tile_height / SHORTEST_STRIP);
        tiles.max(most_strips.min(2 * self.tuning.invocations)).div_ceil(self.batch)
    }

    pub fn step(&self, depth: u32) -> Source {
        let rows = self.tuning.rows.min(2 * depth);
        let ragged =
            matches!(self.grid, Grid::Wrap(size) | Grid::Dead(size) if size.width % 4 != 0);
        self.common()
            .number("DEPTH", depth)
            .number("ROWS", rows)
            .number("PAIRS", rows / 2)
            .number("COMPONENTS", 4)
            .flag("RAGGED", ragged)
            .flag("DEAD_EDGES", matches!(self.grid, Grid::Dead(_)))
            .code(&self.circuit.wgsl)
            .code(shader_file!("step"))
    }

    pub fn survey(&self) -> Source {
        self.common().number("REACH", REACH).code(shader_file!("survey"))
    }

    pub fn plan(&self) -> Source {
        self.common()
            .number("INVOCATIONS", self.tuning.invocations)
            .number("SHORTEST_STRIP", SHORTEST_STRIP)
            .code(shader_file!("plan"))
    }

    fn common(&self) -> Source {
        self.layout
            .source()
            .number("WORKGROUP", self.tuning.workgroup)
            .number("BATCH", self.batch)
            .code(shader_file!("schedule"))
    }
}
