// How long ago the weather's soup fell on a texel of the map, from the chart that `fall.wgsl` reads.
//
// Under Life a front burns, and then cools. Under a rule that boils for ever or sets at once, the
// cells alone would not show it from afar.

@group(0) @binding(4) var<storage, read> corners: array<u32>;

// From 0 for soup that has just fallen to 1 for a place where it is about to.
fn season_at(texel: vec2<u32>) -> f32 {
    let place = (vec2<f32>(texel) + 0.5) * frame.chart_scale + frame.chart_offset;
    let at = clamp(place - frame.chart_size * floor(place / frame.chart_size), vec2(0.0), frame.chart_size - 0.001);
    let first = u32(at.y) * frame.chart_row + u32(at.x);
    let below = first + frame.chart_row;
    let around = vec4(corners[first], corners[first + 1u], corners[below], corners[below + 1u]);
    // Times wrap around, so they are blended as differences.
    let later = vec4<f32>(vec4<i32>((around - around.x) << vec4(16u)) >> vec4(16u));
    let rows = mix(later.xz, later.yw, fract(at.x));
    return fract(frame.season - (f32(around.x & 0xffffu) + mix(rows.x, rows.y, fract(at.y))) / 65536.0);
}

// 1 at a front, falling to 0 behind it. The drops scatter, so its edge is soft.
fn freshness_at(texel: vec2<u32>) -> f32 {
    let season = fract(season_at(texel) + 0.008);
    return smoothstep(0.0, 0.016, season) * exp(-4.0 * season);
}

// The memory that a block is coloured by. Only cells are lit, so empty ground stays dark.
fn weathered(memory: Memory, freshness: f32, crowding: f32) -> Memory {
    let front = pow(freshness + 1e-6, 5.0) * saturate(5.0 * memory.shown);
    // Where soup soon dies out, what it has warmed glows on behind the front.
    let afterglow = (1.0 - crowding) * pow(freshness + 1e-6, 1.5) * saturate((OLDEST - memory.age) / 2500.0);
    let heat = max(memory.heat * (0.04 + 1.1 * freshness + 0.9 * front), max(0.7 * front, 0.5 * afterglow));
    let age = max(memory.age, mix(OLDEST - 400.0, 1700.0, sqrt(freshness)));
    // A crowd fades with its age, or it would be a wall of one colour.
    let shown = memory.shown * mix(1.0, 0.06 + 1.1 * freshness, frame.weathering * crowding);
    return Memory(shown, mix(memory.heat, heat, frame.weathering), mix(memory.age, age, frame.weathering), memory.phases);
}
