// Decides which tiles must be awake for the next REACH generations.
//
// The two textures are one pass apart. Where they agree for REACH cells around a tile, further
// passes of the same depth repeat the last one for REACH generations, so the tile is already
// right in both textures.

@group(1) @binding(0) var<storage, read> schedule: Schedule;
@group(1) @binding(1) var previous: texture_2d<u32>;
@group(1) @binding(2) var<storage, read_write> marks: array<Marks>;

fn wake(slot: u32) {
    if slot != 0u {
        atomicOr(&marks[slot / 32u].awake, 1u << (slot % 32u));
    }
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let index = batch * BATCH + id.x;
    let strip = strip_of(schedule.slots[index % schedule.count], index / schedule.count, schedule.strip_height);
    let tile = tiles[strip.slot];
    let place = place_of(strip.slot);
    let near_west = left_of(min(tile.left + REACH, tile.right));
    let near_east = ~left_of(max(tile.right, tile.left + REACH) - REACH);
    let top_end = tile.top + REACH;
    let bottom_start = max(tile.bottom, REACH) - REACH;

    // A bit for each of the 3x3 tiles to wake.
    var woken = 0u;
    var seen = Texel();
    for (var band = 0u; band < 3u; band += 1u) {
        let first = max(strip.first, select(select(bottom_start, top_end, band == 1u), 0u, band == 0u));
        let end = min(strip.end, select(select(TILE_HEIGHT, bottom_start, band == 1u), top_end, band == 0u));
        var changed = Texel();
        for (var y = first; y < end; y += 1u) {
            for (var plane = 0u; plane < PLANES; plane++) {
                let now = textureLoad(current, texel_at(rows_below(place, y), plane), 0);
                let before = textureLoad(previous, texel_at(rows_below(place, y), plane), 0);
                changed |= now ^ before;
                seen |= now | before;
            }
            // In a lively soup the first row settles it.
            if !is_empty(changed & near_west) && !is_empty(changed & near_east) {
                break;
            }
        }
        let across = select(1u, 0u, is_empty(changed & near_west)) | select(2u, 0u, is_empty(changed))
            | select(4u, 0u, is_empty(changed & near_east));
        woken |= (across << 3u) | (across << (3u * band));
    }

    for (; woken != 0u; woken &= woken - 1u) {
        wake(tiles[strip.slot].around[firstTrailingBit(woken)]);
    }
    if !is_empty(seen) {
        atomicOr(&marks[strip.slot / 32u].occupied, 1u << (strip.slot % 32u));
    }
}
