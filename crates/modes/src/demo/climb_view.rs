//! The climb as the audience sees it.

use egui::{Align2, Color32, Rect, Vec2, pos2, vec2};
use lifesoup_base::Result;
use lifesoup_engine::{bench::Measurement, gpu::Gatherer};
use lifesoup_gpu::Gpu;
use lifesoup_life::{Rule, grouped, in_words, metric, precisely_in_words};
use lifesoup_map::Detail;
use lifesoup_render::{Camera, Renderer};

use super::{
    climb::Climb,
    results::Results,
    slide::{self, ALARM, AMBER, FAINT, INK, RULE, SKY, Slide, Type},
};
use crate::Frame;

const PICTURE: Rect = Rect { min: pos2(604.0, 24.0), max: pos2(1256.0, 676.0) };
const GRAPH: Rect = Rect { min: pos2(56.0, 520.0), max: pos2(540.0, 640.0) };
const TEXT_WIDTH: f32 = 556.0;

const PULL_BACK_SECONDS: f64 = 1.6;

/// Lengths in metres.
const THINGS: [(f64, &str); 7] = [
    (0.9, "wider than a door"),
    (1.8, "wider than a person is tall"),
    (3.9, "longer than a small car"),
    (12.0, "longer than a bus"),
    (30.0, "longer than a blue whale"),
    (105.0, "longer than a football pitch"),
    (330.0, "wider than the Eiffel Tower is tall"),
];

pub struct ClimbView {
    renderer: Renderer<Gatherer>,
}

/// The cells across the picture. A new grid begins at the scale of the last.
fn cells_across(climb: &Climb) -> f64 {
    let progress = (climb.rung_age / PULL_BACK_SECONDS).min(1.0);
    f64::from(climb.side()) * 0.5f64.powf(1.0 - progress * progress * (3.0 - 2.0 * progress))
}

impl ClimbView {
    pub fn new(gpu: &Gpu) -> Self {
        let mut renderer = Renderer::new(gpu, Detail::Quick);
        renderer.keeps_overview = false;
        Self { renderer }
    }

    pub fn draw(&mut self, frame: &mut Frame, climb: &mut Climb) -> Result<()> {
        let viewport = slide::viewport(frame.size, PICTURE);
        let zoom = f64::from(viewport.size[0]) / cells_across(climb);
        let camera = Camera { zoom, ..Camera::new(viewport.screen(), &Rule::LIFE) };
        let (shot, format) =
            (super::shot(camera, viewport, frame.seconds), frame.target.texture().format());
        let engine = climb.rung.as_mut().and_then(|rung| rung.gpu_engine());
        match engine.filter(|engine| self.renderer.is_compiled(engine, &shot, format)) {
            Some(engine) => self.renderer.record(frame.encoder, engine, &shot, frame.target),
            None => Ok(()),
        }
    }
}

/// `gpu` is the one that climbs, among the `results`.
pub fn show(slide: &Slide, climb: &Climb, gpu: usize, results: &[Results]) {
    let (side, rung) = (f64::from(climb.side()), climb.rung.as_ref());
    let colour = [AMBER, SKY][gpu];
    slide.heading(24.0 + TEXT_WIDTH, "The climb", &results[gpu].adapter);

    let is_wrong = rung.is_some_and(|rung| rung.is_right == Some(false));
    let speed = rung.and_then(|rung| rung.speed()).filter(|_| !is_wrong);
    let figures = [
        (Some(precisely_in_words(side * side)), "cells", INK),
        (speed.map(precisely_in_words), "generations a second", INK),
        (
            speed.map(|speed| precisely_in_words(speed * side * side)),
            "cell updates a second",
            colour,
        ),
    ];
    for (row, (figure, unit, colour)) in figures.into_iter().enumerate() {
        let at = pos2(24.0, 76.0 + 108.0 * row as f32);
        slide.text(at, Align2::LEFT_TOP, Type(66.0, colour), figure.as_deref().unwrap_or("…"));
        slide.text(at + vec2(2.0, 73.0), Align2::LEFT_TOP, Type(24.0, FAINT), unit);
    }
    match is_wrong {
        true => slide.paragraph(
            TEXT_WIDTH,
            pos2(24.0, 412.0),
            Type(26.0, ALARM),
            "The cells are WRONG.",
        ),
        false => slide.paragraph(TEXT_WIDTH, pos2(24.0, 412.0), Type(26.0, INK), &likeness(side)),
    }

    let earlier = results[..gpu].iter().map(|results| &results.climb[..]);
    graph(slide, &Vec::from_iter(earlier.chain([&climb.rungs[..]])));
    slide.outline(PICTURE, 1.5, RULE);
    outline_earlier_grids(slide, climb);
    let note = match climb.limit {
        Some(limit) => limit.in_words(),
        None if gpu > 0 => "This GPU is measured with no picture.",
        None => return,
    };
    let plate = Rect::from_min_max(PICTURE.left_bottom() - vec2(0.0, 52.0), PICTURE.max);
    slide.fill(plate, 0.0, Color32::from_black_alpha(200));
    slide.text(plate.center(), Align2::CENTER_CENTER, Type(28.0, INK), note);
}

