//! The shapes that `bench --tune` found, in the user's cache folder.

use std::{io::Write, path::PathBuf};

use crate::engine::gpu::Winners;

const FILE: &str = "tuning.json";

/// A file that is missing or damaged has none.
pub fn load() -> Winners {
    let text = folder().and_then(|folder| std::fs::read(folder.join(FILE)).ok());
    text.and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default()
}

/// Says where.
pub fn save(winners: &Winners) -> std::io::Result<PathBuf> {
    let folder = folder().ok_or_else(|| std::io::Error::other("there is no cache folder"))?;
    std::fs::create_dir_all(&folder)?;
    let mut file = tempfile::NamedTempFile::new_in(&folder)?;
    file.write_all(&serde_json::to_vec_pretty(winners)?)?;
    file.persist(folder.join(FILE))?;
    Ok(folder.join(FILE))
}

fn folder() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("lifesoup"))
}
