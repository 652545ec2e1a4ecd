//! The camera of the depth view. It tilts out of the flat view, and circles the same place.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use lifesoup_life::Rect;
use lifesoup_map::Map;

use super::{Camera, Pixel, Position, map::locate};

/// How many generations the stack holds: the bits of a texel.
pub const LAYERS: u32 = 128;

const TILTING_SECONDS: f64 = 3.0;
const CIRCLING_SECONDS: f64 = 70.0;

/// Half the angle between the top and the bottom of the screen.
const HALF_VIEW: f64 = 0.3;

/// Above the horizon. From lower down, some rays would never reach the bottom of the stack.
const LOWEST: f64 = HALF_VIEW + 0.06;
const USUAL_ELEVATION: f64 = 0.5;

/// The height of a layer in cells. With more rows in view than this, it grows with them.
const THICKNESS: f64 = 0.6;
const ROWS_AT_THICKNESS: f64 = 150.0;

/// With more rows in view than this, a column is a block of cells.
const MOST_ROWS: f64 = 380.0;

/// Texels beyond the cylinder, for the shading to reach into.
const MARGIN: f64 = 12.0;

/// Where the camera is, in degrees: round the stack, and above the horizon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Angles {
    pub heading: f64,
    pub elevation: f64,
}

impl std::fmt::Display for Angles {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.2},{:.2}", self.heading, self.elevation)
    }
}

impl std::str::FromStr for Angles {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let degrees = |text: &str| text.parse().ok().filter(|it: &f64| it.abs() <= 360.0);
        let angles = text.split_once(',').and_then(|(round, up)| {
            Some(Self { heading: degrees(round)?, elevation: degrees(up)? })
        });
        angles.ok_or("give the degrees round the stack and above the horizon, such as 30,45")
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    /// Whether it is in the depth view, or on its way there.
    pub is_on: bool,
    /// From 0 for the flat view to 1.
    progress: f64,
    /// In radians.
    heading: f64,
    elevation: f64,
}

impl Orbit {
    pub const FLAT: Self =
        Self { is_on: false, progress: 0.0, heading: 0.0, elevation: USUAL_ELEVATION };

    /// Flat, or in the depth view from the first frame.
    pub fn starting(is_on: bool) -> Self {
        if is_on { Self { is_on, progress: 1.0, heading: 0.5, ..Self::FLAT } } else { Self::FLAT }
    }

    /// In the depth view from the first frame.
    pub fn at(Angles { heading, elevation }: Angles) -> Self {
        let elevation = elevation.to_radians().clamp(LOWEST, FRAC_PI_2);
        Self { heading: heading.to_radians(), elevation, ..Self::starting(true) }
    }

    /// None unless it is on.
    pub fn angles(&self) -> Option<Angles> {
        let (heading, elevation) = (self.heading.to_degrees() % 360.0, self.elevation.to_degrees());
        self.is_on.then_some(Angles { heading, elevation })
    }

    pub fn is_flat(&self) -> bool {
        self.progress == 0.0
    }

    pub fn is_tilting(&self) -> bool {
        self.progress != f64::from(self.is_on)
    }

    /// It circles only while the world `is_running`.
    pub fn advance(&mut self, seconds: f64, is_running: bool) {
        let way = if self.is_on { 1.0 } else { -1.0 };
        self.progress = (self.progress + way * seconds / TILTING_SECONDS).clamp(0.0, 1.0);
        if self.is_flat() {
            self.heading = 0.0;
        } else if is_running && self.is_on {
            self.turn(TAU * seconds / CIRCLING_SECONDS);
        }
    }

    /// By a drag of this share of the screen's height.
    pub fn drag(&mut self, Pixel { x: across, y: down }: Pixel) {
        self.turn(3.0 * across);
        self.elevation = (self.elevation + 2.0 * down).clamp(LOWEST, FRAC_PI_2);
    }

    /// In radians.
    pub fn turn(&mut self, angle: f64) {
        self.heading += angle;
        // So it turns back the short way. While it tilts, that would be a jump.
        if self.progress == 1.0 {
            self.heading = (self.heading + PI).rem_euclid(TAU) - PI;
        }
    }

