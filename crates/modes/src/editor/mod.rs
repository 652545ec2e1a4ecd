//! What the sandbox and the duel share: a world with a camera, tools, notices and slow work.

mod actions;
mod autosave;
mod chores;
mod clipboard;
mod files;
mod framing;
mod gallery;
mod glide;
pub mod graph;
mod help;
pub mod hud;
mod inspector;
mod keys;
mod lesson;
mod memory;
mod minimap;
mod panel;
mod pointer;
mod prompt;
mod rates;
mod readings;
mod screenshot;
mod selection;
mod sharing;
mod stamps;
mod touring;
pub mod widgets;

use lifesoup_map::Detail;
use std::path::PathBuf;

use web_time::{Duration, Instant};

pub use self::{
    actions::{Action, Scope},
    chores::Finished,
    glide::Glide,
    pointer::{Drawing, Tool},
    selection::SelectionAction,
    sharing::Share,
};
use lifesoup_base::{Error, Result};
use lifesoup_gpu::Gpu;
use lifesoup_life::{Rect, Setup};
use lifesoup_render::{Camera, Governor, Marks, Theme, Zoom};
use lifesoup_simulation::{Command, Event, Options, Pacer, Simulation, Speed};
use lifesoup_viewer::{Look, Stage};

use self::{
    autosave::Autosave, chores::Chores, clipboard::PendingCopy, files::Files, framing::Framing,
    gallery::Gallery, inspector::Inspector, memory::Memory, minimap::Minimap, panel::Panel,
    pointer::Pointer, prompt::Prompt, rates::Rates, readings::Reading, screenshot::Screenshot,
    selection::Selection, stamps::Stamps,
};
use super::{Canvas, Frame, Input, Request, tour::Tour};

/// After the last change, the picture takes this long to come to rest.
const AFTERGLOW: Duration = Duration::from_millis(600);

/// A software GPU takes so long over a picture that it would do little else. While it has more to
/// step than it can, it draws one only this often, or after input.
const SOFTWARE_PICTURE_INTERVAL: Duration = Duration::from_millis(220);

/// In fullscreen, the pointer and the status line start to fade after this many idle seconds.
const FADE_AFTER: f32 = 2.5;
const FADE_SECONDS: f32 = 0.6;

/// What an editor starts with.
#[derive(Clone)]
pub struct Opening {
    pub setup: Setup,
    pub theme: Theme,
    pub zoom: Option<Zoom>,
    pub speed: Option<Speed>,
    pub tour: bool,
    pub paused: bool,
    /// For unsaved work and what the editor remembers. With none, nothing is kept.
    pub data_folder: Option<PathBuf>,
    /// The one to go to first.
    pub generation: Option<u64>,
    /// Whether the panel is open and the pencil in hand.
    pub with_tools: bool,
}

impl Opening {
    pub fn with(view: &lifesoup_arguments::view::Args, setup: Setup) -> Self {
        let lifesoup_arguments::view::Args { theme, zoom, speed, tour, .. } = *view;
        Self { theme, zoom, speed, tour, ..Self::of(setup) }
    }

    pub fn of(setup: Setup) -> Self {
        let theme = Theme::default();
        Self {
            setup,
            theme,
            zoom: None,
            speed: None,
            tour: false,
            paused: false,
            data_folder: None,
            generation: None,
            with_tools: false,
        }
    }
}

/// What the user wants that is the mode's to decide.
pub enum Wish {
    Act(Action),
    Draw(Drawing),
}

struct Notice {
    text: String,
    is_error: bool,
    since: Instant,
}

pub struct Editor {
    pub stage: Stage,
    pub glide: Glide,
    pub pointer: Pointer,
    pub requests: Vec<Request>,
    pub share: Option<Share>,
    /// The generations that Space steps.
    step_size: u32,
    theme: Theme,
    pub selection: Selection,
    framing: Framing,
    /// How far Space has got through a generation, if it takes three steps.
    lesson: Option<Marks>,
    /// While there is one, it has the camera.
    tour: Option<Tour>,
    /// From the start of a tour until the user sets a speed.
    paces_by_zoom: bool,
    minimap: Minimap,
    gallery: Gallery,
    inspector: Inspector,
    stamps: Stamps,
    prompt: Prompt,
    panel: Panel,
    shows_panel: bool,
    shows_notes: bool,
    shows_help: bool,
    notice: Option<Notice>,
    chores: Chores,
    readings: Vec<Reading>,
    screenshot: Option<Screenshot>,
    files: Files,
    pub autosave: Autosave,
    pending_copy: Option<PendingCopy>,
    memory: Memory,
    rates: Rates,
    scale_factor: f64,
    is_fullscreen: bool,
    last_input: Instant,
    last_change: Instant,
    last_picture: Instant,
}

