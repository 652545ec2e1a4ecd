//! What the loop does on a desktop.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use lifesoup_base::{Error, Result};
use lifesoup_gpu::AdapterChoice;
use lifesoup_life::Rect;
use lifesoup_mode::{Input, Request};
use winit::{
    event_loop::{ActiveEventLoop, EventLoop},
    window::Window,
};

use super::{
    App, Graphics, MakeMode, Message, Placement, dialog, fullscreen, monitors::Monitor, sleep,
    window::ModeWindow,
};

/// winit tells of no change of monitors, so they are looked at this often.
const MONITOR_INTERVAL: Duration = Duration::from_secs(1);

/// Under Wayland, what is put on the clipboard is there only once the compositor has answered.
const CLIPBOARD_PATIENCE: Duration = Duration::from_millis(1500);

/// Runs a mode in each window of the placement, until one of them ends.
///
/// `conclude` then gets what the modes have to tell the user. On a Mac the process may end right
/// after it, without this function returning.
pub fn run(
    event_loop: EventLoop<Message>,
    placement: Placement,
    adapter: AdapterChoice,
    make_mode: &mut MakeMode<'_>,
    conclude: &mut dyn FnMut(Vec<String>),
) -> Result<()> {
    let mut app = App::new(
        &event_loop,
        placement,
        Source { choice: adapter, failure: None },
        Box::new(make_mode),
    );
    app.conclude = Some(conclude);
    event_loop
        .run_app(&mut app)
        .map_err(|error| Error::Unsupported(format!("the display went away: {error}")))?;
    app.outcome
}

/// How the loop gets its GPU.
pub struct Source {
    choice: AdapterChoice,
    /// Why the last adapter was passed over.
    failure: Option<Error>,
}

/// What a window has asked of the system, and must keep track of.
#[derive(Default)]
pub struct Dealings {
    /// The text, and when it was put on the clipboard.
    unconfirmed_copy: Option<(String, Instant)>,
    wakefulness: Option<sleep::Wakefulness>,
}

impl App<'_> {
    /// Opens the best adapter that can present to `window`. On a hybrid laptop that may not be the first.
    pub(super) fn first_graphics(
        &mut self,
        event_loop: &ActiveEventLoop,
        window: &Arc<Window>,
    ) -> Result<Graphics> {
        let descriptor = || {
            let display = Box::new(event_loop.owned_display_handle());
            wgpu::InstanceDescriptor::new_with_display_handle(display)
        };
        let opened = self.source.choice.first_that_serves(descriptor, |instance, adapter| {
            let graphics = Graphics::open(instance, adapter, window);
            graphics.inspect_err(|error| log::info!("{error}"))
        });
        // With no other adapter, what was wrong with the last is the news.
        opened.map_err(|error| self.source.failure.take().unwrap_or(error))
    }

    /// The next GPU is to be on another adapter, unless the user has named this one. It gives a warning.
    pub(super) fn pass_over(&mut self, error: Error) -> Result<String> {
        let Some(others) = self.source.choice.without(&self.graphics().gpu.info) else {
            return Err(error);
        };
        let warning = format!("{error}. Another adapter is tried.");
        log::warn!("{warning}");
        (self.source, self.losses) =
            (Source { choice: others, failure: Some(error) }, Default::default());
        Ok(warning)
    }

    /// Gives each monitor a window, and lets them all rest while the display is off.
    pub(super) fn follow_monitors(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        self.next_look = Some(Instant::now() + MONITOR_INTERVAL);
        let is_off = sleep::is_display_off(event_loop);
        let filled = if let Placement::Desktop(desktop) = &self.placement {
            desktop.filled_places()
        } else {
            Vec::new()
        };
        for window in &mut self.windows {
            let is_covered = window
                .monitor
                .as_ref()
                .is_some_and(|it| filled.iter().any(|&place| it.area.contains(place)));
            window.screen.is_out_of_sight = is_off || is_covered;
        }
        if !self.placement.is_on_every_monitor() {
            return Ok(());
        }
        let monitors = Monitor::all(event_loop);
        // A desktop may list none while they sleep.
        if monitors.is_empty() {
            return Ok(());
        }
        let covers = |window: &ModeWindow, monitor: &Monitor| {
            window.monitor.as_ref().is_some_and(|own| own.area == monitor.area)
        };
        for monitor in &monitors {
            if !self.windows.iter().any(|window| covers(window, monitor)) {
                let window = self.placement.create_window(event_loop, Some(monitor))?;
                let mode = self.mode_for(event_loop, &window)?;
                self.add(window, mode, Some(monitor.clone()), None)?;
            }
        }
        self.windows.retain(|window| monitors.iter().any(|monitor| covers(window, monitor)));
        let covered =
            self.windows.iter().filter_map(|it| Some((it.monitor.as_ref()?, &*it.window)));
        let areas = Monitor::areas_on_the_desktop(event_loop, covered);
        log::debug!("the monitors lie at {areas:?}");
        let desktop = areas.iter().copied().reduce(Rect::union).unwrap_or(monitors[0].area);
        for (window, monitor) in self.windows.iter_mut().zip(areas) {
            window.hear(Input::Covering { monitor, desktop });
        }
        Ok(())
    }

    pub(super) fn reopen(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let graphics = self.first_graphics(event_loop, &Arc::clone(&self.windows[0].window))?;
        self.carry_on(&graphics)
    }
}

