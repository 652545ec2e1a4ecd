//! The dive: one zoom from the largest grid of the climb down to a single glider.

use egui::{Align2, vec2};
use lifesoup_base::Result;
use lifesoup_engine::gpu::TuningCache;
use lifesoup_gpu::{Gpu, Work};
use lifesoup_life::{Grid, Rule, Setup, Size, grouped};
use lifesoup_map::Detail;
use lifesoup_mode::Frame;
use lifesoup_player::WorldRenderer;
use lifesoup_render::{Camera, DrawParams, Palette, Theme};
use lifesoup_show::tour;
use lifesoup_simulation::{Options, Pacer, Simulation, Speed};

use super::{
    climb::soup_at,
    slide::{AMBER, FAINT, Slide, Type},
};

/// The soup has a glider in a clearing. It flies free for longer than this.
const GENERATIONS: f64 = 100.0;

/// The cells along the screen's shorter side at the bottom.
const LAST_SIDE: f64 = 11.0;

/// The share of its time after which the dive is at the bottom.
const DESCENT: f64 = 0.82;

/// From the last picture of the climb.
pub const FADE_SECONDS: f64 = 0.5;

pub struct Dive {
    pub side: u32,
    pub age: f64,
    pub length: f64,
    /// Its time stands still until there is a picture.
    pub is_loading: bool,
    /// What the world has reached. On a slow GPU it falls behind the dive's clock.
    pub generation: u64,
}

impl Dive {
    fn progress(&self) -> f64 {
        (self.age / self.length).min(1.0)
    }

    fn setup(&self) -> Setup {
        let soup = soup_at(self.side);
        Setup::new(Rule::LIFE, Grid::Wrap(soup.size), soup)
    }

    pub fn camera(&self, screen: Size) -> Camera {
        let first = f64::from(screen.width.max(screen.height)) / f64::from(self.side);
        let last = (f64::from(screen.width.min(screen.height)) / LAST_SIDE).min(Camera::CLOSEST);
        let descent = (self.progress() / DESCENT).min(1.0);
        let zoom = first * (last / first).powf(descent * descent * (3.0 - 2.0 * descent));
        let glider = tour::first_glider(&self.setup()).unwrap_or_default();
        let generation = (GENERATIONS * self.progress()).min(self.generation as f64 + 1.0);
        let centre = glider.moved([generation / 4.0; 2]);
        Camera { centre, zoom, ..Camera::new(screen, &Rule::LIFE) }
    }

    pub fn show(&self, slide: &Slide) {
        let line = match self.progress() / DESCENT {
            ..0.45 => "This is the largest world that this computer has run.",
            ..0.9 => "Every cell is computed, in every generation.",
            _ => "A glider: five cells that fly, by the same rule as all the rest.",
        };
        slide.banner("The dive", line);
        let cells = tour::scale::cells_in_view(&self.camera(slide.screen), self.setup().grid);
        let middle = slide.band(122.0).center();
        slide.text(
            middle - vec2(0.0, 16.0),
            Align2::CENTER_CENTER,
            Type(66.0, AMBER),
            &grouped(cells as u64),
        );
        slide.text(
            middle + vec2(0.0, 36.0),
            Align2::CENTER_CENTER,
            Type(26.0, FAINT),
            "cells on the screen",
        );
    }
}

pub struct DiveView {
    simulation: Simulation,
    renderer: WorldRenderer,
}

impl DiveView {
    pub fn new(gpu: &Gpu, dive: &Dive, tuning_cache: TuningCache) -> Self {
        let mut renderer = WorldRenderer::new(gpu, Detail::Quick, None);
        renderer.renderer.keeps_overview = false;
        let pacer = Pacer::new(Speed::Max, true);
        Self {
            simulation: Simulation::new(gpu, dive.setup(), pacer, Options::frugal(tuning_cache)),
            renderer,
        }
    }

    pub fn draw(&mut self, frame: &mut Frame, dive: &mut Dive) -> Result<()> {
        let due = GENERATIONS * dive.progress() - self.simulation.generation() as f64;
        let speed = GENERATIONS / dive.length;
        // The dive's own clock sets the generation, so that the camera can glide between two.
        self.simulation.pacer = Pacer::new(Speed::PerSecond(speed), false);
        self.simulation.record(
            frame.encoder,
            due.max(0.0) / speed,
            frame.budget.share_for(Work::World),
        )?;
        // The world is too young to have old ground. In that colour, the blocks of the zoom would show.
        let palette = Palette::from(Theme::Trails).without_old_ground();
        dive.generation = self.simulation.generation();
        let params =
            DrawParams { has_grid: false, ..frame.params(dive.camera(frame.size), palette) };
        // While it loads, what is on the screen stays.
        let params = DrawParams { opacity: (dive.age / FADE_SECONDS).min(1.0) as f32, ..params };
        let is_drawn =
            self.renderer.draw(frame.encoder, &mut self.simulation, params, frame.target)?;
        dive.is_loading = !is_drawn;
        self.simulation.take_failure()
    }
}

#[cfg(test)]
mod tests {
    use lifesoup_engine::{CpuEngine, Engine};

    use super::*;

    #[test]
    fn it_ends_on_one_glider_even_if_the_world_lags() {
        for (side, generation) in [(256, 100), (1024, 100), (4096, 100), (8192, 100), (8192, 40)] {
            let dive = Dive { side, age: 1.0, length: 1.0, is_loading: false, generation };
            let mut engine = CpuEngine::new(&dive.setup()).unwrap();
            engine.step(generation).unwrap();
            let view = dive.camera(Size { width: 1920, height: 1080 }).visible();
            assert_eq!(engine.read(view).unwrap().population(), 5, "{side}");
        }
    }
}
