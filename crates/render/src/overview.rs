//! The whole world on a small map. It is the minimap, and it remembers what the view has not seen.

use lifesoup_base::Result;
use lifesoup_gpu::Gpu;
use lifesoup_life::Rect;
use lifesoup_map::{Counter, Detail, Map, Revision, World};

use super::{DrawParams, Palette, frame::Counted, layer::Layer};

const LONGEST_SIDE: i64 = 400;

/// The least time between two counts.
const INTERVAL: f32 = 0.1;

pub struct Overview<C> {
    counter: C,
    pub layer: Layer,
    /// The cells that the layer shows.
    pub extent: Option<Rect>,
    underway: Option<(Map, Rect)>,
    /// What the last count began with, and the seconds since the last one ended.
    subject: Option<(u64, Revision, Palette)>,
    seconds: f32,
}

impl<C: Counter> Overview<C> {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            counter: C::new(gpu),
            layer: Layer::new(gpu),
            extent: None,
            underway: None,
            subject: None,
            seconds: 0.0,
        }
    }

    pub fn forget(&mut self) {
        self.layer.forget();
        (self.extent, self.underway, self.subject) = (None, None, None);
    }

    /// Starts the pipelines that it needs, and says whether they are there.
    pub fn is_compiled(&self, world: &C::World, params: &DrawParams) -> bool {
        // The plane may grow to any size.
        let level = world.grid().size().map(|size| map_of(size.centred()).level);
        level.is_none_or(|level| self.layer.is_compiled::<C>(world, params, level))
    }

    /// Does a frame's share of the work. With exact detail that is all of it, and it may wait for
    /// pipelines.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        world: &mut C::World,
        params: &DrawParams,
        detail: Detail,
    ) -> Result<()> {
        self.seconds += params.seconds;
        let subject = Some((world.generation(), world.revision(), params.palette));
        let is_due = self.subject.is_none() || subject != self.subject && self.seconds >= INTERVAL;
        let fresh = || world.extent().map(|extent| (map_of(extent), extent));
        let Some((map, extent)) = self.underway.or_else(|| is_due.then(fresh)?) else {
            return Ok(());
        };
        if detail == Detail::Quick && !self.layer.is_compiled::<C>(world, params, map.level) {
            return Ok(());
        }
        if self.underway.is_none() {
            self.counter.begin(encoder, world, map, detail)?;
            (self.underway, self.subject) = (Some((map, extent)), subject);
        }
        // A count of a giant world is spread over frames.
        let share = params.budget.share(lifesoup_gpu::Budget::OVERVIEW_SHARE);
        let seconds = if detail == Detail::Exact { f64::INFINITY } else { share.seconds() };
        if self.counter.go_on(encoder, world, seconds) {
            // Nothing eases while it is paused, as no further frames would come.
            let seconds = if params.speed > 0.0 { self.seconds } else { 10.0 };
            let params = DrawParams {
                seconds,
                resolution: 1.0,
                camera: super::Camera { zoom: 1.0 / map.block_side(), ..params.camera },
                ..*params
            };
            self.layer.colourise(
                encoder,
                &params,
                self.counter.bins(),
                Counted::of::<C>(world, map, detail),
                None,
            )?;
            (self.extent, self.underway, self.seconds) = (Some(extent), None, 0.0);
        }
        Ok(())
    }
}

fn map_of(extent: Rect) -> Map {
    let fits = |level: &u32| extent.width.max(extent.height) >> level <= LONGEST_SIDE;
    Map::covering(extent, (1..).find(fits).unwrap_or(1))
}
