// The last step of drawing: puts the map on the screen. Each entry point serves one range of zoom,
// or one shape of cell. Colours are as `encoded` gives them.

@group(0) @binding(3) var bloom: texture_2d<f32>;

fn for_target(colour: vec3<f32>) -> vec4<f32> {
    if SRGB_TARGET {
        // It encodes what it is given, so it gets what it will turn into the same bytes.
        let decoded = select(pow((colour + 0.055) / 1.055, vec3(2.4)), colour / 12.92, colour < vec3(0.04045));
        return vec4(decoded, screen.opacity);
    }
    return vec4(colour, screen.opacity);
}

fn background() -> vec3<f32> {
    return sqrt(screen.palette.background.rgb);
}

fn finished(cells: vec3<f32>, at: vec2<f32>, in: Fragment) -> vec4<f32> {
    let beyond = select(0.86 * background(), mix(background(), sqrt(screen.palette.grid.rgb), 0.7), screen.palette.background.g < 0.5);
    var colour = select(beyond, cells, is_within_walls(at));
    colour *= colour;
    if GLOWS {
        // Both have been through the tone curve, and this is what their sum would give.
        let light = textureSampleLevel(bloom, smoothly, in.uv, 0.0).rgb;
        colour += light * light * (1.0 - colour);
    }
    return for_target(encoded(colour, in.pixel.xy));
}

fn place_of(in: Fragment) -> vec2<f32> {
    return on_map(in.uv * screen.size);
}

// Several cells a pixel. Two samples make a filter wide enough that panning does not shimmer.
@fragment
fn far(in: Fragment) -> @location(0) vec4<f32> {
    let at = place_of(in);
    let way = vec2(0.25 * max(screen.across.x, 1.0));
    return finished(0.5 * (map_at(at + way) + map_at(at - way)).rgb, at, in);
}

// The exact mean of the cells under a pixel.
fn under_pixel(at: vec2<f32>) -> vec4<f32> {
    let border = round(at);
    return map_at(border + clamp((at - border) / screen.across.x, vec2(-0.5), vec2(0.5)));
}

// A few pixels a cell.
@fragment
fn middle(in: Fragment) -> @location(0) vec4<f32> {
    let at = place_of(in);
    return finished(under_pixel(at).rgb, at, in);
}

// From 0 to 1, as cells grow large enough to have a shape.
fn presence() -> f32 {
    return smoothstep(3.0, 9.0, 1.0 / screen.across.x);
}

// How much of a pixel is covered, if it lies so many cells inside an outline.
fn coverage(depth: f32) -> f32 {
    return saturate(depth / screen.across.x + 0.5);
}

// A cell of this colour, and the grid line if the pixel is less than its own width inside the border.
fn ruled(colour: vec3<f32>, covered: f32, depth: f32) -> vec3<f32> {
    let line = saturate(1.0 - depth / screen.across.x) * smoothstep(6.0, 16.0, 1.0 / screen.across.x);
    let cell = mix(colour, background(), presence() * (1.0 - covered));
    return mix(cell, sqrt(screen.palette.grid.rgb), line);
}

fn depth_in_square(at: vec2<f32>) -> f32 {
    let offset = abs(fract(at) - 0.5);
    return 0.5 - max(offset.x, offset.y);
}

fn depth_in_tile(at: vec2<f32>, radius: f32) -> f32 {
    let corner = abs(fract(at) - 0.5) - 0.5 + radius;
    return radius - length(max(corner, vec2(0.0))) - min(max(corner.x, corner.y), 0.0);
}

@fragment
fn squares(in: Fragment) -> @location(0) vec4<f32> {
    let at = place_of(in);
    return finished(ruled(under_pixel(at).rgb, 1.0, depth_in_square(at)), at, in);
}

@fragment
fn tiles(in: Fragment) -> @location(0) vec4<f32> {
    let at = place_of(in);
    let covered = coverage(depth_in_tile(at, 0.26) - 0.055);
    return finished(ruled(under_pixel(at).rgb, covered, depth_in_square(at)), at, in);
}

