//! Draws cells that are in main memory, in the same light as those of a world.

use lifesoup_base::Result;
use lifesoup_gpu::Gpu;
use lifesoup_life::{Grid, Pattern, Rule};
use lifesoup_map::Map;

use super::{DrawParams, compositor::Compositor, frame::Counted, layer::Layer, style::Cells};

pub struct Pane {
    gpu: Gpu,
    rule: Rule,
    layer: Layer,
    compositor: Compositor,
}

/// For a map of single cells.
fn bins_of(gpu: &Gpu, map: Map, cells: &Pattern) -> wgpu::Buffer {
    let (area, mut states) = (map.area(), vec![0; map.count() as usize]);
    for cell in cells.cells().filter(|cell| area.contains(cell.at)) {
        states[((cell.at.y - area.y) * area.width + cell.at.x - area.x) as usize] = cell.state;
    }
    gpu.buffer_of("bins", wgpu::BufferUsages::STORAGE, &states)
}

impl Pane {
    pub fn new(gpu: &Gpu, rule: Rule) -> Self {
        Self { gpu: gpu.clone(), rule, layer: Layer::new(gpu), compositor: Compositor::new(gpu) }
    }

    /// Draws nothing until its pipelines are there. The camera must have a pixel a cell or more.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        cells: &Pattern,
        generation: u64,
        params: &DrawParams,
        target: &wgpu::TextureView,
    ) -> Result<()> {
        let (rule, kind, format) =
            (self.rule, Cells::of(&self.rule, params.palette.style), target.texture().format());
        if !(self.compositor.gpu.are_compiled(crate::layer::shaders(
            &rule,
            params.palette.style,
            0,
        )) & self.compositor.is_compiled(params, kind, 0, format))
        {
            return Ok(());
        }
        let map = Map::covering(params.camera.visible(), 0);
        let counted = Counted { map, generation, rule, grid: Grid::Infinite };
        // After an empty picture, the first cells look new and not like cold ash.
        let empty = self.layer.map.is_none().then(Pattern::default);
        for cells in empty.iter().chain([cells]) {
            self.layer.colourise(
                encoder,
                params,
                &bins_of(&self.gpu, map, cells),
                counted,
                None,
            )?;
        }
        let subject = self.layer.view(map, None);
        self.compositor.paint(encoder, subject, params, kind, target)
    }
}
