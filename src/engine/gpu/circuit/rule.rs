//! The circuit of a rule: four rows in, and the next generation of the middle two out.
//! Two at a time, because they share the sum of those two rows.

use super::{
    Circuit, Gate, Side, Wire,
    synthesis::{Operator, Signal, Table, Workbench},
};
use crate::life::{CENTRE, Family, Rule};

/// One wire for each of four consecutive rows.
type Rows = [Wire; 4];

pub struct RuleCircuit {
    /// The function `advance` that `shaders/step.wgsl` calls.
    pub wgsl: String,
    /// Roughly how many times dearer than Life a generation is.
    pub cost: u32,
}

impl RuleCircuit {
    pub fn new(rule: &Rule) -> Self {
        let mut circuit = Circuit::default();
        let states: [Vec<Wire>; 4] = std::array::from_fn(|row| {
            (0..rule.planes()).map(|plane| circuit.add(Gate::Input { row, plane })).collect()
        });
        let alive = states.each_ref().map(|state| match rule.family {
            Family::TwoState => state[0],
            Family::Generations { .. } => is_state(&mut circuit, state, 1, rule.states()),
            Family::Immigration => circuit.or(state[0], state[1]),
        });
        let mut outputs = Vec::new();
        for centre in [1, 2] {
            let lives = if [Rule::LIFE, Rule::IMMIGRATION].contains(rule) {
                life(&mut circuit, alive, centre)
            } else {
                any_rule(&mut circuit, rule, alive, centre, &outputs)
            };
            outputs.extend(match rule.family {
                Family::TwoState => vec![lives],
                Family::Generations { states: count } => {
                    age(&mut circuit, &states[centre], alive[centre], lives, count)
                }
                Family::Immigration => colour(
                    &mut circuit,
                    states.each_ref().map(|s| s[1]),
                    centre,
                    alive[centre],
                    lives,
                ),
            });
        }

        let wgsl = format!(
            "// {rule}: the next generation of row1 and row2.\n\
             fn advance(row0: Row, row1: Row, row2: Row, row3: Row) -> Pair {{\n{}}}\n",
            circuit.wgsl(&outputs)
        );
        const COST_OF_LIFE: u32 = 90;
        Self { wgsl, cost: circuit.cost(&outputs).div_ceil(COST_OF_LIFE).max(1) }
    }
}

#[derive(Clone, Copy)]
struct Sum {
    ones: Wire,
    twos: Wire,
}

/// A full adder. Adders with the same `a` and `b` share two of their five gates.
fn sum(circuit: &mut Circuit, a: Wire, b: Wire, c: Wire) -> Sum {
    let (either, both) = (circuit.xor(a, b), circuit.and(a, b));
    let carry = circuit.and(either, c);
    Sum { ones: circuit.xor(either, c), twos: circuit.or(both, carry) }
}

/// Each cell plus its two neighbours in the row.
fn sum_across(circuit: &mut Circuit, cells: Wire) -> Sum {
    let [partner, stranger] =
        [Side::Partner, Side::Stranger].map(|s| circuit.add(Gate::Beside(s, cells)));
    sum(circuit, cells, partner, stranger)
}

/// The row that row `centre` does not share with the other output row.
fn far_from(centre: usize) -> usize {
    if centre == 1 { 0 } else { 3 }
}

/// B3/S23 from three row sums in ten gates, and four that both output rows share. A random search
/// over circuits found it, so its wires mean little; the tests try it on every input.
fn life(circuit: &mut Circuit, alive: Rows, centre: usize) -> Wire {
    let [far, upper, lower] = [far_from(centre), 1, 2].map(|row| sum_across(circuit, alive[row]));
    let ones = circuit.xor(upper.ones, lower.ones);
    let twos = circuit.xor(upper.twos, lower.twos);
    let four = circuit.and(upper.twos, lower.twos);
    let crossed = circuit.xor(upper.ones, twos);
    // Negated here, where both rows share it, for chips with no and-not.
    let not_twos = circuit.not(twos);

    let partial = circuit.xor(far.ones, upper.ones);
    let mixed = circuit.or(ones, partial);
    let odd = circuit.xor(lower.ones, partial);
    let odd_or_alive = circuit.or(alive[centre], odd);
    let some = circuit.or(crossed, mixed);
    let fits = circuit.xor(four, some);
    let all_twos = circuit.xor(not_twos, far.twos);
    let hits = circuit.xor(mixed, all_twos);
    let candidate = circuit.and(odd_or_alive, fits);
    circuit.and(candidate, hits)
}