pub(super) fn display_period(window: &Window) -> Duration {
    let millihertz = window.current_monitor().and_then(|it| it.refresh_rate_millihertz());
    Duration::from_secs(1000) / millihertz.unwrap_or(60_000).max(30_000)
}

impl ModeWindow {
    /// It follows the mode's requests.
    pub(super) fn attend_to_the_system(&mut self) {
        match self.mode.keeps_display_awake() {
            true => {
                _ = self
                    .dealings
                    .wakefulness
                    .get_or_insert_with(|| sleep::Wakefulness::new(&self.window))
            }
            false => self.dealings.wakefulness = None,
        }
        let Some((text, since)) = self.dealings.unconfirmed_copy.take() else { return };
        // egui keeps any failure to itself. Line ends may differ on the way back.
        let on_clipboard = self.overlay().input.clipboard_text();
        let has_worked = on_clipboard.is_some_and(|it| it.lines().eq(text.lines()));
        if has_worked || since.elapsed() > CLIPBOARD_PATIENCE {
            self.hear(Input::Copied { has_worked });
        } else {
            self.dealings.unconfirmed_copy = Some((text, since));
            self.draw_within(Duration::ZERO);
        }
    }

    pub(super) fn grant(&mut self, event_loop: &ActiveEventLoop, request: Request) {
        match request {
            Request::Quit => event_loop.exit(),
            Request::ToggleFullscreen => {
                fullscreen::set(&self.window, !fullscreen::is_on(&self.window))
            }
            Request::Copy(text) => {
                self.overlay().input.set_clipboard_text(text.clone());
                self.dealings.unconfirmed_copy = Some((text, Instant::now()));
            }
            Request::CopyLink(fragment) => {
                self.grant(event_loop, Request::Copy(format!("#{fragment}")))
            }
            Request::Switch(kind) => self.next_mode = Some(kind),
            Request::Dialog(dialog) => dialog::show(dialog, &self.window, &self.proxy),
            Request::Paste => {
                let text = self.overlay().input.clipboard_text();
                self.hear(Input::Pasted(text));
            }
        }
    }

    /// The least time between two frames. It is a little less than the display's period, so that
    /// where there is a vertical sync, that is what sets the pace.
    pub(super) fn least_spacing(&self) -> Duration {
        display_period(&self.window).mul_f64(0.9)
    }

    pub(super) fn set_title(&self, title: &str) {
        self.window.set_title(title);
    }
}