impl Editor {
    pub fn new(canvas: Canvas, opening: Opening, options: Options) -> Self {
        let Opening {
            setup,
            theme,
            zoom,
            speed,
            tour,
            paused,
            data_folder,
            generation,
            with_tools,
        } = opening;
        let paces_by_zoom = tour && speed.is_none();
        let tour = tour.then(|| Tour::opening(canvas.size, &setup));
        let speed =
            speed.unwrap_or(Speed::PerSecond(if framing::is_small(&setup) { 15.0 } else { 60.0 }));
        let camera = Camera::new(canvas.size, &setup.rule);
        let simulation =
            Simulation::new(canvas.gpu, setup.clone(), Pacer::new(speed, paused), options);
        let mut stage = Stage::new(simulation, Detail::Quick);
        stage.governor = Some(Governor::new(canvas.period.max(Duration::from_secs(1) / 60)));
        let mut memory = Memory::load(data_folder.as_deref());
        let autosave = data_folder
            .map_or_else(Autosave::default, |folder| Autosave::new(&folder, memory.last_offered()));
        autosave.offer().inspect(|(draft, _)| memory.note_offer(&draft.path));
        let mut editor = Self {
            stage,
            glide: Glide::new(tour.as_ref().map_or(camera, Tour::camera)),
            pointer: Pointer::default(),
            requests: Vec::new(),
            share: None,
            step_size: 1,
            theme,
            selection: Selection::default(),
            framing: Framing::default(),
            lesson: None,
            tour,
            paces_by_zoom,
            minimap: Minimap::default(),
            gallery: Gallery::default(),
            inspector: Inspector::default(),
            stamps: Stamps::default(),
            prompt: Prompt::default(),
            panel: Panel::default(),
            shows_panel: with_tools,
            shows_notes: false,
            shows_help: false,
            notice: None,
            chores: Chores::default(),
            readings: Vec::new(),
            screenshot: None,
            files: Files::default(),
            autosave,
            pending_copy: None,
            memory,
            rates: Rates::new(),
            scale_factor: canvas.scale_factor,
            is_fullscreen: false,
            last_input: Instant::now(),
            last_change: Instant::now(),
            last_picture: Instant::now(),
        };
        if editor.tour.is_none() {
            editor.frame_opening(&setup, zoom);
        }
        editor.greet_world();
        generation
            .into_iter()
            .for_each(|generation| editor.simulation_mut().send(Command::GoTo(generation)));
        if with_tools {
            editor.toggle_tool(Tool::Pencil);
        }
        editor
    }

    /// Another world has begun.
    fn greet_world(&mut self) {
        let start = self.simulation().start().clone();
        self.gallery.forget();
        self.deselect();
        self.autosave.note_start(&self.stage.simulation);
        start.notes.file.iter().for_each(|file| self.remember(file));
    }

    /// The user has changed cells in `area`.
    pub fn note_edit(&mut self, area: Rect) {
        self.autosave.note_edit(area);
        self.framing.stop_escorting();
    }

    pub fn simulation(&self) -> &Simulation {
        &self.stage.simulation
    }

    /// Pauses, as the command would be hard to see otherwise.
    pub fn pause_and(&mut self, command: Command) {
        self.stage.simulation.pacer.set_paused(true);
        self.stage.simulation.send(command);
    }

    pub fn simulation_mut(&mut self) -> &mut Simulation {
        &mut self.stage.simulation
    }

    /// Deals with what concerns only the view, and hands the rest to the mode, in order.
    pub fn input(&mut self, input: Input) -> Vec<Wish> {
        (self.last_input, self.last_change) = (Instant::now(), Instant::now());
        // Like a tooltip, a label gets out of the way of whatever else the user does.
        self.inspector.is_pointing = matches!(input, Input::PointerMoved(_));
        let wish = match input {
            Input::PointerMoved(to) => {
                self.move_pointer(to);
                return Vec::new();
            }
            Input::Key(press) => {
                let action = keys::action_for(&press);
                self.notice.take_if(|notice| notice.is_error && action.is_some());
                Ok(action.map(Wish::Act))
            }
            Input::Dropped(path) => Ok(Some(Wish::Act(Action::Open(path)))),
            Input::Press(button) => self.press(button).map(|drawing| drawing.map(Wish::Draw)),
            Input::Tap => self.tap().map(|drawing| drawing.map(Wish::Draw)),
            Input::Share => self.share().map(|()| None),
            Input::Pasted(text) => self.paste(text).map(|()| None),
            Input::Copied { has_worked } => self.confirm_copy(has_worked).map(|()| None),
            Input::Release => Ok(self.release()),
            Input::Answered(answer) => self.hear(answer).map(|()| None),
            other => {
                self.adjust_view(other);
                Ok(None)
            }
        };
        // The line so far comes first: it may belong to the stroke before.
        let line = self.pointer.take_line().map(Wish::Draw);
        let wish = wish.unwrap_or_else(|error| {
            self.report(Err(error));
            None
        });
        line.into_iter().chain(wish).collect()
    }

