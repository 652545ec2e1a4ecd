//! Joins egui to the window and the GPU.

use std::time::Duration;

use winit::{event::WindowEvent, window::Window};

use super::screen::Frame;
use crate::{error::Result, gpu::Gpu, render::begin_painting};

pub struct Overlay {
    pub input: egui_winit::State,
    renderer: egui_wgpu::Renderer,
    unused: Vec<egui::TextureId>,
}

impl Overlay {
    pub fn new(gpu: &Gpu, window: &Window, format: wgpu::TextureFormat) -> Self {
        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        context.options_mut(|options| options.zoom_with_keyboard = false);
        context.all_styles_mut(|style| {
            style.spacing.scroll = egui::style::ScrollStyle::solid();
            style.interaction.selectable_labels = false;
            style.spacing.item_spacing = egui::vec2(6.0, 6.0);
            style.visuals.window_fill = egui::Color32::from_rgba_unmultiplied(14, 16, 26, 240);
            style.visuals.window_shadow = egui::Shadow::NONE;
            style.visuals.widgets.noninteractive.fg_stroke.color = egui::Color32::from_gray(200);
        });
        let scale = Some(window.scale_factor() as f32);
        let mut input =
            egui_winit::State::new(context, egui::ViewportId::ROOT, window, scale, None, None);
        // The event that said so may have come before egui was there.
        input.egui_input_mut().focused = window.has_focus();
        Self {
            input,
            renderer: egui_wgpu::Renderer::new(&gpu.device, format, Default::default()),
            unused: Vec::new(),
        }
    }

    /// Shows egui an event, and says whether it is egui's alone.
    pub fn takes(&mut self, window: &Window, event: &WindowEvent) -> bool {
        if !matches!(event, WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed()) {
            return self.input.on_window_event(window, event).consumed;
        }
        // Keys go to egui only while it has a text field or a menu open; it would take Tab and Space.
        let is_typing =
            self.context().text_edit_focused() || egui::Popup::is_any_open(self.context());
        if is_typing {
            _ = self.input.on_window_event(window, event);
        }
        is_typing
    }

    fn context(&self) -> &egui::Context {
        self.input.egui_ctx()
    }

    /// Draws what `build` lays out over the frame, and says how soon egui wants another.
    pub fn record(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        window: &Window,
        frame: &Frame,
        mut build: impl FnMut(&egui::Context),
    ) -> Result<Duration> {
        let (context, input) = (self.context().clone(), self.input.take_egui_input(window));
        let mut output = context.run_ui(input, |ui| build(ui.ctx()));
        self.input.handle_platform_output(window, output.platform_output);
        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|change| {
                self.renderer.update_texture(&gpu.device, &gpu.queue, id, change)
            });
        }
        // Those of the last frame, which has been submitted by now.
        let unused =
            std::mem::replace(&mut self.unused, output.textures_delta.free.drain().collect());
        unused.iter().for_each(|id| self.renderer.free_texture(id));

        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [frame.size.width, frame.size.height],
            pixels_per_point: output.pixels_per_point,
        };
        // egui panics if it cannot write to its buffers.
        gpu.check()?;
        self.renderer.update_buffers(&gpu.device, &gpu.queue, encoder, &shapes, &screen);
        self.renderer.render(
            &mut begin_painting(encoder, &frame.view).forget_lifetime(),
            &shapes,
            &screen,
        );
        Ok(output
            .viewport_output
            .get(&egui::ViewportId::ROOT)
            .map_or(Duration::MAX, |viewport| viewport.repaint_delay))
    }
}
