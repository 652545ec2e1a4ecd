//! A rule becomes a boolean circuit over bit planes, and that becomes WGSL.

mod rule;
mod synthesis;

use std::collections::HashMap;

pub use rule::{Gates, signals, wgsl};

/// The output of a gate: one bit for each cell of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Wire(usize);

/// A way to look sideways, named as in `shaders/engine/rows.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Side {
    West,
    East,
    Inner,
    Outer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Gate {
    Zero,
    Cells { row: usize, plane: u32 },
    Sums { row: usize, signal: u32 },
    Beside(Side, Wire),
    Not(Wire),
    And(Wire, Wire),
    Or(Wire, Wire),
    Xor(Wire, Wire),
    Choose { mask: Wire, yes: Wire, no: Wire },
}

/// Gates in an order in which they can be computed. No gate occurs twice.
#[derive(Clone, Default)]
struct Circuit {
    gates: Vec<Gate>,
    known: HashMap<Gate, Wire>,
}

impl Circuit {
    fn add(&mut self, gate: Gate) -> Wire {
        *self.known.entry(gate).or_insert_with(|| {
            self.gates.push(gate);
            Wire(self.gates.len() - 1)
        })
    }

    fn not(&mut self, a: Wire) -> Wire {
        match self.gates[a.0] {
            Gate::Not(inner) => inner,
            _ => self.add(Gate::Not(a)),
        }
    }

    fn and(&mut self, a: Wire, b: Wire) -> Wire {
        self.add(Gate::And(a.min(b), a.max(b)))
    }

    fn or(&mut self, a: Wire, b: Wire) -> Wire {
        self.add(Gate::Or(a.min(b), a.max(b)))
    }

    fn xor(&mut self, a: Wire, b: Wire) -> Wire {
        self.add(Gate::Xor(a.min(b), a.max(b)))
    }

    /// `yes` where `mask` is set, and `no` elsewhere.
    fn choose(&mut self, mask: Wire, yes: Wire, no: Wire) -> Wire {
        match self.gates[mask.0] {
            Gate::Not(mask) => self.add(Gate::Choose { mask, yes: no, no: yes }),
            _ => self.add(Gate::Choose { mask, yes, no }),
        }
    }

    fn and_not(&mut self, a: Wire, b: Wire) -> Wire {
        let not_b = self.not(b);
        self.and(a, not_b)
    }

    /// The gates that `outputs` depend on, with their numbers.
    fn needed_for(&self, outputs: &[Wire]) -> Vec<(usize, Gate)> {
        let mut needed = vec![false; self.gates.len()];
        outputs.iter().for_each(|wire| needed[wire.0] = true);
        for (index, gate) in self.gates.iter().enumerate().rev() {
            if needed[index] {
                gate.inputs().for_each(|wire| needed[wire.0] = true);
            }
        }
        self.gates.iter().copied().enumerate().filter(|(index, _)| needed[*index]).collect()
    }

    /// Gates count 2 and negations 1, as most chips can fold some of those away.
    fn cost(&self, outputs: &[Wire]) -> u32 {
        let is_negated = |wire: Wire| matches!(self.gates[wire.0], Gate::Not(_));
        let cost = |(_, gate)| match gate {
            // A compiler moves the negation into the spelling, and then finds no choice there.
            Gate::Choose { yes, no, .. } if is_negated(yes) || is_negated(no) => 6,
            Gate::And(..) | Gate::Or(..) | Gate::Xor(..) | Gate::Choose { .. } => 2,
            Gate::Not(_) => 1,
            _ => 0,
        };
        self.needed_for(outputs).into_iter().map(cost).sum()
    }

    /// Statements that compute each output and assign it to its place, a `Words`.
    ///
    /// Only what is looked at sideways is computed a whole row at a time. The rest goes word by
    /// word, as AMD's compiler keeps to our order and this one needs the fewest registers; or texel
    /// by texel, as NVIDIA's then fuses every three-input gate.
    fn wgsl(&self, outputs: &[Output], gates: Gates, parts: u32) -> String {
        let (header, index, kind) = match gates {
            Gates::TwoInput | Gates::Choice => {
                ("var word = 0u; word < WORDS; word++", "[word / 4u][word % 4u]", "u32")
            }
            _ => ("var part = 0u; part < PARTS; part++", "[part]", "Texel"),
        };
        let wires: Vec<_> = outputs.iter().map(|output| output.wire).collect();
        let gates = self.needed_for(&wires);
        let whole = gates.iter().filter(|(_, gate)| gate.whole_row().is_some());
        let whole = self.needed_for(&whole.map(|&(index, _)| Wire(index)).collect::<Vec<_>>());
        let is_whole = |wire: Wire| whole.iter().any(|&(index, _)| index == wire.0);
        let name = |wire: Wire, index: &str| match is_whole(wire) {
            true => format!("g{}{index}", wire.0),
            false => format!("g{}", wire.0),
        };

        let mut lines = Vec::new();
        for &(number, gate) in &whole {
            let by_parts = || {
                let parts = (0..parts)
                    .map(|part| gate.wgsl("Texel", |wire| name(wire, &format!("[{part}]"))));
                format!("Words({})", parts.collect::<Vec<_>>().join(", "))
            };
            lines.push(format!("let g{number} = {};", gate.whole_row().unwrap_or_else(by_parts)));
        }
        lines.push(format!("@unroll for ({header}) {{"));
        for (number, gate) in gates.into_iter().filter(|&(number, _)| !is_whole(Wire(number))) {
            lines.push(format!(
                "    let g{number} = {};",
                gate.wgsl(kind, |wire| name(wire, index))
            ));
        }
        for Output { place, wire } in outputs {
            lines.push(format!("    {place}{index} = {};", name(*wire, index)));
        }
        lines.push("}".into());
        lines.iter().map(|line| format!("    {line}\n")).collect()
    }
}

struct Output {
    place: String,
    wire: Wire,
}

impl Gate {
    fn inputs(self) -> impl Iterator<Item = Wire> {
        let inputs = match self {
            Self::Zero | Self::Cells { .. } | Self::Sums { .. } => [None; 3],
            Self::Beside(_, a) | Self::Not(a) => [Some(a), None, None],
            Self::And(a, b) | Self::Or(a, b) | Self::Xor(a, b) => [Some(a), Some(b), None],
            Self::Choose { mask, yes, no } => [mask, yes, no].map(Some),
        };
        inputs.into_iter().flatten()
    }

    /// The expression for a gate that gives a whole row at once.
    fn whole_row(self) -> Option<String> {
        match self {
            Self::Cells { row, plane } => Some(format!("row{row}[{plane}]")),
            Self::Sums { row, signal } => Some(format!("sums{row}[{signal}]")),
            Self::Beside(side, a) => Some(format!("{side:?}(g{})", a.0).to_lowercase()),
            _ => None,
        }
    }

    /// The expression for any other, of the type `kind`.
    fn wgsl(self, kind: &str, name: impl Fn(Wire) -> String) -> String {
        match self {
            Self::Not(a) => format!("~{}", name(a)),
            Self::And(a, b) => format!("{} & {}", name(a), name(b)),
            Self::Or(a, b) => format!("{} | {}", name(a), name(b)),
            Self::Xor(a, b) => format!("{} ^ {}", name(a), name(b)),
            // Compilers know this spelling for their instruction.
            Self::Choose { mask, yes, no } => {
                format!("({0} & {1}) | (~{0} & {2})", name(mask), name(yes), name(no))
            }
            _ => format!("{kind}()"),
        }
    }
}
