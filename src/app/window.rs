//! The viewer's window: events in, frames out.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use winit::{
    application::ApplicationHandler,
    dpi::{LogicalSize, PhysicalSize},
    event::{ElementState, KeyEvent, MouseScrollDelta, StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    keyboard::ModifiersState,
    window::{Fullscreen, Window, WindowId},
};

use super::{
    DEFAULT_WINDOW,
    actions::Action,
    checkpoint, hud, keys,
    overlay::Overlay,
    panel::{Panel, Requests},
    screen::{self, Graphics, Losses, Screen},
    viewer::{Opening, Viewer},
};
use crate::{
    error::{Error, Result},
    gpu::AdapterChoice,
    life::Size,
};

/// In fullscreen, the pointer and the status line start to fade after this many idle seconds.
const FADE_AFTER: f32 = 2.5;
const FADE_SECONDS: f32 = 0.6;

const ZOOM_PER_NOTCH: f64 = 1.25;

/// Where the window opens.
pub struct Placement {
    pub resolution: Option<Size>,
    pub fullscreen: bool,
    pub monitor: Option<usize>,
    pub adapter: AdapterChoice,
}

/// Runs the viewer until it is closed.
pub fn show(event_loop: EventLoop<()>, opening: Opening, placement: Placement) -> Result<()> {
    let mut app = App { opening: Some(opening), placement, session: None, outcome: Ok(()) };
    event_loop.run_app(&mut app).map_err(screen::display_failed)?;
    app.outcome
}

struct App {
    opening: Option<Opening>,
    placement: Placement,
    session: Option<Session>,
    outcome: Result<()>,
}

