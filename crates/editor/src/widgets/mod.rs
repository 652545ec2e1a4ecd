//! The widgets. They read a [`Model`] and return actions; their only state is what is open or typed.
//!
//! Each plate takes its place out of what those before it have left, so none can cover another:
//! the title, the bar, the tools, the sheet, the column of messages, and last the top corner.

pub mod bars;
pub mod controls;
pub mod field;
mod legend;
mod markers;
mod messages;
mod minimap;
pub mod model;
pub mod overlay;
pub mod pictures;
mod scenes;
mod sheet;
pub mod timeline;
mod toolbar;

use egui::{Align2, Context, Rect, Ui, Vec2, pos2, vec2};
use lifesoup_mode::ui::{Plate, style};
use lifesoup_render::Margins;
use lifesoup_show::tour::scale;

pub use self::sheet::Sheet;
use self::{controls::Actions, messages::Column, model::Model};
use super::{action::Page, view::Layout};

/// In points. The interface is never enlarged beyond that, and a smaller window shows only messages.
const SMALLEST: Vec2 = vec2(300.0, 240.0);

/// What a mode shows in place of the sandbox's title, tools and bar.
pub trait OwnWidgets {
    fn header(&self, ui: &mut Ui, model: &Model, actions: &mut Actions);

    fn bar(&self, ui: &mut Ui, model: &Model, actions: &mut Actions);

    /// A card lies over the bar, and the camera keeps clear of it.
    fn has_card(&self) -> bool;

    fn card(&self, ui: &mut Ui, model: &Model, actions: &mut Actions);

    /// Whatever lies on the cells.
    fn markers(&self, context: &Context, model: &Model);
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// The tools are on a rail at the left.
    Wide,
    /// They are beside the title.
    Short,
    /// They are in the bar, under the thumb, and the sheet rises from there.
    Narrow,
}

#[derive(Default)]
pub struct Widgets {
    pub sheet: Sheet,
    /// The next frame gives the keyboard to a control.
    pub wants_focus: bool,
    /// What the title, the bar and the tools left free when they were last seen.
    room: Option<Rect>,
}

/// One frame's layout.
struct Screen<'a> {
    context: &'a Context,
    model: &'a Model<'a>,
    form: Form,
    gap: f32,
    room: Rect,
}

