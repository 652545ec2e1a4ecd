// Life in 7.5 three-input gates a word. Each line is one gate, spelled so that NVIDIA's Vulkan
// driver makes one instruction of it. The order of the operands and the negations that cancel
// matter: the same gates spelled in another way took 10.5 instructions.

fn sums_of(row: Row) -> Sums {
    let cells = row[0];
    let to_west = west(cells);
    let to_east = east(cells);
    var sums: Sums;
    @unroll for (var word = 0u; word < WORDS; word++) {
        let w = to_west[word / 4u][word % 4u];
        let c = cells[word / 4u][word % 4u];
        let e = to_east[word / 4u][word % 4u];
        sums[0][word / 4u][word % 4u] = w ^ ((c & e) ^ (c | (c ^ e)));
        sums[1][word / 4u][word % 4u] = e ^ ((w ^ e) & (c ^ e));
    }
    return sums;
}

// The ones and the twos of one word.
fn sum_at(sums: Sums, word: u32) -> vec2<u32> {
    return vec2(sums[0][word / 4u][word % 4u], sums[1][word / 4u][word % 4u]);
}

// `upper` and `lower` are the sums of the two rows that are stepped together, and `far` that of the
// row beyond this one. The compiler shares the first three gates between the two.
fn next_word(upper: vec2<u32>, lower: vec2<u32>, far: vec2<u32>, cells: u32) -> u32 {
    let a = upper.y ^ ((upper.x ^ lower.y) & (upper.y ^ lower.y));
    let b = (upper.x ^ ~lower.x) & (lower.x ^ a);
    let c = lower.y ^ ((upper.x ^ lower.y) & (upper.y ^ lower.y));
    let d = ~upper.x ^ (lower.x ^ ~far.x);
    let e = a ^ (b & (a ^ d));
    let g = c ^ ((far.y ^ e) | (c & e));
    return (cells & g) | (g & (cells ^ d));
}

fn advance(sums0: Sums, sums1: Sums, sums2: Sums, sums3: Sums, row1: Row, row2: Row) -> Pair {
    var after: Pair;
    @unroll for (var word = 0u; word < WORDS; word++) {
        let upper = sum_at(sums1, word);
        let lower = sum_at(sums2, word);
        after[0][0][word / 4u][word % 4u] = next_word(upper, lower, sum_at(sums0, word), row1[0][word / 4u][word % 4u]);
        after[1][0][word / 4u][word % 4u] = next_word(upper, lower, sum_at(sums3, word), row2[0][word / 4u][word % 4u]);
    }
    return after;
}
