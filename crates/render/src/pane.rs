//! Draws cells that are in main memory, in the same light as those of an engine.

use lifesoup_base::Result;
use lifesoup_gpu::Gpu;
use lifesoup_life::{Grid, Pattern, Rule};

use super::{
    Shot,
    easel::{Easel, Subject},
    layer::{Counted, Layer},
    map::Map,
    passes::Cells,
};

pub struct Pane {
    gpu: Gpu,
    rule: Rule,
    layer: Layer,
    easel: Easel,
}

impl Pane {
    pub fn new(gpu: &Gpu, rule: Rule) -> Self {
        Self { gpu: gpu.clone(), rule, layer: Layer::new(gpu), easel: Easel::new(gpu) }
    }

    /// Draws nothing until its pipelines are there. The shot must have a pixel a cell or more.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        cells: &Pattern,
        generation: u64,
        shot: &Shot,
        target: &wgpu::TextureView,
    ) -> Result<()> {
        let (rule, kind, format) = (self.rule, Cells::of(&self.rule), target.texture().format());
        if !(self.layer.can_develop(&rule, shot, 0) & self.easel.is_compiled(shot, kind, 0, format))
        {
            return Ok(());
        }
        let map = Map::covering(shot.camera.visible(), 0);
        let counted = Counted { map, generation, rule, grid: Grid::Infinite };
        // After an empty picture, the first cells look new and not like cold ash.
        if self.layer.map.is_none() {
            self.layer.gatherer.fill(&self.gpu, map, &Pattern::default());
            self.layer.develop(encoder, shot, counted, None)?;
        }
        self.layer.gatherer.fill(&self.gpu, map, cells);
        self.layer.develop(encoder, shot, counted, None)?;
        let subject = Subject { layer: &self.layer, map, walls: None };
        self.easel.paint(encoder, subject, shot, kind, target)
    }
}
