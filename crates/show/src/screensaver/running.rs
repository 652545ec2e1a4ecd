//! One scene of the show, from its making to its end.

use std::time::Duration;

use lifesoup_arguments::theme::ThemeChoice;
use lifesoup_base::{Error, Pending, Result};
use lifesoup_engine::gpu::TuningCache;
use lifesoup_gpu::Gpu;
use lifesoup_life::{Rect, Size, objects};
use lifesoup_map::Detail;
use lifesoup_mode::Frame;
use lifesoup_player::{
    Player,
    camera::{Visits, speed_for},
};
use lifesoup_render::{DrawParams, Governor};
use lifesoup_simulation::{Command, Counting, Finds, Options, Pacer, Simulation, Speed};

use super::{
    Settings,
    hunt::{self, Hunt},
};
use crate::{
    playlist::Ending,
    scene::{Scene, SceneTimer},
};

/// Of a frame's budget. Two scenes play during a cross-fade, and a hunt would take all that it is given.
const SCENE_SHARE: f64 = 0.5;
const HUNT_SHARE: f64 = 0.25;

/// A scene plays on while the next fades in, and should not begin its shots again then.
const SECONDS_TO_SPARE: f64 = 3.0;

/// A screensaver should not make a fan turn, so it never runs as fast as a tour may.
const TOP_SPEED: f64 = 200.0;

/// A scene that has come to rest ends after visits to this many of its rarest objects.
const VISITS: usize = 3;

/// A scene that is being made, or is playing.
pub struct RunningScene {
    pub scene: Scene,
    pub player: Player,
    /// If the user has chosen one.
    speed: Option<f64>,
    theme: ThemeChoice,
    pub timer: SceneTimer,
    /// The seconds of its frames that could be drawn. A pipeline may be missing for some.
    pub shown: f64,
    hunt: Option<Hunt>,
    /// Why its hunt has come to nothing.
    pub fault: Option<lifesoup_base::Error>,
    /// Whether its world has stopped for good.
    has_failed: bool,
    has_asked_for_finds: bool,
    finds: Option<Pending<Finds>>,
}

impl RunningScene {
    pub fn new(
        gpu: &Gpu,
        scene: Scene,
        screen: Size,
        settings: Settings,
        tuning_cache: TuningCache,
    ) -> Self {
        let (pacer, options) =
            (Pacer::new(Speed::Max, true), Options::without_history(tuning_cache));
        let mut simulation = Simulation::new(gpu, scene.setup.clone(), pacer, options);
        simulation.send(Command::GoTo(scene.lead_in));
        let animator =
            scene.animator(screen, settings.scene_length + SECONDS_TO_SPARE, settings.cell_size);
        let finds = animator.has_a_visit().then(|| simulation.count_objects(Rect::EVERYTHING));
        let mut player = Player::new(simulation, animator.camera(), Detail::Quick);
        player.rig.play(animator);
        player.rig.jump_to_depth(settings.depth);
        let mut running = Self {
            scene,
            player,
            speed: settings.speed,
            theme: settings.theme,
            timer: SceneTimer::default(),
            shown: 0.0,
            hunt: None,
            fault: None,
            has_failed: false,
            has_asked_for_finds: finds.is_some(),
            finds,
        };
        running.keep_to(settings.fps);
        running
    }

    /// Its world must be a soup on a torus.
    pub fn begin_hunt(&mut self, hunt: Hunt) {
        self.player.simulation.set_counting(Counting::NowAndThen);
        (self.hunt, self.has_asked_for_finds) = (Some(hunt), true);
    }

    /// The soup stays as it is, and is not counted.
    pub fn give_up_hunt(&mut self) {
        self.player.simulation.set_counting(Counting::Never);
        self.hunt = None;
    }

    pub fn change_to(&mut self, settings: Settings) {
        let rig = &mut self.player.rig;
        (self.theme, self.speed, rig.depth) = (settings.theme, settings.speed, settings.depth);
        rig.animator_mut().into_iter().for_each(|it| it.staging.fixed_zoom = settings.cell_size);
        self.keep_to(settings.fps);
    }

