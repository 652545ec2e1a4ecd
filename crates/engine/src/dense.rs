//! Larger than Life on the CPU, with a byte for each cell of a bounded grid.
//!
//! Each column has prefix sums, so a vertical run of neighbours is the difference of two of them.
//! Those are added up for many cells at once in the vector units.

use lifesoup_base::{Error, Result};
use lifesoup_life::{
    Census, Grid, Pattern, Rect, Setup, Size,
    objects::ObjectCensus,
    ranged::{Counts, Outline, Ranged},
};
use rayon::prelude::*;

use crate::{Engine, GoOn, ReferenceEngine, reference::MAX_GRID_CELLS};

/// The count of a column has 8 bits.
const LONGEST_RANGE: u32 = 127;

/// So many counts stay in registers while their columns are added.
const LANES: usize = 256;

/// A thread takes a band of this many rows, in blocks whose sums fit its cache.
const BAND_ROWS: usize = 128;
const BLOCK_COLUMNS: usize = 2 * LANES;

pub struct DenseEngine {
    /// It keeps the cells and lets the weather fall. Only its step is replaced.
    world: ReferenceEngine,
    stepper: Stepper,
    spare: Vec<u8>,
}

struct Stepper {
    rule: &'static Ranged,
    size: Size,
    wraps: bool,
    /// For each column of the neighbourhood from the left, how far it reaches up and down.
    reaches: Vec<usize>,
    /// With the middle cell counted.
    survival: Counts,
}

impl DenseEngine {
    pub fn runs(setup: &Setup) -> bool {
        use Outline::{Circle, Diamond, Disc, Square};
        let suits = |rule: &Ranged| {
            rule.range <= LONGEST_RANGE
                && matches!(rule.outline(), Some(Square | Diamond | Disc | Circle))
        };
        setup.rule.ranged().is_some_and(suits)
            && setup.grid.size().is_some_and(|size| size.cells() <= MAX_GRID_CELLS)
    }

    pub fn new(setup: &Setup) -> Result<Self> {
        let (Some(rule), Some(size), true) =
            (setup.rule.ranged(), setup.grid.size(), Self::runs(setup))
        else {
            return Err(Error::Unsupported(format!(
                "the CPU engine runs Larger than Life only with NM, NN, NC or N2, up to a range of \
                 {LONGEST_RANGE}, on a grid with edges of up to {MAX_GRID_CELLS} cells: choose another engine"
            )));
        };
        let range = rule.range as i32;
        let reach = |x| (1..=range).take_while(|&y| rule.weight_with_middle(x, y) != 0).count();
        let stepper = Stepper {
            rule,
            size,
            wraps: matches!(setup.grid, Grid::Wrap(_)),
            reaches: (-range..=range).map(reach).collect(),
            survival: rule.survival.moved(1),
        };
        Ok(Self {
            world: ReferenceEngine::new(setup)?,
            stepper,
            spare: vec![0; size.cells() as usize],
        })
    }

    /// Every cell, in reading order.
    pub fn states(&self) -> &[u8] {
        self.world.states()
    }
}

impl Stepper {
    /// Where a row or a column is on the grid, if it is.
    fn locate(&self, index: isize, side: u32) -> Option<usize> {
        let side = side as isize;
        (self.wraps || (0..side).contains(&index)).then(|| index.rem_euclid(side) as usize)
    }

    /// Copies the cells of row `y`, from column `left` on.
    fn copy_row(&self, states: &[u8], y: isize, left: isize, mut into: &mut [u8]) {
        into.fill(0);
        let (width, mut x) = (self.size.width as usize, left);
        let Some(y) = self.locate(y, self.size.height) else { return };
        while !into.is_empty() {
            let length = (width - x.rem_euclid(width as isize) as usize).min(into.len());
            let piece = into.split_off_mut(..length).unwrap_or_default();
            if let Some(x) = self.locate(x, self.size.width) {
                piece.copy_from_slice(&states[y * width + x..][..length]);
            }
            x += length as isize;
        }
    }
}

/// Writes the next states of the rows from `top` on into `band`.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn step_band(stepper: &Stepper, states: &[u8], top: usize, band: &mut [u8]) {
    let (width, range) = (stepper.size.width as usize, stepper.rule.range as usize);
    let columns = BLOCK_COLUMNS.min(width.next_multiple_of(LANES));
    // Row i of `sums` counts the live cells in the first i rows, from `range` above the band.
    let (pitch, rows) = (columns + 2 * range, band.len() / width + 2 * range);
    let (mut cells, mut sums) = (vec![0; pitch * rows], vec![0u8; pitch * (rows + 1)]);
    for left in (0..width).step_by(columns) {
        for (row, cells) in cells.chunks_mut(pitch).enumerate() {
            stepper.copy_row(
                states,
                (top + row) as isize - range as isize,
                left as isize - range as isize,
                cells,
            );
            let (above, own) = sums[row * pitch..].split_at_mut(pitch);
            for ((sum, above), &state) in own.iter_mut().zip(&*above).zip(&*cells) {
                *sum = above.wrapping_add(u8::from(state == 1));
            }
        }
        for (y, next) in band.chunks_mut(width).enumerate() {
            for (chunk, next) in next[left..width.min(left + columns)].chunks_mut(LANES).enumerate()
            {
                let first = (y + range) * pitch + chunk * LANES;
                let counts = count_neighbours(stepper, &sums, first, pitch);
                apply_rule(stepper, &cells[first + range..], &counts, next);
            }
        }
    }
}

