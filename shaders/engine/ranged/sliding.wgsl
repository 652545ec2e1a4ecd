// One generation of Larger than Life, for ranges up to HALO, in bit-sliced arithmetic.
//
// A workgroup puts the live cells of a tile and its halo into workgroup memory. Each lane then
// takes ROWS rows, or one half of each. It sums the neighbours of its first row in full, and slides
// those sums down. `first_sums`, `next_sums` and `apply_rule` are generated for the rule.

const LANES = 64u;
const BLOCK_HEIGHT = TILE_HEIGHT + 2u * HALO;

// Where a lane is: at row `ROWS * band + row` of the tile, in OWN_PARTS from `part` on.
struct Cursor {
    band: u32,
    row: u32,
    part: u32,
}

var<workgroup> block: array<Texel, PARTS * BLOCK_HEIGHT>;
var<workgroup> changes: atomic<u32>;

// The rows that the lanes read at one time lie side by side, so that they fall into different banks.
fn place_in_block(row: u32, part: u32) -> u32 {
    return part * BLOCK_HEIGHT + row % ROWS * (BLOCK_HEIGHT / ROWS) + row / ROWS;
}

// The eight words from the lane's first on. For the second half of a row, the last four are the
// first half of the next bit.
fn words_at(at: Cursor, down: i32) -> Words {
    let place = at.band + place_in_block(at.row + u32(i32(HALO) + down), 0u);
    return Words(block[place + at.part * BLOCK_HEIGHT], block[place + (1u - at.part) * BLOCK_HEIGHT] >> Texel(at.part));
}

fn copy_to_block(tile: Tile, addresses: Addresses, first: u32, row: u32) {
    var alive = load_with_halo(tile, addresses, row, 0u);
    for (var plane = 1u; plane < PLANES; plane++) {
        let older = load_with_halo(tile, addresses, row, plane);
        alive = Words(alive[0] & ~older[0], alive[1] & ~older[1]);
    }
    @unroll for (var part = 0u; part < PARTS; part++) {
        block[place_in_block(first + row, part)] = alive[part];
    }
}

// Each lane loads a stack, in ROW_GROUPS, and then single rows. With many planes there are no
// groups, as a stack would not fit in the registers.
fn load_block(slot: u32, tile: Tile, lane: u32) {
    @unroll for (var group = 0u; group < ROW_GROUPS; group++) {
        let first = STACK * lane + group * ROWS_ALIKE;
        let addresses = addresses_of_row(slot, tile, i32(first) - i32(HALO));
        @unroll for (var row = 0u; row < ROWS_ALIKE; row++) {
            copy_to_block(tile, addresses, first, row);
        }
    }
    for (var row = LANES * ROW_GROUPS * ROWS_ALIKE + lane; row < BLOCK_HEIGHT; row += LANES) {
        copy_to_block(tile, addresses_of_row(slot, tile, i32(row) - i32(HALO)), row, 0u);
    }
}

// Gives the low bits of a status.
fn step_rows(tile: Tile, lane: u32) -> u32 {
    const BANDS = TILE_HEIGHT / ROWS;
    var at = Cursor(lane % BANDS, 0u, select(lane / BANDS, 0u, OWN_PARTS == PARTS));
    let first = at.band * ROWS;
    var changed: Words;
    var seen = 0u;
    var sums = first_sums(at);
    loop {
        if is_in_tile(tile, i32(first + at.row)) {
            let address = address_in(tile.corner, tile.layer, first + at.row);
            let alive = words_at(at, 0);
            let lives = apply_rule(sums, alive);
            @unroll for (var own = 0u; own < OWN_PARTS; own++) {
                var odd = alive[own];
                if PLANES > 1u {
                    odd = load(address, at.part + own, 0u);
                }
                changed[own] |= store_next(tile, address, at.part + own, odd, lives[own]);
                let kept = alive[own] & kept_columns(tile, at.part + own);
                seen |= kept.x | kept.y | kept.z | kept.w;
            }
        }
        if at.row == ROWS - 1u {
            break;
        }
        sums = next_sums(at, sums);
        at.row++;
    }

    var across = 0u;
    @unroll for (var own = 0u; own < OWN_PARTS; own++) {
        across |= changes_across(tile, changed[own], at.part + own);
    }
    return status_of_rows(tile, i32(first), across, seen);
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let item = item_of(group);
    if !is_in_batch(item) {
        return;
    }
    let slot = slot_of(item);
    if !is_awake(slot) {
        if lane == 0u {
            next_statuses[slot] = status_after_sleep(statuses[slot]);
        }
        return;
    }

    let tile = tiles[slot];
    if lane == 0u {
        atomicStore(&changes, 0u);
    }
    load_block(slot, tile, lane);
    workgroupBarrier();
    atomicOr(&changes, step_rows(tile, lane));
    workgroupBarrier();
    if lane == 0u {
        next_statuses[slot] = status_after(statuses[slot], atomicLoad(&changes));
    }
}
