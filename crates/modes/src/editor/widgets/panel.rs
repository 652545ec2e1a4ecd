//! The panel that Tab shows. It only asks for actions.

use egui::{ComboBox, Context, Slider, Ui};
use lifesoup_base::printable;
use lifesoup_life::{Edges, Event, Grid, NAMED_RULES, Rule, Size, Soup};
use lifesoup_render::Theme;
use lifesoup_simulation::{Laws, Speed};

use super::{
    controls::{Actions, button, buttons, field, heading, menu, path_of, switch},
    graph,
    model::Model,
};
use crate::{
    editor::{
        action::{
            Action, FileAction, Question, Scope, TimeAction, Tool, ToolAction, ViewAction,
            WindowAction, WorldAction,
        },
        document::HAS_FOLDERS,
    },
    ui,
};

const WIDTH: f32 = 290.0;

const MENU_HEIGHT: f32 = 380.0;

/// What has been typed or chosen, but not yet applied. Each part is reset when the world's changes.
#[derive(Default)]
pub struct Panel {
    rule: Option<(Rule, String)>,
    size: Option<(Size, String)>,
    soup: Option<(Soup, Soup)>,
    file: String,
}

fn working_copy<Actual: PartialEq + Copy, Copied>(
    slot: &mut Option<(Actual, Copied)>,
    actual: Actual,
    fresh: impl FnOnce() -> Copied,
) -> &mut Copied {
    slot.take_if(|(was, _)| *was != actual);
    &mut slot.get_or_insert_with(|| (actual, fresh())).1
}

impl Panel {
    /// With a `recipe` for soups, it also has all that changes the world or travels in time. It
    /// gives the place that it takes.
    pub fn show(
        &mut self,
        context: &Context,
        model: &Model,
        recipe: Option<Soup>,
        actions: &mut Actions,
    ) -> egui::Rect {
        let Laws { rule, grid, weather } = model.simulation().laws();
        let (corner, height) = ui::side(context, egui::Align2::RIGHT_TOP);
        ui::window(context, "panel", corner, |ui| {
            ui.set_width(WIDTH);
            ui::scrolled(ui, height, |ui| {
                time(ui, model, actions);
                tools(ui, model, actions);
                if let Some(recipe) = recipe {
                    timeline(ui, model, actions);
                    self.files(ui, model, actions);
                    self.rule(ui, rule, actions);
                    self.grid(ui, grid, actions);
                    self.soup(ui, recipe, weather.is_some(), actions);
                }
                heading(ui, "Population");
                graph::show(ui, model);
            });
        })
    }

    fn rule(&mut self, ui: &mut Ui, rule: Rule, actions: &mut Actions) {
        heading(ui, "Rule");
        let mut set =
            |text: String| actions.push(text.parse().map(|it| WorldAction::SetRule(it).into()));
        ui.horizontal(|ui| {
            let text = working_copy(&mut self.rule, rule, || rule.to_string());
            if field(ui, text, 100.0, "B3/S23") {
                set(text.clone());
            }
            if *text != rule.to_string() {
                if ui.button("Apply").clicked() {
                    set(text.clone());
                }
                return;
            }
            let name = rule.name().unwrap_or("by name");
            ComboBox::from_id_salt("rules")
                .selected_text(name)
                .truncate()
                .height(MENU_HEIGHT)
                .show_ui(ui, |ui| {
                    for named in NAMED_RULES {
                        if ui
                            .selectable_label(named.name == name, named.name)
                            .on_hover_text(named.description)
                            .clicked()
                        {
                            set(named.name.into());
                        }
                    }
                });
            if ui.button("Random").clicked() {
                set(Rule::random(&mut fastrand::Rng::new()).to_string());
            }
        });
        egui::Grid::new("toggles").min_col_width(0.0).spacing([5.0, 4.0]).show(ui, |ui| {
            for (label, event) in [("Birth", Event::Birth), ("Survival", Event::Survival)] {
                ui.label(label);
                for count in 0..=rule.table().lattice.most_neighbours() {
                    if ui
                        .add(
                            egui::Button::new(count.to_string())
                                .selected(rule.table().allows(event, count)),
                        )
                        .clicked()
                    {
                        actions.push(Ok(WorldAction::SetRule(rule.toggled(event, count)).into()));
                    }
                }
                ui.end_row();
            }
        });
    }

