//! A rule becomes a boolean circuit over bit planes, and that becomes WGSL.

mod rule;
mod synthesis;

use std::collections::HashMap;

pub use rule::RuleCircuit;

/// The output of a gate: one bit for each of 128 cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Wire(usize);

/// A way to look sideways, named as in `shaders/cells.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Side {
    West,
    East,
    Partner,
    Stranger,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Gate {
    Zero,
    Input { row: usize, plane: u32 },
    Beside(Side, Wire),
    Not(Wire),
    And(Wire, Wire),
    Or(Wire, Wire),
    Xor(Wire, Wire),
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

    fn and_not(&mut self, a: Wire, b: Wire) -> Wire {
        let not_b = self.not(b);
        self.and(a, not_b)
    }

    /// The gates that `outputs` depend on, with their numbers.
    fn needed_for(&self, outputs: &[Wire]) -> Vec<(usize, Gate)> {
        let mut needed = vec![false; self.gates.len()];
        outputs.iter().for_each(|wire| needed[wire.0] = true);
        for (index, gate) in self.gates.iter().enumerate().rev() {
            match *gate {
                _ if !needed[index] => {}
                Gate::Zero | Gate::Input { .. } => {}
                Gate::Beside(_, a) | Gate::Not(a) => needed[a.0] = true,
                Gate::And(a, b) | Gate::Or(a, b) | Gate::Xor(a, b) => {
                    (needed[a.0], needed[b.0]) = (true, true);
                }
            }
        }
        self.gates.iter().copied().enumerate().filter(|(index, _)| needed[*index]).collect()
    }

    /// Two-input gates count 2 and negations 1, as most chips can fold some of those away.
    fn cost(&self, outputs: &[Wire]) -> u32 {
        let cost = |(_, gate)| match gate {
            Gate::And(..) | Gate::Or(..) | Gate::Xor(..) => 2,
            Gate::Not(_) => 1,
            _ => 0,
        };
        self.needed_for(outputs).into_iter().map(cost).sum()
    }

    /// The body of a function that returns `outputs`: the planes of one row, then of the next.
    ///
    /// Only what is looked at sideways is computed a texel at a time. The rest goes component by
    /// component, since compilers keep to our order and this one needs the fewest registers.
    fn wgsl(&self, outputs: &[Wire]) -> String {
        let gates = self.needed_for(outputs);
        let reads_a_texel =
            |(_, gate): &&(usize, Gate)| matches!(gate, Gate::Input { .. } | Gate::Beside(..));
        let texels: Vec<_> =
            gates.iter().filter(reads_a_texel).map(|&(index, _)| Wire(index)).collect();
        let texels = self.needed_for(&texels);
        let is_texel = |wire: Wire| texels.iter().any(|&(index, _)| index == wire.0);
        let word = |wire: Wire| format!("g{}{}", wire.0, if is_texel(wire) { "[c]" } else { "" });

        let mut lines = Vec::new();
        for &(index, gate) in &texels {
            lines.push(format!("let g{index} = {};", gate.wgsl(|wire| format!("g{}", wire.0))));
        }
        lines.push("var after: Pair;".into());
        lines.push("for (var c = 0u; c < COMPONENTS; c++) {".into());
        for (index, gate) in gates.into_iter().filter(|&(index, _)| !is_texel(Wire(index))) {
            lines.push(format!("    let g{index} = {};", gate.wgsl(word)));
        }
        let planes = outputs.len() / 2;
        for (index, &wire) in outputs.iter().enumerate() {
            lines.push(format!(
                "    after[{}][{}][c] = {};",
                index / planes,
                index % planes,
                word(wire)
            ));
        }
        lines.extend(["}".into(), "return after;".into()]);
        lines.iter().map(|line| format!("    {line}\n")).collect()
    }
}

impl Gate {
    fn wgsl(self, name: impl Fn(Wire) -> String) -> String {
        match self {
            Self::Zero => "0u".into(),
            Self::Input { row, plane } => format!("row{row}[{plane}]"),
            Self::Beside(side, a) => format!("{side:?}({})", name(a)).to_lowercase(),
            Self::Not(a) => format!("~{}", name(a)),
            Self::And(a, b) => format!("{} & {}", name(a), name(b)),
            Self::Or(a, b) => format!("{} | {}", name(a), name(b)),
            Self::Xor(a, b) => format!("{} ^ {}", name(a), name(b)),
        }
    }
}
