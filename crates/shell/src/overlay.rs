//! Joins egui to the window and the GPU.

use std::time::Duration;

use lifesoup_base::Result;
use lifesoup_gpu::Gpu;
use lifesoup_mode::Interface;
use winit::{
    dpi::PhysicalPosition,
    event::WindowEvent,
    keyboard::{Key, NamedKey},
    window::Window,
};

use super::{ScreenReader, screen::Frame};

pub struct Overlay {
    pub input: egui_winit::State,
    cursor: PhysicalPosition<f64>,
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
        Self { input, interface, cursor: Default::default() }
    }

    /// Shows egui an event, and says whether it is egui's alone.
    pub fn takes(&mut self, window: &Window, event: &WindowEvent) -> bool {
        if let WindowEvent::Touch(touch) = event {
            // A finger comes from nowhere, so egui cannot yet know what is under it.
            _ = self.input.on_window_event(window, event);
            // A tap beside a text field only ends the typing.
            return self.is_typing() || self.has_a_plate_at(touch.location);
        }
        if let WindowEvent::CursorMoved { position, .. } = event {
            self.cursor = *position;
        }
        let key = match event {
            WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => {
                &event.logical_key
            }
            // Nor does it know, if the pointer has moved since the last frame.
            WindowEvent::MouseInput { state, .. } if state.is_pressed() => {
                return self.input.on_window_event(window, event).consumed
                    | self.has_a_plate_at(self.cursor);
            }
            _ => return self.input.on_window_event(window, event).consumed,
        };
        // These keys are the world's until a control has the focus.
        use NamedKey::*;
        let works_controls = matches!(
            key,
            Key::Named(Tab | Space | Enter | Escape | ArrowLeft | ArrowRight | ArrowUp | ArrowDown)
        );
        let has_focus = self.context().memory(|memory| memory.focused().is_some());
        let is_taken = self.is_typing() || works_controls && has_focus;
        if is_taken {
            _ = self.input.on_window_event(window, event);
        }
        is_taken
    }

    fn has_a_plate_at(&self, pixel: PhysicalPosition<f64>) -> bool {
        let at = egui::pos2(pixel.x as f32, pixel.y as f32) / self.context().pixels_per_point();
        self.context().layer_id_at(at).is_some_and(|layer| layer.order != egui::Order::Background)
    }

    pub fn is_typing(&self) -> bool {
        self.context().text_edit_focused()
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
        screen_reader: Option<&mut ScreenReader>,
        build: impl FnMut(&egui::Context),
    ) -> Result<Duration> {
        // The canvas loses the focus to the elements that stand for its controls.
        let input =
            egui::RawInput { focused: input.focused || cfg!(target_family = "wasm"), ..input };
        match screen_reader {
            Some(_) => self.context().enable_accesskit(),
            None => self.context().disable_accesskit(),
        }
        let mut output = self.interface.record(encoder, &frame.view, input, build)?;
        if let Some((reader, tree)) =
            screen_reader.zip(output.platform_output.accesskit_update.take())
        {
            reader.show(tree, output.pixels_per_point);
        }
        self.input.handle_platform_output(window, output.platform_output);
        Ok(output
            .viewport_output
            .get(&egui::ViewportId::ROOT)
            .map_or(Duration::MAX, |viewport| viewport.repaint_delay))
    }
}
