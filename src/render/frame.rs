//! The numbers that the drawing passes get each frame.

use super::{Position, Shot, map::Map, theme::Palette};
use crate::{
    engine::gpu::{GpuEngine, Revision},
    life::{Family, Grid},
};

/// The speeds, in generations a second, between which blinkers go from blinking to steady.
const BLINKING: f32 = 6.0;
const STEADY: f32 = 12.0;

/// `Frame` in `shaders/frame.wgsl`, which explains the fields.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Frame {
    pub palette: Palette,
    pub rule: [u32; 16],
    pub walls: [f32; 4],
    pub size: [u32; 2],
    pub old_size: [u32; 2],
    pub old_offset: [f32; 2],
    pub corner: [f32; 2],
    pub across: [f32; 2],
    pub down: [f32; 2],
    pub old_scale: f32,
    pub block_cells: f32,
    pub generations: f32,
    pub parity: u32,
    pub seconds: f32,
    pub moving_seconds: f32,
    pub blending: f32,
    pub inverted: u32,
    pub states: u32,
    pub two_players: u32,
    pub opacity: f32,
    /// WGSL rounds the struct up to 16 bytes.
    pub unused: f32,
}

/// What the frame before showed.
#[derive(Clone, Copy, PartialEq)]
pub struct Past {
    pub map: Map,
    pub generation: u64,
    pub revision: Revision,
}

impl Frame {
    pub fn new(engine: &GpuEngine, shot: &Shot, map: Map, past: Option<Past>) -> Self {
        let (rule, camera) = (engine.rule(), shot.camera);
        let generations =
            past.map_or(0, |past| engine.generation().saturating_sub(past.generation));
        let parity = (engine.generation() % 2) as u32;
        let step = |pixels| camera.cells_for(pixels).map(|cells| (cells / map.block_side()) as f32);
        let walls = match engine.grid() {
            Grid::Dead(size) => [size.centred().first(), size.centred().last().moved(1, 1)]
                .map(|cell| map.locate(Position::of(cell))),
            _ => [[f32::MIN; 2], [f32::MAX; 2]],
        };
        Self {
            palette: shot.theme.palette(),
            rule: std::array::from_fn(|word| {
                (0..32).map(|bit| u32::from(rule.lives(32 * word as u16 + bit)) << bit).sum()
            }),
            walls: bytemuck::cast(walls),
            size: map.size,
            old_size: past.map_or([0; 2], |past| past.map.size),
            old_offset: past
                .map_or([0.0; 2], |past| past.map.locate(Position::of(map.area().first()))),
            corner: map.locate(camera.position_at([0.0; 2])),
            across: step([1.0, 0.0]),
            down: step([0.0, 1.0]),
            old_scale: past.map_or(0.0, |past| (map.block_side() / past.map.block_side()) as f32),
            block_cells: map.block_side().powi(2) as f32,
            generations: generations as f32,
            parity,
            seconds: shot.seconds,
            // While paused, each single step ages the trails as a frame or two would.
            moving_seconds: if shot.speed > 0.0 {
                shot.seconds
            } else {
                0.05 * generations.min(1) as f32
            },
            blending: ((shot.speed - BLINKING) / (STEADY - BLINKING)).clamp(0.0, 1.0),
            inverted: u32::from(rule.strobes()) & parity,
            states: rule.states().into(),
            two_players: (rule.family == Family::Immigration).into(),

            opacity: shot.opacity,
            unused: 0.0,
        }
    }
}
