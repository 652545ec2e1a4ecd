//! Saves the picture that is on the screen, without the interface.

use std::path::PathBuf;

use lifesoup_base::{Pending, Result};
use lifesoup_engine::gpu::Gatherer;
use lifesoup_formats::{AtomicFile, film, unused_name};
use lifesoup_gpu::Gpu;
use lifesoup_life::Size;
use lifesoup_render::{Picture, Renderer};

#[derive(Default)]
pub struct Screenshots {
    /// The generation of one that has been asked for, and not yet drawn.
    pub wanted: Option<u64>,
    saving: Option<Pending<PathBuf>>,
}

impl Screenshots {
    /// Gives each file once it is written.
    pub fn update(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        renderer: &Renderer<Gatherer>,
        screen: Size,
    ) -> Result<Option<PathBuf>> {
        // This is asked in every frame, so that the pipeline is there when it is needed.
        let can_draw = renderer.can_repeat_in(Picture::FORMAT) && self.saving.is_none();
        if let Some(generation) = self.wanted.take_if(|_| can_draw) {
            let picture = Picture::new(gpu, screen)?;
            renderer.repeat(encoder, &picture.view);
            self.saving = Some(picture.start_reading(encoder)?.then_spawn(move |pixels, _| {
                let path = unused_name(format!("lifesoup-{generation}"), "png");
                let write = |out: &mut dyn std::io::Write| {
                    film::write_png(out, pixels.size, &pixels.colours())
                };
                AtomicFile::new(&path)?.write(write).map(|()| path)
            }));
        }
        Pending::take_arrived(&mut self.saving)
    }

    pub fn is_busy(&self) -> bool {
        self.wanted.is_some() || self.saving.is_some()
    }

    /// Waits for the one that is being saved.
    pub fn finish(&mut self, gpu: &Gpu) -> Result<()> {
        self.saving.take().map_or(Ok(()), |saving| gpu.wait_for(saving).map(drop))
    }
}
