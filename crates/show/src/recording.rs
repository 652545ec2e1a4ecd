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
use lifesoup_player::WorldRenderer;
use lifesoup_render::{Camera, DrawParams, LAYERS, Orbit, Picture, Zoom};
use lifesoup_simulation::{Command, Counting, Options, Pacer, Simulation, Speed};

use crate::tour::{
    Sight, Tour, {self},
};

/// Frames that are drawn but not kept before the first, so that it has its trails.
const LEAD_IN: u64 = 40;

/// Before those, the ash gets its tint from at most this many looks, over at most this many generations.
const LOOKS: u64 = 192;
const HISTORY: u64 = 6000;

/// A camera that follows covers all but 1/e of its way in this time, which smooths a ship's wobble.
const FOLLOWING_SECONDS: f64 = 0.4;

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
    simulation: Simulation,
    renderer: WorldRenderer,
    camera: Camera,
    orbit: Orbit,
    /// With what draws its scale.
    tour: Option<(Tour, Interface)>,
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
            Simulation::new(gpu, setup.clone(), pacer, Options::frugal(tuning_cache));
        simulation.work_until(Simulation::is_at_rest)?;
        let tour = plan.tour.then(|| Tour::opening(plan.screen, setup));
        let camera = Camera::opening(plan.screen, setup, plan.zoom, 1.0);
        let mut recording = Self {
            picture,
            simulation,
            renderer: WorldRenderer::new(gpu, Detail::Exact, None),
            camera: tour.as_ref().map_or(camera, Tour::camera),
            tour: tour.map(|tour| (tour, Interface::new(gpu, Picture::FORMAT))),
            orbit: Orbit::starting(plan.depth),
            elapsed: 0.0,
            toured_seconds: 0.0,
            plan,
        };
        recording.renderer.renderer.keeps_overview = recording.plan.tour;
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
                self.camera = self.camera.fitted(setup.grid, bounds);
            }
            self.follow(1.0)?;
        }

        // Often enough that a glider's trail has no gaps.
        let stride = (8.0 / self.camera.zoom.clamp(1.0 / 16.0, 4.0)) as u64 / 2 * 2;
        let looks = LOOKS.min(HISTORY.min(start - self.simulation.generation()) / stride);
        let history = (1..=looks).rev().map(|look| start - look * stride);
        for generation in history.chain((1..=frames).rev().map(before)) {
            if !self.go_to(generation.max(setup.generation), go_on)? {
                break;
            }
            self.follow(self.share_a_frame())?;
            let (gpu, params) = (self.simulation.gpu().clone(), self.params());
            let Some(engine) = self.simulation.engine_to_draw() else { continue };
            gpu.submit_slice(|slice| {
                self.renderer.renderer.observe(slice.encoder, engine, &params)
            })?;
        }
        Ok(())
    }

    /// Draws the next frame, and says whether to go on. If not, it shows the generation reached.
    pub fn draw(&mut self, go_on: GoOn<u64>) -> Result<bool> {
        // Sums of fractions may fall just short.
        let generation = self.plan.generation.saturating_add((self.elapsed + 1e-6) as u64);
        let is_wanted = self.go_to(generation, go_on)?;
        let seconds = 1.0 / f64::from(self.plan.fps);
        if let Some((tour, _)) = &mut self.tour {
            let sight = Sight { generation, activity: self.renderer.activity.as_ref() };
            let (grid, extent) = (self.simulation.laws().grid, self.renderer.renderer.extent());
            self.toured_seconds += seconds;
            self.camera = tour.advance(seconds, self.plan.screen, grid, extent, sight);
            self.orbit.is_on = self.plan.depth || tour.wants_depth();
        }
        self.orbit.advance(seconds, true);
        self.follow(self.share_a_frame())?;
        self.paint(self.params())?;
        self.elapsed += self.generations_a_frame();
        Ok(is_wanted)
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        let simulation = &mut self.simulation;
        simulation.set_counting(Counting::NowAndThen);
        simulation.work_until(Simulation::is_counted)?;
        simulation.set_counting(Counting::Never);
        Ok(simulation.vitals().census.and_then(|census| census.bounds))
    }

    fn share_a_frame(&self) -> f64 {
        1.0 - (-1.0 / (FOLLOWING_SECONDS * f64::from(self.plan.fps))).exp()
    }

    /// Moves the camera this share of the way to the pattern, if it is to follow.
    fn follow(&mut self, share: f64) -> Result<()> {
        let Some(bounds) = self.plan.follows.then(|| self.bounds()).transpose()?.flatten() else {
            return Ok(());
        };
        let goal = self.camera.framing(bounds);
        let ([x, y], [middle_x, middle_y]) =
            (self.camera.pixel_at(goal.centre), self.camera.middle());
        // A fast ship must not get out of the picture while the camera lags.
        let slack = f64::from(self.plan.screen.width.min(self.plan.screen.height)) / 8.0;
        let share = share.max(1.0 - slack / (x - middle_x).hypot(y - middle_y));
        self.camera.drag([share * (middle_x - x), share * (middle_y - y)]);
        self.camera.zoom *= (goal.zoom / self.camera.zoom).min(1.0).powf(share);
        Ok(())
    }

    /// Draws the last frame again as a still: its generation exactly, with nothing lagging behind.
    pub fn hold_still(&mut self) -> Result<()> {
        self.paint(DrawParams { seconds: 10.0, speed: 0.0, ..self.params() })
    }

    fn paint(&mut self, params: DrawParams) -> Result<()> {
        let Self { simulation, renderer, picture, tour, plan, .. } = self;
        let (gpu, grid) = (simulation.gpu().clone(), simulation.laws().grid);
        let Some(engine) = simulation.engine_to_draw() else { return Ok(()) };
        gpu.submit_slice(|slice| {
            renderer.renderer.record(slice.encoder, engine, &params, &picture.view)?;
            let Some((_, interface)) = tour else { return Ok(()) };
            renderer.measure_activity(slice.encoder)?;
            if !(plan.has_scale && params.orbit.is_flat()) {
                return Ok(());
            }
            let scale = |context: &egui::Context| {
                tour::scale::show(
                    context,
                    &params.camera,
                    grid,
                    params.palette.is_light(),
                    1.0,
                    tour::scale::Place::alone(context),
                )
            };
            let input = Interface::no_input(params.camera.screen);
            interface.record(slice.encoder, &picture.view, input, scale).map(drop)
        })?;
        // So the activity is always there for the next frame.
        gpu.wait()
    }

    fn generations_a_frame(&self) -> f64 {
        let by_zoom = || {
            tour::speed_for(&self.camera, &self.simulation.laws().rule) / f64::from(self.plan.fps)
        };
        self.plan.generations_a_frame.unwrap_or_else(by_zoom)
    }

    fn params(&self) -> DrawParams {
        let fps = self.plan.fps as f32;
        let speed = self.generations_a_frame() as f32 * fps;
        let palette = self.plan.theme.palette(&self.simulation.laws().rule, self.toured_seconds);
        DrawParams {
            seconds: 1.0 / fps,
            speed,
            orbit: self.orbit,
            ..DrawParams::new(self.camera, palette)
        }
    }

    /// Says whether to go on. If not, it stays at the generation reached.
    fn go_to(&mut self, generation: u64, go_on: GoOn<u64>) -> Result<bool> {
        let (simulation, mut is_wanted) = (&mut self.simulation, true);
        simulation.send(Command::GoTo(generation));
        simulation.work_until(|simulation| {
            is_wanted = simulation.engine().is_none_or(|engine| go_on(engine.generation()));
            !is_wanted || simulation.is_at_rest()
        })?;
        simulation.cancel();
        // Only then are the counts of blocks exact. Single cells always are.
        let has_blocks = self.plan.tour || self.plan.depth || self.camera.zoom < 1.0;
        simulation.engine_to_draw().filter(|_| has_blocks).map_or(Ok(()), GpuEngine::catch_up)?;
        Ok(is_wanted)
    }
}
