// Draws the columns of `stack.wgsl` in perspective, with a ray for each pixel. Here x and y are in
// texels of the map, and z is in layers, downwards from the present.

struct Eye {
    position: vec3<f32>,
    // The height of a layer, in texels.
    thickness: f32,
    // The ray through the middle of the screen, and the way from there to its right and its bottom edge.
    forward: vec3<f32>,
    // How deep the layers can be seen, from 0 to 1.
    reach: f32,
    right: vec3<f32>,
    // The angle of a pixel.
    pixel: f32,
    down: vec3<f32>,
    // Where the top layer begins. It grows from nothing at 1, so the stack sinks smoothly.
    top: f32,
    // The stack is cut to a cylinder.
    centre: vec2<f32>,
    radius: f32,
    // Where the strip of clumps begins.
    rows: u32,
}

@group(0) @binding(0) var<uniform> eye: Eye;
@group(0) @binding(1) var columns: texture_2d<u32>;

// A ray goes on through this many voxels that have faded, and gives up after this many steps.
const MOST_HITS = 3u;
const MOST_STEPS = 400u;

// Far enough to leave a voxel.
const NUDGE = 0.004;

struct Fragment {
    @builtin(position) pixel: vec4<f32>,
    @location(0) ray: vec3<f32>,
}

@vertex
fn whole_screen(@builtin(vertex_index) corner: u32) -> Fragment {
    let uv = uv_of(corner);
    return Fragment(position_of(uv), eye.forward + (2.0 * uv.x - 1.0) * eye.right + (2.0 * uv.y - 1.0) * eye.down);
}

// The bits of the layers above this one.
fn above(layer: i32) -> vec4<u32> {
    let bits = vec4<u32>(clamp(layer - vec4(0, 32, 64, 96), vec4(0), vec4(32)));
    return select((vec4(1u) << bits) - 1u, ~vec4(0u), bits == vec4(32u));
}

fn between(first: i32, last: i32) -> vec4<u32> {
    return above(last + 1) & ~above(first);
}

fn count_of(bits: vec4<u32>) -> f32 {
    return f32(dot(countOneBits(bits), vec4(1u)));
}

fn highest_of(bits: vec4<u32>) -> i32 {
    let each = min(firstTrailingBit(bits), vec4(128u)) + vec4(0u, 32u, 64u, 96u);
    return i32(min(min(each.x, each.y), min(each.z, each.w)));
}

fn column_at(texel: vec2<f32>) -> vec4<u32> {
    return textureLoad(columns, vec2<u32>(texel), 0);
}

// Where a ray is inside the cylinder: from and to which distance.
fn span_of(ray: vec3<f32>) -> vec2<f32> {
    let start = eye.position.xy - eye.centre;
    let flat = max(dot(ray.xy, ray.xy), 1e-9);
    let nearest = -dot(start, ray.xy) / flat;
    let aside = start + nearest * ray.xy;
    let half = sqrt(max(eye.radius * eye.radius - dot(aside, aside), 0.0) / flat);
    let lids = (vec2(eye.top, 1.0 + eye.reach * (f32(LAYERS) - 1.0)) - eye.position.z) / ray.z;
    return vec2(max(nearest - half, lids.x), min(nearest + half, lids.y));
}

struct Hit {
    // The layers of the column that the ray has met, if it has met any.
    bits: vec4<u32>,
    // The distances at which it enters and leaves that column.
    span: vec2<f32>,
}

// Steps from clump to clump, and from column to column inside one that has something in the way.
fn first_hit(ray: vec3<f32>, span: vec2<f32>) -> Hit {
    let ahead = step(vec2(0.0), ray.xy);
    let slowness = (2.0 * ahead - 1.0) / max(abs(ray.xy), vec2(1e-6));
    var hit = Hit(vec4(0u), span.xx);
    var clump_end = 0.0;
    for (var steps = 0u; (steps < MOST_STEPS) & (hit.span.y < span.y) & all(hit.bits == vec4(0u)); steps++) {
        let entry = hit.span.y;
        let is_clump = entry + NUDGE >= clump_end;
        let side = select(1.0, f32(CLUMP), is_clump);
        let cell = floor((eye.position.xy + (entry + NUDGE) * ray.xy) / side);
        let exits = ((cell + ahead) * side - eye.position.xy) * slowness;
        let exit = min(max(min(exits.x, exits.y), entry + NUDGE), span.y);
        let layers = vec2<i32>(eye.position.z + vec2(entry + NUDGE, exit - NUDGE) * ray.z);
        let bits = column_at(cell + vec2(0.0, select(0.0, f32(eye.rows), is_clump))) & between(layers.x, layers.y);
        let looks_closer = is_clump & any(bits != vec4(0u));
        clump_end = select(clump_end, exit, looks_closer);
        hit = Hit(select(bits, vec4(0u), is_clump), vec2(entry, select(exit, entry, looks_closer)));
    }
    return hit;
}

