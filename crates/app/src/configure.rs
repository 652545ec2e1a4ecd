//! The screensaver's settings in a small window, beside a show that follows them.

use std::{path::PathBuf, time::Duration};

use clap::ValueEnum;
use egui::{Align2, Ui};
use lifesoup_arguments::theme::ThemeChoice;
use lifesoup_base::Result;
use lifesoup_editor::widgets::controls::{Button, as_title, share_of_row, slider, switch};
use lifesoup_gpu::Gpu;
use lifesoup_life::Size;
use lifesoup_mode::{
    Canvas, Frame, Input, Mode, Request,
    ui::{self, Plate},
};
use lifesoup_render::Theme;
use lifesoup_show::screensaver::{LONGEST_FRAME, Settings, Sources, show::Show};
use winit::keyboard::{Key, NamedKey};

const PLATE_WIDTH: f32 = 280.0;

pub struct Configure {
    show: Show,
    file: PathBuf,
    saved: Settings,
    settings: Settings,
    /// Why the last save failed, or what is wrong in the file.
    fault: Option<String>,
    is_done: bool,
}

impl Configure {
    /// In points.
    pub const SIZE: Size = Size { width: 820, height: 520 };

    pub fn new(
        canvas: Canvas,
        file: PathBuf,
        settings: Settings,
        sources: Sources,
        fault: Option<String>,
    ) -> Self {
        let sources = Sources { data_folder: None, ..sources };
        let show = Show::new(
            canvas.gpu,
            settings,
            sources,
            lifesoup_life::Soup::draw_seed(),
            Default::default(),
        );
        Self { show: show.for_a_preview(), file, saved: settings, settings, fault, is_done: false }
    }

    fn controls(&mut self, ui: &mut Ui) {
        let settings = &mut self.settings;
        let named = Theme::value_variants()
            .iter()
            .filter(|&&it| it != Theme::Changes)
            .map(|&it| ThemeChoice::Named(it));
        let own = Some(self.saved.theme).filter(|it| matches!(it, ThemeChoice::Own(_)));
        let themes = Vec::from_iter([ThemeChoice::Auto].into_iter().chain(named).chain(own));
        choose(ui, "Theme", &mut settings.theme, &themes, |theme| match theme {
            ThemeChoice::Auto => "varies".into(),
            ThemeChoice::Named(it) => {
                it.to_possible_value().map(|it| as_title(it.get_name())).unwrap_or_default()
            }
            ThemeChoice::Own(_) => "your own".into(),
        });
        let or_varying = |values: &[f64]| {
            Vec::from_iter([None].into_iter().chain(values.iter().copied().map(Some)))
        };
        let with_unit = |unit: &'static str| {
            move |it: Option<f64>| it.map_or("varies".into(), |it| format!("{it} {unit}"))
        };
        choose(
            ui,
            "Cell size",
            &mut settings.cell_size,
            &or_varying(&[1.0, 2.0, 3.0, 5.0, 8.0, 12.0, 20.0]),
            with_unit("px"),
        );
        choose(
            ui,
            "Speed",
            &mut settings.speed,
            &or_varying(&[6.0, 12.0, 24.0, 60.0, 120.0, 240.0]),
            with_unit("a second"),
        );
        choose(ui, "Depth", &mut settings.depth, &[Some(false), None, Some(true)], |depth| {
            depth.map_or("now and then", |it| if it { "always" } else { "never" }).into()
        });
        choose(
            ui,
            "Scene length",
            &mut settings.scene_length,
            &[15.0, 30.0, 60.0, 120.0, 300.0, 600.0],
            |it| format!("{it} seconds"),
        );
        choose(ui, "Frames", &mut settings.fps, &[10.0, 15.0, 20.0, 30.0, 60.0, 120.0], |it| {
            format!("{it} a second")
        });
        settings.caption ^= switch(ui, "Name each scene", settings.caption);
        settings.span ^= switch(ui, "One world across all monitors", settings.span);
        settings.hunt ^= switch(ui, "Hunt for rare objects", settings.hunt);
    }

    fn buttons(&mut self, ui: &mut Ui) {
        let width = share_of_row(ui, 2);
        ui.horizontal(|ui| {
            self.is_done |= Button::text("Cancel").width(width).show(ui).clicked();
            if Button::text("Save").primary().width(width).show(ui).clicked() {
                self.fault = self
                    .settings
                    .save(&self.saved, &self.file)
                    .err()
                    .map(|error| format!("Not saved: {error}"));
                self.is_done = self.fault.is_none();
            }
        });
    }
}

/// A slider over `values`. One from the file that is not among them stays until it is moved.
fn choose<T: Copy + PartialEq>(
    ui: &mut Ui,
    name: &str,
    value: &mut T,
    values: &[T],
    label: impl Fn(T) -> String,
) {
    let stop = values.iter().position(|it| it == value).unwrap_or(values.len() / 2);
    if let Some(stop) = slider(ui, name, &label(*value), stop, values.len() - 1) {
        *value = values[stop];
    }
}

impl Mode for Configure {
    fn input(&mut self, input: Input) {
        self.is_done |=
            matches!(input, Input::Key(press) if press.key == Key::Named(NamedKey::Escape));
    }

    fn record(&mut self, frame: Frame) -> Result<()> {
        self.show.change_to(self.settings);
        self.show.record(Frame { seconds: frame.seconds.min(LONGEST_FRAME), ..frame })
    }

    fn interface(&mut self, context: &egui::Context) {
        let room = context.content_rect().shrink(12.0);
        let plate = Plate::new("Settings", Align2::RIGHT_TOP, room.right_top(), PLATE_WIDTH);
        Plate { padding: egui::vec2(12.0, 10.0), ..plate }.show(context, |ui| {
            let scrolled = egui::ScrollArea::vertical().max_height(room.height() - 64.0);
            scrolled.min_scrolled_height(room.height() - 64.0).show(ui, |ui| self.controls(ui));
            self.buttons(ui);
        });
        let caption = self.show.caption().map(|it| (it, ui::INK));
        if let Some((text, colour)) = self.fault.clone().map(|it| (it, ui::ALARM)).or(caption) {
            let width = (room.width() - PLATE_WIDTH - 12.0).max(100.0);
            Plate::caption("Caption", Align2::LEFT_BOTTOM, room.left_bottom(), width)
                .show(context, |ui| _ = ui.colored_label(colour, text));
        }
    }

    fn take_requests(&mut self) -> Vec<Request> {
        Vec::from_iter(self.is_done.then_some(Request::Quit))
    }

    fn title(&self) -> String {
        "lifesoup - screensaver settings".into()
    }

    fn is_animating(&self) -> bool {
        true
    }

    fn frame_spacing(&self) -> Option<Duration> {
        Some(Duration::from_secs_f64(1.0 / self.settings.fps))
    }

    fn recover(&mut self, gpu: &Gpu) -> String {
        self.show.move_to(gpu);
        "the GPU was lost; starting a new scene".into()
    }
}