    fn adjust_view(&mut self, input: Input) {
        match input {
            Input::ShiftHeld(is_held) => self.pointer.is_shift_held = is_held,
            Input::Zoom(factor) => self.zoom_at_pointer(factor),
            Input::Placed { scale_factor, is_fullscreen } => {
                (self.scale_factor, self.is_fullscreen) = (scale_factor, is_fullscreen)
            }
            _ => {}
        }
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), is_error: false, since: Instant::now() });
    }

    pub fn report(&mut self, outcome: Result<()>) {
        match outcome {
            Ok(()) => {}
            Err(Error::Cancelled) => self.say("Cancelled."),
            Err(error) => {
                self.notice =
                    Some(Notice { text: error.to_string(), is_error: true, since: Instant::now() })
            }
        }
    }

    /// Moves the world on. Failures are shown, and the other events are given to the mode.
    pub fn advance(&mut self, frame: &mut Frame) -> Result<Vec<Event>> {
        // Before anything else, as it is of the picture that was on the screen when it was asked for.
        let taken = self.take_screenshot(frame.encoder);
        self.report(taken);

        self.stage.simulation.record(frame.encoder, frame.seconds, frame.budget)?;
        let simulation = &mut self.stage.simulation;
        self.rates.count_frame((!simulation.pacer.paused).then_some(simulation.generation()));
        let mut events = Vec::new();
        for event in simulation.take_events() {
            match event {
                Event::Failed(error) => self.report(Err(error)),
                Event::Found(finds) => self.receive(finds),
                Event::Revisited(area) => self.selection.area = self.selection.area.and(Some(area)),
                event => events.push(event),
            }
        }
        if events.iter().any(|event| matches!(event, Event::Started)) {
            self.greet_world();
        }
        self.mind_finds();
        self.mind_selection();
        Ok(events)
    }

    /// Moves the camera on, and draws.
    pub fn draw(&mut self, mut frame: Frame) -> Result<()> {
        // After a rest, the first frame must not jump to the end of a glide.
        let seconds =
            if self.simulation().pacer.paused { frame.seconds.min(0.05) } else { frame.seconds };
        self.glide.camera.screen = frame.size;
        self.mind_margins();
        self.follow(seconds);
        self.stage.marks = self.marks();
        let (simulation, glide) = (&self.stage.simulation, &mut self.glide);
        glide.camera.hexagonal = simulation.laws().rule.is_hexagonal();
        glide.advance(seconds, simulation.laws().grid);

        self.last_picture = Instant::now();
        let is_busy = glide.is_moving() || !simulation.is_idle();
        let look = Look { camera: glide.camera, theme: self.theme, opacity: 1.0 };
        let is_new = self.stage.draw(frame.encoder, frame.target, look, seconds)?;
        self.draw_minimap(&mut frame, look);
        self.inspect(frame.encoder)?;
        if is_busy || !is_new || self.minimap.is_fading() || self.inspector.is_busy() {
            self.last_change = Instant::now();
        }
        self.fly_on(&mut frame, is_new)
    }

    pub fn prefers_work(&self) -> bool {
        let is_watched =
            self.last_input > self.last_picture || self.glide.is_moving() || self.tour.is_some();
        self.simulation().gpu().is_software()
            && self.simulation().is_short_of_time()
            && !is_watched
            && self.last_picture.elapsed() < SOFTWARE_PICTURE_INTERVAL
    }

    pub fn is_animating(&self) -> bool {
        // Not by the clock, or one slow frame would end the animation.
        self.last_picture.saturating_duration_since(self.last_change) < AFTERGLOW
            || !self.chores.is_empty()
            || self.gallery.is_animating()
            || self.screenshot.is_some()
            || !self.readings.is_empty()
            || self.autosave.is_busy()
            || self.fades() && self.presence() > 0.0
    }

    pub fn recover(&mut self, gpu: &Gpu) -> String {
        self.stage.recover(gpu);
        self.screenshot.iter_mut().for_each(|screenshot| screenshot.pixels = None);
        self.inspector = Inspector::default();
        let generation = self.simulation().generation();
        let text = format!(
            "The GPU was lost and has been reopened; carrying on from generation {generation}."
        );
        self.say(text.clone());
        text
    }

    /// The window's title, which ends in `state`.
    pub fn title(&self, state: &str) -> String {
        let laws = self.simulation().laws();
        format!("lifesoup - {} - {} - {state}", laws.rule, laws.grid)
    }

    /// Whether the world runs or where it stands, for the title.
    pub fn state(&self) -> String {
        let simulation = self.simulation();
        let paused = format!("paused at generation {}", simulation.generation());
        match simulation.vitals().census {
            _ if !simulation.pacer.paused && self.tour.is_some() => "on tour".into(),
            _ if !simulation.pacer.paused && self.paces_by_zoom => "speed by zoom".into(),
            _ if !simulation.pacer.paused => format!("speed {}", simulation.pacer.speed),
            _ if !simulation.has_arrived() => {
                format!("going to generation {}", simulation.generation())
            }
            Some(census) if simulation.is_counted() => {
                format!("{paused}, population {}", census.population)
            }
            _ => paused,
        }
    }

    fn fades(&self) -> bool {
        self.is_fullscreen && !self.shows_panel
    }

    /// 1 until the pointer and the status line fade away.
    fn presence(&self) -> f32 {
        let idle = if self.fades() { self.last_input.elapsed().as_secs_f32() } else { 0.0 };
        (1.0 - (idle - FADE_AFTER) / FADE_SECONDS).clamp(0.0, 1.0)
    }
}
