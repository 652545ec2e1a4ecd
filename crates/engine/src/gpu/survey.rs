//! Reads the tiles' statuses back now and then, without waiting for them. They tell how much of the
//! grid sleeps, and which tiles the infinite plane must take and give back.
//!
//! Nothing moves further in a generation than the rule's range. So once the plane has a margin of empty tiles
//! around those that a survey found occupied, it may be stepped until light has crossed that
//! margin: the *horizon*. The next surveys are on their way well before that.

use std::collections::{BTreeSet, HashSet, VecDeque};

use lifesoup_base::{Pending, Result};
use lifesoup_life::Point;

use super::{
    atlas::Atlas,
    directory::{Directory, Turnover},
    layout::Status,
};

/// Generations between two surveys of a bounded grid.
const INTERVAL: u64 = 512;

/// This many surveys are taken on the way to the horizon: two in flight, and one being recorded.
const SURVEYS_TO_HORIZON: u64 = 3;

/// In tiles. A wider margin lets a small pattern run for longer between surveys.
const MARGINS: [u32; 4] = [8, 4, 2, 1];

/// The world counts as ash when less than the first share of its occupied tiles change, and until
/// more than the second do.
const ASH_BELOW: f64 = 0.3;
const LIVELY_ABOVE: f64 = 0.45;

/// Listing the tiles that are awake takes a dispatch of its own. That pays only with this many
/// times as many tiles as the GPU steps at once.
const WORTH_LISTING: f64 = 4.0;

struct Survey {
    generation: u64,
    /// Of the pass before it, unless the world has been changed from outside since.
    pass_length: Option<u32>,
    statuses: Pending<Vec<Status>>,
    /// Slots that have been given cells since.
    edited: HashSet<u32>,
}

/// What the next passes will be like, as far as the last survey tells.
#[derive(Clone, Copy)]
pub struct Forecast {
    /// As a share of a pass in which no tile sleeps.
    pub cost: f64,
    /// Whether there are many tiles, and most are empty or have settled.
    pub is_mostly_asleep: bool,
    /// Whether there are many tiles with cells, and most have settled.
    pub is_ash: bool,
}

impl Forecast {
    pub const LIVELY: Self = Self { cost: 1.0, is_mostly_asleep: false, is_ash: false };

    fn after(self, statuses: &[Status], many_tiles: u32) -> Self {
        let count =
            |holds: fn(Status) -> bool| statuses.iter().filter(|&&s| holds(s)).count() as f64;
        let (changed, occupied) = (count(Status::has_changed), count(Status::is_occupied));
        let (all, many) = (statuses.len() as f64, f64::from(many_tiles));
        Self {
            // Each changed tile wakes about one more. The floor bounds the harm of a sudden wake.
            cost: (2.0 * changed / all + 0.125).min(1.0),
            is_mostly_asleep: all > WORTH_LISTING * many && changed < all / 2.0,
            is_ash: occupied > many
                && changed < occupied * if self.is_ash { LIVELY_ABOVE } else { ASH_BELOW },
        }
    }
}

pub struct Surveyor {
    /// See [`super::Tuning::many_tiles`].
    many_tiles: u32,
    /// The rule's.
    range: u32,
    pending: VecDeque<Survey>,
    /// The generations of the last survey that was started, and of the last that was acted on.
    started: u64,
    known: u64,
    period: Option<u32>,
    pub forecast: Forecast,
}

impl Surveyor {
    pub fn new(many_tiles: u32, rule: &lifesoup_life::Rule, generation: u64) -> Self {
        Self {
            range: rule.range(),
            many_tiles,
            pending: VecDeque::new(),
            started: generation,
            known: generation,
            period: None,
            forecast: Forecast::LIVELY,
        }
    }

    /// Gives the infinite plane these tiles and their margins, as they are about to get cells in
    /// generation `latest`.
    pub fn occupy(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        atlas: &mut Atlas,
        tiles: &BTreeSet<Point>,
        latest: u64,
    ) -> Result<()> {
        let Directory::Sparse(sparse) = &atlas.directory else { return Ok(()) };
        let margin =
            self.margin_for(atlas, sparse.occupied().count() + tiles.len(), latest - self.known);
        let filled = tiles.iter().copied().collect();
        atlas.turn_over(encoder, &Turnover { filled, emptied: Vec::new(), margin })?;
        for survey in &mut self.pending {
            survey.edited.extend(tiles.iter().map(|&tile| atlas.directory.slot_of(tile)));
        }
        Ok(())
    }