impl Widgets {
    pub fn show(
        &mut self,
        context: &Context,
        model: &Model,
        own: Option<&dyn OwnWidgets>,
        actions: &mut Actions,
    ) -> Layout {
        let whole = context.content_rect();
        let unzoomed = whole.size() * context.zoom_factor();
        // A 4K screen that claims a pixel a point is not viewed from any closer.
        let by_size = (4.0 * (unzoomed / vec2(1920.0, 1080.0)).min_elem() + 0.1).floor() / 4.0;
        let largest_scale =
            (((unzoomed - Vec2::ONE) / SMALLEST).min_elem() / by_size.max(1.0)).max(1.0);
        let scale = model.context.document.preferences().interface_scale().min(largest_scale);
        // Rounded, as the window's size in points wavers with it.
        context.set_zoom_factor((100.0 * scale * by_size.max(1.0)).floor() / 100.0);
        style::set_touch(context, model.context.output.is_touch);
        if std::mem::take(&mut self.wants_focus) {
            context.memory_mut(|memory| memory.move_focus(egui::FocusDirection::Next));
        }
        let (form, gap) = match whole.size() {
            size if size.x < 600.0 => (Form::Narrow, 8.0),
            size if size.y < 490.0 => (Form::Short, 8.0),
            _ => (Form::Wide, 12.0),
        };
        let mut screen = Screen { context, model, form, gap, room: whole.shrink(gap) };
        own.inspect(|own| own.markers(context, model));
        minimap::show(context, model);

        match own {
            _ if whole.width() < SMALLEST.x || whole.height() < SMALLEST.y => {}
            Some(own) => screen.own_bars(own, actions),
            None if model.context.view.presence() > 0.0 => screen.bars(actions),
            None => screen.room = self.room.unwrap_or(screen.room).intersect(screen.room),
        }
        self.room = Some(screen.room);
        // The sandbox's bars float over the cells. The camera keeps clear of all else.
        let mut clear = if own.is_some() { screen.room.expand(gap) } else { whole };
        if let Some(page) = model.page {
            let area = screen.sheet(&mut self.sheet, page, actions);
            match form {
                _ if !page.is_tab() => {}
                Form::Narrow => clear = clear.intersect(screen.room.expand2(vec2(gap, 0.0))),
                Form::Wide | Form::Short => clear.max.x = area.left(),
            }
        }
        let is_crowded = form != Form::Wide && model.page.is_some();
        let mut column = Column { context, room: screen.room };
        if let Some(own) = own.filter(|own| own.has_card() && !is_crowded) {
            column.push_if_it_fits("Card", |ui| own.card(ui, model, actions));
            clear.max.y = clear.max.y.min(column.room.bottom());
        }
        if own.is_none() {
            scenes::show(&mut column, model, actions);
        }
        let has_toolbar = !is_crowded && toolbar::show(&mut column, model, actions);
        messages::show(&mut column, model, actions);
        // The tour's first captions must not cover the glider that they are about.
        let height = whole.bottom() - column.room.bottom();
        let is_in_the_way =
            messages::introduction(model).is_some() && height > 0.28 * whole.height();
        let height = if is_in_the_way { height } else { 0.0 };
        let height =
            context.animate_value_with_time(egui::Id::unique("under the tour"), height, 1.0);
        clear.max.y = clear.max.y.min(whole.bottom() - height);
        screen.room = column.room;
        let has_corner = screen.corner(actions);
        markers::show(context, model, screen.room);

        let in_pixels = |points: f32| f64::from((points * context.pixels_per_point()).round());
        let margins = |inside: Rect| {
            let [left, top, right, bottom] = [
                inside.left(),
                inside.top(),
                whole.right() - inside.right(),
                whole.bottom() - inside.bottom(),
            ]
            .map(in_pixels);
            Margins { left, right, top, bottom }
        };
        let is_pointed_at = context.is_pointer_over_egui() && !style::is_touch(context);
        let has_focus = context.memory(|memory| memory.focused().is_some());
        let layout = Layout {
            covered: margins(clear),
            free: (!has_corner).then(|| margins(screen.room)),
            is_in_use: own.is_some()
                || model.page.is_some()
                || has_toolbar
                || is_pointed_at
                || has_focus,
            largest_scale,
        };
        if layout != model.context.view.layout() {
            context.request_repaint();
        }
        if model.context.view.presence() == 0.0 {
            context.set_cursor_icon(egui::CursorIcon::None);
        }
        layout
    }
}

