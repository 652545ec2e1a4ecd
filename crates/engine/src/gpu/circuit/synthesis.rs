//! Finds a small circuit for any function of the 512 neighbourhoods.
//!
//! It works on truth tables. A function that is no known signal, nor one gate away from two, is
//! reduced by a signal that decides part of it; what that signal settles no longer matters to the
//! rest, which makes the rest easier. The choices are a little random, and the best try is kept.

use std::collections::HashMap;

use super::{Circuit, Gate, Wire};

/// A bit for each neighbourhood.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Table([u64; 8]);

impl Table {
    pub fn of(holds: impl Fn(u16) -> bool) -> Self {
        Self(std::array::from_fn(|word| {
            (0..64).map(|bit| u64::from(holds(64 * word as u16 + bit)) << bit).sum()
        }))
    }

    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| combine(self.0[word], other.0[word])))
    }

    fn and(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }

    fn xor(self, other: Self) -> Self {
        self.zip(other, |a, b| a ^ b)
    }

    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }

    fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    fn is_empty(self) -> bool {
        self.0 == [0; 8]
    }
}

/// A wire whose value is known for every neighbourhood.
#[derive(Clone, Copy)]
pub struct Signal {
    pub wire: Wire,
    pub table: Table,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    And,
    Or,
    Xor,
}

/// A circuit, and those of its wires that a new function may be built from.
#[derive(Clone)]
pub struct Workbench {
    pub circuit: Circuit,
    /// Whether a choice is one gate.
    pub can_choose: bool,
    /// Each signal is followed by its negation.
    signals: Vec<Signal>,
    random: fastrand::Rng,
}

impl Workbench {
    pub fn new(circuit: Circuit, can_choose: bool) -> Self {
        let mut bench =
            Self { circuit, can_choose, signals: Vec::new(), random: fastrand::Rng::with_seed(0) };
        let zero = bench.circuit.add(Gate::Zero);
        bench.offer(zero, Table([0; 8]));
        bench
    }

    pub fn offer(&mut self, wire: Wire, table: Table) -> Signal {
        let negation = Signal { wire: self.circuit.not(wire), table: table.not() };
        self.signals.extend([Signal { wire, table }, negation]);
        Signal { wire, table }
    }

    pub fn gate(&mut self, operator: Operator, a: Signal, b: Signal) -> Signal {
        let (wire, table) = match operator {
            Operator::And => (self.circuit.and(a.wire, b.wire), a.table.and(b.table)),
            Operator::Or => (self.circuit.or(a.wire, b.wire), a.table.zip(b.table, |a, b| a | b)),
            Operator::Xor => (self.circuit.xor(a.wire, b.wire), a.table.xor(b.table)),
        };
        self.offer(wire, table)
    }

    pub fn choose(&mut self, mask: Signal, yes: Signal, no: Signal) -> Signal {
        let table = mask.table.and(yes.table).xor(mask.table.not().and(no.table));
        let wire = self.circuit.choose(mask.wire, yes.wire, no.wire);
        self.offer(wire, table)
    }

    /// A signal on offer that equals `target` wherever `care` is set.
    fn find(&self, target: Table, care: Table) -> Option<Signal> {
        let ones = target.and(care);
        self.signals.iter().find(|signal| signal.table.and(care) == ones).copied()
    }

    /// The cheapest of `tries` circuits for `target`, counting what `others` need already as free.
    pub fn synthesise(self, target: Table, others: &[Wire], tries: u64) -> (Circuit, Wire) {
        let attempt = |seed| {
            let mut bench = Self { random: fastrand::Rng::with_seed(seed), ..self.clone() };
            let output = bench.build(target, Table([u64::MAX; 8]));
            (bench.circuit, output.wire)
        };
        let cost =
            |(circuit, output): &(Circuit, Wire)| circuit.cost(&[others, &[*output]].concat());
        (1..tries).map(attempt).fold(attempt(0), |a, b| std::cmp::min_by_key(a, b, cost))
    }

