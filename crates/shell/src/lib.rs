//! The one window loop, which every mode runs in. It knows nothing of Life.

#[cfg(windows)]
mod alarm;
#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod dialog;
mod display;
mod fullscreen;
#[cfg(not(target_family = "wasm"))]
mod host;
mod input;
#[cfg(not(target_family = "wasm"))]
mod message_box;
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
#[cfg(not(target_family = "wasm"))]
mod wallpaper;
#[cfg(all(unix, not(target_os = "macos")))]
mod wayland;
mod window;
#[cfg(all(unix, not(target_os = "macos")))]
mod x11;

use std::sync::Arc;

use lifesoup_base::{Error, Result};
use lifesoup_gpu::Gpu;
use lifesoup_life::Size;
use lifesoup_mode::{Canvas, Input, Mode, ModeKind};
use web_time::Instant;
use winit::{
    application::ApplicationHandler,
    event::{StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy},
    window::{Window, WindowId},
};

#[cfg(target_family = "wasm")]
use self::browser::Source;
#[cfg(target_family = "wasm")]
use self::browser::display_period;
#[cfg(target_family = "wasm")]
pub use self::browser::spawn;
#[cfg(not(target_family = "wasm"))]
pub use self::host::Host;
#[cfg(not(target_family = "wasm"))]
pub use self::message_box::show_error;
#[cfg(not(target_family = "wasm"))]
use self::native::Source;
#[cfg(not(target_family = "wasm"))]
use self::native::display_period;
#[cfg(target_family = "wasm")]
use self::page_controls::ScreenReader;
#[cfg(target_family = "wasm")]
pub use self::page_controls::event_for;
#[cfg(not(target_family = "wasm"))]
use self::screen_reader::ScreenReader;
pub use self::{
    display::{Protocol, connect},
    placement::Placement,
    screen::Graphics,
};
use self::{monitors::Monitor, screen::Losses, window::ModeWindow};
#[cfg(not(target_family = "wasm"))]
pub use self::{native::run, wallpaper::run_behind_the_windows};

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
    /// A frame may be due.
    #[cfg(windows)]
    Alarm,
    /// A device in place of the lost one.
    #[cfg(target_family = "wasm")]
    Reopened(Box<Result<Graphics>>),
}

/// It is given a kind once the user chooses another mode than the first.
pub type MakeMode<'a> = dyn FnMut(Canvas, Option<ModeKind>) -> Result<Box<dyn Mode>> + 'a;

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
    #[cfg(windows)]
    alarm: alarm::Alarm,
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
            #[cfg(windows)]
            alarm: alarm::Alarm::new(proxy.clone()),
            proxy,
            conclude: None,
            outcome: Ok(()),
        }
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let covers = self.placement.is_on_every_monitor();
        let monitor = covers.then(|| Monitor::all(event_loop).into_iter().next()).flatten();
        let window = self.placement.create_window(event_loop, monitor.as_ref())?;
        let screen_reader = self.placement.has_controls().then(|| {
            let screen_reader = ScreenReader::new(event_loop, &window, self.proxy.clone());
            self.placement.reveal(&window);
            screen_reader
        });
        self.next_look = (!self.placement.has_controls()).then(Instant::now);
        let mut warnings = Vec::new();
        let mode = loop {
            self.graphics = Some(self.first_graphics(event_loop, &window)?);
            match self.mode_for(event_loop, &window) {
                Err(error @ Error::WrongCells(_)) => warnings.push(self.pass_over(error)?),
                mode => break mode?,
            }
        };
        self.add(window, mode, monitor, screen_reader)?;
        warnings.into_iter().for_each(|warning| self.tell(warning));
        Ok(())
    }

    fn graphics(&self) -> &Graphics {
        self.graphics.as_ref().expect("the GPU is opened before any mode is made")
    }

    fn mode_for(&mut self, event_loop: &ActiveEventLoop, window: &Window) -> Result<Box<dyn Mode>> {
        let (gpu, size) =
            (self.graphics().gpu.clone(), self.placement.first_size(event_loop, window));
        (self.make_mode)(canvas_of(window, &gpu, size), None)
    }

    fn add(
        &mut self,
        window: Arc<Window>,
        mode: Box<dyn Mode>,
        monitor: Option<Monitor>,
        screen_reader: Option<ScreenReader>,
    ) -> Result<()> {
        let mut window = ModeWindow::new(
            self.graphics(),
            window,
            mode,
            &self.placement,
            #[cfg(not(target_family = "wasm"))]
            self.proxy.clone(),
            screen_reader,
        )?;
        window.monitor = monitor;
        self.windows.push(window);
        Ok(())
    }

    fn carry_on(&mut self, graphics: &Graphics) -> Result<()> {
        self.graphics = Some(graphics.clone());
        self.windows.iter_mut().try_for_each(|window| window.recover(graphics))
    }

    fn tell(&mut self, text: String) {
        self.windows.iter_mut().for_each(|window| window.hear(Input::Told(text.clone())));
    }

    /// Carries on with a new device, or else another adapter, if that may help. Otherwise it gives
    /// the error back.
    fn outlive(&mut self, event_loop: &ActiveEventLoop, error: Error) -> Result<()> {
        let warning = match error {
            _ if self.placement.host_is_gone() => return Err(error),
            Error::DeviceLost(_) if self.losses.can_recover() => {
                log::info!("{error}");
                None
            }
            Error::DeviceLost(_) | Error::WrongCells(_) | Error::NoAdapter(_) => {
                Some(self.pass_over(error)?)
            }
            _ => return Err(error),
        };
        self.windows.iter_mut().for_each(ModeWindow::let_go);
        self.reopen(event_loop)?;
        warning.into_iter().for_each(|warning| self.tell(warning));
        Ok(())
    }

    fn do_what_is_due(&mut self, event_loop: &ActiveEventLoop) {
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

    /// When something is next due.
    fn next_time(&self) -> Option<Instant> {
        self.windows.iter().filter_map(|window| window.next_frame).chain(self.next_look).min()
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
            #[cfg(windows)]
            (Message::Alarm, _) => self.do_what_is_due(event_loop),
            #[cfg(target_family = "wasm")]
            (Message::Reopened(graphics), _) => {
                let outcome = graphics.and_then(|graphics| self.carry_on(&graphics));
                self.stop_on_error(event_loop, outcome);
            }
            (_, None) => {}
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, _: StartCause) {
        self.do_what_is_due(event_loop);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let window = self.windows.iter_mut().find(|window| window.window.id() == id);
        let Some(window) = window.filter(|_| !event_loop.exiting()) else { return };
        let mut outcome =
            window.handle(event_loop, event).or_else(|it| self.outlive(event_loop, it));
        if let Some(window) = self.windows.pop_if(|window| window.next_mode.is_some()) {
            outcome =
                outcome.and(window.switched(&mut self.make_mode).map(|it| self.windows.push(it)));
        }
        self.stop_on_error(event_loop, outcome);
        #[cfg(windows)]
        self.alarm.set(self.next_time());
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        event_loop
            .set_control_flow(self.next_time().map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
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

fn canvas_of<'a>(window: &Window, gpu: &'a Gpu, size: Size) -> Canvas<'a> {
    let monitor = window.current_monitor().map(|monitor| monitor.size());
    Canvas {
        gpu,
        size,
        monitor: monitor.and_then(|it| Size::new(it.width, it.height).ok()).unwrap_or(size),
        scale_factor: window.scale_factor(),
        period: display_period(window),
    }
}
