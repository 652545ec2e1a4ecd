//! The show on one screen. The next scene is made a little in each frame, so this one never stalls.

use std::path::PathBuf;

use lifesoup_base::{Error, Result};
use lifesoup_engine::gpu::TuningCache;
use lifesoup_gpu::Gpu;
use lifesoup_mode::Frame;
use lifesoup_player::camera::Caption;
use lifesoup_render::clear;

use super::{
    Settings, Sources,
    files::PatternFiles,
    hunt::{self, Hunt},
    power::{Power, Supply},
    running::RunningScene,
};
use crate::{
    director::{Director, VAST_EVERY},
    playlist::Turn,
};

const FADE_SECONDS: f64 = 2.5;

/// Of a frame's budget, for making the next scene. One that should have begun is worth some late frames.
const NEXT_SHARE: f64 = 0.25;
const OVERDUE_SHARE: f64 = 3.0;

const FRAMES_A_SECOND_ON_BATTERY: f64 = 15.0;

/// After so many scenes in a row, it is the GPU that is of no use.
const MOST_LEFT_OUT: u32 = 20;

pub struct Show {
    gpu: Gpu,
    settings: Settings,
    tuning_cache: TuningCache,
    director: Director,
    files: PatternFiles,
    /// Of the collection, while there is to be a hunt.
    hunting_folder: Option<PathBuf>,
    power: Power,
    /// Why the hunt has ended.
    fault: Option<String>,
    /// The scenes that could not be made since the last that could.
    left_out: u32,
    leaving: Option<RunningScene>,
    playing: Option<RunningScene>,
    coming: Option<RunningScene>,
}

impl Show {
    pub fn new(
        gpu: &Gpu,
        settings: Settings,
        sources: Sources,
        seed: u64,
        tuning_cache: TuningCache,
    ) -> Self {
        Self {
            gpu: gpu.clone(),
            settings,
            tuning_cache,
            director: Director::new(seed),
            files: PatternFiles::new(sources.files, seed),
            hunting_folder: sources.data_folder.filter(|_| settings.hunt),
            power: Power::new(sources.supply),
            fault: None,
            left_out: 0,
            leaving: None,
            playing: None,
            coming: None,
        }
    }

    /// Goes on with a new scene on another device.
    pub fn move_to(&mut self, gpu: &Gpu) {
        (self.gpu, self.leaving, self.playing, self.coming) = (gpu.clone(), None, None, None);
    }

    pub fn caption(&self) -> Option<String> {
        let is_early = self.playing.as_ref().is_some_and(|running| running.timer.age < 8.0);
        if let Some(fault) = self.fault.as_ref().filter(|_| is_early) {
            return Some(format!("The hunt has stopped: {fault}"));
        }
        // A scene is named only once it has taken over the screen.
        (self.leaving.as_ref().filter(|_| self.fade() < 0.5))
            .or(self.playing.as_ref())
            .filter(|running| match running.scene.entry.turn {
                Turn::File => running.timer.age < 14.0,
                _ => self.settings.caption && running.timer.age < 8.0,
            })
            .map(|running| running.scene.caption())
    }

    /// How far the playing scene has faded in, from 0 to 1.
    fn fade(&self) -> f64 {
        let seconds = FADE_SECONDS.min(self.settings.scene_length / 2.0);
        self.playing.as_ref().map_or(0.0, |running| (running.shown / seconds).min(1.0))
    }

    /// With a scene that fills the screen from its first moment.
    pub fn for_a_preview(mut self) -> Self {
        self.director.wanted = Some("kaleidoscope");
        self
    }

    /// The scene that is playing follows at once.
    pub fn change_to(&mut self, settings: Settings) {
        let old = std::mem::replace(&mut self.settings, settings);
        if old != settings {
            self.coming = None;
            for running in self.playing.iter_mut().chain(&mut self.leaving) {
                running.change_to(settings);
            }
        }
    }

    pub fn frames_a_second(&self) -> f64 {
        match self.power.supply() {
            Supply::Mains => self.settings.fps,
            Supply::Battery => self.settings.fps.min(FRAMES_A_SECOND_ON_BATTERY),
        }
    }

    /// Of the object that is being visited.
    pub fn find_caption(&self) -> Option<&Caption> {
        self.playing.as_ref()?.player.rig.visits()?.caption()
    }

    pub fn record(&mut self, mut frame: Frame) -> Result<()> {
        self.power.update();
        let is_on_battery = self.power.supply() == Supply::Battery;
        if std::mem::replace(&mut self.director.saves_power, is_on_battery) != is_on_battery {
            let pace = self.frames_a_second();
            self.playing.iter_mut().for_each(|running| running.keep_to(pace));
            self.coming = None;
        }
        self.end_hunt_if_due();
        self.change_scene_if_due(&mut frame)?;
        let progress = self.fade();
        if progress == 1.0 {
            self.leaving = None;
        } else if let Some(leaving) = &mut self.leaving {
            leaving.play(&mut frame, 1.0)?;
        } else {
            clear(frame.encoder, frame.target);
        }
        let opacity = lifesoup_base::easing::smoothstep(progress);
        self.playing.as_mut().map_or(Ok(()), |running| running.play(&mut frame, opacity))
    }

