//! The view: the camera, the look, and the drawing of the document's world.

mod camera_control;
mod glide;
mod minimap;
mod rates;
mod screenshot;

use std::time::Duration;

use lifesoup_arguments::{
    link::{Autopilot, Framing, Scene},
    theme::ThemeChoice,
};
use lifesoup_base::{Result, Time};
use lifesoup_gpu::Gpu;
use lifesoup_life::{Rule, Setup, Soup};
use lifesoup_map::Detail;
use lifesoup_mode::{Canvas, Frame};
use lifesoup_player::WorldRenderer;
use lifesoup_render::{
    Camera, DrawParams, Governor, Margins, Marks, Orbit, Palette, Pixel, Theme, Viewport,
};
use lifesoup_show::tour::{
    Tour, {self},
};
use lifesoup_simulation::{Simulation, Speed};

pub use self::camera_control::is_small;
use self::{
    camera_control::CameraControl, minimap::Minimap, rates::Rates, screenshot::Screenshots,
};
use super::{
    action::ViewAction,
    document::{Document, notice},
    opening::Opening,
    output::Output,
    playback::LESSON_THEME,
};

/// After the last change, the picture takes this long to come to rest.
const AFTERGLOW: Duration = Duration::from_millis(600);

/// A software GPU takes so long over a picture that it would do little else. While it has more to
/// step than it can, it draws one only this often, or after input.
const SOFTWARE_PICTURE_INTERVAL: Duration = Duration::from_millis(220);

/// Over a running world and in fullscreen, the interface starts to fade after this many idle seconds.
const FADE_AFTER: f32 = 5.0;
const FADE_SECONDS: f32 = 0.6;

/// After a hitch, the tour flies on as if no more than this many seconds had passed.
const LONGEST_FRAME: f64 = 0.5;

/// What the interface took of the last frame.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Layout {
    /// What the camera keeps clear of.
    pub covered: Margins,
    /// What is around the room that is left for the minimap, if it has any.
    pub free: Option<Margins>,
    /// If so, it does not fade.
    pub is_in_use: bool,
    /// Of the interface, at which all its controls still fit.
    pub largest_scale: f32,
}

/// Colours drift on a tour, and start again with each rule.
struct Drift {
    rule: Rule,
    seconds: f64,
}

pub struct View {
    pub control: CameraControl,
    renderer: WorldRenderer,
    theme: ThemeChoice,
    drift: Drift,
    orbit: Orbit,
    /// Whether the user has asked for the depth view. A tour may tilt into it too.
    keeps_depth: bool,
    /// From the start of a tour until the user sets a speed.
    paces_by_zoom: bool,
    minimap: Minimap,
    screenshots: Screenshots,
    rates: Rates,
    layout: Layout,
    is_fullscreen: bool,
    is_running: bool,
    last_input: Time,
    last_change: Time,
    last_picture: Time,
}

impl View {
    pub fn new(canvas: Canvas, opening: &Opening) -> Self {
        let mut control = CameraControl::new(canvas.size, &opening.setup, canvas.scale_factor);
        let (setup, seed) = (&opening.setup, opening.setup.seed().unwrap_or(0));
        control.frame_opening(setup, opening.zoom);
        opening.camera.inspect(|framing| {
            control.place(framing.applied_to(control.camera()).limited(setup.grid))
        });
        match opening.camera {
            Some(_) if opening.tour => control.begin_tour(Tour::onwards(control.camera(), seed)),
            None if opening.tour => control.begin_tour(Tour::opening(canvas.size, setup)),
            _ if opening.follows => _ = control.toggle_following(),
            _ => {}
        }
        let governor = Governor::new(canvas.period.max(Duration::from_secs(1) / 60));
        Self {
            control,
            renderer: WorldRenderer::new(canvas.gpu, Detail::Quick, Some(governor)),
            theme: opening.theme,
            orbit: Orbit::starting(opening.depth),
            keeps_depth: opening.depth,
            drift: Drift { rule: setup.rule, seconds: 0.0 },
            paces_by_zoom: opening.tour && opening.speed.is_none(),
            minimap: Minimap::default(),
            screenshots: Screenshots::default(),
            rates: Rates::new(),
            layout: Layout::default(),
            is_fullscreen: false,
            is_running: false,
            last_input: Time::now(),
            last_change: Time::now(),
            last_picture: Time::now(),
        }
    }

