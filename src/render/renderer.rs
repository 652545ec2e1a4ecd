//! The drawing passes and the textures that they keep from frame to frame.

use super::{
    Camera, Theme,
    frame::{Frame, Past},
    map::{GLOW_STEP, Map},
    passes::{Brush, Developing, Kernel, Painter},
};
use crate::{
    engine::gpu::{BIN_BYTES, Detail, Gatherer, GpuEngine},
    error::Result,
    gpu::{Binding, Gpu, Ticket},
};

/// While paused, a step of more generations than this is a jump, which leaves no trails.
const LONGEST_STEP: u64 = 16;

/// In blocks of this level and above, the phase of an oscillator cannot be seen.
const PHASELESS_LEVEL: u32 = 3;

/// Activity is measured in this many zones across the map, and as many down.
pub const ZONES: usize = 8;

/// For each zone in reading order, how many of the map's texels changed in the last frame.
pub type Activity = [u32; ZONES * ZONES];

/// How to draw one frame.
#[derive(Clone, Copy)]
pub struct Shot {
    pub camera: Camera,
    pub theme: Theme,
    /// Since the last frame.
    pub seconds: f32,
    /// Generations a second; 0 while paused.
    pub speed: f32,
    /// Below 1, what the target held shows through.
    pub opacity: f32,
}

#[derive(Clone, Copy, Default)]
pub struct RendererOptions {
    /// Whether to measure [`Activity`].
    pub metered: bool,
    /// Whether the same frames must give the same pixels every time, however much that costs.
    pub repeatable: bool,
}

/// What has a texel for each of the map's.
struct Canvas {
    size: [u32; 2],
    bins: wgpu::Buffer,
    colours: wgpu::Texture,
    glow: wgpu::Texture,
}

impl Canvas {
    fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        Self {
            size,
            bins: gpu.storage(
                "bins",
                BIN_BYTES * u64::from(size[0] * size[1]).min(super::map::MAX_TEXELS),
            ),
            colours: gpu.texture("colours", size, wgpu::TextureFormat::Rgba16Float),
            glow: gpu.texture(
                "glow",
                size.map(|side| side / GLOW_STEP),
                wgpu::TextureFormat::Rgba16Float,
            ),
        }
    }
}

/// Draws one universe, frame after frame.
pub struct Renderer {
    gpu: Gpu,
    gatherer: Gatherer,
    canvas: Canvas,
    /// The last frame's memory, and the texture for the next one's.
    memories: [wgpu::Texture; 2],
    exposure: wgpu::Buffer,
    activity: wgpu::Buffer,
    pub options: RendererOptions,
    sampler: wgpu::Sampler,
    /// What the last frame was painted from, and with.
    painted: Option<(wgpu::BindGroup, Painter)>,
    past: Option<Past>,
}

