// The benchmark's baseline: Life on a torus with a cell a texel and nine loads a cell.

@group(0) @binding(0) var current: texture_2d<u32>;
@group(0) @binding(1) var next: texture_storage_2d<r32uint, write>;

fn cell(x: u32, y: u32) -> u32 {
    return textureLoad(current, vec2(x, y), 0).x;
}

@compute @workgroup_size(16, 8)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    // The side is a multiple of the workgroup's, and wrapping needs no division.
    let last = textureDimensions(current) - 1u;
    let before = select(id.xy - 1u, last, id.xy == vec2(0u));
    let after = select(id.xy + 1u, vec2(0u), id.xy == last);
    let neighbours = cell(before.x, before.y) + cell(id.x, before.y) + cell(after.x, before.y)
        + cell(before.x, id.y) + cell(after.x, id.y)
        + cell(before.x, after.y) + cell(id.x, after.y) + cell(after.x, after.y);
    textureStore(next, id.xy, vec4(u32((neighbours | cell(id.x, id.y)) == 3u)));
}
