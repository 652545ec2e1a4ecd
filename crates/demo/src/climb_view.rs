//! The climb as the audience sees it.

use egui::{Align2, Color32, Rect, Vec2, vec2};
use lifesoup_base::Result;
use lifesoup_engine::gpu::Gatherer;
use lifesoup_gpu::Gpu;
use lifesoup_life::{Rule, in_words, precisely_in_words};
use lifesoup_map::Detail;
use lifesoup_mode::Frame;
use lifesoup_render::{Camera, DrawParams, Renderer, Theme};

use super::{
    climb::Climb,
    results::Results,
    slide::{ALARM, AMBER, FAINT, INK, SKY, Slide, Type},
};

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
    let progress = lifesoup_base::easing::smoothstep(climb.rung_age / PULL_BACK_SECONDS);
    f64::from(climb.side()) * 0.5f64.powf(1.0 - progress)
}

impl ClimbView {
    pub fn new(gpu: &Gpu) -> Self {
        let mut renderer = Renderer::new(gpu, Detail::Quick);
        renderer.keeps_overview = false;
        Self { renderer }
    }

    /// Says whether there is a picture. Between two grids, it is the last one.
    pub fn draw(&mut self, frame: &mut Frame, climb: Option<&mut Climb>) -> Result<bool> {
        let (size, format) = (frame.size, frame.target.texture().format());
        if let Some(climb) = climb {
            let zoom = f64::from(size.width.max(size.height)) / cells_across(climb);
            let camera = Camera { zoom, ..Camera::new(size, &Rule::LIFE) };
            let params = DrawParams { speed: 1000.0, ..frame.params(camera, Theme::Trails.into()) };
            let engine = climb.rung.as_mut().and_then(|rung| rung.gpu_engine());
            if let Some(engine) =
                engine.filter(|engine| self.renderer.is_compiled(engine, &params, format))
            {
                return self
                    .renderer
                    .record(frame.encoder, engine, &params, frame.target)
                    .map(|()| true);
            }
        }
        self.renderer.repeat(frame.encoder, frame.target);
        Ok(self.renderer.can_repeat_in(format))
    }
}

/// `gpu` is the one that climbs, among the `results`.
pub fn show(slide: &Slide, climb: &Climb, gpu: usize, results: &[Results]) {
    let (side, rung) = (f64::from(climb.side()), climb.rung.as_ref());
    let is_wrong = rung.is_some_and(|rung| rung.is_right == Some(false));
    if gpu == 0 {
        outline_earlier_grids(slide, climb);
    }
    let line = match climb.limit {
        _ if is_wrong => "The cells are WRONG.".into(),
        _ if gpu > 0 => format!("{} is measured too, with no picture.", results[gpu].adapter),
        Some(limit) => format!("{} {}", likeness(side), limit.in_words()),
        None => likeness(side),
    };
    slide.banner("How large a world can it run?", &line);

    let speed = rung.and_then(|rung| rung.speed()).filter(|_| !is_wrong);
    let colour = if is_wrong { ALARM } else { [AMBER, SKY][gpu] };
    let figures = [
        (Some(side * side), "cells", INK),
        (speed, "generations a second", INK),
        (speed.map(|speed| speed * side * side), "cell updates a second", colour),
    ];
    let band = slide.band(if slide.is_upright() { 336.0 } else { 118.0 });
    let pitch = if slide.is_upright() { vec2(0.0, 108.0) } else { vec2(band.width() / 3.0, 0.0) };
    for (place, (figure, unit, colour)) in [-1.0, 0.0, 1.0].into_iter().zip(figures) {
        let (at, figure) =
            (band.center() + place * pitch, figure.map_or("…".into(), precisely_in_words));
        slide.text(at - vec2(0.0, 16.0), Align2::CENTER_CENTER, Type(58.0, colour), &figure);
        slide.text(at + vec2(0.0, 32.0), Align2::CENTER_CENTER, Type(26.0, FAINT), unit);
    }
}

fn likeness(side: f64) -> String {
    let metres = side / 1000.0;
    let width =
        if metres < 1.0 { format!("{:.0} cm", 100.0 * metres) } else { format!("{metres:.0} m") };
    let thing = THINGS.iter().rfind(|(length, _)| *length < metres);
    let thing = thing.map_or(String::new(), |(_, thing)| format!(": {thing}"));
    format!("At a millimetre a cell, this world is {width} wide{thing}.")
}

fn outline_earlier_grids(slide: &Slide, climb: &Climb) {
    for rung in climb.rungs.iter().filter(|rung| rung.size < climb.side()) {
        let share = (f64::from(rung.size) / cells_across(climb)) as f32;
        let square = Rect::from_center_size(
            slide.area.center(),
            Vec2::splat(share * slide.area.size().max_elem()),
        );
        slide.outline(square, 1.5, Color32::from_white_alpha(150));
        if (0.1..0.3).contains(&share) {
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
