//! The sandbox: any world, to watch, draw in, change and travel through.

use lifesoup_base::Result;
use lifesoup_engine::gpu::Winners;
use lifesoup_gpu::{FIXED_BUDGET, Gpu};
use lifesoup_life::{Grid, Pattern, Rect, Rule, Setup, Size, Soup, Weather};
use lifesoup_simulation::{Command, Event, Laws, Options};

use super::{
    Canvas, Frame, Input, Mode, Opening, Request,
    editor::{Action, Drawing, Editor, Finished, Glide, SelectionAction, Wish, hud},
};

/// The soup that R makes on the infinite plane, if the world did not begin as one.
const SOUP_ON_THE_PLANE: Size = Size::square(512);

pub struct Sandbox {
    editor: Editor,
    /// What the next new soup is made from.
    recipe: Soup,
    /// A file's world, and what to say of it once its cells are loaded.
    arriving: Option<(Setup, String)>,
    /// The grid that the camera was set for.
    framed_grid: Grid,
}

impl Sandbox {
    pub fn new(canvas: Canvas, opening: Opening, winners: Winners) -> Self {
        let Setup { rule, grid, .. } = opening.setup;
        let seed = opening.setup.seed().unwrap_or(0);
        let plain = Soup::plain(SOUP_ON_THE_PLANE, seed, rule.soup_density().unwrap_or(0.5));
        let recipe = opening.setup.soup().unwrap_or(plain);
        let mut editor = Editor::new(canvas, opening, Options::full(winners));
        editor.pointer.may_select = true;
        Self { editor, recipe, arriving: None, framed_grid: grid }
    }

    #[cfg(target_family = "wasm")]
    pub fn with_links(mut self, share: super::editor::Share) -> Self {
        self.editor.share = Some(share);
        self
    }

    fn grant(&mut self, wish: Wish) {
        let (touched, command): (Vec<_>, _) = match wish {
            Wish::Act(action) => return self.act(action),
            Wish::Draw(Drawing::Begin(at)) => {
                (vec![at], Command::BeginStroke { cells: vec![at], state: 1 })
            }
            Wish::Draw(Drawing::Line(cells)) => (cells.clone(), Command::ContinueStroke(cells)),
            Wish::Draw(Drawing::Stamp(cells)) => (
                cells.iter().map(|cell| cell.at).collect(),
                Command::Edit { cells: cells.into(), continues: false },
            ),
        };
        self.editor.simulation_mut().send(command);
        let area = touched.into_iter().map(|at| Rect::spanning(at, at)).reduce(Rect::union);
        area.into_iter().for_each(|area| self.editor.note_edit(area));
    }

    fn act(&mut self, action: Action) {
        let Laws { rule, grid, weather } = self.editor.simulation().laws();
        let Editor { autosave, stage, .. } = &mut self.editor;
        match action {
            Action::Undo | Action::Redo => autosave.read_edits(&mut stage.simulation),
            _ => autosave.read_all(&mut stage.simulation),
        }
        match action {
            Action::Undo | Action::Redo | Action::Restart => autosave.note_undo(),
            Action::SetRule(_) | Action::SetGrid(_) => autosave.note_new_laws(),
            _ => {}
        }
        if action.takes_the_controls() {
            self.editor.take_controls();
        }
        match action {
            Action::GoTo(generation) => self.editor.pause_and(Command::GoTo(generation)),
            Action::Undo | Action::Redo => {
                self.editor.pause_and(if action == Action::Undo {
                    Command::Undo
                } else {
                    Command::Redo
                });
                self.editor.pointer.end_stroke();
            }
            Action::Restart => self.editor.pause_and(Command::Restart),
            Action::FillSelection => {
                let filled = self.editor.fill_selection(self.recipe.density);
                self.editor.report(filled);
            }
            Action::Delete if self.editor.selection.area.is_some() => {
                self.editor.act(Action::Selection(SelectionAction::Clear))
            }
            Action::Clear | Action::Delete => {
                self.editor.pause_and(Command::Start(Setup::new(rule, grid, Pattern::default())))
            }
            Action::Reseed => {
                self.act(Action::Seed(Soup { seed: Soup::draw_seed(), ..self.recipe }))
            }
            Action::Seed(soup) => {
                self.recipe =
                    Soup { size: grid.size().unwrap_or(soup.size), ..soup.under(weather) };
                let weather = weather.map(|_| Weather::of(&soup));
                let setup = Setup { weather, ..Setup::new(rule, grid, self.recipe) };
                self.editor.reopen_tour(&setup);
                self.editor.simulation_mut().send(Command::Start(setup));
                self.editor.say(format!("Soup with seed {}", soup.seed));
            }
            Action::SetRule(new) => {
                self.editor.simulation_mut().send(Command::SetRule(new));
                self.recipe.density = new.soup_density().unwrap_or(self.recipe.density);
                if new == Rule::IMMIGRATION && new != rule {
                    self.editor
                        .say("The cells are all orange so far: R makes a soup of both colours.");
                }
            }
            Action::SetGrid(new) => {
                let bounds =
                    self.editor.simulation().vitals().census.and_then(|census| census.bounds);
                if bounds.is_some_and(|bounds| !new.area().encloses(bounds)) {
                    self.editor.say(
                        "The cells outside the new grid are dropped. Ctrl+Z brings them back.",
                    );
                }
                self.editor.simulation_mut().send(Command::SetGrid(new));
                self.framed_grid = new;
            }
            Action::ToggleWeather => {
                let new = weather.is_none().then(|| Weather::of(&self.recipe));
                self.editor.simulation_mut().send(Command::SetWeather(new));
                self.editor.say(match new {
                    Some(_) => {
                        "Weather: fresh soup falls on whatever is there. Ctrl+Z takes it back."
                    }
                    None => "The weather is off.",
                });
            }
            action => self.editor.act(action),
        }
    }

