//! The state of the viewer, and what each frame does with it.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use super::{
    game::{Game, Phase},
    glide::Glide,
    pacing::{Pacer, Speed},
    pointer::{Pointer, Tool},
    vitals::Moment,
    world::World,
};
use crate::{
    engine::Engine,
    error::{Error, Result},
    gpu::Gpu,
    life::{Lattice, Setup, Size, Soup, Start, duel::Player},
    render::{Camera, Renderer, Shot, Theme, Zoom},
};

/// How long a frame may spend on generations. A real GPU keeps 60 frames a second; a software one
/// takes so long over the picture that it needs more, or it would do little else.
const BUDGET: Duration = Duration::from_millis(11);
const SOFTWARE_BUDGET: Duration = Duration::from_millis(45);

/// After the last change, the picture takes this long to come to rest.
const AFTERGLOW: Duration = Duration::from_millis(600);

pub const NOTICE_TIME: Duration = Duration::from_secs(6);

/// What the viewer starts with.
pub struct Opening {
    pub setup: Setup,
    pub theme: Theme,
    pub zoom: Option<Zoom>,
    pub speed: Option<Speed>,
    pub paused: bool,
    pub game: Option<Game>,
}

pub struct Notice {
    pub text: String,
    pub is_error: bool,
    pub since: Instant,
}

/// Generations and frames a second, over the last half second or so.
pub struct Rates {
    pub generations: f64,
    pub frames: f64,
    since: Instant,
    generations_since: u64,
    frames_since: u32,
}

impl Rates {
    fn new() -> Self {
        Self {
            generations: 0.0,
            frames: 0.0,
            since: Instant::now(),
            generations_since: 0,
            frames_since: 0,
        }
    }

    fn count_frame(&mut self, generations: u64) {
        self.generations_since += generations;
        self.frames_since += 1;
        let seconds = self.since.elapsed().as_secs_f64();
        if seconds > 0.5 && (generations > 0 || seconds > 2.0) {
            *self = Self {
                generations: self.generations_since as f64 / seconds,
                frames: f64::from(self.frames_since) / seconds,
                ..Self::new()
            };
        }
    }
}

pub struct Viewer {
    pub gpu: Gpu,
    pub world: World,
    /// The world before it was last replaced, for undo.
    pub earlier: Option<World>,
    /// What the next new soup is made from.
    pub recipe: Soup,
    /// The file that Save may replace, as it has written it or warned about it.
    pub replaceable: Option<PathBuf>,
    pub renderer: Renderer,
    pub glide: Glide,
    pub pacer: Pacer,
    pub pointer: Pointer,
    pub theme: Theme,
    pub game: Option<Game>,
    pub following: bool,
    pub shows_panel: bool,
    pub shows_help: bool,
    pub notice: Option<Notice>,
    pub rates: Rates,
    pub scale_factor: f64,
    last_change: Instant,
}

impl Viewer {
    pub fn new(gpu: &Gpu, opening: Opening, screen: Size, scale_factor: f64) -> Result<Self> {
        let Opening { setup, theme, zoom, speed, paused, game } = opening;
        let is_small = matches!(&setup.start, Start::Pattern(cells) if cells.population() < 1000);
        let camera = Camera::opening(screen, &setup, zoom, scale_factor);
        let mut viewer = Self {
            gpu: gpu.clone(),
            recipe: setup.soup().unwrap_or(Soup::plain(
                Size::square(512),
                0,
                setup.rule.soup_density().unwrap_or(0.5),
            )),
            replaceable: None,
            world: World::new(gpu, setup)?,
            earlier: None,
            renderer: Renderer::new(gpu, Default::default()),
            glide: Glide::new(camera),
            pacer: Pacer::new(
                speed.unwrap_or(Speed::PerSecond(if is_small { 15.0 } else { 60.0 })),
                paused,
            ),
            pointer: Pointer::new(game.is_some()),
            theme,
            game,
            following: false,
            shows_panel: false,
            shows_help: false,
            notice: None,
            rates: Rates::new(),
            scale_factor,
            last_change: Instant::now(),
        };
        if let Some(game) = &mut viewer.game {
            if viewer.world.start.bounds().is_some() {
                // The cells came from files, so there is nothing to set up.
                game.begin_battle(&mut viewer.world.engine)?;
                viewer.pointer.tool = Tool::Hand;
            } else {
                viewer.pacer.set_paused(true);
            }
        }
        Ok(viewer)
    }

    /// Carries on with a new device in place of a lost one, and says from where.
    pub fn recover(&mut self, gpu: &Gpu) -> Result<String> {
        let (world, source) = match &mut self.game {
            // The referee cannot go back to a checkpoint.
            Some(game) if game.turn().is_err() => {
                let mut world = self.world.restarted(gpu)?;
                game.begin_battle(&mut world.engine)?;
                (world, "the start".into())
            }
            _ => self.world.recovered(gpu)?,
        };
        (self.gpu, self.world, self.earlier, self.renderer) =
            (gpu.clone(), world, None, Renderer::new(gpu, Default::default()));
        let text = format!("The GPU was lost and has been reopened; carrying on from {source}.");
        self.say(text.clone());
        Ok(text)
    }

