// What every step kernel does with its tile: read rows with their halo, keep to the grid, and say
// where something changed.

@group(2) @binding(0) var next: texture_storage_2d_array<rgba32uint, write>;
@group(2) @binding(1) var<storage, read_write> next_statuses: array<u32>;

// The addresses of a row in the tile to the west, in the middle and to the east.
alias Addresses = array<vec3<u32>, 3>;

// `y` may be in the halo.
fn addresses_of_row(slot: u32, tile: Tile, y: i32) -> Addresses {
    let above = y < i32(tile.top);
    let below = y >= i32(tile.bottom);
    let leftmost = select(select(3u, 6u, below), 0u, above);
    let source = u32(y) + select(select(0u, 0u - tile.south_gap, below), tile.north_gap, above);
    var addresses: Addresses;
    @unroll for (var side = 0u; side < 3u; side++) {
        addresses[side] = address_of(tiles[slot].around[leftmost + side], source);
    }
    return addresses;
}

fn load_words(address: vec3<u32>, plane: u32) -> Words {
    var words: Words;
    @unroll for (var part = 0u; part < PARTS; part++) {
        words[part] = load(address, part, plane);
    }
    return words;
}

// The row that is `row` further down in the same stack, with the halo at both ends.
fn load_with_halo(tile: Tile, addresses: Addresses, row: u32, plane: u32) -> Words {
    let down = vec3(0u, row, 0u);
    let from_west = moved_west(load_words(addresses[0] + down, plane), tile.west_gap);
    let from_east = moved_east(load_words(addresses[2] + down, plane), tile.east_gap);
    var words: Words;
    @unroll for (var part = 0u; part < PARTS; part++) {
        words[part] = from_west[part] | load(addresses[1] + down, part, plane) | from_east[part];
    }
    return words;
}

// Ones left of a column of the tile's borders. With whole words, one mask does for all of them.
fn left_of_border(column: u32, part: u32) -> Texel {
    return select(Texel((1u << ((column + HALO) / WORDS)) - 1u), left_of(column, part), RAGGED);
}

// The columns of the tile that are in the grid.
fn kept_columns(tile: Tile, part: u32) -> Texel {
    return left_of_border(tile.right, part) & ~left_of_border(tile.left, part);
}

fn is_in_tile(tile: Tile, y: i32) -> bool {
    return u32(y) - tile.top < tile.bottom - tile.top;
}

// Who sees these changes: a bit each for the tile to the west, this one, and the one to the east.
fn changes_across(tile: Tile, changed: Texel, part: u32) -> u32 {
    let inside = changed & kept_columns(tile, part);
    let near_west = left_of_border(min(tile.left + HALO, tile.right), part);
    let near_east = ~left_of_border(max(tile.right, HALO) - HALO, part);
    return select(1u, 0u, is_empty(inside & near_west)) | select(2u, 0u, is_empty(inside)) | select(4u, 0u, is_empty(inside & near_east));
}

// The low bits of a status, for the ROWS rows from `first` on. `seen` is not 0 if they had cells.
fn status_of_rows(tile: Tile, first: i32, across: u32, seen: u32) -> u32 {
    let near_top = first < i32(tile.top + HALO);
    let near_bottom = first + i32(ROWS + HALO) > i32(tile.bottom);
    return select(0u, across, near_top) | (across << 3u) | select(0u, across << 6u, near_bottom)
        | select(OCCUPIED, 0u, (across | seen) == 0u);
}