impl Renderer {
    pub fn new(gpu: &Gpu, options: RendererOptions) -> Self {
        let size = [GLOW_STEP; 2];
        let linear = wgpu::FilterMode::Linear;
        Self {
            gpu: gpu.clone(),
            gatherer: Gatherer::default(),
            canvas: Canvas::new(gpu, size),
            memories: [0, 1].map(|_| memory(gpu, size)),
            exposure: gpu.storage("exposure", 12),
            activity: gpu.storage("activity", size_of::<Activity>() as u64),
            options,
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: linear,
                min_filter: linear,
                ..Default::default()
            }),
            painted: None,
            past: None,
        }
    }

    /// Whether [`Self::record`] can do without waiting for a pipeline. Those for other zooms are
    /// started too.
    pub fn is_compiled(
        &self,
        engine: &GpuEngine,
        shot: &Shot,
        format: wgpu::TextureFormat,
    ) -> bool {
        let (gpu, map) = (&self.gpu, Map::under(&shot.camera));
        let developing =
            Developing::new(&Frame::new(engine, shot, map, None), self.options.metered);
        let painter = Painter::new(shot, map, format);
        let is_ready = Gatherer::is_compiled(engine, map.level)
            & gpu.are_compiled(developing.kernels())
            & gpu.is_compiled(&painter);
        gpu.are_compiled(developing.zoomed().kernels());
        gpu.are_compiled(Brush::ALL.map(|brush| Painter { brush, blends: false, ..painter }));
        is_ready
    }

    /// `target` has the camera's size. Trails carry over from the last frame, unless the engine has
    /// been started anew since, or has jumped.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        engine: &mut GpuEngine,
        shot: &Shot,
        target: &wgpu::TextureView,
    ) -> Result<()> {
        let map = Map::under(&shot.camera);
        self.make_room(map)?;
        let now = Past { map, generation: engine.generation(), revision: engine.revision() };
        let leads_here = |past: &Past| {
            past.revision.start == now.revision.start
                && (shot.speed > 0.0 || now.generation - past.generation <= LONGEST_STEP)
        };
        let past = self.past.replace(now).filter(leads_here);
        let frame = Frame::new(engine, shot, map, past);
        let uniform = self.gpu.uniform_of("frame", &frame);

        if past != Some(now) {
            let is_exact = self.options.repeatable || map.level < PHASELESS_LEVEL;
            let detail = if is_exact { Detail::Exact } else { Detail::SleepersStill };
            self.gatherer.record(encoder, engine, map, detail, &self.canvas.bins);
        }
        self.record_developing(encoder, map, &frame, &uniform);
        let bindings = [
            Binding::Uniform(&uniform),
            Binding::Load(&self.canvas.colours),
            Binding::Sampler(&self.sampler),
            Binding::Load(&self.canvas.glow),
        ];
        let group = self.gpu.group_for(wgpu::ShaderStages::FRAGMENT, &bindings);
        let painter = Painter::new(shot, map, target.texture().format());
        self.paint(encoder, &group, painter, target);
        self.painted = Some((group, painter));
        Ok(())
    }

    /// Whether [`Self::repeat`] has a frame and a pipeline for a target in this format.
    pub fn can_repeat_in(&self, format: wgpu::TextureFormat) -> bool {
        self.painted
            .as_ref()
            .is_some_and(|&(_, painter)| self.gpu.is_compiled(&Painter { format, ..painter }))
    }

    /// Paints the last frame again if it can, and otherwise black.
    pub fn repeat(&self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) {
        let format = target.texture().format();
        match self.painted.as_ref().filter(|_| self.can_repeat_in(format)) {
            Some((group, painter)) => {
                self.paint(encoder, group, Painter { format, ..*painter }, target)
            }
            None => clear(encoder, target),
        }
    }

    /// Starts reading the last frame's [`Activity`].
    pub fn start_reading_activity(
        &self,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<Ticket<Activity>> {
        self.gpu.read_buffer(encoder, &self.activity, 1)
    }

    fn make_room(&mut self, map: Map) -> Result<()> {
        let size = [0, 1].map(|i| self.canvas.size[i].max(map.size[i].next_multiple_of(128)));
        if size != self.canvas.size {
            self.canvas = self.gpu.allocate("the picture", || Canvas::new(&self.gpu, size))?;
        }
        if [self.memories[1].width(), self.memories[1].height()] != size {
            self.memories[1] = self.gpu.allocate("the picture", || memory(&self.gpu, size))?;
        }
        Ok(())
    }

    fn record_developing(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        map: Map,
        frame: &Frame,
        uniform: &wgpu::Buffer,
    ) {
        let Self { gpu, canvas, .. } = self;
        let develop = gpu.group(&[
            Binding::Uniform(uniform),
            Binding::Read(&canvas.bins),
            Binding::Write(&self.exposure),
            Binding::Write(&self.activity),
            Binding::Load(&self.memories[0]),
            Binding::Store(&self.memories[1]),
            Binding::Store(&canvas.colours),
        ]);
        self.memories.swap(0, 1);
        encoder.clear_buffer(&self.activity, 0, None);

        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some("develop"),
            ..Default::default()
        });
        let mut run = |kernel: Kernel, group: &wgpu::BindGroup, [x, y]: [u32; 2]| {
            pass.set_pipeline(&gpu.pipeline(&kernel));
            pass.set_bind_group(0, group, &[]);
            pass.dispatch_workgroups(x.div_ceil(8), y.div_ceil(8), 1);
        };
        let developing = Developing::new(frame, self.options.metered);
        if map.level > 0 {
            run(Kernel::Expose(developing), &develop, [1, 1]);
        }
        run(Kernel::Develop(developing), &develop, map.size);
        if frame.palette.glow > 0.0 {
            let glow = gpu.group(&[
                Binding::Uniform(uniform),
                Binding::Load(&canvas.colours),
                Binding::Sampler(&self.sampler),
                Binding::Store(&canvas.glow),
            ]);
            run(Kernel::Glow, &glow, map.size.map(|side| side / GLOW_STEP));
        }
    }

    fn paint(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        group: &wgpu::BindGroup,
        painter: Painter,
        target: &wgpu::TextureView,
    ) {
        let mut pass = begin_painting(encoder, target);
        pass.set_pipeline(&self.gpu.pipeline(&painter));
        pass.set_bind_group(0, group, &[]);
        pass.draw(0..3, 0..1);
    }
}

/// A render pass over what `target` holds.
pub fn begin_painting<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    begin_render_pass(encoder, target, wgpu::LoadOp::Load)
}

pub fn clear(encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) {
    begin_render_pass(encoder, target, wgpu::LoadOp::Clear(wgpu::Color::BLACK));
}

fn begin_render_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("paint"),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
        })],
        ..Default::default()
    })
}

fn memory(gpu: &Gpu, size: [u32; 2]) -> wgpu::Texture {
    gpu.texture("memory", size, wgpu::TextureFormat::Rgba32Uint)
}
