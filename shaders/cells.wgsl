// How cells sit in texels. Every kernel that touches the grid starts with this file, after the
// constants HALO, TILE_HEIGHT and PLANES.
//
// The two textures are atlases of tiles. A tile is one texel wide and TILE_HEIGHT tall, once for
// each bit of a cell's state. A texel holds 128 positions of one row, interleaved, so that the
// neighbours of a whole component are another component and only two of eight need a shift:
//
//     position    0   1   2   3   4   5  ...  127
//     component   x   y   z   w   x   y        w
//     bit         0   0   0   0   1   1        31
//
// The first and last HALO positions are stored as zero. The step kernel fills them from the tiles
// on either side, and can then run HALO generations without looking again.
// Slot 0 is always empty and stands in for every tile that does not exist.

const TILE_WIDTH = 128u - 2u * HALO;

alias Texel = vec4<u32>;
alias Row = array<Texel, PLANES>;

struct Tile {
    // The slots of the 3x3 tiles centred on this one, in reading order.
    around: array<u32, 9>,
    // The columns and rows that belong to the grid; the rest stay zero. Free slots have none.
    left: u32,
    right: u32,
    top: u32,
    bottom: u32,
    // How far the cells of each neighbour must move to line up with this tile's.
    west_gap: u32,
    east_gap: u32,
    north_gap: u32,
    south_gap: u32,
    // The 64-bit coordinates of column 0 and row 0, low half first.
    x: array<u32, 2>,
    y: array<u32, 2>,
}

struct Atlas {
    columns: u32,
    // One more than the highest slot in use.
    slots: u32,
}

@group(0) @binding(0) var current: texture_2d<u32>;
@group(0) @binding(1) var<storage, read> tiles: array<Tile>;
@group(0) @binding(2) var<uniform> atlas: Atlas;
// Long jobs are cut into numbered batches, so that no submit trips a watchdog.
@group(0) @binding(3) var<uniform> batch: u32;

// A tile's first texel, packed into one register: x in the low half, y in the high.
fn place_of(slot: u32) -> u32 {
    return (slot % atlas.columns) | ((slot / atlas.columns * TILE_HEIGHT * PLANES) << 16u);
}

fn rows_below(place: u32, rows: u32) -> u32 {
    return place + (rows << 16u);
}

fn texel_at(place: u32, plane: u32) -> vec2<u32> {
    return vec2(place & 0xffffu, (place >> 16u) + plane * TILE_HEIGHT);
}

fn row_at(place: u32) -> Row {
    var row: Row;
    for (var plane = 0u; plane < PLANES; plane++) {
        row[plane] = textureLoad(current, texel_at(place, plane), 0);
    }
    return row;
}

// The cells of a row that are in a state above 1.
fn higher_states_in(row: Row) -> Texel {
    var cells = Texel();
    for (var plane = 0u; plane < PLANES; plane++) {
        cells |= select(row[plane], Texel(), plane == 0u);
    }
    return cells;
}

// The cells of a row that are not dead.
fn occupied_in(row: Row) -> Texel {
    return row[0] | higher_states_in(row);
}

// The states of the four cells that share a bit.
fn states_at_bit(row: Row, bit: u32) -> vec4<u32> {
    var states = vec4(0u);
    for (var plane = 0u; plane < PLANES; plane++) {
        states |= ((row[plane] >> vec4(bit)) & vec4(1u)) << vec4(plane);
    }
    return states;
}

// The tile's columns for those four cells.
fn columns_at_bit(bit: u32) -> vec4<u32> {
    return vec4(4u * bit - HALO) + vec4(0u, 1u, 2u, 3u);
}

const FIRST_BIT = HALO / 4u;
const END_BIT = 32u - FIRST_BIT;

// Ones in every position left of `column`, the halo included.
fn left_of(column: u32) -> Texel {
    return (Texel(1u) << ((Texel(column + HALO) + Texel(3u, 2u, 1u, 0u)) >> Texel(2u))) - Texel(1u);
}

fn between(left: u32, right: u32) -> Texel {
    return left_of(right) & ~left_of(left);
}

fn is_empty(cells: Texel) -> bool {
    return (cells.x | cells.y | cells.z | cells.w) == 0u;
}

fn count_cells(cells: Texel) -> u32 {
    let counts = countOneBits(cells);
    return counts.x + counts.y + counts.z + counts.w;
}

// The leftmost and rightmost column of a texel that is not empty.
fn extent_of(cells: Texel) -> vec2<u32> {
    let none = cells == Texel();
    let order = Texel(0u, 1u, 2u, 3u);
    let low = select(4u * firstTrailingBit(cells) + order, Texel(128u), none);
    let high = select(4u * firstLeadingBit(cells) + order, Texel(0u), none);
    return vec2(min(min(low.x, low.y), min(low.z, low.w)), max(max(high.x, high.y), max(high.z, high.w))) - HALO;
}

// Each cell's neighbour to the west, and to the east.
fn west(cells: Texel) -> Texel {
    return Texel(cells.w << 1u, cells.xyz);
}

fn east(cells: Texel) -> Texel {
    return Texel(cells.yzw, cells.x >> 1u);
}

// The same two neighbours, sorted so that cells pair up: partners share half an adder.
fn partner(cells: Texel) -> Texel {
    return cells.yxwz;
}

fn stranger(cells: Texel) -> Texel {
    return Texel(cells.w << 1u, cells.z, cells.y, cells.x >> 1u);
}

fn rotated(cells: Texel, by: u32) -> Texel {
    let once = select(cells, cells.yzwx, (by & 1u) != 0u);
    return select(once, once.zwxy, (by & 2u) != 0u);
}

// Moves cells `gap` columns. Unless the gap may be `ragged`, it is a multiple of four.
fn moved_west(cells: Texel, gap: u32, ragged: bool) -> Texel {
    if !ragged {
        return cells >> Texel(gap >> 2u);
    }
    return rotated(cells, gap) >> ((Texel(gap) + Texel(0u, 1u, 2u, 3u)) >> Texel(2u));
}

fn moved_east(cells: Texel, gap: u32, ragged: bool) -> Texel {
    if !ragged {
        return cells << Texel(gap >> 2u);
    }
    return rotated(cells, 0u - gap) << ((Texel(gap) + Texel(3u, 2u, 1u, 0u)) >> Texel(2u));
}

// Some rows of one tile: the work of one invocation.
struct Strip {
    slot: u32,
    first: u32,
    end: u32,
}

// Strip `part` of a tile that is cut into strips of `height` rows. It may be empty.
fn strip_of(slot: u32, part: u32, height: u32) -> Strip {
    let first = tiles[slot].top + part * height;
    return Strip(slot, first, min(first + height, tiles[slot].bottom));
}
