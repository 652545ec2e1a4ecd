//! The controls that the interface is made of. Each has a name for a screen reader, and takes the
//! keyboard's focus.

use clap::ValueEnum;
use egui::{
    Align2, Color32, FontId, Rect, Response, RichText, Sense, Stroke, StrokeKind, Ui, Vec2,
    WidgetInfo,
    accesskit::{self, Role},
    vec2,
};
use lifesoup_base::Result;
use lifesoup_mode::ui::{
    ACCENT, DIM, HOVERED, INK, RAISED, ROUNDING, announce,
    icon::Icon,
    style::{self, strong},
};

use crate::{action::Action, keys};

/// What the user asked for, or why it made no sense.
pub type Actions = Vec<Result<Action>>;

const ON_ACCENT: Color32 = Color32::from_rgb(24, 14, 2);

/// On one line, with an ellipsis where it is wider than `width`.
pub fn line(ui: &Ui, text: &str, font: FontId, width: f32) -> std::sync::Arc<egui::Galley> {
    let mut job = egui::text::LayoutJob::simple_singleline(text.into(), font, Color32::PLACEHOLDER);
    job.wrap = egui::text::TextWrapping::truncate_at_width(width);
    ui.painter().layout_job(job)
}

/// It is centred by its ink, as a line of text has more room below than above.
pub fn paint_icon(ui: &Ui, Icon(icon): Icon, middle: egui::Pos2, font: FontId, colour: Color32) {
    let galley = ui.painter().layout_no_wrap(icon.into(), font, colour);
    ui.painter().galley(middle - galley.mesh_bounds.center().to_vec2(), galley, colour);
}

#[derive(Clone, Copy, PartialEq)]
enum Look {
    /// It has a background only under the pointer.
    Flat,
    Raised,
    /// The one thing that the user most likely wants.
    Primary,
}

pub struct Button<'a> {
    name: &'a str,
    icon: Option<Icon>,
    shows_name: bool,
    look: Look,
    is_on: Option<bool>,
    width: Option<f32>,
}

impl<'a> Button<'a> {
    pub fn text(name: &'a str) -> Self {
        Self { name, icon: None, shows_name: true, look: Look::Raised, is_on: None, width: None }
    }

    /// Its name shows when it is pointed at or held.
    pub fn icon(icon: Icon, name: &'a str) -> Self {
        Self { icon: Some(icon), shows_name: false, look: Look::Flat, ..Self::text(name) }
    }

    pub fn with_icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    pub fn primary(self) -> Self {
        Self { look: Look::Primary, ..self }
    }

    pub fn flat(self) -> Self {
        Self { look: Look::Flat, ..self }
    }

    pub fn on(self, is_on: bool) -> Self {
        Self { is_on: Some(is_on), ..self }
    }

    pub fn width(self, width: f32) -> Self {
        Self { width: Some(width), ..self }
    }

    pub fn natural_width(&self, ui: &Ui) -> f32 {
        match self.shows_name {
            true => {
                let text = line(ui, self.name, self.font(14.0), f32::INFINITY).size().x;
                text.ceil() + if self.icon.is_some() { 48.0 } else { 24.0 }
            }
            false => ui.spacing().interact_size.y,
        }
    }

    fn font(&self, size: f32) -> FontId {
        if self.look == Look::Primary { strong(size) } else { FontId::proportional(size) }
    }

    pub fn show(&self, ui: &mut Ui) -> Response {
        let width = self.width.unwrap_or_else(|| self.natural_width(ui).min(ui.max_rect().width()));
        let size = vec2(width, ui.spacing().interact_size.y);
        let (area, response) = ui.allocate_exact_size(size, Sense::click());
        let (fill, ink) = match (self.look, self.is_on, response.hovered()) {
            (Look::Primary, _, true) => (ACCENT.lerp_to_gamma(Color32::WHITE, 0.25), ON_ACCENT),
            (Look::Primary, ..) => (ACCENT, ON_ACCENT),
            (_, Some(true), _) => (RAISED.lerp_to_gamma(ACCENT, 0.16), ACCENT),
            (_, _, true) => (HOVERED, Color32::WHITE),
            (Look::Raised, ..) => (RAISED, INK),
            (Look::Flat, ..) => (Color32::TRANSPARENT, INK),
        };
        ui.painter().rect_filled(area, ROUNDING, fill);
        let indent = if self.icon.is_some() { 24.0 } else { 0.0 };
        let mut icon_at = area.center();
        if self.shows_name {
            let text = line(ui, self.name, self.font(14.0), width - indent - 4.0);
            let corner = area.center() - (text.size() - vec2(indent, 0.0)) / 2.0;
            icon_at.x = corner.x - 15.0;
            ui.painter().galley(corner, text, ink);
        }
        if let Some(icon) = self.icon {
            paint_icon(
                ui,
                icon,
                icon_at,
                self.font(if self.shows_name { 17.0 } else { 20.0 }),
                ink,
            );
        }
        let info = WidgetInfo::labeled(Role::Button, ui.is_enabled(), self.name);
        announce(ui, &response, WidgetInfo { selected: self.is_on, ..info });
        response
    }