impl App {
    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(opening) = self.opening.take() {
            let opened = Session::open(event_loop, opening, &self.placement)
                .map(|session| self.session = Some(session));
            self.stop_on_error(event_loop, opened);
        }
    }

    fn new_events(&mut self, _: &ActiveEventLoop, _: StartCause) {
        if let Some(session) = &mut self.session
            && session.next_frame.take_if(|time| *time <= Instant::now()).is_some()
        {
            session.window.request_redraw();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(session) = self.session.as_mut().filter(|_| !event_loop.exiting()) else { return };
        let outcome = match session.handle(event_loop, event) {
            Err(Error::DeviceLost(_)) if session.losses.can_recover() => {
                session.recover(event_loop, &self.placement.adapter)
            }
            outcome => outcome,
        };
        self.stop_on_error(event_loop, outcome);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let next_frame = self.session.as_ref().and_then(|session| session.next_frame);
        event_loop.set_control_flow(next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The clipboard and the surface must go before the connection to the display does.
        self.session = None;
    }
}

struct Session {
    viewer: Viewer,
    overlay: Overlay,
    screen: Screen,
    window: Arc<Window>,
    panel: Panel,
    losses: Losses,
    modifiers: ModifiersState,
    title: String,
    last_input: Instant,
    last_frame: Instant,
    next_frame: Option<Instant>,
}

impl Session {
    fn open(event_loop: &ActiveEventLoop, opening: Opening, placement: &Placement) -> Result<Self> {
        let monitor = placement
            .monitor
            .map(|index| {
                event_loop.available_monitors().nth(index).ok_or_else(|| {
                    let count = event_loop.available_monitors().count();
                    Error::Invalid(format!(
                        "there is no monitor {index}: there are {count}, counted from 0"
                    ))
                })
            })
            .transpose()?;
        let mut attributes = match placement.resolution {
            Some(size) => Window::default_attributes()
                .with_inner_size(PhysicalSize::new(size.width, size.height)),
            None => Window::default_attributes()
                .with_inner_size(LogicalSize::new(DEFAULT_WINDOW.width, DEFAULT_WINDOW.height)),
        };
        attributes.position = monitor.as_ref().map(|monitor| monitor.position().into());
        attributes.fullscreen =
            placement.fullscreen.then(|| Fullscreen::Borderless(monitor.clone()));
        let window = screen::create_window(event_loop, attributes)?;
        let graphics = Graphics::open(event_loop, &window, &placement.adapter)?;
        let screen = Screen::new(&graphics, &window)?;
        // A window becomes fullscreen only a little later, but its first view must fit that size.
        let whole = monitor
            .or_else(|| window.current_monitor())
            .filter(|_| placement.fullscreen)
            .map(|monitor| monitor.size());
        let size = whole.and_then(|size| Size::new(size.width, size.height).ok()).or(screen.size());
        Ok(Self {
            viewer: Viewer::new(
                &graphics.gpu,
                opening,
                size.unwrap_or(DEFAULT_WINDOW),
                window.scale_factor(),
            )?,
            overlay: Overlay::new(&graphics.gpu, &window, screen.view_format()),
            screen,
            window,
            panel: Panel::default(),
            losses: Losses::default(),
            modifiers: ModifiersState::empty(),
            title: String::new(),
            last_input: Instant::now(),
            last_frame: Instant::now(),
            next_frame: Some(Instant::now()),
        })
    }

    fn recover(&mut self, event_loop: &ActiveEventLoop, choice: &AdapterChoice) -> Result<()> {
        self.screen.let_go();
        let graphics = Graphics::open(event_loop, &self.window, choice)?;
        self.screen = Screen::new(&graphics, &self.window)?;
        self.overlay = Overlay::new(&graphics.gpu, &self.window, self.screen.view_format());
        log::warn!("{}", self.viewer.recover(&graphics.gpu)?);
        self.next_frame = Some(Instant::now());
        Ok(())
    }

    fn handle(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        if event == WindowEvent::RedrawRequested {
            return self.frame(event_loop);
        }
        // Keys go to egui only while it has a text field or a menu open; it would take Tab and Space.
        let context = self.overlay.context();
        let typing = context.text_edit_focused()
            || self.viewer.shows_panel && egui::Popup::is_any_open(context);
        let is_press =
            matches!(&event, WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed());
        let taken = (typing || !is_press)
            && self.overlay.input.on_window_event(&self.window, &event).consumed;
        if is_press
            || matches!(
                event,
                WindowEvent::CursorMoved { .. }
                    | WindowEvent::MouseInput { .. }
                    | WindowEvent::MouseWheel { .. }
            )
        {
            self.last_input = Instant::now();
        }
        let viewer = &mut self.viewer;
        let mut outcome = Ok(());
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Occluded(occluded) => self.screen.occluded = occluded,
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                viewer.scale_factor = scale_factor
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if is_press && !typing =>
            {
                outcome = self.press_key(event_loop, &event)
            }
            WindowEvent::DroppedFile(path) => outcome = viewer.apply(Action::Open(path)),
            WindowEvent::CursorMoved { position, .. } => {
                viewer.move_pointer([position.x, position.y])
            }
            WindowEvent::MouseInput { state: ElementState::Released, .. }
            | WindowEvent::Focused(false) => viewer.pointer.release(),
            _ if taken => {}
            WindowEvent::MouseInput { button, .. } => outcome = viewer.press(button),
            WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => {
                viewer.zoom_at_pointer(delta.exp())
            }
            WindowEvent::MouseWheel { delta, .. } => {
                viewer.zoom_at_pointer(ZOOM_PER_NOTCH.powf(match delta {
                    MouseScrollDelta::LineDelta(_, notches) => notches.into(),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / 50.0,
                }))
            }
            _ => {}
        }
        self.draw_within(Duration::ZERO);
        self.viewer.report(outcome)
    }

    fn press_key(&mut self, event_loop: &ActiveEventLoop, event: &KeyEvent) -> Result<()> {
        let command = if cfg!(target_os = "macos") {
            self.modifiers.super_key()
        } else {
            self.modifiers.control_key()
        };
        // Alt+Tab and the like belong to the desktop, but AltGr makes ordinary characters.
        let for_desktop =
            self.modifiers.alt_key() && matches!(event.logical_key, winit::keyboard::Key::Named(_));
        let action = keys::action_for(&event.logical_key, command)
            .filter(|action| !for_desktop && (!event.repeat || keys::repeats(action)));
        action.map_or(Ok(()), |action| self.apply(event_loop, action))
    }

    fn apply(&mut self, event_loop: &ActiveEventLoop, action: Action) -> Result<()> {
        self.viewer.flush_stroke()?;
        self.viewer.notice.take_if(|notice| notice.is_error);
        match action {
            Action::Quit => event_loop.exit(),
            Action::ToggleFullscreen => self.window.set_fullscreen(
                self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)),
            ),
            Action::Copy => self.overlay.input.set_clipboard_text(self.viewer.copy()?),
            Action::Paste => self.viewer.paste(self.overlay.input.clipboard_text())?,
            action => self.viewer.apply(action)?,
        }
        Ok(())
    }

    /// Asks for a frame after `delay` at the latest, but no more often than the monitor shows them.
    fn draw_within(&mut self, delay: Duration) {
        let millihertz =
            self.window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
        // A little early, so that where there is a vertical sync, it is what sets the pace.
        let spacing =
            Duration::from_secs_f64(900.0 / f64::from(millihertz.unwrap_or(60_000).max(30_000)));
        let time =
            (Instant::now() + delay.min(checkpoint::INTERVAL / 4)).max(self.last_frame + spacing);
        self.next_frame = Some(self.next_frame.map_or(time, |asked| asked.min(time)));
    }

    fn frame(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        self.next_frame = None;
        let elapsed = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        if self.screen.is_hidden() {
            self.draw_within(screen::RETRY);
            return Ok(());
        }
        // After a rest, the first frame must not jump to the end of a glide.
        let seconds =
            if self.viewer.pacer.paused { elapsed.min(Duration::from_millis(50)) } else { elapsed }
                .as_secs_f64();
        self.viewer.advance(seconds)?;
        let Some(frame) = self.screen.acquire()? else {
            self.draw_within(screen::RETRY / 5);
            return Ok(());
        };
        self.viewer.glide.camera.screen = frame.size;
        self.viewer.draw(seconds, &frame.view)?;

        let idle = self.last_input.elapsed().as_secs_f32();
        let fades = self.window.fullscreen().is_some() && !self.viewer.shows_panel;
        let presence =
            if fades { (1.0 - (idle - FADE_AFTER) / FADE_SECONDS).clamp(0.0, 1.0) } else { 1.0 };
        let mut requests = Requests::new();
        let delay = self.overlay.draw(&self.viewer.gpu, &self.window, &frame, |context| {
            hud::show(context, &self.viewer, presence);
            if self.viewer.shows_panel {
                self.panel.show(context, &self.viewer, &mut requests);
            }
            if presence == 0.0 {
                context.set_cursor_icon(egui::CursorIcon::None);
            }
        })?;
        self.screen.present(frame);

        for request in requests {
            let outcome = request.and_then(|action| self.apply(event_loop, action));
            self.viewer.report(outcome)?;
        }
        let title = self.viewer.title();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        self.viewer.take_stock()?;
        self.draw_within(if self.viewer.is_animating() || fades && presence > 0.0 {
            Duration::ZERO
        } else {
            delay
        });
        Ok(())
    }
}
