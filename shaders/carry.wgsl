// Carries the memory over to a map that has moved, or whose blocks have another size. A texel that
// has just come into view takes its age from the overview, so the old view leaves no outline.

// Texel t of the new map is texel t * scale + offset of another.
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

fn place_in(overlap: Overlap, texel: vec2<f32>, jitter: vec2<f32>) -> vec2<f32> {
    let at = texel * overlap.scale + overlap.offset + jitter;
    return at - overlap.period * floor(at / overlap.period);
}

fn recall(memory: texture_2d<u32>, overlap: Overlap, at: vec2<f32>) -> u32 {
    let inside = all(at < overlap.size);
    return select(u32(OLDEST) << 19u, textureLoad(memory, vec2<u32>(select(vec2(0.0), at, inside)), 0).x, inside);
}

@fragment
fn carry(@builtin(position) pixel: vec4<f32>) -> @location(0) u32 {
    // The jitter blurs large texels into one another.
    let jitter = 1.4 * vec2(noise_at(pixel.xy), noise_at(3.1 * pixel.yx));
    let from_afar = unpacked(recall(overview, overlaps.overview, place_in(overlaps.overview, pixel.xy, jitter)));
    var memory = unpacked(recall(old, overlaps.old, place_in(overlaps.old, pixel.xy, jitter * f32(overlaps.old.scale < 1.0))));
    var warmth = 0.0;
    // A larger block gets the mean warmth of those that it covers.
    @unroll for (var i = 0u; i < 4u; i++) {
        let part = pixel.xy + 0.5 * vec2(f32(i % 2u), f32(i / 2u)) - 0.25;
        let age = unpacked(recall(old, overlaps.old, place_in(overlaps.old, part, vec2(0.0)))).age;
        warmth += 0.25 * exp(-age / WARMTH_GENERATIONS);
    }
    memory.age = select(memory.age, age_of(warmth), overlaps.old.scale > 1.0);
    let is_new = memory.phases.x == NEW;
    memory.age = select(memory.age, from_afar.age, is_new);
    memory.phases = select(vec2(UNKNOWN), memory.phases, is_new | (overlaps.old.scale == 1.0));
    return packed(memory, 0.5);
}
