//! The pictures of the scenes. They are drawn one at a time beside the frames, those in view first.

use std::{collections::HashMap, sync::Arc};

use egui::{ColorImage, Rect, TextureHandle, Ui};
use lifesoup_base::{Pending, Result};
use lifesoup_gpu::Gpu;
use lifesoup_life::Size;
use lifesoup_mode::{Frame, ui};
use lifesoup_render::Pixels;
use lifesoup_show::{playlist::Playlist, poster::Poster};

const SIZE: Size = Size { width: 256, height: 160 };

enum Stage {
    Drawing(Box<Poster>),
    Reading(Pending<Pixels>),
}

/// Each scene goes by its place in the playlist.
#[derive(Default)]
pub struct Posters {
    /// The first that was missing in the last frame.
    wanted: Option<usize>,
    underway: Option<(usize, Stage)>,
    images: HashMap<usize, Arc<ColorImage>>,
    textures: HashMap<usize, TextureHandle>,
}

impl Posters {
    pub fn advance(&mut self, gpu: &Gpu, playlist: &Playlist, frame: &mut Frame) {
        let wanted = self.wanted.take();
        let Some(scene) = self.underway.as_ref().map(|(scene, _)| *scene).or(wanted) else {
            return;
        };
        let image = self.go_on(gpu, playlist, scene, frame).unwrap_or_else(|error| {
            log::warn!("a scene has no picture: {error}");
            Some(ColorImage::filled([1, 1], ui::RAISED))
        });
        self.images.extend(image.map(|image| (scene, image.into())));
    }

    fn go_on(
        &mut self,
        gpu: &Gpu,
        playlist: &Playlist,
        scene: usize,
        frame: &mut Frame,
    ) -> Result<Option<ColorImage>> {
        let stage = match self.underway.take().map(|(_, stage)| stage) {
            None => Stage::Drawing(
                Poster::new(gpu, playlist, &playlist.entries[scene], SIZE, scene as u64)?.into(),
            ),
            Some(Stage::Drawing(mut poster)) => {
                poster.advance(frame)?.map_or(Stage::Drawing(poster), Stage::Reading)
            }
            Some(Stage::Reading(pixels)) if pixels.has_arrived() => {
                let size = [SIZE.width as usize, SIZE.height as usize];
                return Ok(Some(ColorImage::from_rgb(
                    size,
                    pixels.wait()?.colours().as_flattened(),
                )));
            }
            Some(stage) => stage,
        };
        self.underway = Some((scene, stage));
        Ok(None)
    }

    pub fn paint(&mut self, ui: &Ui, scene: usize, area: Rect) {
        let Some(image) = self.images.get(&scene) else {
            self.wanted.get_or_insert(scene);
            ui.painter().rect_filled(area, 8.0, ui::RAISED);
            return;
        };
        let load =
            || ui.ctx().load_texture("poster", Arc::clone(image), egui::TextureOptions::LINEAR);
        egui::Image::new(&*self.textures.entry(scene).or_insert_with(load))
            .corner_radius(8)
            .paint_at(ui, area);
    }
}
