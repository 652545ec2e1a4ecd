//! Remembers passes from one run of the program to the next, as an empty file each.

use std::{fs, path::PathBuf, sync::OnceLock};

use lifesoup_gpu::{Gpu, hash_of};

static FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// Until this is called, each device checks its kernels for itself.
pub fn remember_passes_in(folder: PathBuf) {
    _ = FOLDER.set(folder);
}

/// The file that says that a driver has passed with these very sources.
pub struct Receipt(Option<PathBuf>);

impl Receipt {
    pub fn new(gpu: &Gpu, kernels: &[lifesoup_gpu::AnyShader]) -> Self {
        let wgpu::AdapterInfo { name, device, backend, driver, driver_info, .. } = &*gpu.info;
        // Metal does not name its compiler's version, which changes with the system's.
        let has_version = !(driver.is_empty() && driver_info.is_empty());
        Self(FOLDER.get().filter(|_| has_version).map(|folder| {
            let texts =
                Vec::from_iter(kernels.iter().map(|it| gpu.text_of(&it.source()).into_owned()));
            let driver = (name, device, backend, driver, driver_info);
            // The version stands for that of wgpu, which translates the sources.
            let key = hash_of(&(driver, kernels, texts, env!("CARGO_PKG_VERSION")));
            folder.join(format!("{key:016x}"))
        }))
    }

    pub fn is_kept(&self) -> bool {
        self.0.as_ref().is_some_and(|file| file.exists())
    }

    /// If that fails, the check is only made again.
    pub fn set_kept(&self, has_passed: bool) {
        let Some((folder, file)) = FOLDER.get().zip(self.0.as_ref()) else { return };
        _ = match has_passed {
            true => fs::create_dir_all(folder).and_then(|()| fs::write(file, [])),
            false => fs::remove_file(file),
        };
    }
}
