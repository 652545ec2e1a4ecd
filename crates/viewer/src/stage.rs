//! A simulation and its picture. Every mode, every recording and the library draw through this.

use lifesoup_base::Result;
use lifesoup_engine::gpu::Gatherer;
use lifesoup_gpu::Gpu;
use lifesoup_map::Detail;
use lifesoup_render::{Activity, Camera, Governor, Marks, PendingActivity, Renderer, Shot, Theme};
use lifesoup_simulation::Simulation;

/// On the way to another generation, the picture stands still for so many seconds before it shows
/// those in between.
const HOLD_SECONDS: f64 = 0.5;

/// How to show a world.
#[derive(Clone, Copy)]
pub struct Look {
    pub camera: Camera,
    pub theme: Theme,
    /// Below 1, what the target held shows through.
    pub opacity: f32,
}

pub struct Stage {
    pub simulation: Simulation,
    pub renderer: Renderer<Gatherer>,
    /// With one, the resolution gives way when frames come late.
    pub governor: Option<Governor>,
    pub marks: Marks,
    /// Of a recent frame, if [`Self::measure_activity`] is called in each.
    pub activity: Option<Activity>,
    reading: Option<PendingActivity>,
    /// The camera of the last frame, and for how long that frame has been held.
    last_camera: Option<Camera>,
    held_seconds: f64,
}

impl Stage {
    pub fn new(simulation: Simulation, detail: Detail) -> Self {
        let gpu = simulation.gpu();
        Self {
            renderer: Renderer::new(gpu, detail),
            governor: None,
            marks: Marks::default(),
            activity: None,
            reading: None,
            simulation,
            last_camera: None,
            held_seconds: 0.0,
        }
    }

    pub fn recover(&mut self, gpu: &Gpu) {
        self.simulation.recover(gpu);
        (self.renderer, self.reading) = (Renderer::new(gpu, self.renderer.detail), None);
    }

    /// Whether [`Self::draw`] can show the world, having all its pipelines.
    pub fn can_draw(&self, look: Look, format: wgpu::TextureFormat) -> bool {
        let shot = self.shot(look, 0.0);
        self.simulation
            .engine()
            .is_some_and(|engine| self.renderer.is_compiled(engine, &shot, format))
    }

    /// Draws a frame that comes `seconds` after the last, and says whether it is a new one. If the
    /// world cannot be shown yet, it is the last one again. With none, it is black, or what the
    /// target held if that was to show through.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        look: Look,
        seconds: f64,
    ) -> Result<bool> {
        self.held_seconds =
            if self.simulation.has_arrived() { 0.0 } else { self.held_seconds + seconds };
        let is_held = !self.simulation.has_arrived()
            && self.held_seconds < HOLD_SECONDS
            && self.last_camera == Some(look.camera);
        if is_held || !self.can_draw(look, target.texture().format()) {
            if look.opacity == 1.0 || self.renderer.can_repeat_in(target.texture().format()) {
                self.renderer.repeat(encoder, target);
            }
            return Ok(false);
        }
        self.last_camera = Some(look.camera);
        let shot = self.shot(look, seconds);
        if let Some(governor) = self.governor.as_mut().filter(|_| shot.speed > 0.0) {
            governor.count(seconds);
        }
        self.draw_shot(encoder, target, &shot).map(|()| true)
    }

    /// Takes in the activity that has arrived, and asks for that of the last frame.
    pub fn measure_activity(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        if let Some(reading) = self.reading.take_if(|reading| reading.has_arrived()) {
            self.activity = Some(reading.redeem()?);
        }
        if self.reading.is_none() {
            self.reading = self.renderer.start_reading_activity(encoder)?;
        }
        Ok(())
    }

    /// Draws the world as it is, waiting for pipelines if need be.
    pub fn draw_shot(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        shot: &Shot,
    ) -> Result<()> {
        let engine = self.simulation.engine_to_draw();
        engine.map_or(Ok(()), |engine| self.renderer.record(encoder, engine, shot, target))
    }

    /// The same, but for the painting.
    pub fn observe(&mut self, encoder: &mut wgpu::CommandEncoder, shot: &Shot) -> Result<()> {
        let engine = self.simulation.engine_to_draw();
        engine.map_or(Ok(()), |engine| self.renderer.observe(encoder, engine, shot).map(drop))
    }

    /// Lets the renderer see the world go by before there is a picture, once that needs no waiting.
    pub fn watch(&mut self, encoder: &mut wgpu::CommandEncoder, shot: &Shot) -> Result<()> {
        let engine = self.simulation.engine_to_draw();
        engine.map_or(Ok(()), |engine| self.renderer.watch(encoder, engine, shot))
    }

    pub fn shot(&self, Look { camera, theme, opacity }: Look, seconds: f64) -> Shot {
        let hexagonal = self.simulation.laws().rule.is_hexagonal();
        let speed = self.simulation.pacer.rate().min(1e9) as f32;
        let governor = self.governor.as_ref().filter(|_| speed > 0.0);
        Shot {
            resolution: governor.map_or(1.0, Governor::resolution),
            camera: Camera { hexagonal, ..camera },
            theme,
            marks: self.marks,
            seconds: seconds as f32,
            speed,
            opacity,
            viewport: None,
        }
    }
}
