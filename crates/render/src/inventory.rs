//! Every pipeline that some rule, theme and view need.

use lifesoup_gpu::Compilation;
use lifesoup_life::{Rule, Size};
use lifesoup_map::Bin;

use super::{
    Camera, DrawParams, Palette, Picture, Theme, compositor, depth,
    frame::GRAINY_LEVEL,
    layer,
    passes::{Cells, Meter, Pass},
    style::Style,
};

/// One of each kind of [`Cells`], with and without fronts.
const RULES: [&str; 6] = ["Life", "Hex Life", "Star Wars", "Immigration", "Bosco", "Tides"];

/// A zoom for each brush, and the level of its map.
const VIEWS: [(f64, u32); 5] = [(8.0, 0), (2.0, 0), (0.5, 1), (0.1, GRAINY_LEVEL), (0.002, 9)];

pub(super) fn every_pass() -> Vec<Pass> {
    use Style::*;
    let mut passes = Vec::new();
    for rule in RULES.map(|name| name.parse::<Rule>().expect("a test lists them")) {
        for style in [Fire, Curtains, Molten, Blueprint, Bands, Ink, Fates] {
            for (zoom, level) in VIEWS {
                let camera = Camera { zoom, ..Camera::new(Size::square(64), &rule) };
                let params = DrawParams::new(camera, Palette { style, ..Theme::default().into() });
                passes.extend(
                    [false, true]
                        .into_iter()
                        .flat_map(|has_weather| layer::passes(&rule, has_weather, &params, level)),
                );
                passes.extend([depth::stacking(&rule, level), depth::tracing(&params)]);
                for params in [
                    params,
                    DrawParams { opacity: 0.5, ..params },
                    DrawParams { resolution: 0.99, ..params },
                ] {
                    for cells in [Cells::of(&rule, style), Cells::Stacked] {
                        passes.extend(compositor::passes(&params, cells, level, Picture::FORMAT));
                    }
                }
            }
        }
    }
    let mut seen = std::collections::HashSet::new();
    passes.retain(|&pass| seen.insert(pass));
    passes
}

pub fn every_pipeline() -> Vec<Compilation> {
    let meters = [Bin::Cell, Bin::Narrow, Bin::Wide].map(Meter).into_iter();
    let meters = meters.map(|it| -> Compilation { Box::new(move |gpu| gpu.try_compiling(&it)) });
    let passes = every_pass().into_iter();
    meters
        .chain(passes.map(|it| -> Compilation { Box::new(move |gpu| gpu.try_compiling(&it)) }))
        .collect()
}
