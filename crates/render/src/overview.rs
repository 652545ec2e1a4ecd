//! The whole world on a small map. It is the minimap, and it remembers what the view has not seen.

use lifesoup_base::Result;
use lifesoup_engine::gpu::{Detail, GpuEngine, Revision};
use lifesoup_gpu::Gpu;
use lifesoup_life::Rect;

use super::{
    Shot, Theme,
    layer::{Counted, Layer},
    map::Map,
};

const LONGEST_SIDE: i64 = 400;

/// A count of a giant world is spread over frames, with so many seconds of it in each.
const SECONDS_A_FRAME: f64 = 0.001;

/// The least time between two counts.
const INTERVAL: f32 = 0.1;

pub struct Overview {
    pub layer: Layer,
    /// The cells that the layer shows.
    pub extent: Option<Rect>,
    underway: Option<(Map, Rect)>,
    /// What the last count began with, and the seconds since the last one ended.
    subject: Option<(u64, Revision, Theme)>,
    seconds: f32,
}

impl Overview {
    pub fn new(gpu: &Gpu) -> Self {
        Self { layer: Layer::new(gpu), extent: None, underway: None, subject: None, seconds: 0.0 }
    }

    pub fn forget(&mut self) {
        self.layer.forget();
        (self.extent, self.underway, self.subject) = (None, None, None);
    }

    /// Starts the pipelines that it needs, and says whether they are there.
    pub fn is_compiled(&self, engine: &GpuEngine, shot: &Shot) -> bool {
        // The plane may grow to any size.
        let level = engine.grid().size().map(|size| map_of(size.centred()).level);
        level.is_none_or(|level| self.layer.is_compiled(engine, shot, level))
    }

    /// Does a frame's share of the work. With exact detail that is all of it, and it may wait for
    /// pipelines.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        engine: &mut GpuEngine,
        shot: &Shot,
        detail: Detail,
    ) -> Result<()> {
        self.seconds += shot.seconds;
        let subject = Some((engine.generation(), engine.revision(), shot.theme));
        let is_due = self.subject.is_none() || subject != self.subject && self.seconds >= INTERVAL;
        let fresh = || engine.extent().map(|extent| (map_of(extent), extent));
        let Some((map, extent)) = self.underway.or_else(|| is_due.then(fresh)?) else {
            return Ok(());
        };
        if detail == Detail::Quick && !self.layer.is_compiled(engine, shot, map.level) {
            return Ok(());
        }
        if self.underway.is_none() {
            self.layer.gatherer.begin(encoder, engine, map, detail)?;
            (self.underway, self.subject) = (Some((map, extent)), subject);
        }
        let seconds = if detail == Detail::Exact { f64::INFINITY } else { SECONDS_A_FRAME };
        if self.layer.gatherer.go_on(encoder, engine, seconds) {
            // Nothing eases while it is paused, as no further frames would come.
            let seconds = if shot.speed > 0.0 { self.seconds } else { 10.0 };
            let shot = Shot {
                seconds,
                resolution: 1.0,
                camera: super::Camera { zoom: 1.0 / map.block_side(), ..shot.camera },
                ..*shot
            };
            self.layer.develop(encoder, &shot, Counted::of(engine, map, detail), None)?;
            (self.extent, self.underway, self.seconds) = (Some(extent), None, 0.0);
        }
        Ok(())
    }
}

fn map_of(extent: Rect) -> Map {
    let fits = |level: &u32| extent.width.max(extent.height) >> level <= LONGEST_SIDE;
    Map::covering(extent, (1..).find(fits).unwrap_or(1))
}
