// One generation of Larger than Life at any range, with a whole number for each count.
//
// A workgroup steps a strip of ROWS rows of a tile, with a lane for each of the 256 positions.
// `square.wgsl`, `diamond.wgsl` or `taps.wgsl` follows, with `step_strip`.
//
// `compare.wgsl` runs afterwards, and writes the statuses.

const LANES = 256u;
// The tiles within range are at most STEPS away.
const SOURCES = 2u * STEPS + 1u;

// A prefix sum at an offset from the cell, and its weight for each way up that the cell can be.
struct Tap {
    x: i32,
    y: i32,
    upright: i32,
    flipped: i32,
}

struct Table {
    // For birth and for survival: the counts at which an interval starts, or has just ended.
    thresholds: array<array<i32, (1u << THRESHOLD_DIGITS)>, 2>,
    taps: array<Tap>,
}

// A tile within range, and where its column 0 and its row 0 are from those of the strip's tile.
struct Source {
    slot: u32,
    x: i32,
    y: i32,
    // Its rows in the grid, counted likewise.
    top: i32,
    bottom: i32,
}

@group(3) @binding(0) var<storage, read> table: Table;

var<workgroup> sources: array<Source, SOURCES * SOURCES>;
var<workgroup> woken: u32;
// For each row, the words of the cells that would be born, and of those that would survive.
var<workgroup> results: array<atomic<u32>, RESULT_ROWS * 2u * WORDS>;

// Walks down and then across. Slot 0 leads only to itself.
fn source_at(slot: u32, way: vec2<i32>) -> Source {
    var source = Source(slot, 0, 0, 0, 0);
    for (var left = abs(way.y); left > 0; left--) {
        source.y += select(i32(tiles[source.slot].south_gap), -i32(tiles[source.slot].north_gap), way.y < 0);
        source.slot = tiles[source.slot].around[select(7u, 1u, way.y < 0)];
    }
    for (var left = abs(way.x); left > 0; left--) {
        source.x += select(i32(tiles[source.slot].east_gap), -i32(tiles[source.slot].west_gap), way.x < 0);
        source.slot = tiles[source.slot].around[select(5u, 3u, way.x < 0)];
    }
    source.top = source.y + i32(tiles[source.slot].top);
    source.bottom = source.y + i32(tiles[source.slot].bottom);
    return source;
}

// The first of the row of sources that has row `y`, or past the last if none has.
fn sources_of_row(y: i32) -> u32 {
    var first = 0u;
    while first < SOURCES * SOURCES && (y < sources[first + STEPS].top || y >= sources[first + STEPS].bottom) {
        first += SOURCES;
    }
    return first;
}

// The cells of a source's row `y` whose state's weight has a 1 in that binary digit.
fn counted_row(source: Source, y: i32, digit: u32) -> Words {
    let address = address_of(source.slot, u32(y - source.y));
    return Words(counted_cells(load_states(address, 0u), digit), counted_cells(load_states(address, 1u), digit));
}

// Positions 32 * `index` to 32 * `index` + 31 of a row, in order.
fn in_plain_order(words: Words, index: u32) -> u32 {
    var bits = 0u;
    @unroll for (var part = 0u; part < PARTS; part++) {
        // The product moves each of four bits into a byte of its own.
        let spread = ((((words[part] >> Texel(4u * index)) & Texel(15u)) * 0x00204081u) & Texel(0x01010101u)) << words_of(part);
        bits |= spread.x | spread.y | spread.z | spread.w;
    }
    return bits;
}

// A count is in an interval if it has reached an odd number of thresholds.
fn post_count(row: u32, lane: u32, count: i32) {
    @unroll for (var event = 0u; event < 2u; event++) {
        var reached = 0u;
        @unroll for (var halving = 0u; halving < THRESHOLD_DIGITS; halving++) {
            const stride = 1u << (THRESHOLD_DIGITS - 1u - halving);
            reached += select(0u, stride, count >= table.thresholds[event][reached + stride - 1u]);
        }
        if reached % 2u == 1u {
            atomicOr(&results[(2u * row + event) * WORDS + lane % WORDS], 1u << (lane / WORDS));
        }
    }
}

fn take_result(row: u32, event: u32, part: u32) -> Texel {
    var cells: Texel;
    @unroll for (var word = 0u; word < 4u; word++) {
        cells[word] = atomicExchange(&results[(2u * row + event) * WORDS + 4u * part + word], 0u);
    }
    return cells;
}

// Stores the rows whose counts have been posted. They start at `first`.
fn store_results(tile: Tile, lane: u32, first: u32) {
    workgroupBarrier();
    let row = lane / PARTS;
    let part = lane % PARTS;
    if row < RESULT_ROWS {
        let born = take_result(row, 0u, part);
        let survives = take_result(row, 1u, part);
        if is_in_tile(tile, i32(first + row)) {
            let address = address_in(tile.corner, tile.layer, first + row);
            let odd = load(address, part, 0u);
            _ = store_next(tile, address, part, odd, (born & ~odd) | (survives & odd));
        }
    }
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let item = item_of(group);
    if !is_in_batch(item) {
        return;
    }
    let slot = slot_of(item);
    if lane < SOURCES * SOURCES {
        sources[lane] = source_at(slot, vec2(i32(lane % SOURCES), i32(lane / SOURCES)) - i32(STEPS));
    }
    workgroupBarrier();
    if lane == 0u {
        var wakes = batch.flags & ALL_AWAKE;
        for (var source = 0u; source < SOURCES * SOURCES && wakes == 0u; source++) {
            let it = sources[source];
            let is_near = all(abs(vec2(it.x, it.y)) < vec2(256 + i32(MARGIN), i32(TILE_HEIGHT + RANGE)));
            wakes = select(0u, statuses[it.slot] & WAKES_ITSELF, is_near);
        }
        woken = wakes;
        if group.z == 0u {
            next_statuses[slot] = select(0u, SLEPT, wakes == 0u);
        }
    }
    for (var word = lane; word < RESULT_ROWS * 2u * WORDS; word += LANES) {
        atomicStore(&results[word], 0u);
    }

    let tile = tiles[slot];
    let first = group.z * ROWS;
    if workgroupUniformLoad(&woken) != 0u && first < tile.bottom && first + ROWS > tile.top {
        step_strip(tile, lane, first);
    }
}
