// Population, bounds and digest in 64 bits, which WGSL lacks: a Wide is (low, high).
// `count` adds strips to partial results, and `total` merges those into one entry of the log.

alias Wide = vec2<u32>;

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

@group(1) @binding(0) var<storage, read_write> partials: array<Tally>;
@group(1) @binding(1) var<storage, read_write> log: array<Tally>;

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

// The sum of `cell_hash` in `src/life/census.rs` over one row.
fn row_digest(row: Row, cells: Texel, x: Wide, y: Wide) -> Wide {
    var sum = Wide();
    let row_hash = scramble(vec4(y.x ^ PHI));
    for (var bits = cells.x | cells.y | cells.z | cells.w; bits != 0u; bits &= bits - 1u) {
        let bit = firstTrailingBit(bits);
        let states = states_at_bit(row, bit);
        let low = x.x + columns_at_bit(bit);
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
fn row_fingerprint(row: Row, x: Wide, y: Wide) -> Wide {
    var hash = scramble(vec4(x.x * PHI + y.x * ROOT_2) + vec4(0u, 1u, 2u, 3u));
    for (var plane = 0u; plane < PLANES; plane++) {
        hash = scramble(hash ^ row[plane]);
    }
    return hash.xy + hash.zw;
}

@compute @workgroup_size(64)
fn count(@builtin(global_invocation_id) id: vec3<u32>) {
    let index = batch * BATCH + id.x;
    let strip = strip_of(index % atlas.slots, index / atlas.slots, STRIP_HEIGHT);
    let tile = tiles[strip.slot];
    var population = 0u;
    var in_higher_states = 0u;
    var digest = Wide();
    var columns = Texel();
    var top = TILE_HEIGHT;
    var bottom = 0u;
    for (var y = strip.first; y < strip.end; y += 1u) {
        let row = row_at(rows_below(place_of(strip.slot), y));
        let cells = occupied_in(row);
        if is_empty(cells) {
            continue;
        }
        population += count_cells(cells);
        in_higher_states += count_cells(higher_states_in(row));
        columns |= cells;
        top = min(top, y);
        bottom = y;
        if TRUE_DIGEST {
            digest = add(digest, row_digest(row, cells, offset(tile.x, 0u), offset(tile.y, y)));
        } else {
            digest += row_fingerprint(row, offset(tile.x, 0u), offset(tile.y, y));
        }
    }
    if population > 0u {
        let extent = extent_of(columns);
        partials[id.x] = merged(partials[id.x], Tally(
            Wide(population, 0u),
            Wide(population - in_higher_states, 0u),
            digest,
            offset(tile.x, extent.x),
            offset(tile.y, top),
            offset(tile.x, extent.y),
            offset(tile.y, bottom),
        ));
    }
}

const THREADS = 32u;
var<workgroup> subtotals: array<Tally, THREADS>;

@compute @workgroup_size(THREADS)
fn total(@builtin(local_invocation_index) thread: u32) {
    var tally = Tally();
    for (var index = thread; index < min(BATCH, atlas.slots * (TILE_HEIGHT / STRIP_HEIGHT)); index += THREADS) {
        tally = merged(tally, partials[index]);
        partials[index] = Tally();
    }
    subtotals[thread] = tally;
    workgroupBarrier();
    if thread == 0u {
        for (var other = 1u; other < THREADS; other += 1u) {
            tally = merged(tally, subtotals[other]);
        }
        log[batch] = tally;
    }
}