// Cells at rest are outlines and restless ones are solid, so colour is not needed to tell them apart.
@fragment
fn outlines(in: Fragment) -> @location(0) vec4<f32> {
    let at = place_of(in);
    let colour = under_pixel(at);
    let depth = depth_in_tile(at, 0.14) - 0.08;
    let hole = coverage(depth - max(0.12, screen.across.x)) * saturate(1.0 - 60.0 * colour.a);
    let covered = mix(1.0, coverage(depth) - hole, smoothstep(0.27, 0.42, colour.g));
    return finished(ruled(colour.rgb, covered, depth_in_square(at)), at, in);
}

// A cubic B-spline over the map, in four samples.
fn smoothed(at: vec2<f32>) -> vec4<f32> {
    let first = floor(at - 0.5) + 0.5;
    let t = at - first;
    let s = 1.0 - t;
    let inner = vec4(4.0) + vec4(t, s) * vec4(t, s) * (3.0 * vec4(t, s) - 6.0);
    let weights = vec4(s * s * s, t * t * t) + inner;
    let low = first - 1.0 + inner.xy / weights.xy;
    let high = first + 2.0 - inner.zw / weights.zw;
    let share = weights.zw / 6.0;
    return mix(mix(map_at(low), map_at(vec2(high.x, low.y)), share.x), mix(map_at(vec2(low.x, high.y)), map_at(high), share.x), share.y);
}

// Balls of light in a mist of their own colour.
@fragment
fn orbs(in: Fragment) -> @location(0) vec4<f32> {
    let at = place_of(in);
    let colour = under_pixel(at).rgb;
    let radius = length(fract(at) - 0.5);
    let mist = 0.8 * smoothed(at).rgb;
    let orb = max(mist, colour * (1.25 - 2.2 * radius * radius));
    let covered = coverage(0.44 - radius) * smoothstep(0.2, 0.4, max(colour.g, colour.b));
    return finished(mix(colour, min(mix(mist, orb, covered), vec3(1.0)), presence()), at, in);
}

// Cells that touch flow together like molten metal. `develop.wgsl` has put them into alpha.
@fragment
fn drops(in: Fragment) -> @location(0) vec4<f32> {
    let at = place_of(in);
    let around = smoothed(at);
    let height = around.a / 0.4;
    let slope = vec2(dpdx(height), dpdy(height)) / screen.across.x;
    let covered = coverage((height - 0.27) / max(length(slope), 0.2));
    let light = 0.9 + 0.55 * (slope.x + slope.y);
    let metal = min(around.rgb * light / max(height, 0.5), vec3(1.0));
    let ground = around.rgb * (1.0 - 1.6 * min(height, 0.3));
    return finished(mix(under_pixel(at).rgb, mix(ground, metal, covered), presence()), at, in);
}

// The map is sheared, so the cell with the nearest centre is a hexagon.
@fragment
fn honeycomb(in: Fragment) -> @location(0) vec4<f32> {
    let at = place_of(in);
    let base = floor(at - 0.5) + 0.5;
    var nearest = base;
    var least = 9.0;
    @unroll for (var i = 0u; i < 4u; i++) {
        let centre = base + vec2(f32(i % 2u), f32(i / 2u));
        let d = at - centre;
        let distance = d.x * d.x - d.x * d.y + d.y * d.y;
        nearest = select(nearest, centre, distance < least);
        least = min(least, distance);
    }
    let d = at - nearest;
    let depth = 0.5 - max(max(abs(d.x - 0.5 * d.y), abs(d.y - 0.5 * d.x)), 0.5 * abs(d.x + d.y));
    return finished(ruled(map_at(nearest).rgb, coverage(depth - 0.04), depth), nearest, in);
}

// A finished picture that was painted smaller than the screen.
@fragment
fn stretch(in: Fragment) -> @location(0) vec4<f32> {
    return for_target(sample_at(in.uv).rgb);
}
