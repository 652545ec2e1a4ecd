// A square of any range, after `prefix.wgsl`. The strip is the whole tile. Each lane's count slides
// down its column: it gains one row of the square and loses another.

fn row_of_square(row: u32, lane: u32) -> i32 {
    return prefix_sum(row, lane, i32(RANGE) + 1) - prefix_sum(row, lane, -i32(RANGE));
}

fn step_strip(tile: Tile, lane: u32, first: u32) {
    // All the rows of the first square but its last.
    var count = 0;
    for (var done = 0u; done < 2u * RANGE; done += STAGE_ROWS) {
        let y = i32(tile.top + done) - i32(RANGE);
        fill_stage(lane, y, y + i32(HALF_STAGE), 0u);
        for (var row = 0u; row < min(STAGE_ROWS, 2u * RANGE - done); row++) {
            count += row_of_square(row, lane);
        }
    }
    for (var y = tile.top; y < tile.bottom; y += HALF_STAGE) {
        fill_stage(lane, i32(y) - i32(RANGE), i32(y + RANGE), 0u);
        for (var row = 0u; row < HALF_STAGE; row++) {
            count += row_of_square(HALF_STAGE + row, lane);
            post_count(row, lane, count);
            count -= row_of_square(row, lane);
        }
        store_results(tile, lane, y);
    }
}
