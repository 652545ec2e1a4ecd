// Copies a band of the world out of its tiles into plain rows: 32 cells a word, the leftmost in the
// lowest bit, and one plane after the other. The rows start empty.

// A tile in the band, and where its first cell lies there. A torus may have one there several times.
struct Instance {
    slot: u32,
    x: i32,
    y: i32,
    unused: array<u32, 2>,
}

// In words and rows.
@group(2) @binding(0) var<storage, read> size: vec2<u32>;
@group(2) @binding(1) var<storage, read> instances: array<Instance>;
@group(2) @binding(2) var<storage, read_write> cells: array<atomic<u32>>;

// Moves each of the low 32 / WORDS bits to WORDS times its place.
fn spread(bits: Texel) -> Texel {
    if WORDS == 8u {
        return ((bits & vec4(0xfu)) * 0x00204081u) & vec4(0x01010101u);
    }
    let halves = ((bits & vec4(0xffu)) * 0x1001u) & vec4(0x000f000fu);
    let pairs = (halves * 0x41u) & vec4(0x03030303u);
    return (pairs * 0x9u) & vec4(0x11111111u);
}

fn put(word: i32, row: u32, bits: u32) {
    if bits != 0u && u32(word) < size.x {
        atomicOr(&cells[row * size.x + u32(word)], bits);
    }
}

@compute @workgroup_size(STACKS)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let item = item_of(group);
    if !is_in_batch(item) {
        return;
    }
    let tile = instances[item];
    let left = tile.x - i32(HALO);
    let shift = u32(left & 31);
    let top = address_of(tile.slot, lane * STACK);
    for (var i = 0u; i < STACK * PLANES; i++) {
        let plane = i / STACK;
        let y = u32(tile.y) + lane * STACK + i % STACK;
        if y >= size.y {
            continue;
        }
        var texels: array<Texel, PARTS>;
        @unroll for (var part = 0u; part < PARTS; part++) {
            texels[part] = load(top + vec3(0u, i % STACK, 0u), part, plane);
        }
        var carried = 0u;
        @unroll for (var word = 0u; word < WORDS; word++) {
            var bits = 0u;
            @unroll for (var part = 0u; part < PARTS; part++) {
                let placed = spread(texels[part] >> vec4(32u / WORDS * word)) << words_of(part);
                bits |= placed.x | placed.y | placed.z | placed.w;
            }
            put((left >> 5u) + i32(word), plane * size.y + y, carried | (bits << shift));
            carried = (bits >> 1u) >> (31u - shift);
        }
        put((left >> 5u) + i32(WORDS), plane * size.y + y, carried);
    }
}
