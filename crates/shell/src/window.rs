//! One window and its mode: events in, frames out.

use std::{collections::VecDeque, sync::Arc};

use lifesoup_base::Result;
use lifesoup_gpu::{Fences, FrameBudget, Gpu};
use lifesoup_mode::{Frame, Input, Mode, ModeKind};
use web_time::{Duration, Instant};
use winit::{
    event::{Touch, TouchPhase, WindowEvent},
    event_loop::ActiveEventLoop,
    keyboard::ModifiersState,
    window::Window,
};

use super::{
    MakeMode, Placement, ScreenReader, input,
    overlay::Overlay,
    screen::{self, Graphics, Screen},
    touch::Fingers,
};

/// How soon to look again when the GPU is behind.
const CATCH_UP: Duration = Duration::from_millis(2);

/// Between two turns of work with no picture. The mode may be timing the GPU by these looks.
const POLLING: Duration = Duration::from_micros(500);

pub struct ModeWindow {
    pub mode: Box<dyn Mode>,
    /// The one that the user has chosen in its place.
    pub next_mode: Option<ModeKind>,
    screen_reader: Option<ScreenReader>,
    /// Made when it is first needed.
    overlay: Option<Overlay>,
    /// It must go before the window does.
    #[cfg(not(target_family = "wasm"))]
    pub dealings: super::native::Dealings,
    pub screen: Screen,
    pub window: Arc<Window>,
    /// The one that a screensaver covers.
    pub monitor: Option<super::Monitor>,
    /// For the answers of dialogs.
    #[cfg(not(target_family = "wasm"))]
    pub proxy: winit::event_loop::EventLoopProxy<super::Message>,
    gpu: Gpu,
    /// From the loss of the device until there is another.
    is_without_gpu: bool,
    fingers: Fingers,
    fences: Fences,
    budget: FrameBudget,
    takes_input: bool,
    /// Events that the mode is not ready for.
    held: VecDeque<WindowEvent>,
    modifiers: ModifiersState,
    title: String,
    last_frame: Instant,
    pub next_frame: Option<Instant>,
}

impl ModeWindow {
    pub fn new(
        graphics: &Graphics,
        window: Arc<Window>,
        mut mode: Box<dyn Mode>,
        placement: &Placement,
        #[cfg(not(target_family = "wasm"))] proxy: winit::event_loop::EventLoopProxy<
            super::Message,
        >,
        screen_reader: Option<ScreenReader>,
    ) -> Result<Self> {
        mode.input(input::placed(&window));
        Ok(Self {
            mode,
            next_mode: None,
            monitor: None,
            screen_reader,
            overlay: None,
            screen: Screen::new(graphics, &window)?,
            budget: FrameBudget::new(super::display_period(&window)),
            window,
            #[cfg(not(target_family = "wasm"))]
            proxy,
            #[cfg(not(target_family = "wasm"))]
            dealings: Default::default(),
            is_without_gpu: false,
            fingers: Fingers::default(),
            gpu: graphics.gpu.clone(),
            fences: Fences::default(),
            takes_input: placement.takes_input(),
            held: VecDeque::new(),
            modifiers: ModifiersState::empty(),
            title: String::new(),
            last_frame: Instant::now(),
            next_frame: Some(Instant::now()),
        })
    }

