//! An open GPU: submitting, waiting and reading back, with every failure turned into an error.

use std::{
    collections::VecDeque,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use super::{
    adapter::{self, AdapterChoice, Class},
    binding::Recent,
};
use crate::error::{Error, Result};

/// One submit runs while the next is prepared; more would only delay the answer to a key.
const SUBMITS_IN_FLIGHT: usize = 2;

/// A handle: clones share the device.
#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: Arc<wgpu::AdapterInfo>,
    /// The first thing that went wrong. Nothing on the device can be trusted after it.
    fault: Arc<OnceLock<String>>,
    in_flight: Arc<Mutex<VecDeque<wgpu::SubmissionIndex>>>,
    pub(super) kernels: Arc<Recent<wgpu::ComputePipeline>>,
    pub painters: Arc<Recent<wgpu::RenderPipeline>>,
}

impl Gpu {
    /// Opens the best adapter that will open, with no window in mind.
    pub fn open(choice: &AdapterChoice) -> Result<Self> {
        let adapters = choice.candidates(&adapter::headless_instance())?;
        let mut opened = Err(adapter::no_adapter());
        for adapter in &adapters {
            opened = opened.or_else(|_| Self::on(adapter));
        }
        opened
    }

    pub fn on(adapter: &wgpu::Adapter) -> Result<Self> {
        let info = adapter.get_info();
        let request = adapter.request_device(&wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        });
        let (device, queue) = pollster::block_on(request).map_err(|error| {
            Error::NoAdapter(format!("{} would not open ({error}): update its driver", info.name))
        })?;
        let fault = Arc::new(OnceLock::new());
        let (on_loss, on_error) = (Arc::clone(&fault), Arc::clone(&fault));
        device.set_device_lost_callback(move |reason, message| {
            on_loss
                .get_or_init(|| if message.is_empty() { format!("{reason:?}") } else { message });
        });
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.to_string());
        }));
        Ok(Self {
            device,
            queue,
            info: Arc::new(info),
            fault,
            in_flight: Arc::default(),
            kernels: Arc::default(),
            painters: Arc::default(),
        })
    }

    pub fn class(&self) -> Class {
        Class::of(&self.info)
    }

    pub fn is_software(&self) -> bool {
        self.class() == Class::Software
    }

    pub fn check(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |cause| Err(Error::DeviceLost(cause.clone())))
    }

    /// Runs `create`, which makes large resources, and fails harmlessly if memory runs out.
    pub fn allocate<T>(&self, what: &str, create: impl FnOnce() -> T) -> Result<T> {
        // Whatever is built on a failed allocation is invalid too, which is no fault of its own.
        let consequences = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let memory = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let created = create();
        match (pollster::block_on(memory.pop()), pollster::block_on(consequences.pop())) {
            (Some(_), _) => Err(Error::TooLarge(format!(
                "{} is out of memory for {what}: use a smaller size, or close other programs",
                self.info.name
            ))),
            (None, Some(error)) => Err(Error::DeviceLost(error.to_string())),
            (None, None) => self.check().map(|()| created),
        }
    }

    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    pub fn storage(&self, label: &str, size: u64) -> wgpu::Buffer {
        self.buffer(label, size, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC)
    }

    /// A uniform buffer with room for a `T`. GL rounds blocks up to 16 bytes.
    pub fn uniform<T>(&self, label: &str) -> wgpu::Buffer {
        self.buffer(label, size_of::<T>().next_multiple_of(16) as u64, wgpu::BufferUsages::UNIFORM)
    }

    pub fn write<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer, values: &[T]) {
        self.queue.write_buffer(buffer, 0, bytemuck::cast_slice(values));
    }

    /// A texture that can be read and copied. One in the format of a screen is drawn into; any
    /// other is written by compute shaders.
    pub fn texture(
        &self,
        label: &str,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
    ) -> wgpu::Texture {
        use wgpu::TextureUsages as Usage;
        let is_picture = format == wgpu::TextureFormat::Rgba8Unorm;
        let written_by = if is_picture { Usage::RENDER_ATTACHMENT } else { Usage::STORAGE_BINDING };
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: written_by | Usage::TEXTURE_BINDING | Usage::COPY_SRC | Usage::COPY_DST,
            view_formats: &[],
        })
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Submits, and waits for older submits if too many are in flight.
    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<()> {
        #[cfg(debug_assertions)]
        self.lose_device_if_a_test_asks();
        self.check()?;
        let oldest = {
            let mut in_flight = self.in_flight.lock().unwrap_or_else(PoisonError::into_inner);
            in_flight.push_back(self.queue.submit([encoder.finish()]));
            (in_flight.len() > SUBMITS_IN_FLIGHT).then(|| in_flight.pop_front()).flatten()
        };
        match oldest {
            Some(index) => {
                self.poll(wgpu::PollType::Wait { submission_index: Some(index), timeout: None })
            }
            None => self.check(),
        }
    }

    /// Debug builds destroy the device once, at the first submit after `LIFESOUP_LOSE_DEVICE_IF`
    /// names a file that exists, and remove that file.
    #[cfg(debug_assertions)]
    fn lose_device_if_a_test_asks(&self) {
        if std::env::var_os("LIFESOUP_LOSE_DEVICE_IF")
            .is_some_and(|file| std::fs::remove_file(file).is_ok())
        {
            self.device.destroy();
            _ = self.wait();
        }
    }

    /// Submits one compute pass.
    pub fn compute(&self, record: impl FnOnce(&mut wgpu::ComputePass)) -> Result<()> {
        let mut encoder = self.encoder();
        record(&mut encoder.begin_compute_pass(&Default::default()));
        self.submit(encoder)
    }

    /// Waits for everything submitted so far.
    pub fn wait(&self) -> Result<()> {
        self.poll(wgpu::PollType::wait_indefinitely())
    }

    fn poll(&self, how: wgpu::PollType) -> Result<()> {
        self.check()?;
        // wgpu panics if this is the call that finds the device gone.
        if !matches!(catch_unwind(AssertUnwindSafe(|| self.device.poll(how))), Ok(Ok(_))) {
            self.fault.get_or_init(|| "it stopped answering".into());
        }
        self.check()
    }

    /// Starts copying `size` bytes to the CPU. `copy` puts them into the buffer that it is given.
    pub fn start_readback(
        &self,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Readback> {
        let buffer = self
            .allocate("a copy", || self.buffer("readback", size, wgpu::BufferUsages::MAP_READ))?;
        let mut encoder = self.encoder();
        copy(&mut encoder, &buffer);
        self.submit(encoder)?;
        let arrived = Arc::new(OnceLock::new());
        let signal = Arc::clone(&arrived);
        buffer.map_async(wgpu::MapMode::Read, .., move |_| _ = signal.set(()));
        Ok(Readback { gpu: self.clone(), buffer, arrived })
    }

    /// Starts copying the first `count` values of a buffer to the CPU.
    pub fn read_buffer<T>(&self, source: &wgpu::Buffer, count: usize) -> Result<Readback> {
        let size = (count * size_of::<T>()) as u64;
        self.start_readback(size, |encoder, to| {
            encoder.copy_buffer_to_buffer(source, 0, to, 0, size)
        })
    }

    /// The texels of a whole texture of four bytes a texel, row by row.
    pub fn read_texture(&self, texture: &wgpu::Texture) -> Result<Vec<u32>> {
        let stride = (4 * texture.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let readback = self.start_readback(
            u64::from(stride) * u64::from(texture.height()),
            |encoder, buffer| {
                let layout = wgpu::TexelCopyBufferLayout {
                    bytes_per_row: Some(stride),
                    ..Default::default()
                };
                encoder.copy_texture_to_buffer(
                    texture.as_image_copy(),
                    wgpu::TexelCopyBufferInfo { buffer, layout },
                    texture.size(),
                );
            },
        )?;
        let padded = readback.wait::<u32>()?;
        Ok(padded
            .chunks(stride as usize / 4)
            .flat_map(|row| &row[..texture.width() as usize])
            .copied()
            .collect())
    }
}

/// Data on its way from the GPU.
pub struct Readback {
    gpu: Gpu,
    buffer: wgpu::Buffer,
    arrived: Arc<OnceLock<()>>,
}

impl Readback {
    pub fn has_arrived(&self) -> Result<bool> {
        self.gpu.poll(wgpu::PollType::Poll)?;
        Ok(self.arrived.get().is_some())
    }

    pub fn wait<T: bytemuck::Pod>(self) -> Result<Vec<T>> {
        // Another thread's poll may be the one that delivers the data, a moment later.
        while self.arrived.get().is_none() {
            self.gpu.wait()?;
        }
        self.gpu.check()?;
        let bytes = self
            .buffer
            .get_mapped_range(..)
            .map_err(|error| Error::DeviceLost(error.to_string()))?;
        Ok(bytemuck::pod_collect_to_vec(&bytes))
    }
}
