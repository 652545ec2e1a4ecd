// The benchmark's ceiling for memory traffic: all lanes do nothing but read and write. A copy
// command may go to a separate engine of the GPU that is several times slower.

@group(0) @binding(0) var<storage, read> source: array<vec4<u32>>;
@group(0) @binding(1) var<storage, read_write> copy: array<vec4<u32>>;

// Four loads are in flight in each lane, which hides their latency.
@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let first = group.x * 1024u + lane;
    let values = array(source[first], source[first + 256u], source[first + 512u], source[first + 768u]);
    @unroll for (var i = 0u; i < 4u; i++) {
        copy[first + 256u * i] = values[i];
    }
}
