//! A small soup that fills the screen while there is nothing else to show. The CPU steps it, so it
//! waits for no kernel and takes next to nothing from a GPU that is being timed.

use lifesoup_base::Result;
use lifesoup_engine::{Engine, ReferenceEngine};
use lifesoup_gpu::Gpu;
use lifesoup_life::{Grid, Pattern, Rule, Setup, Size, Soup};
use lifesoup_mode::Frame;
use lifesoup_render::{Camera, DrawParams, Pane, Theme};

const SIZE: Size = Size::square(192);
const SPEED: f64 = 14.0;

pub struct Backdrop {
    engine: ReferenceEngine,
    cells: Pattern,
    pane: Pane,
    /// The share of a generation that is due.
    due: f64,
}

impl Backdrop {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let soup = Soup::plain(SIZE, Soup::draw_seed(), 0.3);
        let engine = ReferenceEngine::new(&Setup::new(Rule::LIFE, Grid::Wrap(SIZE), soup))?;
        Ok(Self { engine, cells: Pattern::default(), pane: Pane::new(gpu, Rule::LIFE), due: 1.0 })
    }

    pub fn draw(&mut self, frame: &mut Frame) -> Result<()> {
        self.due += SPEED * frame.seconds;
        if self.due >= 1.0 {
            self.due %= 1.0;
            self.engine.step(1)?;
            self.cells = self.engine.read(SIZE.centred())?;
        }
        let zoom = frame.size.width.max(frame.size.height).div_ceil(SIZE.width).into();
        let camera = Camera { zoom, ..Camera::new(frame.size, &Rule::LIFE) };
        let params = DrawParams {
            speed: SPEED as f32,
            has_grid: false,
            ..frame.params(camera, Theme::Trails.into())
        };
        self.pane.record(
            frame.encoder,
            &self.cells,
            self.engine.generation(),
            &params,
            frame.target,
        )
    }
}
