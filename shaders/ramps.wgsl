// Colours from the stops of PALETTE.

// From nothing at 0, through the four colours of fire.
fn fire_at(heat: f32) -> vec3<f32> {
    let stops = PALETTE.fire;
    let steps = saturate(4.0 * heat - vec4(0.0, 1.0, 2.0, 3.0));
    // Squared, as light adds up faster than it seems to.
    let eased = steps * mix(steps, vec4(1.0), 0.3);
    return mix(mix(mix(stops[0].rgb * eased.x, stops[1].rgb, eased.y), stops[2].rgb, eased.z), stops[3].rgb, eased.w);
}

fn among(stops: array<vec4<f32>, 3>, position: f32) -> vec3<f32> {
    return mix(mix(stops[0].rgb, stops[1].rgb, saturate(2.0 * position)), stops[2].rgb, saturate(2.0 * position - 1.0));
}
