//! Life where one register holds a whole row, and one instruction is any function of three words.
//!
//! The circuit is the one that `life_by_threes` gives NVIDIA's GPUs. It is written with intrinsics,
//! since the compiler splits rows in two and does not find all the three-input gates by itself.

use std::arch::x86_64::{
    __m512i, _mm512_permutexvar_epi32, _mm512_rolv_epi32, _mm512_shuffle_i64x2,
    _mm512_ternarylogic_epi32,
};

use bytemuck::cast;

use super::row::Row;

/// One instruction, whose truth table is the formula's value for these three bytes.
macro_rules! gate {
    ($a:ident, $b:ident, $c:ident => $formula:expr) => {
        _mm512_ternarylogic_epi32::<
            {
                let ($a, $b, $c) = (0xf0u8, 0xccu8, 0xaau8);
                $formula as i32
            },
        >($a, $b, $c)
    };
}

/// The ones and the twos of each cell plus its two neighbours in the row.
#[inline]
#[target_feature(enable = "avx512f")]
fn sum_across(row: __m512i) -> [__m512i; 2] {
    // As `Row::west_of_even` and `Row::east_of_odd`, but the two ends of the halo see each other.
    // They are wrong after a generation in any case.
    const WORDS: [u32; 16] = [15, 8, 9, 10, 11, 12, 13, 14, 1, 2, 3, 4, 5, 6, 7, 0];
    const TURNS: [u32; 16] = [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 31];
    let outer = _mm512_rolv_epi32(_mm512_permutexvar_epi32(cast(WORDS), row), cast(TURNS));
    let inner = _mm512_shuffle_i64x2::<0b01_00_11_10>(row, row);
    [
        gate!(row, inner, outer => (row ^ inner ^ outer)),
        gate!(row, inner, outer => (row & inner | (row | inner) & outer)),
    ]
}

/// As `Law::advance`.
#[target_feature(enable = "avx512f")]
pub fn advance_life(rows: &mut [Row]) {
    let (pairs, _) = rows.as_chunks_mut::<2>();
    let [mut above, mut upper_sum] = [sum_across(cast(pairs[0][0])), sum_across(cast(pairs[0][1]))];
    for index in 1..pairs.len() {
        let (upper, lower) = (cast(pairs[index - 1][1]), cast(pairs[index][0]));
        let (lower_sum, below) = (sum_across(lower), sum_across(cast(pairs[index][1])));
        let ([u0, u1], [l0, l1]) = (upper_sum, lower_sum);
        let a = gate!(u0, u1, l1 => ((u1 | l1) ^ (u0 & (u1 ^ l1))));
        let b = gate!(u0, l0, a => ((u0 ^ !l0) & (l0 ^ a)));
        let c = gate!(u0, u1, l1 => ((u0 & l1) ^ (u1 & (u0 ^ l1))));
        let next = |[f0, f1]: [__m512i; 2], own: __m512i| {
            let d = gate!(f0, u0, l0 => (f0 ^ u0 ^ l0));
            let e = gate!(a, b, d => (a ^ (b & (a ^ d))));
            let g = gate!(c, e, f1 => ((c | e) ^ (f1 | (c & e))));
            cast(gate!(g, own, d => (g & (own | d))))
        };
        pairs[index - 1] = [next(above, upper), next(below, lower)];
        (above, upper_sum) = (lower_sum, below);
    }
}
