//! The panel that Tab shows. It only asks for actions.

use std::path::PathBuf;

use clap::ValueEnum;
use egui::{ComboBox, Context, Slider, TextEdit, Ui};

use super::{Action, Editor, Tool, hud};
use crate::{
    error::{Error, Result, printable},
    life::{Edges, Event, Grid, NAMED_RULES, Rule, Size, Soup, catalogue, metric},
    render::Theme,
    simulation::{Laws, Speed},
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

/// What the user asked for, or why it made no sense.
pub type Requests = Vec<Result<Action>>;

fn draft<Actual: PartialEq + Copy, Draft>(
    slot: &mut Option<(Actual, Draft)>,
    actual: Actual,
    fresh: impl FnOnce() -> Draft,
) -> &mut Draft {
    slot.take_if(|(was, _)| *was != actual);
    &mut slot.get_or_insert_with(|| (actual, fresh())).1
}

/// A text field; true when Enter is pressed in it.
fn field(ui: &mut Ui, text: &mut String, width: f32, hint: &str) -> bool {
    let response = ui.add(TextEdit::singleline(text).desired_width(width).hint_text(hint));
    response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
}

/// A menu of an enum's values by their names on the command line.
fn menu<T: ValueEnum + PartialEq + Copy>(ui: &mut Ui, id: &str, current: T) -> Option<T> {
    let name = |value: T| {
        value.to_possible_value().map_or_else(String::new, |value| value.get_name().into())
    };
    let mut chosen = current;
    ComboBox::from_id_salt(id).selected_text(name(current)).show_ui(ui, |ui| {
        for &value in T::value_variants() {
            ui.selectable_value(&mut chosen, value, name(value));
        }
    });
    (chosen != current).then_some(chosen)
}

fn buttons<const N: usize>(ui: &mut Ui, requests: &mut Requests, buttons: [(&str, Action); N]) {
    ui.horizontal(|ui| {
        requests.extend(
            buttons
                .into_iter()
                .filter(|(label, _)| ui.button(*label).clicked())
                .map(|(_, action)| Ok(action)),
        );
    });
}

/// A typed path, with `~` for the home folder.
fn path_of(text: &str) -> PathBuf {
    let in_home = text.strip_prefix("~/").and_then(|rest| Some(dirs::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| text.into())
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(4.0);
    ui.label(egui::RichText::new(text).strong());
}

impl Panel {
    /// With a `recipe` for soups, it also has all that changes the world or travels in time.
    pub fn show(
        &mut self,
        context: &Context,
        editor: &Editor,
        recipe: Option<Soup>,
        requests: &mut Requests,
    ) {
        if !editor.shows_panel {
            return;
        }
        let Laws { rule, grid, weather } = editor.simulation().laws();
        let height = (context.content_rect().height() - 70.0).max(40.0);
        egui::Area::new(egui::Id::unique("panel"))
            .anchor(egui::Align2::RIGHT_TOP, [-8.0, 8.0])
            .default_height(height)
            .show(context, |ui| {
                egui::Frame::window(ui.style()).inner_margin(10).show(ui, |ui| {
                    ui.set_width(WIDTH);
                    ui.set_max_height(height);
                    egui::ScrollArea::vertical().max_height(height).show(ui, |ui| {
                        time(ui, editor, requests);
                        if let Some(recipe) = recipe {
                            timeline(ui, editor, requests);
                            self.rule(ui, rule, requests);
                            self.grid(ui, grid, requests);
                            self.soup(ui, recipe, weather.is_some(), requests);
                        }
                        self.patterns(ui, editor, requests);
                        graph(ui, editor);
                    });
                });
            });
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
                for count in 0..=rule.lattice.most_neighbours() {
                    if ui
                        .add(
                            egui::Button::new(count.to_string())
                                .selected(rule.allows(event, count)),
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

    fn patterns(&mut self, ui: &mut Ui, editor: &Editor, requests: &mut Requests) {
        heading(ui, "Patterns");
        ui.horizontal(|ui| {
            ComboBox::from_id_salt("catalogue")
                .selected_text("Stamp")
                .width(64.0)
                .height(MENU_HEIGHT)
                .show_ui(ui, |ui| {
                    for entry in catalogue::ENTRIES {
                        if ui
                            .selectable_label(false, entry.name)
                            .on_hover_text(format!("{}: {}", entry.kind, entry.description))
                            .clicked()
                        {
                            requests.push(Ok(Action::TakeStamp(entry.pattern())));
                        }
                    }
                });
            if ui
                .add(egui::Button::new("Draw").selected(editor.pointer.tool == Tool::Pencil))
                .clicked()
            {
                requests.push(Ok(Action::TogglePencil));
            }
            buttons(
                ui,
                requests,
                [("Undo", Action::Undo), ("Redo", Action::Redo), ("Clear", Action::Clear)],
            );
        });
        ui.horizontal(|ui| {
            field(ui, &mut self.file, 100.0, "file name");
            let path = Some(self.file.trim()).filter(|name| !name.is_empty()).map(path_of);
            ui.add_enabled_ui(path.is_some(), |ui| {
                buttons(ui, requests, [("Open", Action::Open(path.clone().unwrap_or_default()))])
            });
            buttons(
                ui,
                requests,
                [("Save", Action::Save(path)), ("Screenshot", Action::Screenshot)],
            );
        });
    }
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

/// The field that G opens.
#[derive(Default)]
pub struct GoTo {
    text: String,
    frames: u32,
}

impl GoTo {
    /// egui takes one frame to measure a new area, and shows it in the next.
    pub fn is_opening(&self) -> bool {
        self.frames < 2
    }

    /// Says whether it stays open.
    pub fn show(&mut self, context: &Context, editor: &Editor, requests: &mut Requests) -> bool {
        let area = egui::Area::new(egui::Id::unique("go to"))
            .anchor(egui::Align2::CENTER_TOP, [0.0, 40.0]);
        let field = |ui: &mut Ui| {
            ui.label("Go to generation");
            ui.add(
                TextEdit::singleline(&mut self.text)
                    .desired_width(170.0)
                    .hint_text("1103, +50 or -50"),
            )
        };
        let response = area
            .show(context, |ui| hud::backing(ui).show(ui, |ui| ui.horizontal(field).inner).inner)
            .inner;
        if self.is_opening() {
            self.frames += 1;
            response.request_focus();
            return true;
        }
        if response.lost_focus() && context.input(|input| input.key_pressed(egui::Key::Enter)) {
            requests.push(
                generation_in(&self.text, editor.simulation().generation()).map(Action::GoTo),
            );
        }
        context.memory(|memory| memory.has_focus(response.id))
    }
}

/// A number, or with a sign, so many generations from `now`. It may be grouped as the status line does.
fn generation_in(text: &str, now: u64) -> Result<u64> {
    let digits = text.replace([',', '_', ' '], "");
    let generation = match digits.starts_with(['+', '-']) {
        true => digits.parse().map(|steps| now.saturating_add_signed(steps)),
        false => digits.parse(),
    };
    generation.map_err(|_| {
        Error::Invalid(format!(
            "'{}' is no generation: type a whole number, such as 1103, +50 or -50.",
            printable(text)
        ))
    })
}

fn labelled(axis: egui_plot::AxisHints<'static>, spacing: f32) -> egui_plot::AxisHints<'static> {
    axis.formatter(|mark, _| metric(mark.value)).label_spacing(spacing..=spacing + 1.0)
}

fn graph(ui: &mut Ui, editor: &Editor) {
    heading(ui, "Population");
    let first = *editor.simulation().run_so_far().start() as f64;
    let line = egui_plot::Line::new("population", editor.simulation().vitals().graph.clone())
        .color(egui::Color32::from_rgb(255, 170, 80));
    egui_plot::Plot::new("population")
        .height(130.0)
        .include_x(first)
        .include_x(first + 10.0)
        .include_y(0.0)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .custom_x_axes(vec![labelled(egui_plot::AxisHints::new_x(), 30.0)])
        .custom_y_axes(vec![labelled(egui_plot::AxisHints::new_y(), 12.0)])
        .show(ui, |plot| plot.line(line));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_generation_is_a_number_or_a_distance() {
        let of = |text| generation_in(text, 100).ok();
        assert_eq!(["1,103", " +50", "-50", "-500"].map(of), [1103, 150, 50, 0].map(Some));
        assert_eq!(["", "1.5", "x", "1e3"].map(of), [None; 4]);
    }
}
