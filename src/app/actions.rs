//! Everything that a key or the panel can ask of the viewer.

use std::path::PathBuf;

use super::{
    Speed, checkpoint::is_small, game::Phase, glide::Glide, pointer::Tool, viewer::Viewer,
    world::World,
};
use crate::{
    engine::Engine,
    error::{Error, Result},
    life::{Grid, Pattern, Point, Rule, Setup, Soup},
    render::{Camera, Theme},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    Clockwise,
    Anticlockwise,
    LeftToRight,
    TopToBottom,
}

impl Turn {
    fn apply(self, Point { x, y }: Point) -> Point {
        match self {
            Self::Clockwise => Point::new(-y, x),
            Self::Anticlockwise => Point::new(y, -x),
            Self::LeftToRight => Point::new(-x, y),
            Self::TopToBottom => Point::new(x, -y),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    // These four need the window, which deals with them itself.
    Quit,
    ToggleFullscreen,
    Copy,
    Paste,

    TogglePause,
    Step,
    Faster,
    Slower,
    SetSpeed(Speed),
    ZoomBy(f64),
    ActualSize,
    /// In eighths of the screen.
    Pan([f64; 2]),
    Fit,
    ToggleFollow,
    NextTheme,
    SetTheme(Theme),
    TogglePanel,
    ToggleHelp,
    TogglePencil,
    TakeStamp(Pattern),
    TurnStamp(Turn),
    Undo,
    Restart,
    /// Under a name of our own, if none is given.
    Save(Option<PathBuf>),
    Screenshot,

    // These replace the world or change its laws, which a duel does not allow.
    Clear,
    Reseed,
    Seed(Soup),
    SetRule(Rule),
    SetGrid(Grid),
    Open(PathBuf),
}

impl Viewer {
    /// On an error the world is as it was.
    pub fn apply(&mut self, action: Action) -> Result<()> {
        let (rule, grid) = (self.world.engine.rule(), self.world.engine.grid());
        let (middle, goal) = (self.glide.camera.middle(), self.glide.goal());
        match action {
            Action::Quit | Action::ToggleFullscreen | Action::Copy | Action::Paste => {}
            Action::TogglePause if self.game.is_some() => self.continue_game()?,
            Action::TogglePause => self.pacer.set_paused(!self.pacer.paused),
            Action::Step => self.pacer.step_once(),
            Action::Faster => self.apply(Action::SetSpeed(self.pacer.speed.faster()))?,
            Action::Slower => self.apply(Action::SetSpeed(self.pacer.speed.slower()))?,
            Action::SetSpeed(speed) => {
                self.pacer.speed = speed;
                self.say(format!("Speed: {speed}"));
            }
            Action::ZoomBy(factor) => self.glide.zoom_by(factor, middle, grid),
            Action::ActualSize => self.glide.zoom_by(1.0 / goal.zoom, middle, grid),
            Action::Pan(direction) => {
                self.following = false;
                self.glide.slide_by([0, 1].map(|i| (-direction[i] * middle[i] / 4.0).round()));
            }
            Action::Fit => self.glide.fly_to(
                goal.fitted(grid, self.world.vitals.census.and_then(|census| census.bounds)),
            ),
            Action::ToggleFollow => {
                self.following = !self.following;
                self.say(if self.following {
                    "Following the pattern"
                } else {
                    "No longer following"
                });
            }
            Action::NextTheme => self.apply(Action::SetTheme(self.theme.next()))?,
            Action::SetTheme(theme) => {
                self.theme = theme;
                self.say(format!("Theme: {}", theme.name()));
            }
            Action::TogglePanel => self.shows_panel = !self.shows_panel,
            Action::ToggleHelp => self.shows_help = !self.shows_help,
            Action::TogglePencil => {
                self.pointer.tool =
                    if self.pointer.tool == Tool::Hand { Tool::Pencil } else { Tool::Hand }
            }
            Action::TakeStamp(cells) => self.take_stamp(cells)?,
            Action::TurnStamp(turn) => {
                if let Tool::Stamp(cells) = &mut self.pointer.tool {
                    *cells = cells.mapped(|at| turn.apply(at));
                }
            }
            Action::Undo => self.undo()?,
            Action::Restart | Action::Reseed | Action::Clear if self.game.is_some() => {
                self.rematch()?
            }
            Action::Restart => {
                match self.world.start.soup().filter(|_| self.is_giant()) {
                    Some(soup) => self.world.restart_in_place(soup)?,
                    None => self.replace(self.world.restarted(&self.gpu)?),
                }
                self.renderer.forget();
                self.pacer.set_paused(true);
            }
            Action::Save(path) => self.save(path)?,
            Action::Screenshot => self.save_screenshot()?,

            _ if self.game.is_some() => return Err(Error::Invalid("Not during a duel.".into())),
            Action::Clear => {
                match grid.size().filter(|_| self.is_giant()) {
                    Some(size) => self.world.reseed(Soup::plain(size, 0, 0.0))?,
                    None => self.replace(World::new(
                        &self.gpu,
                        Setup::new(rule, grid, Pattern::default()),
                    )?),
                }
                self.renderer.forget();
                self.pacer.set_paused(true);
            }
            Action::Reseed => {
                self.apply(Action::Seed(Soup { seed: Soup::draw_seed(), ..self.recipe }))?
            }
            Action::Seed(soup) => {
                self.seed(Soup { size: grid.size().unwrap_or(soup.size), ..soup })?
            }
            Action::SetRule(rule) => self.set_rule(rule)?,
            Action::SetGrid(grid) => self.move_world(rule, grid)?,
            Action::Open(path) => self.open(&path)?,
        }
        Ok(())
    }

    /// Whether there may be no room for a second grid of this size.
    fn is_giant(&self) -> bool {
        !is_small(&self.world.engine) && self.world.engine.grid() != Grid::Infinite
    }

    /// Shows another world from its own opening view.
    pub fn enter(&mut self, setup: Setup) -> Result<()> {
        let camera = Camera::opening(self.glide.camera.screen, &setup, None, self.scale_factor);
        self.replace(World::new(&self.gpu, setup)?);
        self.glide = Glide::new(camera);
        Ok(())
    }

    fn replace(&mut self, world: World) {
        let old = std::mem::replace(&mut self.world, world);
        self.earlier = (is_small(&old.engine) && self.game.is_none()).then_some(old);
        self.renderer.forget();
        self.pointer.drop_stroke();
    }

    fn undo(&mut self) -> Result<()> {
        self.editing_player()?;
        if !self.world.undo()? {
            let earlier = self
                .earlier
                .take()
                .ok_or_else(|| Error::Invalid("There is nothing to undo.".into()))?;
            self.replace(earlier);
            self.say("Back in the world before this one; undo again to return.");
        }
        Ok(())
    }

    fn seed(&mut self, soup: Soup) -> Result<()> {
        let (rule, grid) = (self.world.engine.rule(), self.world.engine.grid());
        if self.is_giant() {
            self.world.reseed(soup)?;
            self.renderer.forget();
        } else {
            self.replace(World::new(&self.gpu, Setup::new(rule, grid, soup))?);
        }
        self.recipe = soup;
        self.say(format!("Soup with seed {}", soup.seed));
        Ok(())
    }

    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let was = self.world.engine.rule();
        if rule.family == was.family {
            self.world.set_rule(rule)?;
        } else {
            self.move_world(rule, self.world.engine.grid())?;
        }
        self.recipe.density = rule.soup_density().unwrap_or(self.recipe.density);
        if rule == Rule::IMMIGRATION && was != rule {
            self.say("The cells are all orange so far: R makes a soup of both colours.");
        }
        Ok(())
    }

    fn move_world(&mut self, rule: Rule, grid: Grid) -> Result<()> {
        // Only another grid can drop cells, and a census of a giant one takes long.
        let same_grid = grid == self.world.engine.grid();
        let bounds = if same_grid { None } else { self.world.engine.census()?.bounds };
        let moved = self.world.moved_to(&self.gpu, rule, grid)?;
        self.replace(moved);
        if bounds.is_some_and(|bounds| !grid.area().encloses(bounds)) {
            let cure = if self.earlier.is_some() { " Ctrl+Z brings them back." } else { "" };
            self.say(format!("The cells outside the new grid were dropped.{cure}"));
        }
        Ok(())
    }

    /// What Enter does in a duel.
    fn continue_game(&mut self) -> Result<()> {
        let Some(game) = &mut self.game else { return Ok(()) };
        match game.phase {
            Phase::SettingUp(_) => {
                game.end_turn(&mut self.world.engine)?;
                self.pacer.set_paused(game.turn().is_ok());
                self.pointer.tool = if game.turn().is_ok() { Tool::Pencil } else { Tool::Hand };
                self.world.forget_edits();
                self.pointer.drop_stroke();
            }
            Phase::Battle(_) => self.pacer.set_paused(!self.pacer.paused),
            Phase::Over(_) => self.rematch()?,
        }
        Ok(())
    }

    fn rematch(&mut self) -> Result<()> {
        let Setup { rule, grid, .. } = self.world.start;
        self.enter(Setup::new(rule, grid, Pattern::default()))?;
        self.game = self.game.as_ref().map(|game| game.rematch());
        self.pointer.tool = Tool::Pencil;
        self.pacer.set_paused(true);
        Ok(())
    }
}
