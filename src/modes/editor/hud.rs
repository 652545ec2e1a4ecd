//! What is drawn over the cells: the status line, notices, progress, the keys and a stamp.

use std::time::Duration;

use egui::{Align2, Color32, Context, Pos2, RichText, Shape, Stroke, Ui, vec2};

use super::{Action, Editor, Tool, gallery, inspector, keys::HELP, panel::Requests};
use crate::{
    life::{Family, Point, Rect, grouped, metric},
    modes::tour::{Visits, scale},
    render::Position,
    simulation::{Activity, Condition},
};

const NOTICE_TIME: Duration = Duration::from_secs(6);

/// A larger stamp shows only its outline.
const PREVIEW_CELLS: u64 = 20_000;

pub const ACCENT: Color32 = Color32::from_rgb(255, 196, 110);

/// What differs from mode to mode.
pub struct Accents {
    /// In the status line.
    pub news: String,
    /// The colour of a stamp's preview, if not the usual one.
    pub stamp: Option<Color32>,
}

impl Accents {
    pub fn sandbox(editor: &Editor) -> Self {
        let vitals = editor.simulation().vitals();
        let repeats = match vitals.period() {
            None => "settled: it repeats".into(),
            Some(1) => "settled: nothing moves".into(),
            Some(period) => format!("settled: period {}", grouped(period)),
        };
        let news = match vitals.condition {
            _ if editor.simulation().laws().weather.is_some() => "weather is on",
            Condition::Lively => "",
            Condition::Dead => "nothing is alive",
            Condition::Repeating => &repeats,
            Condition::Ash => "settled into ash",
        };
        Self { news: news.into(), stamp: None }
    }
}

pub fn show(context: &Context, editor: &Editor, accents: Accents, requests: &mut Requests) {
    let presence = editor.presence();
    editor.frame_minimap(context);
    if let Some(tour) = editor.tour.as_ref().filter(|_| !editor.shows_panel) {
        let (grid, opacity) = (editor.simulation().laws().grid, presence.max(tour.scale_opacity()));
        let above_status = 34.0 * presence;
        scale::show(
            context,
            &editor.glide.camera,
            grid,
            editor.theme.is_light(),
            opacity,
            above_status,
        );
        tour.visits.iter().filter_map(Visits::caption).for_each(|caption| caption.show(context));
    }
    inspector::show(context, editor);
    gallery::show(context, editor, requests);
    if presence > 0.0 {
        plate(context, "status", Align2::LEFT_BOTTOM, [8.0, -8.0], presence, |ui| {
            status(ui, editor, &accents.news)
        });
    }
    if let Some(notice) = &editor.notice
        && let Some(left) =
            NOTICE_TIME.checked_sub(notice.since.elapsed() / if notice.is_error { 2 } else { 1 })
    {
        context.request_repaint_after(left);
        plate(context, "notice", Align2::CENTER_BOTTOM, [0.0, -48.0], 1.0, |ui| {
            let text = RichText::new(&notice.text);
            // A rule's error points at a character, which needs a fixed width.
            let text = if notice.text.ends_with('^') { text.monospace() } else { text.size(14.0) };
            ui.set_max_width(0.8 * context.content_rect().width());
            ui.add(
                egui::Label::new(if notice.is_error {
                    text.color(Color32::from_rgb(255, 150, 130))
                } else {
                    text
                })
                .wrap(),
            );
        });
    }
    if editor.shows_help {
        plate(context, "help", Align2::CENTER_CENTER, [0.0; 2], 1.0, |ui| {
            egui::Grid::new("keys").spacing([24.0, 4.0]).show(ui, |ui| {
                for (keys, meaning) in HELP {
                    ui.label(RichText::new(keys).color(ACCENT));
                    ui.label(meaning);
                    ui.end_row();
                }
            });
        });
    }
    if let Some(activity) = editor.activity() {
        progress(context, &activity, editor.can_cancel(), requests);
    }
    preview(context, editor, accents.stamp.unwrap_or(Color32::from_rgb(60, 220, 150)));
    if presence == 0.0 {
        context.set_cursor_icon(egui::CursorIcon::None);
    }
}

fn progress(context: &Context, activity: &Activity, can_cancel: bool, requests: &mut Requests) {
    let area =
        egui::Area::new(egui::Id::unique("progress")).anchor(Align2::CENTER_BOTTOM, [0.0, -92.0]);
    area.show(context, |ui| {
        backing(ui).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new(&activity.what).size(14.0));
                if activity.share > 0.0 {
                    ui.add(
                        egui::ProgressBar::new(activity.share as f32)
                            .desired_width(180.0)
                            .desired_height(8.0)
                            .fill(ACCENT),
                    );
                } else {
                    ui.add(egui::Spinner::new().color(ACCENT));
                }
                if can_cancel && ui.button("Cancel (Esc)").clicked() {
                    requests.push(Ok(Action::Cancel));
                }
            });
        });
    });
}