    pub fn keep_to(&mut self, frames_a_second: f64) {
        self.player.governor = Some(Governor::new(Duration::from_secs_f64(1.0 / frames_a_second)));
    }

    pub fn is_hunting(&self) -> bool {
        self.hunt.as_ref().is_some_and(|hunt| !hunt.is_done())
    }

    fn go_on_hunting(&mut self) {
        let (Some(hunt), Some(soup)) = (&mut self.hunt, self.scene.setup.soup()) else { return };
        match hunt.advance(&mut self.player.simulation, soup) {
            Ok(None) => {}
            Ok(visits) => self.player.rig.set_visits(visits),
            Err(error) => self.fault = Some(error),
        }
    }

    pub fn is_over(&self, scene_length: f64) -> bool {
        let rig = &self.player.rig;
        match rig.visits() {
            _ if self.has_failed => true,
            // A hunt takes as long as it takes, or its work would be lost.
            _ if self.is_hunting() => false,
            None if self.scene.entry.ending == Ending::Collected => true,
            _ if self.timer.age >= scene_length && self.hunt.is_none() => true,
            Some(visits) => {
                visits.has_seen(VISITS) && rig.animator().is_some_and(|it| it.is_between_shots())
            }
            None => self.timer.is_due(scene_length),
        }
    }

    /// Has the objects counted once all is quiet, and plans the visits when that is done.
    fn plan_visits(&mut self) {
        let can_count = || objects::check_rule(&self.scene.setup.rule).is_ok();
        if self.timer.is_quiet() && !self.has_asked_for_finds && can_count() {
            self.has_asked_for_finds = true;
            self.finds = Some(self.player.simulation.count_objects(Rect::EVERYTHING));
        }
        // Without a census, the scene ends as any quiet one does.
        if let Ok(Some(finds)) = Pending::take_arrived(&mut self.finds) {
            self.player.rig.set_visits(Visits::of(&finds));
        }
    }

    fn params(&self, frame: &Frame, opacity: f64) -> DrawParams {
        let palette = match self.theme {
            ThemeChoice::Auto => self.scene.theme.drifted(self.timer.age),
            chosen => chosen.palette(&self.scene.setup.rule, 0.0),
        };
        let params = self.player.params(palette, frame.seconds, frame.budget);
        DrawParams { opacity: opacity as f32, has_grid: false, ..params }
    }

    /// Goes on getting ready with a `share` of the frame's budget, and says whether it is.
    pub fn prepare(&mut self, frame: &mut Frame, share: f64) -> Result<bool> {
        self.player.step(frame.encoder, 0.0, frame.budget.share(share))?;
        let (params, player) = (self.params(frame, 0.0), &mut self.player);
        if let Some(engine) = player.simulation.engine_to_draw() {
            // So the ash has its tint from the first frame.
            let running = DrawParams { seconds: 1.0, speed: TOP_SPEED as f32, ..params };
            player.renderer.watch(frame.encoder, engine, &running)?;
        }
        Ok(player.can_draw(&params, frame.target.texture().format())
            && player.simulation.is_at_rest())
    }

