// Fights many duels at once: a workgroup for each, and a lane for each row of its arena.
// A row is 64 cells in two words, the leftmost in the lowest bit of `x`.

struct Arena {
    // The columns that are inside it, and those of each player's half.
    columns: vec2<u32>,
    halves: array<vec2<u32>, 2>,
    rows: u32,
    generations: u32,
}

@group(0) @binding(0) var<storage, read> arena: Arena;
// `ROWS` rows for each army. Every army of the first player meets every one of the second.
@group(0) @binding(1) var<storage, read> first_armies: array<vec2<u32>>;
@group(0) @binding(2) var<storage, read> second_armies: array<vec2<u32>>;
// For each duel: the ground that the two have taken, and then their populations.
@group(0) @binding(3) var<storage, read_write> results: array<atomic<u32>>;

// Live cells in `xy`, and those of the second colour in `zw`. There is an empty row at each end,
// and a copy for odd generations, so that one barrier a generation is enough.
var<workgroup> board: array<array<vec4<u32>, ROWS + 2u>, 2>;

fn west(row: vec4<u32>) -> vec4<u32> {
    return (row << vec4(1u)) | vec4(0u, row.x >> 31u, 0u, row.z >> 31u);
}

fn east(row: vec4<u32>) -> vec4<u32> {
    return (row >> vec4(1u)) | vec4(row.y << 31u, 0u, row.w << 31u, 0u);
}

fn majority(a: vec4<u32>, b: vec4<u32>, c: vec4<u32>) -> vec4<u32> {
    return (a & b) | (c & (a | b));
}

fn next_row(above: vec4<u32>, own: vec4<u32>, below: vec4<u32>) -> vec4<u32> {
    let ones_above = west(above) ^ above ^ east(above);
    let ones_below = west(below) ^ below ^ east(below);
    let ones_beside = west(own) ^ east(own);
    let twos_above = majority(west(above), above, east(above));
    let twos_below = majority(west(below), below, east(below));
    let twos_beside = west(own) & east(own);
    let odd = ones_above ^ ones_below ^ ones_beside;
    let carry = majority(ones_above, ones_below, ones_beside);
    let twos = twos_above ^ twos_below ^ twos_beside;
    let two_or_three = (twos ^ carry) & ~majority(twos_above, twos_below, twos_beside);

    let alive = two_or_three.xy & (odd.xy | own.xy);
    // A newborn has three parents, and the colour of two or three of them.
    return vec4(alive, alive & (own.zw | (~own.xy & two_or_three.zw)));
}

fn count(row: vec2<u32>) -> u32 {
    return countOneBits(row.x) + countOneBits(row.y);
}

@compute @workgroup_size(ROWS)
fn main(
    @builtin(workgroup_id) duel: vec3<u32>,
    @builtin(num_workgroups) duels: vec3<u32>,
    @builtin(local_invocation_index) y: u32,
) {
    let inside = select(vec2(0u), arena.columns, y < arena.rows).xyxy;
    let second = second_armies[duel.y * ROWS + y];
    var row = vec4(first_armies[duel.x * ROWS + y] | second, second);
    var visited = vec4(0u);
    // Workgroup memory starts with whatever was left in it.
    if y < 4u {
        board[y % 2u][y / 2u * (ROWS + 1u)] = vec4(0u);
    }
    for (var generation = 0u; generation < arena.generations; generation++) {
        let side = generation & 1u;
        board[side][y + 1u] = row;
        workgroupBarrier();
        row = next_row(board[side][y], row, board[side][y + 2u]) & inside;
        visited |= vec4(row.xy & ~row.zw, row.zw);
    }
    let first = 4u * (duel.y * duels.x + duel.x);
    atomicAdd(&results[first], count(visited.xy & arena.halves[1]));
    atomicAdd(&results[first + 1u], count(visited.zw & arena.halves[0]));
    atomicAdd(&results[first + 2u], count(row.xy & ~row.zw));
    atomicAdd(&results[first + 3u], count(row.zw));
}