// What changes has the colours of fire, and cools with its age. The rest is ash.
fn colour_of(column: vec4<u32>, layer: i32) -> vec3<f32> {
    const EVEN = vec4(0x55555555u);
    // A cell is at rest if it has been alive in every other generation, before or since.
    let parity = select(~EVEN, EVEN, layer % 2 == 0);
    let gaps = parity & ~column;
    let was_still = all((gaps & between(layer, layer + 12)) == vec4(0u));
    let stays_still = (layer >= 12) & all((gaps & between(layer - 12, layer)) == vec4(0u));
    let age = f32(layer) / f32(LAYERS);
    if !GLOWS {
        return select(fire_at(1.0 - 0.75 * sqrt(age)), palette.ash[0].rgb, was_still | stays_still) + 0.06;
    }
    let flame = fire_at(0.3 + 0.42 * (1.0 - age) * (1.0 - age) + 0.26 * exp(-0.35 * f32(layer)));
    let ash = among(palette.ash, 0.5 * (1.0 - age)) * (0.2 + 0.5 * exp(-4.0 * age) + 0.8 * exp(-0.5 * f32(layer)));
    return select(flame, ash, was_still | stays_still);
}

// A lamp, high up and to one side.
const LAMP = vec3(-0.52, 0.3, -0.8);

// The light of a voxel's face. Alpha is how much of what lies behind it is hidden.
fn shaded(ray: vec3<f32>, hit: Hit) -> vec4<f32> {
    let layer = highest_of(hit.bits);
    let to_lid = (max(f32(layer), eye.top) - eye.position.z) / ray.z;
    let distance = max(to_lid, hit.span.x);
    let at = eye.position + distance * ray;
    let cell = floor(eye.position.xy + (hit.span.x + NUDGE) * ray.xy);
    let within = at.xy - cell - 0.5;
    let wall = select(vec2(0.0, sign(within.y)), vec2(sign(within.x), 0.0), abs(within.x) > abs(within.y));
    let is_lid = to_lid + NUDGE >= hit.span.x;
    let normal = select(vec3(wall, 0.0), vec3(0.0, 0.0, -1.0), is_lid);

    // Voxels between this one and the lamp shade it, and those right in front shade it more.
    let column = column_at(cell);
    let before = column_at(cell + normal.xy);
    var cover = 0.09 * count_of(before & between(layer - 5, layer - 1));
    @unroll for (var sample = 0u; sample < 4u; sample++) {
        let i = sample + 1u;
        let up = layer - i32(2u * i * i);
        let beside = column_at(at.xy + normal.xy + f32(i * i) * LAMP.xy);
        cover += 0.3 * count_of(beside & between(up - i32(2u * i), up)) / f32(i + 1u);
    }
    let lit = (0.3 + 0.85 * saturate(dot(normal, LAMP)) + 0.1 * normal.y) / (1.0 + 1.6 * cover);

    // Large voxels have dark edges.
    let pixels = 1.0 / (distance * eye.pixel);
    let inside = 0.5 - abs(select(vec2(dot(within, wall.yx), fract(at.z) - 0.5), within, is_lid));
    let edge = 1.0 - saturate(min(inside.x, inside.y * select(eye.thickness, 1.0, is_lid)) * pixels);
    let outline = 1.0 - 0.45 * edge * smoothstep(3.0, 9.0, pixels);

    let across = (at.xy - eye.centre) / eye.radius;
    let beyond = dot(across, normalize(eye.forward.xy + 1e-6));
    let clearness = mix(1.0, 0.3, smoothstep(-0.2, 1.0, beyond) * eye.reach);
    let opacity = (1.0 - smoothstep(0.6, 1.0, dot(across, across))) * (1.0 - smoothstep(0.55, 1.0, at.z / f32(LAYERS)));
    return vec4(mix(palette.background.rgb, colour_of(column, layer) * lit * outline, clearness), opacity);
}

// Colours as `colourise.wgsl` makes them, so they get their bloom in the same way.
@fragment
fn main(in: Fragment) -> @location(0) vec4<f32> {
    var span = span_of(in.ray);
    var light = vec3(0.0);
    var unhidden = 1.0;
    for (var hits = 0u; (hits < MOST_HITS) & (span.x < span.y) & (unhidden > 0.02); hits++) {
        let hit = first_hit(in.ray, span);
        let voxel = select(vec4(0.0), shaded(in.ray, hit), any(hit.bits != vec4(0u)));
        light += unhidden * voxel.a * voxel.rgb;
        unhidden *= 1.0 - voxel.a;
        span.x = hit.span.y;
    }
    let bloom = saturate(0.05 * max(max(light.r, light.g), light.b));
    light += unhidden * palette.background.rgb;
    return vec4(encoded(select(light, toned(light), GLOWS), in.pixel.xy), bloom);
}
