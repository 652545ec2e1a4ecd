//! What the loop does on a desktop.

use std::sync::Arc;

use winit::{
    event_loop::{ActiveEventLoop, EventLoop},
    window::Window,
};

use super::{
    App, Graphics, MakeMode, Message, Placement, dialog, fullscreen, screen, window::ModeWindow,
};
use crate::{
    error::{Error, Result},
    gpu::{AdapterChoice, Gpu, adapter},
    modes::{Input, Request},
};

/// Runs a mode in each window of the placement, until one of them ends. Gives what to tell the user.
pub fn run(
    event_loop: EventLoop<Message>,
    placement: Placement,
    adapter: AdapterChoice,
    make_mode: &mut MakeMode<'_>,
) -> Result<Vec<String>> {
    let mut app = App::new(&event_loop, placement, adapter, Box::new(make_mode));
    event_loop.run_app(&mut app).map_err(screen::display_failed)?;
    app.outcome
}

/// How the loop gets its GPU.
pub type Source = AdapterChoice;

impl App<'_> {
    /// Opens the best adapter that can present to `window`. On a hybrid laptop that may not be the first.
    pub(super) fn first_graphics(
        &mut self,
        event_loop: &ActiveEventLoop,
        window: &Arc<Window>,
    ) -> Result<Graphics> {
        let display = Box::new(event_loop.owned_display_handle());
        let instance =
            adapter::instance(wgpu::InstanceDescriptor::new_with_display_handle(display));
        let adapters = self.source.candidates(&instance)?;
        let surface = screen::create_surface(&instance, window)?;
        let mut opened = Err(Error::NoAdapter(
            "no adapter can draw on this display: install your GPU's Vulkan driver".into(),
        ));
        for adapter in adapters.into_iter().filter(|adapter| adapter.is_surface_supported(&surface))
        {
            opened = opened.or_else(|_| {
                Gpu::on(&adapter).map(|gpu| Graphics { instance: instance.clone(), adapter, gpu })
            });
        }
        opened
    }

    pub(super) fn reopen(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let graphics = self.first_graphics(event_loop, &Arc::clone(&self.windows[0].window))?;
        self.carry_on(&graphics)
    }
}

impl ModeWindow {
    pub(super) fn grant(&mut self, event_loop: &ActiveEventLoop, request: Request) {
        match request {
            Request::Quit => event_loop.exit(),
            Request::ToggleFullscreen => {
                fullscreen::set(&self.window, !fullscreen::is_on(&self.window))
            }
            Request::Copy(text) => {
                self.overlay().input.set_clipboard_text(text);
                self.hear(Input::Copied { has_worked: true });
            }
            Request::Dialog(dialog) => dialog::show(dialog, &self.window, &self.proxy),
            Request::Paste => {
                let text = self.overlay().input.clipboard_text();
                self.hear(Input::Pasted(text));
            }
        }
    }

    pub(super) fn set_title(&self, title: &str) {
        self.window.set_title(title);
    }
}