    /// With the next mode in place of this one, unless that has work that it cannot finish.
    pub fn switched(mut self, make_mode: &mut MakeMode) -> Result<Self> {
        let kind = self.next_mode.take();
        if let Err(error) = self.mode.finish() {
            self.hear(Input::Told(error.to_string()));
            return Ok(self);
        }
        // First, so that its memory is free and its unsaved work is offered.
        drop(self.mode);
        let size = self.screen.size().unwrap_or(lifesoup_mode::DEFAULT_WINDOW);
        self.mode = make_mode(super::canvas_of(&self.window, &self.gpu, size), kind)?;
        self.hear(input::placed(&self.window));
        Ok(self)
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn set_listened_to(&mut self, is_listening: bool) {
        self.screen_reader.iter_mut().for_each(|it| it.set_listening(is_listening));
        self.draw_within(Duration::ZERO);
    }

    pub fn give_to_widgets(&mut self, event: egui::Event) {
        let events = &mut self.overlay().input.egui_input_mut().events;
        events.push(event.clone());
        if let egui::Event::Key { key, physical_key, modifiers, .. } = event {
            events.push(egui::Event::Key {
                key,
                physical_key,
                modifiers,
                pressed: false,
                repeat: false,
            });
        }
        self.draw_within(Duration::ZERO);
    }

    /// Frees the window for another device.
    pub fn let_go(&mut self) {
        self.screen.let_go();
        self.is_without_gpu = true;
    }

    pub fn recover(&mut self, graphics: &Graphics) -> Result<()> {
        self.screen = Screen::new(graphics, &self.window)?;
        (self.gpu, self.overlay, self.fences) = (graphics.gpu.clone(), None, Fences::default());
        let news = self.mode.recover(&self.gpu);
        log::warn!("{news}");
        (self.is_without_gpu, self.next_frame) = (false, Some(Instant::now()));
        Ok(())
    }

    pub fn close(mut self) -> Result<Vec<String>> {
        self.window.set_visible(false);
        self.mode.finish()
    }

    pub fn handle(&mut self, event_loop: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        self.screen_reader.iter_mut().for_each(|it| it.note(&self.window, &event));
        match event {
            WindowEvent::RedrawRequested if self.is_without_gpu => {}
            WindowEvent::RedrawRequested => self.frame()?,
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Occluded(occluded) => {
                self.screen.occluded = occluded;
                self.draw_within(Duration::ZERO);
            }
            event if self.takes_input => self.held.push_back(event),
            _ => {}
        }
        self.grant_requests(event_loop);
        while let Some(event) = self.held.pop_front_if(|_| !self.mode.holds_input()) {
            self.pass_on(event);
            self.grant_requests(event_loop);
            self.draw_within(Duration::ZERO);
        }
        Ok(())
    }

    /// For input that does not come from the window.
    pub fn hear(&mut self, input: Input) {
        match (input, self.overlay.as_mut().filter(|overlay| overlay.is_typing())) {
            (Input::Pasted(text), Some(overlay)) => {
                overlay.input.egui_input_mut().events.extend(text.map(egui::Event::Paste))
            }
            (input, _) => self.mode.input(input),
        }
        self.draw_within(Duration::ZERO);
    }

    fn pass_on(&mut self, event: WindowEvent) {
        if let WindowEvent::ModifiersChanged(modifiers) = &event {
            self.modifiers = modifiers.state();
        }
        let is_taken =
            self.overlay.as_mut().is_some_and(|overlay| overlay.takes(&self.window, &event));
        let inputs = match event {
            WindowEvent::Touch(Touch { phase: TouchPhase::Started, .. }) if is_taken => Vec::new(),
            WindowEvent::Touch(Touch { id, phase, location, .. }) => self.fingers.hear(
                id,
                phase,
                (location.x, location.y).into(),
                self.window.scale_factor(),
            ),
            event => {
                Vec::from_iter(input::input_for(event, is_taken, self.modifiers, &self.window))
            }
        };
        inputs.into_iter().for_each(|input| self.mode.input(input));
    }

    fn grant_requests(&mut self, event_loop: &ActiveEventLoop) {
        for request in self.mode.take_requests() {
            self.grant(event_loop, request);
        }
        self.attend_to_the_system();
    }

    pub fn overlay(&mut self) -> &mut Overlay {
        self.overlay
            .get_or_insert_with(|| Overlay::new(&self.gpu, &self.window, self.screen.view_format()))
    }

    /// Asks for a frame after `delay` at the latest, but no more often than the monitor shows them.
    pub fn draw_within(&mut self, delay: Duration) {
        let spacing = self.mode.frame_spacing().unwrap_or_else(|| self.least_spacing());
        let time =
            Instant::now().checked_add(delay).map(|time| time.max(self.last_frame + spacing));
        self.next_frame = self.next_frame.into_iter().chain(time).min();
    }

    fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<()> {
        self.fences.put_into(&encoder);
        self.gpu.submit_and_go_on(encoder).map(drop)
    }

    /// All of a frame goes into one encoder, and nothing waits for it.
    fn frame(&mut self) -> Result<()> {
        self.next_frame = None;
        self.gpu.poll()?;
        if self.fences.is_behind() {
            self.gpu.ask_for_news();
            self.draw_within(CATCH_UP);
            return Ok(());
        }
        if self.mode.prefers_work() {
            let mut encoder = self.gpu.encoder();
            if self.mode.work(&mut encoder)? {
                self.submit(encoder)?;
            } else {
                self.gpu.ask_for_news();
            }
            self.next_frame = Some(Instant::now() + POLLING);
            return Ok(());
        }
        let seconds =
            std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f64();
        if self.screen.occluded
            || self.screen.is_out_of_sight
            || self.takes_input && self.screen.is_hidden()
        {
            self.draw_within(screen::RETRY);
            return Ok(());
        }
        let Some(frame) = self.screen.acquire()? else {
            self.draw_within(screen::RETRY / 5);
            return Ok(());
        };

        let mut encoder = self.gpu.encoder();
        let period =
            super::display_period(&self.window).max(self.mode.frame_spacing().unwrap_or_default());
        self.mode.record(Frame {
            budget: self.budget.next_frame(&self.gpu, period, seconds),
            encoder: &mut encoder,
            target: &frame.view,
            size: frame.size,
            seconds,
        })?;
        let mut delay = Duration::MAX;
        if self.mode.has_interface() {
            self.overlay();
            let Self { overlay: Some(overlay), mode, window, screen_reader, .. } = self else {
                unreachable!()
            };
            let input = match self.takes_input {
                true => overlay.input.take_egui_input(window),
                false => Overlay::no_input(window, &frame),
            };
            let screen_reader = screen_reader.as_mut().filter(|it| it.is_listening());
            let build = |context: &egui::Context| mode.interface(context);
            delay = overlay.record(&mut encoder, window, &frame, input, screen_reader, build)?;
        }
        self.submit(encoder)?;
        self.screen.present(frame);

        let title = self.mode.title();
        if title != self.title && self.takes_input {
            self.set_title(&title);
            self.title = title;
        }
        self.draw_within(if self.mode.is_animating() { Duration::ZERO } else { delay });
        Ok(())
    }
}
