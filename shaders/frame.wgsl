// What the passes after the gathering know about one frame. Colours are linear.

struct Palette {
    background: vec4<f32>,
    // From the newest or liveliest cells to the oldest.
    ramp: array<vec4<f32>, 4>,
    // Where cells have just been, and where they were a while ago.
    trail: array<vec4<f32>, 2>,
    players: array<vec4<f32>, 2>,
    // Added to the background for grid lines.
    grid: vec4<f32>,
    glow: f32,
    // 0: by activity. 1: by age. 2: by what the rule does next. It reaches the kernel as constants.
    colouring: u32,
    // How much of a cell's corner is rounded off, and how wide the gap around it is.
    roundness: f32,
    gap: f32,
}

struct Frame {
    palette: Palette,
    // A bit for each neighbourhood in which the middle cell lives.
    rule: array<vec4<u32>, 4>,
    // The grid in map texels: left, top, right, bottom.
    walls: vec4<f32>,

    size: vec2<u32>,
    // The last frame's map: texel t of this one was its texel t * old_scale + old_offset.
    old_size: vec2<u32>,
    old_offset: vec2<f32>,
    // The screen: pixel p shows map position corner + p.x * across + p.y * down.
    corner: vec2<f32>,
    across: vec2<f32>,
    down: vec2<f32>,
    old_scale: f32,

    block_cells: f32,
    generations: f32,
    parity: u32,
    // Seconds on the clock, and seconds in which the world has moved.
    seconds: f32,
    moving_seconds: f32,
    // 1 when generations pass so fast that a blinker is better shown as both its phases.
    blending: f32,
    // 1 in the generations in which a strobing rule has lit up empty space.
    inverted: u32,
    states: u32,
    two_players: u32,
    opacity: f32,
    unused: f32,
}
