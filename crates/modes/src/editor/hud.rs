//! What is drawn over the cells: the status line, notices, progress and a stamp; and the plates
//! and windows that all else is put on.

use std::time::Duration;

use egui::{Align2, Color32, Context, Pos2, RichText, Shape, Stroke, Ui, vec2};

use super::{
    Action, Editor, Tool, autosave, gallery, help, inspector, lesson, selection,
    widgets::{Requests, button},
};
use crate::tour::{Visits, scale};
use lifesoup_life::{Pattern, Point, Rect, Soup, Turn, duel::Player, grouped, metric};
use lifesoup_render::{Margins, Position, Theme};
use lifesoup_simulation::{Activity, Condition};

const NOTICE_TIME: Duration = Duration::from_secs(6);

/// A larger stamp shows only its outline.
const PREVIEW_CELLS: u64 = 20_000;

pub const ACCENT: Color32 = Color32::from_rgb(255, 196, 110);

/// A screen is narrow if it has no room for a panel beside the cells. In points.
const NARROW: f32 = 600.0;

pub fn rgb(colour: u32) -> Color32 {
    let [_, red, green, blue] = colour.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub fn colour_of(player: Player) -> Color32 {
    rgb(Theme::PLAYERS[usize::from(player.state()) - 1])
}

/// What differs from mode to mode.
pub struct Accents {
    /// In the status line.
    pub news: String,
    /// The colour of a stamp's preview, if not the usual one.
    pub stamp: Option<Color32>,
    /// The sandbox has one for its soups.
    pub recipe: Option<Soup>,
    /// The points at the top that the mode covers.
    pub top: f32,
}

impl Accents {
    pub fn sandbox(editor: &Editor, recipe: Soup) -> Self {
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
        Self { news: news.into(), stamp: None, recipe: Some(recipe), top: 0.0 }
    }
}

impl Editor {
    /// Lays out all of the editor's interface, and gives what the user has asked for with it.
    pub fn interface(&mut self, context: &Context, accents: Accents) -> Requests {
        use std::mem::take;
        context.set_zoom_factor(self.memory.interface_scale());
        let (mut panel, mut prompt, mut requests) =
            (take(&mut self.panel), take(&mut self.prompt), Requests::new());
        show(context, self, &accents, &mut requests);
        let gallery = gallery::show(context, self, &mut requests);
        let beside =
            self.shows_panel.then(|| panel.show(context, self, accents.recipe, &mut requests));
        prompt.show(context, self, &mut requests);
        self.stamps.show(context, &mut requests);
        (self.panel, self.prompt) = (panel, prompt);

        let screen = context.content_rect();
        let in_pixels = |points: f32| f64::from((points * context.pixels_per_point()).round());
        // A tour fills the screen, and all else keeps clear of a page's buttons.
        let floor = context.viewport_rect().bottom();
        let bottom = if self.tour.is_some() { 0.0 } else { in_pixels(floor - screen.bottom()) };
        let mut covered = Margins { top: in_pixels(accents.top), bottom, ..Margins::default() };
        if screen.width() < NARROW {
            let highest = gallery.into_iter().chain(beside).map(|area| area.top()).reduce(f32::min);
            covered.bottom = highest.map_or(bottom, |top| in_pixels(floor - top));
        } else {
            covered.left = gallery.map_or(0.0, |area| in_pixels(area.right()));
            covered.right = beside.map_or(0.0, |area| in_pixels(screen.right() - area.left()));
        }
        if std::mem::replace(&mut self.framing.covered, covered) != covered {
            context.request_repaint();
        }
        requests
    }
}

fn show(context: &Context, editor: &Editor, accents: &Accents, requests: &mut Requests) {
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
    selection::show(context, editor, requests);
    if matches!(editor.pointer.tool, Tool::Stamp(_)) {
        // A finger has no keys for these.
        bar(context, editor, "stamp", Align2::CENTER_BOTTOM, -44.0, |ui| {
            button(ui, requests, "Turn", Action::Turn(Turn::Clockwise));
            button(ui, requests, "Flip", Action::Turn(Turn::LeftToRight));
            button(ui, requests, "Put away", Action::Escape);
        });
    }
    lesson::legend(context, editor);
    if accents.recipe.is_some() {
        help::notes(context, editor, requests);
        autosave::offer::show(context, editor, requests);
    }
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
        let above =
            if editor.selection.area.is_some() || matches!(editor.pointer.tool, Tool::Stamp(_)) {
                86.0
            } else {
                48.0
            };
        plate(context, "notice", Align2::CENTER_BOTTOM, [0.0, -above], 1.0, |ui| {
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
        help::keys(context, accents.recipe.is_some(), requests);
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
        egui::Area::new(egui::Id::unique("progress")).anchor(Align2::CENTER_BOTTOM, [0.0, -128.0]);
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

/// Where a side panel goes, and how tall it may be. On a narrow screen it lies under the cells.
pub fn side(context: &Context, corner: Align2) -> (Align2, f32) {
    let screen = context.content_rect();
    match screen.width() < NARROW {
        true => (Align2::CENTER_BOTTOM, 0.42 * screen.height()),
        false => (corner, (screen.height() - 70.0).max(40.0)),
    }
}

/// A panel in front of the plates. It gives the place that it takes.
pub fn window(
    context: &Context,
    name: &str,
    corner: Align2,
    fill: impl FnOnce(&mut Ui),
) -> egui::Rect {
    let area = egui::Area::new(egui::Id::unique(name)).order(egui::Order::Foreground);
    let area =
        area.anchor(corner, -8.0 * corner.to_sign()).default_size(context.content_rect().size());
    area.show(context, |ui| egui::Frame::window(ui.style()).inner_margin(10).show(ui, fill))
        .response
        .rect
}

/// As tall as what is in it, up to `height`.
pub fn scrolled(ui: &mut Ui, height: f32, fill: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, fill);
}

/// A row of controls at the top or the bottom of what the panels leave free.
pub fn bar<T>(
    context: &Context,
    editor: &Editor,
    name: &str,
    edge: Align2,
    y: f32,
    fill: impl FnOnce(&mut Ui) -> T,
) -> T {
    fading_bar(context, editor, name, edge, y, 1.0, fill)
}

pub fn fading_bar<T>(
    context: &Context,
    editor: &Editor,
    name: &str,
    edge: Align2,
    y: f32,
    opacity: f32,
    fill: impl FnOnce(&mut Ui) -> T,
) -> T {
    let Margins { left, right, bottom, .. } = editor.framing.covered;
    let [left, right, bottom] =
        [left, right, bottom].map(|pixels| pixels as f32 / context.pixels_per_point());
    let y = if edge == Align2::CENTER_BOTTOM {
        y.min(context.viewport_rect().bottom() - context.content_rect().bottom() - bottom - 6.0)
    } else {
        y
    };
    let area = egui::Area::new(egui::Id::unique(name)).anchor(edge, [(left - right) / 2.0, y]);
    let shown = area.fade_in(false).show(context, |ui| {
        ui.set_opacity(opacity);
        ui.set_max_width((context.content_rect().width() - left - right - 16.0).max(200.0));
        backing(ui).show(ui, |ui| ui.horizontal_wrapped(fill).inner).inner
    });
    shown.inner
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
        [one, two] if simulation.laws().rule.has_two_colours() => {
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
    let is_narrow = ui.ctx().content_rect().width() < NARROW;
    if is_narrow {
        ui.label(RichText::new(parts[..parts.len().min(3)].join(" · ")).size(11.5));
        return;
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
        Tool::Select if editor.selection.area.is_some_and(|area| area.contains(at)) => {
            context.set_cursor_icon(egui::CursorIcon::Move)
        }
        Tool::Pencil | Tool::Select => context.set_cursor_icon(egui::CursorIcon::Crosshair),
        Tool::Stamp(stamp) => {
            stamp
                .bounds()
                .into_iter()
                .for_each(|area| outline(context, editor, area.moved(at.x, at.y), colour));
            cells(context, editor, stamp, at, colour);
        }
    }
}

/// Shows where a pattern's cells would be, if they were moved by `shift`.
pub fn cells(context: &Context, editor: &Editor, pattern: &Pattern, shift: Point, colour: Color32) {
    if pattern.population() > PREVIEW_CELLS {
        return;
    }
    let side = (0.8 * editor.glide.camera.zoom as f32 / context.pixels_per_point()).max(1.0);
    let square = |at: Point| {
        let middle =
            on_screen(context, editor, Position::of(at.moved(shift.x, shift.y)).moved([0.5; 2]));
        Shape::rect_filled(
            egui::Rect::from_center_size(middle, vec2(side, side)),
            0,
            colour.gamma_multiply(0.75),
        )
    };
    // Collected first, since the painter locks the context that they are measured in.
    let squares = Vec::from_iter(pattern.cells().map(|cell| square(cell.at)));
    context.layer_painter(egui::LayerId::background()).extend(squares);
}

pub fn outline(context: &Context, editor: &Editor, area: Rect, colour: Color32) {
    shape(context, editor, area, Color32::TRANSPARENT, colour);
}

pub fn shape(context: &Context, editor: &Editor, area: Rect, fill: Color32, colour: Color32) {
    // Far corners would lose their precision.
    let view = editor.glide.camera.visible();
    let Some(area) = area.intersection(view.grown(view.width / 8 + 2)) else { return };
    let corners = [(0, 0), (area.width, 0), (area.width, area.height), (0, area.height)];
    let corners =
        corners.map(|(dx, dy)| cell_on_screen(context, editor, area.first().moved(dx, dy)));
    context.layer_painter(egui::LayerId::background()).add(Shape::convex_polygon(
        corners.into(),
        fill,
        Stroke::new(1.5, colour),
    ));
}

/// Its top-left corner.
pub fn cell_on_screen(context: &Context, editor: &Editor, cell: Point) -> Pos2 {
    on_screen(context, editor, Position::of(cell))
}

pub fn on_screen(context: &Context, editor: &Editor, position: Position) -> Pos2 {
    editor
        .glide
        .camera
        .pixel_at(position)
        .map(|pixels| pixels as f32 / context.pixels_per_point())
        .into()
}
