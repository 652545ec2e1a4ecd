//! The window's picture frame by frame, with no window and no clock: the same pixels every time.

use lifesoup_arguments::theme::ThemeChoice;
use lifesoup_base::Result;
use lifesoup_engine::{
    GoOn,
    gpu::{GpuEngine, TuningCache},
};
use lifesoup_gpu::Gpu;
use lifesoup_life::{Grid, Rect, Setup, Size};
use lifesoup_map::Detail;
use lifesoup_mode::Interface;
use lifesoup_player::{
    Player,
    camera::{Lag, speed_for},
};
use lifesoup_render::{Camera, DrawParams, LAYERS, Picture, Zoom};
use lifesoup_simulation::{Command, Counting, Options, Pacer, Simulation, Speed};

use crate::tour;

/// Frames that are drawn but not kept before the first, so that it has its trails.
const LEAD_IN: u64 = 40;

/// Before those, the ash gets its tint from at most this many looks, over at most this many generations.
const LOOKS: u64 = 192;
const HISTORY: u64 = 6000;

pub struct RecordingOptions {
    pub screen: Size,
    pub theme: ThemeChoice,
    pub zoom: Option<Zoom>,
    pub fps: u32,
    /// Of the first frame.
    pub generation: u64,
    /// With none, it suits the zoom.
    pub generations_a_frame: Option<f64>,
    pub tour: bool,
    pub depth: bool,
    pub has_scale: bool,
    pub follows: bool,
}

pub struct Recording {
    pub picture: Picture,
    plan: RecordingOptions,
    player: Player,
    /// What draws a tour's scale.
    interface: Option<Interface>,
    /// The generations from the first frame to the next that is drawn.
    elapsed: f64,
    /// For how long the tour has flown.
    toured_seconds: f64,
}

impl Recording {
    /// Runs up to the first frame, or until it should not go on.
    pub fn new(
        gpu: &Gpu,
        setup: &Setup,
        plan: RecordingOptions,
        tuning_cache: TuningCache,
        go_on: GoOn<u64>,
    ) -> Result<Self> {
        let picture = Picture::new(gpu, plan.screen)?;
        let pacer = Pacer::new(Speed::Max, true);
        let mut simulation =
            Simulation::new(gpu, setup.clone(), pacer, Options::without_history(tuning_cache));
        simulation.work_until(Simulation::is_at_rest)?;
        let camera = Camera::opening(plan.screen, setup, plan.zoom, 1.0);
        let mut player = Player::new(simulation, camera, Detail::Exact);
        (player.renderer.keeps_overview, player.rig.lag) = (plan.tour, Lag::ON_FILM);
        player.rig.jump_to_depth(plan.depth.then_some(true));
        if plan.tour {
            player.rig.play(tour::opening(plan.screen, setup, false));
        }
        let interface = (plan.tour && plan.has_scale).then(|| Interface::new(gpu, Picture::FORMAT));
        let mut recording =
            Self { picture, player, interface, elapsed: 0.0, toured_seconds: 0.0, plan };
        recording.lead_in(setup, go_on)?;
        Ok(recording)
    }

    fn lead_in(&mut self, setup: &Setup, go_on: GoOn<u64>) -> Result<()> {
        let (first, pace) = (self.plan.generation, self.generations_a_frame());
        let wanted = if self.plan.depth {
            u64::from(LAYERS) * (1.0 / pace).clamp(1.0, 16.0).ceil() as u64
        } else {
            LEAD_IN
        };
        let frames = wanted.min(((first - setup.generation) as f64 / pace) as u64);
        let before = |frames: u64| first - (frames as f64 * pace).ceil() as u64;
        let start = before(frames).max(setup.generation);
        let fits = self.plan.zoom == Some(Zoom::Fit) && setup.grid == Grid::Infinite;
        if fits && !self.plan.tour || self.plan.follows {
            // A pattern may have moved or grown by then.
            self.go_to(start, go_on)?;
            if fits {
                let bounds = self.bounds()?;
                self.player.rig.place(self.player.camera().fitted(setup.grid, bounds));
            }
            if self.plan.follows {
                self.player.rig.toggle_following();
                self.follow(f64::INFINITY)?;
            }
        }

        // Often enough that a glider's trail has no gaps.
        let stride = (8.0 / self.player.camera().zoom.clamp(1.0 / 16.0, 4.0)) as u64 / 2 * 2;
        let looks = LOOKS.min(HISTORY.min(start - self.player.simulation.generation()) / stride);
        let history = (1..=looks).rev().map(|look| start - look * stride);
        for generation in history.chain((1..=frames).rev().map(before)) {
            if !self.go_to(generation.max(setup.generation), go_on)? {
                break;
            }
            self.follow(self.seconds_a_frame())?;
            let (gpu, params) = (self.player.simulation.gpu().clone(), self.params());
            let Some(engine) = self.player.simulation.engine_to_draw() else { continue };
            gpu.submit_slice(|slice| self.player.renderer.observe(slice.encoder, engine, &params))?;
        }
        Ok(())
    }

