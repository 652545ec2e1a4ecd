//! A tile of the CPU engine, and one pass over it.

use std::{
    collections::{HashMap, TryReserveError},
    ops::Range,
};

use lifesoup_life::{Census, Fall, Grid, Point, Rect};

use super::{
    kernel::Law,
    row::{HALO, Row},
};
use crate::tiling::Tiling;

/// With its halo, a tile takes 18 KB: it stays in the first-level cache for a whole pass.
pub const TILE_HEIGHT: u32 = 256;

/// The rows of a tile from the first to the last that has cells.
pub struct Tile {
    top: u32,
    rows: Vec<Row>,
    /// Which of the 3×3 tiles centred on this one its cells can reach in a pass.
    pub reaches: [bool; 9],
}

impl Tile {
    /// The tile at `at` with the cells of `rows` that lie in the grid; none if there are none.
    /// The first of the rows is row `top`.
    #[inline(always)]
    pub fn new(
        tiling: &Tiling,
        at: Point,
        top: u32,
        rows: &mut [Row],
    ) -> Result<Option<Self>, TryReserveError> {
        let (across, down) = (tiling.across.span(at.x), tiling.down.span(at.y));
        let kept = Row::between(across.start + HALO..across.end + HALO);
        let mut columns = Row::default();
        for row in rows.iter_mut() {
            *row = *row & kept;
            columns = columns | *row;
        }
        let has_cells = |row: &Row| !row.is_empty();
        let (Some(first), Some(last)) =
            (rows.iter().position(has_cells), rows.iter().rposition(has_cells))
        else {
            return Ok(None);
        };
        let mut live_rows = Vec::new();
        live_rows.try_reserve_exact(last + 1 - first)?;
        live_rows.extend_from_slice(&rows[first..=last]);

        let (top, bottom) = (top + first as u32, top + last as u32);
        let any_in = |positions| !(columns & Row::between(positions)).is_empty();
        let sides = [any_in(0..across.start + 2 * HALO), true, any_in(across.end..512)];
        let ends = [top < down.start + HALO, true, bottom + HALO >= down.end];
        Ok(Some(Self {
            top,
            rows: live_rows,
            reaches: std::array::from_fn(|i| sides[i % 3] && ends[i / 3]),
        }))
    }

    fn span(&self) -> Range<u32> {
        self.top..self.top + self.rows.len() as u32
    }

    /// The live cells, for a tile whose top-left cell is `corner`.
    pub fn cells(&self, corner: Point) -> impl Iterator<Item = Point> {
        self.span()
            .zip(&self.rows)
            .flat_map(move |(y, row)| row.columns().map(move |x| corner.moved(x.into(), y.into())))
    }
}

/// The tile at `at` after the drops have fallen on these areas of it.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn receive(
    tile: Option<&Tile>,
    tiling: &Tiling,
    at: Point,
    fall: Fall,
    areas: &[Rect],
    scratch: &mut Vec<Row>,
) -> Result<Option<Tile>, TryReserveError> {
    scratch.clear();
    scratch.resize(TILE_HEIGHT as usize, Row::default());
    if let Some(Tile { top, rows, .. }) = tile {
        scratch[*top as usize..][..rows.len()].copy_from_slice(rows);
    }
    let corner = tiling.area_of(at).first();
    for &area in areas {
        for drop in fall.drops_on(area) {
            let Some(wet) = drop.area().intersection(area) else { continue };
            let rows = &mut scratch[(wet.y - corner.y) as usize..][..wet.height as usize];
            // A column at a time, as its cells are the same bit of the same word.
            for x in wet.columns() {
                for (y, row) in wet.rows().zip(&mut *rows) {
                    if let Some(state) = drop.state(Point::new(x, y)) {
                        row.set((x - corner.x) as u32, state);
                    }
                }
            }
        }
    }
    Tile::new(tiling, at, 0, scratch)
}

