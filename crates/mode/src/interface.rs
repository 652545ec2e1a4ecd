//! Draws what egui lays out into any texture, with a window or without.

use lifesoup_base::Result;
use lifesoup_gpu::Gpu;
use lifesoup_life::Size;
use lifesoup_render::begin_painting;

pub struct Interface {
    pub context: egui::Context,
    gpu: Gpu,
    renderer: egui_wgpu::Renderer,
    unused: Vec<egui::TextureId>,
}

impl Interface {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let context = egui::Context::default();
        crate::ui::style::install(&context);
        let renderer = egui_wgpu::Renderer::new(&gpu.device, format, Default::default());
        Self { context, gpu: gpu.clone(), renderer, unused: Vec::new() }
    }

    /// The input for a picture that has no window, with a pixel a point.
    pub fn no_input(size: Size) -> egui::RawInput {
        let size = egui::vec2(size.width as f32, size.height as f32);
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size));
        egui::RawInput { screen_rect, ..Default::default() }
    }

    /// Draws what `build` lays out over the target, and gives what is left of egui's output.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        input: egui::RawInput,
        mut build: impl FnMut(&egui::Context),
    ) -> Result<egui::FullOutput> {
        let Self { context, gpu: Gpu { device, queue, .. }, renderer, .. } = self;
        let mut output = context.run_ui(input, |ui| build(ui.ctx()));
        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|change| renderer.update_texture(device, queue, id, change));
        }
        // Those of the last frame, which has been submitted by now.
        let unused =
            std::mem::replace(&mut self.unused, output.textures_delta.free.drain().collect());
        unused.iter().for_each(|id| renderer.free_texture(id));

        let pixels_per_point = output.pixels_per_point;
        let shapes = context.tessellate(std::mem::take(&mut output.shapes), pixels_per_point);
        let size_in_pixels = [target.texture().width(), target.texture().height()];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
        // egui panics if it cannot write to its buffers.
        self.gpu.check()?;
        let (Gpu { device, queue, .. }, renderer) = (&self.gpu, &mut self.renderer);
        renderer.update_buffers(device, queue, encoder, &shapes, &screen);
        renderer.render(&mut begin_painting(encoder, target).forget_lifetime(), &shapes, &screen);
        Ok(output)
    }
}
