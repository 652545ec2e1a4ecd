// Where the map lies on the screen, for `bloom.wgsl` and `paint.wgsl`.

struct Screen {
    palette: Palette,
    // What is shown of the grid, in map texels: left, top, right, bottom.
    walls: vec4<f32>,
    // Pixel p shows map position corner + p.x * across + p.y * down.
    corner: vec2<f32>,
    across: vec2<f32>,
    down: vec2<f32>,
    size: vec2<f32>,
    // 1 over the size of the texture that holds the map.
    texel: vec2<f32>,
    opacity: f32,
    unused: f32,
}

@group(0) @binding(0) var<uniform> screen: Screen;
@group(0) @binding(1) var smoothly: sampler;
@group(0) @binding(2) var source: texture_2d<f32>;

fn on_map(pixel: vec2<f32>) -> vec2<f32> {
    return screen.corner + pixel.x * screen.across + pixel.y * screen.down;
}

fn is_within_walls(at: vec2<f32>) -> bool {
    return all(at >= screen.walls.xy) & all(at < screen.walls.zw);
}

fn sample_at(uv: vec2<f32>) -> vec4<f32> {
    return textureSampleLevel(source, smoothly, uv, 0.0);
}

fn map_at(at: vec2<f32>) -> vec4<f32> {
    return sample_at(at * screen.texel);
}