    /// A step on the screen, as the flat camera must take it.
    pub fn on_the_plane(&self, step: Pixel) -> Pixel {
        Pixel::from_angle(-self.heading * self.tilt()).rotate(step)
    }

    fn tilt(&self) -> f64 {
        lifesoup_base::easing::smoothstep(self.progress)
    }

    /// The depth view fades in over the flat one, while the two still look alike.
    pub(super) fn opacity(&self) -> f32 {
        (self.progress / 0.15).min(1.0) as f32
    }
}

/// `Eye` in `shaders/picture/depth.wgsl`, which explains the fields.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Eye {
    pub position: [f32; 3],
    pub thickness: f32,
    pub forward: [f32; 3],
    pub reach: f32,
    pub right: [f32; 3],
    pub pixel: f32,
    pub down: [f32; 3],
    pub top: f32,
    pub centre: [f32; 2],
    pub radius: f32,
    pub rows: u32,
}

/// The part of the world that is stacked, for one flat camera. Lengths are in cells.
pub struct Cylinder {
    camera: Camera,
    centre: Position,
    flat_rows: f64,
    height: f64,
    /// The rows that the screen would hold in the depth view. It backs away, to show the stack.
    rows: f64,
    radius: f64,
}

impl Cylinder {
    pub fn new(camera: Camera) -> Self {
        let [width, height] = [camera.screen.width, camera.screen.height].map(f64::from);
        let flat_rows = height / camera.zoom;
        let stack_height = f64::from(LAYERS) * THICKNESS * (flat_rows / ROWS_AT_THICKNESS).max(1.0);
        let rows = flat_rows.hypot(1.1 * stack_height);
        Self {
            camera,
            centre: camera.position_at(Pixel::new(width, height) / 2.0),
            flat_rows,
            height: stack_height,
            rows,
            radius: 0.55 * rows * (width / height).clamp(1.2, 2.4),
        }
    }

    pub fn map(&self) -> Map {
        let level = (self.flat_rows / MOST_ROWS).log2().ceil().max(0.0);
        let reach = self.radius + MARGIN * level.exp2();
        let [first, last] = [-reach, reach].map(|way| self.centre.moved([way; 2]).cell());
        Map::covering(Rect::spanning(first, last), level as u32)
    }

    /// For a picture with this many rows of pixels. The top layer has `grown` by a share of its height.
    pub fn eye(&self, orbit: &Orbit, pixel_rows: u32, grown: f32) -> Eye {
        let (map, tilt) = (self.map(), orbit.tilt());
        let towards = |flat: f64, tilted: f64| flat + tilt * (tilted - flat);
        let thickness = self.height / f64::from(LAYERS) / map.block_side();
        let (sin, cos) = towards(FRAC_PI_2, orbit.elevation).sin_cos();
        // From the flat view's axes, with z downwards, to those of the shader.
        let on_map = |[x, y, z]: [f64; 3]| {
            let cells =
                Camera { zoom: 1.0, ..self.camera }.cells_for(orbit.on_the_plane(Pixel::new(x, y)));
            cells.extend(z / thickness).as_vec3().to_array()
        };
        let (spread, screen) = (HALF_VIEW.tan(), self.camera.screen);
        let forward = on_map([0.0, -cos, sin]);
        let distance =
            (towards(self.flat_rows, self.rows) / map.block_side() / 2.0 / spread) as f32;
        let (centre, top) = (locate(map, self.centre), 1.0 - grown);
        let target = [centre[0], centre[1], top + (0.33 * tilt) as f32 * LAYERS as f32];
        Eye {
            position: [0, 1, 2].map(|i| target[i] - distance * forward[i]),
            thickness: thickness as f32,
            forward,
            reach: (2.0 * tilt).min(1.0) as f32,
            right: on_map([spread * f64::from(screen.width) / f64::from(screen.height), 0.0, 0.0]),
            pixel: 2.0 * spread as f32 / pixel_rows as f32,
            down: on_map([0.0, spread * sin, spread * cos]),
            top,
            centre,
            radius: (self.radius / map.block_side()) as f32,
            rows: map.size[1],
        }
    }
}