/// A census of a tile whose top-left cell is `corner`, with a fingerprint in place of the digest.
#[multiversion::multiversion(targets("x86_64+avx2+popcnt"))]
pub fn quick_census(tile: &Tile, corner: Point) -> Census {
    // Any odd number with its bits well mixed would do.
    const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
    let stir = |hash: u64, word: u64| ((hash ^ word).wrapping_mul(MULTIPLIER)).rotate_left(29);
    let first = corner.moved(0, tile.top.into());
    let mut hashes = [stir(stir(1, first.x as u64), first.y as u64); 8];
    let (mut population, mut columns) = (0, Row::default());
    for row in &tile.rows {
        columns = columns | *row;
        for (hash, word) in hashes.iter_mut().zip(bytemuck::cast::<Row, [u64; 8]>(*row)) {
            population += u64::from(word.count_ones());
            *hash = stir(*hash, word);
        }
    }
    let last = first.moved(0, tile.rows.len() as i64 - 1);
    let bounds = |(left, right): (u32, u32)| {
        Rect::spanning(first.moved(left.into(), 0), last.moved(right.into(), 0))
    };
    Census::new(
        population,
        population,
        columns.extent().map(bounds),
        hashes.into_iter().fold(0, stir),
    )
}

/// What all tiles share during one pass.
pub struct Pass<'a> {
    pub tiling: &'a Tiling,
    pub tiles: &'a HashMap<Point, Tile>,
    pub law: &'a Law,
    pub depth: u32,
    pub fills_the_void: bool,
}

/// The tile at `at` after the pass. `scratch` is any vector to work in.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
pub fn advance(
    pass: &Pass,
    at: Point,
    scratch: &mut Vec<Row>,
) -> Result<Option<Tile>, TryReserveError> {
    let Pass { tiling, depth, .. } = *pass;
    let around = tiling.around(at);
    let (across, down) = (tiling.across.span(at.x), tiling.down.span(at.y));
    let (depth, down) = (i64::from(depth), i64::from(down.start)..i64::from(down.end));
    let offsets = [-i64::from(tiling.down.gap_before(at.y)), 0, tiling.down.gap_after(at.y).into()];

    // The rows of each neighbour that can affect this tile, in this tile's numbering.
    let sources: [_; 9] = std::array::from_fn(|i| {
        let tile = pass.tiles.get(&around[i]?).filter(|tile| tile.reaches[8 - i])?;
        let top = i64::from(tile.top) + offsets[i / 3];
        let rows =
            top.max(down.start - depth)..(top + tile.rows.len() as i64).min(down.end + depth);
        (!rows.is_empty()).then(|| {
            (rows.start, &tile.rows[(rows.start - top) as usize..(rows.end - top) as usize])
        })
    });
    let live = sources.iter().flatten().map(|(top, rows)| *top..top + rows.len() as i64);
    let wanted = match live.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)) {
        _ if pass.fills_the_void => down.clone(),
        Some(live) => (live.start - depth).max(down.start)..(live.end + depth).min(down.end),
        None => return Ok(None),
    };
    let (first, height) = (wanted.start - depth, (wanted.end - wanted.start) as usize);

    scratch.clear();
    scratch.resize(height.next_multiple_of(2) + 2 * depth as usize, Row::default());
    let (west_gap, east_gap) = (tiling.across.gap_before(at.x), tiling.across.gap_after(at.x));
    for (i, source) in sources.into_iter().enumerate() {
        let Some((top, rows)) = source else { continue };
        let onto = &mut scratch[(top - first) as usize..];
        match i % 3 {
            0 => Row::add_moved_west(onto, rows, west_gap),
            1 => Row::add_words(onto, rows, |word| word),
            _ => Row::add_moved_east(onto, rows, east_gap),
        }
    }

    let at_dead_edge = matches!(tiling.grid, Grid::Dead(_)) && around.contains(&None);
    let open_columns = Row::between(
        around[3].map_or(across.start + HALO, |_| 0)..around[5].map_or(across.end + HALO, |_| 512),
    );
    let open_rows =
        around[1].map_or(down.start, |_| i64::MIN)..around[7].map_or(down.end, |_| i64::MAX);
    for generation in 1..=depth {
        pass.law.advance(scratch);
        scratch.truncate(scratch.len() - 2);
        if at_dead_edge {
            for (y, row) in (first + generation..).zip(scratch.iter_mut()) {
                *row = if open_rows.contains(&y) { *row & open_columns } else { Row::default() };
            }
        }
    }
    Tile::new(tiling, at, wanted.start as u32, &mut scratch[..height])
}
