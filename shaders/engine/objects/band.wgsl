// What the passes of the sieve share. They take Life's commonest objects out of a band and count
// them, so that the CPU has only the rest to look at. A lane has a block of 32x32 cells, which is one
// word wide. The blocks on the band's border are only ever looked at from their neighbours.

struct Band {
    // Cells, as left, top, right and bottom, the last two just outside. Objects are taken in `open`,
    // which keeps away from dead edges, and counted if their first cell is in `core`.
    core: vec4<i32>,
    open: vec4<i32>,
    // In blocks.
    size: vec2<i32>,
    unused: vec2<i32>,
}

struct Tally {
    count: atomic<u32>,
    // The least index of a first cell, inverted, so that a cleared tally is an empty one.
    first: atomic<u32>,
}

// What is read back.
struct Findings {
    tallies: array<Tally, SHAPES>,
    // Of the words that still have cells. There may be more than `words` has room for.
    count: atomic<u32>,
    // Each after its index.
    words: array<vec2<u32>>,
}

// A block is near one that differs two generations later.
const STIRRED = 1u;
// It is within an object's size of one that differs six generations later, as well.
const EXPOSED = 2u;

@group(0) @binding(0) var<storage, read> band: Band;
// The cells that live in this generation or the next.
@group(0) @binding(1) var<storage, read_write> envelope: array<u32>;
@group(0) @binding(2) var<storage, read_write> marks: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read_write> findings: Findings;

fn is_inside(block: vec2<i32>) -> bool {
    return all(block > vec2(0)) && all(block < band.size - 1);
}

fn mark_of(block: vec2<i32>) -> u32 {
    return atomicLoad(&marks[block.y * band.size.x + block.x]);
}
