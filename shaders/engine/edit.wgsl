// An edit replaces some bits of some texels. No kernel may read and write one texture, so
// `merge.wgsl` completes each patch from the texture, and `patch.wgsl` then writes it there.

struct Patch {
    bits: vec4<u32>,
    // Which bits are the edit's.
    mask: vec4<u32>,
    // The texel and its layer.
    at: vec3<u32>,
    unused: u32,
}
