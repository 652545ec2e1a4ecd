//! Counts Life's commonest objects in a band, and reads back the rest, with `shaders/engine/objects/`.

use std::sync::LazyLock;

use lifesoup_base::{Pending, Result};
use lifesoup_gpu::{Binding, Gpu, Program, Shader, Slot, Source, shader_file};
use lifesoup_life::{
    Point, Rect,
    objects::{Bitmap, Cluster, CommonShape, Tally},
};

use super::BandCopy;

static SHAPES: LazyLock<Vec<CommonShape>> = LazyLock::new(CommonShape::all);

/// The shaders know nothing of walls. Whatever one disturbs is too far from here to be part of an object.
const CLEARANCE: i64 = 136;

/// The list has room for one word in this many. Ash leaves about one in a hundred.
const WORDS_PER_ENTRY: u64 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SieveStage {
    WatchTwo,
    WatchSix,
    Sift,
    Leftovers,
}

impl SieveStage {
    pub const ALL: [Self; 4] = [Self::WatchTwo, Self::WatchSix, Self::Sift, Self::Leftovers];
}

impl Shader for SieveStage {
    type Pipeline = wgpu::ComputePipeline;
    const LABEL: &str = "sieve";

    fn program(&self) -> Program {
        use Slot::{Read, Write};
        let band = Source::default()
            .number("SHAPES", SHAPES.len() as u32)
            .code(shader_file!("engine/objects/band"));
        let source = match self {
            Self::WatchTwo => {
                band.number("GENERATIONS", 2).code(shader_file!("engine/objects/watch"))
            }
            Self::WatchSix => {
                band.number("GENERATIONS", 6).code(shader_file!("engine/objects/watch"))
            }
            Self::Sift => band.code(&shape_tables()).code(shader_file!("engine/objects/sift")),
            Self::Leftovers => band.code(shader_file!("engine/objects/leftovers")),
        };
        Program::new(source, &[&[Read, Write, Write, Write, Write]])
    }
}

/// Each shape as `Window`s of `sift.wgsl`. An envelope is followed by 1 if its first cell is dead now.
fn shape_tables() -> String {
    let (mut envelopes, mut rings) = (String::new(), String::new());
    for CommonShape { kind, envelope, ring } in &*SHAPES {
        let anchor = envelope.first();
        let window = |cells: &Cluster| {
            let mut words = [0u32; 3];
            for Point { x, y } in cells.cells().map(|at| at.moved(4 - anchor.x, 2 - anchor.y)) {
                words[y as usize / 3] |= 1 << (y % 3 * 10 + x);
            }
            words.map(|word| format!("{word:#x}u")).join(", ")
        };
        envelopes += &format!(
            "vec4({}, {}u), ",
            window(envelope),
            u8::from(kind.phases[0].first() != anchor)
        );
        rings += &format!("vec3({}), ", window(ring));
    }
    format!("const ENVELOPES = array({envelopes});\nconst RINGS = array({rings});")
}

/// `Band` in `band.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Sifting {
    pub core: [i32; 4],
    pub open: [i32; 4],
    pub size: [i32; 2],
    pub unused: [i32; 2],
}

pub struct Sieve {
    gpu: Gpu,
    envelope: wgpu::Buffer,
    marks: wgpu::Buffer,
    findings: wgpu::Buffer,
}

/// A band without the objects that have been counted.
pub struct Sifted {
    pub tallies: Vec<Tally>,
    /// None if too much is left for the list, so that the copy must be read whole.
    pub rest: Option<Leftovers>,
}

pub struct Leftovers {
    area: Rect,
    /// Words of 32 cells, each after its index.
    words: Vec<[u32; 2]>,
}

impl Leftovers {
    pub fn bitmap(&self) -> Bitmap {
        let mut words = vec![0; self.area.cells() as usize / 128];
        for &[index, word] in &self.words {
            words[index as usize / 4] |= u128::from(word) << (index % 4 * 32);
        }
        Bitmap::from_words(self.area, words)
    }
}

impl Sieve {
    /// For bands whose copies have up to this many bytes.
    pub fn new(gpu: &Gpu, bytes: u64) -> Result<Self> {
        let entries = SHAPES.len() as u64 + 1 + bytes / 4 / WORDS_PER_ENTRY;
        gpu.allocate("the census", || {
            let [envelope, marks, findings] =
                [bytes, bytes / 32, 8 * entries].map(|bytes| gpu.storage("sieve", bytes));
            Self { gpu: gpu.clone(), envelope, marks, findings }
        })
    }

    /// Whether [`Self::record`] need not wait for a kernel.
    pub fn is_compiled(&self) -> bool {
        self.gpu.are_compiled(SieveStage::ALL.map(Shader::any))
    }

    /// It takes the objects out of the copy.
    pub fn record(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        copy: &BandCopy,
    ) -> Result<Pending<Sifted>> {
        let (gpu, band, area) = (&self.gpu, copy.band, copy.band.area());
        let sides = |part: Option<Rect>| {
            let Some(part) = part.map(|part| part.moved(-area.x, -area.y)) else { return [0; 4] };
            [part.x, part.y, part.columns().end, part.rows().end].map(|side| side as i32)
        };
        let blocks = [area.width, area.height].map(|side| side as u32 / 32);
        let sifting = Sifting {
            size: blocks.map(u32::cast_signed),
            unused: [0; 2],
            core: sides(Some(band.core)),
            open: sides(area.intersection(band.walls().grown(-CLEARANCE))),
        };
        let group = gpu.group(&[
            Binding::Read(&gpu.buffer_of("sifting", wgpu::BufferUsages::STORAGE, &[sifting])),
            Binding::Write(&self.envelope),
            Binding::Write(&self.marks),
            Binding::Write(&self.findings),
            Binding::Write(&copy.cells),
        ]);
        [&self.envelope, &self.marks, &self.findings]
            .into_iter()
            .for_each(|it| encoder.clear_buffer(it, 0, None));
        for kernel in SieveStage::ALL {
            kernel.begin(gpu, encoder, &[&group]).dispatch_workgroups(
                blocks[0].div_ceil(16),
                blocks[1].div_ceil(4),
                1,
            );
        }
        let findings =
            gpu.read_buffer(encoder, &self.findings, self.findings.size() as usize / 8)?;
        Ok(findings.map(move |findings| sifted(area, &findings)))
    }
}

/// Reads `Findings` of `band.wgsl`.
fn sifted(area: Rect, findings: &[[u32; 2]]) -> Sifted {
    let found = findings.iter().zip(&*SHAPES).filter(|([count, _], _)| *count > 0);
    let tallies = found.map(|(&[count, first], shape)| {
        let index = i64::from(!first);
        let at = area.first().moved(index % area.width, index / area.width);
        Tally { kind: shape.kind.clone(), count: count.into(), at }
    });
    let words = findings[SHAPES.len() + 1..].get(..findings[SHAPES.len()][0] as usize);
    Sifted {
        tallies: tallies.collect(),
        rest: words.map(|words| Leftovers { area, words: words.into() }),
    }
}
