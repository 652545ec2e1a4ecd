//! Edits a rectangle with `shaders/engine/region.wgsl`, at a cost that depends only on the tiles under it.
//!
//! A move may read a tile that it also changes. So the changed tiles are all staged in the back
//! texture first, and then copied back.

use std::collections::{BTreeMap, BTreeSet};

use lifesoup_base::Result;
use lifesoup_gpu::{Binding, Program, Shader, Slice, Slot, shader_file};
use lifesoup_life::{Move, Point, Rect, RegionEdit, Size, Soup, SoupField};

use super::{
    GpuEngine,
    atlas::Atlas,
    batch::Order,
    layout::{CELLS, Layout, Mark, over_tiles},
};

/// What making a tile costs, in updates of each of its cells.
const COST_OF_A_CELL: f64 = 64.0;

/// `NOTHING` and `SOUP` in the shader.
const NOTHING: u32 = u32::MAX;
const SOUP: u32 = u32::MAX - 1;

/// `Piece` in the shader.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Piece {
    pub left: u32,
    pub right: u32,
    pub top: u32,
    pub bottom: u32,
    pub origin: [i32; 2],
    pub across: [i32; 2],
    pub down: [i32; 2],
    pub source: u32,
    pub unused: u32,
}

/// What is to be done to each tile, in order.
#[derive(Default)]
struct Plan {
    pieces: BTreeMap<Point, Vec<Piece>>,
    /// The tiles that may get cells.
    filled: BTreeSet<Point>,
}

impl Plan {
    fn new(atlas: &Atlas, edit: RegionEdit) -> Self {
        let mut plan = Self::default();
        match edit {
            RegionEdit::Clear(area) => plan.clear(atlas, area),
            RegionEdit::ClearOutside(area) => {
                plan.clear(atlas, Rect::EVERYTHING);
                let parts = Vec::from_iter(atlas.tiling.grid.parts_of(area));
                let is_inside = |tile: Point| {
                    parts.iter().any(|part| part.area.encloses(atlas.tiling.area_of(tile)))
                };
                plan.copy(atlas, Move::by(area, 0, 0));
                plan.pieces.retain(|&tile, _| !is_inside(tile));
            }
            RegionEdit::Fill { corner, soup } => {
                let first = soup.size.centred().first();
                let in_soup = |at: Point| first.moved(at.x - corner.x, at.y - corner.y);
                plan.cover(atlas, edit.area(), |corner| Piece {
                    source: SOUP,
                    origin: pair(in_soup(corner)),
                    ..Piece::default()
                });
            }
            RegionEdit::Move(way) => {
                plan.clear(atlas, way.from);
                plan.copy(atlas, way);
            }
        }
        plan
    }

    fn clear(&mut self, atlas: &Atlas, area: Rect) {
        for part in atlas.tiling.grid.parts_of(area) {
            for tile in atlas.tiles_under(part.area) {
                self.add(atlas, tile, part.area, Piece { source: NOTHING, ..Piece::default() });
            }
        }
    }

    /// It goes by the tiles that exist, as a rectangle of the infinite plane may be almost all empty.
    fn copy(&mut self, atlas: &Atlas, way: Move) {
        let back = way.inverse();
        let [across, down] =
            [Point::new(1, 0), Point::new(0, 1)].map(|step| pair(back.turned(step)));
        for part in atlas.tiling.grid.parts_of(way.from) {
            for tile in atlas.tiles_under(part.area) {
                let (whole, source) = (atlas.tiling.area_of(tile), atlas.directory.slot_of(tile));
                let Some(taken) = whole.intersection(part.area) else { continue };
                let (whole, taken) = (part.in_place(whole), part.in_place(taken));
                let target = way.place_area(taken);
                self.cover(atlas, target, |corner| {
                    let origin = pair(back.place(corner).moved(-whole.x, -whole.y));
                    Piece { source, origin, across, down, ..Piece::default() }
                });
            }
        }
    }

    /// `piece` is given the top-left cell of each tile, as it lies under `area`.
    fn cover(&mut self, atlas: &Atlas, area: Rect, piece: impl Fn(Point) -> Piece) {
        for part in atlas.tiling.grid.parts_of(area) {
            for tile in atlas.tiling.tiles_under(part.area).points() {
                let corner = part.in_place(atlas.tiling.area_of(tile)).first();
                self.add(atlas, tile, part.area, piece(corner));
                self.filled.insert(tile);
            }
        }
    }

