// Advances the awake tiles by DEPTH generations.
//
// An invocation walks down a strip and pushes ROWS rows at a time through DEPTH stages. Each stage
// is one generation, and keeps its last two rows in registers for the next round. There is no
// workgroup memory and no barrier. `advance`, the rule's circuit, is generated.

alias Pair = array<Row, 2>;

@group(1) @binding(0) var<storage, read> schedule: Schedule;
@group(1) @binding(1) var next: texture_storage_2d<rgba32uint, write>;

// The places of three tiles side by side, less `rows`.
fn places_from(slot: u32, index: u32, rows: u32) -> vec3<u32> {
    return vec3(
        rows_below(place_of(tiles[slot].around[index]), rows),
        rows_below(place_of(tiles[slot].around[index + 1u]), rows),
        rows_below(place_of(tiles[slot].around[index + 2u]), rows),
    );
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let index = batch * BATCH + id.x;
    let strip = strip_of(schedule.slots[index % schedule.count], index / schedule.count, schedule.strip_height);
    let tile = tiles[strip.slot];
    let above = places_from(strip.slot, 0u, tile.north_gap);
    let level = places_from(strip.slot, 3u, 0u);
    let below = places_from(strip.slot, 6u, 0u - tile.south_gap);
    // With whole components the four masks are one, which saves three registers.
    let kept = select(between(tile.left, tile.right).xxxx, between(tile.left, tile.right), RAGGED);

    // Beyond a dead edge, cells must stay dead in the generations that are never stored too.
    let open_columns = select(~Texel(), ~left_of(tile.left), tile.around[3] == 0u)
        & select(~Texel(), left_of(tile.right), tile.around[5] == 0u);
    let open_top = i32(tile.top) - select(i32(DEPTH), 0, tile.around[1] == 0u);
    let open_bottom = i32(tile.bottom) + select(i32(DEPTH), 0, tile.around[7] == 0u);

    var carried: array<Pair, DEPTH>;
    let end = select(i32(strip.end + DEPTH), -i32(DEPTH), strip.first >= strip.end);
    for (var y = i32(strip.first) - i32(DEPTH); y < end; y += i32(ROWS)) {
        var rows: array<Row, ROWS + 2u>;
        for (var row = 0u; row < ROWS; row++) {
            let at = y + i32(row);
            let three = select(select(level, below, at >= i32(tile.bottom)), above, at < i32(tile.top));
            for (var plane = 0u; plane < PLANES; plane++) {
                let to_west = textureLoad(current, texel_at(rows_below(three.x, u32(at)), plane), 0);
                let own = textureLoad(current, texel_at(rows_below(three.y, u32(at)), plane), 0);
                let to_east = textureLoad(current, texel_at(rows_below(three.z, u32(at)), plane), 0);
                rows[row + 2u][plane] = own | moved_west(to_west, tile.west_gap, RAGGED) | moved_east(to_east, tile.east_gap, RAGGED);
            }
        }

        // Each stage gives back rows that lie one higher than those it was given.
        for (var stage = 0u; stage < DEPTH; stage++) {
            var upper = carried[stage][0];
            var lower = carried[stage][1];
            for (var pair = 0u; pair < PAIRS; pair++) {
                const first = 2u * pair + 2u;
                let after = advance(upper, lower, rows[first], rows[first + 1u]);
                upper = rows[first];
                lower = rows[first + 1u];
                rows[first] = after[0];
                rows[first + 1u] = after[1];
            }
            carried[stage] = Pair(upper, lower);
            if DEAD_EDGES {
                for (var row = 0u; row < ROWS; row++) {
                    let at = y + i32(row) - i32(stage + 1u);
                    let open = select(Texel(), open_columns, at >= open_top && at < open_bottom);
                    for (var plane = 0u; plane < PLANES; plane++) {
                        rows[row + 2u][plane] &= open;
                    }
                }
            }
        }

        for (var row = 0u; row < ROWS; row++) {
            let at = u32(y + i32(row) - i32(DEPTH));
            if at - strip.first < strip.end - strip.first {
                for (var plane = 0u; plane < PLANES; plane++) {
                    textureStore(next, texel_at(rows_below(level.y, at), plane), rows[row + 2u][plane] & kept);
                }
            }
        }
    }
}
