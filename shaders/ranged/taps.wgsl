// Any neighbourhood, after `prefix.wgsl`. A run of equal weights in a row is the difference of two
// prefix sums, so a count is a weighted sum of a few of those for each row.

// How many rows of taps one stage serves, for every row of the strip.
const SERVED = STAGE_ROWS - ROWS + 1u;

fn step_strip(tile: Tile, lane: u32, first: u32) {
    // Triangles point up and down by turns. For other cells, both weights are the same.
    let starts_flipped = (tile.x[0] + tile.y[0] + lane + first) % 2u == 1u;
    var counts: array<i32, ROWS>;
    for (var digit = 0u; digit < WEIGHT_DIGITS; digit++) {
        var index = 0u;
        for (var top = -i32(RANGE); top <= i32(RANGE); top += i32(SERVED)) {
            fill_stage(lane, i32(first) + top, i32(first + HALF_STAGE) + top, digit);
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
