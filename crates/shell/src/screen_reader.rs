//! Gives the names and places of the controls to the system's screen reader.

use egui::accesskit::TreeUpdate;
use winit::{
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoopProxy},
    window::Window,
};

use super::Message;

pub struct ScreenReader {
    adapter: accesskit_winit::Adapter,
    is_listening: bool,
}

impl From<accesskit_winit::Event> for Message {
    fn from(event: accesskit_winit::Event) -> Self {
        use accesskit_winit::WindowEvent::*;
        match event.window_event {
            InitialTreeRequested => Self::ScreenReader { is_listening: true },
            AccessibilityDeactivated => Self::ScreenReader { is_listening: false },
            ActionRequested(request) => Self::Widget(egui::Event::AccessKitActionRequest(request)),
        }
    }
}

impl ScreenReader {
    /// The window must never have been visible.
    pub fn new(
        event_loop: &ActiveEventLoop,
        window: &Window,
        proxy: EventLoopProxy<Message>,
    ) -> Self {
        let adapter = accesskit_winit::Adapter::with_event_loop_proxy(event_loop, window, proxy);
        Self { adapter, is_listening: false }
    }

    pub fn is_listening(&self) -> bool {
        self.is_listening
    }

    pub fn set_listening(&mut self, is_listening: bool) {
        self.is_listening = is_listening;
    }

    pub fn note(&mut self, window: &Window, event: &WindowEvent) {
        self.adapter.process_event(window, event);
    }

    pub fn show(&mut self, tree: TreeUpdate, _pixels_per_point: f32) {
        self.adapter.update_if_active(|| tree);
    }
}
