//! The variants that tuning has found fastest.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock, Mutex},
};

use lifesoup_base::locked;
use lifesoup_gpu::{Gpu, Shader, Vendor, hash_of};
use serde::{Deserialize, Serialize};

use super::{Gates, Scale, Tuning, Variants, step_kernel::StepKernel};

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
    static KERNEL: LazyLock<u64> = LazyLock::new(|| hash_of(&texts_of_the_kernel()));
    let wgpu::AdapterInfo { name, backend, driver, driver_info, .. } = info;
    format!("{name} | {backend} | {driver} {driver_info} | kernel {:016x}", *KERNEL)
}

/// With each circuit, as the driver gets them.
fn texts_of_the_kernel() -> Vec<String> {
    let usual = Tuning::default_for(Vendor::Nvidia, Scale::LARGEST);
    Gates::ALL
        .map(|gates| StepKernel::for_life(Tuning { gates, ..usual }).program().source.text().into())
        .into()
}

#[cfg(test)]
mod tests {
    use lifesoup_gpu::shader_file;

    #[test]
    fn the_key_covers_every_file_of_the_kernel() {
        let text = super::texts_of_the_kernel().concat();
        let files = [
            shader_file!("engine/cells"),
            shader_file!("engine/rows"),
            shader_file!("engine/life"),
            shader_file!("engine/sleep"),
            shader_file!("engine/tile"),
            shader_file!("engine/borders"),
            shader_file!("engine/borders-fixed"),
            shader_file!("engine/step"),
        ];
        let is_as_it_stands = |line: &&str| !line.contains("@unroll");
        assert!(files.concat().lines().filter(is_as_it_stands).all(|line| text.contains(line)));
    }
}
