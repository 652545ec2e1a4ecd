// What the square and the diamond share, after `strip.wgsl`. The strip is the whole tile, and each
// lane's count slides down its column at a cost that is the same at any range. Only the counts of
// the first row need the whole neighbourhood, and those are taken many cells to an instruction.
//
// Here `x` is a position of the strip's tile, and `y` a row. Both may lie far outside it.

const R = i32(RANGE);
// A source has no cells further than this from a window's first position.
const OVERLAP = i32(32u * WORDS - HALO);

// So many lanes fetch a window each.
const WINDOWS = 128u;

// The words of four windows at a time lie side by side.
var<workgroup> stage: array<u32, WINDOWS * WORDS>;
var<workgroup> totals: array<u32, LANES>;
var<workgroup> first_area: atomic<u32>;

// A straight line of cells from (x, y) down. With each row it moves `slope` to the right.
struct Line {
    x: i32,
    y: i32,
    slope: i32,
    length: i32,
}

// The first and the end of the sources that have cells among `length` from (x, y) on.
fn sources_under(x: i32, y: i32, length: i32) -> vec2<u32> {
    var first = sources_of_row(y);
    let last = min(first + SOURCES, SOURCES * SOURCES);
    while first < last && sources[first].x + OVERLAP <= x {
        first++;
    }
    var end = first;
    while end < last && sources[end].x + i32(HALO) < x + length {
        end++;
    }
    return vec2(first, end);
}

// The 256 cells from (x, y) on, as a row of a tile.
fn window_at(x: i32, y: i32) -> Words {
    var window: Words;
    let under = sources_under(x, y, i32(LANES));
    for (var source = under.x; source < under.y; source++) {
        let gap = x - sources[source].x;
        let words = rotated(counted_row(sources[source], y, 0u), u32(gap));
        @unroll for (var part = 0u; part < PARTS; part++) {
            let shift = (gap + vec4<i32>(words_of(part))) >> vec4(WORD_DIGITS);
            window[part] |= select(words[part] << Texel(-shift), words[part] >> Texel(shift), shift >= vec4(0));
        }
    }
    return window;
}

fn place_in_stage(window: u32, word: u32) -> u32 {
    return (window / 4u * WORDS + word) * 4u + window % 4u;
}

fn stage_window(window: u32, words: Words) {
    @unroll for (var word = 0u; word < WORDS; word++) {
        stage[place_in_stage(window, word)] = words[word / 4u][word % 4u];
    }
}

// The cells under `mask` in a word of four windows: those of the first two, less those of the others.
fn signed_count(four: u32, word: u32, mask: u32) -> i32 {
    let place = place_in_stage(4u * four, word);
    let counts = vec4<i32>(countOneBits(Texel(stage[place], stage[place + 1u], stage[place + 2u], stage[place + 3u]) & Texel(mask)));
    return counts.x + counts.y - counts.z - counts.w;
}

// How many live among `length` cells from (x, y) on.
fn count_run(x: i32, y: i32, length: i32) -> i32 {
    var count = 0u;
    let under = sources_under(x, y, length);
    for (var source = under.x; source < under.y; source++) {
        let ends = vec2<u32>(clamp(vec2(x, x + length) - sources[source].x - i32(HALO), vec2(0), vec2(i32(TILE_WIDTH))));
        let words = counted_row(sources[source], y, 0u);
        @unroll for (var part = 0u; part < PARTS; part++) {
            count += count_cells(words[part] & between(ends.x, ends.y, part));
        }
    }
    return i32(count);
}

// How many live on the line that is `lane` to the right of this one. All lanes take part.
//
// A quarter of the lanes adds up every fourth row. Each has a byte for four of the lines.
fn count_line(lane: u32, line: Line) -> i32 {
    var bytes = 0u;
    for (var done = 0; done < line.length; done += i32(WINDOWS)) {
        let rows = min(u32(line.length - done), WINDOWS);
        if lane < rows {
            let row = done + i32(lane);
            stage_window(lane, window_at(line.x + line.slope * row, line.y + row));
        }
        workgroupBarrier();
        for (var row = lane / 64u; row < rows; row += 4u) {
            bytes += (stage[place_in_stage(row, lane % WORDS)] >> (lane / WORDS % 8u)) & 0x01010101u;
        }
        totals[lane] = bytes;
        workgroupBarrier();
    }
    var count = 0u;
    @unroll for (var quarter = 0u; quarter < 4u; quarter++) {
        count += extractBits(totals[64u * quarter + lane % 64u], lane / 64u * 8u, 8u);
    }
    return i32(count);
}

// The lane's count in row `y`. `step` is what the next lane's has more. With each row from the
// middle one, the neighbourhood is `taper` narrower on both sides.
fn first_count(lane: u32, y: i32, step: i32, taper: i32) -> i32 {
    if lane == 0u {
        atomicStore(&first_area, 0u);
    }
    workgroupBarrier();
    totals[lane] = u32(step);
    var area = 0;
    for (var down = i32(lane) - R; down <= R; down += i32(LANES)) {
        let half = R - taper * abs(down);
        area += count_run(-half, y + down, 2 * half + 1);
    }
    atomicAdd(&first_area, u32(area));
    workgroupBarrier();
    var count = atomicLoad(&first_area);
    for (var before = 0u; before < lane; before++) {
        count += totals[before];
    }
    return i32(count);
}
