//! What is drawn over the cells: the status line, notices, the keys, a stamp and a duel's score.

use egui::{Align2, Color32, Context, Pos2, RichText, Shape, Stroke, Ui, vec2};

use super::{
    game::{Game, Phase},
    keys::HELP,
    pointer::Tool,
    viewer::{NOTICE_TIME, Viewer},
    vitals::Condition,
};
use crate::{
    engine::Engine,
    life::{Family, Point, Rect, duel::Player, metric},
    render::{Position, Theme},
};

/// A larger stamp shows only its outline.
const PREVIEW_CELLS: u64 = 20_000;

const ACCENT: Color32 = Color32::from_rgb(255, 196, 110);

/// `presence` is 1 until the status line fades away.
pub fn show(context: &Context, viewer: &Viewer, presence: f32) {
    if presence > 0.0 {
        plate(context, "status", Align2::LEFT_BOTTOM, [8.0, -8.0], presence, |ui| {
            status(ui, viewer)
        });
    }
    if let Some(notice) = &viewer.notice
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
    if viewer.shows_help {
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
    if let Some(game) = &viewer.game {
        duel(context, viewer, game);
    }
    preview(context, viewer);
}

/// The name of a scene of the screensaver.
pub fn caption(context: &Context, text: &str) {
    context.set_cursor_icon(egui::CursorIcon::None);
    plate(context, "caption", Align2::LEFT_BOTTOM, [16.0, -16.0], 1.0, |ui| _ = ui.label(text));
}

/// A dark plate that lets clicks through.
fn plate(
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
            egui::Frame::new()
                .fill(ui.visuals().window_fill)
                .corner_radius(6)
                .inner_margin(vec2(10.0, 5.0))
                .show(ui, fill);
        });
}

fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

fn colour_of(player: Player) -> Color32 {
    let [_, red, green, blue] = Theme::PLAYERS[usize::from(player.state()) - 1].to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

fn status(ui: &mut Ui, viewer: &Viewer) {
    let (engine, vitals, rates) = (&viewer.world.engine, &viewer.world.vitals, &viewer.rates);
    let mut parts = vec![format!("generation {}", grouped(engine.generation()))];
    parts.extend(vitals.census.map(|census| match census.scores().map(grouped) {
        [one, two] if engine.rule().family == Family::Immigration => {
            format!("orange {one}, blue {two}")
        }
        _ => format!("population {}", grouped(census.population)),
    }));
    if viewer.pacer.paused {
        parts.push("paused".into());
    } else {
        parts.push(format!("{}gen/s", metric(rates.generations)));
        parts.push(format!(
            "{} updates/s",
            metric(rates.generations * engine.cells() as f64).trim_end()
        ));
        parts.push(format!("{:.0} fps", rates.frames));
    }
    ui.horizontal(|ui| {
        ui.label(RichText::new(parts.join(" · ")).monospace().size(11.5));
        let news = match vitals.condition {
            _ if viewer.game.is_some() => "",
            Condition::Lively => "",
            Condition::Dead => "nothing is alive",
            Condition::Repeating => "settled: it repeats",
            Condition::Ash => "settled into ash",
        };
        ui.label(RichText::new(news).color(ACCENT));
        ui.weak(format!("{} · H for keys", viewer.gpu.info.name));
    });
}

fn duel(context: &Context, viewer: &Viewer, game: &Game) {
    let scores = match game.phase {
        Phase::SettingUp(_) => viewer.world.vitals.census.map_or([0; 2], |census| census.scores()),
        _ => game.scores,
    };
    let (headline, hint) = match &game.phase {
        Phase::SettingUp(player) => {
            let left = game.allowance.saturating_sub(scores[usize::from(player.state()) - 1]);
            outline(context, viewer, player.half(game.arena), colour_of(*player));
            (
                format!("Player {} sets up: {left} cells left", player.state()),
                "Draw in your half, or Tab for stamps. Enter when done.",
            )
        }
        Phase::Battle(_) => (
            format!("Generation {} of {}", viewer.world.engine.generation(), game.limit),
            "Enter pauses; + and - change the speed.",
        ),
        Phase::Over(verdict) => (verdict.to_string(), "Enter for a rematch."),
    };
    plate(context, "duel", Align2::CENTER_TOP, [0.0, 6.0], 1.0, |ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new(scores[0].to_string()).size(30.0).color(colour_of(Player::One)));
            ui.add_space(14.0);
            ui.vertical(|ui| {
                ui.label(RichText::new(headline).size(17.0).strong());
                ui.label(hint);
            });
            ui.add_space(14.0);
            ui.label(RichText::new(scores[1].to_string()).size(30.0).color(colour_of(Player::Two)));
        });
    });
}

/// Where the tool would put cells.
fn preview(context: &Context, viewer: &Viewer) {
    let Some(at) = viewer.cell_under_pointer().filter(|_| !context.is_pointer_over_egui()) else {
        return;
    };
    let colour = viewer
        .game
        .as_ref()
        .and_then(|game| game.turn().ok())
        .map_or(Color32::from_rgb(60, 220, 150), colour_of);
    match &viewer.pointer.tool {
        Tool::Hand => {}
        Tool::Pencil => context.set_cursor_icon(egui::CursorIcon::Crosshair),
        Tool::Stamp(stamp) => {
            let Some(bounds) = stamp.bounds() else { return };
            outline(
                context,
                viewer,
                Rect { x: bounds.x + at.x, y: bounds.y + at.y, ..bounds },
                colour,
            );
            if stamp.population() <= PREVIEW_CELLS {
                let side =
                    (0.8 * viewer.glide.camera.zoom as f32 / context.pixels_per_point()).max(1.0);
                let square = |cell: Point| {
                    egui::Rect::from_center_size(
                        on_screen(
                            context,
                            viewer,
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

fn outline(context: &Context, viewer: &Viewer, area: Rect, colour: Color32) {
    let corners = [(0, 0), (area.width, 0), (area.width, area.height), (0, area.height)];
    let corners = corners
        .map(|(dx, dy)| on_screen(context, viewer, Position::of(area.first().moved(dx, dy))));
    context
        .layer_painter(egui::LayerId::background())
        .add(Shape::closed_line(corners.into(), Stroke::new(1.5, colour)));
}

fn on_screen(context: &Context, viewer: &Viewer, position: Position) -> Pos2 {
    viewer
        .glide
        .camera
        .pixel_at(position)
        .map(|pixels| pixels as f32 / context.pixels_per_point())
        .into()
}
