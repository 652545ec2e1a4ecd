//! The screensaver's windows: one on each monitor, or one inside a host's.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use winit::{
    application::ApplicationHandler,
    dpi::{PhysicalPosition, PhysicalSize},
    event::{ElementState, StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow},
    window::{Fullscreen, Window, WindowId, WindowLevel},
};

use super::{Host, Settings, dismissal::Dismissal, show::Show};
use crate::{
    app::{
        Protocol, connect, hud,
        overlay::Overlay,
        screen::{self, Graphics, Losses, Screen},
    },
    error::{Error, Result},
    gpu::AdapterChoice,
};

/// After a stop signal or a suspend, the show carries on as if this long had passed.
const LONGEST_FRAME: Duration = Duration::from_millis(1100);

/// Runs until input, or until the host's window goes. With a host, input is the host's business.
pub fn run(
    settings: Settings,
    seed: u64,
    host: Option<Host>,
    adapter: AdapterChoice,
) -> Result<()> {
    let protocol = if host.is_some() { Protocol::X11 } else { Protocol::Any };
    let event_loop = connect(protocol)
        .map_err(|cause| Error::Unsupported(format!("{cause} to run a screensaver on")))?;
    let now = Instant::now();
    let mut app = App {
        settings,
        seed,
        host,
        adapter,
        stages: Vec::new(),
        losses: Losses::default(),
        started: now,
        next_frame: now,
        outcome: Ok(()),
    };
    event_loop.run_app(&mut app).map_err(screen::display_failed)?;
    app.outcome
}

struct Stage {
    show: Show,
    caption: Option<Overlay>,
    screen: Screen,
    graphics: Graphics,
    window: Arc<Window>,
    dismissal: Dismissal,
    last_frame: Instant,
}

impl Stage {
    fn frame(&mut self) -> Result<()> {
        let seconds = std::mem::replace(&mut self.last_frame, Instant::now())
            .elapsed()
            .min(LONGEST_FRAME)
            .as_secs_f64();
        if self.screen.occluded {
            return Ok(());
        }
        let Some(frame) = self.screen.acquire()? else { return Ok(()) };
        self.show.frame(seconds, frame.size, &frame.view)?;
        if let (Some(overlay), Some(text)) = (&mut self.caption, self.show.caption()) {
            overlay.draw(&self.graphics.gpu, &self.window, &frame, |context| {
                hud::caption(context, &text)
            })?;
        }
        self.screen.present(frame);
        Ok(())
    }
}

struct App {
    settings: Settings,
    seed: u64,
    host: Option<Host>,
    adapter: AdapterChoice,
    stages: Vec<Stage>,
    losses: Losses,
    started: Instant,
    next_frame: Instant,
    outcome: Result<()>,
}

impl App {
    fn create_windows(&self, event_loop: &ActiveEventLoop) -> Result<Vec<Arc<Window>>> {
        let plain = Window::default_attributes().with_decorations(false);
        if let Some(host) = &self.host {
            let size = host.size().unwrap_or(crate::app::DEFAULT_WINDOW);
            let attributes = plain
                .with_active(false)
                .with_position(PhysicalPosition::new(0, 0))
                .with_inner_size(PhysicalSize::new(size.width, size.height));
            let window = screen::create_window(event_loop, host.adopt(attributes))?;
            // Clicks fall through to the host. Where they cannot, it has grabbed them anyway.
            _ = window.set_cursor_hittest(false);
            return Ok(vec![window]);
        }
        let mut monitors: Vec<_> = event_loop.available_monitors().map(Some).collect();
        if monitors.is_empty() {
            monitors.push(None);
        }
        let cover = |monitor: Option<winit::monitor::MonitorHandle>| {
            let mut attributes = plain.clone().with_window_level(WindowLevel::AlwaysOnTop);
            // Without a window manager, nothing else would give it the monitor's size.
            attributes.position = monitor.as_ref().map(|monitor| monitor.position().into());
            attributes.inner_size = monitor.as_ref().map(|monitor| monitor.size().into());
            screen::create_window(
                event_loop,
                attributes.with_fullscreen(Some(Fullscreen::Borderless(monitor))),
            )
            .inspect(|window| window.set_cursor_visible(false))
        };
        monitors.into_iter().map(cover).collect()
    }

