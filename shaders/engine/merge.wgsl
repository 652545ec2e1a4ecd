// The first half of an edit: see `edit.wgsl`.

@group(0) @binding(0) var<storage, read_write> patches: array<Patch>;
@group(0) @binding(1) var cells: texture_2d_array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < arrayLength(&patches) {
        let at = patches[id.x].at;
        patches[id.x].bits |= textureLoad(cells, at.xy, at.z, 0) & ~patches[id.x].mask;
    }
}
