//! Writes bit-sliced arithmetic as straight-line WGSL.

use std::{collections::HashMap, fmt};

/// One bit of each of 32 cells.
#[derive(Clone, Copy, PartialEq)]
pub enum Word {
    Zeros,
    Ones,
    Named(usize),
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Zeros => write!(f, "0u"),
            Self::Ones => write!(f, "0xffffffffu"),
            Self::Named(number) => write!(f, "t{number}"),
        }
    }
}

/// A word for each binary digit, the lowest first.
pub type Number = Vec<Word>;

/// How many binary digits it takes to count up to `highest`.
pub fn digits_for(highest: u32) -> usize {
    highest.max(1).ilog2() as usize + 1
}

/// The body of a function. No expression occurs twice.
#[derive(Default)]
pub struct Code {
    pub text: String,
    known: HashMap<String, Word>,
}

impl Code {
    pub fn name(&mut self, expression: String) -> Word {
        let fresh = Word::Named(self.known.len());
        *self.known.entry(expression).or_insert_with_key(|expression| {
            self.text += &format!("    let {fresh} = {expression};\n");
            fresh
        })
    }

    pub fn not(&mut self, a: Word) -> Word {
        self.name(format!("~{a}"))
    }

    pub fn xor(&mut self, a: Word, b: Word) -> Word {
        self.name(format!("{a} ^ {b}"))
    }

    /// This and [`Self::majority`] share no term, so that each is one instruction on NVIDIA's chips.
    fn parity(&mut self, [a, b, c]: [Word; 3]) -> Word {
        self.name(format!("{a} ^ ({b} ^ {c})"))
    }

    fn majority(&mut self, [a, b, c]: [Word; 3]) -> Word {
        self.name(match c {
            Word::Zeros => format!("{a} & {b}"),
            Word::Ones => format!("{a} | {b}"),
            _ => format!("({a} & {b}) | ({c} & ({a} | {b}))"),
        })
    }

    /// The number of the cells that are `by` bits higher in the same words.
    pub fn shifted(&mut self, number: &[Word], by: i32) -> Number {
        let operator = if by > 0 { ">>" } else { "<<" };
        let shift = |&word| match word {
            Word::Named(_) if by != 0 => self.name(format!("{word} {operator} {}u", by.abs())),
            _ => word,
        };
        number.iter().map(shift).collect()
    }

    pub fn total(&mut self, terms: &[Number], digits: usize) -> Number {
        let mut sum = Accumulator::new(digits);
        terms.iter().for_each(|term| sum.add(self, term));
        sum.finish(self)
    }

    /// `counter + up - down`, for single bits.
    pub fn counted(&mut self, counter: &[Word], up: Word, down: Word) -> Number {
        let mut toggles = self.xor(up, down);
        let count = |&digit| {
            let after = self.xor(digit, toggles);
            toggles = self.name(format!("{toggles} & ({digit} ^ {down})"));
            after
        };
        counter.iter().map(count).collect()
    }

    /// `sum + gained - lost`. The last two have as many digits as each other.
    pub fn slid(&mut self, sum: &[Word], gained: &[Word], lost: &[Word]) -> Number {
        let (mut change, mut borrow) = (Vec::new(), Word::Zeros);
        for (&gained, &lost) in gained.iter().zip(lost) {
            change.push(self.parity([gained, lost, borrow]));
            let lacking = self.not(gained);
            borrow = self.majority([lacking, lost, borrow]);
        }
        change.resize(sum.len(), borrow);
        self.total(&[sum.to_vec(), change], sum.len())
    }

    /// Where `number` is at least `if_set` for the cells in `choice`, and `if_clear` for the others.
    pub fn at_least(&mut self, number: &[Word], choice: Word, if_clear: u32, if_set: u32) -> Word {
        let mut holds = Word::Ones;
        for digit in 0..number.len().max(digits_for(if_clear.max(if_set))) {
            let bound_is_zero = match [if_clear, if_set].map(|bound| bound >> digit & 1 == 0) {
                [true, true] => Word::Ones,
                [false, false] => Word::Zeros,
                [false, true] => choice,
                [true, false] => self.not(choice),
            };
            let own = number.get(digit).copied().unwrap_or(Word::Zeros);
            holds = self.majority([own, holds, bound_is_zero]);
        }
        holds
    }
}

/// A carry-save sum. It adds as soon as a digit has three words, so few are live at a time. What
/// overflows its digits is dropped.
#[derive(Clone)]
pub struct Accumulator(Vec<Vec<Word>>);

impl Accumulator {
    pub fn new(digits: usize) -> Self {
        Self(vec![Vec::new(); digits])
    }

    pub fn add(&mut self, code: &mut Code, number: &[Word]) {
        for (digit, &word) in number.iter().enumerate() {
            self.add_at(code, digit, word);
        }
    }

    fn add_at(&mut self, code: &mut Code, digit: usize, word: Word) {
        let Some(waiting) = self.0.get_mut(digit).filter(|_| word != Word::Zeros) else { return };
        waiting.push(word);
        if let Ok(three) = <[Word; 3]>::try_from(&waiting[..]) {
            self.carry(code, digit, three);
        }
    }

    fn carry(&mut self, code: &mut Code, digit: usize, three: [Word; 3]) {
        self.0[digit] = vec![code.parity(three)];
        let carry = code.majority(three);
        self.add_at(code, digit + 1, carry);
    }

    pub fn finish(mut self, code: &mut Code) -> Number {
        for digit in 0..self.0.len() {
            if let [a, b] = self.0[digit][..] {
                self.carry(code, digit, [a, b, Word::Zeros]);
            }
        }
        self.0.iter().map(|words| words.first().copied().unwrap_or(Word::Zeros)).collect()
    }
}
