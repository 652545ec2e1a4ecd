//! Joins egui to the window and the GPU.

use std::time::Duration;

use winit::window::Window;

use super::screen::Frame;
use crate::{error::Result, gpu::Gpu, render::begin_painting};

pub struct Overlay {
    pub input: egui_winit::State,
    renderer: egui_wgpu::Renderer,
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
        Self {
            input: egui_winit::State::new(
                context,
                egui::ViewportId::ROOT,
                window,
                scale,
                None,
                None,
            ),
            renderer: egui_wgpu::Renderer::new(&gpu.device, format, Default::default()),
        }
    }

    pub fn context(&self) -> &egui::Context {
        self.input.egui_ctx()
    }

    /// Draws what `build` lays out over the frame, and says how soon egui wants another.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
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
        let unused = std::mem::take(&mut output.textures_delta.free);

        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [frame.size.width, frame.size.height],
            pixels_per_point: output.pixels_per_point,
        };
        let mut encoder = gpu.encoder();
        // egui panics if it cannot write to its buffers.
        gpu.check()?;
        self.renderer.update_buffers(&gpu.device, &gpu.queue, &mut encoder, &shapes, &screen);
        self.renderer.render(
            &mut begin_painting(&mut encoder, &frame.view).forget_lifetime(),
            &shapes,
            &screen,
        );
        gpu.submit(encoder)?;
        unused.iter().for_each(|id| self.renderer.free_texture(id));
        Ok(output
            .viewport_output
            .get(&egui::ViewportId::ROOT)
            .map_or(Duration::MAX, |viewport| viewport.repaint_delay))
    }
}
