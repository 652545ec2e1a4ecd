// Fills the tiles with a soup.

@group(2) @binding(1) var next: texture_storage_2d_array<rgba32uint, write>;

// A lane fills one part of one stack.
@compute @workgroup_size(STACKS * PARTS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let slot = item_of(group);
    if !is_in_batch(slot) {
        return;
    }
    let tile = tiles[slot];
    let part = lane / STACKS;
    let first = lane % STACKS * STACK;
    for (var row = max(first, tile.top); row < min(first + STACK, tile.bottom); row++) {
        let states = soup_cells(i32(tile.x[0]), i32(tile.y[0] + row), part);
        let address = address_of(slot, row);
        @unroll for (var plane = 0u; plane < PLANES; plane++) {
            textureStore(next, texel_at(address, part, plane), address.z, states[plane]);
        }
    }
}