fn likeness(side: f64) -> String {
    let metres = side / 1000.0;
    let width =
        if metres < 1.0 { format!("{:.0} cm", 100.0 * metres) } else { format!("{metres:.0} m") };
    let thing = THINGS.iter().rfind(|(length, _)| *length < metres);
    let thing = thing.map_or(String::new(), |(_, thing)| format!(": {thing}"));
    format!("At a millimetre a cell, this grid is {width} wide{thing}.")
}

fn outline_earlier_grids(slide: &Slide, climb: &Climb) {
    for rung in climb.rungs.iter().filter(|rung| rung.size < climb.side()) {
        let share = (f64::from(rung.size) / cells_across(climb)) as f32;
        let square = Rect::from_center_size(PICTURE.center(), share * PICTURE.size());
        slide.outline(square, 1.5, Color32::from_white_alpha(150));
        if (0.2..0.9).contains(&share) {
            let (corner, cells) = (square.left_top(), in_words(f64::from(rung.size).powi(2)));
            let label = |colour| {
                slide.text(corner + vec2(6.0, 3.0), Align2::LEFT_TOP, Type(20.0, colour), &cells)
            };
            slide.fill(
                label(Color32::TRANSPARENT).expand2(vec2(6.0, 3.0)),
                0.0,
                Color32::from_black_alpha(190),
            );
            label(INK);
        }
    }
}

/// Rate against size, with a line for each GPU.
fn graph(slide: &Slide, climbs: &[&[Measurement]]) {
    slide.line(
        [GRAPH.left_bottom() - vec2(32.0, 0.0), GRAPH.right_bottom() + vec2(32.0, 0.0)],
        1.5,
        RULE,
    );
    let rungs = || climbs.iter().copied().flatten().filter(|rung| rung.verified);
    let Some(first) = rungs().map(|rung| rung.size.ilog2()).min() else { return };
    let last = rungs().map(|rung| rung.size.ilog2()).fold(first + 4, u32::max);
    let best = rungs().map(|rung| rung.cells_per_second).fold(0.0, f64::max);
    let across = |doublings: u32| (doublings - first) as f32 / (last - first) as f32;
    for doublings in (first..=last).step_by(if last - first > 5 { 2 } else { 1 }) {
        let at = GRAPH.lerp_inside([across(doublings), 1.0]) + vec2(0.0, 8.0);
        slide.text(
            at,
            Align2::CENTER_TOP,
            Type(20.0, FAINT),
            &format!("{}²", grouped(1 << doublings)),
        );
    }
    for (climb, colour) in climbs.iter().zip([AMBER, SKY]) {
        let place = |rung: &Measurement| {
            GRAPH.lerp_inside([
                across(rung.size.ilog2()),
                1.0 - (rung.cells_per_second / best) as f32,
            ])
        };
        let rungs = || climb.iter().filter(|rung| rung.verified);
        slide.line(rungs().map(place), 3.0, colour);
        rungs().for_each(|rung| {
            slide.fill(Rect::from_center_size(place(rung), Vec2::splat(11.0)), 5.5, colour)
        });
        if let Some(top) = rungs().max_by(|a, b| a.cells_per_second.total_cmp(&b.cells_per_second))
        {
            let rate = format!("{}/s", metric(top.cells_per_second));
            slide.text(
                place(top) - vec2(0.0, 9.0),
                Align2::CENTER_BOTTOM,
                Type(22.0, colour),
                &rate,
            );
        }
    }
}