pub(super) fn backing(ui: &Ui) -> egui::Frame {
    egui::Frame::new().fill(ui.visuals().window_fill).corner_radius(6).inner_margin(vec2(10.0, 5.0))
}

/// A dark plate that lets clicks through.
pub fn plate(
    context: &Context,
    name: &str,
    corner: Align2,
    offset: [f32; 2],
    opacity: f32,
    fill: impl FnOnce(&mut Ui),
) {
    egui::Area::new(egui::Id::unique(name))
        .anchor(corner, offset)
        .interactable(false)
        .fade_in(false)
        .show(context, |ui| {
            ui.set_opacity(opacity);
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            backing(ui).show(ui, fill);
        });
}

fn status(ui: &mut Ui, editor: &Editor, news: &str) {
    let (simulation, rates) = (editor.simulation(), &editor.rates);
    // On the way to another generation, it is the one that has been reached.
    let (generation, cells) =
        simulation.engine().map_or((0, 0), |engine| (engine.generation(), engine.cells()));
    let mut parts = vec![format!("generation {}", grouped(generation))];
    parts.extend(simulation.vitals().census.map(|census| match census.scores().map(grouped) {
        [one, two] if simulation.laws().rule.family == Family::Immigration => {
            format!("orange {one}, blue {two}")
        }
        _ => format!("population {}", grouped(census.population)),
    }));
    if simulation.pacer.paused {
        parts.push("paused".into());
    } else {
        parts.push(format!("{}gen/s", metric(rates.generations)));
        let (all, skipped) = (rates.generations * cells as f64, simulation.vitals().skipped_share);
        parts.push(format!("{} cells/s computed", metric(all * (1.0 - skipped)).trim_end()));
        if skipped >= 0.005 {
            parts.push(format!("{} skipped", metric(all * skipped).trim_end()));
        }
        parts.push(format!("{:.0} fps", rates.frames));
    }
    ui.horizontal(|ui| {
        ui.label(RichText::new(parts.join(" · ")).monospace().size(11.5));
        ui.label(RichText::new(news).color(ACCENT));
        ui.weak(format!("{} · H for keys", simulation.gpu().info.name));
    });
}

/// Where the tool would put cells.
fn preview(context: &Context, editor: &Editor, colour: Color32) {
    let Some(at) = editor.cell_under_pointer().filter(|_| !context.is_pointer_over_egui()) else {
        return;
    };
    match &editor.pointer.tool {
        Tool::Hand => {}
        Tool::Pencil => context.set_cursor_icon(egui::CursorIcon::Crosshair),
        Tool::Stamp(stamp) => {
            let Some(bounds) = stamp.bounds() else { return };
            outline(
                context,
                editor,
                Rect { x: bounds.x + at.x, y: bounds.y + at.y, ..bounds },
                colour,
            );
            if stamp.population() <= PREVIEW_CELLS {
                let side =
                    (0.8 * editor.glide.camera.zoom as f32 / context.pixels_per_point()).max(1.0);
                let square = |cell: Point| {
                    egui::Rect::from_center_size(
                        on_screen(
                            context,
                            editor,
                            Position::of(cell.moved(at.x, at.y)).moved([0.5; 2]),
                        ),
                        vec2(side, side),
                    )
                };
                let squares = stamp.cells().map(|cell| {
                    Shape::rect_filled(square(cell.at), 0, colour.gamma_multiply(0.75))
                });
                // Collected first, since the painter locks the context that they are measured in.
                let squares: Vec<_> = squares.collect();
                context.layer_painter(egui::LayerId::background()).extend(squares);
            }
        }
    }
}

pub fn outline(context: &Context, editor: &Editor, area: Rect, colour: Color32) {
    let corners = [(0, 0), (area.width, 0), (area.width, area.height), (0, area.height)];
    let corners =
        corners.map(|(dx, dy)| cell_on_screen(context, editor, area.first().moved(dx, dy)));
    context
        .layer_painter(egui::LayerId::background())
        .add(Shape::closed_line(corners.into(), Stroke::new(1.5, colour)));
}

/// Its top-left corner.
pub fn cell_on_screen(context: &Context, editor: &Editor, cell: Point) -> Pos2 {
    on_screen(context, editor, Position::of(cell))
}

fn on_screen(context: &Context, editor: &Editor, position: Position) -> Pos2 {
    editor
        .glide
        .camera
        .pixel_at(position)
        .map(|pixels| pixels as f32 / context.pixels_per_point())
        .into()
}
