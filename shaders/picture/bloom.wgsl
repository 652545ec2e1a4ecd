// The third step of drawing: the light that spills from whatever is bright. It is halved in size
// again and again, and on the way back up all the sizes are added, so it has a bright core and a
// very wide skirt.

// The mean of four samples, `distance` of the source's texels away from `uv` on each diagonal.
fn blurred(uv: vec2<f32>, distance: f32) -> vec3<f32> {
    // Curtains are blurred only upwards and downwards.
    let way = distance * select(vec2(1.0), vec2(0.3, 1.0), CURTAINS) / vec2<f32>(textureDimensions(source));
    return 0.25 * (sample_at(uv + way) + sample_at(uv - way) + sample_at(uv + vec2(way.x, -way.y)) + sample_at(uv + vec2(-way.x, way.y))).rgb;
}

// From the map, at a quarter of the screen's size.
@fragment
fn bright_pass(in: Fragment) -> @location(0) vec4<f32> {
    var light = vec3(0.0);
    @unroll for (var corner = 0u; corner < 4u; corner++) {
        let colour = map_at(in, in.at + in.span * (2.0 * vec2(f32(corner % 2u), f32(corner / 2u)) - 1.0));
        light += colour.a * mix(vec3(1.0), colour.rgb * colour.rgb, palette.bloom[0].a);
    }
    return vec4(light * palette.bloom[0].rgb * f32(is_within_walls(in)), 1.0);
}

@fragment
fn shrink(in: Fragment) -> @location(0) vec4<f32> {
    return vec4(blurred(in.uv, 0.9) * palette.bloom[1].rgb, 1.0);
}

// This is added to the next larger size.
@fragment
fn spread(in: Fragment) -> @location(0) vec4<f32> {
    let rise = palette.bloom[1].a / f32(textureDimensions(source).y);
    return vec4(blurred(in.uv + vec2(0.0, rise), 0.7), 0.0);
}

@fragment
fn composite(in: Fragment) -> @location(0) vec4<f32> {
    let light = blurred(in.uv, 0.5);
    let excess = max(max(light.r, light.g) - 0.5, 0.0);
    return vec4(encoded(toned(light + palette.blaze.rgb * excess * excess / (1.0 + 2.5 * excess)), in.pixel.xy), 1.0);
}
