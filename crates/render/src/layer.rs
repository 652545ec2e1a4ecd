//! A map with its memory and its colours. The view is one, and the overview another.

use lifesoup_base::Result;
use lifesoup_gpu::{Binding, Gpu};
use lifesoup_life::{Grid, Rect, Rule};
use lifesoup_map::{Bin, Counter, Detail, Fronts, Map, World};

use super::{
    DrawParams, Position, ZONES,
    compositor::LayerView,
    frame::{Clock, FrameUniform, GRAINY_LEVEL},
    lights::Lights,
    map::locate,
    passes::{Accent, COLOUR, Cells, MEMORY, Meter, Pass, RAMPS, Viewport, WORDS, view_of},
    tissue::Tissue,
};

/// The size of `Exposure` in `shaders/picture/frame.wgsl`.
const EXPOSURE_BYTES: u64 = 16;

/// `Overlap` in `shaders/picture/reproject.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Overlap {
    pub size: [f32; 2],
    pub offset: [f32; 2],
    pub period: [f32; 2],
    pub scale: f32,
    pub unused: f32,
}

impl Overlap {
    /// Of `map` with the one that a layer shows, if it shows any.
    pub fn new(map: Map, other: Option<Map>, grid: Grid) -> Self {
        const NO_PERIOD: [f32; 2] = [1e12; 2];
        let Some(other) = other else {
            return Self { period: NO_PERIOD, ..bytemuck::Zeroable::zeroed() };
        };
        let (mut first, mut period) = (map.area().first(), NO_PERIOD);
        let covers = |size| other.area().encloses(lifesoup_life::Size::centred(size));
        // An overview holds all of a torus, whichever copy of it the view is on.
        if let Grid::Wrap(size) = grid
            && covers(size)
        {
            first = grid.locate(first).unwrap_or(first);
            period = [size.width, size.height].map(|side| side as f32 / other.block_side() as f32);
        }
        Self {
            size: other.size.map(|side| side as f32),
            offset: locate(other, Position::of(first)),
            period,
            scale: (map.block_side() / other.block_side()) as f32,
            unused: 0.0,
        }
    }
}

pub struct Layer {
    gpu: Gpu,
    /// The one that the memory and the colours are of.
    pub map: Option<Map>,
    pub colours: wgpu::Texture,
    /// What the colours were made from, while cells are drawn as that.
    pub tissue: Option<Tissue>,
    /// The mean activity in each zone of the map.
    pub zones: wgpu::Buffer,
    /// The last frame's memory, and the texture for the next one's.
    memories: [wgpu::Texture; 2],
    pub exposure: wgpu::Buffer,
    ramps: wgpu::Texture,
    clock: Option<Clock>,
}

impl Layer {
    pub fn new(gpu: &Gpu) -> Self {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::UNIFORM;
        Self {
            gpu: gpu.clone(),
            map: None,
            tissue: None,
            colours: gpu.attachment("colours", [1; 2], COLOUR),
            zones: gpu.storage("zones", size_of::<[f32; ZONES * ZONES]>() as u64),
            memories: [0, 1].map(|_| gpu.attachment("memory", [1; 2], MEMORY)),
            exposure: gpu.buffer("exposure", EXPOSURE_BYTES, usage),
            ramps: gpu.attachment("ramps", RAMPS, WORDS),
            clock: None,
        }
    }

    /// Whether it can count and develop at this level without waiting for a pipeline.
    pub fn is_compiled<C: Counter>(
        &self,
        world: &C::World,
        params: &DrawParams,
        level: u32,
    ) -> bool {
        C::is_compiled(world, level)
            & self.can_develop(&world.rule(), world.fronts().is_some(), params, level)
    }

    pub fn can_develop(
        &self,
        rule: &Rule,
        has_weather: bool,
        params: &DrawParams,
        level: u32,
    ) -> bool {
        self.gpu.is_compiled(&Meter(Bin::at(level, rule)))
            & self.gpu.are_compiled(passes(rule, has_weather, params, level))
    }

