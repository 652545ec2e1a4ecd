//! A universe that can be edited, taken back to its start and rebuilt.

use super::{checkpoint::Checkpoints, vitals::Vitals};
use crate::{
    engine::{Engine, gpu::GpuEngine},
    error::Result,
    gpu::Gpu,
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

    /// Goes back to the start, which was `soup`, without needing room for a second grid.
    pub fn restart_in_place(&mut self, soup: Soup) -> Result<()> {
        let edits = std::mem::take(&mut self.start_edits);
        self.reseed(soup)?;
        self.set(&edits).map(drop)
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
    pub fn recovered(&mut self, gpu: &Gpu) -> Result<(Self, String)> {
        // Until it has run, the start and its edits are the world exactly.
        let has_run = self.engine.generation() != self.start.generation;
        let Some(setup) = self.checkpoints.setup(&self.engine).filter(|_| has_run) else {
            return Ok((self.restarted(gpu)?, "the start".into()));
        };
        let source = format!("the checkpoint at generation {}", setup.generation);
        let mut world = Self::new(gpu, setup)?;
        (world.start, world.start_edits) = (self.start.clone(), self.start_edits.clone());
        world.checkpoints.take_over(&mut self.checkpoints);
        Ok((world, source))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        app::checkpoint::INTERVAL,
        engine::tests::{cells, gpu, named, open, size, soup},
    };

    #[test]
    fn the_start_is_its_recipe_plus_what_was_drawn_before_it_ran() {
        let mut world = World::new(gpu(), soup("Life", Grid::Wrap(size(200, 200)), 0.1)).unwrap();
        world.edit(&named("pulsar").cells().collect::<Vec<_>>()).unwrap();
        let start = cells(&mut world.engine);
        world.engine.step(5).unwrap();
        world.edit(&named("acorn").cells().collect::<Vec<_>>()).unwrap();
        assert_eq!(cells(&mut world.restarted(gpu()).unwrap().engine), start);
        world.restart_in_place(world.start.soup().unwrap()).unwrap();
        assert_eq!((cells(&mut world.engine), world.engine.generation()), (start, 0));
    }

    #[test]
    fn another_grid_or_rule_keeps_the_cells() {
        let mut world = World::new(gpu(), soup("Life", Grid::Wrap(size(200, 200)), 0.1)).unwrap();
        let all = cells(&mut world.engine);
        let mut wider = world.moved_to(gpu(), Rule::IMMIGRATION, Grid::Infinite).unwrap();
        assert_eq!(cells(&mut wider.engine), all);
        let small = size(32, 20);
        let mut narrower = wider.moved_to(gpu(), Rule::LIFE, Grid::Wrap(small)).unwrap();
        assert_eq!(
            cells(&mut narrower.engine),
            Pattern::of(all.cells().filter(|cell| small.centred().contains(cell.at)))
        );
    }

    #[test]
    fn a_checkpoint_outlives_one_lost_device_after_another() {
        let doomed = open(wgpu::Backends::PRIMARY);
        let mut world = World::new(&doomed, soup("Life", Grid::Wrap(size(200, 200)), 0.4)).unwrap();
        world.engine.step(3).unwrap();
        let kept = cells(&mut world.engine);
        for _ in 0..2 {
            world
                .checkpoints
                .update(&doomed, &mut world.engine, std::time::Instant::now() + INTERVAL)
                .unwrap();
            doomed.wait().unwrap();
        }
        world.engine.step(2).unwrap();
        doomed.device.destroy();
        assert!(matches!(world.engine.step(1), Err(crate::Error::DeviceLost(_))));
        for _ in 0..2 {
            let (mut recovered, source) = world.recovered(gpu()).unwrap();
            assert_eq!(
                (cells(&mut recovered.engine), source.as_str()),
                (kept.clone(), "the checkpoint at generation 3")
            );
            world = recovered;
        }
    }
}
