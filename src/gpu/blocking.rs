//! Waiting for the GPU. This is the only place that does.

use std::time::Duration;

use bytemuck::Pod;

use super::{Gpu, Slice, Ticket, device::locked};
use crate::error::Result;

/// One submit runs while the next is prepared; more would only delay the answer to Ctrl-C.
const SUBMITS_IN_FLIGHT: usize = 2;

const SLICE_TIME: Duration = Duration::from_millis(20);

impl Gpu {
    /// Submits, and waits for older submits if too many are in flight.
    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<()> {
        #[cfg(debug_assertions)]
        self.lose_device_if_a_test_asks();
        self.check()?;
        let oldest = {
            let mut in_flight = locked(&self.shared.in_flight);
            in_flight.push_back(self.queue.submit([encoder.finish()]));
            (in_flight.len() > SUBMITS_IN_FLIGHT).then(|| in_flight.pop_front()).flatten()
        };
        match oldest {
            Some(index) => self.wait_for_submit(Some(index)),
            None => self.check(),
        }
    }

    /// Submits one slice of work, even if `record` fails after recording some.
    pub fn submit_slice<T>(&self, record: impl FnOnce(&mut Slice) -> Result<T>) -> Result<T> {
        let mut encoder = self.encoder();
        let recorded = self.slice(&mut encoder, SLICE_TIME, record);
        self.submit(encoder).and(recorded)
    }

    /// Submits slices until `record` has a result.
    pub fn submit_slices<T>(
        &self,
        mut record: impl FnMut(&mut Slice) -> Result<Option<T>>,
    ) -> Result<T> {
        loop {
            if let Some(result) = self.submit_slice(&mut record)? {
                return Ok(result);
            }
        }
    }

    /// Waits for everything submitted so far.
    pub fn wait(&self) -> Result<()> {
        self.wait_for_submit(None)
    }

    /// Waits for the submits in flight, oldest first, until `is_done`.
    pub fn wait_until(&self, is_done: impl Fn() -> bool) -> Result<()> {
        // Another thread's poll may be the one that delivers the news, a moment later.
        while !is_done() {
            let oldest = locked(&self.shared.in_flight).pop_front();
            self.wait_for_submit(oldest)?;
        }
        self.check()
    }

    pub fn wait_for<T: Pod>(&self, ticket: Ticket<T>) -> Result<Vec<T>> {
        self.wait_until(|| ticket.has_arrived())?;
        ticket.redeem()
    }

    /// The texels of a whole texture of four bytes a texel, row by row.
    pub fn read_texture(&self, texture: &wgpu::Texture) -> Result<Vec<u32>> {
        let stride = (4 * texture.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let (width, stride) = (texture.width() as usize, stride as usize / 4);
        let ticket = self.submit_slice(|slice| {
            self.read_back(slice.encoder, stride * texture.height() as usize, |encoder, buffer| {
                let target = wgpu::TexelCopyBufferInfo { buffer, layout };
                encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
            })
        })?;
        Ok(self.wait_for(ticket)?.chunks(stride).flat_map(|row| &row[..width]).copied().collect())
    }

    fn wait_for_submit(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.poll_device(wgpu::PollType::Wait { submission_index, timeout: None })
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
}
