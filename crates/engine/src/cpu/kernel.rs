//! One generation of a block of rows that fits the first-level cache.

use lifesoup_life::{Event, Rule};

use super::row::{Lanes, Row};

/// A two-state B/S rule, ready for the kernel.
#[derive(Clone, Copy)]
pub struct Law {
    is_life: bool,
    /// By the number of live cells among all nine: all ones if a dead, or a live, centre lives.
    outcomes: [[Lanes; 2]; 10],
}

impl Law {
    pub fn new(rule: &Rule) -> Self {
        let mask = |lives: bool| Lanes([if lives { u32::MAX } else { 0 }; 8]);
        let outcomes = std::array::from_fn(|total| {
            [
                mask(total < 9 && rule.table().allows(Event::Birth, total)),
                mask(total > 0 && rule.table().allows(Event::Survival, total - 1)),
            ]
        });
        Self { is_life: *rule == Rule::LIFE, outcomes }
    }

    /// Replaces each row but the last two by the next generation of the row below it.
    /// The number of rows is even.
    #[inline(always)]
    pub fn advance(&self, rows: &mut [Row]) {
        #[cfg(target_arch = "x86_64")]
        if self.is_life && is_x86_feature_detected!("avx512f") {
            // SAFETY: the processor has just said that it has these instructions.
            return unsafe { super::avx512::advance_life(rows) };
        }
        if self.is_life {
            advance_by(rows, life);
        } else {
            advance_by(
                rows,
                #[inline(always)]
                |far, upper, lower, centre| self.any_rule(far, upper, lower, centre),
            );
        }
    }

    #[inline(always)]
    fn any_rule(&self, far: Sum, upper: Sum, lower: Sum, centre: Lanes) -> Lanes {
        let low = Sum::of(upper.ones, lower.ones, far.ones);
        let high = Sum::of(upper.twos, lower.twos, far.twos);
        let (twos, carry) = (low.twos ^ high.ones, low.twos & high.ones);
        let (fours, eights) = (high.twos ^ carry, high.twos & carry);
        let from = |total| self.outcome_from(total, low.ones, centre);
        let below_eight =
            choose(fours, choose(twos, from(0), from(2)), choose(twos, from(4), from(6)));
        choose(eights, below_eight, from(8))
    }

    /// The outcome for a total that is `even` plus `ones`.
    #[inline(always)]
    fn outcome_from(&self, even: usize, ones: Lanes, centre: Lanes) -> Lanes {
        let ([a, b], [c, d]) = (self.outcomes[even], self.outcomes[even + 1]);
        choose(ones, choose(centre, a, b), choose(centre, c, d))
    }
}

#[inline(always)]
fn choose(by: Lanes, if_zero: Lanes, if_one: Lanes) -> Lanes {
    if_zero ^ (by & (if_zero ^ if_one))
}

#[derive(Clone, Copy)]
struct Sum {
    ones: Lanes,
    twos: Lanes,
}

impl Sum {
    #[inline(always)]
    fn of(a: Lanes, b: Lanes, c: Lanes) -> Self {
        Self { ones: a ^ b ^ c, twos: (a & b) | ((a ^ b) & c) }
    }

    /// Each cell plus its two neighbours in the row, for the even and the odd words.
    #[inline(always)]
    fn across(row: Row) -> [Self; 2] {
        [
            Self::of(row.even, row.odd, row.west_of_even()),
            Self::of(row.even, row.odd, row.east_of_odd()),
        ]
    }
}

/// B3/S23 in nine gates, and six on `upper` and `lower` alone that two output rows share. A random
/// search over circuits found it; the tests try it on every input.
#[inline(always)]
fn life(far: Sum, upper: Sum, lower: Sum, centre: Lanes) -> Lanes {
    let (carry, twos_differ) = (upper.ones & lower.ones, upper.twos ^ lower.twos);
    let odd = far.ones ^ (upper.ones ^ lower.ones);
    let twos = (carry ^ twos_differ) ^ far.twos;
    let fits = (twos & far.twos) ^ ((upper.twos ^ carry) | twos_differ);
    (odd | centre) & !((odd | far.ones) ^ twos) & fits
}

#[inline(always)]
fn advance_by(rows: &mut [Row], next: impl Fn(Sum, Sum, Sum, Lanes) -> Lanes) {
    let (pairs, _) = rows.as_chunks_mut::<2>();
    let (mut a, mut b) = (Sum::across(pairs[0][0]), Sum::across(pairs[0][1]));
    for index in 1..pairs.len() {
        let (upper, [lower, last]) = (pairs[index - 1][1], pairs[index]);
        let c = Sum::across(lower);
        pairs[index - 1][0] = Row {
            even: next(a[0], b[0], c[0], upper.even),
            odd: next(a[1], b[1], c[1], upper.odd),
        };
        let d = Sum::across(last);
        pairs[index - 1][1] = Row {
            even: next(d[0], b[0], c[0], lower.even),
            odd: next(d[1], b[1], c[1], lower.odd),
        };
        (a, b) = (c, d);
    }
}
