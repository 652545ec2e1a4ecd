//! Finding and choosing a graphics adapter.

use crate::error::{Error, Result, printable};

#[derive(Clone, Debug, Default)]
pub struct AdapterChoice {
    /// Part of a name, or an index into the list that `lifesoup adapters` prints.
    pub name: Option<String>,
    /// Prefer an integrated GPU to a discrete one.
    pub low_power: bool,
}

impl AdapterChoice {
    fn wanted(&self) -> Option<String> {
        self.name
            .clone()
            .or_else(|| std::env::var("WGPU_ADAPTER_NAME").ok())
            .filter(|name| !name.is_empty())
    }

    pub fn is_named(&self) -> bool {
        self.wanted().is_some()
    }

    /// The adapters that suit this choice, best first; at least one.
    pub fn candidates(&self, instance: &wgpu::Instance) -> Result<Vec<wgpu::Adapter>> {
        let mut adapters = list(instance);
        let Some(wanted) = self.wanted() else {
            if self.low_power {
                adapters
                    .sort_by_key(|a| a.get_info().device_type != wgpu::DeviceType::IntegratedGpu);
            }
            return if adapters.is_empty() { Err(no_adapter()) } else { Ok(adapters) };
        };
        // A small number is an index; a larger one is part of a name, such as 4090.
        match wanted.parse::<usize>() {
            Ok(index) if index < 10 => {
                adapters = adapters.into_iter().skip(index).take(1).collect()
            }
            _ => adapters.retain(|a| {
                describe(&a.get_info()).to_lowercase().contains(&wanted.to_lowercase())
            }),
        }
        if adapters.is_empty() {
            let wanted = printable(&wanted);
            return Err(Error::Invalid(format!(
                "no adapter matches '{wanted}': see `lifesoup adapters`"
            )));
        }
        Ok(adapters)
    }
}

/// An instance that honours wgpu's environment variables.
pub fn instance(descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    // Our indirect dispatches are in range by construction, and checking costs a dispatch each.
    let flags = wgpu::InstanceFlags::empty();
    wgpu::Instance::new(wgpu::InstanceDescriptor { flags, ..descriptor }.with_env())
}

pub fn headless_instance() -> wgpu::Instance {
    instance(wgpu::InstanceDescriptor::new_without_display_handle())
}

/// Every adapter that can run compute shaders, fastest kind first.
pub fn list(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let needed = wgpu::DownlevelFlags::COMPUTE_SHADERS | wgpu::DownlevelFlags::INDIRECT_EXECUTION;
    adapters.retain(|adapter| adapter.get_downlevel_capabilities().flags.contains(needed));
    adapters.sort_by_key(|adapter| {
        let info = adapter.get_info();
        (Class::of(&info), info.backend == wgpu::Backend::Gl)
    });
    adapters
}

pub fn describe(info: &wgpu::AdapterInfo) -> String {
    format!("{} ({})", info.name, info.backend)
}

pub fn no_adapter() -> Error {
    Error::NoAdapter(
        "no graphics adapter can run compute shaders: install your GPU's Vulkan driver; on Debian \
         or Ubuntu, `apt install mesa-vulkan-drivers libvulkan1` also brings a software one"
            .into(),
    )
}

/// The kinds of adapter that need different defaults.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Class {
    Discrete,
    /// Also any GPU of unknown kind, as this class has the more careful defaults.
    Integrated,
    Software,
}

impl Class {
    pub fn of(info: &wgpu::AdapterInfo) -> Self {
        match info.device_type {
            wgpu::DeviceType::DiscreteGpu => Self::Discrete,
            wgpu::DeviceType::Cpu => Self::Software,
            _ => Self::Integrated,
        }
    }

    /// How many cell updates of Life one submit may hold: tens of milliseconds on a slow member of
    /// the class, far below the 640 ms after which the strictest watchdog resets a GPU.
    pub fn updates_per_submit(self) -> u64 {
        match self {
            Self::Discrete => 1 << 36,
            Self::Integrated => 1 << 32,
            Self::Software => 1 << 29,
        }
    }
}
