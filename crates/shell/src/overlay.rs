//! Joins egui to the window and the GPU.

use std::time::Duration;

use winit::{event::WindowEvent, window::Window};

use super::screen::Frame;
use lifesoup_base::Result;
use lifesoup_gpu::Gpu;
use lifesoup_modes::Interface;

pub struct Overlay {
    pub input: egui_winit::State,
    interface: Interface,
}

impl Overlay {
    pub fn new(gpu: &Gpu, window: &Window, format: wgpu::TextureFormat) -> Self {
        let interface = Interface::new(gpu, format);
        let context = interface.context.clone();
        let scale = Some(window.scale_factor() as f32);
        let mut input =
            egui_winit::State::new(context, egui::ViewportId::ROOT, window, scale, None, None);
        // The event that said so may have come before egui was there.
        input.egui_input_mut().focused = window.has_focus();
        Self { input, interface }
    }

    /// Shows egui an event, and says whether it is egui's alone.
    pub fn takes(&mut self, window: &Window, event: &WindowEvent) -> bool {
        if let WindowEvent::Touch(touch) = event {
            // A finger comes from nowhere, so egui cannot yet know what is under it.
            _ = self.input.on_window_event(window, event);
            let at = egui::pos2(touch.location.x as f32, touch.location.y as f32);
            let layer = self.context().layer_id_at(at / self.context().pixels_per_point());
            return layer.is_some_and(|layer| layer.order != egui::Order::Background);
        }
        if !matches!(event, WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed()) {
            return self.input.on_window_event(window, event).consumed;
        }
        // Keys go to egui only while it has a text field or a menu open; it would take Tab and Space.
        let is_typing = self.is_typing();
        if is_typing {
            _ = self.input.on_window_event(window, event);
        }
        is_typing
    }

    pub fn is_typing(&self) -> bool {
        self.context().text_edit_focused() || egui::Popup::is_any_open(self.context())
    }

    fn context(&self) -> &egui::Context {
        self.input.egui_ctx()
    }

    /// For a window that takes no input, and that winit must not be asked the size of.
    pub fn no_input(window: &Window, frame: &Frame) -> egui::RawInput {
        let (mut input, scale) = (Interface::no_input(frame.size), window.scale_factor() as f32);
        input.screen_rect = input.screen_rect.map(|pixels| pixels / scale);
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
        input
    }

    /// Draws what `build` lays out over the frame, and says how soon egui wants another.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        window: &Window,
        frame: &Frame,
        input: egui::RawInput,
        build: impl FnMut(&egui::Context),
    ) -> Result<Duration> {
        #[cfg(target_family = "wasm")]
        let input = {
            let bottom = lifesoup_base::page::covered_height() / self.context().zoom_factor();
            let covered = egui::epaint::MarginF32 { bottom, ..Default::default() };
            egui::RawInput { safe_area_insets: Some(egui::SafeAreaInsets(covered)), ..input }
        };
        let output = self.interface.record(encoder, &frame.view, input, build)?;
        self.input.handle_platform_output(window, output.platform_output);
        Ok(output
            .viewport_output
            .get(&egui::ViewportId::ROOT)
            .map_or(Duration::MAX, |viewport| viewport.repaint_delay))
    }
}