    /// A number of generations that leaves every cell as it is, if a pass has been seen to.
    pub fn period(&self) -> Option<u32> {
        self.period
    }

    /// The cells or the rule are being changed.
    pub fn forget_period(&mut self) {
        self.period = None;
        self.pending.iter_mut().for_each(|survey| survey.pass_length = None);
    }

    /// Whole periods have passed, so all that is known holds for that much later.
    pub fn skip(&mut self, generations: u64) {
        (self.started, self.known) = (self.started + generations, self.known + generations);
        self.pending.iter_mut().for_each(|survey| survey.generation += generations);
    }

    /// The last generation that the tiles are known to be enough for.
    pub fn horizon(&self, atlas: &Atlas) -> u64 {
        match &atlas.directory {
            Directory::Sparse(sparse) => self.known + self.reach(atlas, sparse.margin()),
            Directory::Dense(_) => u64::MAX,
        }
    }

    /// The generation from which the next survey is due.
    pub fn due(&self, atlas: &Atlas) -> u64 {
        match &atlas.directory {
            Directory::Sparse(sparse) => {
                self.started + self.reach(atlas, sparse.margin()) / SURVEYS_TO_HORIZON
            }
            _ if self.pending.is_empty() && self.period.is_none() => self.started + INTERVAL,
            _ => u64::MAX,
        }
    }

    /// It must follow a whole pass, which reached `generation`.
    pub fn start(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        atlas: &Atlas,
        generation: u64,
        pass_length: Option<u32>,
    ) -> Result<()> {
        let slots = atlas.directory.slots() as usize;
        let statuses = atlas.gpu.read_buffer(encoder, &atlas.current().statuses, slots)?;
        self.pending.push_back(Survey {
            generation,
            pass_length,
            statuses,
            edited: HashSet::new(),
        });
        self.started = generation;
        Ok(())
    }

    /// How many generations light takes to cross a `margin` of tiles.
    fn reach(&self, atlas: &Atlas, margin: u32) -> u64 {
        u64::from(margin * shorter_side(atlas) / self.range)
    }

    pub fn is_idle(&self) -> bool {
        self.pending.is_empty()
    }

    /// Whether there is a survey that has not yet arrived, and none that has.
    pub fn is_awaited(&self) -> bool {
        self.pending.front().is_some_and(|survey| !survey.statuses.has_arrived())
    }

    /// Acts on the surveys that have arrived. The world may be at any generation up to `latest`.
    /// If there is no room for more tiles, the horizon stays where it is.
    pub fn collect(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        atlas: &mut Atlas,
        latest: u64,
    ) -> Result<()> {
        while let Some(survey) = self.pending.pop_front_if(|survey| survey.statuses.has_arrived()) {
            let statuses = survey.statuses.wait()?;
            self.forecast = self.forecast.after(&statuses, self.many_tiles);

            let all_sleep = !statuses.iter().any(|status| status.wakes_any());
            self.period = self.period.or(survey.pass_length.filter(|_| all_sleep));

            let Directory::Sparse(sparse) = &atlas.directory else { continue };
            let occupied = statuses.iter().filter(|status| status.is_occupied()).count();
            let margin =
                self.margin_for(atlas, occupied + survey.edited.len(), latest - survey.generation);
            let is_occupied = |slot: u32| {
                statuses.get(slot as usize).is_some_and(|status| status.is_occupied())
                    || survey.edited.contains(&slot)
            };
            let turnover = sparse.compare(is_occupied, margin);
            atlas.turn_over(encoder, &turnover)?;
            self.known = survey.generation;
        }
        Ok(())
    }

    /// The widest margin that costs next to nothing around the occupied tiles, but at least what light
    /// has crossed in the `generations` since they were found occupied.
    fn margin_for(&self, atlas: &Atlas, occupied: usize, generations: u64) -> u32 {
        // A tile costs more under a long range.
        let affordable = (self.many_tiles / self.range) as usize;
        let is_cheap = |&margin: &u32| occupied * (2 * margin as usize + 1).pow(2) <= affordable;
        let generations = generations.max(SURVEYS_TO_HORIZON);
        let crossed = (generations * u64::from(self.range)).div_ceil(shorter_side(atlas).into());
        MARGINS.into_iter().find(is_cheap).unwrap_or(1).max(crossed as u32)
    }
}

fn shorter_side(atlas: &Atlas) -> u32 {
    atlas.layout.tile_width().min(atlas.layout.tile_height)
}
