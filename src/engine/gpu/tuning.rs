//! The shape of the step kernel, and the defaults for each maker's GPUs.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use super::{
    circuit::{self, Gates},
    layout::{Layout, Texel},
};
use crate::{
    gpu::{Gpu, Vendor, shader_file},
    life::{Grid, Rule, Setup},
};

/// The block of cells that a workgroup holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// In a row. Wider rows spend less on the halo, and take more registers.
    pub words: u32,
    /// In a lane. More rows trade fewer sums, and take more registers; fewer make a pass quicker.
    pub rows: u32,
    pub lanes: u32,
    /// The most generations in a pass. A deeper halo moves less memory and needs fewer dispatches,
    /// but more of the block is computed twice.
    pub halo: u32,
}

impl Shape {
    const fn new(words: u32, rows: u32, lanes: u32, halo: u32) -> Self {
        Self { words, rows, lanes, halo }
    }

    /// Every shape that is worth a try on some GPU.
    pub fn all() -> impl Iterator<Item = Self> {
        let lanes = [(16, 16), (8, 32), (8, 64), (4, 32), (4, 64), (2, 128)];
        let with_words = move |words| {
            lanes.into_iter().flat_map(move |(rows, lanes)| {
                [8, 16, 32].map(|halo| Self::new(words, rows, lanes, halo))
            })
        };
        // The first and the last tile of a grid are about half full, and must hold a halo.
        let has_room = |shape: &Self| 4 * shape.halo + 16 < (32 * shape.words).min(shape.height());
        [8, 4].into_iter().flat_map(with_words).filter(has_room)
    }

    /// Whether the GPU's workgroups can hold it.
    pub fn fits(self, limits: &wgpu::Limits) -> bool {
        // Under Hensel's letters, it has a lane for every two rows and half the signals.
        let most_lanes = Self { lanes: self.lanes.max(self.height() / 4), ..self };
        let memory = most_lanes.border_bytes(&Rule::LIFE) + size_of::<Texel>() as u32;
        memory <= limits.max_compute_workgroup_storage_size
            && self.height() / 2 <= limits.max_compute_invocations_per_workgroup
    }

    fn height(self) -> u32 {
        self.rows * self.lanes
    }

    /// The size of `borders` in `shaders/step.wgsl`.
    fn border_bytes(self, rule: &Rule) -> u32 {
        2 * circuit::signals(rule) * self.words * self.lanes * 4
    }

    /// This shape, which is for Life, cut down until a rule with more planes takes no more
    /// registers, as far as that goes.
    fn for_rule(self, rule: &Rule) -> Self {
        let words_in_a_lane = |shape: &Self| shape.words * shape.rows * rule.planes();
        // Every GPU has 16 KiB of workgroup memory.
        let is_affordable = |shape: &Self| {
            words_in_a_lane(shape) <= self.words * self.rows && shape.border_bytes(rule) < 16 << 10
        };
        const SMALLER: [Shape; 2] = [Shape::new(8, 4, 64, 8), Shape::new(4, 4, 64, 8)];
        match rule.planes() {
            1 => self,
            _ => SMALLER.into_iter().find(is_affordable).unwrap_or(Self::new(4, 2, 64, 8)),
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { words, rows, lanes, halo } = self;
        write!(f, "{lanes} lanes of {rows} rows of {words} words, a halo of {halo}")
    }
}

/// The sizes of grid that want different shapes. On a small one, a pass takes as long as one
/// workgroup and a dispatch do, however much of the GPU is idle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Small,
    Medium,
    Large,
}

impl Scale {
    pub const ALL: [Self; 3] = [Self::Small, Self::Medium, Self::Large];

    pub fn of(setup: &Setup) -> Self {
        match setup.cells() {
            // The plane may grow to any size.
            ..=0x40_0000 if setup.grid != Grid::Infinite => Self::Small,
            ..=0x400_0000 => Self::Medium,
            _ => Self::Large,
        }
    }
}

/// A shape for each [`Scale`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shapes([Shape; 3]);

