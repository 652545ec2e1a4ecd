// Takes the commonest objects of Life out of a band of the world and counts them, so that the CPU
// has only the rest to look at. A lane has a word: 32 cells of a row, the leftmost in the lowest bit.
//
// An object is taken only where the CPU would find it alone too: nothing else lives within two cells
// of it in either phase, and everything within 64 cells has period 1 or 2, so that nothing can
// reach it in the 60 generations that the CPU looks ahead.

struct Sifting {
    // Cells of the band, as left, top, right and bottom, the last two just outside. Objects are taken
    // in `open`, which keeps away from every edge, and counted if their first cell is in `core`.
    core: vec4<i32>,
    open: vec4<i32>,
    // In words and rows.
    size: vec2<i32>,
    unused: vec2<i32>,
}

// A window is 10x8 cells, three rows to a word. The first cell of an envelope is at ANCHOR in it.
const ANCHOR = vec2(4, 2);

struct Shape {
    // The cells of both phases, and all that lie within two cells of them.
    envelope: vec3<u32>,
    // The first live cell of this phase, from the anchor.
    first_x: i32,
    room: vec3<u32>,
    first_y: i32,
}

struct Tally {
    count: atomic<u32>,
    // The least index of a first cell, inverted, so that a cleared tally is an empty one.
    first: atomic<u32>,
}

struct Notes {
    tallies: array<Tally, SHAPES>,
    // For each block of 64x64 cells, whether it differs two generations later.
    is_restless: array<atomic<u32>>,
}

@group(0) @binding(0) var<storage, read> sifting: Sifting;
@group(0) @binding(1) var<storage, read> shapes: array<Shape, SHAPES>;
// A byte a cell, from `gather.wgsl`.
@group(0) @binding(2) var<storage, read> bins: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read_write> now: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> next: array<u32>;
@group(0) @binding(5) var<storage, read_write> envelope: array<u32>;
@group(0) @binding(6) var<storage, read_write> notes: Notes;

fn index_of(at: vec2<i32>) -> i32 {
    return at.y * sifting.size.x + at.x;
}

fn holds(area: vec4<i32>, cell: vec2<i32>) -> bool {
    return all(cell >= area.xy) && all(cell < area.zw);
}

fn block_of(at: vec2<i32>) -> i32 {
    return at.y / 64 * (sifting.size.x / 2) + at.x / 2;
}

@compute @workgroup_size(4, 16)
fn pack(@builtin(global_invocation_id) id: vec3<u32>) {
    let index = index_of(vec2<i32>(id.xy));
    var word = 0u;
    @unroll for (var part = 0u; part < 2u; part++) {
        // The product has the low bit of each byte in its top four.
        let nibbles = (bins[2 * index + i32(part)] * 0x10204080u) >> vec4(28u);
        word |= dot(nibbles, vec4(1u, 0x10u, 0x100u, 0x1000u)) << (16u * part);
    }
    atomicStore(&now[index], word);
}

// The next generation of the middle one of 3x3 words. Each vector is a column of them.
fn stepped(left: vec3<u32>, middle: vec3<u32>, right: vec3<u32>) -> u32 {
    let west = (middle << vec3(1u)) | (left >> vec3(31u));
    let east = (middle >> vec3(1u)) | (right << vec3(31u));
    let ones = west ^ middle ^ east;
    let twos = (west & middle) | ((west ^ middle) & east);
    // The sum of all nine must be 3, or 4 around a live cell.
    let odd = ones.x ^ ones.y ^ ones.z;
    let carry = (ones.x & ones.y) | ((ones.x ^ ones.y) & ones.z);
    let pairs = twos.x ^ twos.y ^ twos.z;
    let fours = (twos.x & twos.y) | ((twos.x ^ twos.y) & twos.z);
    let two = pairs ^ carry;
    let four = fours ^ (pairs & carry);
    return (odd & two & ~four) | (middle.y & ~odd & ~two & four);
}

// Words past an edge repeat those on it. The margin is wide enough for that to do no harm.
fn column_at(at: vec2<i32>) -> vec3<i32> {
    let rows = clamp(at.y + vec3(-1, 0, 1), vec3(0), vec3(sifting.size.y - 1));
    return rows * sifting.size.x + clamp(at.x, 0, sifting.size.x - 1);
}

