// Keeps the past of a map, for the depth view. A texel is a column of LAYERS bits, of which bit 0
// is the present. Under the map's rows is a strip with a texel for each CLUMP x CLUMP columns,
// which holds their union, so that a ray can skip empty space.

struct Shift {
    // Texel t of the new map is texel t * scale + offset of the old one.
    old_size: vec2<f32>,
    offset: vec2<f32>,
    scale: f32,
    // How many layers are added. It is negative when time has gone back.
    layers: i32,
    unused: vec2<u32>,
}

@group(0) @binding(3) var<uniform> exposure: Exposure;
@group(0) @binding(4) var<uniform> shift: Shift;

fn is_solid(bin: Bin) -> bool {
    if IS_CELL {
        return (bin.density > 0.0) & (!FADING | (bin.state == 1u));
    }
    // Most blocks of a soup have some cells, so only those that stand out are solid.
    return (bin.density > 10.0 * exposure.density) | (bin.activity > min(4.0 * exposure.activity, 0.3));
}

// By fewer than 32 layers. The shifts are in two steps, as one by 32 bits would do nothing.
fn sunk(column: vec4<u32>, layers: i32) -> vec4<u32> {
    let by = vec4(u32(abs(layers)));
    let down = (column << by) | ((vec4(0u, column.xyz) >> vec4(1u)) >> (31u - by));
    let up = (column >> by) | ((vec4(column.yzw, 0u) << vec4(1u)) << (31u - by));
    return select(up, down, layers >= 0);
}

fn column_at(texel: vec2<u32>) -> vec4<u32> {
    let at = (vec2<f32>(texel) + 0.5) * shift.scale + shift.offset;
    let is_new = any(at < vec2(0.0)) | any(at >= shift.old_size);
    let old = textureLoad(old_memory, vec2<u32>(select(at, vec2(0.0), is_new)), 0);
    var column = sunk(select(old, vec4(0u), is_new), shift.layers);
    let present = (1u << u32(max(shift.layers, 1))) - 1u;
    column.x = select(column.x & ~present, column.x | present, is_solid(bin_at(texel)));
    return select(vec4(0u), column, is_on_grid(texel));
}

@fragment
fn main(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<u32> {
    let texel = vec2<u32>(pixel.xy);
    let is_clump = texel.y >= frame.size.y;
    let first = select(texel, (texel - vec2(0u, frame.size.y)) * CLUMP, is_clump);
    let count = select(1u, CLUMP * CLUMP, is_clump) * u32(first.x < frame.size.x);
    var columns = vec4(0u);
    for (var i = 0u; i < count; i++) {
        columns |= column_at(first + vec2(i % CLUMP, i / CLUMP));
    }
    return columns;
}
