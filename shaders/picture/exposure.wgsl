// What `ramps.wgsl` and `colourise.wgsl` share.

@group(0) @binding(3) var<uniform> exposure: Exposure;

// The rows of the ramps, whose texels hold the bits of floats. FIRE is by heat, up to HOTTEST. It
// includes the background, and its alpha is how much it blooms. SETTLED is by warmth. It has the ash
// in the upper half of each word and the ground in the lower, so one load fetches both.
const FIRE = 0u;
const SETTLED = 1u;
const UPPER_HALF = vec3(0xffff0000u);
const HOTTEST = 2.0;

// IS_CELL, for a pipeline that serves every level.
fn is_by_cell() -> bool {
    return frame.block_cells == 1.0;
}

// The eye adapts: when all is burning, only the hottest looks bright; and from afar, a few fires look hotter.
fn adapted(heat: f32) -> f32 {
    let gain = select(1.15 + 0.7 * saturate(1.0 - 300.0 * exposure.activity), 1.0, is_by_cell());
    return gain * heat / (1.0 + select(4.5, 0.8, is_by_cell()) * exposure.activity);
}

// This light, as the FIRE row holds it.
fn as_fire(light: vec3<f32>) -> vec4<f32> {
    return vec4(palette.background.rgb + light, max(max(light.r, light.g), light.b) / (8.0 + 50.0 * exposure.activity));
}
