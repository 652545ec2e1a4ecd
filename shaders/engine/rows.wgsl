// Whole rows of a tile, as the step kernel and the rule's circuit hold them, and how to move them.

// One bit of each cell of a row.
alias Words = array<Texel, PARTS>;
alias Row = array<Words, PLANES>;
alias Pair = array<Row, 2>;

// Each cell's neighbour to the west, and to the east.
fn west(cells: Words) -> Words {
    var beside: Words;
    @unroll for (var part = 0u; part < PARTS; part++) {
        beside[part] = Texel(cells[(part + PARTS - 1u) % PARTS].w << u32(part == 0u), cells[part].xyz);
    }
    return beside;
}

fn east(cells: Words) -> Words {
    var beside: Words;
    @unroll for (var part = 0u; part < PARTS; part++) {
        beside[part] = Texel(cells[part].yzw, cells[(part + 1u) % PARTS].x >> u32(part == PARTS - 1u));
    }
    return beside;
}

// The same two neighbours, sorted so that cells pair up: the one inside a cell's pair, and the one
// outside it. The two cells of a pair then share half an adder.
fn inner(cells: Words) -> Words {
    var beside: Words;
    @unroll for (var part = 0u; part < PARTS; part++) {
        beside[part] = cells[part].yxwz;
    }
    return beside;
}

fn outer(cells: Words) -> Words {
    var beside: Words;
    @unroll for (var part = 0u; part < PARTS; part++) {
        beside[part] = Texel(west(cells)[part].x, cells[part].zy, east(cells)[part].w);
    }
    return beside;
}

// Word i of the result is word i + by, counted in a circle. It is made of selects, because an
// index that is not a constant would take the words out of their registers.
fn rotated(cells: Words, by: u32) -> Words {
    var after = cells;
    @unroll for (var digit = 0u; digit < WORD_DIGITS; digit++) {
        let before = after;
        @unroll for (var word = 0u; word < WORDS; word++) {
            const other = (word + (1u << digit)) % WORDS;
            after[word / 4u][word % 4u] = select(before[word / 4u][word % 4u], before[other / 4u][other % 4u], (by & (1u << digit)) != 0u);
        }
    }
    return after;
}

// Moves cells `gap` columns. Unless the grid is RAGGED, that is a multiple of WORDS.
fn moved_west(cells: Words, gap: u32) -> Words {
    var moved = rotated(cells, select(0u, gap, RAGGED));
    @unroll for (var part = 0u; part < PARTS; part++) {
        moved[part] >>= (gap + select(Texel(), words_of(part), RAGGED)) / WORDS;
    }
    return moved;
}

fn moved_east(cells: Words, gap: u32) -> Words {
    var moved = rotated(cells, select(0u, 0u - gap, RAGGED));
    @unroll for (var part = 0u; part < PARTS; part++) {
        moved[part] <<= (gap + select(Texel(), WORDS - 1u - words_of(part), RAGGED)) / WORDS;
    }
    return moved;
}
