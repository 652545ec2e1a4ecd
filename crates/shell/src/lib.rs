//! The one window loop, which every mode runs in. It knows nothing of Life.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod dialog;
mod display;
mod fullscreen;
#[cfg(not(target_family = "wasm"))]
mod host;
mod input;
mod monitors;
#[cfg(not(target_family = "wasm"))]
mod native;
mod overlay;
#[cfg(target_family = "wasm")]
mod page_controls;
mod placement;
mod screen;
#[cfg(not(target_family = "wasm"))]
mod screen_reader;
#[cfg(not(target_family = "wasm"))]
mod sleep;
mod touch;
#[cfg(all(unix, not(target_os = "macos")))]
mod wayland;
mod window;
#[cfg(all(unix, not(target_os = "macos")))]
mod x11;

use std::sync::Arc;

use web_time::Instant;

use winit::{
    application::ApplicationHandler,
    event::{StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy},
    window::{Window, WindowId},
};

#[cfg(target_family = "wasm")]
pub use self::{browser::spawn, page_controls::event_for};
#[cfg(target_family = "wasm")]
use self::{
    browser::{Source, display_period},
    page_controls::ScreenReader,
};
pub use self::{
    display::{Protocol, connect},
    placement::Placement,
    screen::Graphics,
};
#[cfg(not(target_family = "wasm"))]
pub use self::{host::Host, native::run, sleep::keep_display_awake};
use self::{monitors::Monitor, screen::Losses, window::ModeWindow};
#[cfg(not(target_family = "wasm"))]
use self::{
    native::{Source, display_period},
    screen_reader::ScreenReader,
};
use lifesoup_base::{Error, Result};
use lifesoup_modes::{Canvas, Input, Mode, ModeKind};

/// What other threads can tell the loop.
pub enum Message {
    /// As if the window had been closed.
    Quit,
    Input(Input),
    /// What a screen reader or an element of the page does with a control.
    Widget(egui::Event),
    #[cfg(not(target_family = "wasm"))]
    ScreenReader {
        is_listening: bool,
    },
    /// Under Wayland, it is a window that keeps the display awake.
    #[cfg(all(unix, not(target_os = "macos")))]
    InhibitIdling,
    /// A device in place of the lost one.
    #[cfg(target_family = "wasm")]
    Reopened(Box<Result<Graphics>>),
}

/// It is given a kind once the user chooses another mode than the first.
pub type MakeMode<'a> = dyn FnMut(Canvas, Option<ModeKind>) -> Box<dyn Mode> + 'a;

struct App<'a> {
    placement: Placement,
    source: Source,
    make_mode: Box<MakeMode<'a>>,
    windows: Vec<ModeWindow>,
    /// For a window that is opened later.
    graphics: Option<Graphics>,
    /// When a screensaver next looks at the monitors.
    next_look: Option<Instant>,
    losses: Losses,
    proxy: EventLoopProxy<Message>,
    conclude: Option<&'a mut dyn FnMut(Vec<String>)>,
    outcome: Result<()>,
}

impl<'a> App<'a> {
    fn new(
        event_loop: &EventLoop<Message>,
        placement: Placement,
        source: Source,
        make_mode: Box<MakeMode<'a>>,
    ) -> Self {
        let (losses, proxy) = (Losses::default(), event_loop.create_proxy());
        Self {
            placement,
            source,
            make_mode,
            windows: Vec::new(),
            graphics: None,
            next_look: None,
            losses,
            proxy,
            conclude: None,
            outcome: Ok(()),
        }
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let covers = matches!(self.placement, Placement::EveryMonitor);
        let monitor = covers.then(|| Monitor::all(event_loop).into_iter().next()).flatten();
        let window = self.placement.create_window(event_loop, monitor.as_ref())?;
        let screen_reader = self.placement.has_controls().then(|| {
            let screen_reader = ScreenReader::new(event_loop, &window, self.proxy.clone());
            self.placement.reveal(&window);
            screen_reader
        });
        self.graphics = Some(self.first_graphics(event_loop, &window)?);
        self.next_look = (!self.placement.has_controls()).then(Instant::now);
        self.add(event_loop, window, monitor, screen_reader)
    }

