// `borders.wgsl` for three-input gates, with fixed places and a second barrier. This is the loop
// that NVIDIA's compiler is known to fuse whole.

// It does so only if the sums from below are fetched before any row is stepped.
const FETCH_EARLY = true;

// For the first and the last row: a texel for each signal and part, with the lanes side by side.
var<workgroup> borders: array<Texel, 2u * SIGNALS * PARTS * LANES>;

fn begin_trading(lane: u32) {}

fn post_border(end: u32, lane: u32, sums: Sums) {
    @unroll for (var signal = 0u; signal < SIGNALS; signal++) {
        @unroll for (var part = 0u; part < PARTS; part++) {
            borders[((end * SIGNALS + signal) * PARTS + part) * LANES + lane] = sums[signal][part];
        }
    }
}

fn fetch_border(end: u32, lane: u32) -> Sums {
    var sums: Sums;
    @unroll for (var signal = 0u; signal < SIGNALS; signal++) {
        @unroll for (var part = 0u; part < PARTS; part++) {
            sums[signal][part] = borders[((end * SIGNALS + signal) * PARTS + part) * LANES + lane];
        }
    }
    return sums;
}

fn post_borders(lane: u32, first: Sums, last: Sums) {
    post_border(0u, lane, first);
    post_border(1u, lane, last);
    workgroupBarrier();
}

// The outermost lanes take their own sums, which spoils only the halo.
fn sums_above(lane: u32) -> Sums {
    return fetch_border(1u, max(lane, 1u) - 1u);
}

fn sums_below(lane: u32) -> Sums {
    let sums = fetch_border(0u, min(lane + 1u, LANES - 1u));
    workgroupBarrier();
    return sums;
}