    pub fn play(&mut self, frame: &mut Frame, opacity: f64) -> Result<()> {
        self.plan_visits();
        self.go_on_hunting();
        let share = if self.is_hunting() { HUNT_SHARE } else { SCENE_SHARE };
        let (scene, player, seconds) = (&self.scene, &mut self.player, frame.seconds);
        let burning = self.hunt.as_ref().filter(|hunt| hunt.is_burning());
        let speed = burning.map(|_| hunt::speed_at(player.simulation.generation())).or(self.speed);
        let by_zoom = scene.pace() * speed_for(&player.camera(), &scene.setup.rule);
        player.simulation.pacer.speed =
            Speed::PerSecond(speed.unwrap_or(by_zoom.clamp(3.0, TOP_SPEED)));
        match player.step(frame.encoder, seconds, frame.budget.share(share)) {
            Err(error @ (Error::DeviceLost(_) | Error::Validation(_))) => return Err(error),
            Err(error) => {
                log::warn!("in a scene: {error}");
                // What is still running has only lost its census.
                self.has_failed |= player.simulation.pacer.paused;
                self.fault = self.hunt.take().map(|_| error);
            }
            Ok(()) => {}
        }

        player.rig.set_screen(frame.size);
        player.fly(seconds);
        player.rig.turn(seconds, true);
        let activity = player.activity.as_ref().filter(|_| scene.entry.ending != Ending::Time);
        self.timer.advance(seconds, activity.map_or(1.0, |activity| activity.mean()));
        let params = self.params(frame, opacity);
        if self.player.draw(frame.encoder, &params, frame.target)? {
            self.shown += seconds;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use lifesoup_gpu::testing::Deadline;
    use lifesoup_render::Picture;

    use super::*;
    use crate::{
        director::Director,
        playlist::{PLAYLIST, Turn},
        screensaver::in_a_frame,
    };

    #[test]
    fn a_hunt_whose_world_fails_says_why_and_is_over() {
        let (gpu, size) = (lifesoup_gpu::testing::gpu(), Size::square(32));
        let settings = Settings::default();
        let scene = Director::new(1).hunt(Size::square(64));
        let mut running = RunningScene::new(gpu, scene, size, settings, TuningCache::default());
        running.begin_hunt(Hunt::new("unused".into()));
        running.player.simulation.send(Command::Redo);
        let (picture, deadline) = (Picture::new(gpu, size).unwrap(), Deadline::start());
        while !running.is_over(1e9) {
            deadline.check("the hunt was over");
            in_a_frame(gpu, &picture, |mut frame| running.play(&mut frame, 1.0).unwrap());
        }
        assert!(running.fault.is_some());
    }

    /// With `LIFESOUP_SCREENSHOTS=FOLDER`, it plays each for longer, and saves a picture of each.
    #[test]
    fn every_kind_of_scene_shows_something() {
        let folder = std::env::var_os("LIFESOUP_SCREENSHOTS").map(PathBuf::from);
        let (size, seconds) = match folder {
            Some(_) => (Size { width: 384, height: 216 }, 26.0),
            None => (Size { width: 96, height: 54 }, 1.0),
        };
        let (gpu, settings) = (lifesoup_gpu::testing::gpu(), Settings::default());
        let (picture, mut director) = (Picture::new(gpu, size).unwrap(), Director::new(1));
        for entry in [Turn::Vast, Turn::Small].into_iter().flat_map(|turn| PLAYLIST.in_turn(turn)) {
            director.wanted = Some(&entry.name);
            let scene = director.next(size);
            let scene = Scene {
                lead_in: scene.lead_in.min(if folder.is_some() { 3000 } else { 12 }),
                ..scene
            };
            let (mut running, deadline) = (
                RunningScene::new(gpu, scene, size, settings, TuningCache::default()),
                Deadline::start(),
            );
            running.player.governor = None;
            while running.shown < seconds {
                deadline.check("the scene had played");
                in_a_frame(gpu, &picture, |mut frame| {
                    if !running.player.simulation.pacer.paused {
                        running.play(&mut frame, 1.0).unwrap();
                    } else if running.prepare(&mut frame, 3.0).unwrap() {
                        running.player.simulation.pacer.set_paused(false);
                    }
                });
            }
            let pixels = picture.pixels().unwrap();
            assert!(pixels.as_flattened().iter().any(|&level| level > 70), "{}", entry.name);
            if let Some(folder) = &folder {
                let mut file =
                    std::fs::File::create(folder.join(format!("{}.png", entry.name))).unwrap();
                lifesoup_formats::film::write_png(&mut file, size, &pixels).unwrap();
            }
        }
    }
}
