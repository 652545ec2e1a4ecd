//! When a simulation takes a census, and where the answers go.

use std::collections::VecDeque;

use lifesoup_base::{Pending, Result, Time};
use lifesoup_engine::gpu::{GpuEngine, Hashing};
use lifesoup_gpu::{Gpu, Slice};
use lifesoup_life::{Census, Rule};
use lifesoup_map::Revision;
use web_time::Duration;

use super::{Event, Vitals};

/// While the world runs, there are this many cell updates between two censuses for each of its
/// cells. That keeps counting to a few hundredths of the time, however large the grid.
const UPDATES_PER_CELL: f64 = 400.0;
const SHORTEST_INTERVAL: Duration = Duration::from_millis(100);

/// Up to this many cells, an extra pass for each census costs next to nothing.
const SMALL_WORLD: u64 = 1 << 22;

#[derive(Clone, Copy, PartialEq)]
pub enum Counting {
    Never,
    /// For the vitals: ten times a second at most, and whenever the world stands still.
    NowAndThen,
    /// As well as that, each census is an event.
    EveryGeneration,
}

/// What the world is doing.
#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    Still,
    Running,
    /// It is carrying out commands, which a census should not hold up.
    Busy,
}

/// All that decides a census, and what follows from it.
#[derive(Clone, Copy, PartialEq)]
struct Moment {
    generation: u64,
    revision: Revision,
    rule: Rule,
}

impl Moment {
    fn of(engine: &GpuEngine) -> Self {
        Self { generation: engine.generation(), revision: engine.revision(), rule: engine.rule() }
    }
}

pub struct Censuses {
    pub counting: Counting,
    pub vitals: Vitals,
    /// Whether one has begun, and needs more frames.
    is_underway: bool,
    pending: VecDeque<(Moment, Pending<Census>)>,
    sleep: Option<Pending<f64>>,
    last_asked: Option<(Moment, Time)>,
    last_answered: Option<Moment>,
}

impl Censuses {
    pub fn new(counting: Counting) -> Self {
        Self {
            counting,
            vitals: Vitals::default(),
            is_underway: false,
            pending: VecDeque::new(),
            sleep: None,
            last_asked: None,
            last_answered: None,
        }
    }

    /// Forgets those that are on their way.
    pub fn give_up(&mut self) {
        self.pending.clear();
        (self.is_underway, self.last_asked, self.sleep) = (false, None, None);
    }

    /// The most generations that may pass without a look.
    pub fn longest_step(&self) -> u64 {
        if self.counting == Counting::EveryGeneration { 1 } else { u64::MAX }
    }

    /// The first generation from `now` on that the search for the period needs to see.
    pub fn next_look(&self, now: u64) -> Option<u64> {
        let search = self.vitals.period_search.as_ref()?;
        let is_a_look = |generation| search.next_look(generation) == Some(generation);
        let has_asked = self.pending.iter().any(|(moment, _)| is_a_look(moment.generation));
        search.next_look(now).filter(|_| !has_asked)
    }

    pub fn are_current(&self, engine: &GpuEngine) -> bool {
        self.counting == Counting::Never || self.last_answered == Some(Moment::of(engine))
    }

    pub fn collect(&mut self, events: &mut Vec<Event>) -> Result<()> {
        while let Some((moment, census)) =
            self.pending.pop_front_if(|(_, census)| census.has_arrived())
        {
            let (Moment { generation, rule, .. }, census) = (moment, census.wait()?);
            let last = self.last_answered.replace(moment);
            if last.is_none_or(|last| Moment { generation, ..last } != moment) {
                self.vitals.disturb(generation);
            }
            // Between two passes, the same generation may be counted twice.
            if last != Some(moment) {
                self.vitals.record(generation, census, rule.fills_the_void());
            }
            if self.counting == Counting::EveryGeneration {
                events.push(Event::Counted { generation, census });
            }
        }
        if let Some(share) = Pending::take_arrived(&mut self.sleep)? {
            self.vitals.skipped_share = share;
        }
        Ok(())
    }

    /// Records a census if one is due, and says whether the engine may go on.
    pub fn record(
        &mut self,
        slice: &mut Slice,
        engine: &mut GpuEngine,
        gpu: &Gpu,
        occasion: Occasion,
    ) -> Result<bool> {
        let (now, is_still) = (Moment::of(engine), occasion == Occasion::Still);
        let interval =
            Duration::from_secs_f64(UPDATES_PER_CELL * engine.cells() as f64 / gpu.rate());
        let is_awaited = self.next_look(now.generation) == Some(now.generation);
        let is_due = match (self.counting, self.last_asked) {
            (Counting::Never, _) => false,
            (_, Some((moment, _))) if moment == now => false,
            (Counting::EveryGeneration, _) => true,
            _ if occasion == Occasion::Busy => return Ok(true),
            _ if is_awaited => true,
            _ if !self.pending.is_empty() => false,
            (_, Some((moment, time)))
                if !is_still && moment.revision.start == now.revision.start =>
            {
                time.elapsed() >= interval.max(SHORTEST_INTERVAL)
            }
            _ => true,
        };
        if !is_due && !self.is_underway {
            return Ok(true);
        }
        if occasion == Occasion::Running && !self.is_underway && self.sleep.is_none() {
            self.sleep = Some(engine.read_sleeping_share(slice.encoder)?);
        }
        // A large world is not made to catch up while it runs, as that would wake every tile.
        let is_exact = is_still
            || is_awaited
            || self.counting == Counting::EveryGeneration
            || engine.cells() <= SMALL_WORLD;
        if is_exact && !engine.record_catching_up(slice) {
            return Ok(false);
        }
        self.is_underway = false;
        let Some(census) = engine.record_census(slice, Hashing::Fingerprint)? else {
            self.is_underway = true;
            return Ok(false);
        };
        let moment = Moment { generation: engine.stored_generation(), ..now };
        self.last_asked = Some((moment, Time::now()));
        self.pending.push_back((moment, census));
        Ok(true)
    }
}