    fn grid(&mut self, ui: &mut Ui, grid: Grid, actions: &mut Actions) {
        heading(ui, "Grid");
        ui.horizontal(|ui| {
            // The plane has no size, so the last one waits for the way back.
            let known = grid
                .size()
                .or(self.size.as_ref().map(|(size, _)| *size))
                .unwrap_or(Soup::DEFAULT_SIZE);
            let size = working_copy(&mut self.size, known, || known.to_string());
            let resized = field(ui, size, 100.0, "640x480") | ui.button("Resize").clicked();
            let bounded = if grid == Grid::Infinite { Edges::Wrap } else { grid.edges() };
            if let Some(edges) = menu(ui, "edges", grid.edges()).or(resized.then_some(bounded)) {
                actions
                    .push(size.parse().map(|size| WorldAction::SetGrid(edges.around(size)).into()));
            }
        });
    }

    fn soup(&mut self, ui: &mut Ui, actual: Soup, mut has_weather: bool, actions: &mut Actions) {
        heading(ui, "Soup");
        let soup = working_copy(&mut self.soup, actual, || actual);
        ui.horizontal(|ui| {
            let slider =
                Slider::new(&mut soup.density, 0.0..=1.0).clamping(egui::SliderClamping::Edits);
            ui.add(slider.max_decimals(4).text("density"));
            if ui.checkbox(&mut has_weather, "Weather").changed() {
                actions.push(Ok(WorldAction::ToggleWeather.into()));
            }
        });
        ui.horizontal(|ui| {
            ui.label("Symmetry");
            soup.symmetry = menu(ui, "symmetry", soup.symmetry).unwrap_or(soup.symmetry);
            ui.checkbox(&mut soup.clouds, "Clouds");
        });
        ui.horizontal(|ui| {
            ui.label("Seed");
            let mut digits = soup.seed.to_string();
            let entered = field(ui, &mut digits, 90.0, "");
            soup.seed = if digits.is_empty() { 0 } else { digits.parse().unwrap_or(soup.seed) };
            if ui.button("This seed").clicked() || entered {
                actions.push(Ok(WorldAction::Seed(*soup).into()));
            }
            if ui.button("New seed").clicked() {
                actions
                    .push(Ok(WorldAction::Seed(Soup { seed: Soup::draw_seed(), ..*soup }).into()));
            }
        });
    }

    fn files(&mut self, ui: &mut Ui, model: &Model, actions: &mut Actions) {
        heading(ui, "Files");
        buttons(
            ui,
            actions,
            [
                ("Open…", FileAction::AskToOpen.into()),
                ("Save", FileAction::Save.into()),
                ("Save as…", FileAction::AskToSave(Scope::World).into()),
                ("Screenshot", ViewAction::Screenshot.into()),
            ],
        );
        if !HAS_FOLDERS {
            return recent_files(ui, model, actions);
        }
        ui.horizontal(|ui| {
            recent_files(ui, model, actions);
            buttons(
                ui,
                actions,
                [
                    ("Previous", FileAction::OpenNeighbour(-1).into()),
                    ("Next", FileAction::OpenNeighbour(1).into()),
                ],
            );
        });
        ui.horizontal(|ui| {
            let is_entered = field(ui, &mut self.file, 140.0, "or type a path");
            let path = path_of(&self.file);
            let (open, save) = (
                FileAction::Open(path.clone()).into(),
                FileAction::SaveAs(path.clone(), Scope::World).into(),
            );
            let is_typed = !self.file.trim().is_empty();
            // Enter never replaces a file.
            let entered =
                (is_entered && is_typed).then(|| if path.exists() { &open } else { &save });
            actions.extend(entered.cloned().map(Ok));
            ui.add_enabled_ui(is_typed, |ui| {
                buttons(ui, actions, [("Open", open), ("Save to", save)])
            });
        });
    }
}