    /// Shows it, and asks for `action` when it is pressed.
    pub fn ask(self, ui: &mut Ui, actions: &mut Actions, action: impl Into<Action>) {
        let (action, response) = (action.into(), self.show(ui));
        let key = key_for(ui, &action);
        if key.is_some() || !self.shows_name {
            tooltip(&response, self.name, key);
        }
        actions.extend((!was_held(&response) && response.clicked()).then_some(Ok(action)));
    }
}

/// A finger that rests on a button for this long asks for its name, and does not press it.
const LONG_PRESS_SECONDS: f64 = 0.8;

fn was_held(response: &Response) -> bool {
    let context = &response.ctx;
    let (now, start) = context.input(|input| (input.time, input.pointer.press_start_time()));
    let start = context.data_mut(|data| match start {
        Some(start) if response.is_pointer_button_down_on() => {
            data.insert_temp(response.id, start);
            None
        }
        _ => data.remove_temp::<f64>(response.id),
    });
    style::is_touch(context) && start.is_some_and(|start| now > start + LONG_PRESS_SECONDS)
}

fn key_for(ui: &Ui, action: &Action) -> Option<String> {
    keys::key_for(action).filter(|_| !style::is_touch(ui.ctx()))
}

pub fn tooltip(response: &Response, name: &str, key: Option<String>) {
    let fill = |ui: &mut Ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        ui.horizontal(|ui| {
            ui.label(name);
            key.into_iter().for_each(|key| _ = ui.label(RichText::new(key).color(ACCENT).small()));
        });
    };
    let is_held = response.is_pointer_button_down_on()
        && response
            .ctx
            .input(|it| it.pointer.press_start_time().is_some_and(|at| it.time > at + 0.4));
    match style::is_touch(&response.ctx) {
        _ if response.has_focus() || is_held => response.show_tooltip_ui(fill),
        true if response.is_pointer_button_down_on() => response.ctx.request_repaint(),
        true => {}
        false => _ = response.clone().on_hover_ui(fill),
    }
}

/// Buttons that share a row equally.
pub fn row<const N: usize>(ui: &mut Ui, actions: &mut Actions, buttons: [(Button, Action); N]) {
    let width = share_of_row(ui, N);
    ui.horizontal(|ui| {
        buttons.map(|(button, action)| button.width(width).ask(ui, actions, action))
    });
}

pub fn share_of_row(ui: &Ui, count: usize) -> f32 {
    let gap = ui.spacing().item_spacing.x;
    ((ui.available_width() + gap) / count as f32 - gap - 0.1).max(1.0)
}

/// A row as wide as the sheet, with a background under the pointer.
fn full_row(ui: &mut Ui) -> (Rect, Response) {
    let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
    let (area, response) = ui.allocate_exact_size(size, Sense::click());
    ui.painter().rect_filled(
        area,
        ROUNDING,
        if response.hovered() { RAISED } else { Color32::TRANSPARENT },
    );
    (area, response)
}

pub fn menu_item(
    ui: &mut Ui,
    actions: &mut Actions,
    icon: Icon,
    name: &str,
    action: impl Into<Action>,
) {
    let (action, (area, response)) = (action.into(), full_row(ui));
    let (painter, left) = (ui.painter(), area.left_center());
    paint_icon(ui, icon, left + vec2(18.0, 0.0), FontId::proportional(18.0), DIM);
    let (key, right) =
        (key_for(ui, &action).unwrap_or_default(), area.right_center() - vec2(8.0, 0.0));
    let key = painter.text(right, Align2::RIGHT_CENTER, key, FontId::proportional(12.0), DIM);
    let text = line(ui, name, FontId::proportional(14.0), key.left() - area.left() - 46.0);
    painter.galley(left + vec2(38.0, -text.size().y / 2.0), text, INK);
    announce(ui, &response, WidgetInfo::labeled(Role::Button, true, name));
    actions.extend(response.clicked().then_some(Ok(action)));
}

