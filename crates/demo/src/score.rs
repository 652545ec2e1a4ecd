//! The score: the tuned kernel on one size of grid, which is the same for every GPU.

use egui::{Align2, vec2};
use lifesoup_base::{Error, Result};
use lifesoup_engine::bench::{Contender, Testbed, Trial};
use lifesoup_life::{Rule, Size, Soup, grouped, precisely_in_words};

use super::{
    climb,
    slide::{AMBER, FAINT, INK, Slide, Type},
};

pub const SIDE: u32 = 16384;

/// Such as `4,096 × 4,096`.
pub fn grid(side: u32) -> String {
    format!("{0} × {0}", grouped(side.into()))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Score {
    NotMeasured,
    DoesNotFit,
    WrongCells,
    Measured { cells_per_second: f64, spread: f64 },
}

impl Score {
    pub fn rate(self) -> Option<f64> {
        let Self::Measured { cells_per_second, .. } = self else { return None };
        Some(cells_per_second)
    }

    pub fn spread(self) -> Option<f64> {
        let Self::Measured { spread, .. } = self else { return None };
        Some(spread)
    }

    /// The figure, or that there is none.
    pub fn headline(self) -> String {
        self.rate().map_or("No score".into(), precisely_in_words)
    }

    /// What follows the headline.
    pub fn meaning(self) -> String {
        match self {
            Self::NotMeasured => "that part of the demo did not finish".into(),
            Self::DoesNotFit => format!("{} cells do not fit this GPU", grid(SIDE)),
            Self::WrongCells => "the cells were wrong".into(),
            Self::Measured { spread, .. } => {
                format!("cell updates a second, ±{:.1}%", 100.0 * spread)
            }
        }
    }
}

pub struct Scoring {
    /// None if the grid does not fit.
    pub trial: Option<Trial>,
    /// It counts from when the cells have been checked.
    pub age: f64,
}

impl Scoring {
    pub fn new(testbed: &Testbed) -> Self {
        let soup = Soup::plain(Size::square(SIDE), 1, 0.5);
        let trial = || Trial::new(testbed, Contender::Tuned, Rule::LIFE, soup);
        Self { trial: climb::fits(&testbed.gpu, SIDE).then(trial), age: 0.0 }
    }

    pub fn advance(&mut self, seconds: f64) {
        if self.trial.as_ref().is_some_and(|trial| trial.is_right.is_some()) {
            self.age += seconds;
        }
    }

    pub fn work(&mut self, testbed: &Testbed, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let Some(trial) = &mut self.trial else { return Ok(()) };
        match trial.prepare(testbed, encoder) {
            Ok(true) => trial.start_sample(testbed, encoder, u64::MAX)?,
            Ok(false) => {}
            Err(Error::TooLarge(_)) => self.trial = None,
            Err(error) => return Err(error),
        }
        Ok(())
    }

    pub fn score(&self, testbed: &Testbed) -> Score {
        let Some(trial) = &self.trial else { return Score::DoesNotFit };
        match trial.measurement().zip(trial.spread()).filter(|_| trial.is_timed(testbed)) {
            Some((measurement, _)) if !measurement.verified => Score::WrongCells,
            Some((measurement, spread)) => {
                Score::Measured { cells_per_second: measurement.cells_per_second, spread }
            }
            None => Score::NotMeasured,
        }
    }
}

pub fn show(slide: &Slide, score: Score, adapter: &str) {
    let line = format!("Every GPU is timed on the same soup of {} cells.", grid(SIDE));
    slide.banner("The score", &line);
    let [figure, meaning] = match score {
        Score::NotMeasured => ["…".into(), "checking the cells".into()],
        _ => [score.headline(), score.meaning()],
    };
    let lines = [
        (-84.0, Type(30.0, INK), adapter),
        (0.0, Type(110.0, AMBER), &figure),
        (84.0, Type(30.0, FAINT), &meaning),
    ];
    slide.on_a_plate(|| {
        let areas = lines.map(|(y, style, text)| {
            let at = slide.area.center() + vec2(0.0, y);
            slide.text_within(620.0, at, Align2::CENTER_CENTER, style, text)
        });
        // The plate keeps its size while the figure changes.
        areas[0]
            .union(areas[2])
            .union(egui::Rect::from_center_size(slide.area.center(), vec2(620.0, 0.0)))
    });
}
