// Marks tiles for the next pass, after something other than a pass has written to them.

// A slot, the bits of its status to keep, and those to set.
struct Mark {
    slot: u32,
    keep: u32,
    add: u32,
}

@group(0) @binding(0) var<storage, read> marks: array<Mark>;
@group(0) @binding(1) var<storage, read_write> statuses: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < arrayLength(&marks) {
        let mark = marks[id.x];
        statuses[mark.slot] = (statuses[mark.slot] & mark.keep) | mark.add;
    }
}