/// Says whether it was switched.
pub fn switch(ui: &mut Ui, name: &str, is_on: bool) -> bool {
    let (area, response) = full_row(ui);
    let (painter, font) = (ui.painter(), FontId::proportional(14.0));
    painter.text(area.left_center() + vec2(4.0, 0.0), Align2::LEFT_CENTER, name, font, INK);
    let track = Align2::RIGHT_CENTER.align_size_within_rect(vec2(36.0, 20.0), area.shrink(4.0));
    painter.rect_filled(track, 10.0, if is_on { ACCENT } else { HOVERED });
    let knob = track.center() + vec2(if is_on { 8.0 } else { -8.0 }, 0.0);
    painter.circle_filled(knob, 7.0, if is_on { ON_ACCENT } else { DIM });
    announce(ui, &response, WidgetInfo::selected(Role::CheckBox, true, is_on, name));
    response.clicked()
}

/// A button for each of an enum's values, in rows of three. It gives the one that was pressed.
pub fn choice<T: ValueEnum + PartialEq + Copy>(ui: &mut Ui, current: T) -> Option<T> {
    let (width, mut chosen) = (share_of_row(ui, 3), None);
    for values in T::value_variants().chunks(3) {
        ui.horizontal(|ui| {
            for &value in values {
                let name = value.to_possible_value().map(|it| as_title(it.get_name()));
                let button = Button::text(name.as_deref().unwrap_or_default()).width(width);
                chosen = chosen.or(button.on(value == current).show(ui).clicked().then_some(value));
            }
        });
    }
    chosen
}

/// A name from the command line, such as `half-turn`, as a label.
pub fn as_title(name: &str) -> String {
    let (first, rest) = name.split_at_checked(1).unwrap_or_default();
    first.to_uppercase() + &rest.replace('-', " ")
}

/// A finger's drag is left to whatever scrolls around it, until [`finger_on`] takes it.
pub fn slider_sense(ui: &Ui) -> Sense {
    if style::is_touch(ui.ctx()) { Sense::click() } else { Sense::click_and_drag() }
}

/// The place of a tap on a slider, or of a swipe that has set out along it.
fn finger_on(ui: &Ui, response: &Response) -> Option<egui::Pos2> {
    /// In points: the way that shows a swipe's direction.
    const SLACK: f32 = 8.0;
    let (origin, at) =
        ui.input(|input| (input.pointer.press_origin(), input.pointer.interact_pos()));
    let Some((origin, at)) = origin.zip(at) else {
        ui.data_mut(|data| data.remove::<bool>(response.id));
        return at.filter(|_| response.clicked_by(egui::PointerButton::Primary));
    };
    let way = (at - origin).abs();
    let is_own = response.interact_rect.contains(origin)
        && ui.ctx().layer_id_at(origin) == Some(ui.layer_id());
    let decided = ui.data(|data| data.get_temp::<bool>(response.id));
    let slides = decided.or((way.length() > SLACK).then_some(is_own && way.x > way.y))?;
    ui.data_mut(|data| data.insert_temp(response.id, slides));
    slides.then(|| ui.ctx().set_dragged_id(response.id)).map(|()| at)
}

