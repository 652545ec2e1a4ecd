//! Samples the map, for the exposure and for a camera to steer by.

use lifesoup_gpu::{Program, Shader, Slot, shader_file};
use lifesoup_life::Rect;
use lifesoup_map::Bin;

use super::{
    Position, frame,
    pass::{MEMORY, texture},
};

/// Activity is measured in this many zones across the map, and as many down.
pub const ZONES: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Meter(pub Bin);

impl Shader for Meter {
    type Pipeline = wgpu::ComputePipeline;
    const LABEL: &str = "meter";

    fn program(&self) -> Program {
        use Slot::{Read, Uniform, Write};
        const GROUP: &[Slot] = &[Uniform, Read, texture(MEMORY), Write, Write];
        let source = frame::source(self.0).number("ZONES", ZONES as u32);
        Program::new(source.code(shader_file!("picture/meter")), &[GROUP])
    }
}

/// Where things change in a part of the plane.
#[derive(Clone)]
pub struct Activity {
    pub area: Rect,
    /// For each zone in reading order, the share of its cells that change.
    pub zones: Vec<f32>,
}

impl Activity {
    pub fn mean(&self) -> f32 {
        self.zones.iter().sum::<f32>() / self.zones.len() as f32
    }

    /// The middle of each zone, and its activity.
    pub fn places(&self) -> impl Iterator<Item = (Position, f64)> {
        self.zones.iter().enumerate().map(|(zone, &activity)| {
            let along = |index: usize, side: i64| (index as f64 + 0.5) / ZONES as f64 * side as f64;
            let offset =
                [along(zone % ZONES, self.area.width), along(zone / ZONES, self.area.height)];
            (Position::of(self.area.first()).moved(offset), activity.into())
        })
    }
}
