// Draws a rule of long range as smooth, lit bodies.
//
// `colourise.wgsl` writes four fields in place of colours. They are blurred, across and then down,
// and lit as a height map. FADING is true if cells have dying states.

// How much wider the widest blur is than `screen.softness.y`.
const WIDE = 3.0;

struct Fields {
    // The share of lit cells nearby, which makes the outline; further around; and over several ranges.
    body: f32,
    bulk: f32,
    depth: f32,
    // How lately cells have changed.
    heat: f32,
}

fn fields_of(texel: vec4<f32>) -> Fields {
    return Fields(texel.r, texel.g, texel.b, texel.a);
}

// A Gaussian blur with a standard deviation for each field, from samples that are `way` apart.
fn softened(in: Fragment, way: vec2<f32>, deviations: vec4<f32>, reach: i32) -> vec4<f32> {
    let falloff = -0.5 * dot(way, way) / max(deviations * deviations, vec4(0.04));
    var sum = vec4(0.0);
    var total = vec4(0.0);
    for (var i = -reach; i <= reach; i++) {
        let weights = exp(f32(i * i) * falloff);
        sum += weights * map_at(in, clamp(in.at + f32(i) * way, vec2(0.5), screen.walls.zw - 0.5));
        total += weights;
    }
    return sum / total;
}

fn deviations() -> vec4<f32> {
    return screen.softness.xyyy * vec4(1.0, 1.0, WIDE, 1.2);
}

// The first blur reads every texel, and goes as far as that allows.
const FIRST_DEVIATION = vec4(2.4);

fn narrowly(in: Fragment, axis: vec2<f32>) -> vec4<f32> {
    return softened(in, axis, min(deviations(), FIRST_DEVIATION), 6);
}

// The second does the rest. What it reads is smooth, so its samples can be far apart.
fn widely(in: Fragment, axis: vec2<f32>) -> vec4<f32> {
    let rest = sqrt(max(deviations() * deviations() - FIRST_DEVIATION * FIRST_DEVIATION, vec4(0.0)));
    return softened(in, axis * ceil(0.8 * screen.softness.y), rest, 8);
}

@fragment
fn across(in: Fragment) -> @location(0) vec4<f32> {
    return narrowly(in, vec2(1.0, 0.0));
}

@fragment
fn down(in: Fragment) -> @location(0) vec4<f32> {
    return narrowly(in, vec2(0.0, 1.0));
}

@fragment
fn wide_across(in: Fragment) -> @location(0) vec4<f32> {
    return widely(in, vec2(1.0, 0.0));
}

@fragment
fn wide_down(in: Fragment) -> @location(0) vec4<f32> {
    return widely(in, vec2(0.0, 1.0));
}

// In texels.
fn height_of(fields: Fields) -> f32 {
    let scale = max(screen.softness, vec2(0.5, 1.0));
    let dome = 2.0 * fields.bulk + select(2.2, 0.3, FADING) * WIDE * fields.depth * fields.bulk * fields.bulk;
    return 1.5 * scale.x * fields.body + scale.y * dome;
}

// How the body and the height change from one texel to the next.
struct Slopes {
    body: vec2<f32>,
    height: vec2<f32>,
}

fn slopes_at(in: Fragment) -> Slopes {
    const STEP = 0.75;
    var slopes = Slopes();
    @unroll for (var side = 0u; side < 4u; side++) {
        let way = select(vec2(1.0, 0.0), vec2(0.0, 1.0), side >= 2u) * select(1.0, -1.0, side % 2u == 1u);
        let fields = fields_of(map_at(in, in.at + STEP * way));
        slopes.body += way * fields.body / (2.0 * STEP);
        slopes.height += way * height_of(fields) / (2.0 * STEP);
    }
    return slopes;
}

// A lamp at the top left, and a faint, cool one opposite.
const LAMP = vec3(-0.46, -0.56, 0.69);
const BACK_LAMP = vec3(0.62, 0.62, 0.48);

fn gloss(normal: vec3<f32>, lamp: vec3<f32>, sharpness: f32) -> f32 {
    return pow(saturate(dot(normal, normalize(lamp + vec3(0.0, 0.0, 1.0)))), sharpness);
}

