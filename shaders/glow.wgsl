// The third step of drawing: the light of restless cells, blurred, at a quarter of the map's size.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var colours: texture_2d<f32>;
@group(0) @binding(2) var smoothly: sampler;
@group(0) @binding(3) var glow: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if any(4u * id.xy >= frame.size) {
        return;
    }
    let scale = 1.0 / vec2<f32>(textureDimensions(colours));
    let centre = 4.0 * vec2<f32>(id.xy) + 2.0;
    var light = vec3(0.0);
    // Each sample is the mean of four texels, so these cover 12x12 without a gap.
    @unroll for (var row = 0u; row < TAPS; row++) {
        @unroll for (var column = 0u; column < TAPS; column++) {
            const offset = 2.0 * vec2(f32(column), f32(row)) - f32(TAPS - 1u);
            const weight = exp(-dot(offset, offset) / 15.0) / 11.5;
            let at = clamp(centre + offset, vec2(0.5), vec2<f32>(frame.size) - 0.5);
            let colour = textureSampleLevel(colours, smoothly, at * scale, 0.0);
            light += weight * colour.a * colour.rgb;
        }
    }
    // In the deep colour of the ramp, since pale light would only make the dark look dusty.
    let tint = frame.palette.ramp[2].rgb;
    let deepened = dot(light, vec3(0.33)) * tint / max(max(tint.r, tint.g), tint.b);
    let tinted = select(deepened, 0.4 * light, frame.two_players != 0u);
    textureStore(glow, id.xy, vec4(tinted, 1.0));
}