    /// What is to be painted of it.
    pub fn view(&self, map: Map, walls: Option<Rect>) -> LayerView<'_> {
        LayerView { colours: &self.colours, tissue: self.tissue.as_ref(), map, walls }
    }

    /// What comes next does not follow from what it has shown.
    pub fn forget(&mut self) {
        (self.map, self.clock) = (None, None);
    }

    /// Makes colours of the counts in `bins`, which are for this map and generation. What has just
    /// come into view takes its history from the `overview`.
    pub fn develop(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        params: &DrawParams,
        bins: &wgpu::Buffer,
        counted @ Counted { map, rule, grid, .. }: Counted,
        fronts: Option<Fronts>,
        overview: Option<&Self>,
    ) -> Result<()> {
        if self.map != Some(map) {
            self.carry_to(encoder, map, grid, overview)?;
        }
        self.make_room(map)?;
        let frame = FrameUniform::new(params, counted, &mut self.clock);
        let fronts = fronts.filter(|_| shows_fronts(&rule, map.level));
        let frame =
            fronts.as_ref().map_or(frame, |fronts| frame.with_fronts(params, counted, fronts));
        let (gpu, frame) = (&self.gpu, self.gpu.uniform_of("frame", &frame));
        let sources =
            [Binding::Uniform(&frame), Binding::Read(bins), Binding::Load(&self.memories[0])];

        let results = [Binding::Write(&self.exposure), Binding::Write(&self.zones)];
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&gpu.pipeline(&Meter(Bin::at(map.level, &rule))));
        pass.set_bind_group(0, &gpu.group(&[&sources[..], &results].concat()), &[]);
        pass.dispatch_workgroups(1, 1, 1);
        drop(pass);

        // With no weather the chart is not read, so any buffer will do.
        let chart = fronts.as_ref().map_or(bins, |fronts| &fronts.corners);
        let bindings =
            [&sources[..], &[Binding::Uniform(&self.exposure), Binding::Read(chart)]].concat();
        let group = Pass::group(gpu, &bindings);
        let palette =
            Lights::new(&params.palette, Cells::of(&rule, params.palette.style)).group(gpu);
        Pass::Ramps.record(gpu, encoder, &[&group, &palette], &[&view_of(&self.ramps)], None);
        let ramps = Pass::group(gpu, &[Binding::Load(&self.ramps)]);
        let targets = [&view_of(&self.memories[1]), &view_of(&self.colours)];
        developing(&rule, fronts.is_some(), params, map.level).record(
            gpu,
            encoder,
            &[&group, &palette, &ramps],
            &targets,
            Some(Viewport::of(map)),
        );
        self.memories.swap(0, 1);

        let (passes, size) =
            (tissue_passes(&rule, params), [self.colours.width(), self.colours.height()]);
        self.tissue.take_if(|old| passes.is_none() || old.fields.size() != self.colours.size());
        if let Some(passes) = passes {
            let tissue = match &mut self.tissue {
                Some(tissue) => tissue,
                none => none.insert(gpu.allocate("the picture", || Tissue::new(gpu, size))?),
            };
            tissue.soften_for(rule.range(), map, params);
            tissue.record(gpu, encoder, map, &self.colours, &palette, passes);
        }
        Ok(())
    }

    fn carry_to(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        map: Map,
        grid: Grid,
        overview: Option<&Self>,
    ) -> Result<()> {
        self.make_room(map)?;
        let overlaps = [
            Overlap::new(map, self.map, Grid::Infinite),
            Overlap::new(map, overview.and_then(|overview| overview.map), grid),
        ];
        let group = Pass::group(
            &self.gpu,
            &[
                Binding::Uniform(&self.gpu.uniform_of("overlaps", &overlaps)),
                Binding::Load(&self.memories[0]),
                Binding::Load(&overview.unwrap_or(self).memories[0]),
            ],
        );
        Pass::Carry.record(
            &self.gpu,
            encoder,
            &[&group],
            &[&view_of(&self.memories[1])],
            Some(Viewport::of(map)),
        );
        self.memories.swap(0, 1);
        self.map = Some(map);
        Ok(())
    }

    /// In the textures that are written next.
    fn make_room(&mut self, map: Map) -> Result<()> {
        let size_of = |texture: &wgpu::Texture| [texture.width(), texture.height()];
        let size = [0, 1].map(|i| size_of(&self.colours)[i].max(map.size[i].next_multiple_of(64)));
        for texture in [&mut self.colours, &mut self.memories[1]] {
            if size_of(texture) != size {
                let create = || self.gpu.attachment("map", size, texture.format());
                *texture = self.gpu.allocate("the picture", create)?;
            }
        }
        Ok(())
    }
}

/// What a counter's bins are of.
#[derive(Clone, Copy, PartialEq)]
pub struct Counted {
    pub map: Map,
    pub generation: u64,
    pub rule: Rule,
    pub grid: Grid,
}

impl Counted {
    pub fn of<C: Counter>(world: &C::World, map: Map, detail: Detail) -> Self {
        let generation = C::generation_shown(world, map.level, detail);
        Self { map, generation, rule: world.rule(), grid: world.grid() }
    }
}

/// Whether the weather's chart colours the map. Life's cells show their fronts by themselves.
fn shows_fronts(rule: &Rule, level: u32) -> bool {
    level > 0 && !rule.is_life()
}

/// Those that make colours of a map at this level.
pub fn passes(rule: &Rule, has_weather: bool, params: &DrawParams, level: u32) -> Vec<Pass> {
    let always = [Pass::Carry, Pass::Ramps, developing(rule, has_weather, params, level)];
    tissue_passes(rule, params).into_iter().flatten().chain(always).collect()
}

fn developing(rule: &Rule, has_weather: bool, params: &DrawParams, level: u32) -> Pass {
    let accent = match level {
        _ if has_weather && shows_fronts(rule, level) => Accent::Fronts,
        GRAINY_LEVEL.. => Accent::Grain,
        _ => Accent::None,
    };
    Pass::Develop {
        accent,
        bin: Bin::at(level, rule),
        style: params.palette.style,
        cells: Cells::of(rule, params.palette.style),
    }
}

fn tissue_passes(rule: &Rule, params: &DrawParams) -> Option<[Pass; 5]> {
    let Cells::Tissue { fades } = Cells::of(rule, params.palette.style) else { return None };
    Some(Tissue::passes(fades))
}
