// The second step of drawing: turns counts into colours. Trails, heat and age live here, in a
// memory that is as large as the map and moves with it.
//
// What chooses between large parts of this kernel is a constant, never a uniform: lavapipe 22.3
// would specialise it for the uniform's value, compiling it anew each frame and never freeing it.

struct Bin {
    cells: u32,
    signature: u32,
    higher: u32,
}

// The usual density of blocks that have cells, and how far they stray from it.
struct Exposure {
    mean: f32,
    deviation: f32,
    // 1 when almost all the map is empty.
    loneliness: f32,
}

struct Memory {
    // For even and for odd generations, so that a blinker counts as no change. 0 is unknown.
    signatures: vec2<u32>,
    tones: vec2<f32>,
    // The brightness on the screen, which follows the tone with a short lag.
    shown: f32,
    heat: f32,
    trail: f32,
    // Generations since the last change.
    age: f32,
    // How far the cells lean to the second player; it outlasts them, to colour their trail.
    side: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> bins: array<Bin>;
@group(0) @binding(2) var<storage, read_write> exposure: Exposure;
// Changed texels in each of ZONES x ZONES parts of the map, if METERED.
@group(0) @binding(3) var<storage, read_write> activity: array<atomic<u32>>;
@group(0) @binding(4) var old_memory: texture_2d<u32>;
@group(0) @binding(5) var new_memory: texture_storage_2d<rgba32uint, write>;
// Alpha is how much a texel glows.
@group(0) @binding(6) var colours: texture_storage_2d<rgba16float, write>;

const EASING_SECONDS = 0.035;
const COOLING_SECONDS = 0.7;
const TRAIL_SECONDS = 0.55;
const EXPOSURE_SECONDS = 0.25;

fn bin_at(texel: vec2<u32>) -> Bin {
    return bins[texel.y * frame.size.x + texel.x];
}

fn density_of(bin: Bin) -> f32 {
    let density = f32(bin.cells) / frame.block_cells;
    return select(density, 1.0 - density, frame.inverted != 0u);
}

var<workgroup> sums: array<vec3<f32>, 64>;

// Measures the contrast on 64x64 texels spread over the map.
@compute @workgroup_size(64)
fn expose(@builtin(local_invocation_index) thread: u32) {
    var sum = vec3(0.0);
    for (var row = 0u; row < 64u; row += 1u) {
        let density = density_of(bin_at(vec2(thread, row) * frame.size / 64u));
        sum += vec3(f32(density > 0.0), density, density * density);
    }
    sums[thread] = sum;
    workgroupBarrier();
    if thread == 0u {
        // A little of a very thin texel, in case the samples have missed all the cells.
        let faint = 2.0 / frame.block_cells;
        sum = vec3(1.0, faint, faint * faint);
        for (var other = 0u; other < 64u; other += 1u) {
            sum += sums[other];
        }
        let mean = sum.y / sum.x;
        let deviation = sqrt(max(sum.z / sum.x - mean * mean, 0.0));
        let pace = select(1.0, 1.0 - exp(-frame.seconds / EXPOSURE_SECONDS), frame.old_scale == 1.0);
        let loneliness = 1.0 - smoothstep(8.0, 200.0, sum.x);
        exposure = Exposure(
            mix(exposure.mean, mean, pace),
            mix(exposure.deviation, deviation, pace),
            mix(exposure.loneliness, loneliness, pace),
        );
    }
}

fn tone_of(density: f32) -> f32 {
    if IS_CELL || density <= 0.0 {
        return max(density, 0.0);
    }
    let spread = max(exposure.deviation, 0.05 * exposure.mean);
    let standing = (density - exposure.mean) / (2.2 * spread);
    let curve = 0.5 + 0.5 * standing / sqrt(1.0 + standing * standing);
    // The emptier the view, the higher the floor, which keeps a lone glider in sight.
    let lifted = mix(0.1 + 0.75 * exposure.loneliness, 1.0, curve * curve);
    // Small blocks need less help: their density shows.
    return mix(lifted, density, 2.4 / frame.block_cells);
}

fn recall(texel: vec2<u32>) -> Memory {
    let at = floor((vec2<f32>(texel) + 0.5) * frame.old_scale + frame.old_offset);
    if any(at < vec2(0.0)) || any(at >= vec2<f32>(frame.old_size)) {
        return Memory(vec2(0u), vec2(0.0), -1.0, 0.0, 0.0, select(2000.0, 0.0, frame.old_size.x == 0u), 0.0);
    }
    let packed = textureLoad(old_memory, vec2<u32>(at), 0);
    let tones = unpack4x8unorm(packed.y);
    let warmth = unpack2x16unorm(packed.z);
    let rest = vec2(unpack2x16unorm(packed.w).x, f32(packed.w >> 16u));
    if frame.old_scale != 1.0 {
        return Memory(vec2(0u), vec2(0.0), -1.0, warmth.x, warmth.y, rest.y, tones.z);
    }
    return Memory(vec2(packed.x & 0xffffu, packed.x >> 16u), tones.xy, rest.x, warmth.x, warmth.y, rest.y, tones.z);
}

fn remember(texel: vec2<u32>, memory: Memory) {
    textureStore(new_memory, texel, vec4(
        memory.signatures.x | (memory.signatures.y << 16u),
        pack4x8unorm(vec4(memory.tones, memory.side, 0.0)),
        pack2x16unorm(vec2(memory.heat, memory.trail)),
        pack2x16unorm(vec2(memory.shown, 0.0)) | (u32(memory.age) << 16u),
    ));
}

// The colour from 0, the newest, to 1, the oldest.
fn ramp(position: f32) -> vec3<f32> {
    let steps = saturate(3.0 * position - vec3(0.0, 1.0, 2.0));
    let stops = frame.palette.ramp;
    return mix(mix(mix(stops[0].rgb, stops[1].rgb, steps.x), stops[2].rgb, steps.y), stops[3].rgb, steps.z);
}

fn lives_next(texel: vec2<u32>) -> bool {
    var neighbourhood = 0u;
    for (var i = 0u; i < 9u; i += 1u) {
        let bin = bin_at(min(texel + vec2(i % 3u, i / 3u) - 1u, frame.size - 1u));
        neighbourhood |= u32(bin.cells != 0u && (bin.higher == 0u || TWO_PLAYERS)) << i;
    }
    return ((frame.rule[neighbourhood / 128u][neighbourhood / 32u % 4u] >> (neighbourhood % 32u)) & 1u) != 0u;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let texel = id.xy;
    if any(texel >= frame.size) {
        return;
    }
    let bin = bin_at(texel);
    var tone = tone_of(density_of(bin));
    var memory = recall(texel);

    let signature = 1u + (bin.signature + 257u * bin.cells + bin.higher) % 0xffffu;
    let odd = vec2(frame.parity == 0u, frame.parity != 0u);
    let before = select(memory.signatures.x, memory.signatures.y, odd.y);
    let changed = before != 0u && before != signature;
    let edited = changed && frame.generations == 0.0;
    memory.signatures = select(memory.signatures, vec2(signature), odd);
    memory.tones = select(memory.tones, vec2(tone), odd | vec2(changed || before == 0u));
    if METERED && changed {
        let zone = texel * ZONES / frame.size;
        atomicAdd(&activity[zone.y * ZONES + zone.x], 1u);
    }

    // A cell is hottest at birth. A block is as hot as it has been restless of late.
    let cooled = memory.heat * exp(-frame.moving_seconds / COOLING_SECONDS);
    let warmed = select(mix(1.0, memory.heat, exp(-frame.moving_seconds / 0.12)), max(cooled, tone), IS_CELL);
    memory.heat = select(cooled, warmed, changed);
    memory.age = select(min(memory.age + frame.generations, 2000.0), 0.0, changed);
    memory.trail = max(memory.trail * exp(-frame.moving_seconds / TRAIL_SECONDS), select(0.0, memory.shown, changed));
    memory.trail = select(memory.trail, 0.0, edited);
    memory.side = select(memory.side, f32(bin.higher) / f32(bin.cells), bin.cells != 0u);
    tone = mix(tone, 0.5 * (memory.tones.x + memory.tones.y), frame.blending);
    memory.shown = select(mix(tone, memory.shown, exp(-frame.seconds / EASING_SECONDS)), tone, memory.shown < 0.0);
    remember(texel, memory);

    let palette = frame.palette;
    var strength = memory.shown;
    // Cells that have lasted a few generations have cooled a little already.
    var position = 1.0 - memory.heat * mix(1.0, 0.72, saturate(0.4 * memory.age + 0.3 * memory.trail));
    if !IS_CELL {
        // From afar, only the densest of the restless places are white hot.
        position = 1.0 - memory.heat * (0.36 + 0.8 * memory.shown);
        strength = saturate(strength * (0.8 + 0.9 * memory.heat));
    }
    if BY_AGE {
        position = log2(1.0 + memory.age) / 10.0;
    }
    if FADING && IS_CELL {
        let dying = select(0.0, f32(bin.higher) / f32(frame.states - 1u), bin.cells != 0u);
        position = select(select(0.12, 0.85, bin.cells == 0u), 0.3 + 0.7 * dying, dying > 0.0);
        strength *= select(1.0, mix(0.1, 0.75, pow(1.0 - dying, 3.0)), dying > 0.0);
    }
    var colour = ramp(position);
    var trail = mix(palette.trail[1].rgb, palette.trail[0].rgb, memory.trail * memory.trail);
    if TWO_PLAYERS {
        colour = mix(palette.players[0].rgb, palette.players[1].rgb, memory.side);
        trail = select(palette.background.rgb, colour * 0.10, palette.glow > 0.0);
        strength *= mix(0.55, 1.0, max(memory.heat, f32(palette.glow == 0.0)));
    }
    if BY_FATE && IS_CELL {
        let lives = lives_next(texel);
        let alive = bin.cells != 0u && (bin.higher == 0u || TWO_PLAYERS);
        let on_grid = all(vec2<f32>(texel) >= frame.walls.xy) && all(vec2<f32>(texel) < frame.walls.zw);
        let born = lives && bin.cells == 0u && on_grid;
        colour = select(select(palette.trail[1].rgb, colour, lives || !alive), palette.trail[0].rgb, born);
        strength = select(f32(bin.cells), 1.0, born);
    }
    let haze = select(memory.trail, 0.0, BY_FATE);
    let behind = mix(palette.background.rgb, trail, haze);
    let glow = memory.heat * max(strength, 0.35 * haze) * select(1.3 + 9.0 * exposure.loneliness, 1.0, IS_CELL);
    textureStore(colours, texel, vec4(mix(behind, colour, strength), glow));
}
