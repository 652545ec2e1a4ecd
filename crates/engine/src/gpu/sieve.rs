//! Copies a band of the world out of the GPU, with `shaders/sieve.wgsl`.

use std::sync::LazyLock;

use lifesoup_base::{Pending, Result};
use lifesoup_gpu::{Binding, Gpu, Source, shader_file};
use lifesoup_life::{
    Point, Rect,
    objects::{Band, Bitmap, Cluster, CommonShape, Tally},
};
use lifesoup_map::{Counter, Detail, Map};

use super::{Gatherer, GpuEngine, kernel::Kernel};

static SHAPES: LazyLock<Vec<CommonShape>> = LazyLock::new(CommonShape::all);

/// The shader knows nothing of walls, and so far from one it need not.
const CLEARANCE: i64 = 72;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SieveStage {
    Pack,
    StepOnce,
    StepAgain,
    Sift,
}

impl SieveStage {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pack => "pack",
            Self::StepOnce => "step_once",
            Self::StepAgain => "step_again",
            Self::Sift => "sift",
        }
    }

    pub fn source() -> Source {
        Source::default().number("SHAPES", SHAPES.len() as u32).code(shader_file!("sieve"))
    }
}

/// What stays behind on the GPU.
#[derive(Clone, Copy, PartialEq)]
pub enum Mesh {
    Nothing,
    /// Life's commonest objects, where they stand alone. They are counted instead.
    CommonObjects,
}

/// `Sifting` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Sifting {
    pub core: [i32; 4],
    pub open: [i32; 4],
    pub size: [i32; 2],
    pub unused: [i32; 2],
}

/// `Shape` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Window {
    pub envelope: [u32; 3],
    pub first_x: i32,
    pub room: [u32; 3],
    pub first_y: i32,
}

impl Window {
    fn of(CommonShape { kind, envelope, room }: &CommonShape) -> Self {
        let anchor = envelope.first();
        let bits = |cells: &Cluster| {
            let mut words = [0; 3];
            for Point { x, y } in cells.cells().map(|at| at.moved(4 - anchor.x, 2 - anchor.y)) {
                words[y as usize / 3] |= 1 << (y % 3 * 10 + x);
            }
            words
        };
        let first = kind.phases[0].first().moved(-anchor.x, -anchor.y);
        Self {
            envelope: bits(envelope),
            first_x: first.x as i32,
            room: bits(room),
            first_y: first.y as i32,
        }
    }
}

/// `Tally` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Matches {
    pub count: u32,
    pub first: u32,
}

pub struct Sieve {
    mesh: Mesh,
    gatherer: Gatherer,
    shapes: wgpu::Buffer,
    /// `now`, `next`, `envelope` and `notes` in the shader.
    scratch: [wgpu::Buffer; 4],
}

impl Sieve {
    pub fn new(gpu: &Gpu, mesh: Mesh) -> Self {
        let windows: Vec<_> = SHAPES.iter().map(Window::of).collect();
        let shapes = gpu.buffer_of("shapes", wgpu::BufferUsages::STORAGE, &windows);
        Self { mesh, gatherer: Gatherer::new(gpu), shapes, scratch: scratch(gpu, 16) }
    }

    /// Whether [`Self::record`] need not wait for a kernel.
    pub fn is_compiled(&self, engine: &GpuEngine) -> bool {
        Gatherer::is_compiled(engine, 0) & engine.atlas.gpu.are_compiled(self.kernels())
    }

    /// The rule must have two states.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        engine: &mut GpuEngine,
        band: Band,
    ) -> Result<Pending<Sifted>> {
        let (gpu, area) = (engine.atlas.gpu.clone(), band.area());
        let size = [area.width as u32, area.height as u32];
        self.gatherer.record(
            encoder,
            engine,
            Map { level: 0, origin: area.first(), size },
            Detail::Exact,
        )?;
        let bytes = (area.width * area.height / 8) as u64;
        if self.scratch[0].size() < bytes {
            self.scratch = gpu.allocate("the census", || scratch(&gpu, bytes))?;
        }

        let sides = |part: Option<Rect>| {
            let Some(part) = part.map(|part| part.moved(-area.x, -area.y)) else { return [0; 4] };
            [part.x, part.y, part.columns().end, part.rows().end].map(|side| side as i32)
        };
        let sifting = Sifting {
            size: [size[0] as i32 / 32, size[1] as i32],
            unused: [0; 2],
            core: sides(Some(band.core)),
            open: sides(area.grown(-CLEARANCE).intersection(band.walls().grown(-CLEARANCE))),
        };
        let [now, next, envelope, notes] = &self.scratch;
        let group = gpu.group(&[
            Binding::Read(&gpu.buffer_of("sifting", wgpu::BufferUsages::STORAGE, &[sifting])),
            Binding::Read(&self.shapes),
            Binding::Read(self.gatherer.bins()),
            Binding::Write(now),
            Binding::Write(next),
            Binding::Write(envelope),
            Binding::Write(notes),
        ]);
        encoder.clear_buffer(notes, 0, None);
        for kernel in self.kernels() {
            kernel.begin(&gpu, encoder, &[&group]).dispatch_workgroups(
                size[0] / 128,
                size[1] / 16,
                1,
            );
        }
        let words = gpu.read_buffer(encoder, now, bytes as usize / size_of::<u128>())?;
        let matches = gpu.read_buffer::<Matches>(encoder, notes, SHAPES.len())?;
        Ok(Pending::new(async move {
            let (cells, matches) = (Bitmap::from_words(area, words.await?), matches.await?);
            let found = matches.into_iter().zip(&*SHAPES).filter(|(found, _)| found.count > 0);
            let tallies = found.map(|(found, shape)| {
                let index = i64::from(!found.first);
                let at = area.first().moved(index % area.width, index / area.width);
                Tally { kind: shape.kind.clone(), count: found.count.into(), at }
            });
            Ok(Sifted { band, cells, tallies: tallies.collect() })
        }))
    }

    fn kernels(&self) -> impl Iterator<Item = Kernel> {
        use SieveStage::*;
        let count = if self.mesh == Mesh::Nothing { 1 } else { 4 };
        [Pack, StepOnce, StepAgain, Sift].into_iter().take(count).map(Kernel::Sieve)
    }
}

/// The notes need far less than a bit a cell.
fn scratch(gpu: &Gpu, bytes: u64) -> [wgpu::Buffer; 4] {
    [bytes, bytes, bytes, (bytes / 256 + 256) * 4].map(|bytes| gpu.storage("sieve", bytes))
}

/// The cells of a band, but for the objects that have been counted.
pub struct Sifted {
    pub band: Band,
    pub cells: Bitmap,
    pub tallies: Vec<Tally>,
}
