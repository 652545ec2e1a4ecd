// What all the drawing passes start with.

// The corners of a triangle that covers the viewport, over which uv goes from 0 to 1.
fn uv_of(corner: u32) -> vec2<f32> {
    return 2.0 * vec2(f32(corner / 2u), f32(corner % 2u));
}

fn position_of(uv: vec2<f32>) -> vec4<f32> {
    return vec4(vec2(2.0, -2.0) * uv + vec2(-1.0, 1.0), 0.0, 1.0);
}

// The tone curve, which brings any light into the screen's range.
fn toned(light: vec3<f32>) -> vec3<f32> {
    return 1.0 - exp(-light);
}

// Even noise from -0.5 to 0.5: the R2 sequence over the pixels.
fn noise_at(pixel: vec2<f32>) -> f32 {
    return fract(dot(pixel, vec2(0.7548777, 0.5698403))) - 0.5;
}

// It hides the steps between eight-bit colours.
fn dithered(colour: vec3<f32>, pixel: vec2<f32>) -> vec3<f32> {
    return colour + noise_at(pixel) * (0.98 / 255.0);
}

// Eight bits of a colour hold its square root, which is a gamma of 2.
fn encoded(colour: vec3<f32>, pixel: vec2<f32>) -> vec3<f32> {
    return dithered(sqrt(colour), pixel);
}