    /// Opens the GPU and starts a show in each window.
    fn stage(&mut self, event_loop: &ActiveEventLoop, windows: Vec<Arc<Window>>) -> Result<()> {
        let graphics = Graphics::open(event_loop, &windows[0], &self.adapter)?;
        for window in windows {
            let screen = Screen::new(&graphics, &window)?;
            let mut dismissal = Dismissal::default();
            dismissal.window_placed(self.started.elapsed().as_secs_f64());
            self.stages.push(Stage {
                show: Show::new(&graphics.gpu, self.settings, self.seed),
                caption: self
                    .settings
                    .caption
                    .then(|| Overlay::new(&graphics.gpu, &window, screen.view_format())),
                screen,
                graphics: graphics.clone(),
                window,
                dismissal,
                last_frame: Instant::now(),
            });
            self.seed = self.seed.wrapping_add(1);
        }
        Ok(())
    }

    fn host_is_gone(&self) -> bool {
        self.host.as_ref().is_some_and(|host| host.size().is_none())
    }

    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = if self.host_is_gone() { Ok(()) } else { outcome };
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.stages.is_empty() {
            let staged =
                self.create_windows(event_loop).and_then(|windows| self.stage(event_loop, windows));
            self.stop_on_error(event_loop, staged);
        }
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, _: StartCause) {
        let now = Instant::now();
        if now < self.next_frame {
            return;
        }
        self.next_frame =
            (self.next_frame + Duration::from_secs_f64(1.0 / self.settings.fps)).max(now);
        for stage in &mut self.stages {
            match self.host.as_ref().map(Host::size) {
                Some(None) => return event_loop.exit(),
                Some(Some(size)) if stage.screen.size() != Some(size) => {
                    _ = stage.window.request_inner_size(PhysicalSize::new(size.width, size.height));
                }
                _ => {}
            }
            stage.window.request_redraw();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let stage = self.stages.iter_mut().find(|stage| stage.window.id() == id);
        let Some(stage) = stage.filter(|_| !event_loop.exiting()) else { return };
        let now = self.started.elapsed().as_secs_f64();
        match event {
            WindowEvent::RedrawRequested => {
                let outcome = match stage.frame() {
                    Err(Error::DeviceLost(cause))
                        if self.losses.can_recover() && !self.host_is_gone() =>
                    {
                        log::warn!("the GPU was lost ({cause}); starting a new scene");
                        let windows = self.stages.drain(..).map(|stage| stage.window).collect();
                        self.stage(event_loop, windows)
                    }
                    outcome => outcome,
                };
                self.stop_on_error(event_loop, outcome);
            }
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Occluded(occluded) => stage.screen.occluded = occluded,
            _ if self.host.is_some() => {}
            WindowEvent::Resized(_) | WindowEvent::Moved(_) => stage.dismissal.window_placed(now),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if event.state.is_pressed() && !event.repeat =>
            {
                event_loop.exit()
            }
            WindowEvent::MouseInput { state: ElementState::Pressed, .. }
            | WindowEvent::MouseWheel { .. }
            | WindowEvent::Touch(_) => event_loop.exit(),
            WindowEvent::CursorMoved { position, .. }
                if stage.dismissal.is_real_movement([position.x, position.y], now) =>
            {
                event_loop.exit()
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.next_frame));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The caller ends the process, which takes the windows away at once. Closing them in good
        // order would wait for a scene in the making, and winit panics over a window that has gone.
        std::mem::forget(std::mem::take(&mut self.stages));
    }
}
