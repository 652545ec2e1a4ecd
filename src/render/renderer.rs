//! The drawing passes and the textures that they keep from frame to frame.

use super::{
    Camera, Theme,
    frame::{Frame, Past},
    map::{GLOW_STEP, Map},
    passes::{Brush, Developing, Kernel, Painter},
};
use crate::{
    engine::{
        Engine,
        gpu::{BIN_BYTES, Detail, Gatherer, GpuEngine},
    },
    error::Result,
    gpu::{Binding, Gpu, Group, Ticket},
};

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
    frame: wgpu::Buffer,
    exposure: wgpu::Buffer,
    activity: wgpu::Buffer,
    options: RendererOptions,
    sampler: wgpu::Sampler,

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
            frame: gpu.uniform::<Frame>("frame"),
            exposure: gpu.storage("exposure", 12),
            activity: gpu.storage("activity", size_of::<Activity>() as u64),
            options,
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: linear,
                min_filter: linear,
                ..Default::default()
            }),

            past: None,
        }
    }

    /// Drops the trails, as another universe is about to be drawn.
    pub fn forget(&mut self) {
        self.past = None;
    }

    /// `target` has the camera's size, and a format that is not sRGB.
    pub fn draw(
        &mut self,
        engine: &mut GpuEngine,
        shot: &Shot,
        target: &wgpu::TextureView,
    ) -> Result<()> {
        let map = Map::under(&shot.camera);
        self.make_room(map)?;
        let gpu = self.gpu.clone();
        let frame = Frame::new(engine, shot, map, self.past);
        gpu.write(&self.frame, &[frame]);

        let now = Past { map, generation: engine.generation(), edits: engine.edits() };
        let mut encoder = gpu.encoder();
        if self.past.replace(now) != Some(now) {
            let is_exact = self.options.repeatable || map.level < PHASELESS_LEVEL;
            let detail = if is_exact { Detail::Exact } else { Detail::SleepersStill };
            self.gatherer.record(&mut encoder, engine, map, detail, &self.canvas.bins);
        }
        self.record_developing(&mut encoder, map, &frame);
        self.record_painting(&mut encoder, shot, map, target);
        gpu.submit(encoder)
    }

    /// Starts reading the last frame's [`Activity`].
    pub fn start_reading_activity(&self) -> Result<Ticket<Activity>> {
        self.gpu.submit_slice(|slice| self.gpu.read_buffer(slice.encoder, &self.activity, 1))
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

    fn record_developing(&mut self, encoder: &mut wgpu::CommandEncoder, map: Map, frame: &Frame) {
        let Self { gpu, canvas, .. } = self;
        let develop = gpu.group(&[
            Binding::Uniform(&self.frame),
            Binding::Read(&canvas.bins),
            Binding::Write(&self.exposure),
            Binding::Write(&self.activity),
            Binding::Load(&self.memories[0]),
            Binding::Store(&self.memories[1]),
            Binding::Store(&canvas.colours),
        ]);
        self.memories.swap(0, 1);
        encoder.clear_buffer(&self.activity, 0, None);

        let mut pass = encoder.begin_compute_pass(&Default::default());
        let mut run = |kernel: Kernel, group: &Group, [x, y]: [u32; 2]| {
            pass.set_pipeline(&gpu.pipeline(&kernel, &[group]));
            pass.set_bind_group(0, &group.group, &[]);
            pass.dispatch_workgroups(x.div_ceil(8), y.div_ceil(8), 1);
        };
        let developing = Developing::new(frame, self.options.metered);
        if map.level > 0 {
            run(Kernel::Expose(developing), &develop, [1, 1]);
        }
        run(Kernel::Develop(developing), &develop, map.size);
        if frame.palette.glow > 0.0 {
            let glow = gpu.group(&[
                Binding::Uniform(&self.frame),
                Binding::Load(&canvas.colours),
                Binding::Sampler(&self.sampler),
                Binding::Store(&canvas.glow),
            ]);
            run(Kernel::Glow, &glow, map.size.map(|side| side / GLOW_STEP));
        }
    }

    fn record_painting(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        shot: &Shot,
        map: Map,
        target: &wgpu::TextureView,
    ) {
        let Self { gpu, canvas, .. } = self;
        let bindings = [
            Binding::Uniform(&self.frame),
            Binding::Load(&canvas.colours),
            Binding::Sampler(&self.sampler),
            Binding::Load(&canvas.glow),
        ];
        let group = gpu.group_for(wgpu::ShaderStages::FRAGMENT, &bindings);
        let painter = Painter {
            brush: Brush::for_view(&shot.camera, map),
            format: target.texture().format(),
            blends: shot.opacity < 1.0,
        };
        let mut pass = begin_painting(encoder, target);
        pass.set_pipeline(&gpu.pipeline(&painter, &[&group]));
        pass.set_bind_group(0, &group.group, &[]);
        pass.draw(0..3, 0..1);
    }
}

/// A render pass over what `target` holds.
pub fn begin_painting<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops,
        })],
        ..Default::default()
    })
}

fn memory(gpu: &Gpu, size: [u32; 2]) -> wgpu::Texture {
    gpu.texture("memory", size, wgpu::TextureFormat::Rgba32Uint)
}
