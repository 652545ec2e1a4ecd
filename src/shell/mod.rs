//! The one window loop, which every mode runs in. It knows nothing of Life.

mod dialog;
mod display;
mod host;
mod input;
mod overlay;
mod placement;
mod screen;
mod window;

use std::time::Instant;

use winit::{
    application::ApplicationHandler,
    event::{StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy},
    window::WindowId,
};

pub use self::{
    display::{Protocol, connect},
    host::Host,
    placement::Placement,
};
use self::{
    screen::{Graphics, Losses},
    window::ModeWindow,
};
use crate::{
    error::{Error, Result},
    gpu::AdapterChoice,
    modes::{Canvas, Input, Mode},
};

/// What other threads can tell the loop.
pub enum Message {
    /// As if the window had been closed.
    Quit,
    Input(Input),
}

/// Runs a mode in each window of the placement, until one of them ends. Gives what to tell the user.
pub fn run(
    event_loop: EventLoop<Message>,
    placement: Placement,
    adapter: AdapterChoice,
    make_mode: &mut dyn FnMut(Canvas) -> Box<dyn Mode>,
) -> Result<Vec<String>> {
    let (losses, proxy) = (Losses::default(), event_loop.create_proxy());
    let mut app = App {
        placement,
        adapter,
        make_mode,
        windows: Vec::new(),
        losses,
        proxy,
        outcome: Ok(Vec::new()),
    };
    event_loop.run_app(&mut app).map_err(screen::display_failed)?;
    app.outcome
}

struct App<'a> {
    placement: Placement,
    adapter: AdapterChoice,
    make_mode: &'a mut dyn FnMut(Canvas) -> Box<dyn Mode>,
    windows: Vec<ModeWindow>,
    losses: Losses,
    proxy: EventLoopProxy<Message>,
    outcome: Result<Vec<String>>,
}

impl App<'_> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let windows = self.placement.create_windows(event_loop)?;
        let graphics = Graphics::open(event_loop, &windows[0], &self.adapter)?;
        for window in windows {
            let (size, scale_factor) =
                (self.placement.first_size(event_loop, &window), window.scale_factor());
            let mode = (self.make_mode)(Canvas { gpu: &graphics.gpu, size, scale_factor });
            self.windows.push(ModeWindow::new(
                &graphics,
                window,
                mode,
                &self.placement,
                self.proxy.clone(),
            )?);
        }
        Ok(())
    }

    fn recover(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        self.windows.iter_mut().for_each(ModeWindow::let_go);
        let graphics = Graphics::open(event_loop, &self.windows[0].window, &self.adapter)?;
        self.windows.iter_mut().try_for_each(|window| window.recover(&graphics))
    }

    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.outcome = if self.placement.host_is_gone() { Ok(Vec::new()) } else { Err(error) };
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<Message> for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.windows.is_empty() {
            let opened = self.open(event_loop);
            self.stop_on_error(event_loop, opened);
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, message: Message) {
        match (message, self.windows.first_mut()) {
            (Message::Quit, _) => event_loop.exit(),
            (Message::Input(input), Some(window)) => window.hear(input),
            (Message::Input(_), None) => {}
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, _: StartCause) {
        for window in &mut self.windows {
            if window.next_frame.take_if(|time| *time <= Instant::now()).is_some() {
                if !self.placement.follow_host(&window.window) {
                    return event_loop.exit();
                }
                window.window.request_redraw();
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let window = self.windows.iter_mut().find(|window| window.window.id() == id);
        let Some(window) = window.filter(|_| !event_loop.exiting()) else { return };
        let outcome = match window.handle(event_loop, event) {
            Err(Error::DeviceLost(cause))
                if self.losses.can_recover() && !self.placement.host_is_gone() =>
            {
                log::info!("the GPU was lost: {cause}");
                self.recover(event_loop)
            }
            outcome => outcome,
        };
        self.stop_on_error(event_loop, outcome);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let next_frame = self.windows.iter().filter_map(|window| window.next_frame).min();
        event_loop.set_control_flow(next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        let windows = std::mem::take(&mut self.windows);
        if !matches!(self.placement, Placement::Window { .. }) {
            // The caller ends the process, which takes a screensaver away at once. Closing it in
            // good order would take longer, and winit panics over a host's window that has gone.
            return std::mem::forget(windows);
        }
        // The clipboard and the surface must go before the connection to the display does.
        for finished in windows.into_iter().map(ModeWindow::close) {
            self.outcome = std::mem::replace(&mut self.outcome, Ok(Vec::new())).and(finished);
        }
    }
}
