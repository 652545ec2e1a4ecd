// Never run. An adapter that cannot compile this cannot compile the real kernels.

@group(0) @binding(0) var cells: texture_storage_2d_array<rgba32uint, write>;
@group(0) @binding(1) var<storage, read_write> counter: atomic<u32>;

var<workgroup> border: u32;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    border = countOneBits(atomicAdd(&counter, lane));
    workgroupBarrier();
    textureStore(cells, vec2(lane), 0u, vec4(border));
}