    fn add(
        &mut self,
        event_loop: &ActiveEventLoop,
        window: Arc<Window>,
        monitor: Option<Monitor>,
        screen_reader: Option<ScreenReader>,
    ) -> Result<()> {
        let Some(graphics) = &self.graphics else { return Ok(()) };
        let size = self.placement.first_size(event_loop, &window);
        let canvas = Canvas {
            gpu: &graphics.gpu,
            size,
            monitor: monitor_size(&window).unwrap_or(size),
            scale_factor: window.scale_factor(),
            period: display_period(&window),
        };
        let mut window = ModeWindow::new(
            graphics,
            window,
            (self.make_mode)(canvas, None),
            &self.placement,
            #[cfg(not(target_family = "wasm"))]
            self.proxy.clone(),
            screen_reader,
        )?;
        window.monitor = monitor.map(|monitor| monitor.area);
        self.windows.push(window);
        Ok(())
    }

    fn carry_on(&mut self, graphics: &Graphics) -> Result<()> {
        self.graphics = Some(graphics.clone());
        self.windows.iter_mut().try_for_each(|window| window.recover(graphics))
    }

    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if let Err(error) = outcome {
            #[cfg(target_family = "wasm")]
            lifesoup_base::page::fail(&format!("lifesoup cannot go on: {error}"));
            self.outcome = if self.placement.host_is_gone() { Ok(()) } else { Err(error) };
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
            (Message::Widget(event), Some(window)) => window.give_to_widgets(event),
            #[cfg(not(target_family = "wasm"))]
            (Message::ScreenReader { is_listening }, Some(window)) => {
                window.set_listened_to(is_listening)
            }
            #[cfg(all(unix, not(target_os = "macos")))]
            (Message::InhibitIdling, Some(window)) => {
                if let Err(error) = wayland::inhibit_idling(&window.window) {
                    log::info!("the compositor does not keep the display awake: {error}");
                }
            }
            #[cfg(target_family = "wasm")]
            (Message::Reopened(graphics), _) => {
                let outcome = graphics.and_then(|graphics| self.carry_on(&graphics));
                self.stop_on_error(event_loop, outcome);
            }
            (_, None) => {}
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, _: StartCause) {
        #[cfg(not(target_family = "wasm"))]
        if self.next_look.take_if(|time| *time <= Instant::now()).is_some() {
            let followed = self.follow_monitors(event_loop);
            self.stop_on_error(event_loop, followed);
        }
        for window in &mut self.windows {
            if window.next_frame.take_if(|time| *time <= Instant::now()).is_some() {
                if !self.placement.follow_host(&mut window.screen) {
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
                self.windows.iter_mut().for_each(ModeWindow::let_go);
                self.reopen(event_loop)
            }
            outcome => outcome,
        };
        if let Some(window) = self.windows.pop_if(|window| window.next_mode.is_some()) {
            self.windows.push(window.switched(&mut self.make_mode));
        }
        self.stop_on_error(event_loop, outcome);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let next_frame =
            self.windows.iter().filter_map(|window| window.next_frame).chain(self.next_look).min();
        event_loop.set_control_flow(next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        let windows = std::mem::take(&mut self.windows);
        if !self.placement.has_controls() {
            // The caller ends the process, which takes a screensaver away at once. Closing it in
            // good order would take longer, and winit panics over a host's window that has gone.
            return std::mem::forget((windows, self.graphics.take()));
        }
        self.graphics = None;
        // The clipboard and the surface must go before the connection to the display does.
        for finished in windows.into_iter().map(ModeWindow::close) {
            let concluded =
                finished.map(|notes| self.conclude.as_mut().map_or((), |conclude| conclude(notes)));
            self.outcome = std::mem::replace(&mut self.outcome, Ok(())).and(concluded);
        }
    }
}

fn monitor_size(window: &winit::window::Window) -> Option<lifesoup_life::Size> {
    let pixels = window.current_monitor()?.size();
    lifesoup_life::Size::new(pixels.width, pixels.height).ok()
}
