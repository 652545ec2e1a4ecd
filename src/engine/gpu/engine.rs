//! The [`Engine`] on the GPU.

use std::collections::BTreeSet;

use super::{
    Gpu,
    atlas::Atlas,
    counter::{Counter, Hashing, LOG_LENGTH, PendingCensuses},
    directory::{Directory, Turnover},
    program::Program,
    seed,
    stepper::Stepper,
    tuning::Tuning,
};
use crate::{
    engine::Engine,
    error::{Error, Result},
    life::{Cell, Census, Grid, Pattern, Rect, Rule, Setup, Soup, Start},
};

/// The most generations between two looks at which tiles of the infinite plane hold cells. Cells
/// get no further than this into the ring of empty tiles, which leaves more than a survey's reach
/// between them and any new tile: so new tiles may start asleep.
const RING_LIFETIME: u64 = 64;

#[derive(Clone, Copy)]
pub struct Options {
    pub tuning: Tuning,
    /// Whether settled tiles sleep. On the infinite plane they always do.
    pub skipping: bool,
}

pub struct GpuEngine {
    gpu: Gpu,
    pub(super) atlas: Atlas,
    rule: Rule,
    options: Options,
    program: Program,
    pub(super) stepper: Stepper,
    digests: Option<Counter>,
    fingerprints: Option<Counter>,
    generation: u64,
    /// How often cells have been changed other than by stepping.
    edits: u64,
    /// Generations since the ring was last brought up to date.
    ring_age: u64,
    /// Tiles that the plane needs before it can go on, and that there was no room for.
    owed: Option<Turnover>,
}

impl GpuEngine {
    pub fn new(gpu: &Gpu, setup: &Setup) -> Result<Self> {
        Self::with_options(
            gpu,
            setup,
            Options { tuning: Tuning::for_adapter(&gpu.info), skipping: true },
        )
    }

    pub fn with_options(gpu: &Gpu, setup: &Setup, mut options: Options) -> Result<Self> {
        let Setup { rule, grid, start, generation } = setup;
        options.skipping |= *grid == Grid::Infinite;
        let tuning = options.tuning.adapted(rule, *grid);
        let layout = tuning.layout(rule);
        let first_tiles = match (start, grid.size()) {
            (Start::Soup(_), Some(_)) => BTreeSet::new(),
            _ => layout.tiling(*grid).first_tiles(start, super::atlas::MAX_SLOTS)?,
        };
        let mut atlas = Atlas::new(gpu, layout, *grid, first_tiles.len() as u64)?;
        let filled = first_tiles.iter().copied().collect();
        atlas.turn_over(gpu, &Turnover { filled, ..Default::default() })?;
        match start {
            Start::Soup(soup) => seed::seed(gpu, &mut atlas, &soup.field(rule))?,
            Start::Pattern(pattern) => atlas.upload(gpu, first_tiles, pattern)?,
        }
        let program = Program::new(gpu.class(), tuning, layout, rule, *grid);
        let stepper = Stepper::new(gpu, &atlas, &program, options.skipping);
        gpu.check()?;
        Ok(Self {
            gpu: gpu.clone(),
            atlas,
            rule: *rule,
            options,
            program,
            stepper,
            digests: None,
            fingerprints: None,
            generation: *generation,
            edits: 0,
            ring_age: 0,
            owed: None,
        })
    }

    pub fn atlas(&self) -> &Atlas {
        &self.atlas
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn grid(&self) -> Grid {
        self.atlas.tiling.grid
    }

    /// The cells of the grid; on the infinite plane, of the tiles in use.
    pub fn cells(&self) -> u64 {
        let in_tiles = u64::from(self.atlas.directory.slots()) * self.atlas.layout.tile_cells();
        self.grid().size().map_or(in_tiles, |size| size.cells())
    }

    pub fn edits(&self) -> u64 {
        self.edits
    }

    /// Starts a bounded grid afresh in the memory that it has.
    pub fn reseed(&mut self, soup: &Soup) -> Result<()> {
        seed::seed(&self.gpu, &mut self.atlas, &soup.field(&self.rule))?;
        self.stepper.wake_all();
        (self.generation, self.edits) = (0, self.edits + 1);
        Ok(())
    }

    /// Stepping is fastest by multiples of this.
    pub fn depth(&self) -> u32 {
        self.program.depth
    }

    /// Changes the rule under the cells. The new one must have the same number of states.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        Setup::check_rule(&rule, self.grid())?;
        if rule.states() != self.rule.states() {
            return Err(Error::Invalid(format!("{rule} has other states than {}", self.rule)));
        }
        let tuning = self.options.tuning.adapted(&rule, self.grid());
        self.program =
            Program::new(self.gpu.class(), tuning, self.atlas.layout, &rule, self.grid());
        self.stepper = Stepper::new(&self.gpu, &self.atlas, &self.program, self.options.skipping);
        self.rule = rule;
        Ok(())
    }