    fn end_hunt_if_due(&mut self) {
        if let Some(error) = self.playing.as_mut().and_then(|running| running.fault.take()) {
            log::warn!("the hunt has stopped: {error}");
            (self.fault, self.hunting_folder) = (Some(error.to_string()), None);
        }
        if self.hunting_folder.is_none() || self.power.supply() == Supply::Battery {
            self.coming.take_if(|coming| coming.is_hunting());
            self.playing
                .iter_mut()
                .filter(|it| it.is_hunting())
                .for_each(RunningScene::give_up_hunt);
        }
    }

    fn change_scene_if_due(&mut self, frame: &mut Frame) -> Result<()> {
        // Not during a cross-fade, when the GPU has the most to do.
        if self.leaving.is_some() {
            return Ok(());
        }
        let settings = Settings { fps: self.frames_a_second(), ..self.settings };
        let coming = self.coming.get_or_insert_with(|| {
            let folder =
                self.hunting_folder.clone().filter(|_| self.power.supply() == Supply::Mains);
            // The user's files take three turns in four.
            let is_their_turn =
                folder.is_none() && !self.director.dealt().is_multiple_of(VAST_EVERY);
            let scene = match is_their_turn.then(|| self.files.take()).flatten() {
                Some(setup) => self.director.scene_of(setup),
                None if folder.is_some() => self.director.hunt(hunt::size_for(self.gpu.rate())),
                None => self.director.next(frame.size),
            };
            let mut running = RunningScene::new(
                &self.gpu,
                scene,
                frame.size,
                settings,
                self.tuning_cache.clone(),
            );
            folder.into_iter().for_each(|folder| running.begin_hunt(Hunt::new(folder)));
            running
        });
        let is_due =
            self.playing.as_ref().is_none_or(|running| running.is_over(self.settings.scene_length));
        match coming.prepare(frame, if is_due { OVERDUE_SHARE } else { NEXT_SHARE }) {
            Ok(is_ready) if is_ready && is_due => {
                log::info!("scene: {}", coming.scene.caption());
                coming.player.simulation.pacer.set_paused(false);
                // A new scene is no reason to find the resolution again.
                if let Some(playing) = &self.playing {
                    coming.player.governor = playing.player.governor.clone();
                }
                self.left_out = 0;
                self.leaving = std::mem::replace(&mut self.playing, self.coming.take());
            }
            Ok(_) => {}
            Err(error @ (Error::TooLarge(_) | Error::WrongCells(_)))
                if self.left_out < MOST_LEFT_OUT =>
            {
                log::warn!("a scene was left out: {error}");
                (self.coming, self.left_out) = (None, self.left_out + 1);
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use lifesoup_gpu::testing::{Deadline, open};
    use lifesoup_life::Size;
    use lifesoup_render::Picture;

    use super::*;
    use crate::screensaver::in_a_frame;

    #[test]
    fn one_scene_fades_into_the_next_with_no_black_frame() {
        // A device of its own has no pipelines, and no other test's compilers to wait for.
        let (gpu, size) = (open(wgpu::Backends::PRIMARY), Size::square(64));
        let settings = Settings { scene_length: 1.0, caption: true, ..Settings::default() };
        let mut show = Show::new(&gpu, settings, Sources::default(), 4, TuningCache::default());
        let (picture, deadline) = (Picture::new(&gpu, size).unwrap(), Deadline::start());
        let is_lit_after_a_frame = |show: &mut Show| {
            deadline.check("the second scene had faded in");
            in_a_frame(&gpu, &picture, |frame| show.record(frame).unwrap());
            picture.pixels().unwrap().iter().any(|&pixel| pixel != [0; 3])
        };
        while show.coming.is_none()
            || show.playing.as_ref().is_none_or(|running| running.shown < 0.6)
        {
            is_lit_after_a_frame(&mut show);
        }
        // The next scene takes over this governor, and is not ready for its lower resolution.
        let governor =
            show.playing.as_mut().and_then(|running| running.player.governor.as_mut()).unwrap();
        (0..5).for_each(|_| governor.count(1.0));
        while show.leaving.is_none() {
            assert!(is_lit_after_a_frame(&mut show));
        }
        let name_of = |running: &Option<RunningScene>| Some(running.as_ref()?.scene.caption());
        assert_ne!(name_of(&show.leaving), name_of(&show.playing));
        assert_eq!(show.caption(), name_of(&show.leaving));
        while show.leaving.is_some() {
            assert!(is_lit_after_a_frame(&mut show));
        }
        assert_eq!(show.caption(), name_of(&show.playing));
    }
}
