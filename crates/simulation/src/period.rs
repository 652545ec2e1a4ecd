//! Finds the period of a world that repeats, from a few censuses.
//!
//! Two censuses that are alike lie a multiple of the period apart. For each prime factor of that
//! multiple, one look at the right generation says whether the period needs it.

pub struct PeriodSearch {
    /// A generation of the cycle, and its fingerprint.
    generation: u64,
    fingerprint: u64,
    multiple: u64,
    /// The primes by which the multiple may yet be divided.
    untried: Vec<u64>,
}

impl PeriodSearch {
    /// The world has had this fingerprint `multiple` generations earlier or later too.
    pub fn new(generation: u64, fingerprint: u64, multiple: u64) -> Self {
        let (mut untried, mut rest, mut factor) = (Vec::new(), multiple, 2);
        while rest > 1 {
            if factor * factor > rest {
                factor = rest;
            }
            match rest % factor {
                0 => {
                    untried.push(factor);
                    rest /= factor;
                }
                _ => factor += 1,
            }
        }
        Self { generation, fingerprint, multiple, untried }
    }

    pub fn period(&self) -> Option<u64> {
        self.untried.is_empty().then_some(self.multiple)
    }

    /// The first generation from `now` on that is worth a look.
    pub fn next_look(&self, now: u64) -> Option<u64> {
        let wanted = self.generation + self.multiple / self.untried.last()?;
        Some(now + (wanted % self.multiple + self.multiple - now % self.multiple) % self.multiple)
    }

    pub fn record(&mut self, generation: u64, fingerprint: u64) {
        if self.next_look(generation) == Some(generation)
            && let Some(prime) = self.untried.pop()
        {
            match fingerprint == self.fingerprint {
                true => self.multiple /= prime,
                false => self.untried.retain(|&other| other != prime),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_looks_find_any_period() {
        for (period, times) in [(1, 1), (1, 48), (2, 360), (30, 8), (49, 14), (65_536, 3), (97, 97)]
        {
            let (mut search, mut now) =
                (PeriodSearch::new(1000, 1000 % period, period * times), 1000);
            for _ in 0..10 {
                now = search.next_look(now + 5).unwrap_or(now);
                search.record(now, now % period);
            }
            assert_eq!(search.period(), Some(period));
        }
    }
}