fn recent_files(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    let unsaved = model
        .context
        .document
        .autosave()
        .abandoned()
        .iter()
        .map(|draft| (draft.describe(), &draft.path));
    let recent = model
        .context
        .document
        .preferences()
        .recent()
        .iter()
        .map(|path| (printable(&path.file_name().unwrap_or_default().to_string_lossy()), path));
    let files = Vec::from_iter(recent.chain(unsaved));
    ui.add_enabled_ui(!files.is_empty(), |ui| {
        ComboBox::from_id_salt("recent").selected_text("Recent").height(MENU_HEIGHT).show_ui(
            ui,
            |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                for (name, path) in files {
                    if ui
                        .selectable_label(false, name)
                        .on_hover_text(printable(&path.to_string_lossy()))
                        .clicked()
                    {
                        actions.push(Ok(FileAction::Open(path.clone()).into()));
                    }
                }
            },
        );
    });
}

fn tools(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    ui.horizontal(|ui| {
        let select = model.is_sandbox().then_some(("Select", Tool::Select));
        for (label, tool) in [("Draw", Tool::Pencil)].into_iter().chain(select) {
            switch(
                ui,
                actions,
                label,
                *model.tools.pointer.tool() == tool,
                ToolAction::ToggleTool(tool),
            );
        }
        for (label, action) in [
            ("Stamps", Action::from(WindowAction::ToggleStamps)),
            ("Undo", WorldAction::Undo.into()),
            ("Redo", WorldAction::Redo.into()),
            ("Clear", WorldAction::Clear.into()),
        ] {
            button(ui, actions, label, action);
        }
    });
}

fn time(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    let run = if model.simulation().pacer.paused { "Run" } else { "Pause" };
    ui.horizontal(|ui| {
        buttons(
            ui,
            actions,
            [
                (run, TimeAction::TogglePause.into()),
                ("Step", TimeAction::Step.into()),
                ("Restart", WorldAction::Restart.into()),
                ("Fit", ViewAction::Fit.into()),
            ],
        );
        actions.extend(
            menu::<Theme>(ui, "theme", model.context.view.theme())
                .map(|theme| Ok(ViewAction::SetTheme(theme).into())),
        );
    });
    let speed = model.simulation().pacer.speed;
    let mut stop = Speed::STOPS.iter().filter(|&&stop| stop < speed.rate()).count();
    if ui
        .add(
            Slider::new(&mut stop, 0..=Speed::STOPS.len())
                .show_value(false)
                .text(format!("speed: {speed}")),
        )
        .changed()
    {
        actions.push(Ok(TimeAction::SetSpeed(
            Speed::STOPS.get(stop).map_or(Speed::Max, |&rate| Speed::PerSecond(rate)),
        )
        .into()));
    }
}

/// The run so far, and the size of a step through it.
fn timeline(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    heading(ui, "Time");
    let (run, mut generation) = (model.simulation().run_so_far(), model.simulation().generation());
    ui.scope(|ui| {
        ui.spacing_mut().slider_width = WIDTH - 16.0;
        let slider = Slider::new(&mut generation, run).clamping(egui::SliderClamping::Edits);
        if ui.add(slider.show_value(false).trailing_fill(true).smart_aim(false)).changed() {
            actions.push(Ok(TimeAction::GoTo(generation).into()));
        }
    });
    ui.horizontal(|ui| {
        buttons(
            ui,
            actions,
            [
                ("Back", TimeAction::StepBack.into()),
                ("Go to…", WindowAction::Prompt(Question::Generation).into()),
                ("Tour", ViewAction::ToggleTour.into()),
            ],
        );
        ui.label("Step size");
        let mut size = model.playback.step_size();
        if ui.add(egui::DragValue::new(&mut size).range(1..=1_000_000_000)).changed() {
            actions.push(Ok(TimeAction::SetStepSize(size).into()));
        }
    });
}
