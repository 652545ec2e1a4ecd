//! The shape of the step kernel: defaults for each class of adapter, and remembered winners.

use std::{collections::BTreeMap, fmt, io::Write, path::PathBuf};

use serde::{Deserialize, Serialize};

use super::{adapter::Class, layout::Layout};
use crate::life::{Grid, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tuning {
    /// Generations a pass. Deeper passes move less memory, but need eight registers a generation
    /// and spend more of each texel and strip on the halo.
    pub depth: u32,
    /// Rows that go through the stages together. More recompute fewer row sums, but take
    /// registers and make the code longer.
    pub rows: u32,
    /// Taller tiles waste less on the halo; shorter ones fall asleep sooner.
    pub tile_height: u32,
    pub workgroup: u32,
    /// Tiles are cut into strips until there are this many, which keeps the adapter busy at the
    /// price of a halo for each.
    pub invocations: u32,
}

impl Tuning {
    pub const DEPTHS: [u32; 6] = [1, 2, 4, 8, 12, 16];
    pub const ROWS: [u32; 3] = [2, 4, 8];
    pub const TILE_HEIGHTS: [u32; 3] = [128, 256, 512];
    pub const WORKGROUPS: [u32; 5] = [8, 32, 64, 128, 256];
    pub const INVOCATIONS: [u32; 5] = [16, 2048, 8192, 32768, 131072];

    pub fn default_for(class: Class) -> Self {
        let hardware =
            Self { depth: 8, rows: 4, tile_height: 256, workgroup: 64, invocations: 32768 };
        match class {
            Class::Discrete => hardware,
            Class::Integrated => Self { invocations: 8192, ..hardware },
            Class::Software => Self { depth: 16, workgroup: 8, invocations: 16, ..hardware },
        }
    }

    /// The remembered winner for this adapter and driver, else the default.
    pub fn for_adapter(info: &wgpu::AdapterInfo) -> Self {
        let remembered = read_cache().remove(&cache_key(info)).filter(Self::is_valid);
        remembered.unwrap_or_else(|| Self::default_for(Class::of(info)))
    }

    /// Saves this as the winner for the adapter, and says where.
    pub fn remember(self, info: &wgpu::AdapterInfo) -> std::io::Result<PathBuf> {
        let folder =
            cache_folder().ok_or_else(|| std::io::Error::other("there is no cache folder"))?;
        let mut cache = read_cache();
        cache.insert(cache_key(info), self);
        std::fs::create_dir_all(&folder)?;
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        file.write_all(&serde_json::to_vec_pretty(&cache)?)?;
        file.persist(folder.join(CACHE_FILE))?;
        Ok(folder.join(CACHE_FILE))
    }

    /// This tuning, which is for Life, cut down to what another rule or grid can afford.
    pub fn adapted(self, rule: &Rule, grid: Grid) -> Self {
        let weight = rule.planes().max(if rule.is_totalistic() { 1 } else { 2 });
        let depth =
            if weight == 1 { self.depth } else { 1 << (self.depth / weight).max(1).ilog2() };
        let rows = if weight > 2 || !rule.is_totalistic() { 2 } else { self.rows };
        // Patterns on the plane are mostly empty space, which small tiles leave out.
        let tile_height = if grid == Grid::Infinite { 128 } else { self.tile_height };
        Self { depth, rows, tile_height, ..self }
    }

    pub fn layout(self, rule: &Rule) -> Layout {
        Layout {
            halo: self.depth.next_multiple_of(4),
            tile_height: self.tile_height,
            planes: rule.planes(),
        }
    }

    fn is_valid(&self) -> bool {
        Self::DEPTHS.contains(&self.depth)
            && Self::ROWS.contains(&self.rows)
            && Self::TILE_HEIGHTS.contains(&self.tile_height)
            && Self::WORKGROUPS.contains(&self.workgroup)
            && Self::INVOCATIONS.contains(&self.invocations)
    }
}

impl fmt::Display for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { depth, rows, tile_height, workgroup, invocations } = self;
        write!(
            f,
            "depth {depth}, {rows} rows at a time, tiles {tile_height} tall, workgroups of {workgroup}, {invocations} invocations"
        )
    }
}

const CACHE_FILE: &str = "tuning.json";

fn cache_folder() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("lifesoup"))
}

/// A new driver or a new kernel may have a new winner, so both are in the key.
fn cache_key(info: &wgpu::AdapterInfo) -> String {
    let kernel = super::source::shader_file!("step")
        .bytes()
        .fold(0u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    format!(
        "{} | {} | {} {} | kernel {kernel:08x}",
        info.name, info.backend, info.driver, info.driver_info
    )
}

fn read_cache() -> BTreeMap<String, Tuning> {
    let text = cache_folder().and_then(|folder| std::fs::read(folder.join(CACHE_FILE)).ok());
    text.and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default()
}
