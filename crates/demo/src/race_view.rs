//! The race as the audience sees it.

use egui::{Align2, Color32, Rect, Vec2, vec2};
use lifesoup_base::Result;
use lifesoup_gpu::Gpu;
use lifesoup_life::{Rule, grouped, in_words};
use lifesoup_mode::Frame;
use lifesoup_render::{Camera, DrawParams, Pane, Theme, Viewport};

use super::{
    race::{Lane, Phase, Race, WINDOW},
    results::{Ratio, about},
    slide::{ALARM, AMBER, FAINT, FOOTER, INK, SKY, Slide, Type},
};

/// The lanes fill the screen: side by side, or on an upright one in two rows.
fn area_of(lane: usize, screen: Vec2) -> Rect {
    let columns = if screen.y > screen.x { 2 } else { 4 };
    let size = screen / vec2(columns as f32, (4 / columns) as f32);
    Rect::from_min_size(
        (size * vec2((lane % columns) as f32, (lane / columns) as f32)).to_pos2(),
        size,
    )
}

pub fn has_begun(race: &Race) -> bool {
    matches!(race.phase, Phase::Running { .. })
}

struct LaneView {
    pane: Pane,
    generation: u64,
    /// Cells cool by this, and not by the generation, so the fastest lane is no colder than the others.
    pictures: u64,
}

pub struct RaceView([LaneView; 4]);

impl RaceView {
    pub fn new(gpu: &Gpu) -> Self {
        Self(std::array::from_fn(|_| LaneView {
            pane: Pane::new(gpu, Rule::LIFE),
            generation: 0,
            pictures: 0,
        }))
    }

    pub fn draw(&mut self, frame: &mut Frame, race: &Race) -> Result<()> {
        for (index, (view, lane)) in self.0.iter_mut().zip(&race.lanes).enumerate() {
            let Some((generation, cells)) = &lane.shown else { continue };
            let area = area_of(index, vec2(frame.size.width as f32, frame.size.height as f32));
            let [corner, end] = [area.min, area.max].map(|at| [at.x as u32, at.y as u32]);
            let viewport = Viewport { corner, size: [0, 1].map(|i| (end[i] - corner[i]).max(1)) };
            // A whole number of pixels a cell is sharpest.
            let zoom = viewport.size[0].max(viewport.size[1]).div_ceil(WINDOW.width).into();
            let camera = Camera { zoom, ..Camera::new(viewport.screen(), &Rule::LIFE) };
            let params = DrawParams {
                speed: 0.0,
                viewport: Some(viewport),
                has_grid: false,
                ..frame.params(camera, Theme::Trails.into())
            };
            view.pictures +=
                u64::from(std::mem::replace(&mut view.generation, *generation) != *generation);
            view.pane.record(frame.encoder, cells, view.pictures, &params, frame.target)?;
        }
        Ok(())
    }
}

/// It is up while the four are checked and timed.
fn show_title(slide: &Slide) {
    let (width, top) = (
        (slide.area.width() - 110.0).min(860.0),
        slide.area.center() - vec2(0.0, if slide.is_upright() { 240.0 } else { 150.0 }),
    );
    slide.on_a_plate(|| {
        let rules = "Each square is a cell. It is born with 3 live neighbours, and survives with 2 \
                     or 3. Nothing else is in the rules.";
        let question = "How fast can this computer run it?";
        let mut area = slide.paragraph(width, top, Type(72.0, AMBER), "Conway's Game of Life");
        for (style, text) in [(Type(30.0, INK), rules), (Type(40.0, INK), question)] {
            let top = area.center_bottom() + vec2(0.0, 26.0);
            area = area.union(slide.paragraph(width, top, style, text));
        }
        area.expand(12.0)
    });
}

pub fn show(slide: &Slide, race: &Race) {
    if !has_begun(race) {
        return show_title(slide);
    }
    for (index, lane) in race.lanes.iter().enumerate() {
        show_lane(slide, area_of(index, slide.area.size()), lane, race);
    }
    let (cells, time) =
        (in_words(race.lanes[0].trial.soup.size.cells() as f64), duration(race.seconds_each()));
    slide.banner(
        "The race",
        &format!("Four ways to run the same {cells} cells. Each has had {time}."),
    );
}

fn generation_of(lane: &Lane) -> u64 {
    lane.shown.as_ref().map_or(0, |(generation, _)| *generation)
}

/// A lane is a bar: its cells are lit from the bottom up, as far as its share of the winner's rate.
fn show_lane(slide: &Slide, area: Rect, lane: &Lane, race: &Race) {
    let (trial, generation) = (&lane.trial, generation_of(lane));
    let share = race.fastest().map_or(0.0, |fastest| lane.speed() / fastest.speed());
    let is_winner = share == 1.0;
    let colour = if is_winner { AMBER } else { SKY };
    let area = area.with_max_y(area.bottom().min(slide.area.bottom() - FOOTER));
    let plate = area.with_min_y(area.bottom() - 214.0);
    let level = plate.top() - (share as f32 * (plate.top() - area.top())).max(3.0);
    slide.fill(area.with_max_y(level), 0.0, Color32::from_black_alpha(200));
    slide.fill(area.with_min_y(level).with_max_y(level + 3.0), 0.0, colour);
    slide.shade(plate);
    slide.outline(area.shrink(2.0), 2.0, Color32::BLACK);

    let line = |y, style, text: &str| {
        let at = plate.center_top() + vec2(0.0, y);
        slide.text_within(plate.width() - 28.0, at, Align2::CENTER_TOP, style, text)
    };
    line(8.0, Type(34.0, colour), &trial.contender.to_string());
    line(50.0, Type(22.0, FAINT), about(trial.contender));
    if trial.is_right == Some(false) {
        line(100.0, Type(40.0, ALARM), "WRONG cells");
        return;
    }
    line(78.0, Type(52.0, INK), &grouped(generation));
    line(136.0, Type(20.0, FAINT), if generation == 1 { "generation" } else { "generations" });
    if is_winner {
        slide.outline(area.shrink(6.0), 6.0, AMBER);
        slide.fill(plate.with_min_y(plate.top() + 168.0), 0.0, AMBER);
        line(172.0, Type(30.0, Color32::BLACK), "fastest");
    } else {
        line(174.0, Type(26.0, SKY), &Ratio(share).to_string());
    }
}

fn duration(seconds: f64) -> String {
    match seconds {
        1.0.. => format!("{seconds:.1} seconds"),
        0.01.. => format!("{:.0} milliseconds", 1000.0 * seconds),
        _ => format!("{:.1} milliseconds", 1000.0 * seconds),
    }
}
