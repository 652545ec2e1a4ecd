// One generation of Larger than Life at any range, from prefix sums along rows.
//
// A workgroup steps a strip of ROWS rows of a tile, with a lane for each of the 256 positions. It
// stages some rows at a time in workgroup memory, MARGIN wider on both sides and in plain bit
// order, each word with the sum of those before it. The cells left of any column are then one load
// and one count of bits. `square.wgsl` or `taps.wgsl` follows, with `step_strip`.
//
// `compare.wgsl` runs afterwards, and writes the statuses.

const LANES = 256u;
const STAGE_ROWS = 2u * HALF_STAGE;
// The tiles within range are at most STEPS away.
const SOURCES = 2u * STEPS + 1u;

// The values of SUM.
const ALTERNATE = 1u;
const TWICE = 2u;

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
}

@group(3) @binding(0) var<storage, read> table: Table;

var<workgroup> sources: array<Source, SOURCES * SOURCES>;
var<workgroup> woken: u32;
// Tiles do not start at whole words, so the rows are pieced together here first.
var<workgroup> pieces: array<atomic<u32>, STAGE_ROWS * STAGE_WORDS>;
// The cells of each word, and the sums of the words before it.
var<workgroup> stage: array<vec2<u32>, STAGE_ROWS * STAGE_WORDS>;
// For each row, the words of the cells that would be born, and of those that would survive.
var<workgroup> results: array<atomic<u32>, RESULT_ROWS * 2u * WORDS>;

// Walks down and then across. Slot 0 leads only to itself.
fn source_at(slot: u32, way: vec2<i32>) -> Source {
    var source = Source(slot, 0, 0);
    for (var left = abs(way.y); left > 0; left--) {
        source.y += select(i32(tiles[source.slot].south_gap), -i32(tiles[source.slot].north_gap), way.y < 0);
        source.slot = tiles[source.slot].around[select(7u, 1u, way.y < 0)];
    }
    for (var left = abs(way.x); left > 0; left--) {
        source.x += select(i32(tiles[source.slot].east_gap), -i32(tiles[source.slot].west_gap), way.x < 0);
        source.slot = tiles[source.slot].around[select(5u, 3u, way.x < 0)];
    }
    return source;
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

fn add_piece(row: u32, word: i32, bits: u32) {
    if u32(word) < STAGE_WORDS && bits != 0u {
        atomicOr(&pieces[row * STAGE_WORDS + u32(word)], bits);
    }
}

// Adds to a row of the stage what one column of the sources has of row `y`.
fn add_pieces(row: u32, y: i32, column: u32, digit: u32) {
    var found = Source();
    for (var down = 0u; down < SOURCES; down++) {
        let source = sources[down * SOURCES + column];
        if is_in_tile(tiles[source.slot], y - source.y) {
            found = source;
        }
    }
    let first = found.x + i32(MARGIN);
    if found.slot == 0u || first < -256 || first > i32(32u * STAGE_WORDS) {
        return;
    }
    let address = address_of(found.slot, u32(y - found.y));
    let words = Words(counted_cells(load_states(address, 0u), digit), counted_cells(load_states(address, 1u), digit));
    let shift = u32(first) % 32u;
    var carried = 0u;
    @unroll for (var index = 0u; index < WORDS; index++) {
        let bits = in_plain_order(words, index);
        add_piece(row, (first >> 5u) + i32(index), (bits << shift) | carried);
        carried = (bits >> 1u) >> (31u - shift);
    }
    add_piece(row, (first >> 5u) + i32(WORDS), carried);
}

// What a word of the stage adds to the sums. Two of them share 32 bits.
fn sums_of_word(bits: u32, word: u32) -> u32 {
    let count = countOneBits(bits);
    if SUM == ALTERNATE {
        // The cells in even columns, and those in odd ones.
        return countOneBits(bits & 0x55555555u) | (countOneBits(bits & 0xaaaaaaaau) << 16u);
    }
    if SUM == TWICE {
        // The cells, and the sum of their columns.
        let digits = countOneBits(vec4(bits) & vec4(0xaaaaaaaau, 0xccccccccu, 0xf0f0f0f0u, 0xff00ff00u));
        return count | ((32u * word * count + dot(digits, vec4(1u, 2u, 4u, 8u)) + 16u * countOneBits(bits >> 16u)) << 10u);
    }
    return count;
}

// Stages HALF_STAGE rows from each of `upper` and `lower` on. The cells are those whose state's
// weight has a 1 in that binary digit.
fn fill_stage(lane: u32, upper: i32, lower: i32, digit: u32) {
    for (var item = lane; item < STAGE_ROWS * SOURCES; item += LANES) {
        let row = item % STAGE_ROWS;
        add_pieces(row, select(lower, upper, row < HALF_STAGE) + i32(row % HALF_STAGE), item / STAGE_ROWS, digit);
    }
    workgroupBarrier();
    if lane < STAGE_ROWS {
        var sums = 0u;
        for (var word = 0u; word < STAGE_WORDS; word++) {
            let bits = atomicExchange(&pieces[lane * STAGE_WORDS + word], 0u);
            stage[lane * STAGE_WORDS + word] = vec2(bits, sums);
            sums += sums_of_word(bits, word);
        }
    }
    workgroupBarrier();
}

// The sum over the cells of a staged row that are left of the one at offset `x` from the lane's.
fn prefix_sum(row: u32, lane: u32, x: i32) -> i32 {
    let column = u32(i32(lane + MARGIN) + x);
    let staged = stage[row * STAGE_WORDS + column / 32u];
    let sums = staged.y + sums_of_word(staged.x & ((1u << (column % 32u)) - 1u), column / 32u);
    if SUM == ALTERNATE {
        return i32((sums >> (16u * (column % 2u))) & 0xffffu);
    }
    if SUM == TWICE {
        return i32(column * (sums % 1024u) - (sums >> 10u));
    }
    return i32(sums);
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
            let before = load_states(address, part);
            _ = store_next(tile, address, part, before, (born & ~before[0]) | (survives & before[0]));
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
    for (var word = lane; word < STAGE_ROWS * STAGE_WORDS; word += LANES) {
        atomicStore(&pieces[word], 0u);
    }
    if lane < RESULT_ROWS * 2u * WORDS {
        atomicStore(&results[lane], 0u);
    }

    let tile = tiles[slot];
    let first = group.z * ROWS;
    if workgroupUniformLoad(&woken) != 0u && first < tile.bottom && first + ROWS > tile.top {
        step_strip(tile, lane, first);
    }
}