    fn add(&mut self, atlas: &Atlas, tile: Point, area: Rect, piece: Piece) {
        let whole = atlas.tiling.area_of(tile);
        let Some(area) = area.intersection(whole) else { return };
        let area = area.moved(-whole.x, -whole.y);
        let [left, right, top, bottom] =
            [area.x, area.columns().end, area.y, area.rows().end].map(|side| side as u32);
        self.pieces.entry(tile).or_default().push(Piece { left, right, top, bottom, ..piece });
    }
}

fn pair(Point { x, y }: Point) -> [i32; 2] {
    [x as i32, y as i32]
}

/// An edit that is under way.
pub struct Rewrite {
    soup: SoupField,
    /// The slots to change, in rising order, and the pieces of each.
    slots: Vec<u32>,
    pieces: Vec<Vec<Piece>>,
}

impl Rewrite {
    /// Gives the infinite plane the tiles that it will need, or fails and changes nothing.
    pub fn new(
        encoder: &mut wgpu::CommandEncoder,
        engine: &mut GpuEngine,
        edit: RegionEdit,
    ) -> Result<Self> {
        let (rule, GpuEngine { atlas, surveyor, generation, .. }) = (engine.rule(), engine);
        let soup = match edit {
            RegionEdit::Fill { soup, .. } => soup,
            _ => Soup::plain(Size::square(1), 0, 0.0),
        };
        atlas.check_room(soup.size.cells() / atlas.layout.tile_cells())?;
        let Plan { pieces, filled } = Plan::new(atlas, edit);
        surveyor.occupy(encoder, atlas, &filled, *generation)?;
        let by_slot =
            pieces.into_iter().map(|(tile, pieces)| (atlas.directory.slot_of(tile), pieces));
        let mut by_slot = BTreeMap::from_iter(by_slot);
        by_slot.remove(&0);
        let (slots, pieces) = by_slot.into_iter().unzip();
        Ok(Self { soup: soup.field(&rule), slots, pieces })
    }

    pub fn tiles(&self) -> usize {
        self.slots.len()
    }

    /// Makes as many more tiles as the slice has room for, and says how many.
    pub fn record(&self, slice: &mut Slice, engine: &mut GpuEngine, done: usize) -> usize {
        let kernel = RegionKernel::of(engine.atlas.layout, &engine.rule());
        let GpuEngine { atlas, batches, .. } = engine;
        let cost = COST_OF_A_CELL * atlas.layout.tile_cells() as f64;
        let end = done + slice.take((self.tiles() - done) as u32, cost) as usize;
        if end > done {
            let staged = atlas.store.sides.lend_for_staging();
            let (gpu, storage) = (&atlas.gpu, wgpu::BufferUsages::STORAGE);
            let mut starts = vec![0];
            for pieces in &self.pieces[done..end] {
                starts.push(starts[starts.len() - 1] + pieces.len() as u32);
            }
            let group = gpu.group(&[
                Binding::Uniform(&gpu.uniform_of("soup", &self.soup)),
                Binding::Store(&staged.cells),
                Binding::Read(&gpu.buffer_of("pieces", storage, &self.pieces[done..end].concat())),
                Binding::Read(&gpu.buffer_of("starts", storage, &starts)),
            ]);
            let batch = batches.list(&self.slots[done..end], Order::NONE);
            let groups = [&atlas.current().as_source, &batch.group, &group];
            batch.dispatch(&mut kernel.begin(gpu, slice.encoder, &groups));
        }
        if end == self.tiles() {
            atlas.commit_staged(slice.encoder, &self.slots);
            atlas.mark(slice.encoder, self.slots.iter().copied().map(Mark::edited));
        }
        end - done
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RegionKernel {
    layout: Layout,
    two_colours: bool,
}

impl RegionKernel {
    pub fn of(layout: Layout, rule: &lifesoup_life::Rule) -> Self {
        Self { layout, two_colours: rule.has_two_colours() }
    }
}

impl Shader for RegionKernel {
    type Pipeline = wgpu::ComputePipeline;
    const LABEL: &str = "region";

    fn program(&self) -> Program {
        use Slot::{Read, Store, Uniform};
        let source =
            self.layout.soup_source(0, false, self.two_colours).code(shader_file!("engine/region"));
        over_tiles(source, &[&[Uniform, Store(CELLS), Read, Read]])
    }
}
