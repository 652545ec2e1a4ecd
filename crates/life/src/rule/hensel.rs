//! Alan Hensel's letters for the shapes that a number of neighbours can take.

use std::sync::LazyLock;

/// For each number of neighbours, a bit for each of its shapes (Hensel's letters) that qualifies.
pub type Conditions = [u16; 9];

/// The cells around the middle one.
const AROUND: u16 = 0b111_101_111;

/// The letters for 0 to 4 neighbours; `n` neighbours use those of `8 - n`.
const LETTERS: [&str; 5] = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz"];

/// One neighbourhood for each letter, a row to an octal digit. Turns and mirror images share its
/// letter, and so does its negative.
const EXAMPLES: [&[u16]; 5] = [
    &[0],
    &[0o001, 0o002],
    &[0o003, 0o005, 0o012, 0o050, 0o014, 0o104],
    &[0o013, 0o105, 0o052, 0o007, 0o016, 0o142, 0o015, 0o106, 0o051, 0o141],
    &[0o017, 0o505, 0o252, 0o055, 0o152, 0o143, 0o107, 0o146, 0o053, 0o151, 0o116, 0o145, 0o154],
];

const fn folded(count: usize) -> usize {
    if count > 4 { 8 - count } else { count }
}

pub fn letters(count: usize) -> &'static str {
    LETTERS[folded(count)]
}

pub const fn every_shape(count: usize) -> u16 {
    (1 << EXAMPLES[folded(count)].len()) - 1
}

/// The position of the letter for `neighbours` among the letters for their number.
pub fn shape(neighbours: u16) -> u8 {
    static SHAPES: LazyLock<[u8; 512]> = LazyLock::new(|| {
        let mut shapes = [0; 512];
        for (count, examples) in EXAMPLES.iter().enumerate() {
            for (letter, &example) in (0..).zip(*examples) {
                for image in images(example) {
                    shapes[usize::from(image)] = letter;
                    if count < 4 {
                        shapes[usize::from(image ^ AROUND)] = letter;
                    }
                }
            }
        }
        shapes
    });
    SHAPES[usize::from(neighbours)]
}

/// The eight turns and reflections of a neighbourhood.
fn images(mut neighbourhood: u16) -> [u16; 8] {
    const MIRROR: [u16; 9] = [2, 1, 0, 5, 4, 3, 8, 7, 6];
    const TRANSPOSE: [u16; 9] = [0, 3, 6, 1, 4, 7, 2, 5, 8];
    std::array::from_fn(|step| {
        let moves = if step % 2 == 0 { MIRROR } else { TRANSPOSE };
        neighbourhood = (0..9).map(|bit| (neighbourhood >> bit & 1) << moves[bit]).sum();
        neighbourhood
    })
}

/// The shortest spelling of one half of a rule, such as `2-a3`.
pub fn spell(conditions: &Conditions) -> String {
    let mut text = String::new();
    for (count, &shapes) in conditions.iter().enumerate().filter(|(_, shapes)| **shapes != 0) {
        let with_bit = |wanted: u16| -> String {
            let all = letters(count).char_indices();
            all.filter(|(i, _)| shapes >> i & 1 == wanted).map(|(_, letter)| letter).collect()
        };
        let (present, absent) = (with_bit(1), with_bit(0));
        text += &match absent.len() {
            0 => count.to_string(),
            missing if missing + 1 < present.len() => format!("{count}-{absent}"),
            _ => format!("{count}{present}"),
        };
    }
    text
}
