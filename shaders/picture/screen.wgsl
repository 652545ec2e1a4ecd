// Where the map lies on the screen, for `tissue.wgsl`, `bloom.wgsl` and `paint.wgsl`.

struct Screen {
    // What is shown of the grid, in map texels: left, top, right, bottom.
    walls: vec4<f32>,
    // The map position in the screen's top-left corner, and the way to its right and its bottom edge.
    corner: vec2<f32>,
    across: vec2<f32>,
    down: vec2<f32>,
    // 1 over the size of the texture that holds the map.
    texel: vec2<f32>,
    // Pixels a texel.
    zoom: f32,
    opacity: f32,
    // The widths of the two blurs of `tissue.wgsl`, in texels.
    softness: vec2<f32>,
    brightness: f32,
    // By about this share, the glow of a plain soup differs from place to place.
    unevenness: f32,
    unused: vec2<f32>,
}

@group(0) @binding(0) var<uniform> screen: Screen;
@group(0) @binding(1) var smoothly: sampler;
@group(0) @binding(2) var source: texture_2d<f32>;

// All that is linear over the screen is left to the rasteriser.
struct Fragment {
    @builtin(position) pixel: vec4<f32>,
    @location(0) uv: vec2<f32>,
    // On the map, and how far inside each wall.
    @location(1) at: vec2<f32>,
    @location(2) margins: vec4<f32>,
    @location(3) @interpolate(flat, either) texel: vec2<f32>,
    // Pixels a texel, and texels a pixel.
    @location(4) @interpolate(flat, either) zoom: f32,
    @location(5) @interpolate(flat, either) span: f32,
    @location(6) @interpolate(flat, either) opacity: f32,
    @location(7) @interpolate(flat, either) brightness: f32,
}

@vertex
fn whole_screen(@builtin(vertex_index) corner: u32) -> Fragment {
    let uv = uv_of(corner);
    let at = screen.corner + uv.x * screen.across + uv.y * screen.down;
    let margins = vec4(at - screen.walls.xy, screen.walls.zw - at);
    return Fragment(position_of(uv), uv, at, margins, screen.texel, screen.zoom, 1.0 / screen.zoom, screen.opacity, screen.brightness);
}

fn is_within_walls(in: Fragment) -> bool {
    let least = min(in.margins.xy, in.margins.zw);
    // On a screen with an odd side, a wall may run through the very middle of its last pixels.
    return min(least.x, least.y) >= -0.01;
}

fn sample_at(uv: vec2<f32>) -> vec4<f32> {
    return textureSample(source, smoothly, uv);
}

fn map_at(in: Fragment, at: vec2<f32>) -> vec4<f32> {
    return sample_at(at * in.texel);
}