impl Screen<'_> {
    fn plate<'a>(&self, name: &'a str, pivot: Align2, width: f32) -> Plate<'a> {
        let plate =
            Plate::new(name, pivot, pivot.pos_in_rect(&self.room), width.min(self.room.width()));
        Plate { opacity: self.model.context.view.presence(), ..plate }
    }

    fn bars(&mut self, actions: &mut Actions) {
        let Self { context, model, form, gap, .. } = *self;
        let (side, is_narrow) = (style::target(context), form == Form::Narrow);
        let width = match form {
            Form::Wide => 460.0,
            Form::Short => self.room.width() - bars::TOOLS as f32 * (side + 2.0) - 12.0 - gap,
            Form::Narrow => f32::INFINITY,
        };
        // The sheet reaches up beside the title.
        let beside = self.room.width() - sheet::WIDTH - gap;
        let width =
            if form == Form::Wide && model.page.is_some() { width.min(beside) } else { width };
        let title = self.plate("Title", Align2::LEFT_TOP, width);
        let title = title.show(context, |ui| bars::title(ui, model, is_narrow, actions));
        let mut tools = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            bars::tools(ui, side, model, actions)
        };
        if form == Form::Short {
            let plate = self.plate("Tools", Align2::RIGHT_TOP, f32::INFINITY);
            plate.show(context, |ui| _ = ui.horizontal(&mut tools));
        }
        let mut left = self.room.left();
        if form == Form::Wide && !model.page.is_some_and(Page::is_under_the_title) {
            left =
                self.plate("Tools", Align2::LEFT_CENTER, side + 12.0).show(context, tools).right()
                    + gap;
        }
        let bar = self.plate("Time", Align2::CENTER_BOTTOM, 980.0).show(context, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            bars::transport(ui, model, is_narrow, actions);
            if is_narrow && model.page.is_none() {
                let width = controls::share_of_row(ui, bars::TOOLS);
                ui.horizontal(|ui| bars::tools(ui, width, model, actions));
            }
        });
        self.room = Rect::from_min_max(
            pos2(left, title.bottom() + gap),
            pos2(self.room.right(), bar.top() - gap),
        );
    }

    fn own_bars(&mut self, own: &dyn OwnWidgets, actions: &mut Actions) {
        let Self { context, model, gap, .. } = *self;
        let header = self
            .plate("Score", Align2::CENTER_TOP, 480.0)
            .show(context, |ui| own.header(ui, model, actions));
        let bar = self
            .plate("Controls", Align2::CENTER_BOTTOM, 480.0)
            .show(context, |ui| own.bar(ui, model, actions));
        (self.room.min.y, self.room.max.y) = (header.bottom() + gap, bar.top() - gap);
    }

    fn sheet(&mut self, sheet: &mut Sheet, page: Page, actions: &mut Actions) -> Rect {
        let Self { context, model, form, gap, .. } = *self;
        // Messages keep a part of the screen, however much the sheet has to show.
        let width = sheet::width_of(page, self.room.width() - 270.0 - gap);
        let (mut plate, mut height) = match form {
            Form::Narrow => {
                let share = if page.is_tab() { 0.56 } else { 0.78 };
                (
                    self.plate("Sheet", Align2::CENTER_BOTTOM, f32::INFINITY),
                    share * self.room.height(),
                )
            }
            _ if page.is_under_the_title() => {
                (self.plate("Sheet", Align2::LEFT_TOP, width), self.room.height())
            }
            _ => (self.plate("Sheet", Align2::RIGHT_TOP, width), self.room.height()),
        };
        if form == Form::Wide && page.is_tab() && model.is_sandbox() {
            height += plate.at.y - gap;
            plate.at.y = gap;
        }
        let plate = Plate { padding: vec2(6.0, 6.0), opacity: 1.0, ..plate };
        let area = plate.show(context, |ui| sheet.show(ui, page, height - 14.0, model, actions));
        match plate.pivot {
            Align2::CENTER_BOTTOM => self.room.max.y = area.top() - gap,
            Align2::LEFT_TOP => self.room.min.x = area.right() + gap,
            _ => self.room.max.x = area.left() - gap,
        }
        area
    }

    /// The legend or the tour's scale. It says whether the corner is taken.
    fn corner(&mut self, actions: &mut Actions) -> bool {
        let Self { context, model, room, .. } = *self;
        let view = &model.context.view;
        if model.context.is_touring() {
            // Perspective has no one scale.
            let opacity = view.scale_opacity() * f32::from(model.context.is_flat());
            let place = scale::Place { room, corner: Align2::RIGHT_TOP, unit: 15.0 };
            scale::show(
                context,
                &model.context.camera(),
                model.context.grid(),
                view.palette().is_light(),
                opacity,
                place,
            );
            return true;
        }
        let plate =
            Plate { padding: vec2(12.0, 12.0), ..self.plate("Legend", Align2::RIGHT_TOP, 310.0) };
        let fits = plate.last_size(context).map_or(170.0, |size| size.y) <= room.height();
        let is_shown =
            legend::is_wanted(model) && model.page.is_none() && fits && plate.opacity > 0.0;
        if is_shown {
            plate.show(context, |ui| legend::show(ui, model, actions));
        }
        is_shown
    }
}