fn column_now(at: vec2<i32>) -> vec3<u32> {
    let index = column_at(at);
    return vec3(atomicLoad(&now[index.x]), atomicLoad(&now[index.y]), atomicLoad(&now[index.z]));
}

fn column_next(at: vec2<i32>) -> vec3<u32> {
    let index = column_at(at);
    return vec3(next[index.x], next[index.y], next[index.z]);
}

@compute @workgroup_size(4, 16)
fn step_once(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = vec2<i32>(id.xy);
    next[index_of(at)] = stepped(column_now(at - vec2(1, 0)), column_now(at), column_now(at + vec2(1, 0)));
}

@compute @workgroup_size(4, 16)
fn step_again(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = vec2<i32>(id.xy);
    let first = atomicLoad(&now[index_of(at)]);
    let second = column_next(at);
    envelope[index_of(at)] = first | second.y;
    if stepped(column_next(at - vec2(1, 0)), second, column_next(at + vec2(1, 0))) != first {
        atomicStore(&notes.is_restless[block_of(at)], 1u);
    }
}

fn is_calm(at: vec2<i32>) -> bool {
    var restless = 0u;
    @unroll for (var i = 0u; i < 9u; i++) {
        let near = at + (vec2(i32(i % 3u), i32(i / 3u)) - 1) * vec2(2, 64);
        restless |= atomicLoad(&notes.is_restless[block_of(clamp(near, vec2(0), sifting.size - 1))]);
    }
    return restless == 0u;
}

fn window_at(corner: vec2<i32>) -> vec3<u32> {
    let shift = u32(corner.x & 31);
    var window = vec3(0u);
    @unroll for (var row = 0u; row < 8u; row++) {
        let index = index_of(vec2(corner.x >> 5u, corner.y + i32(row)));
        let cells = (envelope[index] >> shift) | ((envelope[index + 1] << 1u) << (31u - shift));
        window[row / 3u] |= (cells & 0x3ffu) << (row % 3u * 10u);
    }
    return window;
}

fn erase(corner: vec2<i32>, window: vec3<u32>) {
    let shift = u32(corner.x & 31);
    @unroll for (var line = 0u; line < 4u; line++) {
        const row = line + u32(ANCHOR.y);
        let index = index_of(vec2(corner.x >> 5u, corner.y + i32(row)));
        let cells = (window[row / 3u] >> (row % 3u * 10u)) & 0x3ffu;
        atomicAnd(&now[index], ~(cells << shift));
        atomicAnd(&now[index + 1], ~((cells >> 1u) >> (31u - shift)));
    }
}

fn lives(cell: vec2<i32>) -> bool {
    return ((atomicLoad(&now[index_of(vec2(cell.x >> 5u, cell.y))]) >> u32(cell.x & 31)) & 1u) != 0u;
}

fn take_object(anchor: vec2<i32>) {
    let window = window_at(anchor - ANCHOR);
    for (var kind = 0u; kind < SHAPES; kind++) {
        let shape = shapes[kind];
        let first = anchor + vec2(shape.first_x, shape.first_y);
        if all((window & shape.room) == shape.envelope) && lives(first) {
            erase(anchor - ANCHOR, shape.envelope);
            if holds(sifting.core, first) {
                atomicAdd(&notes.tallies[kind].count, 1u);
                atomicMax(&notes.tallies[kind].first, ~u32(first.y * 32 * sifting.size.x + first.x));
            }
            return;
        }
    }
}

@compute @workgroup_size(4, 16)
fn sift(@builtin(global_invocation_id) id: vec3<u32>) {
    let at = vec2<i32>(id.xy);
    let cells = envelope[index_of(at)];
    if cells == 0u || at.y == 0 || !is_calm(at) {
        return;
    }
    // A cell that touches an earlier one is not the first of anything.
    let above = envelope[index_of(at - vec2(0, 1))];
    var anchors = cells & ~((cells << 1u) | (above << 1u) | above | (above >> 1u));
    for (; anchors != 0u; anchors &= anchors - 1u) {
        let anchor = vec2(32 * at.x + i32(firstTrailingBit(anchors)), at.y);
        if holds(sifting.open, anchor) {
            take_object(anchor);
        }
    }
}
