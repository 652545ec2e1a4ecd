//! Everything that fixes how a universe starts.

use std::sync::Arc;

use super::{Grid, Pattern, Rect, Rule, Soup};
use crate::error::{Error, Result};

/// The first cells of a universe.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Start {
    /// Random cells.
    Soup(Soup),
    /// Given cells, where they stand.
    Pattern(Arc<Pattern>),
}

impl From<Soup> for Start {
    fn from(soup: Soup) -> Self {
        Self::Soup(soup)
    }
}

impl From<Pattern> for Start {
    fn from(pattern: Pattern) -> Self {
        Self::Pattern(Arc::new(pattern))
    }
}

#[derive(Clone, Debug)]
pub struct Setup {
    pub rule: Rule,
    pub grid: Grid,
    pub start: Start,
    pub generation: u64,
}

impl Setup {
    pub fn new(rule: Rule, grid: Grid, start: impl Into<Start>) -> Self {
        Self { rule, grid, start: start.into(), generation: 0 }
    }

    pub fn soup(&self) -> Option<Soup> {
        match self.start {
            Start::Soup(soup) => Some(soup),
            Start::Pattern(_) => None,
        }
    }

    /// The area of a soup, or the bounds of a pattern.
    pub fn bounds(&self) -> Option<Rect> {
        match &self.start {
            Start::Soup(soup) => Some(soup.size.centred()),
            Start::Pattern(pattern) => pattern.bounds(),
        }
    }

    /// How many cells an engine must hold at the start, roughly.
    pub fn cells(&self) -> u64 {
        match (self.grid.size(), &self.start) {
            (Some(size), _) => size.cells(),
            (None, Start::Soup(soup)) => soup.size.cells(),
            (None, Start::Pattern(pattern)) => 64 * 64 * pattern.blocks_held(),
        }
    }

    /// Fails unless the rule, the grid and the cells go together.
    pub fn check(&self) -> Result<()> {
        let Self { rule, grid, .. } = self;
        Self::check_rule(rule, *grid)?;
        let highest_state = match &self.start {
            Start::Soup(_) => 1,
            Start::Pattern(pattern) => pattern.highest_state(),
        };
        if u16::from(highest_state) >= rule.states() {
            return Err(Error::Invalid(format!(
                "the pattern has cells in state {highest_state}, but {rule} has only {} states: \
                 choose the pattern's own rule",
                rule.states()
            )));
        }
        match self.bounds() {
            Some(bounds) if !grid.area().encloses(bounds) => Err(Error::Invalid(format!(
                "the {}x{} pattern at ({}, {}) does not fit the {grid}: \
                 choose a larger size, or infinite edges",
                bounds.width, bounds.height, bounds.x, bounds.y
            ))),
            _ => Ok(()),
        }
    }

    pub fn check_rule(rule: &Rule, grid: Grid) -> Result<()> {
        if rule.fills_the_void() && grid == Grid::Infinite {
            return Err(Error::Unsupported(format!(
                "{rule} has B0, so it would fill the infinite plane in one step: \
                 give the grid a size and edges"
            )));
        }
        Ok(())
    }
}
