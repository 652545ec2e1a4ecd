//! The card: the results on one slide, and as a picture.

use egui::{Align2, Color32, Rect, Vec2, pos2, vec2};
use lifesoup_base::{Pending, Result};
use lifesoup_engine::bench::Contender;
use lifesoup_gpu::Gpu;
use lifesoup_life::{Size, grouped, in_words, precisely_in_words};
use lifesoup_render::{Picture, clear};

use super::{
    results::{Results, records_for_the_card},
    slide::{ALARM, AMBER, FAINT, INK, RULE, SKY, Slide, Type},
};
use crate::Interface;

const PICTURE_SIZE: Size = Size { width: 1920, height: 1080 };

const GROUND: Color32 = Color32::from_rgb(9, 11, 22);
const OTHERS: Color32 = Color32::from_rgb(104, 112, 138);

/// The chart's scale is logarithmic. It ends at this power of ten, and has a line at each.
const HIGHEST_POWER: i32 = 14;

pub fn start_picture(
    gpu: &Gpu,
    encoder: &mut wgpu::CommandEncoder,
    results: &[Results],
) -> Result<Pending<lifesoup_render::Pixels>> {
    let (picture, input) = (Picture::new(gpu, PICTURE_SIZE)?, Interface::no_input(PICTURE_SIZE));
    clear(encoder, &picture.view);
    Interface::new(gpu, Picture::FORMAT)
        .record(encoder, &picture.view, input, |context| show(&Slide::new(context), results))?;
    picture.start_reading(encoder)
}

/// It is about the first GPU; a second one gets a bar in the chart.
pub fn show(slide: &Slide, all: &[Results]) {
    let (results, page) = (&all[0], slide.safe_area().shrink2(vec2(40.0, 0.0)));
    slide.fill(slide.area, 0.0, GROUND);
    let line = |width, y, style, text: &str| {
        slide.text_within(width, page.min + vec2(0.0, y), Align2::LEFT_TOP, style, text)
    };
    line(page.width() - 260.0, 28.0, Type(52.0, INK), &results.adapter);
    line(page.width() - 260.0, 94.0, Type(24.0, FAINT), &results.platform());
    signature(slide, page.right_top());
    slide.line([page.left_top(), page.right_top()].map(|at| at + vec2(0.0, 144.0)), 1.5, RULE);

    let (width, pitch) = if slide.is_upright() { (page.width(), 84.0) } else { (530.0, 94.0) };
    if let (Some(headline), Some(side)) = (results.headline(), results.largest()) {
        line(width, 156.0, Type(96.0, AMBER), &precisely_in_words(headline.rate));
        line(width, 264.0, Type(30.0, INK), "Game of Life cells updated a second");
        let cells = format!("{} cells", in_words(f64::from(side).powi(2)));
        let grid = (cells, format!("in the largest world, {0} × {0}", grouped(side.into())));
        let comparisons = headline.comparisons().map(|(factor, rival)| {
            (format!("{factor} times"), format!("the speed of {}", rival.in_plain_words()))
        });
        for (row, (figure, meaning)) in [grid].into_iter().chain(comparisons).enumerate() {
            let y = 330.0 + pitch * row as f32;
            line(width, y, Type(44.0, INK), &figure);
            line(width, y + 49.0, Type(24.0, FAINT), &meaning);
        }
    }
    let verdict = all.iter().find(|results| results.has_wrong_cells()).unwrap_or(results);
    let colour = if verdict.is_verified() { Color32::from_rgb(120, 225, 160) } else { ALARM };
    line(width, 346.0 + 3.0 * pitch, Type(24.0, colour), verdict.verdict());
    let corner = page.min + if slide.is_upright() { vec2(0.0, 670.0) } else { vec2(590.0, 164.0) };
    chart(slide, Rect::from_min_max(corner, page.max - vec2(0.0, 104.0)), all);
}

fn signature(slide: &Slide, corner: egui::Pos2) {
    slide.text(corner + vec2(0.0, 38.0), Align2::RIGHT_TOP, Type(40.0, AMBER), "lifesoup");
    slide.text(
        corner + vec2(0.0, 94.0),
        Align2::RIGHT_TOP,
        Type(24.0, FAINT),
        env!("CARGO_PKG_VERSION"),
    );
    for (x, y) in [(1.0, 0.0), (2.0, 1.0), (0.0, 2.0), (1.0, 2.0), (2.0, 2.0)] {
        let cell = corner + vec2(-208.0, 42.0) + 14.0 * vec2(x, y);
        slide.fill(Rect::from_min_size(cell, Vec2::splat(12.0)), 3.0, AMBER);
    }
}

struct Bar {
    gpu: String,
    program: String,
    rate: f64,
    colour: Color32,
}

fn chart(slide: &Slide, area: Rect, all: &[Results]) {
    let measured = all.iter().filter_map(|results| {
        // One GPU may be reached in two ways.
        let gpu = if all.len() > 1 {
            format!("{}, {}", results.adapter, results.backend)
        } else {
            "This computer".into()
        };
        Some(Bar {
            gpu,
            program: "lifesoup, just now".into(),
            rate: results.rate(Contender::Tuned)?,
            colour: AMBER,
        })
    });
    let recorded = records_for_the_card().into_iter().map(|record| Bar {
        gpu: record.gpu,
        program: record.program,
        rate: record.cells_per_second,
        colour: if record.ours { SKY } else { OTHERS },
    });
    let mut bars: Vec<_> = measured.chain(recorded).collect();
    bars.sort_by(|a, b| b.rate.total_cmp(&a.rate));

    let lowest = bars.iter().map(|bar| (bar.rate / 3.0).log10() as i32).fold(10, i32::min);
    let share_of =
        |power: f64| ((power - f64::from(lowest)) / f64::from(HIGHEST_POWER - lowest)).min(1.0);
    slide.text(area.min, Align2::LEFT_TOP, Type(30.0, INK), "How that compares");
    let area = area.with_min_y(area.top() + 56.0);
    let pitch = area.height() / bars.len() as f32;
    for (row, Bar { gpu, program, rate, colour }) in bars.iter().enumerate() {
        let corner = area.min + vec2(0.0, pitch * row as f32);
        let style = Type(26.0, if *colour == OTHERS { FAINT } else { *colour });
        let figure = precisely_in_words(*rate);
        let figure = slide.text(pos2(area.right(), corner.y), Align2::RIGHT_TOP, style, &figure);
        let width = figure.left() - area.left() - 16.0;
        let name = slide.text_within(0.55 * width, corner, Align2::LEFT_TOP, style, gpu);
        let beside = name.right_bottom() + vec2(12.0, -1.0);
        slide.text_within(
            width - name.width() - 12.0,
            beside,
            Align2::LEFT_BOTTOM,
            Type(22.0, FAINT),
            program,
        );
        let room = Rect::from_min_size(corner + vec2(0.0, 34.0), vec2(area.width(), 0.26 * pitch));
        slide.fill(room, 2.0, RULE.gamma_multiply(0.5));
        slide.bar(room, share_of(rate.log10()), *colour);
        for power in lowest + 1..HIGHEST_POWER {
            let at = |y| room.lerp_inside([share_of(power.into()) as f32, y]);
            slide.line([at(0.0), at(1.0)], 3.0, GROUND);
        }
    }
    let key = "Each step along a bar is ten times as fast. Grey: other programs.";
    slide.text_within(area.width(), area.left_bottom(), Align2::LEFT_TOP, Type(22.0, FAINT), key);
}