    /// Sets cells, moving only the tiles that they lie in, and returns the edit that undoes it.
    /// Cells beyond a dead edge are dropped, and those beyond a joined one wrap.
    pub fn edit(&mut self, cells: &[Cell]) -> Result<Vec<Cell>> {
        let (grid, tiling) = (self.grid(), self.atlas.tiling.clone());
        let cells =
            cells.iter().filter_map(|&cell| Some(Cell { at: grid.locate(cell.at)?, ..cell }));
        let tiles: BTreeSet<_> = cells.clone().map(|cell| tiling.tile_of(cell.at)).collect();
        self.pay_owed_tiles()?;
        self.turn_over(&Turnover {
            filled: tiles.iter().copied().collect(),
            ..Default::default()
        })?;
        let mut pattern =
            self.atlas.download(&self.gpu, tiles.iter().copied(), Rect::EVERYTHING)?;
        let mut undo = Vec::new();
        for cell in cells {
            let before = pattern.state(cell.at);
            if before != cell.state {
                undo.push(Cell { state: before, ..cell });
                pattern.put(cell.at, cell.state);
            }
        }
        self.atlas.upload(&self.gpu, tiles, &pattern)?;
        self.stepper.wake_all();
        self.edits += 1;
        undo.reverse();
        Ok(undo)
    }

    /// Starts a census that does not wait, with a fingerprint in place of the digest.
    pub fn start_quick_census(&mut self) -> Result<PendingCensuses> {
        let counter = self
            .fingerprints
            .get_or_insert_with(|| Counter::new(&self.gpu, &self.atlas, Hashing::Fingerprint));
        counter.log(&self.gpu, &self.atlas, 0)?;
        counter.read(&self.gpu, 1)
    }

    /// Logs a census, and returns the counter whose log it is in.
    fn log_census(&mut self, entry: u32) -> Result<&Counter> {
        let counter = self
            .digests
            .get_or_insert_with(|| Counter::new(&self.gpu, &self.atlas, Hashing::Digest));
        counter.log(&self.gpu, &self.atlas, entry)?;
        Ok(counter)
    }

    fn turn_over(&mut self, turnover: &Turnover) -> Result<()> {
        self.atlas.turn_over(&self.gpu, turnover)?;
        if self.stepper.slots != self.atlas.store.slots {
            self.stepper =
                Stepper::new(&self.gpu, &self.atlas, &self.program, self.options.skipping);
        }
        Ok(())
    }

    fn pay_owed_tiles(&mut self) -> Result<()> {
        let Some(turnover) = self.owed.take() else { return Ok(()) };
        self.turn_over(&turnover).inspect_err(|_| self.owed = Some(turnover))
    }

    /// Finds out which tiles the infinite plane must take and give back.
    fn look_at_ring(&mut self) -> Result<()> {
        let Directory::Sparse(sparse) = &self.atlas.directory else { return Ok(()) };
        self.stepper.survey(&self.gpu, &self.atlas, &self.program)?;
        let words = self.atlas.directory.slots().div_ceil(32) as usize;
        let occupied = self.gpu.read_buffer::<u32>(&self.stepper.occupancy, words)?.wait()?;
        self.owed = Some(sparse.compare(&occupied));
        self.ring_age = 0;
        Ok(())
    }
}

impl Engine for GpuEngine {
    fn generation(&self) -> u64 {
        self.generation
    }

    fn work(&mut self, target: u64) -> Result<()> {
        self.pay_owed_tiles()?;
        let infinite = self.grid() == Grid::Infinite;
        let mut wanted = target - self.generation;
        if infinite {
            wanted = wanted.min(RING_LIFETIME - self.ring_age);
        }
        let done = self.stepper.submit(&self.gpu, &mut self.atlas, &self.program, wanted)?;
        self.generation += done;
        self.ring_age += done;
        // Only between passes do the two textures hold whole generations.
        if infinite && done > 0 && self.ring_age + u64::from(self.program.depth) > RING_LIFETIME {
            self.look_at_ring()?;
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        self.gpu.wait()
    }

    fn census(&mut self) -> Result<Census> {
        let gpu = self.gpu.clone();
        Ok(self.log_census(0)?.read(&gpu, 1)?.wait()?[0])
    }

    fn read(&mut self, area: Rect) -> Result<Pattern> {
        self.atlas.download(&self.gpu, self.atlas.tiles_under(area), area)
    }

    fn history(&mut self, generations: u32) -> Result<Vec<Census>> {
        let gpu = self.gpu.clone();
        let mut history = Vec::new();
        for index in 0..generations {
            let target = crate::engine::generation_after(self.generation, 1)?;
            while self.generation < target {
                self.work(target)?;
            }
            let entry = index % LOG_LENGTH;
            let counter = self.log_census(entry)?;
            if entry + 1 == LOG_LENGTH || index + 1 == generations {
                history.extend(counter.read(&gpu, entry + 1)?.wait()?);
            }
        }
        Ok(history)
    }
}