// 0 from afar, where bodies are smaller than a texel and have no outline.
fn outlining() -> f32 {
    return smoothstep(0.6, 1.6, screen.softness.y);
}

// 1 from very near, where the cells show again so that they can be edited.
fn cellularity(in: Fragment) -> f32 {
    return smoothstep(9.0, 20.0, in.zoom);
}

// Restless bodies glow from within, and those that have set are like glass.
fn colour_of_body(fields: Fields) -> vec3<f32> {
    let inside = smoothstep(0.35, 1.0, fields.depth) * fields.bulk;
    let glass = mix(mix(0.9 * palette.ash[2].rgb, 0.55 * palette.ash[0].rgb, smoothstep(0.5, 0.95, fields.bulk)), 0.9 * palette.ash[1].rgb, inside * inside * inside);
    let full = mix(0.4, 1.0, outlining());
    let thin = smoothstep(0.35 * full, full, fields.body) * (1.0 - smoothstep(0.3, 0.6, fields.depth));
    // A thick body is deep red at its skin, and glows towards its core.
    let skin = 1.0 - max(thin, smoothstep(0.4, 0.9, fields.bulk));
    let flesh = fire_at(0.36 + 0.48 * thin + 0.1 * inside + 0.42 * inside * inside * inside) + 0.25 * skin * palette.ash[2].rgb;
    return mix(glass, flesh, smoothstep(0.0, 0.26, fields.heat));
}

// A wave is brightest at its head, and its tail cools through all the colours.
fn colour_of_wave(fields: Fields) -> vec3<f32> {
    let tail = palette.ash[0].rgb * 0.5 * smoothstep(0.0, 0.25, fields.body) * (1.0 - smoothstep(0.15, 0.55, fields.body));
    return tail + fire_at(saturate(1.12 * fields.body - 0.14 - 0.3 * fields.depth * fields.depth));
}

// The light of a place, before the tone curve. Alpha is how much of it blooms.
fn lit(in: Fragment, fields: Fields) -> vec4<f32> {
    let slopes = slopes_at(in);
    let normal = normalize(vec3(-slopes.height * mix(1.0, 0.1, cellularity(in)), 1.0));

    // The outline is where the body crosses a level. A single cell must reach that once it is large.
    let level = mix(0.28, 0.42, saturate(screen.softness.x));
    let inward = (fields.body - level) / max(length(slopes.body), 0.02);
    let is_outlined = outlining();
    let inside = select(saturate(inward * in.zoom + 0.5), smoothstep(0.0, 0.15, fields.body), FADING);
    let covered = mix(saturate(2.2 * fields.body), inside, is_outlined);

    let own = select(colour_of_body(fields), colour_of_wave(fields), FADING);
    let shading = 0.2 + 1.15 * pow(saturate(dot(normal, LAMP)), 2.5);
    let rim = pow(1.0 - normal.z, 3.0) * saturate(dot(normal, BACK_LAMP));
    let shine = 1.6 * gloss(normal, LAMP, 140.0) + 0.08 * gloss(normal, LAMP, 20.0);
    let body = own * shading + is_outlined * (rim * palette.ash[1].rgb + shine * fields.body * fields.body);

    let wake = 2.5 * (palette.ground[0].rgb + 2.0 * palette.ground[1].rgb) * fields.heat + 1.1 * palette.fire[0].rgb * pow(fields.heat, 3.0);
    let mist = own * (0.5 * fields.body * fields.body + 0.1 * fields.bulk * fields.bulk);
    let ground = palette.background.rgb + wake * select(0.8, 0.1, FADING) * saturate(1.1 - 1.6 * fields.depth) + mist;
    // A crowd would drown in its own bloom.
    let bloom = select(0.4, 0.12, FADING) * covered * saturate(0.6 * max(own.r, own.g)) * saturate(1.0 - 1.4 * fields.depth);
    return vec4(mix(ground, body, covered), bloom);
}

// The colours of the map, for the bloom, the minimap and the view from afar.
@fragment
fn shade(in: Fragment) -> @location(0) vec4<f32> {
    let light = lit(in, fields_of(map_at(in, in.at)));
    return vec4(encoded(toned(light.rgb), in.pixel.xy), light.a);
}
