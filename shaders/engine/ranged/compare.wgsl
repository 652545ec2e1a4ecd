// Writes the statuses after `strip.wgsl`, in which several workgroups share a tile. That kernel
// has left SLEPT in the status of each tile that it did not step.

const LANES = 64u;

@group(2) @binding(0) var<storage, read_write> next_statuses: array<u32>;
@group(3) @binding(0) var stepped: texture_2d_array<u32>;

var<workgroup> found: atomic<u32>;
var<workgroup> left_status: u32;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let item = item_of(group);
    if !is_in_batch(item) {
        return;
    }
    let slot = slot_of(item);
    if lane == 0u {
        left_status = next_statuses[slot];
        atomicStore(&found, 0u);
    }
    if workgroupUniformLoad(&left_status) == SLEPT {
        if lane == 0u {
            next_statuses[slot] = status_after_sleep(statuses[slot]);
        }
        return;
    }

    var bits = 0u;
    for (var row = tiles[slot].top + lane; row < tiles[slot].bottom; row += LANES) {
        let address = address_of(slot, row);
        @unroll for (var plane = 0u; plane < PLANES; plane++) {
            @unroll for (var part = 0u; part < PARTS; part++) {
                let before = load(address, part, plane);
                let after = textureLoad(stepped, texel_at(address, part, plane), address.z, 0);
                bits |= select(WAKES_ITSELF, 0u, is_empty(before ^ after)) | select(OCCUPIED, 0u, is_empty(before | after));
            }
        }
    }
    atomicOr(&found, bits);
    workgroupBarrier();
    if lane == 0u {
        next_statuses[slot] = status_after(statuses[slot], atomicLoad(&found));
    }
}
