// Steps each block by GENERATIONS, and marks those around it if it is not what it was. With 2, it
// also makes the envelope. With 6, it looks only at stirred blocks, and so tells a pulsar from a fire.

@group(0) @binding(4) var<storage, read_write> cells: array<u32>;

// In blocks. An object is at most 120 cells across.
const REACH = select(4, 1, GENERATIONS == 2u);

// Each half of a word, with 8 cells more on either side, so that it can be stepped on its own.
alias Halves = vec2<u32>;

fn halves_at(index: i32) -> Halves {
    let word = cells[index];
    return vec2((cells[index - 1] >> 24u) | (word << 8u), (word >> 8u) | (cells[index + 1] << 24u));
}

fn joined(halves: Halves) -> u32 {
    return ((halves.x >> 8u) & 0xffffu) | ((halves.y << 8u) & 0xffff0000u);
}

// Of each cell and the two beside it.
struct Sum {
    cells: Halves,
    ones: Halves,
    twos: Halves,
}

fn sum_of(row: Halves) -> Sum {
    let west = row << vec2(1u);
    let east = row >> vec2(1u);
    return Sum(row, west ^ row ^ east, (west & row) | ((west ^ row) & east));
}

// The sum of all nine must be 3, or 4 around a live cell.
fn stepped(above: Sum, row: Sum, below: Sum) -> Halves {
    let odd = above.ones ^ row.ones ^ below.ones;
    let carry = (above.ones & row.ones) | ((above.ones ^ row.ones) & below.ones);
    let pairs = above.twos ^ row.twos ^ below.twos;
    let fours = (above.twos & row.twos) | ((above.twos ^ row.twos) & below.twos);
    let two = pairs ^ carry;
    let four = fours ^ (pairs & carry);
    return (odd & two & ~four) | (row.cells & ~odd & ~two & four);
}

@compute @workgroup_size(16, 4)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let block = vec2<i32>(id.xy);
    if !is_inside(block) || (GENERATIONS > 2u && (mark_of(block) & STIRRED) == 0u) {
        return;
    }
    // The last two rows of each generation. Each generation is one row behind the one before.
    // Their sums are worked out again each time, to spare registers.
    var above: array<Halves, GENERATIONS>;
    var middle: array<Halves,  GENERATIONS>;
    var changes = 0u;
    const LAG = i32(GENERATIONS);
    for (var y = -LAG; y < 32 + LAG; y++) {
        let index = (32 * block.y + y) * band.size.x + block.x;
        var row = halves_at(index);
        @unroll for (var generation = 0u; generation < GENERATIONS; generation++) {
            let below = row;
            row = stepped(sum_of(above[generation]), sum_of(middle[generation]), sum_of(below));
            above[generation] = middle[generation];
            middle[generation] = below;
        }
        if y >= LAG {
            let first = cells[index - LAG * band.size.x];
            changes |= first ^ joined(row);
            if GENERATIONS == 2u {
                envelope[index - LAG * band.size.x] = first | joined(above[1]);
            }
        }
    }
    if changes != 0u {
        let last = min(block + REACH, band.size - 1);
        for (var y = max(block.y - REACH, 0); y <= last.y; y++) {
            for (var x = max(block.x - REACH, 0); x <= last.x; x++) {
                atomicOr(&marks[y * band.size.x + x], select(EXPOSED, STIRRED, GENERATIONS == 2u));
            }
        }
    }
}