/// `first` is the place in `sums` of the first cell's row and its leftmost neighbour's column.
#[inline(always)]
fn count_neighbours(stepper: &Stepper, sums: &[u8], first: usize, pitch: usize) -> [u16; LANES] {
    let (mut counts, mut x) = ([0; LANES], 0);
    // Twice as many bytes fit a register, so columns are added in those while they cannot overflow.
    for reaches in stepper.reaches.chunks(255 / stepper.reaches.len()) {
        let mut bytes = [0u8; LANES];
        for reach in reaches {
            let above = &sums[first - reach * pitch + x..][..LANES];
            let through = &sums[first + (reach + 1) * pitch + x..][..LANES];
            for lane in 0..LANES {
                bytes[lane] += through[lane].wrapping_sub(above[lane]);
            }
            x += 1;
        }
        for lane in 0..LANES {
            counts[lane] += u16::from(bytes[lane]);
        }
    }
    counts
}

#[inline(always)]
fn apply_rule(stepper: &Stepper, before: &[u8], counts: &[u16], next: &mut [u8]) {
    let last = (stepper.rule.states - 1) as u8;
    for (next, &state) in next.iter_mut().zip(before) {
        *next = state.wrapping_add(1) * u8::from((state != 0) & (state != last));
    }
    for (wanted, intervals) in [(0, &stepper.rule.birth), (1, &stepper.survival)] {
        for interval in intervals.intervals() {
            let (low, span) =
                (*interval.start() as u16, (interval.end() - interval.start()) as u16);
            for ((next, &state), count) in next.iter_mut().zip(before).zip(counts) {
                let lives = (state == wanted) & (count.wrapping_sub(low) <= span);
                *next = std::hint::select_unpredictable(lives, 1, *next);
            }
        }
    }
}

impl Engine for DenseEngine {
    fn generation(&self) -> u64 {
        self.world.generation()
    }

    fn work(&mut self, _target: u64) -> Result<()> {
        let Self { world, stepper, spare } = self;
        let bands = spare.par_chunks_mut(BAND_ROWS * stepper.size.width as usize).enumerate();
        bands.for_each(|(index, band)| step_band(stepper, world.states(), index * BAND_ROWS, band));
        world.swap_in_next(spare);
        Ok(())
    }

    fn census(&mut self) -> Result<Census> {
        self.world.census()
    }

    fn another(&self, setup: &Setup) -> Result<Box<dyn Engine>> {
        Ok(Box::new(Self::new(setup)?))
    }

    fn count_objects(&mut self, go_on: GoOn) -> Result<ObjectCensus> {
        self.world.count_objects(go_on)
    }

    fn read(&mut self, area: Rect) -> Result<Pattern> {
        self.world.read(area)
    }
}

#[cfg(test)]
mod tests {
    use lifesoup_life::Soup;

    use super::*;
    use crate::testing::*;

    #[test]
    fn it_equals_the_reference_on_small_grids_and_the_gpu_on_a_screen() {
        for (rule, grid) in [
            ("Bosco", Grid::Wrap(size(530, 131))),
            ("R3,C256,S5-9,12,B0,8-13,NN", Grid::Dead(size(513, 40))),
            ("R7,C4,S29-95,B47-93,NC", Grid::Wrap(size(14, 15))),
            ("R20,C2,S600-640,B610-700,N2", Grid::Dead(size(70, 135))),
        ] {
            let setup = soup(rule, grid, 0.5);
            assert_follows_reference(&mut DenseEngine::new(&setup).unwrap(), &setup, &[1, 4]);
        }
        let screen = size(1920, 1080);
        let weather = Setup::with_weather(
            "Bosco".parse().unwrap(),
            Grid::Wrap(screen),
            Soup::plain(screen, 1, 0.5),
        );
        let widest = soup("R127,C3,S32400-65024,B32500-32600", Grid::Wrap(size(600, 254)), 0.5);
        for (setup, steps) in [(weather, [1, 300]), (widest, [1, 2])] {
            assert_follows(
                &mut on_gpu(&setup, SMALL),
                &mut DenseEngine::new(&setup).unwrap(),
                &steps,
            );
        }
    }
}