    /// Whose cells an edit makes; nobody's outside a duel. Fails once the battle has begun.
    pub fn editing_player(&self) -> Result<Option<Player>> {
        self.game.as_ref().map(Game::turn).transpose()
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), is_error: false, since: Instant::now() });
    }

    /// Shows an error that the viewer can live with, and passes on one that it cannot.
    pub fn report(&mut self, outcome: Result<()>) -> Result<()> {
        self.last_change = Instant::now();
        match outcome {
            Err(error @ Error::DeviceLost(_)) => return Err(error),
            Err(error) => {
                self.notice =
                    Some(Notice { text: error.to_string(), is_error: true, since: Instant::now() })
            }
            Ok(()) => {}
        }
        Ok(())
    }

    /// Whether the next frame would differ from the last.
    pub fn is_animating(&self) -> bool {
        self.last_change.elapsed() < AFTERGLOW
            || !self.pacer.is_idle()
            || !self.world.vitals.is_current(&self.world.engine)
            || self.world.checkpoints.is_busy()
    }

    /// Moves the world and the camera on by `seconds`.
    pub fn advance(&mut self, seconds: f64) -> Result<()> {
        let before = Moment::of(&self.world.engine);
        if let Err(error) = self.flush_stroke().and_then(|()| self.step(seconds)) {
            self.pacer.set_paused(true);
            self.report(Err(error))?;
        }
        let World { engine, vitals, .. } = &self.world;
        self.rates.count_frame(engine.generation() - before.generation);

        if self.following
            && let Some(bounds) = vitals.census.and_then(|census| census.bounds)
        {
            let (goal, framed) = (self.glide.goal(), self.glide.camera.framing(bounds));
            self.glide.fly_to(Camera { zoom: goal.zoom.min(framed.zoom), ..framed });
        }
        self.glide.camera.hexagonal = engine.rule().lattice == Lattice::Hexagonal;
        self.glide.advance(seconds, engine.grid());
        if self.glide.is_moving() || before != Moment::of(engine) {
            self.last_change = Instant::now();
        }
        Ok(())
    }

    /// Takes a census or a checkpoint if one is due. It comes after a frame, so as not to delay it.
    pub fn take_stock(&mut self) -> Result<()> {
        let World { engine, vitals, checkpoints, .. } = &mut self.world;
        let was_current = vitals.is_current(engine);
        vitals.update(&self.gpu, engine, self.pacer.paused)?;
        if !was_current {
            self.last_change = Instant::now();
        }
        checkpoints.update(&self.gpu, engine, Instant::now())
    }

    fn step(&mut self, seconds: f64) -> Result<()> {
        let budget = if self.gpu.is_software() { SOFTWARE_BUDGET } else { BUDGET };
        let Some(game) = &mut self.game else {
            return self.pacer.run(&mut self.world.engine, seconds, budget);
        };
        let clock = Instant::now();
        for _ in (0..self.pacer.due(seconds, 1)).take_while(|_| clock.elapsed() < budget) {
            if !matches!(game.phase, Phase::Battle(_)) {
                self.pacer.set_paused(true);
                break;
            }
            game.fight(&mut self.world.engine)?;
            self.pacer.record(1);
        }
        Ok(())
    }

    pub fn draw(&mut self, seconds: f64, target: &wgpu::TextureView) -> Result<()> {
        let shot = Shot {
            camera: self.glide.camera,
            theme: self.theme,
            seconds: seconds as f32,
            speed: self.pacer.rate().min(1e9) as f32,
            opacity: 1.0,
        };
        self.renderer.draw(&mut self.world.engine, &shot, target)
    }

    /// The window's title, which holds still while the world runs.
    pub fn title(&self) -> String {
        let World { engine, vitals, .. } = &self.world;
        let state = match (&self.game, vitals.census) {
            (Some(Game { phase: Phase::Over(verdict), .. }), _) => verdict.to_string(),
            (Some(Game { phase: Phase::SettingUp(player), .. }), _) => {
                format!(
                    "player {} sets up, population {}",
                    player.state(),
                    vitals.census.map_or(0, |census| census.population)
                )
            }
            _ if !self.pacer.is_idle() => format!("speed {}", self.pacer.speed),
            (_, Some(census)) if vitals.is_current(engine) => format!(
                "paused at generation {}, population {}",
                engine.generation(),
                census.population
            ),
            _ => format!("paused at generation {}", engine.generation()),
        };
        format!("lifesoup - {} - {} - {state}", engine.rule(), engine.grid())
    }
}
