// A diamond, after `lines.wgsl`. The count gains the two lower sides and loses the two upper ones.
// Two sides are parallel, and their part of the gain slides along their diagonal: it changes by
// the cells at their four ends.
//
// A lane follows four diagonals, and hands each gain to the lane whose column it crosses. Of the
// two that fall to the right, the second enters the tile as the first leaves it; likewise the others.
const DIAGONALS = 4u;

var<workgroup> gains: array<atomic<i32>, RESULT_ROWS * LANES>;

fn slope_of(diagonal: u32) -> i32 {
    return select(-1, 1, diagonal < 2u);
}

// The side that is gained, for lane 0 when it has slid `down` rows from row `top`.
fn lower_side(diagonal: u32, top: i32, down: i32) -> Line {
    let slope = slope_of(diagonal);
    let x = slope * (down - i32(diagonal % 2u * LANES));
    // The tips belong to the falling sides.
    return Line(x - slope * R, top + down, slope, R + max(slope, 0));
}

// The one that is lost.
fn upper_side(lower: Line) -> Line {
    let tip = max(lower.slope, 0);
    return Line(lower.x + lower.slope * (R + 1 - tip), lower.y - R - tip, lower.slope, lower.length);
}

// The cells that a side gains as it slides, and the ones that it loses. The first two ends add to
// the count's gain, and the others take from it.
fn window_at_end(lower: Line, end: u32) -> Words {
    var side = lower;
    if end % 2u == 1u {
        side = upper_side(lower);
    }
    let along = select(0, side.length, end % 3u == 0u);
    return window_at(side.x + side.slope * along, side.y + along);
}

// From this lane to the next in row `y`, the count gains the right sides and loses the left.
fn step_across(lane: u32, y: i32) -> i32 {
    var step = 0;
    for (var side = 0; side < 4; side++) {
        let sign = 1 - side / 2 * 2;
        let tip = max(sign, 0);
        if side % 2 == 0 {
            step += sign * count_line(lane, Line(tip, y - R, sign, R));
        } else {
            step += sign * count_line(lane, Line(tip + sign * R, y, -sign, R + 1));
        }
    }
    return step;
}

fn step_strip(tile: Tile, lane: u32, first: u32) {
    let top = i32(tile.top);
    for (var row = 0u; row < RESULT_ROWS; row++) {
        atomicStore(&gains[row * LANES + lane], 0);
    }
    var followed = vec4(0);
    for (var diagonal = 0u; diagonal < DIAGONALS; diagonal++) {
        let lower = lower_side(diagonal, top, 0);
        followed = vec4(followed.yzw, count_line(lane, lower) - count_line(lane, upper_side(lower)));
    }
    var count = first_count(lane, top - 1, step_across(lane, top - 1), 1);

    for (var done = 0u; done < tile.bottom - tile.top; done += RESULT_ROWS) {
        if lane < WINDOWS {
            let lower = lower_side(lane / 4u % DIAGONALS, top, i32(done + lane / 4u / DIAGONALS));
            stage_window(lane, window_at_end(lower, lane % 4u));
        }
        workgroupBarrier();
        for (var row = 0u; row < RESULT_ROWS; row++) {
            let down = done + row;
            atomicAdd(&gains[row * LANES + (lane + down) % LANES], select(followed.x, followed.y, lane + down >= LANES));
            atomicAdd(&gains[row * LANES + (lane - down) % LANES], select(followed.z, followed.w, lane < down));
            @unroll for (var diagonal = 0u; diagonal < 4u; diagonal++) {
                followed[diagonal] += signed_count(row * DIAGONALS + diagonal, lane % WORDS, 1u << (lane / WORDS));
            }
        }
        workgroupBarrier();
        for (var row = 0u; row < RESULT_ROWS; row++) {
            count += atomicExchange(&gains[row * LANES + lane], 0);
            post_count(row, lane, count);
        }
        store_results(tile, lane, tile.top + done);
    }
}
