// How lanes trade the sums of their first and last rows, with one barrier a generation.
//
// The border between two lanes has two places in workgroup memory. Each lane posts in one, fetches
// from the other, and posts there in the next generation. So it only ever overwrites what it has
// read itself. The first and the last lane share a border too, which spoils only the halo.

// The sums from below would take up registers until the last pair of rows needs them.
const FETCH_EARLY = false;

// Sums are posted in PIECES, and each piece lies beside the same one of the other places. A `Piece`
// is a texel, or a word for AMD's compiler, which copies every word of a texel to store it whole.
var<workgroup> borders: array<Piece, SIGNALS * PIECES * 2u * LANES>;

// At the lane's upper and lower border.
var<private> places: vec2<u32>;

fn begin_trading(lane: u32) {
    places = vec2(lane, LANES + (lane + 1u) % LANES);
}

fn post(place: u32, sums: Sums) {
    @unroll for (var signal = 0u; signal < SIGNALS; signal++) {
        @unroll for (var index = 0u; index < PIECES; index++) {
            var piece: Piece;
            @unroll for (var word = 0u; word < PIECE_WORDS; word++) {
                piece[word] = sums[signal][index * PIECE_WORDS / 4u][index * PIECE_WORDS % 4u + word];
            }
            borders[(signal * PIECES + index) * 2u * LANES + place] = piece;
        }
    }
}

fn fetch(place: u32) -> Sums {
    var sums: Sums;
    @unroll for (var signal = 0u; signal < SIGNALS; signal++) {
        @unroll for (var index = 0u; index < PIECES; index++) {
            let piece = borders[(signal * PIECES + index) * 2u * LANES + place];
            @unroll for (var word = 0u; word < PIECE_WORDS; word++) {
                sums[signal][index * PIECE_WORDS / 4u][index * PIECE_WORDS % 4u + word] = piece[word];
            }
        }
    }
    return sums;
}

fn post_borders(lane: u32, first: Sums, last: Sums) {
    post(places.x, first);
    post(places.y, last);
    workgroupBarrier();
    places ^= vec2(LANES);
}

fn sums_above(lane: u32) -> Sums {
    return fetch(places.x);
}

fn sums_below(lane: u32) -> Sums {
    return fetch(places.y);
}