impl Shapes {
    pub fn default_for(vendor: Vendor) -> Self {
        const FOR_SMALL_GRIDS: [Shape; 2] = [Shape::new(8, 2, 128, 32), Shape::new(8, 4, 64, 16)];
        let [small, medium] = FOR_SMALL_GRIDS;
        Self(match vendor {
            Vendor::Nvidia => [small, medium, Shape::new(8, 8, 32, 8)],
            // Eight rows would spill on RDNA 3.
            Vendor::Amd => [small, medium, Shape::new(8, 4, 64, 8)],
            Vendor::Intel | Vendor::Apple => {
                [Shape::new(4, 4, 64, 16), Shape::new(4, 4, 64, 8), Shape::new(4, 4, 64, 8)]
            }
            // A barrier costs lavapipe more than a generation of eight rows does.
            Vendor::Software => {
                [Shape::new(4, 8, 32, 8), Shape::new(8, 16, 16, 16), Shape::new(8, 16, 16, 8)]
            }
        })
    }

    #[cfg(test)]
    pub fn all_of(shape: Shape) -> Self {
        Self([shape; 3])
    }

    pub fn of(&self, scale: Scale) -> Shape {
        self.0[scale as usize]
    }

    pub fn set(&mut self, scale: Scale, shape: Shape) {
        self.0[scale as usize] = shape;
    }

    fn are_known(&self) -> bool {
        self.0.iter().all(|&shape| Shape::all().any(|known| known == shape))
    }
}

/// The shapes that tuning has found fastest, by adapter. Entries for other kernels may have any form.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Winners(BTreeMap<String, serde_json::Value>);

impl Winners {
    pub fn on(&self, gpu: &Gpu) -> Option<Shapes> {
        Shapes::deserialize(self.0.get(&Self::key(&gpu.info))?).ok().filter(Shapes::are_known)
    }

    pub fn set(&mut self, gpu: &Gpu, shapes: Shapes) {
        self.0.insert(Self::key(&gpu.info), serde_json::json!(shapes));
    }

    /// A new driver or a new kernel may have new winners, so both are in the key.
    fn key(info: &wgpu::AdapterInfo) -> String {
        let kernel = shader_file!("step")
            .bytes()
            .fold(0u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        let wgpu::AdapterInfo { name, backend, driver, driver_info, .. } = info;
        format!("{name} | {backend} | {driver} {driver_info} | kernel {kernel:08x}")
    }
}

/// All about the engine that follows the hardware. None of it changes a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tuning {
    pub shape: Shape,
    pub gates: Gates,
    /// Up to about so many tiles, a pass takes the same time however many of them sleep.
    pub many_tiles: u32,
}

impl Tuning {
    pub fn default_for(vendor: Vendor, scale: Scale) -> Self {
        Self {
            shape: Shapes::default_for(vendor).of(scale),
            gates: if vendor == Vendor::Nvidia { Gates::ThreeInput } else { Gates::TwoInput },
            many_tiles: match vendor {
                Vendor::Nvidia | Vendor::Amd => 2048,
                Vendor::Intel | Vendor::Apple => 512,
                Vendor::Software => 8,
            },
        }
    }

    /// With the GPU's default shapes, unless others are given.
    pub fn new(gpu: &Gpu, shapes: Option<Shapes>, scale: Scale) -> Self {
        let vendor = Vendor::of(&gpu.info);
        let defaults = Shapes::default_for(vendor);
        let wanted = shapes.unwrap_or(defaults).of(scale);
        let shape = if wanted.fits(&gpu.limits) { wanted } else { defaults.of(Scale::Large) };
        Self { shape, ..Self::default_for(vendor, scale) }
    }

    pub fn shape_for(self, rule: &Rule) -> Shape {
        self.shape.for_rule(rule)
    }

    pub(super) fn layout(self, rule: &Rule) -> Layout {
        let shape = self.shape_for(rule);
        let Shape { words, rows, halo, .. } = shape;
        Layout {
            words,
            halo,
            tile_height: shape.height() - 2 * halo,
            stack: rows.min(halo),
            planes: rule.planes(),
        }
    }
}