    /// A signal that equals `target` wherever `care` is set.
    fn build(&mut self, target: Table, care: Table) -> Signal {
        let (ones, zeros) = (target.and(care), target.not().and(care));
        if let Some(signal) = self.find(target, care) {
            return signal;
        }

        // Signals that can be one input of a final AND or OR, with what each leaves to the other.
        let mut partial = Vec::new();
        for &signal in &self.signals {
            if signal.table.and(ones) == ones {
                partial.push((Operator::And, signal, signal.table.and(zeros)));
            }
            if signal.table.and(zeros).is_empty() {
                partial.push((Operator::Or, signal, signal.table.not().and(ones)));
            }
        }
        partial.retain(|&(_, _, left)| left != zeros && left != ones);
        for (index, &(operator, a, left)) in partial.iter().enumerate() {
            let completes =
                |other: &&(_, _, Table)| other.0 == operator && other.2.and(left).is_empty();
            if let Some(&(_, b, _)) = partial[..index].iter().find(completes) {
                return self.gate(operator, a, b);
            }
        }
        let by_table: HashMap<_, _> =
            self.signals.iter().rev().map(|&s| (s.table.and(care), s)).collect();
        let complement = |&a: &Signal| Some((a, *by_table.get(&a.table.and(care).xor(ones))?));
        if let Some((a, b)) = self.signals.iter().find_map(complement) {
            return self.gate(Operator::Xor, a, b);
        }

        // Masks under which one signal is right already.
        let masks = self.signals.iter().filter(|_| self.can_choose).filter_map(|&mask| {
            let inside = care.and(mask.table);
            let cuts = !inside.is_empty() && inside != care;
            Some((mask, cuts.then(|| self.find(target, inside))??, care.xor(inside)))
        });
        let masks = Vec::from_iter(masks);
        let complete = |&(mask, yes, rest)| Some((mask, yes, self.find(target, rest)?));
        if let Some((mask, yes, no)) = masks.iter().find_map(complete) {
            return self.choose(mask, yes, no);
        }
        if !masks.is_empty() && self.random.bool() {
            let (mask, yes, rest) = masks[self.random.usize(..masks.len())];
            let no = self.build(target, rest);
            return self.choose(mask, yes, no);
        }

        let scored = partial.into_iter().map(|(operator, signal, left)| {
            let whole = if operator == Operator::And { zeros } else { ones };
            let share_left = left.count() as f32 / whole.count() as f32;
            (share_left + 0.3 * self.random.f32(), operator, signal)
        });
        if let Some((score, operator, signal)) = scored.min_by(|a, b| a.0.total_cmp(&b.0))
            && score < 0.6 + 0.4 * self.random.f32()
        {
            let undecided =
                if operator == Operator::And { signal.table } else { signal.table.not() };
            let rest = self.build(target, care.and(undecided));
            return self.gate(operator, signal, rest);
        }

        // Solve one side of a split, then correct that solution on the other side.
        let split = self.best_split(target, care);
        let first = self.build(target, care.and(split.table.not()));
        let errors = first.table.xor(target).and(care);
        if errors.is_empty() {
            return first;
        }
        if self.can_choose {
            let second = self.build(target, care.and(split.table));
            return self.choose(split, second, first);
        }
        let (operator, correction) = if errors.and(zeros).is_empty() {
            (Operator::Or, self.build(target, care.and(split.table).and(first.table.not())))
        } else {
            (Operator::Xor, self.build(errors, care.and(split.table)))
        };
        let correction = self.gate(Operator::And, split, correction);
        self.gate(operator, first, correction)
    }

    /// A signal that cuts `care` in two parts on each of which `target` is nearly constant.
    fn best_split(&mut self, target: Table, care: Table) -> Signal {
        let disorder = |part: Table| {
            let (ones, all) = (part.and(target).count() as f32, part.count() as f32);
            ones * (all - ones) / all
        };
        let sides = |signal: &Signal| [care.and(signal.table), care.and(signal.table.not())];
        let splits = self.signals.iter().filter(|s| !sides(s).into_iter().any(Table::is_empty));
        let scored = splits.map(|&signal| {
            let disorder: f32 = sides(&signal).map(disorder).iter().sum();
            (disorder * (1.0 + 0.2 * self.random.f32()), signal)
        });
        let best = scored.min_by(|a, b| a.0.total_cmp(&b.0));
        best.expect("the offered signals tell apart any two neighbourhoods that the rule does").1
    }
}
