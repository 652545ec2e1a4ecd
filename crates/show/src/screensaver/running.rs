//! One scene of the show, from its making to its end.

use std::time::Duration;

use lifesoup_arguments::theme::ThemeChoice;
use lifesoup_base::{Pending, Result};
use lifesoup_engine::gpu::TuningCache;
use lifesoup_gpu::{Gpu, Work};
use lifesoup_life::{Rect, Size, objects};
use lifesoup_map::Detail;
use lifesoup_mode::Frame;
use lifesoup_player::WorldRenderer;
use lifesoup_render::{Camera, DrawParams, Governor, Orbit};
use lifesoup_simulation::{Command, Counting, Finds, Options, Pacer, Simulation, Speed};

use super::{
    Settings,
    hunt::{
        Hunt, {self},
    },
    scene::{Curtain, Kind, Scene},
};
use crate::tour::{
    Flight, Sight, Visits, {self},
};

/// A screensaver should not make a fan turn, so it never runs as fast as a tour may.
const TOP_SPEED: f64 = 200.0;

/// A scene that has come to rest ends after visits to this many of its rarest objects.
const VISITS: usize = 3;

/// A scene that is being made, or is playing.
pub struct RunningScene {
    pub scene: Scene,
    pub simulation: Simulation,
    pub renderer: WorldRenderer,
    flight: Flight,
    /// How many legs have begun.
    legs: usize,
    /// If the user has chosen one.
    speed: Option<f64>,
    /// If it has been chosen since the scene was made.
    cell_size: Option<f64>,
    theme: ThemeChoice,
    depth: Option<bool>,
    orbit: Orbit,
    pub curtain: Curtain,
    /// The seconds of its frames that could be drawn. A pipeline may be missing for some.
    pub shown: f64,
    hunt: Option<Hunt>,
    /// Why its hunt has come to nothing.
    pub fault: Option<lifesoup_base::Error>,
    /// Whether its world has stopped for good.
    has_failed: bool,
    has_asked_for_finds: bool,
    finds: Option<Pending<Finds>>,
    pub visits: Option<Visits>,
}

impl RunningScene {
    pub fn new(
        gpu: &Gpu,
        scene: Scene,
        screen: Size,
        settings: Settings,
        tuning_cache: TuningCache,
    ) -> Self {
        let (pacer, options) = (Pacer::new(Speed::Max, true), Options::frugal(tuning_cache));
        let mut simulation = Simulation::new(gpu, scene.setup.clone(), pacer, options);
        simulation.send(Command::GoTo(scene.lead_in));
        let has_asked_for_finds = scene.kind == Kind::Finds;
        let finds = has_asked_for_finds.then(|| simulation.count_objects(Rect::EVERYTHING));
        let governor = Governor::new(Duration::from_secs_f64(1.0 / settings.fps));
        let camera = Camera {
            centre: scene.centre,
            zoom: scene.zoom,
            ..Camera::new(screen, &scene.setup.rule)
        };
        let flight = Flight::new(camera, scene.seed);
        Self {
            scene,
            simulation,
            renderer: WorldRenderer::new(gpu, Detail::Quick, Some(governor)),
            finds,
            flight,
            legs: 0,
            speed: settings.speed,
            cell_size: None,
            theme: settings.theme,
            depth: settings.depth,
            orbit: Orbit::starting(settings.depth == Some(true)),
            curtain: Curtain::default(),
            shown: 0.0,
            hunt: None,
            fault: None,
            has_failed: false,
            has_asked_for_finds,
            visits: None,
        }
    }

    /// Its world must be a soup on a torus.
    pub fn begin_hunt(&mut self, hunt: Hunt) {
        self.simulation.set_counting(Counting::NowAndThen);
        (self.hunt, self.has_asked_for_finds) = (Some(hunt), true);
    }

    /// The soup stays as it is, and is not counted.
    pub fn give_up_hunt(&mut self) {
        self.simulation.set_counting(Counting::Never);
        self.hunt = None;
    }

    pub fn change_to(&mut self, settings: Settings) {
        (self.theme, self.speed, self.depth) = (settings.theme, settings.speed, settings.depth);
        self.cell_size = settings.cell_size;
        self.keep_to(settings.fps);
    }

    pub fn keep_to(&mut self, frames_a_second: f64) {
        self.renderer.governor =
            Some(Governor::new(Duration::from_secs_f64(1.0 / frames_a_second)));
    }

