// The second half of an edit: see `edit.wgsl`.

@group(0) @binding(0) var<storage, read> patches: array<Patch>;
@group(0) @binding(1) var cells: texture_storage_2d_array<rgba32uint, write>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < arrayLength(&patches) {
        let at = patches[id.x].at;
        textureStore(cells, at.xy, at.z, patches[id.x].bits);
    }
}
