//! One show across several monitors. It is drawn once, and each window shows its part.

use std::{cell::RefCell, rc::Rc};

use lifesoup_base::{Result, Time};
use lifesoup_gpu::Gpu;
use lifesoup_life::{Rect, Size};
use lifesoup_mode::Frame;
use lifesoup_render::Picture;
use wgpu::util::{TextureBlitter, TextureBlitterBuilder};

use super::Projector;

/// A show, and the picture of all the monitors if it spans them.
pub struct Stage {
    pub show: Projector,
    picture: Option<(Picture, Time)>,
}

pub type SharedStage = Rc<RefCell<Stage>>;

impl Stage {
    pub fn new(show: Projector) -> SharedStage {
        Rc::new(Self { show, picture: None }.into())
    }

    pub fn move_to(&mut self, gpu: &Gpu) {
        self.show.move_to(gpu);
        self.picture = None;
    }

    /// Whichever window comes first in a frame's time draws it, so it goes on when one is hidden.
    fn picture(&mut self, gpu: &Gpu, frame: &mut Frame, size: Size) -> Result<&Picture> {
        let (picture, seconds) = match self.picture.take() {
            Some((picture, drawn)) if picture.size() == size => {
                let seconds = drawn.elapsed().as_secs_f64();
                if seconds < 0.8 / self.show.frames_a_second() {
                    return Ok(&self.picture.insert((picture, drawn)).0);
                }
                (picture, seconds)
            }
            _ => (Picture::new(gpu, size)?, 0.0),
        };
        let (picture, _) = self.picture.insert((picture, Time::now()));
        self.show.record(Frame {
            encoder: frame.encoder,
            target: &picture.view,
            size,
            seconds,
            budget: frame.budget,
        })?;
        Ok(picture)
    }
}

/// One monitor's part.
#[derive(Default)]
pub struct Panel {
    part: Option<Picture>,
    blitter: Option<TextureBlitter>,
}

impl Panel {
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        stage: &mut Stage,
        mut frame: Frame,
        monitor: Rect,
        desktop: Rect,
    ) -> Result<()> {
        // A desktop that no texture can hold is drawn smaller.
        let shrink = (desktop.width.max(desktop.height) as u32).div_ceil(Picture::MAX_SIDE);
        let size = |area: Rect| Size::new(area.width as u32 / shrink, area.height as u32 / shrink);
        let whole = stage.picture(gpu, &mut frame, size(desktop)?)?;
        let part = match self.part.take() {
            Some(part) if part.size() == size(monitor)? => self.part.insert(part),
            _ => self.part.insert(Picture::new(gpu, size(monitor)?)?),
        };
        let [x, y] = [monitor.x - desktop.x, monitor.y - desktop.y].map(|it| it as u32 / shrink);
        let (origin, target) = (wgpu::Origin3d { x, y, z: 0 }, part.view.texture());
        let source = wgpu::TexelCopyTextureInfo { origin, ..whole.view.texture().as_image_copy() };
        frame.encoder.copy_texture_to_texture(source, target.as_image_copy(), target.size());
        let blitter = self.blitter.get_or_insert_with(|| {
            let format = frame.target.texture().format().remove_srgb_suffix();
            TextureBlitterBuilder::new(&gpu.device, format)
                .sample_type(wgpu::FilterMode::Linear)
                .build()
        });
        blitter.copy(&gpu.device, frame.encoder, &part.view, frame.target);
        Ok(())
    }
}
