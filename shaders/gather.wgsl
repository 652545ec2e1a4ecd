// The first step of drawing: counts the cells under each texel of the map, a picture of the
// visible world whose texels are square blocks of cells. It starts from the tiles, not from the
// texels, so empty space costs nothing and no texel has to find its tile.

// A tile in view. A torus may show one several times.
struct Instance {
    slot: u32,
    // The block under the tile's first cell, and how many columns and rows of the tile lie in it.
    block_x: i32,
    block_y: i32,
    first_width: u32,
    first_height: u32,
}

struct Gathering {
    size: vec2<u32>,
    // The base-2 logarithm of a block's side, capped far above a tile's.
    level: u32,
    unused: u32,
}

struct Bin {
    cells: atomic<u32>,
    // Changes when the cells do.
    signature: atomic<u32>,
    // The cells above state 1; or if a block is one cell, its state less one.
    higher: atomic<u32>,
}

@group(2) @binding(0) var<uniform> gathering: Gathering;
@group(2) @binding(1) var<storage, read> instances: array<Instance>;
@group(2) @binding(2) var<storage, read_write> bins: array<Bin>;

// One strip more than the tile needs, since strips start at a block's border, not the tile's.
const STRIP_HEIGHT = 8u;
const STRIPS = TILE_HEIGHT / STRIP_HEIGHT + 1u;

// A lane takes one part of a strip, ROWS rows at a time. No such group straddles two blocks.
@compute @workgroup_size(STRIPS * PARTS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let item = item_of(group);
    if !is_in_batch(item) {
        return;
    }
    let seen = instances[item];
    // llvmpipe also runs the loops of lanes past the workgroup, and they would not end for a part
    // that does not exist.
    let part = lane / STRIPS % PARTS;
    let side = 1u << gathering.level;
    let start = i32(lane % STRIPS * STRIP_HEIGHT) - i32((0u - seen.first_height) % ROWS);

    for (var y = start; y < min(start + i32(STRIP_HEIGHT), i32(TILE_HEIGHT)); y += i32(ROWS)) {
        let block_y = seen.block_y + ((y + i32(side - seen.first_height)) >> gathering.level);
        if u32(block_y) >= gathering.size.y {
            continue;
        }
        var rows: array<States, ROWS>;
        var any = Texel();
        var parity = Texel();
        @unroll for (var row = 0u; row < ROWS; row++) {
            let at = u32(y + i32(row));
            rows[row] = masked(load_states(address_of(seen.slot, at), part), select(Texel(), ~Texel(), at < TILE_HEIGHT));
            any |= occupied_in(rows[row]);
            parity ^= occupied_in(rows[row]);
        }

        // Visits only the blocks that have cells.
        while !is_empty(any) {
            let index = (extent_of(any, part).x + side - seen.first_width) >> gathering.level;
            let mask = any & left_of(min(seen.first_width + index * side, TILE_WIDTH), part);
            any &= ~mask;
            let block_x = u32(seen.block_x + i32(index));
            if block_x >= gathering.size.x {
                continue;
            }
            var cells = 0u;
            var weighted = 0u;
            var higher = 0u;
            @unroll for (var row = 0u; row < ROWS; row++) {
                cells += count_cells(occupied_in(rows[row]) & mask);
                weighted += cells;
                higher += count_cells(higher_states_in(rows[row]) & mask);
            }
            if ROWS == 1u {
                let states = states_at_bit(masked(rows[0], mask), firstTrailingBit(mask.x | mask.y | mask.z | mask.w));
                higher = states.x + states.y + states.z + states.w - 1u;
            }
            let bin = u32(block_y) * gathering.size.x + block_x;
            let columns = dot(parity & mask, vec4(PHI, ROOT_2, ROOT_3, 1u));
            atomicAdd(&bins[bin].cells, cells);
            if ROWS > 1u {
                atomicAdd(&bins[bin].signature, scramble(vec4(columns + ((weighted * PARTS + part) * 1024u + u32(y)) * PHI)).x);
            }
            if PLANES > 1u {
                atomicAdd(&bins[bin].higher, higher);
            }
        }
    }
}

fn masked(states: States, mask: Texel) -> States {
    var kept = states;
    @unroll for (var plane = 0u; plane < PLANES; plane++) {
        kept[plane] &= mask;
    }
    return kept;
}
