//! What the picture costs, apart from the stepping.

use std::fmt;

use lifesoup_base::Result;
use lifesoup_engine::{
    Engine,
    gpu::{GpuEngine, Options, Variants},
};
use lifesoup_gpu::Gpu;
use lifesoup_life::{Grid, Rule, Setup, Size, Soup};
use lifesoup_map::Detail;
use lifesoup_render::{Camera, DrawParams, Picture, Renderer, Theme};
use serde::Serialize;

pub const SCREENS: [Size; 2] =
    [Size { width: 1920, height: 1080 }, Size { width: 3840, height: 2160 }];

/// Along each side of a pixel, when the grid is seen whole.
const CELLS_A_PIXEL: u32 = 4;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum View {
    /// A pixel a cell.
    Close,
    Whole,
}

#[derive(Serialize)]
pub struct FrameRow {
    resolution: Size,
    view: View,
    cells_in_view: u64,
    /// The median.
    seconds: f64,
}

impl FrameRow {
    pub const HEADING: &str = "    frame  view      cells      ms  a second";

    /// Both views of a young world with weather, in which nearly every tile must be counted.
    pub fn measure(gpu: &Gpu, variants: Option<Variants>, screen: Size) -> Result<[Self; 2]> {
        let size = Size::new(CELLS_A_PIXEL * screen.width, CELLS_A_PIXEL * screen.height)?;
        let setup = Setup::with_weather(Rule::LIFE, Grid::Wrap(size), Soup::plain(size, 1, 0.5));
        let mut engine = GpuEngine::new(gpu, &setup, Options::suiting(gpu, variants, &setup))?;
        let picture = Picture::new(gpu, screen)?;
        let mut row = |view, zoom, cells_in_view| -> Result<Self> {
            let camera = Camera { zoom, ..Camera::new(screen, &setup.rule) };
            let params = DrawParams {
                seconds: 1.0 / 60.0,
                speed: 600.0,
                ..DrawParams::new(camera, Theme::default())
            };
            let mut renderer = Renderer::<lifesoup_engine::gpu::Gatherer>::new(gpu, Detail::Quick);
            let mut frame = || {
                engine.step(engine.depth().into())?;
                gpu.time_alone(|encoder| {
                    gpu.time(encoder, |slice| {
                        renderer
                            .record(slice.encoder, &mut engine, &params, &picture.view)
                            .map(|()| true)
                    })
                })
            };
            // These two make textures and pipelines.
            frame()?;
            gpu.wait_for_compilers();
            frame()?;
            let seconds = lifesoup_engine::bench::median_seconds(frame)?;
            Ok(Self { resolution: screen, view, cells_in_view, seconds })
        };
        let whole = 1.0 / f64::from(CELLS_A_PIXEL);
        Ok([row(View::Close, 1.0, screen.cells())?, row(View::Whole, whole, size.cells())?])
    }
}

impl fmt::Display for FrameRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let view = match self.view {
            View::Close => "close",
            View::Whole => "whole",
        };
        let (screen, cells) =
            (self.resolution.to_string(), lifesoup_life::metric(self.cells_in_view as f64));
        let (milliseconds, rate) = (1000.0 * self.seconds, 1.0 / self.seconds);
        write!(f, "{screen:>9}  {view}  {cells:>8}  {milliseconds:>6.1}  {rate:>8.0}")
    }
}
