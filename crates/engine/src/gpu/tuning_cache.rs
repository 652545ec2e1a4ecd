//! The variants that tuning has found fastest.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use serde::{Deserialize, Serialize};

use super::Variants;
use lifesoup_base::locked;
use lifesoup_gpu::{Gpu, shader_file};

/// By adapter. Entries for other kernels may have any form. Clones share them, so that a search in
/// the background reaches the window.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Entries", into = "Entries")]
pub struct TuningCache(Arc<Mutex<Entries>>);

type Entries = BTreeMap<String, serde_json::Value>;

impl From<Entries> for TuningCache {
    fn from(entries: Entries) -> Self {
        Self(Arc::new(entries.into()))
    }
}

impl From<TuningCache> for Entries {
    fn from(tuning_cache: TuningCache) -> Self {
        locked(&tuning_cache.0).clone()
    }
}

impl TuningCache {
    pub fn on(&self, gpu: &Gpu) -> Option<Variants> {
        let variants = Variants::deserialize(locked(&self.0).get(&key(&gpu.info))?);
        variants.ok().filter(Variants::are_known)
    }

    pub fn set(&self, gpu: &Gpu, variants: Variants) {
        locked(&self.0).insert(key(&gpu.info), serde_json::json!(variants));
    }
}

/// A new driver or a new kernel may have new winners, so both are in the key.
fn key(info: &wgpu::AdapterInfo) -> String {
    let source = shader_file!("step").bytes().chain(shader_file!("life").bytes());
    let kernel = source.fold(0u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    let wgpu::AdapterInfo { name, backend, driver, driver_info, .. } = info;
    format!("{name} | {backend} | {driver} {driver_info} | kernel {kernel:08x}")
}
