// The states of Larger than Life, of which there are STATES. Those above 1 only grow older.

// The cells that agree with a state in one plane.
fn agreeing(cells: Texel, state: u32, plane: u32) -> Texel {
    return select(~cells, cells, ((state >> plane) & 1u) == 1u);
}

fn cells_in_state(states: States, state: u32) -> Texel {
    var cells = ~Texel();
    @unroll for (var plane = 0u; plane < PLANES; plane++) {
        cells &= agreeing(states[plane], state, plane);
    }
    return cells;
}

// Stores the next states of a texel of the tile, and gives the cells that have changed. `odd` is
// its first plane. `lives` has the dead cells that are born, and the cells in state 1 that survive.
fn store_next(tile: Tile, address: vec3<u32>, part: u32, odd: Texel, lives: Texel) -> Texel {
    // A pass is one step, but no compiler knows that. So the loops over many planes stay loops,
    // and do not hold all of them in registers.
    let planes = PLANES * select(1u, batch.steps, PLANES > 4u);
    var changed = odd ^ lives;
    var oldest = agreeing(odd, STATES - 1u, 0u);
    for (var plane = 1u; plane < planes; plane++) {
        let cells = load(address, part, plane);
        changed |= cells;
        oldest &= agreeing(cells, STATES - 1u, plane);
    }

    // A cell that changes goes one state up, and from the last to 0.
    let kept = kept_columns(tile, part) & select(~oldest, ~Texel(), STATES == (1u << PLANES));
    textureStore(next, texel_at(address, part, 0u), address.z, (odd ^ changed) & kept);
    var carry = odd & changed;
    for (var plane = 1u; plane < planes; plane++) {
        let cells = load(address, part, plane);
        textureStore(next, texel_at(address, part, plane), address.z, (cells ^ carry) & kept);
        carry &= cells;
    }
    return changed;
}
