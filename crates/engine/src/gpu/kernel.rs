//! The engine's compute shaders: what tells one from another, and their sources.

use lifesoup_gpu::{Gpu, Shader, Slot, Source, Texels, shader_file};
use lifesoup_life::{Grid, Rule, SoupField};
use lifesoup_map::Bin;

use super::{
    Hashing, Piece, Tuning,
    blocks::Grain,
    circuit::{self, Gates},
    layout::Layout,
    ranged::{self, Method},
    sieve::SieveStage,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    Step(StepKernel),
    /// Follows a step kernel that writes no statuses.
    Compare(StepKernel),
    List(Layout),
    Wake,
    /// The two halves of an edit.
    Merge,
    Patch,
    Seed {
        layout: Layout,
        symmetry: u32,
        clouds: bool,
        two_colours: bool,
    },
    Region {
        layout: Layout,
        two_colours: bool,
    },
    /// The two halves of a fall.
    MixIn(Layout),
    PutBack(Layout),
    Count(Layout, Hashing),
    Total(Layout),
    Gather(Layout, Bin, Grain),
    Wipe(Layout, Bin),
    Unpack(Layout),
    Sieve(SieveStage),
    Duel,
    Naive,
    Copy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StepKernel {
    layout: Layout,
    pub rule: Rule,
    gates: Gates,
    piece: Piece,
    /// Under a long range.
    pub method: Option<Method>,
    is_plain: bool,
    /// In a lane.
    rows: u32,
    ragged: bool,
    dead_edges: bool,
}

/// In a pass of so many generations.
fn cost_of_a_cell(rule: Rule, method: Option<Method>, generations: u32) -> u32 {
    // Loading and storing cost about as much as four generations of Life.
    let traffic = 4 * rule.planes();
    let per_plane = match rule.ranged().zip(method) {
        Some((ranged, method)) => return method.cost(ranged) + traffic,
        None if rule == Rule::LIFE => 1,
        None if rule.table().is_totalistic() => 2,
        None => 8,
    };
    rule.planes() * generations * per_plane + traffic
}

/// Roughly how many times as long as one of Life a generation takes.
pub fn cost_against_life(rule: Rule) -> f64 {
    let per_generation = |rule: Rule| {
        let generations = if rule.ranged().is_some() { 1 } else { 8 };
        f64::from(cost_of_a_cell(rule, rule.ranged().map(Method::of), generations))
            / f64::from(generations)
    };
    per_generation(rule) / per_generation(Rule::LIFE)
}

impl StepKernel {
    pub fn new(tuning: Tuning, layout: Layout, rule: Rule, grid: Grid) -> Self {
        Self {
            layout,
            rule,
            gates: tuning.gates_for(&rule),
            piece: if rule.ranged().is_some() { Piece::Texel } else { tuning.piece },
            method: rule.ranged().map(|ranged| tuning.method_for(ranged)),
            is_plain: tuning.is_plain,
            // The circuit for Hensel's letters is so long that a lane can afford only one pair.
            rows: if rule.ranged().is_some() || rule.table().is_totalistic() {
                tuning.shape_for(&rule).rows
            } else {
                2
            },
            ragged: layout.is_ragged(grid),
            dead_edges: matches!(grid, Grid::Dead(_)),
        }
    }

    /// This kernel, and the others that an engine with it cannot run without.
    pub fn with_helpers(self) -> [Kernel; 7] {
        let layout = self.layout;
        let count = Kernel::Count(layout, Hashing::Fingerprint);
        use Kernel::{Merge, Patch, Step, Total, Wake};
        [Step(self), self.companion(), Wake, Merge, Patch, count, Total(layout)]
    }

    /// Whether several workgroups share a tile, and [`Kernel::Compare`] must follow them.
    pub fn steps_strips(self) -> bool {
        self.method.is_some_and(Method::steps_strips)
    }

    /// The kernel that runs before or after it.
    pub fn companion(self) -> Kernel {
        if self.steps_strips() { Kernel::Compare(self) } else { Kernel::List(self.layout) }
    }

    /// Roughly what a pass over one tile costs, in cell updates of Life.
    pub fn cost(self, generations: u32) -> f64 {
        self.layout.tile_cells() as f64
            * f64::from(cost_of_a_cell(self.rule, self.method, generations))
    }

    fn source(self) -> Source {
        if let Some((rule, method)) = self.rule.ranged().zip(self.method) {
            return ranged::step_source(rule, method, self.layout, self.ragged);
        }
        let circuit = circuit::wgsl(&self.rule, self.gates, self.layout.parts());
        let rows_alike = if self.ragged { 1 } else { self.layout.stack.min(self.rows) };
        let source = self
            .layout
            .source()
            .number("ROWS", self.rows)
            .number("ROWS_ALIKE", rows_alike)
            .number("ROW_GROUPS", self.rows / rows_alike)
            .number("PAIRS", self.rows / 2)
            .number("WORD_DIGITS", self.layout.words.ilog2())
            .number("SIGNALS", circuit::signals(&self.rule))
            .flag("RAGGED", self.ragged)
            .flag("DEAD_EDGES", self.dead_edges)
            .code(shader_file!("engine/rows"))
            .code(&circuit)
            .code(shader_file!("engine/sleep"))
            .code(shader_file!("engine/tile"));
        self.with_borders(source).code(shader_file!("engine/step"))
    }

    fn with_borders(self, source: Source) -> Source {
        if self.gates.has_three_inputs() || self.is_plain {
            return source.code(shader_file!("engine/borders-fixed"));
        }
        let (words, alias) = match self.piece {
            Piece::Word => (1, "alias Piece = array<u32, 1>;"),
            Piece::Texel => (4, "alias Piece = Texel;"),
        };
        let source =
            source.number("PIECE_WORDS", words).number("PIECES", self.layout.words / words);
        source.code(alias).code(shader_file!("engine/borders"))
    }
}

/// The step kernel's WGSL, as the driver gets it.
pub fn step_source(tuning: Tuning, rule: Rule, grid: Grid) -> Source {
    StepKernel::new(tuning, tuning.layout(&rule), rule, grid).source()
}

/// The step kernel for a torus of whole words and stacks.
pub fn for_life(tuning: Tuning) -> Kernel {
    let grid = Grid::Wrap(lifesoup_life::Size::square(1024));
    Kernel::Step(StepKernel::new(tuning, tuning.layout(&Rule::LIFE), Rule::LIFE, grid))
}

fn gather_source(layout: Layout, bin: Bin, grain: Grain) -> Source {
    // Single cells have no use for groups, and the least would make too large a workgroup.
    let group = grain.columns.max(2);
    layout
        .source()
        .flag("WIDE", bin == Bin::Wide)
        .number("GROUP", group)
        .number("PARTS_IN_A_GROUP", group.div_ceil(4))
        .number("ROWS", grain.rows)
        .code(shader_file!("engine/gather"))
}

impl Kernel {
    pub fn falling(layout: Layout) -> [Self; 2] {
        [Self::MixIn(layout), Self::PutBack(layout)]
    }

    pub fn seeding(layout: Layout, field: &SoupField) -> Self {
        let (clouds, two_colours) = (field.clouds != 0, field.two_colours != 0);
        Self::Seed { layout, symmetry: field.symmetry, clouds, two_colours }
    }

    pub fn region(layout: Layout, rule: &Rule) -> Self {
        Self::Region { layout, two_colours: rule.has_two_colours() }
    }

    pub fn source(self) -> Source {
        let with_hash = |layout: Layout| layout.source().code(shader_file!("engine/hash"));
        let soup = |layout, symmetry, clouds, two_colours| {
            with_hash(layout)
                .number("SYMMETRY", symmetry)
                .flag("CLOUDS", clouds)
                .flag("TWO_COLOURS", two_colours)
                .code(shader_file!("engine/soup"))
        };
        let census = |layout, hashing| {
            with_hash(layout)
                .flag("TRUE_DIGEST", hashing == Hashing::Digest)
                .code(shader_file!("engine/census"))
        };
        match self {
            Self::Step(step) => step.source(),
            Self::Compare(step) => ranged::compare_source(step.layout),
            Self::List(layout) => {
                layout.source().code(shader_file!("engine/sleep")).code(shader_file!("engine/list"))
            }
            Self::Merge => Source::default()
                .code(shader_file!("engine/edit"))
                .code(shader_file!("engine/merge")),
            Self::Patch => Source::default()
                .code(shader_file!("engine/edit"))
                .code(shader_file!("engine/patch")),
            Self::Wake => Source::default().code(shader_file!("engine/wake")),
            Self::Seed { layout, symmetry, clouds, two_colours } => {
                soup(layout, symmetry, clouds, two_colours).code(shader_file!("engine/seed"))
            }
            Self::Region { layout, two_colours } => {
                soup(layout, 0, false, two_colours).code(shader_file!("engine/region"))
            }
            Self::MixIn(layout) | Self::PutBack(layout) => {
                with_hash(layout).code(shader_file!("engine/fall"))
            }
            Self::Count(layout, hashing) => census(layout, hashing),
            Self::Total(layout) => census(layout, Hashing::Fingerprint),
            Self::Gather(layout, bin, grain) => gather_source(layout, bin, grain),
            Self::Wipe(layout, bin) => gather_source(layout, bin, Grain::at(1, layout)),
            Self::Unpack(layout) => layout.source().code(shader_file!("engine/objects/unpack")),
            Self::Sieve(stage) => stage.source(),
            Self::Duel => Source::default()
                .number("ROWS", super::Tournament::LARGEST.height)
                .code(shader_file!("engine/duel")),
            Self::Copy => Source::default().code(shader_file!("engine/copy")),
            Self::Naive => Source::default().code(shader_file!("engine/naive")),
        }
    }

    /// A compute pass with this kernel and these groups set.
    pub fn begin<'a>(
        self,
        gpu: &Gpu,
        encoder: &'a mut wgpu::CommandEncoder,
        groups: &[&wgpu::BindGroup],
    ) -> wgpu::ComputePass<'a> {
        let descriptor =
            wgpu::ComputePassDescriptor { label: Some(self.name()), ..Default::default() };
        let mut pass = encoder.begin_compute_pass(&descriptor);
        pass.set_pipeline(&gpu.pipeline(&self));
        (0..).zip(groups).for_each(|(index, group)| pass.set_bind_group(index, *group, &[]));
        pass
    }

    fn name(self) -> &'static str {
        match self {
            Self::Step(_) => "step",
            Self::Compare(_) => "compare",
            Self::List(_) => "list",
            Self::Merge => "merge",
            Self::Patch => "patch",
            Self::Wake => "wake",
            Self::Seed { .. } => "seed",
            Self::Region { .. } => "region",
            Self::MixIn(_) => "mix_in",
            Self::PutBack(_) => "put_back",
            Self::Count(..) => "count",
            Self::Total(_) => "total",
            Self::Gather(_, Bin::Cell, _) => "copy_cells",
            Self::Gather(..) => "count_blocks",
            Self::Wipe(..) => "wipe",
            Self::Unpack(_) => "unpack",
            Self::Sieve(_) => "sieve",
            Self::Duel => "duel",
            Self::Naive => "naive",
            Self::Copy => "copy",
        }
    }
}

