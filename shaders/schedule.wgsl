// The tiles that are awake, as the plan kernel lists them for the step and survey kernels.

struct Schedule {
    count: u32,
    // Few awake tiles are cut into short strips, so that they still fill the GPU.
    strip_height: u32,
    slots: array<u32>,
}

// A bit for each of 32 slots.
struct Marks {
    awake: atomic<u32>,
    occupied: atomic<u32>,
}
