//! Finding and choosing a graphics adapter.

use std::panic::{AssertUnwindSafe, catch_unwind};

use lifesoup_base::{Error, Result, printable};
use wgpu::Backends;

use crate::memory::PERCENT_OF_BUDGET;

/// PCI's numbers for the makers.
const NVIDIA: u32 = 0x10de;
const INTEL: u32 = 0x8086;
const QUALCOMM: u32 = 0x5143;
const AMD: u32 = 0x1002;
const APPLE: u32 = 0x106b;

#[derive(Clone, Debug, Default)]
pub struct AdapterChoice {
    /// Part of a name, or an index into the list that `lifesoup adapters` prints.
    pub name: Option<String>,
    /// Prefer an integrated GPU to a discrete one.
    low_power: bool,
    /// Those that were tried, and have failed.
    passed_over: Vec<wgpu::AdapterInfo>,
}

impl AdapterChoice {
    pub fn named(name: Option<String>) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn preferring_low_power(self, low_power: bool) -> Self {
        Self { low_power, ..self }
    }

    /// The choice among the other adapters; none if the user has asked for this very one.
    pub fn without(&self, failed: &wgpu::AdapterInfo) -> Option<Self> {
        let passed_over = [&self.passed_over[..], std::slice::from_ref(failed)].concat();
        (!self.is_named()).then(|| Self { passed_over, ..self.clone() })
    }

    fn wanted(&self) -> Option<String> {
        self.name
            .clone()
            .or_else(|| std::env::var("WGPU_ADAPTER_NAME").ok())
            .filter(|name| !name.is_empty())
    }

    pub fn is_named(&self) -> bool {
        self.wanted().is_some()
    }

    /// What `open` makes of the best adapter that it takes.
    ///
    /// With some drivers, wgpu's OpenGL backend panics. So it is started only if no hardware serves
    /// without it, and left out again if it fails.
    pub fn first_that_serves<T>(
        &self,
        descriptor: impl Fn() -> wgpu::InstanceDescriptor,
        mut open: impl FnMut(&wgpu::Instance, &wgpu::Adapter) -> Result<T>,
    ) -> Result<T> {
        let mut among = |backends, slowest: Class| {
            let instance = instance(descriptor(), backends);
            let adapters = self.candidates(&instance)?;
            let allowed = adapters.iter().filter(|it| Class::of(&it.get_info()) <= slowest);
            let mut opened = Err(no_adapter());
            for adapter in allowed {
                opened = opened.or_else(|_| match with_a_budget(descriptor(), adapter) {
                    Some((instance, adapter)) => open(&instance, &adapter),
                    None => open(&instance, adapter),
                });
            }
            opened
        };
        among(Backends::PRIMARY, Class::Integrated).or_else(|_| {
            catch_unwind(AssertUnwindSafe(|| among(Backends::all(), Class::Software)))
                .unwrap_or_else(|_| among(Backends::PRIMARY, Class::Software))
        })
    }

    /// The adapters that suit this choice, best first; at least one.
    pub fn candidates(&self, instance: &wgpu::Instance) -> Result<Vec<wgpu::Adapter>> {
        let mut adapters = list(instance);
        let Some(wanted) = self.wanted() else {
            adapters.retain(|adapter| !self.passed_over.contains(&adapter.get_info()));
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
            let all = list(instance).into_iter().enumerate();
            let all: Vec<_> =
                all.map(|(index, a)| format!("{index}: {}", describe(&a.get_info()))).collect();
            return Err(Error::Invalid(format!(
                "no adapter matches '{wanted}': choose from [{}]",
                all.join("; ")
            )));
        }
        Ok(adapters)
    }
}

/// A DirectX adapter again, from an instance in which wgpu keeps to the memory's budget. With none, a
/// grid that is too large would be paged to main memory and crawl. For Vulkan, see `memory.rs`.
fn with_a_budget(
    descriptor: wgpu::InstanceDescriptor,
    adapter: &wgpu::Adapter,
) -> Option<(wgpu::Instance, wgpu::Adapter)> {
    let info = Some(adapter.get_info()).filter(|info| info.backend == wgpu::Backend::Dx12)?;
    let instance = instance(descriptor, Backends::DX12);
    let adapter = list(&instance).into_iter().find(|it| it.get_info() == info)?;
    Some((instance, adapter))
}

/// An instance with at most these backends, that honours wgpu's environment variables.
fn instance(descriptor: wgpu::InstanceDescriptor, backends: Backends) -> wgpu::Instance {
    wgpu::Instance::new(configured(descriptor, backends))
}

fn configured(
    descriptor: wgpu::InstanceDescriptor,
    backends: Backends,
) -> wgpu::InstanceDescriptor {
    // This resets the budget, so it comes first.
    let descriptor =
        wgpu::InstanceDescriptor { flags: wgpu::InstanceFlags::empty(), ..descriptor }.with_env();
    wgpu::InstanceDescriptor {
        backends: descriptor.backends & backends,
        memory_budget_thresholds: wgpu::MemoryBudgetThresholds {
            for_resource_creation: (backends == Backends::DX12).then_some(PERCENT_OF_BUDGET),
            for_device_loss: None,
        },
        ..descriptor
    }
}

