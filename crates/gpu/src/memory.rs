//! How much memory a GPU has, which wgpu does not say.

use super::Gpu;

/// Of a GPU that does not say.
const USUAL_MEMORY: u64 = 4 << 30;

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
            #[cfg(any(windows, target_os = "linux"))]
            wgpu::Backend::Vulkan => self.largest_vulkan_heap(),
            _ => None,
        }
    }

    #[cfg(any(windows, target_os = "linux"))]
    fn largest_vulkan_heap(&self) -> Option<u64> {
        const DEVICE_LOCAL: ash::vk::MemoryHeapFlags = ash::vk::MemoryHeapFlags::DEVICE_LOCAL;
        // SAFETY: the handles are only used for a query that changes nothing, while the guard
        // keeps them alive.
        let memory = unsafe {
            let device = self.device.as_hal::<wgpu::hal::api::Vulkan>()?;
            let instance = device.shared_instance().raw_instance();
            instance.get_physical_device_memory_properties(device.raw_physical_device())
        };
        let heaps = memory.memory_heaps_as_slice().iter();
        heaps.filter(|heap| heap.flags.contains(DEVICE_LOCAL)).map(|heap| heap.size).max()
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
