//! The race as the audience sees it.

use egui::{Align2, Rect, pos2, vec2};
use lifesoup_engine::bench::Contender;

use super::{
    race::{Lane, Phase, Race, WINDOW},
    slide::{self, ALARM, AMBER, FAINT, INK, RULE, SKY, Slide, Type},
};
use crate::Frame;
use lifesoup_base::Result;
use lifesoup_gpu::Gpu;
use lifesoup_life::{Rule, grouped, in_words, precisely_in_words};
use lifesoup_render::{Camera, Pane, Shot};

const LANE_WIDTH: f32 = 293.0;

fn picture_of(lane: usize) -> Rect {
    Rect::from_min_size(pos2(24.0 + 313.0 * lane as f32, 128.0), vec2(LANE_WIDTH, LANE_WIDTH))
}

pub struct RaceView([Pane; 4]);

impl RaceView {
    pub fn new(gpu: &Gpu) -> Self {
        Self(std::array::from_fn(|_| Pane::new(gpu, Rule::LIFE)))
    }

    pub fn draw(&mut self, frame: &mut Frame, race: &Race) -> Result<()> {
        for (index, (pane, lane)) in self.0.iter_mut().zip(&race.lanes).enumerate() {
            let Some((generation, cells)) = &lane.shown else { continue };
            let viewport = slide::viewport(frame.size, picture_of(index));
            // A whole number of pixels a cell is sharpest.
            let zoom = viewport.size[0].div_ceil(WINDOW.width * 2 / 3).into();
            let camera = Camera { zoom, ..Camera::new(viewport.screen(), &Rule::LIFE) };
            let shot = super::shot(camera, viewport, frame.seconds);
            // As if paused, cells cool by the generation, so a lane that has barely begun stays hot.
            let shot = Shot { speed: if *generation < 100 { 0.0 } else { shot.speed }, ..shot };
            pane.record(frame.encoder, cells, *generation, &shot, frame.target)?;
        }
        Ok(())
    }
}

pub fn show(slide: &Slide, race: &Race) {
    let cells = in_words(race.lanes[0].trial.soup.size.cells() as f64);
    let line = match race.phase {
        Phase::Checking => "Checking four engines against the reference…".into(),
        Phase::Timing { .. } | Phase::LiningUp => "Timing each of them, flat out…".into(),
        Phase::Running { .. } => {
            format!(
                "One soup of {cells} cells. Each has computed for {}.",
                duration(race.seconds_each())
            )
        }
    };
    slide.heading(1256.0, "The race", &line);
    let lead = race.lanes.iter().map(generation_of).max().unwrap_or(0).max(1);
    for (index, lane) in race.lanes.iter().enumerate() {
        show_lane(slide, picture_of(index), lane, lead);
    }
}

fn generation_of(lane: &Lane) -> u64 {
    lane.shown.as_ref().map_or(0, |(generation, _)| *generation)
}

fn show_lane(slide: &Slide, picture: Rect, lane: &Lane, lead: u64) {
    let (trial, generation) = (&lane.trial, generation_of(lane));
    let (name, difference) = match trial.contender {
        Contender::Naive => {
            ("Tutorial shader", "Takes a texel for each cell, and reads nine to update one.")
        }
        Contender::Packed => {
            ("Packed shader", "Takes a bit for each cell, and updates 32 of them at once.")
        }
        Contender::Tuned | Contender::Skipping | Contender::Settled => {
            ("Tuned shader", "Also keeps a tile in registers for many generations.")
        }
        Contender::Cpu if cfg!(target_family = "wasm") => {
            ("CPU engine", "Has the same tricks, on the one core that a page gets.")
        }
        Contender::Cpu => ("CPU engine", "Has the same tricks, on every core of the processor."),
    };
    let colour = if trial.contender == Contender::Tuned { AMBER } else { SKY };
    let below = |y: f32| picture.left_bottom() + vec2(0.0, y);
    let line = |y, style, text: &str| {
        slide.text_within(LANE_WIDTH, below(y), Align2::LEFT_TOP, style, text)
    };
    slide.text(picture.left_top() - vec2(0.0, 8.0), Align2::LEFT_BOTTOM, Type(32.0, colour), name);
    slide.outline(picture, 1.5, RULE);

    line(4.0, Type(64.0, INK), &grouped(generation));
    line(74.0, Type(22.0, FAINT), if generation == 1 { "generation" } else { "generations" });
    let room = Rect::from_min_size(below(108.0), vec2(LANE_WIDTH, 18.0));
    slide.fill(room, 2.0, RULE);
    slide.bar(room, generation as f64 / lead as f64, colour);
    match (trial.is_right, trial.measurement().map(|it| it.cells_per_second)) {
        (Some(false), _) => line(138.0, Type(26.0, ALARM), "WRONG cells"),
        (_, Some(rate)) => {
            line(138.0, Type(26.0, colour), &format!("{} cells/s", precisely_in_words(rate)))
        }
        (Some(true), None) => line(138.0, Type(26.0, colour), "checked"),
        (None, None) => line(138.0, Type(26.0, FAINT), "checking…"),
    };
    slide.paragraph(LANE_WIDTH, below(180.0), Type(22.0, FAINT), difference);
}

fn duration(seconds: f64) -> String {
    match seconds {
        1.0.. => format!("{seconds:.1} seconds"),
        0.01.. => format!("{:.0} milliseconds", 1000.0 * seconds),
        _ => format!("{:.1} milliseconds", 1000.0 * seconds),
    }
}