    /// Draws the next frame, and says whether to go on. If not, it shows the generation reached.
    pub fn draw(&mut self, go_on: GoOn<u64>) -> Result<bool> {
        // Sums of fractions may fall just short.
        let generation = self.plan.generation.saturating_add((self.elapsed + 1e-6) as u64);
        let is_wanted = self.go_to(generation, go_on)?;
        let seconds = self.seconds_a_frame();
        self.toured_seconds += if self.plan.tour { seconds } else { 0.0 };
        self.player.fly(seconds);
        self.player.rig.turn(seconds, true);
        self.follow(seconds)?;
        self.paint(self.params())?;
        self.elapsed += self.generations_a_frame();
        Ok(is_wanted)
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        let simulation = &mut self.player.simulation;
        simulation.set_counting(Counting::NowAndThen);
        simulation.work_until(Simulation::is_counted)?;
        simulation.set_counting(Counting::Never);
        Ok(simulation.vitals().census.and_then(|census| census.bounds))
    }

    fn seconds_a_frame(&self) -> f64 {
        1.0 / f64::from(self.plan.fps)
    }

    /// Moves the camera on towards the pattern, if it is to follow.
    fn follow(&mut self, seconds: f64) -> Result<()> {
        if self.plan.follows {
            self.bounds()?;
            let Player { rig, simulation, .. } = &mut self.player;
            rig.advance(simulation, self.plan.screen, Default::default(), seconds);
        }
        Ok(())
    }

    /// Draws the last frame again as a still: its generation exactly, with nothing lagging behind.
    pub fn hold_still(&mut self) -> Result<()> {
        self.paint(DrawParams { seconds: 10.0, speed: 0.0, ..self.params() })
    }

    fn paint(&mut self, params: DrawParams) -> Result<()> {
        let Self { player, picture, interface, .. } = self;
        let (gpu, grid) = (player.simulation.gpu().clone(), player.simulation.laws().grid);
        gpu.submit_slice(|slice| {
            player.draw_now(slice.encoder, &params, &picture.view)?;
            let Some(interface) = interface.as_mut().filter(|_| params.orbit.is_flat()) else {
                return Ok(());
            };
            let scale = |context: &egui::Context| {
                let (place, is_light) =
                    (tour::scale::Place::alone(context), params.palette.is_light());
                tour::scale::show(context, &params.camera, grid, is_light, 1.0, place)
            };
            let input = Interface::no_input(params.camera.screen);
            interface.record(slice.encoder, &picture.view, input, scale).map(drop)
        })?;
        // So the activity is always there for the next frame.
        gpu.wait()
    }

    fn generations_a_frame(&self) -> f64 {
        let by_zoom = || {
            speed_for(&self.player.camera(), &self.player.simulation.laws().rule)
                / f64::from(self.plan.fps)
        };
        self.plan.generations_a_frame.unwrap_or_else(by_zoom)
    }

    fn params(&self) -> DrawParams {
        let fps = self.plan.fps as f32;
        let speed = self.generations_a_frame() as f32 * fps;
        let palette =
            self.plan.theme.palette(&self.player.simulation.laws().rule, self.toured_seconds);
        DrawParams {
            speed,
            ..self.player.params(palette, self.seconds_a_frame(), lifesoup_gpu::Budget::FIXED)
        }
    }

    /// Says whether to go on. If not, it stays at the generation reached.
    fn go_to(&mut self, generation: u64, go_on: GoOn<u64>) -> Result<bool> {
        let (simulation, mut is_wanted) = (&mut self.player.simulation, true);
        simulation.send(Command::GoTo(generation));
        simulation.work_until(|simulation| {
            is_wanted = simulation.engine().is_none_or(|engine| go_on(engine.generation()));
            !is_wanted || simulation.is_at_rest()
        })?;
        simulation.cancel();
        // Only then are the counts of blocks exact. Single cells always are.
        let has_blocks = self.plan.tour || self.plan.depth || self.player.camera().zoom < 1.0;
        self.player
            .simulation
            .engine_to_draw()
            .filter(|_| has_blocks)
            .map_or(Ok(()), GpuEngine::catch_up)?;
        Ok(is_wanted)
    }
}
