// Population, bounds and digest in 64 bits, which WGSL lacks: a Wide is (low, high).
// `count` counts each tile that has changed since the last census. `total` merges the counts of
// all tiles into a few tallies, which the CPU adds up.

alias Wide = vec2<u32>;

struct TileCount {
    digest: Wide,
    population: u32,
    in_higher_states: u32,
    // The leftmost column and the top row; the rightmost and the bottom one.
    first: vec2<u32>,
    last: vec2<u32>,
}

// All zero when empty.
struct Tally {
    population: Wide,
    in_state_one: Wide,
    digest: Wide,
    left: Wide,
    top: Wide,
    right: Wide,
    bottom: Wide,
}

@group(2) @binding(0) var<storage, read_write> counts: array<TileCount>;
@group(2) @binding(1) var<storage, read_write> tallies: array<Tally>;

fn add(a: Wide, b: Wide) -> Wide {
    let low = a.x + b.x;
    return Wide(low, a.y + b.y + u32(low < a.x));
}

fn offset(base: array<u32, 2>, by: u32) -> Wide {
    return add(Wide(base[0], base[1]), Wide(by, 0u));
}

fn less(a: Wide, b: Wide) -> bool {
    return select(i32(a.y) < i32(b.y), a.x < b.x, a.y == b.y);
}

fn merged(a: Tally, b: Tally) -> Tally {
    if all(a.population == Wide()) {
        return b;
    }
    if all(b.population == Wide()) {
        return a;
    }
    return Tally(
        add(a.population, b.population),
        add(a.in_state_one, b.in_state_one),
        add(a.digest, b.digest),
        select(b.left, a.left, less(a.left, b.left)),
        select(b.top, a.top, less(a.top, b.top)),
        select(a.right, b.right, less(a.right, b.right)),
        select(a.bottom, b.bottom, less(a.bottom, b.bottom)),
    );
}

// The sum of `cell_hash` in `crates/life/src/census.rs` over one part of a row.
fn digest_of(cells: States, part: u32, x: Wide, y: Wide) -> Wide {
    var sum = Wide();
    let occupied = occupied_in(cells);
    let row_hash = scramble(vec4(y.x ^ PHI));
    for (var bits = occupied.x | occupied.y | occupied.z | occupied.w; bits != 0u; bits &= bits - 1u) {
        let bit = firstTrailingBit(bits);
        let states = states_at_bit(cells, bit);
        let low = x.x + columns_at_bit(bit, part);
        let high = x.y + vec4<u32>(low < vec4(x.x));
        let a = low + row_hash;
        let b = y.x + scramble(a ^ (high * ROOT_2 + y.y * ROOT_3 + states * PHI));
        let dead = states == vec4(0u);
        let lows = select(a + scramble(b ^ vec4(ROOT_2)), vec4(0u), dead);
        let highs = select(b, vec4(0u), dead);
        sum = add(sum, add(add(Wide(lows.x, highs.x), Wide(lows.y, highs.y)), add(Wide(lows.z, highs.z), Wide(lows.w, highs.w))));
    }
    return sum;
}

// Far cheaper than the digest, and as good at telling two generations of one engine apart.
fn fingerprint_of(cells: States, part: u32, x: Wide, y: Wide) -> Wide {
    var hash = scramble(x.x * PHI + y.x * ROOT_2 + words_of(part));
    @unroll for (var plane = 0u; plane < PLANES; plane++) {
        hash = scramble(hash ^ cells[plane]);
    }
    return hash.xy + hash.zw;
}

const COUNTING_LANES = STACKS * PARTS;
var<workgroup> lane_counts: array<TileCount, COUNTING_LANES>;

const NOTHING = TileCount(Wide(), 0u, 0u, vec2(0xffffffffu), vec2(0u));

fn sum_of(a: TileCount, b: TileCount) -> TileCount {
    return TileCount(
        add(a.digest, b.digest),
        a.population + b.population,
        a.in_higher_states + b.in_higher_states,
        min(a.first, b.first),
        max(a.last, b.last),
    );
}

// A lane counts one part of one stack.
@compute @workgroup_size(COUNTING_LANES)
fn count(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let slot = item_of(group);
    if !is_in_batch(slot) || statuses[slot] / ONE_QUIET_PASS > batch.steps {
        return;
    }
    let tile = tiles[slot];
    let part = lane / STACKS;
    let first = lane % STACKS * STACK;
    var found = NOTHING;
    var columns = Texel();
    for (var row = max(first, tile.top); row < min(first + STACK, tile.bottom); row++) {
        let cells = load_states(address_of(slot, row), part);
        let occupied = occupied_in(cells);
        if is_empty(occupied) {
            continue;
        }
        found.population += count_cells(occupied);
        found.in_higher_states += count_cells(higher_states_in(cells));
        columns |= occupied;
        found.first.y = min(found.first.y, row);
        found.last.y = row;
        if TRUE_DIGEST {
            found.digest = add(found.digest, digest_of(cells, part, offset(tile.x, 0u), offset(tile.y, row)));
        } else {
            found.digest = add(found.digest, fingerprint_of(cells, part, offset(tile.x, 0u), offset(tile.y, row)));
        }
    }
    if found.population > 0u {
        let extent = extent_of(columns, part);
        found.first.x = extent.x;
        found.last.x = extent.y;
    }
    lane_counts[lane] = found;
    workgroupBarrier();
    if lane == 0u {
        for (var other = 1u; other < COUNTING_LANES; other++) {
            found = sum_of(found, lane_counts[other]);
        }
        counts[slot] = found;
    }
}

const TOTALLING_LANES = 32u;
var<workgroup> lane_tallies: array<Tally, TOTALLING_LANES>;

// `batch.steps` is the number of slots here, and each workgroup writes one tally.
@compute @workgroup_size(TOTALLING_LANES)
fn total(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let item = item_of(group);
    if !is_in_batch(item) {
        return;
    }
    var tally = Tally();
    for (var slot = 1u + item * TOTALLING_LANES + lane; slot < batch.steps; slot += batch.count * TOTALLING_LANES) {
        let found = counts[slot];
        let x = tiles[slot].x;
        let y = tiles[slot].y;
        if found.population > 0u && tiles[slot].bottom > 0u {
            tally = merged(tally, Tally(
                Wide(found.population, 0u),
                Wide(found.population - found.in_higher_states, 0u),
                found.digest,
                offset(x, found.first.x),
                offset(y, found.first.y),
                offset(x, found.last.x),
                offset(y, found.last.y),
            ));
        }
    }
    lane_tallies[lane] = tally;
    workgroupBarrier();
    if lane == 0u {
        for (var other = 1u; other < TOTALLING_LANES; other++) {
            tally = merged(tally, lane_tallies[other]);
        }
        tallies[item] = tally;
    }
}