/// Offers the synthesiser the cells and their sums, and lets it find the rest.
fn any_rule(
    circuit: &mut Circuit,
    rule: &Rule,
    alive: Rows,
    centre: usize,
    others: &[Wire],
) -> Wire {
    let counted = rule.lattice.neighbours() | CENTRE;
    let mut bench = Workbench::new(std::mem::take(circuit));
    let cell = |bench: &mut Workbench, position: usize| {
        let row = alive[centre + position / 3 - 1];
        let side = [Some(Side::West), None, Some(Side::East)][position % 3];
        let wire = side.map_or(row, |side| bench.circuit.add(Gate::Beside(side, row)));
        Signal { wire, table: Table::of(|cells| cells >> position & 1 == 1) }
    };
    let own = cell(&mut bench, 4);
    bench.offer(own.wire, own.table);

    let (mut ones, mut twos) = (Vec::new(), Vec::new());
    for row in [1, 2, far_from(centre)] {
        let first = 3 * (row + 1 - centre);
        if counted >> first & 7 == 7 {
            let sum = sum_across(&mut bench.circuit, alive[row]);
            let bit = |weight| Table::of(|cells| (cells >> first & 7).count_ones() & weight != 0);
            ones.push(Signal { wire: sum.ones, table: bit(1) });
            twos.push(Signal { wire: sum.twos, table: bit(2) });
        } else {
            let positions = (first..first + 3).filter(|position| counted >> position & 1 == 1);
            ones.extend(positions.map(|position| cell(&mut bench, position)));
        }
    }
    add_up(&mut bench, ones, twos);

    if !rule.is_totalistic() {
        // A shape is mostly told by its corners and its edges, and by which lie opposite.
        for positions in [[0, 8, 2, 6], [1, 7, 3, 5]] {
            let cells = positions.map(|position| cell(&mut bench, position));
            let cells = cells.map(|cell| bench.offer(cell.wire, cell.table));
            let [a, b] = [0, 2].map(|i| half_add(&mut bench, cells[i], cells[i + 1]));
            add_up(&mut bench, vec![a[0], b[0]], vec![a[1], b[1]]);
        }
    }
    let tries = if rule.is_totalistic() { 200 } else { 40 };
    let (built, lives) = bench.synthesise(Table::of(|cells| rule.lives(cells)), others, tries);
    *circuit = built;
    lives
}

fn half_add(bench: &mut Workbench, a: Signal, b: Signal) -> [Signal; 2] {
    [Operator::Xor, Operator::And].map(|operator| bench.gate(operator, a, b))
}

/// Adds signals worth one and signals worth two, so that each bit of the total is on offer.
fn add_up(bench: &mut Workbench, ones: Vec<Signal>, twos: Vec<Signal>) {
    let (mut column, mut carries) = (ones, twos);
    while let Some(&first) = column.first() {
        let mut total = bench.offer(first.wire, first.table);
        for more in column[1..].chunks(2) {
            let [mut sum, mut carry] = half_add(bench, total, more[0]);
            if let Some(&third) = more.get(1) {
                let [new_sum, second_carry] = half_add(bench, sum, third);
                (sum, carry) = (new_sum, bench.gate(Operator::Or, carry, second_carry));
            }
            total = sum;
            carries.push(carry);
        }
        column = std::mem::take(&mut carries);
    }
}

/// Whether the state is `value`, given that it is below `states`.
fn is_state(circuit: &mut Circuit, planes: &[Wire], value: u16, states: u16) -> Wire {
    let lowest = value.trailing_zeros() as usize;
    (0..planes.len()).filter(|&bit| bit != lowest).fold(planes[lowest], |all, bit| {
        match value >> bit & 1 {
            1 => circuit.and(all, planes[bit]),
            _ if value | 1 << bit < states => circuit.and_not(all, planes[bit]),
            _ => all,
        }
    })
}

/// Generations: the state goes up by one, unless the cell stays dead or survives.
fn age(circuit: &mut Circuit, planes: &[Wire], alive: Wire, lives: Wire, states: u16) -> Vec<Wire> {
    let occupied = planes[1..].iter().fold(planes[0], |any, &plane| circuit.or(any, plane));
    let survives = circuit.and(alive, lives);
    let in_play = circuit.or(occupied, lives);
    let mut carry = circuit.xor(in_play, survives);
    let last = is_state(circuit, planes, states - 1, states);
    let next_plane = |(bit, &plane): (usize, &Wire)| {
        let sum = circuit.xor(plane, carry);
        carry = circuit.and(plane, carry);
        // Counting past the last state gives `states`, whose ones must be cleared.
        if states >> bit & 1 == 1 { circuit.xor(sum, last) } else { sum }
    };
    planes.iter().enumerate().map(next_plane).collect()
}

/// Immigration: a newborn has three parents, so it takes the second colour if the number of
/// parents of that colour has its twos bit set.
fn colour(
    circuit: &mut Circuit,
    second: Rows,
    centre: usize,
    alive: Wire,
    lives: Wire,
) -> Vec<Wire> {
    let [far, upper, lower] = [far_from(centre), 1, 2].map(|row| sum_across(circuit, second[row]));
    let carry = sum(circuit, upper.ones, lower.ones, far.ones).twos;
    let twos =
        [lower.twos, far.twos, carry].into_iter().fold(upper.twos, |any, w| circuit.or(any, w));
    let inherited = circuit.and_not(twos, alive);
    let colour = circuit.or(inherited, second[centre]);
    let lives_as_second = circuit.and(lives, colour);
    vec![circuit.xor(lives, lives_as_second), lives_as_second]
}
