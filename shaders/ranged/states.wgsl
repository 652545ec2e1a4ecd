// The states of Larger than Life, of which there are STATES. Those above 1 only grow older.

fn cells_in_state(states: States, state: u32) -> Texel {
    var cells = ~Texel();
    @unroll for (var plane = 0u; plane < PLANES; plane++) {
        cells &= select(~states[plane], states[plane], ((state >> plane) & 1u) == 1u);
    }
    return cells;
}

// `lives` has the dead cells that are born, and the cells in state 1 that survive.
fn next_states(before: States, lives: Texel) -> States {
    var after: States;
    var carry = higher_states_in(before) | (before[0] ^ lives);
    @unroll for (var plane = 0u; plane < PLANES; plane++) {
        after[plane] = before[plane] ^ carry;
        carry &= before[plane];
    }
    let dead = cells_in_state(after, STATES);
    @unroll for (var plane = 0u; plane < PLANES; plane++) {
        after[plane] &= ~dead;
    }
    return after;
}

// Stores the next states of a texel of the tile, and gives the cells that have changed.
fn store_next(tile: Tile, address: vec3<u32>, part: u32, before: States, lives: Texel) -> Texel {
    let after = next_states(before, lives);
    @unroll for (var plane = 0u; plane < PLANES; plane++) {
        textureStore(next, texel_at(address, part, plane), address.z, after[plane] & kept_columns(tile, part));
    }
    return higher_states_in(before) | (before[0] ^ lives);
}
