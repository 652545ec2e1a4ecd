//! Times work by the GPU's own clock, which leaves out the driver's wake-up and whatever else is in
//! the same submit.

use super::Gpu;

pub struct Stopwatch {
    gpu: Gpu,
    queries: wgpu::QuerySet,
}

impl Gpu {
    /// Lavapipe's do not count: it takes all those of a submit at its end.
    pub fn has_timestamps(&self) -> bool {
        self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) && !self.is_software()
    }

    /// None if the GPU has no timestamps.
    pub(super) fn start_stopwatch(&self, encoder: &mut wgpu::CommandEncoder) -> Option<Stopwatch> {
        let descriptor = wgpu::QuerySetDescriptor {
            label: Some("stopwatch"),
            ty: wgpu::QueryType::Timestamp,
            count: 2,
        };
        let queries = self.has_timestamps().then(|| self.device.create_query_set(&descriptor))?;
        let stopwatch = Stopwatch { gpu: self.clone(), queries };
        stopwatch.write(encoder, 0);
        Some(stopwatch)
    }
}

impl Stopwatch {
    /// `report` gets the seconds once the GPU has got this far, or none if its clock has failed.
    pub fn stop(
        self,
        encoder: &mut wgpu::CommandEncoder,
        report: impl FnOnce(Option<f64>) + Send + 'static,
    ) {
        use wgpu::BufferUsages as Usage;
        let resolved = self.gpu.buffer("timestamps", 16, Usage::QUERY_RESOLVE | Usage::COPY_SRC);
        let copy = self.gpu.buffer("timestamps", 16, Usage::MAP_READ);
        self.write(encoder, 1);
        encoder.resolve_query_set(&self.queries, 0..2, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &copy, 0, 16);
        let tick = f64::from(self.gpu.queue.get_timestamp_period()) * 1e-9;
        encoder.map_buffer_on_submit(&copy.clone(), wgpu::MapMode::Read, .., move |mapped| {
            let bytes = mapped.ok().and_then(|()| copy.get_mapped_range(..).ok());
            let ticks = bytes.map(|bytes| bytemuck::pod_read_unaligned::<[u64; 2]>(&bytes));
            // Metal may give zeros.
            let ticks = ticks.filter(|&[begin, end]| 0 < begin && begin < end);
            report(ticks.map(|[begin, end]| (end - begin) as f64 * tick));
        });
    }

    /// The end of an empty pass is the one place for a timestamp that every backend has.
    fn write(&self, encoder: &mut wgpu::CommandEncoder, index: u32) {
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some("timestamp"),
            timestamp_writes: Some(wgpu::ComputePassTimestampWrites {
                query_set: &self.queries,
                beginning_of_pass_write_index: None,
                end_of_pass_write_index: Some(index),
            }),
        });
    }
}