    pub fn is_hunting(&self) -> bool {
        self.hunt.as_ref().is_some_and(|hunt| !hunt.is_done())
    }

    fn go_on_hunting(&mut self) {
        let (Some(hunt), Some(soup)) = (&mut self.hunt, self.scene.setup.soup()) else { return };
        match hunt.advance(&mut self.simulation, soup) {
            Ok(None) => {}
            Ok(visits) => self.visits = visits,
            Err(error) => self.fault = Some(error),
        }
    }

    pub fn is_over(&self, scene_length: f64) -> bool {
        match &self.visits {
            _ if self.has_failed => true,
            // A hunt takes as long as it takes, or its work would be lost.
            _ if self.is_hunting() => false,
            None if self.scene.kind == Kind::Hunt => true,
            _ if self.curtain.age >= scene_length && self.hunt.is_none() => true,
            Some(visits) => visits.has_seen(VISITS) && self.flight.is_over(),
            None => self.curtain.is_due(scene_length),
        }
    }

    /// Has the objects counted once all is quiet, and plans the visits when that is done.
    fn plan_visits(&mut self) {
        let can_count = || objects::check_rule(&self.scene.setup.rule).is_ok();
        let is_quiet = self.scene.kind == Kind::Finds || self.curtain.is_quiet();
        if is_quiet && !self.has_asked_for_finds && can_count() {
            self.has_asked_for_finds = true;
            self.finds = Some(self.simulation.count_objects(Rect::EVERYTHING));
        }
        // Without a census, the scene ends as any quiet one does.
        if let Ok(Some(finds)) = Pending::take_arrived(&mut self.finds) {
            self.visits = Visits::of(&finds);
        }
    }

    fn params(&self, frame: &Frame, opacity: f64) -> DrawParams {
        let palette = match self.theme {
            ThemeChoice::Auto => self.scene.theme.drifted(self.curtain.age),
            chosen => chosen.palette(&self.scene.setup.rule, 0.0),
        };
        DrawParams {
            opacity: opacity as f32,
            orbit: self.orbit,
            has_grid: false,
            ..frame.params(self.flight.camera, palette)
        }
    }

    /// Goes on getting ready, and says whether it is.
    pub fn prepare(&mut self, frame: &mut Frame, work: Work) -> Result<bool> {
        self.simulation.record(frame.encoder, 0.0, frame.budget.share_for(work))?;
        self.simulation.take_failure()?;
        let params = self.renderer.complete(&self.simulation, self.params(frame, 0.0));
        if let Some(engine) = self.simulation.engine_to_draw() {
            // So the ash has its tint from the first frame.
            let running = DrawParams { seconds: 1.0, speed: TOP_SPEED as f32, ..params };
            self.renderer.renderer.watch(frame.encoder, engine, &running)?;
        }
        let format = frame.target.texture().format();
        Ok(self.renderer.can_draw(&self.simulation, params, format) && self.simulation.is_at_rest())
    }

    pub fn play(&mut self, frame: &mut Frame, opacity: f64) -> Result<()> {
        self.plan_visits();
        self.go_on_hunting();
        let work = if self.is_hunting() { Work::Hunt } else { Work::Scene };
        let burning = self.hunt.as_ref().filter(|hunt| hunt.is_burning());
        let speed = burning.map(|_| hunt::speed_at(self.simulation.generation())).or(self.speed);
        let Self { scene, simulation, renderer, flight, .. } = self;
        let seconds = frame.seconds;
        let by_zoom =
            (scene.pace * tour::speed_for(&flight.camera, &scene.setup.rule)).clamp(3.0, TOP_SPEED);
        simulation.pacer.speed = Speed::PerSecond(speed.unwrap_or(by_zoom));
        simulation.record(frame.encoder, seconds, frame.budget.share_for(work))?;
        if let Err(error) = simulation.take_failure() {
            log::warn!("in a scene: {error}");
            // What is still running has only lost its census.
            self.has_failed |= simulation.pacer.paused;
            self.fault = self.hunt.take().map(|_| error);
        }

        flight.camera.screen = frame.size;
        if flight.is_over() {
            flight.begin(match &mut self.visits {
                Some(visits) => visits.next_leg(&flight.camera, simulation.generation()),
                None => scene.route[self.legs % scene.route.len()],
            });
            self.legs += 1;
        }
        let is_tilted =
            self.visits.is_none() && scene.tilted_leg == Some((self.legs - 1) % scene.route.len());
        self.orbit.is_on = self.depth.unwrap_or(is_tilted);
        self.orbit.advance(seconds, true);
        let activity = renderer.activity.as_ref();
        flight.advance(seconds, Sight { generation: simulation.generation(), activity });
        flight.camera.zoom = self.cell_size.unwrap_or(flight.camera.zoom);
        // Weather never dies, however quiet the place in view.
        let activity = activity.filter(|_| scene.setup.weather.is_none());
        self.curtain.advance(seconds, activity.map_or(1.0, |activity| activity.mean()));

        let params = self.params(frame, opacity);
        if self.renderer.draw(frame.encoder, &mut self.simulation, params, frame.target)? {
            self.shown += seconds;
        }
        self.renderer.measure_activity(frame.encoder)
    }
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use lifesoup_gpu::testing::Deadline;
    use lifesoup_render::Picture;

