//! Saves the picture that is on the screen, without the interface.

use lifesoup_base::Result;
use lifesoup_formats::{AtomicFile, film, unused_name};
use lifesoup_render::{PendingPixels, Picture};

use super::{Editor, Finished, chores::Kind};

pub struct Screenshot {
    generation: u64,
    /// None until it has been drawn.
    pub pixels: Option<PendingPixels>,
}

impl Editor {
    pub(super) fn ask_for_screenshot(&mut self) {
        self.screenshot =
            Some(Screenshot { generation: self.simulation().generation(), pixels: None });
    }

    /// Takes a screenshot that has been asked for one step further.
    pub(super) fn take_screenshot(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        // This is asked in every frame, so that the pipeline is there when it is needed.
        let can_draw = self.stage.renderer.can_repeat_in(Picture::FORMAT);
        let Some(Screenshot { generation, pixels }) = self.screenshot.take() else {
            return Ok(());
        };
        let pixels = match pixels {
            Some(pixels) if pixels.has_arrived() => {
                self.chores.begin(Kind::Saving, move |_| {
                    let (path, size) =
                        (unused_name(format!("lifesoup-{generation}"), "png"), pixels.size);
                    AtomicFile::new(&path)?
                        .write(|out| film::write_png(out, size, &pixels.redeem()?))?;
                    Ok(Finished::Photographed(path))
                });
                return Ok(());
            }
            None if can_draw => {
                let picture = Picture::new(self.stage.simulation.gpu(), self.glide.camera.screen)?;
                self.stage.renderer.repeat(encoder, &picture.view);
                Some(picture.start_reading(encoder)?)
            }
            pixels => pixels,
        };
        self.screenshot = Some(Screenshot { generation, pixels });
        Ok(())
    }
}
