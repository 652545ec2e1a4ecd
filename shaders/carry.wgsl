// Carries the memory over to a map that has moved, or whose blocks have another size. A texel that
// has just come into view takes its age from the overview, so the old view leaves no outline.

// Texel t of the new map is texel t * scale + offset of another. If there is none, its size and
// scale are 0.
struct Overlap {
    size: vec2<f32>,
    offset: vec2<f32>,
    // The size of a torus in those texels.
    period: vec2<f32>,
    scale: f32,
    unused: f32,
}

struct Overlaps {
    old: Overlap,
    overview: Overlap,
}

@group(0) @binding(0) var<uniform> overlaps: Overlaps;
@group(0) @binding(1) var old: texture_2d<u32>;
@group(0) @binding(2) var overview: texture_2d<u32>;

// The old map's warmth gives way to the overview's over this many of its texels, past its edge.
const FEATHER = 70.0;

fn place_in(overlap: Overlap, texel: vec2<f32>) -> vec2<f32> {
    return texel * overlap.scale + overlap.offset;
}

// The nearest texel that there is.
fn recall(memory: texture_2d<u32>, overlap: Overlap, at: vec2<f32>) -> Memory {
    return unpacked(textureLoad(memory, vec2<u32>(max(min(at, overlap.size - 1.0), vec2(0.0))), 0).x);
}

fn warmth_in(memory: Memory) -> f32 {
    return exp(-memory.age / WARMTH_GENERATIONS);
}

// From -0.5 to 0.5 each way, with no pattern.
fn jitter_at(pixel: vec2<f32>) -> vec2<f32> {
    let random = scramble(scramble(vec4(u32(pixel.x) + (u32(pixel.y) << 16u)))).x;
    return unpack2x16unorm(random) - 0.5;
}

@fragment
fn carry(@builtin(position) pixel: vec4<f32>) -> @location(0) u32 {
    // Jitter blurs large texels into one another.
    let jitter = 1.5 * jitter_at(pixel.xy);
    var afar = place_in(overlaps.overview, pixel.xy) + jitter;
    afar -= overlaps.overview.period * floor(afar / overlaps.overview.period);
    // A mean over a large block is warmer than most of what is in it.
    let from_afar = mix(0.35, 1.0, saturate(overlaps.overview.scale)) * warmth_in(recall(overview, overlaps.overview, afar));

    let scale = overlaps.old.scale;
    let at = place_in(overlaps.old, pixel.xy);
    let beyond = length(at - clamp(at, vec2(0.0), overlaps.old.size));
    let source = at + jitter * (f32(scale < 1.0) + beyond);
    var memory = recall(old, overlaps.old, source);
    var warmth = 0.0;
    // A larger block gets the mean of those that it covers, and a smaller one a blend of the nearest.
    let middle = at + jitter * beyond;
    let blend = select(vec2(0.5), fract(middle - 0.5), scale < 1.0);
    let spread = select(select(0.0, 0.5 * scale, scale > 1.0), 1.0, scale < 1.0);
    @unroll for (var i = 0u; i < 4u; i++) {
        let corner = vec2(f32(i % 2u), f32(i / 2u));
        let weights = mix(1.0 - blend, blend, corner);
        warmth += weights.x * weights.y * warmth_in(recall(old, overlaps.old, middle + spread * (corner - 0.5)));
    }

    let is_new = (beyond > 0.0) | (scale == 0.0);
    let share = select(saturate(beyond / FEATHER), 1.0, scale == 0.0);
    memory.age = age_of(mix(warmth, select(0.0, from_afar, all(afar < overlaps.overview.size)), share));
    // A cell is fully hot when it changes, but a block only if all its cells do.
    let was_cell = (memory.phases.x != UNKNOWN) & (scale > 1.0);
    memory.heat *= select(select(1.0, 0.5, was_cell), 0.0, is_new);
    memory.phases = select(select(vec2(UNKNOWN), memory.phases, scale == 1.0), vec2(NEW), is_new);
    return packed(memory, 0.5);
}
