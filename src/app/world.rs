//! A universe that can be edited, taken back to its start and rebuilt.

use super::{checkpoint::Checkpoints, vitals::Vitals};
use crate::{
    engine::{
        Engine,
        gpu::{Gpu, GpuEngine},
    },
    error::Result,
    life::{Cell, Family, Grid, Pattern, Rule, Setup, Soup},
};

const UNDO_LEVELS: usize = 100;

pub struct World {
    pub engine: GpuEngine,
    pub vitals: Vitals,
    pub checkpoints: Checkpoints,
    /// The start is kept as its recipe and what was drawn on it before it ran, not as cells.
    pub start: Setup,
    start_edits: Vec<Cell>,
    /// For each edit, the cells that take it back.
    undo: Vec<Vec<Cell>>,
}

impl World {
    pub fn new(gpu: &Gpu, start: Setup) -> Result<Self> {
        start.check()?;
        Ok(Self {
            engine: GpuEngine::new(gpu, &start)?,
            vitals: Vitals::default(),
            checkpoints: Checkpoints::new(),
            start,
            start_edits: Vec::new(),
            undo: Vec::new(),
        })
    }

    /// Makes what follows one edit, as far as undoing goes.
    pub fn begin_edit(&mut self) {
        if self.undo.len() == UNDO_LEVELS {
            self.undo.remove(0);
        }
        self.undo.push(Vec::new());
    }

    pub fn edit(&mut self, cells: &[Cell]) -> Result<()> {
        let undo = self.set(cells)?;
        if let Some(current) = self.undo.last_mut() {
            current.splice(..0, undo);
        }
        Ok(())
    }

    /// Gives the cells of the last edit the states that they had; false if there is none.
    pub fn undo(&mut self) -> Result<bool> {
        self.undo.retain(|cells| !cells.is_empty());
        self.undo.pop().map_or(Ok(false), |cells| self.set(&cells).map(|_| true))
    }

    pub fn forget_edits(&mut self) {
        self.undo.clear();
    }

    fn set(&mut self, cells: &[Cell]) -> Result<Vec<Cell>> {
        let undo = self.engine.edit(cells)?;
        if self.engine.generation() == self.start.generation {
            self.start_edits.extend(cells);
        }
        self.vitals.disturb();
        Ok(undo)
    }

    /// Changes to a rule with the same number of states, in place.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        self.engine.set_rule(rule)?;
        self.start.rule = rule;
        self.vitals.disturb();
        Ok(())
    }

    /// Starts again from a soup that fills the grid, in place.
    pub fn reseed(&mut self, soup: Soup) -> Result<()> {
        self.engine.reseed(&soup)?;
        self.start = Setup::new(self.engine.rule(), self.engine.grid(), soup);
        (self.vitals, self.checkpoints) = (Vitals::default(), Checkpoints::new());
        (self.start_edits, self.undo) = Default::default();
        Ok(())
    }

    /// This world as it was before it ran.
    pub fn restarted(&self, gpu: &Gpu) -> Result<Self> {
        let mut world = Self::new(gpu, self.start.clone())?;
        world.set(&self.start_edits)?;
        Ok(world)
    }

    /// A world that starts with the present cells, as far as the new grid and rule can hold them.
    pub fn moved_to(&mut self, gpu: &Gpu, rule: Rule, grid: Grid) -> Result<Self> {
        Setup::check_rule(&rule, grid)?;
        let mut cells = self.engine.read(grid.area())?;
        let old = self.engine.rule();
        if old.family != rule.family && old.states() > 2 {
            // Colours and ages mean nothing to another family of rules; only who is alive does.
            let alive =
                cells.cells().filter(|cell| cell.state == 1 || old.family == Family::Immigration);
            cells = Pattern::of(alive.map(|cell| Cell { state: 1, ..cell }));
        }
        Self::new(
            gpu,
            Setup { generation: self.engine.generation(), ..Setup::new(rule, grid, cells) },
        )
    }

    /// This world on a new device, and where it had to go back to.
    pub fn recovered(&self, gpu: &Gpu) -> Result<(Self, String)> {
        let Some(setup) = self.checkpoints.setup(&self.engine) else {
            return Ok((self.restarted(gpu)?, "the start".into()));
        };
        let source = format!("the checkpoint at generation {}", setup.generation);
        Ok((
            Self {
                start: self.start.clone(),
                start_edits: self.start_edits.clone(),
                ..Self::new(gpu, setup)?
            },
            source,
        ))
    }
}
