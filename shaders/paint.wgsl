// The last step of drawing: puts the map on the screen. Each entry point serves one range of zoom.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var colours: texture_2d<f32>;
@group(0) @binding(2) var smoothly: sampler;
@group(0) @binding(3) var glow: texture_2d<f32>;

@vertex
fn whole_screen(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4<f32> {
    return vec4(vec2(f32(corner / 2u), f32(corner % 2u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn on_map(pixel: vec4<f32>) -> vec2<f32> {
    return frame.corner + pixel.x * frame.across + pixel.y * frame.down;
}

fn colour_at(at: vec2<f32>) -> vec3<f32> {
    return textureSampleLevel(colours, smoothly, at / vec2<f32>(textureDimensions(colours)), 0.0).rgb;
}

fn finished(cells: vec3<f32>, at: vec2<f32>) -> vec4<f32> {
    let light = frame.palette.glow * textureSampleLevel(glow, smoothly, 0.25 * at / vec2<f32>(textureDimensions(glow)), 0.0).rgb;
    let inside = all(at >= frame.walls.xy) && all(at < frame.walls.zw);
    let beyond = 0.6 * frame.palette.background.rgb + 0.35 * abs(frame.palette.grid.rgb);
    let linear = select(beyond, saturate(cells + light * (1.0 - cells)), inside);
    // The gamma is 2: the palettes are decoded to match, and a square root is cheap.
    let encoded = sqrt(linear);
    // An sRGB target encodes what it is given, so it gets what it will turn into the same bytes.
    let decoded = select(pow((encoded + 0.055) / 1.055, vec3(2.4)), encoded / 12.92, encoded < vec3(0.04045));
    return vec4(select(encoded, decoded, SRGB_TARGET), frame.opacity);
}

// Several cells a pixel. Four samples make a filter wide enough that panning does not shimmer.
@fragment
fn far(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let at = on_map(pixel);
    let sum = colour_at(at + vec2(0.3, 0.3)) + colour_at(at + vec2(-0.3, 0.3))
        + colour_at(at + vec2(0.3, -0.3)) + colour_at(at + vec2(-0.3, -0.3));
    return finished(0.25 * sum, at);
}

// A few pixels a cell. Each pixel gets the exact mean of the cells under it.
@fragment
fn middle(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let at = on_map(pixel);
    let border = round(at);
    return finished(colour_at(border + clamp((at - border) / frame.across.x, vec2(-0.5), vec2(0.5))), at);
}

// A cell of this colour, where the pixel is `depth` cells inside its border.
fn shaped(colour: vec3<f32>, depth: f32, rounded_depth: f32, at: vec2<f32>) -> vec4<f32> {
    let pixel = frame.across.x;
    let presence = smoothstep(5.0, 14.0, 1.0 / pixel);
    let line = saturate(1.0 - depth / pixel) * presence;
    let covered = saturate((rounded_depth - frame.palette.gap * presence) / pixel + 1.0 - 0.5 * presence);
    return finished(mix(frame.palette.background.rgb, colour, covered) + line * frame.palette.grid.rgb, at);
}

// Cells large enough to have a shape, and a grid between them.
@fragment
fn near(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let at = on_map(pixel);
    let offset = abs(fract(at) - 0.5);
    let radius = frame.palette.roundness * smoothstep(5.0, 14.0, 1.0 / frame.across.x);
    let corner = offset - 0.5 + radius;
    let rounded = radius - length(max(corner, vec2(0.0))) - min(max(corner.x, corner.y), 0.0);
    let border = round(at);
    let colour = colour_at(border + clamp((at - border) / frame.across.x, vec2(-0.5), vec2(0.5)));
    return shaped(colour, 0.5 - max(offset.x, offset.y), rounded, at);
}

// The map is sheared, so the cell with the nearest centre is a hexagon.
@fragment
fn honeycomb(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    let at = on_map(pixel);
    let base = floor(at - 0.5) + 0.5;
    var nearest = base;
    var least = 9.0;
    for (var i = 0u; i < 4u; i += 1u) {
        let centre = base + vec2(f32(i % 2u), f32(i / 2u));
        let d = at - centre;
        let distance = d.x * d.x - d.x * d.y + d.y * d.y;
        nearest = select(nearest, centre, distance < least);
        least = min(least, distance);
    }
    let d = at - nearest;
    let depth = 0.5 - max(max(abs(d.x - 0.5 * d.y), abs(d.y - 0.5 * d.x)), 0.5 * abs(d.x + d.y));
    return shaped(colour_at(nearest), depth, depth, select(at, nearest, any(nearest != clamp(nearest, frame.walls.xy, frame.walls.zw)) || any(at != clamp(at, frame.walls.xy, frame.walls.zw))));
}