    pub fn camera(&self) -> Camera {
        self.control.camera()
    }

    pub fn is_touring(&self) -> bool {
        self.control.tour().is_some()
    }

    pub fn theme(&self) -> ThemeChoice {
        self.theme
    }

    /// Whether the colours say what the rule does to each cell, and a card explains them.
    pub fn shows_the_rule(&self) -> bool {
        self.theme == LESSON_THEME && self.control.goal().zoom >= 1.0 && !self.is_touring()
    }

    pub fn palette(&self) -> Palette {
        self.theme.palette(&self.drift.rule, self.drift.seconds)
    }

    /// The built-in theme that is chosen, or else that which suits the rule.
    pub fn nearest_theme(&self) -> Theme {
        match self.theme {
            ThemeChoice::Named(theme) => theme,
            _ => Theme::suiting(&self.drift.rule),
        }
    }

    pub fn is_in_depth(&self) -> bool {
        self.orbit.is_on
    }

    /// If so, each pixel has its cell.
    pub fn is_flat(&self) -> bool {
        self.orbit.is_flat()
    }

    /// Leaves the depth view at once.
    pub fn flatten(&mut self) {
        (self.orbit, self.keeps_depth) = (Orbit::FLAT, false);
    }

    /// In the depth view, a drag turns the camera.
    pub fn drag(&mut self, pixels: Pixel, grid: lifesoup_life::Grid) {
        match self.is_flat() {
            true => self.control.drag(pixels, grid),
            false => self.orbit.drag(pixels.map(|it| it / f64::from(self.camera().screen.height))),
        }
    }

    pub fn rates(&self) -> &Rates {
        &self.rates
    }

    /// What a link needs to show the same.
    pub fn scene(&self, simulation: &Simulation) -> Scene {
        Scene {
            generation: simulation.generation(),
            paused: simulation.pacer.paused,
            theme: self.theme,
            depth: self.keeps_depth,
            speed: Some(simulation.pacer.speed)
                .filter(|_| !(self.paces_by_zoom && self.is_touring())),
            camera: Some(Framing::of(&self.control.goal())),
            autopilot: match () {
                _ if self.is_touring() => Autopilot::Tour,
                _ if self.control.is_following() => Autopilot::Follow,
                _ => Autopilot::Off,
            },
        }
    }

    pub fn has_minimap(&self) -> bool {
        !self.minimap.is_off
    }