    /// Undoing or redoing the opening of a file may leave the camera far from any cell.
    fn mind_camera(&mut self) {
        let simulation = self.editor.simulation();
        let grid = simulation.laws().grid;
        if grid != self.framed_grid && simulation.is_counted() {
            let bounds = simulation.vitals().census.and_then(|census| census.bounds);
            let camera = self.editor.glide.camera;
            if bounds.is_some_and(|bounds| bounds.intersection(camera.visible()).is_none()) {
                self.editor.glide = Glide::new(camera.fitted(grid, bounds));
            }
            self.framed_grid = grid;
        }
    }
}

impl Mode for Sandbox {
    fn input(&mut self, input: Input) {
        self.editor.input(input).into_iter().for_each(|wish| self.grant(wish));
    }

    fn record(&mut self, mut frame: Frame) -> Result<()> {
        self.editor.pointer.take_line().into_iter().for_each(|line| self.grant(Wish::Draw(line)));
        if let Some(Finished::Opened { setup, notice }) = self.editor.collect_chores() {
            self.editor.autosave.read_all(&mut self.editor.stage.simulation);
            self.editor.simulation_mut().send(Command::Start(setup.clone()));
            self.arriving = Some((setup, notice));
        }
        let has_started =
            self.editor.advance(&mut frame)?.iter().any(|event| matches!(event, Event::Started));
        // If the simulation is at rest and has not started, the loading has failed or was cancelled.
        let is_over = has_started || self.editor.simulation().is_at_rest();
        if let Some((setup, notice)) = self.arriving.take_if(|_| is_over).filter(|_| has_started) {
            self.editor.frame_opening(&setup, None);
            self.framed_grid = setup.grid;
            self.editor.say(notice);
        }
        self.mind_camera();
        self.editor.draw(frame)
    }

    fn prefers_work(&self) -> bool {
        self.editor.prefers_work()
    }

    fn work(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<bool> {
        self.editor.simulation_mut().record(encoder, 0.0, FIXED_BUDGET).map(|()| true)
    }

    fn interface(&mut self, context: &egui::Context) {
        let accents = hud::Accents::sandbox(&self.editor, self.recipe);
        for request in self.editor.interface(context, accents) {
            let outcome = request.map(|action| self.act(action));
            self.editor.report(outcome);
        }
    }

    fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.editor.requests)
    }

    fn holds_input(&self) -> bool {
        self.editor.holds_input()
    }

    fn title(&self) -> String {
        self.editor.title(&self.editor.state())
    }

    fn is_animating(&self) -> bool {
        self.editor.is_animating()
    }

    fn recover(&mut self, gpu: &Gpu) -> String {
        self.editor.recover(gpu)
    }

    fn finish(&mut self) -> Result<Vec<String>> {
        self.editor.finish()
    }
}
