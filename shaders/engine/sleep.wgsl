// Which tiles may sleep through a pass. `cells.wgsl` lists the bits of a status.

// A tile that changes on all four sides will hardly stop at once, so it is not compared for so
// many passes. That keeps the cost of skipping away from a fresh soup.
const LIVELY_PASSES = 7u;

// If nothing in a tile or its halo changed in the last pass, another of the same length would
// change nothing in it. Then both textures hold its cells already.
fn is_awake(slot: u32) -> bool {
    // Most tiles that are awake have changed themselves, and need not look around.
    var woken = (batch.flags & ALL_AWAKE) | (statuses[slot] & WAKES_ITSELF);
    if woken == 0u {
        @unroll for (var i = 0u; i < 9u; i++) {
            woken |= statuses[tiles[slot].around[i]] & (0x100u >> i);
        }
    }
    return woken != 0u;
}

// `found` has the low ten bits of the new status.
fn status_after(status: u32, found: u32) -> u32 {
    const FOUR_SIDES = 0xaau;
    if (found & FOUR_SIDES) == FOUR_SIDES {
        return WAKES_ALL | OCCUPIED | (LIVELY_PASSES * ONE_UNCHECKED_PASS);
    }
    let quiet_passes = min(status / ONE_QUIET_PASS + 1u, 0xffffu);
    return found | select(0u, quiet_passes * ONE_QUIET_PASS, (found & WAKES_ALL) == 0u);
}

fn status_after_sleep(status: u32) -> u32 {
    return status_after(status, status & OCCUPIED) | SLEPT;
}
