// Takes the common objects out of the blocks that have no mark. It follows ENVELOPES and RINGS, which
// have an entry for each shape.
//
// An object is taken where the CPU would set it apart too: nothing touches it in either phase, and no
// cell beside it has three other neighbours, so that the rest evolves the same without it. That takes
// traffic lights, honey farms and bi-blocks apart as well.

@group(0) @binding(4) var<storage, read_write> cells: array<atomic<u32>>;

var<workgroup> tallies: array<Tally, SHAPES>;

// 10x8 cells, three rows to a word. The first cell of an envelope is at ANCHOR in it.
alias Window = vec3<u32>;
const ANCHOR = vec2(4, 2);

fn holds(area: vec4<i32>, cell: vec2<i32>) -> bool {
    return all(cell >= area.xy) && all(cell < area.zw);
}

fn index_of(cell: vec2<i32>) -> i32 {
    return cell.y * band.size.x + (cell.x >> 5u);
}

fn window_at(corner: vec2<i32>) -> Window {
    let shift = u32(corner.x & 31);
    var window = Window();
    @unroll for (var row = 0u; row < 8u; row++) {
        let index = index_of(corner + vec2(0, i32(row)));
        var bits = envelope[index] >> shift;
        if shift > 22u {
            bits |= envelope[index + 1] << (32u - shift);
        }
        window[row / 3u] |= (bits & 0x3ffu) << (row % 3u * 10u);
    }
    return window;
}

// The empty places with three neighbours or more, but for those on the window's edge.
fn crowded(row: Window) -> Window {
    let above = ((row << vec3(10u)) & vec3(0x3fffffffu)) | (vec3(0u, row.xy) >> vec3(20u));
    let below = (row >> vec3(10u)) | ((vec3(row.yz, 0u) & vec3(0x3ffu)) << vec3(20u));
    let ones = above ^ row ^ below;
    let twos = (above & row) | ((above ^ row) & below);
    let one = vec3(1u);
    let odd = (ones << one) ^ ones ^ (ones >> one);
    let carry = ((ones << one) & ones) | (((ones << one) ^ ones) & (ones >> one));
    let pairs = (twos << one) ^ twos ^ (twos >> one);
    let fours = ((twos << one) & twos) | (((twos << one) ^ twos) & (twos >> one));
    return fours | (pairs & carry) | ((pairs | carry) & odd);
}

fn erase(corner: vec2<i32>, window: Window) {
    let shift = u32(corner.x & 31);
    @unroll for (var line = 0u; line < 4u; line++) {
        const row = line + u32(ANCHOR.y);
        let index = index_of(corner + vec2(0, i32(row)));
        let bits = (window[row / 3u] >> (row % 3u * 10u)) & 0x3ffu;
        let more = (bits >> 1u) >> (31u - shift);
        if bits != 0u {
            atomicAnd(&cells[index], ~(bits << shift));
        }
        if more != 0u {
            atomicAnd(&cells[index + 1], ~more);
        }
    }
}

fn take_object(anchor: vec2<i32>) {
    let window = window_at(anchor - ANCHOR);
    // A blinker that lies flat has the envelope of an upright one, and begins below and left of it.
    let is_flat = ((atomicLoad(&cells[index_of(anchor)]) >> u32(anchor.x & 31)) & 1u) ^ 1u;
    var kind = SHAPES;
    var own = Window();
    var ring = Window();
    @unroll for (var shape = 0u; shape < SHAPES; shape++) {
        const its = ENVELOPES[shape];
        const its_ring = RINGS[shape];
        let is_it = all((window & (its.xyz | its_ring)) == its.xyz) && its.w == is_flat;
        kind = select(kind, shape, is_it);
        own = select(own, its.xyz, is_it);
        ring = select(ring, its_ring, is_it);
    }
    if kind == SHAPES || any((crowded(window & ~own) & ring) != Window()) {
        return;
    }
    erase(anchor - ANCHOR, own);
    let first = anchor + i32(is_flat) * vec2(-1, 1);
    if holds(band.core, first) {
        atomicAdd(&tallies[kind].count, 1u);
        atomicMax(&tallies[kind].first, ~u32(first.y * 32 * band.size.x + first.x));
    }
}

fn sift(corner: vec2<i32>) {
    var y = corner.y - 1;
    var row = envelope[index_of(vec2(corner.x, y))];
    var anchors = 0u;
    // The lanes part to look for their next anchor, and match their objects together.
    loop {
        while anchors == 0u && y < corner.y + 31 {
            let above = row;
            y++;
            row = envelope[index_of(vec2(corner.x, y))];
            // A cell that touches an earlier one is not the first of anything.
            anchors = row & ~((row << 1u) | (above << 1u) | above | (above >> 1u));
        }
        if anchors == 0u {
            break;
        }
        let anchor = vec2(corner.x + i32(firstTrailingBit(anchors)), y);
        anchors &= anchors - 1u;
        if holds(band.open, anchor) {
            take_object(anchor);
        }
    }
}

@compute @workgroup_size(16, 4)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    if lane < SHAPES {
        atomicStore(&tallies[lane].count, 0u);
        atomicStore(&tallies[lane].first, 0u);
    }
    workgroupBarrier();
    let block = vec2<i32>(id.xy);
    if is_inside(block) && mark_of(block) == 0u {
        sift(32 * block);
    }
    workgroupBarrier();
    if lane < SHAPES {
        atomicAdd(&findings.tallies[lane].count, atomicLoad(&tallies[lane].count));
        atomicMax(&findings.tallies[lane].first, atomicLoad(&tallies[lane].first));
    }
}
