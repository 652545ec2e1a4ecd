//! The integer hash under soups and digests. `shaders/engine/hash.wgsl` has the same one.

/// A bijection on 32 bits in which every input bit affects every output bit. The multipliers are
/// those that Chris Wellons found by search for low bias.
#[inline(always)]
pub fn mix(mut x: u32) -> u32 {
    x = (x ^ x >> 16).wrapping_mul(0x7feb_352d);
    x = (x ^ x >> 15).wrapping_mul(0x846c_a68b);
    x ^ x >> 16
}

/// Odd constants with no pattern in their bits: the fractions of φ, √2 and √3.
pub const PHI: u32 = 0x9e37_79b9;
pub const ROOT_2: u32 = 0x6a09_e667;
pub const ROOT_3: u32 = 0xbb67_ae85;
