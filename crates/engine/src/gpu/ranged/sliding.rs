//! Generates the arithmetic of `shaders/engine/ranged/sliding.wgsl`.

use lifesoup_gpu::{Source, shader_file};
use lifesoup_life::{
    Event,
    ranged::{Outline, Ranged},
};

use super::{
    Method,
    arithmetic::{Accumulator, Code, Number, Word, digits_for},
    thresholds,
};

/// In a row. Neighbouring cells are in neighbouring words.
const WORDS: i32 = 8;

/// The words of a lane that shares its rows with another.
const HALF: i32 = 4;

pub fn source(common: Source, rule: &Ranged, method: Method, ragged: bool) -> Source {
    let (own_parts, functions) = match method {
        Method::Columns => (2, functions(&Columns(rule), rule)),
        _ => (1, functions(&Rims(rule), rule)),
    };
    let rows_alike = if ragged { 1 } else { 4 };
    common
        .number("OWN_PARTS", own_parts)
        .number("ROWS_ALIKE", rows_alike)
        .number("ROW_GROUPS", if rule.states > 8 { 0 } else { 4 / rows_alike })
        .code(&functions)
        .code(shader_file!("engine/ranged/sliding"))
}

/// The numbers that a lane carries from row to row.
trait Sums {
    fn first(&self, code: &mut Code) -> Vec<Number>;

    /// Those of the row below.
    fn next(&self, code: &mut Code, sums: &[Number]) -> Vec<Number>;

    /// Calls `each` with the count of each of the lane's words, in order.
    fn counts(&self, code: &mut Code, sums: &[Number], each: impl FnMut(&mut Code, &Number));
}

fn functions(method: &impl Sums, rule: &Ranged) -> String {
    let list = |words: &[Word]| Vec::from_iter(words.iter().map(Word::to_string)).join(", ");
    let mut first = Code::default();
    let first_sums = method.first(&mut first);
    let (words, digits) = (first_sums.len(), first_sums[0].len());
    let parameter = |code: &mut Code| {
        let all = Vec::from_iter((0..words * digits).map(|i| code.name(format!("sums[{i}]"))));
        Vec::from_iter(all.chunks(digits).map(<[Word]>::to_vec))
    };

    let mut next = Code::default();
    let sums = parameter(&mut next);
    let next_sums = method.next(&mut next, &sums);

    let (mut apply, mut lives) = (Code::default(), Vec::new());
    let sums = parameter(&mut apply);
    method.counts(&mut apply, &sums, |code, count| {
        let alive = code.name(format!("alive[{}][{}]", lives.len() / 4, lives.len() % 4));
        lives.push(apply_rule(code, rule, count, alive));
    });
    let mut texels = Vec::from_iter(lives.chunks(4).map(|four| format!("Texel({})", list(four))));
    texels.resize(2, "Texel()".into());

    [
        format!("alias Sums = array<u32, {}>;\n", words * digits),
        format!(
            "fn first_sums(at: Cursor) -> Sums {{\n{}    return Sums({});\n}}\n",
            first.text,
            list(&first_sums.concat())
        ),
        format!(
            "fn next_sums(at: Cursor, sums: Sums) -> Sums {{\n{}    return Sums({});\n}}\n",
            next.text,
            list(&next_sums.concat())
        ),
        format!(
            "fn apply_rule(sums: Sums, alive: Words) -> Words {{\n{}    return Words({});\n}}\n",
            apply.text,
            texels.join(", ")
        ),
    ]
    .join("\n")
}

/// A count is in an interval if it has reached an odd number of thresholds. Those of birth and of
/// survival are taken in pairs, so that one comparison serves both.
fn apply_rule(code: &mut Code, rule: &Ranged, count: &[Word], alive: Word) -> Word {
    let never = area(rule) + 1;
    let [birth, survival] = [Event::Birth, Event::Survival].map(|event| {
        Vec::from_iter(
            thresholds(rule, event).into_iter().map(|it| it as u32).filter(|&it| it < never),
        )
    });
    (0..birth.len().max(survival.len())).fold(Word::Zeros, |lives, index| {
        let [birth, survival] =
            [&birth, &survival].map(|list| list.get(index).copied().unwrap_or(never));
        let reached = code.at_least(count, alive, birth, survival);
        code.xor(lives, reached)
    })
}

/// The highest count, with the middle cell.
fn area(rule: &Ranged) -> u32 {
    rule.highest_count() as u32 + rule.weight_with_middle(0, 0) as u32
}

/// The eight words of the row that is so far below the lane's.
fn row(code: &mut Code, down: i32) -> Vec<Number> {
    let words = code.name(format!("words_at(at, {down})"));
    (0..WORDS).map(|word| vec![code.name(format!("{words}[{}][{}]", word / 4, word % 4))]).collect()
}

/// The number of the cells that are `column` to the right of those in the first word.
fn at_column(code: &mut Code, row: &[Number], column: i32) -> Number {
    code.shifted(&row[column.rem_euclid(WORDS) as usize], column.div_euclid(WORDS))
}

/// See [`Method::Columns`].
struct Columns<'a>(&'a Ranged);

