// A square, after `lines.wgsl`. The count gains one row of the square and loses another. From one
// lane to the next that gain changes by the cells at the four corners, so it is a prefix sum.

// For each row and each word of it, the gain at the word's first position.
var<workgroup> gains: array<atomic<i32>, RESULT_ROWS * WORDS>;

// Stages a corner for sliding down to row `y`, in plain bit order. The lower right and the upper
// left one come first, as they add to the gain.
fn stage_corner(window: u32, y: i32) {
    let corner = window % 4u;
    let x = select(-R, R + 1, corner % 3u == 0u);
    let row = select(y - R - 1, y + R, corner % 2u == 0u);
    let cells = window_at(x, row);
    var before = count_run(-R, row, x + R);
    for (var word = 0u; word < WORDS; word++) {
        let bits = in_plain_order(cells, word);
        stage[place_in_stage(window, word)] = bits;
        atomicAdd(&gains[window / 4u * WORDS + word], select(-before, before, corner < 2u));
        before += i32(countOneBits(bits));
    }
}

fn step_strip(tile: Tile, lane: u32, first: u32) {
    atomicStore(&gains[lane], 0);
    let above = i32(tile.top) - 1;
    let right = count_line(lane, Line(R + 1, above - R, 0, 2 * R + 1));
    let left = count_line(lane, Line(-R, above - R, 0, 2 * R + 1));
    var count = first_count(lane, above, right - left, 0);
    for (var y = tile.top; y < tile.bottom; y += RESULT_ROWS) {
        if lane < WINDOWS {
            stage_corner(lane, i32(y + lane / 4u));
        }
        workgroupBarrier();
        for (var row = 0u; row < RESULT_ROWS; row++) {
            let word = lane / 32u;
            count += atomicLoad(&gains[row * WORDS + word]) + signed_count(row, word, (1u << (lane % 32u)) - 1u);
            post_count(row, lane, count);
        }
        store_results(tile, lane, y);
        atomicStore(&gains[lane], 0);
        workgroupBarrier();
    }
}
