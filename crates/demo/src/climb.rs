//! The climb: the tuned kernel on a grid that grows fourfold, rung after rung.

use lifesoup_base::{Error, Result};
use lifesoup_engine::{
    bench::{Contender, Measurement, Testbed, Trial},
    gpu::LargestGrid,
};
use lifesoup_gpu::{Gpu, Timer};
use lifesoup_life::{Size, Soup};

use super::results::Limit;

pub const FIRST_SIDE: u32 = 1024;
const SMALLEST_SIDE: u32 = 256;

/// Generations a second: the climb stops short of fewer than the first, and the presenter may go on
/// to the second. Below that, one pass comes near a watchdog's patience.
const SMOOTH: f64 = 60.0;
const BEARABLE: f64 = 20.0;

/// Of the GPU's memory. The last grid stays on show while the next is made.
const SHARE_OF_MEMORY: f64 = 0.6;

/// A fresh grid runs slowly enough to be seen burning for this share of its time, in which it gets
/// to this generation. Then it runs flat out.
const SLOW_SHARE: f64 = 0.55;
const SLOW_GENERATIONS: f64 = 2500.0;

/// After the presenter has chosen a size, the climb waits for this many seconds.
const HOLD_SECONDS: f64 = 15.0;

pub struct Climb {
    /// The grid that is running, and its age.
    pub rung: Option<Trial>,
    pub rung_age: f64,
    rung_length: f64,
    coming: Option<Trial>,
    /// From small to large.
    pub rungs: Vec<Measurement>,
    pub limit: Option<Limit>,
    pub age: f64,
    length: f64,
    hold: f64,
    is_watched: bool,
}

impl Climb {
    pub fn new(testbed: &Testbed, length: f64, is_watched: bool) -> Self {
        Self {
            rung: None,
            rung_age: 0.0,
            rung_length: 0.0,
            coming: Some(trial_at(testbed, FIRST_SIDE)),
            rungs: Vec::new(),
            limit: None,
            age: 0.0,
            length,
            hold: 0.0,
            is_watched,
        }
    }

    pub fn trials(&mut self) -> impl Iterator<Item = &mut Trial> {
        self.rung.iter_mut().chain(&mut self.coming)
    }

    pub fn side(&self) -> u32 {
        self.rung.as_ref().map_or(FIRST_SIDE, |rung| rung.soup.size.width)
    }

    pub fn is_over(&self) -> bool {
        self.limit.is_some() && self.hold == 0.0 && (self.age >= self.length || self.rung.is_none())
    }

    pub fn advance(&mut self, testbed: &Testbed, seconds: f64) {
        self.rung_age += seconds;
        self.age += if self.hold > 0.0 { 0.0 } else { seconds };
        self.hold = (self.hold - seconds).max(0.0);
        let timed =
            self.rung.as_ref().filter(|rung| rung.is_timed(testbed) && self.coming.is_none());
        let Some(rung) = timed.and_then(Trial::measurement) else { return };
        self.rungs.retain(|other| other.size != rung.size);
        self.rungs.insert(self.rungs.partition_point(|other| other.size < rung.size), rung);

        if self.limit.is_none() && self.hold == 0.0 && self.rung_age >= self.rung_length {
            let is_late = (self.age >= self.length).then_some(Limit::Time);
            self.limit = self.limit_at(testbed, 2 * rung.size, SMOOTH, 1.0).or(is_late);
            self.coming = self.limit.is_none().then(|| trial_at(testbed, 2 * rung.size));
        }
    }

    /// Goes a rung up or down, as the presenter asks, unless there is a limit in the way.
    pub fn resize(&mut self, testbed: &Testbed, is_up: bool) -> Option<Limit> {
        let side = if is_up { 2 * self.side() } else { SMALLEST_SIDE.max(self.side() / 2) };
        let limit = self.limit_at(testbed, side, BEARABLE, 1.0).filter(|_| is_up);
        if limit.is_none() && self.coming.is_none() {
            (self.coming, self.limit) = (Some(trial_at(testbed, side)), None);
        }
        self.hold = HOLD_SECONDS;
        limit
    }

    pub fn work(&mut self, testbed: &Testbed, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        if let Some(coming) = &mut self.coming {
            match coming.prepare(testbed, encoder) {
                Ok(true) => self.step_up(testbed),
                Ok(false) if testbed.gpu.timer() == Timer::Clock => return Ok(()),
                Ok(false) => {}
                Err(Error::TooLarge(_)) => (self.coming, self.limit) = (None, Some(Limit::Memory)),
                Err(error) => return Err(error),
            }
        }
        let Some(rung) = &mut self.rung else { return Ok(()) };
        let progress = self.rung_age / (SLOW_SHARE * self.rung_length);
        let due = match self.is_watched && progress < 1.0 {
            true => ((SLOW_GENERATIONS * progress.powi(2)) as u64).saturating_sub(rung.generation),
            false => u64::MAX,
        };
        if due >= rung.depth().into() { rung.start_sample(testbed, encoder, due) } else { Ok(()) }
    }

    /// The grid that was coming is ready. It gets its share of the time that is left.
    fn step_up(&mut self, testbed: &Testbed) {
        self.rung = self.coming.take();
        let side = self.side();
        // Small grids leave most of a GPU idle, so it will get faster yet.
        let hope =
            if testbed.gpu.is_software() { 1.5 } else { (16384.0 / f64::from(side)).max(1.0) };
        let is_in_reach =
            |&doublings: &u32| self.limit_at(testbed, side << doublings, SMOOTH, hope).is_none();
        let rungs_left = 1 + (1..10).take_while(is_in_reach).count();
        // Making each takes some of its time.
        let share = 0.8 * (self.length - self.age) / rungs_left as f64;
        (self.rung_age, self.rung_length) =
            (0.0, if self.hold > 0.0 { 3.0 } else { share.max(0.0) });
    }

    /// What stands in the way of a grid, if the GPU's rate were `hope` times the best so far.
    fn limit_at(&self, testbed: &Testbed, side: u32, slowest: f64, hope: f64) -> Option<Limit> {
        let cells = f64::from(side).powi(2);
        let best = self.rungs.iter().map(|rung| rung.cells_per_second).reduce(f64::max);
        if !fits(&testbed.gpu, side) {
            Some(Limit::Memory)
        } else {
            best.filter(|best| hope * best / cells < slowest).map(|_| Limit::Smoothness)
        }
    }
}

pub fn fits(gpu: &Gpu, side: u32) -> bool {
    let largest = LargestGrid::on(gpu);
    let bytes = f64::from(side).powi(2) * largest.bytes as f64 / largest.size.cells() as f64;
    side <= largest.size.width && bytes <= SHARE_OF_MEMORY * gpu.likely_memory_bytes() as f64
}

/// Islands have a shape at any size, where plain soup is an even grey from afar.
pub fn soup_at(side: u32) -> Soup {
    Soup { islands: true, ..Soup::plain(Size::square(side), side.into(), 0.5) }
}

fn trial_at(testbed: &Testbed, side: u32) -> Trial {
    Trial::new(testbed, Contender::Tuned, lifesoup_life::Rule::LIFE, soup_at(side))
}
