// Lists the words that still have cells, so that only those are read back.

@group(0) @binding(4) var<storage, read_write> cells: array<u32>;

@compute @workgroup_size(16, 4)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let block = vec2<i32>(id.xy);
    if !is_inside(block) {
        return;
    }
    for (var y = 32 * block.y; y < 32 * block.y + 32; y++) {
        let index = y * band.size.x + block.x;
        let word = cells[index];
        if word != 0u {
            let place = atomicAdd(&findings.count, 1u);
            if place < arrayLength(&findings.words) {
                findings.words[place] = vec2(u32(index), word);
            }
        }
    }
}
