// The hash under soups and digests; `crates/life/src/hash.rs` has the same one.

const PHI = 0x9e3779b9u;
const ROOT_2 = 0x6a09e667u;
const ROOT_3 = 0xbb67ae85u;

fn scramble(input: vec4<u32>) -> vec4<u32> {
    var x = (input ^ (input >> vec4(16u))) * 0x7feb352du;
    x = (x ^ (x >> vec4(15u))) * 0x846ca68bu;
    return x ^ (x >> vec4(16u));
}
