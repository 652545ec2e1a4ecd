//! Times work by the GPU's own clock, which leaves out the driver's wake-up.

use std::time::Instant;

use super::{Gpu, Slice, Ticket};
use crate::error::Result;

const BEGIN: u32 = 0;
const END: u32 = 1;

struct Timestamps {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
}

impl Timestamps {
    fn new(gpu: &Gpu) -> Self {
        let descriptor = wgpu::QuerySetDescriptor {
            label: Some("stopwatch"),
            ty: wgpu::QueryType::Timestamp,
            count: 2,
        };
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        Self {
            queries: gpu.device.create_query_set(&descriptor),
            resolved: gpu.buffer("timestamps", 16, usage),
        }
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

    fn finish(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) -> Result<Ticket<u64>> {
        self.write(encoder, END);
        encoder.resolve_query_set(&self.queries, 0..2, &self.resolved, 0);
        gpu.read_buffer(encoder, &self.resolved, 2)
    }
}

impl Gpu {
    pub fn has_timestamps(&self) -> bool {
        self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
    }

    /// Submits slices until `record` says that it is done, and gives the seconds from the start of
    /// the first to the end of the last. Time in which the GPU waits for the next slice counts.
    pub fn time_slices(&self, mut record: impl FnMut(&mut Slice) -> Result<bool>) -> Result<f64> {
        let timestamps = self.has_timestamps().then(|| Timestamps::new(self));
        self.wait()?;
        let (clock, mut unwritten) = (Instant::now(), timestamps.as_ref());
        let ticket = self.submit_slices(|slice| {
            unwritten.take().inspect(|timestamps| timestamps.write(slice.encoder, BEGIN));
            if !record(slice)? {
                return Ok(None);
            }
            timestamps
                .as_ref()
                .map(|stamps| stamps.finish(self, slice.encoder))
                .transpose()
                .map(Some)
        })?;
        self.wait()?;
        let by_the_clock = clock.elapsed().as_secs_f64();
        Ok(match ticket.map(|ticket| self.wait_for(ticket)).transpose()?.as_deref() {
            // Metal may give zeros.
            Some(&[begin, end]) if begin > 0 && end > begin => {
                (end - begin) as f64 * f64::from(self.queue.get_timestamp_period()) * 1e-9
            }
            _ => by_the_clock,
        })
    }
}