/// With every backend, unless OpenGL's panics.
pub fn headless_instance() -> wgpu::Instance {
    let with =
        |backends| instance(wgpu::InstanceDescriptor::new_without_display_handle(), backends);
    catch_unwind(|| with(Backends::all())).unwrap_or_else(|_| with(Backends::PRIMARY))
}

/// Every adapter, fastest kind first. Only opening one shows whether it is of use.
pub fn list(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.sort_by_key(|adapter| {
        let info = adapter.get_info();
        // DirectX may have only FXC, which takes many seconds over the step kernel.
        (Class::of(&info), info.backend == wgpu::Backend::Gl, info.backend == wgpu::Backend::Dx12)
    });
    adapters
}

pub fn info_of(device: &wgpu::Device) -> wgpu::AdapterInfo {
    let info = device.adapter_info();
    // A browser seldom gives a name, and wgpu passes on neither the maker nor the family.
    #[cfg(target_family = "wasm")]
    if let Some(device) = device.as_webgpu() {
        let [maker, family] = ["vendor", "architecture"]
            .map(|field| lifesoup_base::page::adapter_info(device, field));
        let vendor = match maker.as_str() {
            "nvidia" => NVIDIA,
            "amd" => AMD,
            "apple" => APPLE,
            _ => 0,
        };
        let names = [info.name.clone(), format!("{maker} {family}"), "WebGPU".into()];
        let name = names.iter().map(|name| printable(name.trim())).find(|name| !name.is_empty());
        return wgpu::AdapterInfo { name: name.unwrap_or_default(), vendor, ..info };
    }
    info
}

pub fn describe(info: &wgpu::AdapterInfo) -> String {
    format!("{} ({})", info.name, info.backend)
}

pub fn no_adapter() -> Error {
    Error::NoAdapter(format!("no graphics adapter can run compute shaders: {DRIVER_ADVICE}"))
}

/// What to do about a GPU that is of no use, on this system.
pub const DRIVER_ADVICE: &str = if cfg!(target_family = "wasm") {
    "update the browser, or try another"
} else if cfg!(target_os = "macos") {
    "update macOS"
} else if cfg!(windows) {
    "update the graphics driver"
} else {
    "install or update your GPU's Vulkan driver; on Debian or Ubuntu, \
     `apt install mesa-vulkan-drivers libvulkan1` also brings a software one"
};

/// What kind of adapter it is. That says little of its speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Class {
    Discrete,
    /// Also any GPU of unknown kind.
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
}

/// Who made the GPU, and which family where that decides its registers and instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
pub enum Vendor {
    Nvidia,
    /// NVIDIA's GPUs under Mesa's driver
    Nvk,
    /// RDNA
    Amd,
    /// AMD's GPUs before RDNA
    Vega,
    /// Intel's GPUs before Arc, and Qualcomm's
    Intel,
    /// Intel's Arc
    Arc,
    Apple,
    /// Any other, with defaults that ask the least
    Other,
    /// A driver that runs on the CPU
    Software,
}

impl Vendor {
    pub fn of(info: &wgpu::AdapterInfo) -> Self {
        // The high bytes of the device numbers, from Alchemist to Panther Lake.
        const ARC: [u32; 5] = [0x56, 0x7d, 0x64, 0xe2, 0xb0];
        // Metal gives no number.
        match info.vendor {
            _ if Class::of(info) == Class::Software => Self::Software,
            NVIDIA if info.driver.contains("NVK") => Self::Nvk,
            NVIDIA => Self::Nvidia,
            // Only RDNA has waves of 32 lanes.
            AMD if info.subgroup_min_size == 64 => Self::Vega,
            AMD => Self::Amd,
            INTEL if ARC.contains(&(info.device >> 8)) || info.name.contains("Arc") => Self::Arc,
            INTEL | QUALCOMM => Self::Intel,
            APPLE => Self::Apple,
            _ if info.name.contains("Vega") => Self::Vega,
            _ if info.name.starts_with("AMD") => Self::Amd,
            _ if info.name.starts_with("Apple") => Self::Apple,
            _ if info.name.contains("Adreno") => Self::Intel,
            _ => Self::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADLESS: fn() -> wgpu::InstanceDescriptor =
        wgpu::InstanceDescriptor::new_without_display_handle;

    #[test]
    fn wgpu_keeps_to_the_memory_budget_only_under_directx() {
        let budget = |it| configured(HEADLESS(), it).memory_budget_thresholds.for_resource_creation;
        assert_eq!([Backends::DX12, Backends::PRIMARY].map(budget), [Some(97), None]);
    }

    #[test]
    fn a_panic_under_opengl_does_not_keep_another_backend_from_serving() {
        let open = |instance: &wgpu::Instance, adapter: &wgpu::Adapter| {
            let is_gl = |adapter: &wgpu::Adapter| adapter.get_info().backend == wgpu::Backend::Gl;
            assert!(!list(instance).iter().any(is_gl), "as khronos-egl does");
            Ok(adapter.get_info().backend)
        };
        let backend = AdapterChoice::default().first_that_serves(HEADLESS, open).unwrap();
        assert_ne!(backend, wgpu::Backend::Gl);
    }
}
