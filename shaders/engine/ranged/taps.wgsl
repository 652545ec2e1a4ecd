// Any neighbourhood, after `strip.wgsl`. A run of equal weights in a row is the difference of two
// prefix sums, so a count is a weighted sum of a few of those for each row.
//
// Some rows at a time are staged in workgroup memory, MARGIN wider on both sides and in plain bit
// order, each word with the sum of those before it. The cells left of any column are then one load
// and one count of bits.

// The values of SUM.
const ALTERNATE = 1u;
const TWICE = 2u;

// How many rows of taps one stage serves, for every row of the strip.
const SERVED = STAGE_ROWS - ROWS + 1u;

// Tiles do not start at whole words, so the rows are pieced together here first.
var<workgroup> pieces: array<atomic<u32>, STAGE_ROWS * STAGE_WORDS>;
// The cells of each word, and the sums of the words before it.
var<workgroup> stage: array<vec2<u32>, STAGE_ROWS * STAGE_WORDS>;

fn add_piece(row: u32, word: i32, bits: u32) {
    if u32(word) < STAGE_WORDS && bits != 0u {
        atomicOr(&pieces[row * STAGE_WORDS + u32(word)], bits);
    }
}

// Adds to a row of the stage what one column of the sources has of row `y`.
fn add_pieces(row: u32, y: i32, column: u32, digit: u32) {
    let west = sources_of_row(y);
    if west == SOURCES * SOURCES {
        return;
    }
    let found = sources[west + column];
    let first = found.x + i32(MARGIN);
    if found.slot == 0u || first < -256 || first > i32(32u * STAGE_WORDS) {
        return;
    }
    let words = counted_row(found, y, digit);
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

// Stages the rows from `top` on, for one binary digit of the states' weights.
fn fill_stage(lane: u32, top: i32, digit: u32) {
    for (var item = lane; item < STAGE_ROWS * SOURCES; item += LANES) {
        let row = item % STAGE_ROWS;
        add_pieces(row, top + i32(row), item / STAGE_ROWS, digit);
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

fn step_strip(tile: Tile, lane: u32, first: u32) {
    for (var word = lane; word < STAGE_ROWS * STAGE_WORDS; word += LANES) {
        atomicStore(&pieces[word], 0u);
    }
    workgroupBarrier();
    // Triangles point up and down by turns. For other cells, both weights are the same.
    let starts_flipped = (tile.x[0] + tile.y[0] + lane + first) % 2u == 1u;
    var counts: array<i32, ROWS>;
    for (var digit = 0u; digit < WEIGHT_DIGITS; digit++) {
        var index = 0u;
        for (var top = -i32(RANGE); top <= i32(RANGE); top += i32(SERVED)) {
            fill_stage(lane, i32(first) + top, digit);
            for (; table.taps[index].y < top + i32(SERVED); index++) {
                let tap = table.taps[index];
                let weights = select(vec2(tap.upright, tap.flipped), vec2(tap.flipped, tap.upright), starts_flipped) * (1i << digit);
                @unroll for (var row = 0u; row < ROWS; row++) {
                    counts[row] += weights[row % 2u] * prefix_sum(u32(tap.y - top) + row, lane, tap.x);
                }
            }
        }
    }
    @unroll for (var row = 0u; row < ROWS; row++) {
        post_count(row, lane, counts[row]);
    }
    store_results(tile, lane, first);
}
