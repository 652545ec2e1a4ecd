//! The window's picture frame by frame, with no window and no clock: the same pixels every time.

mod clip;
mod take;

use lifesoup_base::{Result, easing};
use lifesoup_engine::GoOn;
use lifesoup_engine::gpu::TuningCache;
use lifesoup_gpu::Gpu;
use lifesoup_life::Size;
use lifesoup_render::Picture;

pub use self::clip::{Camerawork, Clip, NamedMove};
use self::take::Take;
use crate::show::FADE_SECONDS;

#[derive(Clone)]
pub struct RecordingOptions {
    pub screen: Size,
    pub fps: u32,
    /// Whether a tour shows its scale.
    pub has_scale: bool,
    pub tuning_cache: TuningCache,
}

/// Clips, each of which fades in over the last.
pub struct Recording {
    pub picture: Picture,
    gpu: Gpu,
    options: RecordingOptions,
    clips: Box<dyn Iterator<Item = Clip>>,
    leaving: Option<Take>,
    take: Option<Take>,
}

impl Recording {
    pub fn new(
        gpu: &Gpu,
        clips: Box<dyn Iterator<Item = Clip>>,
        options: RecordingOptions,
    ) -> Result<Self> {
        Ok(Self {
            picture: Picture::new(gpu, options.screen)?,
            gpu: gpu.clone(),
            options,
            clips,
            leaving: None,
            take: None,
        })
    }

    /// Draws the next frame, and says whether to go on. If not, it shows the generation reached.
    pub fn draw(&mut self, go_on: GoOn<u64>) -> Result<bool> {
        if self.take.as_ref().is_none_or(Take::is_over)
            && let Some(clip) = self.clips.next()
        {
            self.leaving = self.take.replace(Take::new(&self.gpu, clip, &self.options, go_on)?);
        }
        let Some(take) = &mut self.take else { return Ok(false) };
        let faded = take.seconds_drawn() / FADE_SECONDS.min(take.seconds() / 4.0);
        self.leaving.take_if(|_| faded >= 1.0);
        let Some(leaving) = &mut self.leaving else { return take.draw(&self.picture, 1.0, go_on) };
        Ok(leaving.draw(&self.picture, 1.0, go_on)?
            & take.draw(&self.picture, easing::smoothstep(faded), go_on)?)
    }

    /// Draws the last frame again as a still: its generation exactly, with nothing lagging behind.
    pub fn hold_still(&mut self) -> Result<()> {
        self.take.as_mut().map_or(Ok(()), |take| take.hold_still(&self.picture))
    }
}
