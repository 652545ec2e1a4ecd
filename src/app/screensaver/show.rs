//! The show on one screen. The next scene is made on another thread, so this one never stalls.

use std::{thread::JoinHandle, time::Duration};

use super::{
    Settings,
    roaming::Roaming,
    scene::{Curtain, Director, Scene},
};
use crate::{
    app::pacing::{Pacer, Speed},
    engine::{Engine, gpu::GpuEngine},
    error::{Error, Result},
    gpu::{Gpu, Ticket},
    life::Size,
    render::{Activity, Picture, Renderer, RendererOptions, Shot, ZONES, begin_painting},
};

const FADE_SECONDS: f64 = 2.5;

/// The most of a frame that generations may take.
const BUDGET: Duration = Duration::from_millis(12);

/// A scene that is ready or playing.
struct Act {
    scene: Scene,
    engine: GpuEngine,
    renderer: Renderer,
    roaming: Roaming,
    pacer: Pacer,
    curtain: Curtain,
    activity: Activity,
    reading: Option<Ticket<Activity>>,
}

impl Act {
    /// Also runs every kernel once, so that none is compiled on stage.
    fn rehearse(gpu: &Gpu, scene: Scene, screen: Size) -> Result<Self> {
        let mut act = Self {
            engine: GpuEngine::new(gpu, &scene.setup)?,
            renderer: Renderer::new(gpu, RendererOptions { metered: true, ..Default::default() }),
            roaming: Roaming::new(&scene, screen),
            pacer: Pacer::new(Speed::PerSecond(scene.speed), false),
            curtain: Curtain::default(),
            activity: [0; ZONES * ZONES],
            reading: None,
            scene,
        };
        // A pass at a time, to leave the GPU free for the scene that is playing.
        while act.engine.generation() < act.scene.lead_in {
            act.engine.step(act.engine.depth().into())?;
        }
        act.engine.step(1)?;
        act.roaming.camera.screen = Size::square(8);
        act.draw(0.0, 1.0, &Picture::new(gpu, Size::square(8))?.view)?;
        act.renderer.forget();
        Ok(act)
    }

    fn play(
        &mut self,
        seconds: f64,
        screen: Size,
        opacity: f64,
        target: &wgpu::TextureView,
    ) -> Result<()> {
        let before = self.engine.generation();
        self.pacer.run(&mut self.engine, seconds, BUDGET)?;
        self.roaming.camera.screen = screen;
        self.roaming.advance(seconds, &self.activity);
        self.draw(seconds, opacity, target)?;

        match self.reading.take() {
            Some(reading) if reading.has_arrived() => self.activity = reading.redeem()?[0],
            // A frame without a new generation shows no activity.
            None if self.engine.generation() > before => {
                self.reading = Some(self.renderer.start_reading_activity()?)
            }
            reading => self.reading = reading,
        }
        let visible = self.roaming.camera.visible();
        self.curtain.advance(
            seconds,
            self.activity.iter().sum(),
            (visible.width * visible.height) as u64,
        );
        Ok(())
    }

    fn draw(&mut self, seconds: f64, opacity: f64, target: &wgpu::TextureView) -> Result<()> {
        let Scene { theme, speed, .. } = self.scene;
        let shot = Shot {
            camera: self.roaming.camera,
            theme,
            seconds: seconds as f32,
            speed: speed as f32,
            opacity: opacity as f32,
        };
        self.renderer.draw(&mut self.engine, &shot, target)
    }
}

pub struct Show {
    gpu: Gpu,
    settings: Settings,
    director: Director,
    leaving: Option<Act>,
    playing: Option<Act>,
    coming: Option<JoinHandle<Result<Act>>>,
}

impl Show {
    pub fn new(gpu: &Gpu, settings: Settings, seed: u64) -> Self {
        Self {
            gpu: gpu.clone(),
            settings,
            director: Director::new(seed, settings),
            leaving: None,
            playing: None,
            coming: None,
        }
    }

    pub fn caption(&self) -> Option<String> {
        self.playing.as_ref().filter(|act| act.curtain.age < 8.0).map(|act| act.scene.caption())
    }

    pub fn frame(&mut self, seconds: f64, screen: Size, target: &wgpu::TextureView) -> Result<()> {
        self.change_scene_if_due(screen)?;
        let fade_seconds = FADE_SECONDS.min(self.settings.scene_length / 2.0);
        let progress =
            self.playing.as_ref().map_or(0.0, |act| (act.curtain.age / fade_seconds).min(1.0));
        if progress == 1.0 {
            self.leaving = None;
        } else if let Some(leaving) = &mut self.leaving {
            leaving.play(seconds, screen, 1.0, target)?;
        } else {
            // A fresh frame starts out black.
            let mut encoder = self.gpu.encoder();
            drop(begin_painting(&mut encoder, target));
            self.gpu.submit(encoder)?;
        }
        let opacity = progress * progress * (3.0 - 2.0 * progress);
        self.playing.as_mut().map_or(Ok(()), |act| act.play(seconds, screen, opacity, target))
    }

    fn change_scene_if_due(&mut self, screen: Size) -> Result<()> {
        let is_due =
            self.playing.as_ref().is_none_or(|act| act.curtain.is_due(self.settings.scene_length));
        if let Some(coming) = self.coming.take_if(|coming| is_due && coming.is_finished()) {
            match coming.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
                Ok(act) => {
                    log::info!("scene: {}", act.scene.caption());
                    self.leaving = self.playing.replace(act);
                }
                Err(Error::TooLarge(cause)) => log::warn!("a scene was left out: {cause}"),
                Err(error) => return Err(error),
            }
        }
        // Not during a cross-fade, when the GPU has the most to do.
        if self.coming.is_none() && self.leaving.is_none() {
            let (gpu, scene) = (self.gpu.clone(), self.director.next(screen));
            self.coming = Some(std::thread::spawn(move || Act::rehearse(&gpu, scene, screen)));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{app::screensaver::Choices, engine::tests::gpu};

    #[test]
    fn one_scene_fades_into_the_next() {
        let settings =
            Settings { scene_length: 1.0, ..Choices::default().over(Choices::default()) };
        let (screen, mut show) = (Size::square(64), Show::new(gpu(), settings, 4));
        let picture = Picture::new(gpu(), screen).unwrap();
        let mut captions = Vec::new();
        while captions.len() < 2 {
            show.frame(0.1, screen, &picture.view).unwrap();
            captions.extend(show.caption().filter(|caption| !captions.contains(caption)));
            std::thread::sleep(Duration::from_millis(10));
        }
        assert!(show.leaving.is_some());
        (0..6).for_each(|_| show.frame(0.1, screen, &picture.view).unwrap());
        assert!(show.leaving.is_none());
        assert!(picture.pixels().unwrap().iter().any(|&pixel| pixel != [0; 3]));
    }
}
