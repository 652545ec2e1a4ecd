//! The panel that Tab shows. It only asks for actions.

use egui::{ComboBox, Context, Slider, Ui};

use super::{
    Action, Editor, Scope, Tool,
    files::HAS_FOLDERS,
    graph, hud,
    widgets::{Requests, button, buttons, field, heading, menu, path_of, switch},
};
use lifesoup_base::printable;
use lifesoup_life::{Edges, Event, Grid, NAMED_RULES, Rule, Size, Soup};
use lifesoup_render::Theme;
use lifesoup_simulation::{Laws, Speed};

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

fn draft<Actual: PartialEq + Copy, Draft>(
    slot: &mut Option<(Actual, Draft)>,
    actual: Actual,
    fresh: impl FnOnce() -> Draft,
) -> &mut Draft {
    slot.take_if(|(was, _)| *was != actual);
    &mut slot.get_or_insert_with(|| (actual, fresh())).1
}

impl Panel {
    /// With a `recipe` for soups, it also has all that changes the world or travels in time. It
    /// gives the place that it takes.
    pub fn show(
        &mut self,
        context: &Context,
        editor: &Editor,
        recipe: Option<Soup>,
        requests: &mut Requests,
    ) -> egui::Rect {
        let Laws { rule, grid, weather } = editor.simulation().laws();
        let (corner, height) = hud::side(context, egui::Align2::RIGHT_TOP);
        hud::window(context, "panel", corner, |ui| {
            ui.set_width(WIDTH);
            hud::scrolled(ui, height, |ui| {
                time(ui, editor, requests);
                tools(ui, editor, requests);
                if let Some(recipe) = recipe {
                    timeline(ui, editor, requests);
                    self.files(ui, editor, requests);
                    self.rule(ui, rule, requests);
                    self.grid(ui, grid, requests);
                    self.soup(ui, recipe, weather.is_some(), requests);
                }
                heading(ui, "Population");
                graph::show(ui, editor);
            });
        })
    }

    fn rule(&mut self, ui: &mut Ui, rule: Rule, requests: &mut Requests) {
        heading(ui, "Rule");
        let mut set = |text: String| requests.push(text.parse().map(Action::SetRule));
        ui.horizontal(|ui| {
            let text = draft(&mut self.rule, rule, || rule.to_string());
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
                        requests.push(Ok(Action::SetRule(rule.toggled(event, count))));
                    }
                }
                ui.end_row();
            }
        });
    }

    fn grid(&mut self, ui: &mut Ui, grid: Grid, requests: &mut Requests) {
        heading(ui, "Grid");
        ui.horizontal(|ui| {
            // The plane has no size, so the last one waits for the way back.
            let known = grid
                .size()
                .or(self.size.as_ref().map(|(size, _)| *size))
                .unwrap_or(Soup::DEFAULT_SIZE);
            let size = draft(&mut self.size, known, || known.to_string());
            let resized = field(ui, size, 100.0, "640x480") | ui.button("Resize").clicked();
            let bounded = if grid == Grid::Infinite { Edges::Wrap } else { grid.edges() };
            if let Some(edges) = menu(ui, "edges", grid.edges()).or(resized.then_some(bounded)) {
                requests.push(size.parse().map(|size| Action::SetGrid(edges.around(size))));
            }
        });
    }

    fn soup(&mut self, ui: &mut Ui, actual: Soup, mut has_weather: bool, requests: &mut Requests) {
        heading(ui, "Soup");
        let soup = draft(&mut self.soup, actual, || actual);
        ui.horizontal(|ui| {
            let slider =
                Slider::new(&mut soup.density, 0.0..=1.0).clamping(egui::SliderClamping::Edits);
            ui.add(slider.max_decimals(4).text("density"));
            if ui.checkbox(&mut has_weather, "Weather").changed() {
                requests.push(Ok(Action::ToggleWeather));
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
                requests.push(Ok(Action::Seed(*soup)));
            }
            if ui.button("New seed").clicked() {
                requests.push(Ok(Action::Seed(Soup { seed: Soup::draw_seed(), ..*soup })));
            }
        });
    }

    fn files(&mut self, ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
        heading(ui, "Files");
        buttons(
            ui,
            requests,
            [
                ("Open…", Action::AskToOpen),
                ("Save", Action::Save),
                ("Save as…", Action::AskToSave(Scope::World)),
                ("Screenshot", Action::Screenshot),
            ],
        );
        if !HAS_FOLDERS {
            return recent_files(ui, editor, requests);
        }
        ui.horizontal(|ui| {
            recent_files(ui, editor, requests);
            buttons(
                ui,
                requests,
                [("Previous", Action::OpenNeighbour(-1)), ("Next", Action::OpenNeighbour(1))],
            );
        });
        ui.horizontal(|ui| {
            let is_entered = field(ui, &mut self.file, 140.0, "or type a path");
            let path = path_of(&self.file);
            let (open, save) =
                (Action::Open(path.clone()), Action::SaveAs(path.clone(), Scope::World));
            let is_typed = !self.file.trim().is_empty();
            // Enter never replaces a file.
            let entered =
                (is_entered && is_typed).then(|| if path.exists() { &open } else { &save });
            requests.extend(entered.cloned().map(Ok));
            ui.add_enabled_ui(is_typed, |ui| {
                buttons(ui, requests, [("Open", open), ("Save to", save)])
            });
        });
    }
}

