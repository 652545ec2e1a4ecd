//! Draws a simulation. Every mode, every recording and the library draw through this.

use lifesoup_base::{Pending, Result};
use lifesoup_engine::gpu::Gatherer;
use lifesoup_gpu::Gpu;
use lifesoup_map::Detail;
use lifesoup_render::{Activity, Camera, DrawParams, Governor, Renderer};
use lifesoup_simulation::Simulation;

/// On the way to another generation, the picture stands still for this long before it shows those
/// in between.
const HOLD_SECONDS: f32 = 0.5;

/// It takes the speed, resolution and lattice from the simulation and the governor.
pub struct WorldRenderer {
    pub renderer: Renderer<Gatherer>,
    /// With one, the resolution gives way when frames come late.
    pub governor: Option<Governor>,
    /// Of a recent frame, if [`Self::measure_activity`] is called in each.
    pub activity: Option<Activity>,
    reading: Option<Pending<Activity>>,
    /// The camera of the last frame, and for how long that frame has been held.
    last_camera: Option<Camera>,
    held_seconds: f32,
}

impl WorldRenderer {
    pub fn new(gpu: &Gpu, detail: Detail, governor: Option<Governor>) -> Self {
        let renderer = Renderer::new(gpu, detail);
        Self {
            renderer,
            governor,
            activity: None,
            reading: None,
            last_camera: None,
            held_seconds: 0.0,
        }
    }

    pub fn recover(&mut self, gpu: &Gpu) {
        *self = Self::new(gpu, self.renderer.detail, self.governor.take());
    }

    /// Whether [`Self::draw`] can show the world, having all its pipelines.
    pub fn can_draw(
        &self,
        simulation: &Simulation,
        params: DrawParams,
        format: wgpu::TextureFormat,
    ) -> bool {
        let params = self.complete(simulation, params);
        simulation.engine().is_some_and(|engine| self.renderer.is_compiled(engine, &params, format))
    }

    /// Says whether the frame is a new one. If the world cannot be shown yet, it is the last one
    /// again. With none, it is black, or what the target held if that was to show through.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &mut Simulation,
        params: DrawParams,
        target: &wgpu::TextureView,
    ) -> Result<bool> {
        let (has_arrived, format) = (simulation.has_arrived(), target.texture().format());
        self.held_seconds = if has_arrived { 0.0 } else { self.held_seconds + params.seconds };
        let is_held = !has_arrived
            && self.held_seconds < HOLD_SECONDS
            && self.last_camera == Some(params.camera);
        let is_drawn = !is_held && self.can_draw(simulation, params, format);
        let complete = self.complete(simulation, params);
        let Some(engine) = simulation.engine_to_draw().filter(|_| is_drawn) else {
            if params.opacity == 1.0 || self.renderer.can_repeat_in(format) {
                self.renderer.repeat(encoder, target);
            }
            return Ok(false);
        };
        self.last_camera = Some(params.camera);
        if let Some(governor) = self.governor.as_mut().filter(|_| complete.speed > 0.0) {
            governor.count(params.seconds.into());
        }
        self.renderer.record(encoder, engine, &complete, target).map(|()| true)
    }

    /// Takes in the activity that has arrived, and asks for that of the last frame.
    pub fn measure_activity(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        self.activity = Pending::take_arrived(&mut self.reading)?.or(self.activity.take());
        if self.reading.is_none() {
            self.reading = self.renderer.start_reading_activity(encoder)?;
        }
        Ok(())
    }

    /// As [`Self::draw`] would take them.
    pub fn complete(&self, simulation: &Simulation, params: DrawParams) -> DrawParams {
        let camera = Camera { hexagonal: simulation.laws().rule.is_hexagonal(), ..params.camera };
        let speed = simulation.pacer.rate().min(1e9) as f32;
        let governor = self.governor.as_ref().filter(|_| speed > 0.0);
        DrawParams {
            camera,
            speed,
            resolution: governor.map_or(1.0, Governor::resolution),
            ..params
        }
    }
}
