//! How much memory a GPU has, which wgpu does not say.
//!
//! Under Vulkan, wgpu's own budget is off. It would hold every upload to the budget of the small heap
//! that the CPU can see, often 256 MB, and take a refusal there for the loss of the device.

use super::Gpu;

/// Of a GPU that does not say.
const USUAL_MEMORY: u64 = 4 << 30;

/// Beyond this, a driver may page to main memory in place of failing.
pub(super) const PERCENT_OF_BUDGET: u8 = 97;

/// The largest heap on the device, in bytes.
#[derive(Clone, Copy)]
pub(super) struct Heap {
    size: u64,
    /// By this process. Both are 0 if the driver does not say.
    used: u64,
    budget: u64,
}

impl Heap {
    pub fn is_overdrawn_since(self, before: Self) -> bool {
        self.used > before.used && self.used > self.budget / 100 * u64::from(PERCENT_OF_BUDGET)
    }
}

impl Gpu {
    pub fn likely_memory_bytes(&self) -> u64 {
        self.memory_bytes().unwrap_or(USUAL_MEMORY)
    }

    /// None where the backend gives no hint.
    pub fn memory_bytes(&self) -> Option<u64> {
        match self.info.backend {
            // Its largest buffer is most of the memory.
            wgpu::Backend::Metal => Some(self.limits.max_buffer_size),
            // A browser does not say, but allows larger buffers where there is more.
            wgpu::Backend::BrowserWebGpu => Some(self.limits.max_buffer_size.min(2 << 30)),
            _ => self.video_memory().map(|heap| heap.size),
        }
    }

    #[cfg(not(any(windows, target_os = "linux")))]
    pub(super) fn video_memory(&self) -> Option<Heap> {
        None
    }

    /// Only Vulkan tells.
    #[cfg(any(windows, target_os = "linux"))]
    pub(super) fn video_memory(&self) -> Option<Heap> {
        use ash::vk;
        let mut budgets = vk::PhysicalDeviceMemoryBudgetPropertiesEXT::default();
        // SAFETY: the handles are only used for queries that change nothing, while the guard keeps
        // them alive. The second query is made only where its version and its extension are there.
        let memory = unsafe {
            let device = self.device.as_hal::<wgpu::hal::api::Vulkan>()?;
            let (shared, physical) = (device.shared_instance(), device.raw_physical_device());
            if shared.instance_api_version() >= vk::API_VERSION_1_1
                && device.enabled_device_extensions().contains(&ash::ext::memory_budget::NAME)
            {
                let mut all =
                    vk::PhysicalDeviceMemoryProperties2::default().push_next(&mut budgets);
                shared.raw_instance().get_physical_device_memory_properties2(physical, &mut all);
            }
            shared.raw_instance().get_physical_device_memory_properties(physical)
        };
        let heaps = memory.memory_heaps_as_slice().iter().enumerate();
        let local =
            heaps.filter(|(_, heap)| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
        let (index, heap) = local.max_by_key(|(_, heap)| heap.size)?;
        Some(Heap {
            size: heap.size,
            used: budgets.heap_usage[index],
            budget: budgets.heap_budget[index],
        })
    }

    /// The most bytes in one texture, where the driver has a limit that wgpu does not report.
    pub fn largest_allocation(&self) -> Option<u64> {
        // NVIDIA's driver states a limit too, but does not hold textures to it.
        #[cfg(any(windows, target_os = "linux"))]
        if super::Vendor::of(&self.info) != super::Vendor::Nvidia {
            let mut limits = ash::vk::PhysicalDeviceMaintenance3Properties::default();
            let mut all = ash::vk::PhysicalDeviceProperties2::default().push_next(&mut limits);
            // SAFETY: the handles are only used for queries that change nothing, while the guard
            // keeps them alive. Both the instance and the device have Vulkan 1.1, and so the call.
            unsafe {
                let device = self.device.as_hal::<wgpu::hal::api::Vulkan>()?;
                let (shared, physical) = (device.shared_instance(), device.raw_physical_device());
                let instance = shared.raw_instance();
                let version = instance.get_physical_device_properties(physical).api_version;
                if version.min(shared.instance_api_version()) < ash::vk::API_VERSION_1_1 {
                    return None;
                }
                instance.get_physical_device_properties2(physical, &mut all);
            }
            return Some(limits.max_memory_allocation_size);
        }
        None
    }
}

#[test]
fn only_what_takes_video_memory_is_held_to_its_budget() {
    let heap = |used| Heap { size: 8000, used, budget: 7000 };
    assert!(!heap(6700).is_overdrawn_since(heap(100)));
    assert!(heap(6800).is_overdrawn_since(heap(100)));
    assert!(!heap(7500).is_overdrawn_since(heap(7500)), "a buffer in main memory");
}