fn recent_files(ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
    let unsaved = editor.autosave.abandoned().iter().map(|draft| (draft.describe(), &draft.path));
    let recent = editor
        .memory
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
                        requests.push(Ok(Action::Open(path.clone())));
                    }
                }
            },
        );
    });
}

fn tools(ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
    ui.horizontal(|ui| {
        let select = editor.pointer.may_select.then_some(("Select", Tool::Select));
        for (label, tool) in [("Draw", Tool::Pencil)].into_iter().chain(select) {
            switch(ui, requests, label, editor.pointer.tool == tool, Action::ToggleTool(tool));
        }
        for (label, action) in [
            ("Stamps", Action::ToggleStamps),
            ("Undo", Action::Undo),
            ("Redo", Action::Redo),
            ("Clear", Action::Clear),
        ] {
            button(ui, requests, label, action);
        }
    });
}

fn time(ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
    let run = if editor.simulation().pacer.paused { "Run" } else { "Pause" };
    ui.horizontal(|ui| {
        buttons(
            ui,
            requests,
            [
                (run, Action::TogglePause),
                ("Step", Action::Step),
                ("Restart", Action::Restart),
                ("Fit", Action::Fit),
            ],
        );
        requests.extend(
            menu::<Theme>(ui, "theme", editor.theme).map(|theme| Ok(Action::SetTheme(theme))),
        );
    });
    let speed = editor.simulation().pacer.speed;
    let mut stop = Speed::STOPS.iter().filter(|&&stop| stop < speed.rate()).count();
    if ui
        .add(
            Slider::new(&mut stop, 0..=Speed::STOPS.len())
                .show_value(false)
                .text(format!("speed: {speed}")),
        )
        .changed()
    {
        requests.push(Ok(Action::SetSpeed(
            Speed::STOPS.get(stop).map_or(Speed::Max, |&rate| Speed::PerSecond(rate)),
        )));
    }
}

/// The run so far, and the size of a step through it.
fn timeline(ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
    heading(ui, "Time");
    let (run, mut generation) =
        (editor.simulation().run_so_far(), editor.simulation().generation());
    ui.scope(|ui| {
        ui.spacing_mut().slider_width = WIDTH - 16.0;
        let slider = Slider::new(&mut generation, run).clamping(egui::SliderClamping::Edits);
        if ui.add(slider.show_value(false).trailing_fill(true).smart_aim(false)).changed() {
            requests.push(Ok(Action::GoTo(generation)));
        }
    });
    ui.horizontal(|ui| {
        buttons(
            ui,
            requests,
            [
                ("Back", Action::StepBack),
                ("Go to…", Action::AskForGeneration),
                ("Tour", Action::ToggleTour),
            ],
        );
        ui.label("Step size");
        let mut size = editor.step_size;
        if ui.add(egui::DragValue::new(&mut size).range(1..=1_000_000_000)).changed() {
            requests.push(Ok(Action::SetStepSize(size)));
        }
    });
}
