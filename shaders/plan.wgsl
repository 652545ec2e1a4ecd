// Turns the survey's marks into a list of awake tiles and the sizes of the dispatches over it.
// One workgroup does it all, which keeps the list in order: neighbouring invocations of the step
// kernel then read neighbouring texels.

const THREADS = 64u;

@group(1) @binding(0) var<storage, read_write> schedule: Schedule;
@group(1) @binding(1) var<storage, read_write> marks: array<Marks>;
@group(1) @binding(2) var<storage, read_write> dispatches: array<array<u32, 3>>;
// Which tiles hold cells in either texture. The infinite plane grows and shrinks by this.
@group(1) @binding(3) var<storage, read_write> occupancy: array<u32>;

var<workgroup> counts: array<u32, THREADS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32) {
    let words = (atlas.slots + 31u) / 32u;
    let share = (words + THREADS - 1u) / THREADS;
    let first = thread * share;
    let end = min(first + share, words);

    var count = 0u;
    for (var word = first; word < end; word += 1u) {
        count += countOneBits(atomicLoad(&marks[word].awake));
    }
    counts[thread] = count;
    workgroupBarrier();

    var position = 0u;
    var total = 0u;
    for (var other = 0u; other < THREADS; other += 1u) {
        position += select(0u, counts[other], other < thread);
        total += counts[other];
    }

    for (var word = first; word < end; word += 1u) {
        var awake = atomicExchange(&marks[word].awake, 0u);
        // The next survey looks at the awake tiles again; sleeping ones keep their bit.
        occupancy[word] = atomicAnd(&marks[word].occupied, ~awake);
        for (; awake != 0u; awake &= awake - 1u) {
            schedule.slots[position] = 32u * word + firstTrailingBit(awake);
            position += 1u;
        }
    }

    var strips = 1u;
    while total * strips < INVOCATIONS && TILE_HEIGHT / strips > SHORTEST_STRIP {
        strips *= 2u;
    }
    if thread == 0u {
        schedule.count = total;
        schedule.strip_height = TILE_HEIGHT / strips;
    }
    for (var part = thread; part < arrayLength(&dispatches); part += THREADS) {
        let invocations = min(max(total * strips, part * BATCH) - part * BATCH, BATCH);
        dispatches[part] = array((invocations + WORKGROUP - 1u) / WORKGROUP, 1u, 1u);
    }
}
