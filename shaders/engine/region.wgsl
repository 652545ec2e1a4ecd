// Clears, fills or moves a rectangle of cells. `crates/engine/src/gpu/region.rs` has cut the edit into
// pieces that each lie in one tile, and take their cells from one tile.

struct Piece {
    // In the tile that it changes.
    left: u32,
    right: u32,
    top: u32,
    bottom: u32,
    // Where in its source the tile's column 0 and row 0 lie, and the next column and the next row.
    origin: vec2<i32>,
    across: vec2<i32>,
    down: vec2<i32>,
    // A slot, or one of the two below.
    source: u32,
    unused: u32,
}

const NOTHING = 0xffffffffu;
const SOUP = 0xfffffffeu;

@group(2) @binding(1) var next: texture_storage_2d_array<rgba32uint, write>;
@group(2) @binding(2) var<storage, read> pieces: array<Piece>;
// Each item's first piece, and one more entry for the end.
@group(2) @binding(3) var<storage, read> starts: array<u32>;

// The cells that come to one part of a row. Those outside the piece may be anything.
fn moved_cells(piece: Piece, row: u32, part: u32) -> States {
    var states: States;
    let start = piece.origin + i32(row) * piece.down;
    for (var bit = (piece.left + HALO) / WORDS; bit * WORDS < piece.right + HALO; bit++) {
        let columns = vec4<i32>(columns_at_bit(bit, part));
        let positions = min(vec4<u32>(start.x + columns * piece.across.x), vec4(TILE_WIDTH)) + HALO;
        let rows = vec4<u32>(start.y + columns * piece.across.y);
        let words = positions % WORDS;
        @unroll for (var plane = 0u; plane < PLANES; plane++) {
            states[plane] |= ((words_at(piece.source, rows, words, plane) >> (positions / WORDS)) & vec4(1u)) << vec4(bit);
        }
    }
    return states;
}

fn words_at(slot: u32, rows: vec4<u32>, words: vec4<u32>, plane: u32) -> Texel {
    var found: Texel;
    @unroll for (var i = 0u; i < 4u; i++) {
        found[i] = load(address_of(slot, rows[i]), words[i] / 4u, plane)[words[i] % 4u];
    }
    return found;
}

// A lane makes one part of one stack.
@compute @workgroup_size(STACKS * PARTS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let item = item_of(group);
    if !is_in_batch(item) {
        return;
    }
    let part = lane / STACKS;
    let first = lane % STACKS * STACK;
    for (var row = first; row < first + STACK; row++) {
        let address = address_of(slot_of(item), row);
        var states = load_states(address, part);
        for (var index = starts[item]; index < starts[item + 1u]; index++) {
            let piece = pieces[index];
            if row < piece.top || row >= piece.bottom {
                continue;
            }
            var replaced = between(piece.left, piece.right, part);
            var arrived = States();
            if piece.source == SOUP {
                arrived = soup_cells(piece.origin.x, piece.origin.y + i32(row), part);
            } else if piece.source != NOTHING {
                arrived = moved_cells(piece, row, part);
                replaced &= occupied_in(arrived);
            }
            @unroll for (var plane = 0u; plane < PLANES; plane++) {
                states[plane] = (states[plane] & ~replaced) | (arrived[plane] & replaced);
            }
        }
        @unroll for (var plane = 0u; plane < PLANES; plane++) {
            textureStore(next, texel_at(address, part, plane), address.z, states[plane]);
        }
    }
}