    /// Where the minimap was drawn in the last frame, and how.
    pub fn minimap(&self) -> Option<(Viewport, DrawParams)> {
        self.minimap.drawn
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    pub fn set_layout(&mut self, layout: Layout) {
        if self.layout.is_in_use && !layout.is_in_use {
            self.last_input = Time::now();
        }
        self.layout = layout;
    }

    pub fn set_fullscreen(&mut self, is_fullscreen: bool) {
        self.is_fullscreen = is_fullscreen;
    }

    pub fn paces_by_zoom(&self) -> bool {
        self.paces_by_zoom
    }

    pub fn stop_pacing(&mut self) {
        self.paces_by_zoom = false;
    }

    pub fn note_input(&mut self) {
        (self.last_input, self.last_change) = (Time::now(), Time::now());
    }

    pub fn time_since_input(&self) -> Duration {
        self.last_input.elapsed()
    }

    pub fn act(&mut self, action: ViewAction, document: &mut Document, output: &mut Output) {
        let (simulation, control) = (document.simulation(), &mut self.control);
        let (grid, camera) = (simulation.laws().grid, control.camera());
        match action {
            ViewAction::ZoomBy(factor) => control.zoom_by(factor, None, grid),
            ViewAction::ActualSize => control.zoom_by(1.0 / control.goal().zoom, None, grid),
            ViewAction::Pan(way) => {
                let pixels = [0, 1].map(|i| -way[i] * camera.middle()[i] / 4.0);
                control.slide_by(self.orbit.on_the_plane(pixels).map(f64::round))
            }
            ViewAction::Fit => {
                control.fit(grid, simulation.vitals().census.and_then(|it| it.bounds))
            }
            ViewAction::ToggleFollow => {
                _ = output.say(match control.toggle_following() {
                    true => "Following the pattern",
                    false => "No longer following",
                })
            }
            ViewAction::ToggleTour if control.tour().is_some() => self.take_controls(output),
            ViewAction::ToggleTour => {
                control.begin_tour(Tour::onwards(camera, Soup::draw_seed()));
                (self.paces_by_zoom, self.keeps_depth) = (true, false);
                document.set_paused(false);
                output.say("The tour has the controls.");
            }
            ViewAction::ToggleMinimap => {
                self.minimap.is_off = !self.minimap.is_off;
                output.say(match self.minimap.is_off {
                    true => "The minimap is off.",
                    false => "The minimap shows whenever much is off the screen.",
                });
            }
            ViewAction::ToggleDepth => {
                self.keeps_depth = !self.orbit.is_on;
                self.orbit.is_on = self.keeps_depth;
                control.tour_mut().into_iter().for_each(Tour::stay_flat);
                if self.keeps_depth {
                    output.say("The past stacks up as the world runs. Drag to turn the view.");
                }
            }
            ViewAction::NextTheme => {
                let next = ThemeChoice::Named(self.nearest_theme().next());
                self.act(ViewAction::SetTheme(next), document, output)
            }
            ViewAction::SetTheme(theme) => {
                (self.theme, self.drift.seconds) = (theme, 0.0);
                output.say(match theme {
                    ThemeChoice::Auto => "The colours suit the rule, and drift on a tour.".into(),
                    ThemeChoice::Named(theme) => format!("Theme: {}", theme.name()),
                    ThemeChoice::Own(_) => "Theme: your own".into(),
                });
            }
            ViewAction::Screenshot => self.screenshots.wanted = Some(simulation.generation()),
        }
    }

    pub fn take_controls(&mut self, output: &mut Output) {
        if self.is_touring() {
            output.say("You have the controls.").offer("Back to the tour", ViewAction::ToggleTour);
        }
        self.keeps_depth = self.orbit.is_on;
        self.control.take_controls();
    }

    /// A tour begins anew. Any other view stays only if it suits the new soup as it did the old one.
    pub fn open_on_soup(&mut self, setup: &Setup, old: &Setup) {
        if self.is_touring() {
            self.control.begin_tour(Tour::opening(self.camera().screen, setup));
        } else if (old.bounds(), old.rule.range(), old.soup().is_some())
            != (setup.bounds(), setup.rule.range(), true)
        {
            self.control.frame_opening(setup, None);
        }
    }

    /// It comes first in a frame, as a screenshot is of the picture that the user saw.
    pub fn take_screenshot(&mut self, frame: &mut Frame, gpu: &Gpu, output: &mut Output) {
        let (renderer, screen) = (&self.renderer.renderer, self.control.camera().screen);
        let saved = self.screenshots.update(gpu, frame.encoder, renderer, screen);
        output.report(saved).flatten().inspect(|path| _ = output.tell(notice("Saved", path, &[])));
    }

    /// Moves the camera on, and draws.
    pub fn draw(&mut self, frame: &mut Frame, document: &mut Document, marks: Marks) -> Result<()> {
        let simulation = document.simulation_to_draw();
        let paused = simulation.pacer.paused;
        self.is_running = !paused;
        self.rates.count_frame((!paused).then_some(simulation.generation()));
        // After a rest, the first frame must not jump to the end of a glide.
        let seconds = if paused { frame.seconds.min(0.05) } else { frame.seconds };
        self.control.advance(simulation, frame.size, self.layout.covered, seconds);

        let rule = simulation.laws().rule;
        if rule != self.drift.rule {
            self.drift = Drift { rule, seconds: 0.0 };
        } else if self.is_touring() && !paused {
            self.drift.seconds += seconds.min(LONGEST_FRAME);
        }

        self.orbit.is_on = self.keeps_depth || self.control.tour().is_some_and(Tour::wants_depth);
        self.orbit.advance(seconds.min(LONGEST_FRAME), !paused);

        self.last_picture = Time::now();
        let is_busy = self.control.is_moving() || self.orbit.is_tilting() || !simulation.is_idle();
        let params = DrawParams {
            marks,
            orbit: self.orbit,
            seconds: seconds as f32,
            ..frame.params(self.camera(), self.palette())
        };
        let is_new = self.renderer.draw(frame.encoder, simulation, params, frame.target)?;
        let (params, bounds) = (
            DrawParams { opacity: self.presence(), ..params },
            simulation.vitals().census.and_then(|it| it.bounds),
        );
        self.minimap.place = self
            .layout
            .free
            .filter(|_| self.is_flat())
            .map(|free| (free, self.control.scale_factor));
        self.minimap.draw(frame, &self.renderer.renderer, params, bounds);
        if is_busy || !is_new || self.minimap.is_fading() {
            self.last_change = Time::now();
        }

        if self.is_touring() {
            self.renderer.measure_activity(frame.encoder)?;
        }
        // The tour waits for the picture and for a link's generation, so that none of it is lost.
        if is_new && !paused && !simulation.is_far_from_goal() {
            let WorldRenderer { renderer, activity, .. } = &self.renderer;
            self.control.advance_tour(
                simulation,
                renderer.extent(),
                activity.as_ref(),
                seconds.min(LONGEST_FRAME),
            );
        }
        if self.paces_by_zoom {
            // The first glider must not fly off before there is a picture.
            let is_unseen = !is_new && simulation.generation() == 0;
            let speed = if is_unseen {
                0.01
            } else {
                tour::speed_for(&self.camera(), &document.simulation().laws().rule).round()
            };
            document.set_speed(Speed::PerSecond(speed));
        }
        Ok(())
    }

    pub fn can_skip_a_picture(&self, simulation: &Simulation) -> bool {
        let is_watched =
            self.last_input > self.last_picture || self.control.is_moving() || self.is_touring();
        simulation.gpu().is_software()
            && simulation.is_short_of_time()
            && !is_watched
            && self.last_picture.elapsed() < SOFTWARE_PICTURE_INTERVAL
    }

    pub fn needs_frames(&self) -> bool {
        // Not by the clock, or one slow frame would end the animation.
        self.last_picture.since(self.last_change) < AFTERGLOW
            || self.screenshots.is_busy()
            || self.fades() && self.presence() > 0.0
    }

    fn fades(&self) -> bool {
        (self.is_fullscreen || self.is_running) && !self.layout.is_in_use
    }

    /// 1 until the pointer and the interface fade away.
    pub fn presence(&self) -> f32 {
        let idle = if self.fades() { self.time_since_input().as_secs_f32() } else { 0.0 };
        (1.0 - (idle - FADE_AFTER) / FADE_SECONDS).clamp(0.0, 1.0)
    }

    pub fn recover(&mut self, gpu: &Gpu) {
        self.renderer.recover(gpu);
    }

    pub fn finish(&mut self, gpu: &Gpu) -> Result<()> {
        self.screenshots.finish(gpu)
    }
}
