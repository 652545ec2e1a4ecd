//! Cells in main memory, in the form that they have on the GPU: quick to take and to put back.

use std::collections::BTreeMap;

use lifesoup_life::{Grid, Part, Pattern, Point, Rect};

use super::layout::{Layout, Positions, Texel, Words};
use crate::tiling::Tiling;

/// The texels of one slot, line by line.
pub type TileTexels = Box<[Texel]>;

pub struct Packed {
    pub(super) layout: Layout,
    tiling: Tiling,
    /// Only those with cells.
    pub(super) tiles: BTreeMap<Point, TileTexels>,
}

impl Packed {
    pub(super) fn new(layout: Layout, grid: Grid) -> Self {
        Self { layout, tiling: layout.tiling(grid), tiles: BTreeMap::new() }
    }

    pub(super) fn insert(&mut self, tile: Point, texels: TileTexels) {
        if texels.iter().any(|&texel| texel != Texel::default()) {
            self.tiles.insert(tile, texels);
        }
    }

    /// Whether `area`, which may reach round a torus, has all of a tile.
    pub(super) fn is_inside(&self, tile: Point, area: Rect) -> bool {
        self.tiling.grid.parts_of(area).any(|part| part.area.encloses(self.tiling.area_of(tile)))
    }

    pub fn bytes(&self) -> u64 {
        self.tiles.len() as u64 * self.layout.slot_bytes()
    }

    /// The cells inside `area`, which may reach round a torus.
    pub fn read(&self, area: Rect) -> Pattern {
        let mut pattern = Pattern::default();
        for Part { area, shift } in self.tiling.grid.parts_of(area) {
            pattern = pattern.moved(-shift.x, -shift.y);
            self.add_to(&mut pattern, area);
            pattern = pattern.moved(shift.x, shift.y);
        }
        pattern
    }

    pub(super) fn add_to(&self, pattern: &mut Pattern, area: Rect) {
        let under = self.tiling.tiles_under(area);
        for (&tile, texels) in self.tiles.range(under.first()..=under.last()) {
            if under.contains(tile) {
                unpack(self.layout, self.tiling.area_of(tile).first(), texels, area, pattern);
            }
        }
    }

    /// The smallest rectangle around those cells, if there are any.
    pub fn bounds(&self, area: Rect) -> Option<Rect> {
        let parts = self.tiling.grid.parts_of(area);
        parts
            .filter_map(|part| Some(part.in_place(self.bounds_on_grid(part.area)?)))
            .reduce(Rect::union)
    }

    fn bounds_on_grid(&self, area: Rect) -> Option<Rect> {
        let tiles = self.tiles.keys().map(|&tile| self.tiling.area_of(tile));
        // A tile with cells that is wholly inside can matter only if it is among the outermost.
        let core = tiles.clone().filter(|&tile| area.encloses(tile)).reduce(Rect::union);
        let can_matter = |&tile: &Rect| core.is_none_or(|core| !core.encloses(tile.grown(1)));
        let taken = tiles.filter(can_matter).filter_map(|tile| tile.intersection(area));
        taken.filter_map(|part| self.read(part).bounds()).reduce(Rect::union)
    }
}

/// One plane of one row of a tile.
struct TileRow {
    row: u32,
    plane: u32,
    /// The cell at position 0, which is in the halo.
    start: Point,
}

impl TileRow {
    fn all(layout: Layout, corner: Point) -> impl Iterator<Item = Self> {
        (0..layout.planes).flat_map(move |plane| {
            let start = move |row: u32| corner.moved(-i64::from(layout.halo), row.into());
            (0..layout.tile_height).map(move |row| Self { row, plane, start: start(row) })
        })
    }

    /// Where its parts lie among the texels of the tile.
    fn indices(&self, layout: Layout) -> impl Iterator<Item = usize> {
        let texels =
            (0..layout.parts()).map(move |part| layout.texel_of(self.row, part, self.plane));
        texels.map(move |[x, y]| (y * layout.slot_width() + x) as usize)
    }
}

/// The tile of `pattern` whose top-left cell is `corner`.
pub fn pack(layout: Layout, corner: Point, pattern: &Pattern) -> TileTexels {
    let mut texels = vec![Texel::default(); (layout.slot_width() * layout.slot_height()) as usize];
    for row in TileRow::all(layout, corner) {
        let mut positions = Positions::default();
        for (chunk, x) in positions.iter_mut().zip((0..32 * layout.words).step_by(64)) {
            *chunk = pattern.bits(row.plane as usize, row.start.moved(x.into(), 0));
        }
        for (index, &texel) in row.indices(layout).zip(layout.pack(positions).as_chunks().0) {
            texels[index] = texel;
        }
    }
    texels.into()
}

/// Adds the cells of a tile that lie inside `area` to `pattern`.
fn unpack(layout: Layout, corner: Point, texels: &[Texel], area: Rect, pattern: &mut Pattern) {
    for row in TileRow::all(layout, corner).filter(|row| area.rows().contains(&row.start.y)) {
        let mut words = Words::default();
        for (index, texel) in row.indices(layout).zip(words.as_chunks_mut().0) {
            *texel = texels[index];
        }
        if words == Words::default() {
            continue;
        }
        for (chunk, x) in layout.unpack(words).into_iter().zip((row.start.x..).step_by(64)) {
            let from = |first: i64| u64::MAX.unbounded_shl((first - x).clamp(0, 64) as u32);
            let cells = chunk & from(area.x) & !from(area.columns().end);
            pattern.add_bits(row.plane as usize, Point::new(x, row.start.y), cells);
        }
    }
}
