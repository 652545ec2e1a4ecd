//! Times work by the GPU's own clock, which leaves out the driver's wake-up and whatever else is in
//! the same submit.

use std::sync::{
    Arc, Mutex, OnceLock,
    atomic::{AtomicU32, Ordering::Relaxed},
};

use lifesoup_base::locked;

use super::{Gpu, Source};

/// Metal allows about 32 query sets, and a browser frees one only when it collects garbage.
const MOST_QUERY_SETS: usize = 24;

/// After this many readings in a row that make no sense, the GPU is taken to have no timestamps.
const FAILURES_ALLOWED: u32 = 4;

/// What two equal timestamps count as. Chrome rounds them to twice this.
const SHORTEST_SECONDS: f64 = 33e-6;

/// What all the stopwatches of a device share.
#[derive(Default)]
pub struct Timestamps {
    /// One is free when nothing else holds it.
    pool: Mutex<Vec<Arc<Queries>>>,
    empty_kernel: OnceLock<wgpu::ComputePipeline>,
    failures: Arc<AtomicU32>,
}

struct Queries {
    set: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
}

pub struct Stopwatch {
    gpu: Gpu,
    queries: Arc<Queries>,
}

impl Gpu {
    /// Whether it has timestamps that have not been seen to fail. Lavapipe's do not count: it takes
    /// all those of a submit at its end.
    pub fn has_timestamps(&self) -> bool {
        self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
            && !self.is_software()
            && self.shared.timestamps.failures.load(Relaxed) < FAILURES_ALLOWED
    }

    /// None if the GPU has no timestamps, or too many are on their way.
    pub(super) fn start_stopwatch(&self, encoder: &mut wgpu::CommandEncoder) -> Option<Stopwatch> {
        self.has_timestamps().then(|| Stopwatch::start(self, encoder))?
    }

    fn free_queries(&self) -> Option<Arc<Queries>> {
        use wgpu::BufferUsages as Usage;
        let mut pool = locked(&self.shared.timestamps.pool);
        let is_free = |queries: &Arc<Queries>| Arc::strong_count(queries) == 1;
        if !pool.iter().any(is_free) && pool.len() < MOST_QUERY_SETS {
            pool.push(Arc::new(Queries {
                set: self.device.create_query_set(&wgpu::QuerySetDescriptor {
                    label: Some("stopwatch"),
                    ty: wgpu::QueryType::Timestamp,
                    count: 2,
                }),
                resolved: self.buffer("timestamps", 16, Usage::QUERY_RESOLVE | Usage::COPY_SRC),
                readable: self.buffer("timestamps", 16, Usage::MAP_READ),
            }));
        }
        pool.iter().find(|queries| is_free(queries)).cloned()
    }
}

impl Stopwatch {
    fn start(gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) -> Option<Self> {
        let stopwatch = Self { gpu: gpu.clone(), queries: gpu.free_queries()? };
        stopwatch.write(encoder, 0);
        Some(stopwatch)
    }

    /// `report` gets the seconds once the GPU has got this far, or none if its clock has failed.
    pub fn stop(
        self,
        encoder: &mut wgpu::CommandEncoder,
        report: impl FnOnce(Option<f64>) + Send + 'static,
    ) {
        self.write(encoder, 1);
        let Self { gpu, queries } = self;
        encoder.resolve_query_set(&queries.set, 0..2, &queries.resolved, 0);
        encoder.copy_buffer_to_buffer(&queries.resolved, 0, &queries.readable, 0, 16);
        let tick = f64::from(gpu.queue.get_timestamp_period()) * 1e-9;
        let (readable, failures) =
            (queries.readable.clone(), Arc::clone(&gpu.shared.timestamps.failures));
        encoder.map_buffer_on_submit(&readable, wgpu::MapMode::Read, .., move |mapped| {
            let seconds = mapped.ok().and_then(|()| seconds_between(queries.read()?, tick));
            match seconds {
                Some(_) => failures.store(0, Relaxed),
                None => _ = failures.fetch_add(1, Relaxed),
            }
            report(seconds);
        });
    }

    /// The end of a pass is the one place for a timestamp that every backend has. Apple's GPUs give
    /// zero for a pass with no work in it.
    fn write(&self, encoder: &mut wgpu::CommandEncoder, index: u32) {
        let kernel = self.gpu.shared.timestamps.empty_kernel.get_or_init(|| {
            let source = Source::default().code("@compute @workgroup_size(1) fn main() {}");
            crate::Program::new(source, &[]).compute_pipeline(&self.gpu, "timestamp", None)
        });
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some("timestamp"),
            timestamp_writes: Some(wgpu::ComputePassTimestampWrites {
                query_set: &self.queries.set,
                beginning_of_pass_write_index: None,
                end_of_pass_write_index: Some(index),
            }),
        });
        pass.set_pipeline(kernel);
        pass.dispatch_workgroups(1, 1, 1);
    }
}

impl Queries {
    /// The buffer must be mapped, and is unmapped for its next use.
    fn read(&self) -> Option<[u64; 2]> {
        let bytes = self.readable.get_mapped_range(..).ok()?;
        let ticks = bytemuck::pod_read_unaligned(&bytes);
        drop(bytes);
        self.readable.unmap();
        Some(ticks)
    }
}

/// None if the timestamps make no sense. `tick` is in seconds.
pub(super) fn seconds_between([begin, end]: [u64; 2], tick: f64) -> Option<f64> {
    match end.checked_sub(begin).filter(|_| begin > 0)? {
        0 => Some(SHORTEST_SECONDS),
        ticks => Some(ticks as f64 * tick),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::open;

    #[test]
    fn equal_timestamps_are_a_short_time_and_zeros_are_none() {
        let seconds = [[7, 9], [7, 7], [0, 0], [0, 9], [9, 7]].map(|it| seconds_between(it, 1.0));
        assert_eq!(seconds, [Some(2.0), Some(SHORTEST_SECONDS), None, None, None]);
    }

    #[test]
    fn stopwatches_share_a_few_query_sets() {
        let (gpu, (sender, reports)) = (open(wgpu::Backends::PRIMARY), std::sync::mpsc::channel());
        for _ in 0..100 {
            let (mut encoder, sender) = (gpu.encoder(), sender.clone());
            let stopwatch = Stopwatch::start(&gpu, &mut encoder).unwrap();
            stopwatch.stop(&mut encoder, move |seconds| sender.send(seconds).unwrap());
            gpu.submit(encoder).unwrap();
        }
        gpu.wait().unwrap();
        assert_eq!(reports.try_iter().flatten().count(), 100);
        assert!(locked(&gpu.shared.timestamps.pool).len() <= 4);
    }
}
