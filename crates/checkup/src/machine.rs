//! The computer around the GPU.

#[derive(Clone, Debug, serde::Serialize)]
pub struct Machine {
    /// A browser does not tell it.
    pub processor: Option<String>,
    pub system: String,
}

impl Machine {
    #[cfg(target_family = "wasm")]
    pub fn this() -> Self {
        Self { processor: None, system: "a browser".into() }
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn this() -> Self {
        use std::env::consts::{ARCH, OS};

        use lifesoup_base::printable;
        use sysinfo::{CpuRefreshKind, RefreshKind, System};

        let processors = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
        let computer = System::new_with_specifics(processors).ok();
        let processor = computer.and_then(|it| Some(printable(it.cpus().first()?.brand().trim())));
        let system = System::long_os_version().unwrap_or_else(|_| OS.into());
        Self {
            processor: processor.filter(|name| !name.is_empty()),
            system: printable(&format!("{system}, {ARCH}")),
        }
    }
}