impl Shader for Kernel {
    type Pipeline = wgpu::ComputePipeline;
    const STAGES: wgpu::ShaderStages = wgpu::ShaderStages::COMPUTE;

    fn groups(&self) -> Vec<&'static [Slot]> {
        use Slot::{Load, Read, Store, Uniform, Write};
        const CELLS: Texels = Texels { format: wgpu::TextureFormat::Rgba32Uint, layered: true };
        const PLAIN: Texels = Texels::flat(wgpu::TextureFormat::R32Uint);
        // The first two are those of `shaders/engine/cells.wgsl`.
        let over_tiles = |own| vec![&[Load(CELLS), Read, Read][..], &[Read], own];
        match self {
            Self::Step(step) if step.steps_strips() => {
                [over_tiles(&[Store(CELLS), Write]), vec![&[Read]]].concat()
            }
            Self::Compare(_) => [over_tiles(&[Write]), vec![&[Load(CELLS)]]].concat(),
            Self::Step(_) => over_tiles(&[Store(CELLS), Write]),
            Self::List(_) => [over_tiles(&[Write]), vec![&[Write, Write, Write]]].concat(),
            Self::Seed { .. } => over_tiles(&[Uniform, Store(CELLS)]),
            Self::Region { .. } => over_tiles(&[Uniform, Store(CELLS), Read, Read]),
            Self::Count(..) | Self::Total(_) => over_tiles(&[Write, Write]),
            Self::MixIn(_) => over_tiles(&[Read, Read, Write]),
            Self::PutBack(_) => [over_tiles(&[Read, Read, Write]), vec![&[Store(CELLS)]]].concat(),
            Self::Gather(..) | Self::Wipe(..) => {
                over_tiles(&[Read, Read, Write, Write, Load(CELLS)])
            }
            Self::Unpack(_) => over_tiles(&[Read, Read, Write]),
            Self::Sieve(_) => vec![&[Read, Write, Write, Write, Write]],
            Self::Wake | Self::Copy => vec![&[Read, Write]],
            Self::Duel => vec![&[Read, Read, Read, Write]],
            Self::Merge => vec![&[Write, Load(CELLS)]],
            Self::Patch => vec![&[Read, Store(CELLS)]],
            Self::Naive => vec![&[Load(PLAIN), Store(PLAIN)]],
        }
    }

    fn compile(&self, gpu: &Gpu, layout: &wgpu::PipelineLayout) -> wgpu::ComputePipeline {
        let module = match self {
            // SAFETY: the step kernel's loops count to fixed ends, and it divides by constants. It
            // indexes by constants, by its lane, and by slots, which the directory hands out below
            // the size of the atlas; `address_of` keeps every texel inside its slot. The checks
            // would cost 4% on an H200.
            Self::Step(step) if !(step.steps_strips() || step.is_plain) => unsafe {
                gpu.unchecked_module(&self.source())
            },
            _ => gpu.module(&self.source()),
        };
        let entry_point = match self {
            Self::Count(..) | Self::Total(_) | Self::MixIn(_) | Self::PutBack(_) => self.name(),
            Self::Gather(..) | Self::Wipe(..) => self.name(),
            _ => "main",
        };
        gpu.compute_pipeline(self.name(), &module, entry_point, Some(layout))
    }
}