impl Sums for Columns<'_> {
    fn first(&self, code: &mut Code) -> Vec<Number> {
        let range = self.0.range as i32;
        let mut columns = vec![Accumulator::new(digits_for(2 * self.0.range + 1)); WORDS as usize];
        for down in -range..=range {
            for (column, cells) in columns.iter_mut().zip(row(code, down)) {
                column.add(code, &cells);
            }
        }
        columns.into_iter().map(|column| column.finish(code)).collect()
    }

    fn next(&self, code: &mut Code, sums: &[Number]) -> Vec<Number> {
        let range = self.0.range as i32;
        let (entering, leaving) = (row(code, range + 1), row(code, -range));
        (0..sums.len())
            .map(|word| code.counted(&sums[word], entering[word][0], leaving[word][0]))
            .collect()
    }

    fn counts(&self, code: &mut Code, sums: &[Number], mut each: impl FnMut(&mut Code, &Number)) {
        let (range, side) = (self.0.range as i32, 2 * self.0.range + 1);
        let mut first = Accumulator::new(digits_for(side * side));
        // Any eight columns in a line are one of each word, so their sum can be shifted and reused.
        let eights = if side >= 16 { side as i32 / WORDS } else { 0 };
        if eights > 0 {
            let start = (-range).rem_euclid(WORDS);
            let columns = Vec::from_iter((start..start + WORDS).map(|x| at_column(code, sums, x)));
            let eight = code.total(&columns, digits_for(8 * side));
            for index in 0..eights {
                let term = code.shifted(&eight, (-range).div_euclid(WORDS) + index);
                first.add(code, &term);
            }
        }
        for x in -range + WORDS * eights..=range {
            let term = at_column(code, sums, x);
            first.add(code, &term);
        }

        let mut count = first.finish(code);
        each(code, &count);
        for word in 1..WORDS {
            let [gained, lost] = [word + range, word - range - 1].map(|x| at_column(code, sums, x));
            count = code.slid(&count, &gained, &lost);
            each(code, &count);
        }
    }
}

/// See [`Method::Rims`].
struct Rims<'a>(&'a Ranged);

impl Rims<'_> {
    fn has(&self, x: i32, y: i32) -> bool {
        y.unsigned_abs() <= self.0.range && self.0.weight_with_middle(x, y) != 0
    }

    fn accumulators(&self) -> Vec<Accumulator> {
        vec![Accumulator::new(digits_for(area(self.0))); HALF as usize]
    }

    /// The columns in which `holds`.
    fn columns(&self, holds: impl Fn(i32) -> bool) -> Vec<i32> {
        let range = self.0.range as i32;
        (-range..=range).filter(|&x| holds(x)).collect()
    }
}

/// Adds to each count the numbers that `row` has in those columns.
fn add_columns(code: &mut Code, counts: &mut [Accumulator], row: &[Number], columns: &[i32]) {
    for x in columns {
        for (word, count) in (0..).zip(&mut *counts) {
            let term = at_column(code, row, word + x);
            count.add(code, &term);
        }
    }
}

impl Sums for Rims<'_> {
    fn first(&self, code: &mut Code) -> Vec<Number> {
        let (range, mut counts) = (self.0.range as i32, self.accumulators());
        if matches!(self.0.outline(), Some(Outline::Disc | Outline::Circle | Outline::Diamond)) {
            // Each column of these is a shorter one, with a cell more at both ends.
            let mut grown = row(code, 0);
            for half in 0..=range {
                if half > 0 {
                    let (above, below) = (row(code, -half), row(code, half));
                    for (word, column) in grown.iter_mut().enumerate() {
                        let terms = [column.clone(), above[word].clone(), below[word].clone()];
                        *column = code.total(&terms, digits_for(2 * half as u32 + 1));
                    }
                }
                let ending = self.columns(|x| self.has(x, half) && !self.has(x, half + 1));
                add_columns(code, &mut counts, &grown, &ending);
            }
        } else {
            for y in -range..=range {
                let cells = row(code, y);
                add_columns(code, &mut counts, &cells, &self.columns(|x| self.has(x, y)));
            }
        }
        counts.into_iter().map(|count| count.finish(code)).collect()
    }

    fn next(&self, code: &mut Code, sums: &[Number]) -> Vec<Number> {
        let (range, mut counts) = (self.0.range as i32, self.accumulators());
        // A lost cell is added as its complement, which is 1 too much. That is taken off at the end.
        let mut excess = 0;
        for y in -range..=range + 1 {
            let cells = row(code, y);
            let gained = self.columns(|x| self.has(x, y - 1) && !self.has(x, y));
            add_columns(code, &mut counts, &cells, &gained);
            for x in self.columns(|x| !self.has(x, y - 1) && self.has(x, y)) {
                for (word, count) in (0..).zip(&mut counts) {
                    let lost = at_column(code, &cells, word + x)[0];
                    let complement = code.not(lost);
                    count.add(code, &[complement]);
                }
                excess += 1;
            }
        }
        let digit = |digit| if -excess >> digit & 1 == 1 { Word::Ones } else { Word::Zeros };
        let correction = Vec::from_iter((0..sums[0].len()).map(digit));
        let finish = |(mut count, before): (Accumulator, &Number)| {
            count.add(code, before);
            count.add(code, &correction);
            count.finish(code)
        };
        counts.into_iter().zip(sums).map(finish).collect()
    }

    fn counts(&self, code: &mut Code, sums: &[Number], mut each: impl FnMut(&mut Code, &Number)) {
        sums.iter().for_each(|count| each(code, count));
    }
}
