// Steps each block by GENERATIONS, and marks those around it if it is not what it was. With 2, it
// also makes the envelope. With 6, it looks only at stirred blocks, and so tells a pulsar from a fire.

@group(0) @binding(4) var<storage, read_write> cells: array<u32>;

// In blocks. An object is at most 120 cells across.
const REACH = select(4, 1, GENERATIONS == 2u);

// Half of a word, with 8 cells more on either side, so that it can be stepped on its own. It starts
// at bit `shift`.
fn half_at(index: i32, shift: u32) -> u32 {
    let first = index - i32(shift == 0u);
    return (cells[first] >> ((shift + 24u) % 32u)) | (cells[first + 1] << (8u + shift));
}

fn in_its_word(half: u32, shift: u32) -> u32 {
    return ((half >> 8u) & 0xffffu) << shift;
}

// Of each cell and the two beside it.
struct Sum {
    cells: u32,
    ones: u32,
    twos: u32,
}

fn sum_of(row: u32) -> Sum {
    let west = row << 1u;
    let east = row >> 1u;
    return Sum(row, west ^ row ^ east, (west & row) | ((west ^ row) & east));
}

// The sum of all nine must be 3, or 4 around a live cell.
fn stepped(above: Sum, row: Sum, below: Sum) -> u32 {
    let odd = above.ones ^ row.ones ^ below.ones;
    let carry = (above.ones & row.ones) | ((above.ones ^ row.ones) & below.ones);
    let pairs = above.twos ^ row.twos ^ below.twos;
    let fours = (above.twos & row.twos) | ((above.twos ^ row.twos) & below.twos);
    let two = pairs ^ carry;
    let four = fours ^ (pairs & carry);
    return (odd & two & ~four) | (row.cells & ~odd & ~two & four);
}

// The columns that change in half of a block. Both halves at once would spill on Intel.
fn changes_in(block: vec2<i32>, shift: u32) -> u32 {
    // The last two rows of each generation. Each generation is one row behind the one before.
    var above: array<u32, GENERATIONS>;
    var middle: array<u32, GENERATIONS>;
    var changes = 0u;
    const LAG = i32(GENERATIONS);
    for (var y = -LAG; y < 32 + LAG; y++) {
        let index = (32 * block.y + y) * band.size.x + block.x;
        var row = half_at(index, shift);
        @unroll for (var generation = 0u; generation < GENERATIONS; generation++) {
            let below = row;
            row = stepped(sum_of(above[generation]), sum_of(middle[generation]), sum_of(below));
            above[generation] = middle[generation];
            middle[generation] = below;
        }
        if y >= LAG {
            let first = cells[index - LAG * band.size.x] & (0xffffu << shift);
            changes |= first ^ in_its_word(row, shift);
            if GENERATIONS == 2u {
                envelope[index - LAG * band.size.x] |= first | in_its_word(above[1], shift);
            }
        }
    }
    return changes;
}

@compute @workgroup_size(16, 4)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let block = vec2<i32>(id.xy);
    if !is_inside(block) || (GENERATIONS > 2u && (mark_of(block) & STIRRED) == 0u) {
        return;
    }
    var changes = 0u;
    for (var shift = 0u; shift < 32u; shift += 16u) {
        changes |= changes_in(block, shift);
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
