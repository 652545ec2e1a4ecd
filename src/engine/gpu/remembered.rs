//! The shapes that `bench --tune` found, in the user's cache folder.

use std::{collections::BTreeMap, io::Write, path::PathBuf};

use super::Shapes;
use crate::gpu::shader_file;

const FILE: &str = "tuning.json";

/// The winners for this adapter and driver, if there are any.
pub fn remembered(info: &wgpu::AdapterInfo) -> Option<Shapes> {
    serde_json::from_value(read().remove(&key(info))?).ok().filter(Shapes::are_known)
}

/// Saves the winners for the adapter, and says where.
pub fn remember(info: &wgpu::AdapterInfo, shapes: Shapes) -> std::io::Result<PathBuf> {
    let folder = folder().ok_or_else(|| std::io::Error::other("there is no cache folder"))?;
    let mut cache = read();
    cache.insert(key(info), serde_json::to_value(shapes)?);
    std::fs::create_dir_all(&folder)?;
    let mut file = tempfile::NamedTempFile::new_in(&folder)?;
    file.write_all(&serde_json::to_vec_pretty(&cache)?)?;
    file.persist(folder.join(FILE))?;
    Ok(folder.join(FILE))
}

fn folder() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("lifesoup"))
}

/// A new driver or a new kernel may have new winners, so both are in the key.
fn key(info: &wgpu::AdapterInfo) -> String {
    let kernel = shader_file!("step")
        .bytes()
        .fold(0u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    format!(
        "{} | {} | {} {} | kernel {kernel:08x}",
        info.name, info.backend, info.driver, info.driver_info
    )
}

/// Entries for other kernels may have any form.
fn read() -> BTreeMap<String, serde_json::Value> {
    let text = folder().and_then(|folder| std::fs::read(folder.join(FILE)).ok());
    text.and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default()
}
