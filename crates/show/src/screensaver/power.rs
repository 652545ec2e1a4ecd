//! Whether the computer runs on its battery.

use std::time::Duration;

use lifesoup_base::{Pending, Time};
use starship_battery::{Manager, State};

const INTERVAL: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Supply {
    Mains,
    Battery,
}

impl Supply {
    /// A computer that cannot tell has no battery.
    pub fn of_this_computer() -> Self {
        if states_of_batteries().contains(&State::Discharging) {
            Self::Battery
        } else {
            Self::Mains
        }
    }

    pub fn has_a_battery() -> bool {
        !states_of_batteries().is_empty()
    }
}

fn states_of_batteries() -> Vec<State> {
    let batteries = Manager::new().and_then(|manager| manager.batteries());
    batteries.into_iter().flatten().flatten().map(|battery| battery.state()).collect()
}

/// Asks again now and then, on another thread, as some batteries are slow to answer.
pub struct Power {
    ask: fn() -> Supply,
    supply: Supply,
    asked: Time,
    answer: Option<Pending<Supply>>,
}

impl Power {
    pub fn new(ask: fn() -> Supply) -> Self {
        Self { ask, supply: ask(), asked: Time::now(), answer: None }
    }

    pub fn supply(&self) -> Supply {
        self.supply
    }

    pub fn update(&mut self) {
        self.supply = Pending::take_arrived(&mut self.answer).ok().flatten().unwrap_or(self.supply);
        if self.answer.is_none() && self.asked.elapsed() >= INTERVAL {
            let ask = self.ask;
            (self.answer, self.asked) = (Some(Pending::spawn(move |_| Ok(ask()))), Time::now());
        }
    }
}
