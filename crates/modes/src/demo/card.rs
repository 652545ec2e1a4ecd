//! The card: the results on one slide, and as a picture.

use egui::{Align2, Color32, Pos2, Rect, Vec2, pos2, vec2};
use lifesoup_base::{Pending, Result};
use lifesoup_engine::bench::Contender;
use lifesoup_gpu::Gpu;
use lifesoup_life::{Size, grouped, in_words, metric, precisely_in_words};
use lifesoup_render::{Picture, clear};

use super::{
    results::{Results, records},
    slide::{self, ALARM, AMBER, FAINT, INK, RULE, SKY, Slide, Type},
};
use crate::Interface;

const PICTURE_SIZE: Size = Size { width: 1920, height: 1080 };

const GROUND: Color32 = Color32::from_rgb(9, 11, 22);
const OTHERS: Color32 = Color32::from_rgb(104, 112, 138);
const LEFT_WIDTH: f32 = 530.0;
const CHART: Rect = Rect { min: pos2(630.0, 170.0), max: pos2(1240.0, 632.0) };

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
    let results = &all[0];
    slide.fill(Rect::from_min_size(Pos2::ZERO, slide::SIZE), 0.0, GROUND);
    let line = |width, y, style, text: &str| {
        slide.text_within(width, pos2(40.0, y), Align2::LEFT_TOP, style, text)
    };
    line(940.0, 28.0, Type(52.0, INK), &results.adapter);
    line(940.0, 94.0, Type(24.0, FAINT), &results.platform());
    signature(slide);
    slide.line([pos2(40.0, 144.0), pos2(1240.0, 144.0)], 1.5, RULE);

    if let (Some(headline), Some(side)) = (results.headline(), results.largest()) {
        line(LEFT_WIDTH, 160.0, Type(96.0, AMBER), &precisely_in_words(headline.rate));
        line(LEFT_WIDTH, 268.0, Type(30.0, INK), "cell updates a second");
        let cells = format!("{} cells", in_words(f64::from(side).powi(2)));
        let grid = (cells, format!("in the largest grid, {0} × {0}", grouped(side.into())));
        let comparisons =
            headline.comparisons().map(|(factor, name)| (format!("{factor} times"), name.into()));
        for (row, (figure, meaning)) in [grid].into_iter().chain(comparisons).enumerate() {
            let y = 336.0 + 98.0 * row as f32;
            line(LEFT_WIDTH, y, Type(48.0, INK), &figure);
            line(LEFT_WIDTH, y + 54.0, Type(24.0, FAINT), &meaning);
        }
    }
    let verdict = all.iter().find(|results| results.has_wrong_cells()).unwrap_or(results);
    let colour = if verdict.is_verified() { Color32::from_rgb(120, 225, 160) } else { ALARM };
    line(LEFT_WIDTH + 30.0, 644.0, Type(24.0, colour), verdict.verdict());
    chart(slide, all);
}

fn signature(slide: &Slide) {
    slide.text(pos2(1240.0, 38.0), Align2::RIGHT_TOP, Type(40.0, AMBER), "lifesoup");
    slide.text(pos2(1240.0, 94.0), Align2::RIGHT_TOP, Type(24.0, FAINT), env!("CARGO_PKG_VERSION"));
    for (x, y) in [(1.0, 0.0), (2.0, 1.0), (0.0, 2.0), (1.0, 2.0), (2.0, 2.0)] {
        let corner = pos2(1032.0, 42.0) + 14.0 * vec2(x, y);
        slide.fill(Rect::from_min_size(corner, Vec2::splat(12.0)), 3.0, AMBER);
    }
}

struct Bar {
    label: String,
    rate: f64,
    colour: Color32,
}

fn chart(slide: &Slide, all: &[Results]) {
    let measured = all.iter().filter_map(|results| {
        // One GPU may be reached in two ways.
        let label = if all.len() > 1 {
            format!("{}, {}", results.adapter, results.backend)
        } else {
            results.adapter.clone()
        };
        Some(Bar { label, rate: results.rate(Contender::Tuned)?, colour: AMBER })
    });
    let recorded = records().into_iter().map(|record| Bar {
        label: match record.ours {
            true => format!("{} · {} {}", record.gpu, record.program, record.version),
            false => format!("{} · {}", record.gpu, record.program),
        },
        rate: record.cells_per_second,
        colour: if record.ours { SKY } else { OTHERS },
    });
    let mut bars: Vec<_> = measured.chain(recorded).collect();
    bars.sort_by(|a, b| b.rate.total_cmp(&a.rate));

    let pitch = CHART.height() / bars.len() as f32;
    for (row, Bar { label, rate, colour }) in bars.iter().enumerate() {
        let corner = CHART.min + vec2(0.0, pitch * row as f32);
        let style = Type(22.0, if *colour == OTHERS { FAINT } else { *colour });
        slide.text_within(CHART.width() - 100.0, corner, Align2::LEFT_TOP, style, label);
        slide.text(pos2(CHART.right(), corner.y), Align2::RIGHT_TOP, style, &metric(*rate));
        let room = Rect::from_min_size(corner + vec2(0.0, 28.0), vec2(CHART.width(), pitch - 37.0));
        slide.fill(room, 2.0, RULE.gamma_multiply(0.5));
        slide.bar(room, rate / bars[0].rate, *colour);
    }
    let mut at = pos2(CHART.left(), 658.0);
    for (colour, meaning) in
        [(AMBER, "this run"), (SKY, "ours, recorded"), (OTHERS, "other programs")]
    {
        slide.fill(Align2::LEFT_CENTER.anchor_size(at, Vec2::splat(16.0)), 2.0, colour);
        at.x = slide
            .text(at + vec2(24.0, 0.0), Align2::LEFT_CENTER, Type(22.0, FAINT), meaning)
            .right()
            + 32.0;
    }
}