/// Where a drag, an arrow key or a screen reader has moved a slider to, from 0 to 1.
pub fn slid_to(
    ui: &Ui,
    response: &Response,
    track: egui::Rangef,
    now: f64,
    step: f64,
) -> Option<f64> {
    let mut steps = ui.input(|input| {
        let requests = |action| input.num_accesskit_action_requests(response.id, action) as f64;
        requests(accesskit::Action::Increment) - requests(accesskit::Action::Decrement)
    });
    if response.has_focus() {
        let filter = egui::EventFilter { horizontal_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
        let presses = |key| ui.input(|input| input.num_presses(key)) as f64;
        steps += presses(egui::Key::ArrowRight) - presses(egui::Key::ArrowLeft);
    }
    let at = if style::is_touch(ui.ctx()) {
        finger_on(ui, response)
    } else {
        response.interact_pointer_pos()
    };
    let pointed = at.map(|at| (at.x - track.min) / track.span());
    pointed
        .map(f64::from)
        .or((steps != 0.0).then_some(now + steps * step))
        .map(|it| it.clamp(0.0, 1.0))
}

/// One of `stops` + 1 places, with its name and its `value` in words. It gives any new place.
pub fn slider(ui: &mut Ui, name: &str, value: &str, stop: usize, stops: usize) -> Option<usize> {
    let size = vec2(ui.available_width(), ui.spacing().interact_size.y.max(40.0));
    let (area, response) = ui.allocate_exact_size(size, slider_sense(ui));
    let (painter, font, inside) =
        (ui.painter(), FontId::proportional(14.0), area.shrink2(vec2(4.0, 2.0)));
    painter.text(inside.left_top(), Align2::LEFT_TOP, name, font.clone(), INK);
    painter.text(inside.right_top(), Align2::RIGHT_TOP, value, font, DIM);
    let (track, share) = (inside.x_range().shrink(7.0), stop as f64 / stops as f64);
    let knob = egui::pos2(egui::lerp(track, share as f32), inside.bottom() - 9.0);
    painter.hline(track, knob.y, Stroke::new(4.0, HOVERED));
    painter.hline(track.min..=knob.x, knob.y, Stroke::new(4.0, ACCENT));
    painter.circle_filled(knob, 7.0, ACCENT);
    let info = WidgetInfo::slider(true, stop as f64, name);
    announce(ui, &response, WidgetInfo { current_text_value: Some(value.into()), ..info });
    let to = slid_to(ui, &response, track, share, 1.0 / stops as f64)?;
    Some((to * stops as f64).round() as usize).filter(|&to| to != stop)
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(text).font(strong(12.0)).color(DIM));
}

/// A figure over what it is of.
pub fn figure(ui: &mut Ui, width: f32, value: &str, unit: &str, sense: Sense) -> Response {
    let (area, response) = ui.allocate_exact_size(vec2(width, ui.spacing().interact_size.y), sense);
    if response.hovered() && sense.senses_click() {
        ui.painter().rect_filled(area, ROUNDING, RAISED);
    }
    let [above, below] = [(value, strong(14.0)), (unit, FontId::proportional(11.5))]
        .map(|(text, font)| line(ui, text, font, width - 4.0));
    ui.painter().galley(area.center() - above.size() * vec2(0.5, 0.95), above, INK);
    ui.painter().galley(area.center() - vec2(below.size().x / 2.0, -1.0), below, DIM);
    response
}

/// Pictures with names under them, in as many columns as are at least `least` wide.
pub struct Cards {
    picture: Vec2,
    pub columns: usize,
}

impl Cards {
    pub fn new(ui: &Ui, least: f32, aspect: f32) -> Self {
        let columns = ((ui.available_width() / least) as usize).max(1);
        let width = share_of_row(ui, columns);
        Self { picture: vec2(width, (width / aspect).round()), columns }
    }

    /// `paint` is called only if the picture is in view.
    pub fn show(
        &self,
        ui: &mut Ui,
        name: &str,
        is_on: bool,
        paint: impl FnOnce(&Ui, Rect),
    ) -> Response {
        let (area, response) =
            ui.allocate_exact_size(self.picture + vec2(0.0, 22.0), Sense::click());
        let picture = Rect::from_min_size(area.min, self.picture);
        if ui.is_rect_visible(area) {
            paint(ui, picture);
        }
        let (border, ink) = match (is_on, response.hovered()) {
            (true, _) => (Stroke::new(2.0, ACCENT), ACCENT),
            (_, true) => (Stroke::new(2.0, DIM), INK),
            _ => (Stroke::new(1.0, RAISED), INK),
        };
        ui.painter().rect_stroke(picture, 8.0, border, StrokeKind::Inside);
        let text = line(ui, name, FontId::proportional(12.0), area.width() - 2.0);
        ui.painter().galley(picture.left_bottom() + vec2(2.0, 3.0), text, ink);
        announce(ui, &response, WidgetInfo::selected(Role::Button, true, is_on, name));
        response
    }
}
