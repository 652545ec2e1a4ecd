//! The card: the results on one slide, and as a picture.

use egui::{Align2, Color32, Rect, Vec2, vec2};
use lifesoup_base::{Pending, Result};
use lifesoup_gpu::Gpu;
use lifesoup_life::{Size, in_words, precisely_in_words};
use lifesoup_mode::Interface;
use lifesoup_render::{Picture, clear};

use super::{
    results::{Card, Results, about},
    rivals::{Kind, Rival},
    score::{self, grid},
    slide::{ALARM, AMBER, FAINT, INK, RULE, SKY, Slide, Type},
};

const PICTURE_SIZE: Size = Size { width: 1920, height: 1080 };

const GROUND: Color32 = Color32::from_rgb(9, 11, 22);
const GREEN: Color32 = Color32::from_rgb(120, 225, 160);
const GREY: Color32 = Color32::from_rgb(140, 148, 172);

/// The height of a row of the chart, where there is room.
const ROW: f32 = 104.0;

pub fn start_picture(
    gpu: &Gpu,
    encoder: &mut wgpu::CommandEncoder,
    card: &Card,
) -> Result<Pending<lifesoup_render::Pixels>> {
    let (picture, input) = (Picture::new(gpu, PICTURE_SIZE)?, Interface::no_input(PICTURE_SIZE));
    clear(encoder, &picture.view);
    Interface::new(gpu, Picture::FORMAT)
        .record(encoder, &picture.view, input, |context| show(&Slide::new(context), card))?;
    picture.start_reading(encoder)
}

pub fn show(slide: &Slide, card: &Card) {
    let (results, page) = (&card.results[0], slide.safe_area().shrink2(vec2(40.0, 0.0)));
    slide.fill(slide.area, 0.0, GROUND);
    let line = |width, y, style, text: &str| {
        slide.text_within(width, page.min + vec2(0.0, y), Align2::LEFT_TOP, style, text)
    };
    line(page.width() - 240.0, 22.0, Type(48.0, INK), &results.adapter);
    line(page.width() - 120.0, 84.0, Type(22.0, FAINT), &results.driver_in_words());
    line(page.width() - 140.0, 114.0, Type(22.0, FAINT), &results.machine_in_words());
    signature(slide, page.right_top(), results);
    slide.line([page.left_top(), page.right_top()].map(|at| at + vec2(0.0, 156.0)), 1.5, RULE);

    let width = if slide.is_upright() { page.width() } else { 500.0 };
    line(width, 164.0, Type(92.0, AMBER), &results.score.headline());
    line(width, 268.0, Type(28.0, INK), &results.score.meaning());
    if results.score.rate().is_some() {
        line(
            width,
            304.0,
            Type(22.0, FAINT),
            &format!("The score: Life on {} cells", grid(score::SIDE)),
        );
    }
    let comparisons = results.against_others().map(|(ratio, other)| {
        let (joint, kernel) = (ratio.joint(), other.kernel);
        (format!("{ratio} {joint} {kernel}"), format!("{}, on {}", about(kernel), grid(other.size)))
    });
    let largest = results.largest().map(|side| {
        let cells = in_words(f64::from(side).powi(2));
        (format!("{cells} cells"), format!("in the largest world, {}", grid(side)))
    });
    for (row, (figure, meaning)) in comparisons.chain(largest).enumerate() {
        let y = 368.0 + 84.0 * row as f32;
        line(width, y, Type(34.0, INK), &figure);
        line(width, y + 41.0, Type(22.0, FAINT), &meaning);
    }
    let verdict = card.results.iter().find(|results| results.has_wrong_cells()).unwrap_or(results);
    let colour = if verdict.is_verified() { GREEN } else { ALARM };
    line(width, 634.0, Type(20.0, colour), verdict.verdict());
    let corner = page.min + if slide.is_upright() { vec2(0.0, 700.0) } else { vec2(560.0, 178.0) };
    chart(slide, Rect::from_min_max(corner, page.max - vec2(0.0, 86.0)), card);
}

fn signature(slide: &Slide, corner: egui::Pos2, results: &Results) {
    let line = |y, style, text| slide.text(corner + vec2(0.0, y), Align2::RIGHT_TOP, style, text);
    line(30.0, Type(40.0, AMBER), "lifesoup");
    line(84.0, Type(22.0, FAINT), results.version);
    line(114.0, Type(22.0, FAINT), &results.date);
    for (x, y) in [(1.0, 0.0), (2.0, 1.0), (0.0, 2.0), (1.0, 2.0), (2.0, 2.0)] {
        let cell = corner + vec2(-208.0, 34.0) + 14.0 * vec2(x, y);
        slide.fill(Rect::from_min_size(cell, Vec2::splat(12.0)), 3.0, AMBER);
    }
}

/// The scale is logarithmic, with a line at each power of ten.
fn chart(slide: &Slide, area: Rect, card: &Card) {
    let ranking = card.ranking();
    let powers = || ranking.iter().map(|(rival, _)| rival.score.log10());
    let lowest = (powers().fold(f64::INFINITY, f64::min) - 0.5).floor();
    let highest = powers().fold(0.0, f64::max).ceil();
    let share_of = |power: f64| (power - lowest) / (highest - lowest);

    let title = format!("Scores at {}", grid(score::SIDE));
    slide.text(area.min, Align2::LEFT_TOP, Type(28.0, INK), &title);
    let key = "Each step along a bar is ten times as fast.";
    slide.text(area.left_bottom(), Align2::LEFT_TOP, Type(20.0, FAINT), key);

    let area = area.with_min_y(area.top() + 56.0);
    let pitch = (area.height() / ranking.len() as f32).min(1.25 * ROW);
    // Type shrinks less than the rows do.
    let scale = (pitch / ROW).min(1.0).powf(0.7);
    for (index, (Rival { kind, gpu, source, score }, ratio)) in ranking.iter().enumerate() {
        let row = area.with_min_y(area.top() + pitch * index as f32);
        let colour = match kind {
            Kind::Own => AMBER,
            Kind::Friend => GREEN,
            Kind::Lifesoup => SKY,
            Kind::OtherProgram => GREY,
        };
        let line = |y: f32, left: (Type, &str), right: (Type, &str)| {
            let down = vec2(0.0, y * scale);
            let right = slide.text(row.right_top() + down, Align2::RIGHT_TOP, right.0, right.1);
            let width = right.left() - row.left() - 16.0;
            slide.text_within(width, row.left_top() + down, Align2::LEFT_TOP, left.0, left.1);
        };
        let (large, small) = (Type(26.0 * scale, colour), 19.0 * scale);
        let ratio = ratio.map_or(String::new(), |ratio| ratio.to_string());
        line(0.0, (large, gpu), (large, &precisely_in_words(*score)));
        line(31.0, (Type(small, FAINT), source), (Type(small, INK), &ratio));

        let top = row.top() + 58.0 * scale;
        let room = row.with_min_y(top).with_max_y(top + 0.55 * (pitch.min(ROW) - 58.0 * scale));
        slide.fill(room, 2.0, RULE.gamma_multiply(0.5));
        slide.bar(room, share_of(score.log10()), colour);
        for power in lowest as i32 + 1..highest as i32 {
            let at = |y| room.lerp_inside([share_of(power.into()) as f32, y]);
            slide.line([at(0.0), at(1.0)], 3.0, GROUND);
        }
    }
}