    use super::*;
    use crate::screensaver::{Choices, director::Director};

    #[test]
    fn a_hunt_whose_world_fails_says_why_and_is_over() {
        let (gpu, size) = (lifesoup_gpu::testing::gpu(), Size::square(32));
        let settings = Choices::default().over(Choices::default());
        let scene = Director::new(1, settings).hunt(Size::square(64), size);
        let mut running = RunningScene::new(gpu, scene, size, settings, TuningCache::default());
        running.begin_hunt(Hunt::new("unused".into()));
        running.simulation.send(Command::Redo);
        let (picture, deadline) = (Picture::new(gpu, size).unwrap(), Deadline::start());
        while !running.is_over(1e9) {
            deadline.check("the hunt was over");
            let (mut encoder, budget) = (gpu.encoder(), lifesoup_gpu::Budget::FIXED);
            let mut frame =
                Frame { encoder: &mut encoder, target: &picture.view, size, seconds: 0.1, budget };
            running.play(&mut frame, 1.0).and_then(|()| gpu.submit(encoder)).unwrap();
        }
        assert!(running.fault.is_some());
    }

    /// With `LIFESOUP_SCREENSHOTS=FOLDER`, it plays forty scenes for longer, and saves a picture of each.
    #[test]
    fn every_kind_of_scene_shows_something() {
        let folder = std::env::var_os("LIFESOUP_SCREENSHOTS").map(PathBuf::from);
        let (size, count, seconds) = match folder {
            Some(_) => (Size { width: 384, height: 216 }, 40, 26.0),
            None => (Size { width: 96, height: 54 }, 18, 1.0),
        };
        let (gpu, settings) =
            (lifesoup_gpu::testing::gpu(), Choices::default().over(Choices::default()));
        let (picture, mut director) =
            (Picture::new(gpu, size).unwrap(), Director::new(1, settings));
        for number in 0..count {
            let scene = director.next(size);
            let scene = Scene {
                lead_in: scene.lead_in.min(if folder.is_some() { 3000 } else { 12 }),
                ..scene
            };
            let (mut running, deadline) = (
                RunningScene::new(gpu, scene, size, settings, TuningCache::default()),
                Deadline::start(),
            );
            running.renderer.governor = None;
            while running.shown < seconds {
                deadline.check("the scene had played");
                let (mut encoder, budget) = (gpu.encoder(), lifesoup_gpu::Budget::FIXED);
                let mut frame = Frame {
                    encoder: &mut encoder,
                    target: &picture.view,
                    size,
                    seconds: 0.1,
                    budget,
                };
                if !running.simulation.pacer.paused {
                    running.play(&mut frame, 1.0).unwrap();
                } else if running.prepare(&mut frame, Work::OverdueScene).unwrap() {
                    running.simulation.pacer.set_paused(false);
                }
                gpu.submit(encoder).and_then(|()| gpu.wait()).unwrap();
                gpu.wait_for_compilers();
            }
            let pixels = picture.pixels().unwrap();
            assert!(
                pixels.as_flattened().iter().any(|&level| level > 70),
                "{}",
                running.scene.caption()
            );
            if let Some(folder) = &folder {
                let mut file = std::fs::File::create(
                    folder.join(format!("{number:02}-{:?}.png", running.scene.kind)),
                )
                .unwrap();
                lifesoup_formats::film::write_png(&mut file, size, &pixels).unwrap();
            }
        }
    }
}
