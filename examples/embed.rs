//! A soup inside a wgpu program that owns the device, the encoder and the texture.
//! Yours would present each frame. This one has no window, so it prints the last in characters.
//!
//!     cargo run --example embed --no-default-features

use lifesoup::{Grid, Rule, Size, Soup, Theme, Viewer, wgpu};

const WIDTH: u32 = 64;
const HEIGHT: u32 = 24;
const GENERATIONS: u64 = 100;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let instance = wgpu::Instance::default();
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("my picture"),
        size: wgpu::Extent3d { width: WIDTH, height: HEIGHT, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    let view = texture.create_view(&Default::default());

    let size = Size::new(WIDTH, HEIGHT)?;
    let soup = Soup::new(size, 1, 0.5)?;
    let mut viewer = Viewer::new(&device, &queue, soup, Rule::LIFE, Grid::Wrap(size))?;
    viewer.set_theme(Theme::Paper);
    // Leave these two out, and it runs at 60 generations a second.
    viewer.set_speed(0.0);
    viewer.go_to(GENERATIONS);

    // The frame loop. A second a frame lets the picture come to rest at once.
    loop {
        let mut encoder = device.create_command_encoder(&Default::default());
        let is_new = viewer.record(&mut encoder, &view, 1.0)?;
        queue.submit([encoder.finish()]);
        if is_new && viewer.generation() == GENERATIONS {
            break;
        }
        std::thread::sleep(std::time::Duration::from_millis(16));
    }

    print_picture(&device, &queue, &texture)
}

fn print_picture(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    texture: &wgpu::Texture,
) -> Result<(), Box<dyn std::error::Error>> {
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("my pixels"),
        size: u64::from(4 * WIDTH * HEIGHT),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * WIDTH), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    let target = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., |_| {});
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;

    for row in buffer.get_mapped_range(..)?.chunks(4 * WIDTH as usize) {
        let cell = |pixel: &[u8]| if pixel[0] < 128 { 'O' } else { '.' };
        println!("{}", String::from_iter(row.chunks(4).map(cell)));
    }
    Ok(())
}
