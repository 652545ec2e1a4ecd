//! What the passes share that sample a map.

use lifesoup_gpu::{Gpu, Slot, Source, shader_file};
use lifesoup_life::Rect;
use lifesoup_map::Map;

use super::{
    DrawParams,
    map::{locate, walls_on},
    pass::{COLOUR, LIGHT, common_source, texture},
};

/// Group 0 of a pass that samples one texture.
pub const FROM_COLOURS: &[Slot] = &[Slot::Uniform, Slot::Sampler, texture(COLOUR)];
pub const FROM_LIGHT: &[Slot] = &[Slot::Uniform, Slot::Sampler, texture(LIGHT)];

pub fn source() -> Source {
    common_source().code(shader_file!("picture/palette")).code(shader_file!("picture/screen"))
}

/// `Screen` in `shaders/picture/screen.wgsl`, which explains the fields.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Screen {
    pub walls: [f32; 4],
    pub corner: [f32; 2],
    pub across: [f32; 2],
    pub down: [f32; 2],
    pub texel: [f32; 2],
    pub zoom: f32,
    pub opacity: f32,
    pub softness: [f32; 2],
    pub brightness: f32,
    pub unevenness: f32,
    pub unused: [f32; 2],
}

impl Screen {
    pub fn new(
        map: Map,
        walls: Option<Rect>,
        colours: &wgpu::Texture,
        params: &DrawParams,
    ) -> Self {
        let camera = params.camera;
        let way = |pixels: [f64; 2]| {
            (camera.cells_for(pixels.into()) / map.block_side()).as_vec2().into()
        };
        Self {
            walls: walls_on(map, walls),
            corner: locate(map, camera.position_at(glam::DVec2::ZERO)),
            across: way([camera.screen.width.into(), 0.0]),
            down: way([0.0, camera.screen.height.into()]),
            texel: texel_of(colours),
            zoom: (camera.zoom * map.block_side()) as f32,
            opacity: params.opacity,
            brightness: params.brightness,
            unevenness: (2.4 * camera.zoom).clamp(0.05, 1.6) as f32,
            ..bytemuck::Zeroable::zeroed()
        }
    }

    /// With a pixel for each texel of a map, which is in `texture`.
    pub fn of_map(map: Map, texture: &wgpu::Texture) -> Self {
        let [width, height] = map.size.map(|side| side as f32);
        Self {
            walls: [0.0, 0.0, width, height],
            across: [width, 0.0],
            down: [0.0, height],
            texel: texel_of(texture),
            zoom: 1.0,
            ..bytemuck::Zeroable::zeroed()
        }
    }
}

fn texel_of(texture: &wgpu::Texture) -> [f32; 2] {
    [texture.width(), texture.height()].map(|side| 1.0 / side as f32)
}

pub fn bilinear(gpu: &Gpu) -> wgpu::Sampler {
    let linear = wgpu::FilterMode::Linear;
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("bilinear"),
        mag_filter: linear,
        min_filter: linear,
        lod_max_clamp: 0.0,
        ..Default::default()
    })
}
