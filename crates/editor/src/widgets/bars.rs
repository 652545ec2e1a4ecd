//! What the sandbox always shows: the title, the rail of tools, and the bar that runs the world.

use egui::{FontId, Sense, Ui, WidgetInfo, accesskit::Role, vec2};
use lifesoup_life::{grouped, in_words, metric};
use lifesoup_mode::ui::{self, announce, icon, style::strong};
use lifesoup_simulation::{Condition, Simulation, Speed};

use super::{
    controls::{self, Actions, Button, figure, line},
    model::Model,
    timeline,
};
use crate::action::*;

pub const TOOLS: usize = 7;

pub fn menu_button(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    let button = Button::icon(icon::LIST, "Menu").on(model.page == Some(Page::Menu));
    button.ask(ui, actions, WindowAction::Toggle(Page::Menu));
}

pub fn panel_button(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    let button = Button::icon(icon::SLIDERS_HORIZONTAL, "World, rule and look");
    button.on(model.page.is_some_and(Page::is_tab)).ask(ui, actions, WindowAction::TogglePanel);
}

/// On a phone it fills its row, and has two more buttons.
pub fn title(ui: &mut Ui, model: &Model, is_narrow: bool, actions: &mut Actions) {
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.horizontal(|ui| {
        menu_button(ui, model, actions);
        let side = ui.spacing().interact_size.y;
        let room = ui.available_width() - if is_narrow { 2.0 * (side + 2.0) } else { 0.0 };
        let (name, more) = words(model);
        let [above, below] = [(&name, strong(15.0)), (&more, FontId::proportional(12.0))]
            .map(|(text, font)| line(ui, text, font, room - 36.0));
        let width = (above.size().x + 20.0).max(below.size().x) + 16.0;
        let size = vec2(if is_narrow { room } else { width.min(room) }, side.max(40.0));
        let (area, response) = ui.allocate_exact_size(size, Sense::click());
        if response.hovered() {
            ui.painter().rect_filled(area, 9.0, ui::RAISED);
        }
        let (middle, painter) = (area.left_center() + vec2(6.0, 1.0), ui.painter());
        let mark = middle + vec2(above.size().x + 12.0, -9.0);
        controls::paint_icon(ui, icon::INFO, mark, FontId::proportional(15.0), ui::ACCENT);
        painter.galley(middle - vec2(0.0, above.size().y), above, ui::INK);
        painter.galley(middle, below, ui::DIM);
        announce(ui, &response, WidgetInfo::labeled(Role::Button, true, "What is this?"));
        controls::tooltip(&response, "What is this?", None);
        actions.extend(response.clicked().then(|| Ok(WindowAction::Toggle(Page::About).into())));
        if is_narrow {
            Button::icon(icon::SHARE_NETWORK, "Copy a link").ask(ui, actions, WindowAction::Share);
            panel_button(ui, model, actions);
        }
    });
}

/// The title, and the line under it.
fn words(model: &Model) -> (String, String) {
    let (simulation, name) = (model.simulation(), model.context.document.name());
    let laws = simulation.laws();
    let rule = laws.rule.label();
    let size = laws
        .grid
        .size()
        .map_or("an endless plane".into(), |it| in_words(it.cells() as f64) + " cells");
    let parts = [
        name.is_some().then(|| "Game of Life".into()),
        (laws.rule != lifesoup_life::Rule::LIFE).then(|| format!("rule {rule}")),
        name.is_none().then_some(size),
        condition(simulation),
    ];
    (name.unwrap_or("Game of Life".into()), Vec::from_iter(parts.into_iter().flatten()).join(" · "))
}

fn condition(simulation: &Simulation) -> Option<String> {
    Some(match (simulation.vitals().condition, simulation.vitals().period()) {
        _ if simulation.laws().weather.is_some() => "fed by weather".into(),
        (Condition::Lively, _) => return None,
        (Condition::Dead, _) => "nothing is alive".into(),
        (Condition::Ash, _) => "settled into ash".into(),
        (Condition::Repeating, None) => "settled: it repeats".into(),
        (Condition::Repeating, Some(1)) => "settled: nothing moves".into(),
        (Condition::Repeating, Some(period)) => format!("settled: period {}", grouped(period)),
    })
}

/// [`TOOLS`] buttons of this `width`, in whichever direction `ui` runs.
pub fn tools(ui: &mut Ui, width: f32, model: &Model, actions: &mut Actions) {
    let mut add = |icon, name, is_on: Option<bool>, action: Action| {
        let button = Button::icon(icon, name).width(width);
        if let Some(is_on) = is_on { button.on(is_on) } else { button }.ask(ui, actions, action)
    };
    let held = model.tools.pointer.tool();
    for (icon, name, tool) in [
        (icon::HAND, "Move the view", Tool::Hand),
        (icon::PENCIL_SIMPLE, "Draw", Tool::Pencil),
        (icon::SELECTION, "Select", Tool::Select),
    ] {
        add(icon, name, Some(*held == tool), ToolAction::ToggleTool(tool).into());
    }
    let is_stamping = matches!(held, Tool::Stamp(_)) || model.page == Some(Page::Stamps);
    add(
        icon::STAMP,
        "Stamp a pattern",
        Some(is_stamping),
        WindowAction::Toggle(Page::Stamps).into(),
    );
    let is_counting = Some(model.page == Some(Page::Finds));
    add(
        icon::BINOCULARS,
        "Count the objects",
        is_counting,
        WindowAction::Toggle(Page::Finds).into(),
    );
    add(icon::ARROW_U_UP_LEFT, "Undo", None, WorldAction::Undo.into());
    add(icon::ARROW_U_UP_RIGHT, "Redo", None, WorldAction::Redo.into());
}

pub fn play_button(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    let paused = model.simulation().pacer.paused;
    let button =
        if paused { Button::icon(icon::PLAY, "Run") } else { Button::icon(icon::PAUSE, "Pause") };
    button.primary().ask(ui, actions, TimeAction::TogglePause);
}

const SPEED_WIDTH: f32 = 58.0;

pub fn speed(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    Button::icon(icon::MINUS, "Slower").ask(ui, actions, TimeAction::Slower);
    match model.simulation().pacer.speed {
        Speed::PerSecond(rate @ 1.0..) => {
            reading(ui, SPEED_WIDTH, &count(rate.round() as u64), "a second")
        }
        Speed::PerSecond(rate) => reading(ui, SPEED_WIDTH, &format!("{rate:.2}"), "a second"),
        Speed::Max => reading(ui, SPEED_WIDTH, "max", "speed"),
    }
    Button::icon(icon::PLUS, "Faster").ask(ui, actions, TimeAction::Faster);
}

fn reading(ui: &mut Ui, width: f32, value: &str, unit: &str) {
    let response = figure(ui, width, value, unit, Sense::hover());
    announce(ui, &response, WidgetInfo::labeled(Role::Label, true, format!("{value} {unit}")));
}

/// In full while that is short.
fn count(number: u64) -> String {
    if number < 10_000_000 { grouped(number) } else { metric(number as f64).trim_end().into() }
}

/// It leaves out more of its controls the less room it has. The sheet has them all.
pub fn transport(ui: &mut Ui, model: &Model, is_narrow: bool, actions: &mut Actions) {
    const FIGURE: f32 = 78.0;
    let (simulation, side) = (model.simulation(), ui.spacing().interact_size.y + 2.0);
    let fits = |buttons: f32, more: f32| ui.available_width() > buttons * side + more + 130.0;
    let has_speed = fits(5.0, FIGURE + SPEED_WIDTH);
    let has_population = fits(7.0, 2.0 * FIGURE + SPEED_WIDTH);
    let has_views = fits(9.0, 2.0 * FIGURE + SPEED_WIDTH);
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.horizontal(|ui| {
        if !is_narrow {
            Button::icon(icon::SKIP_BACK, "Step back").ask(ui, actions, TimeAction::StepBack);
        }
        play_button(ui, model, actions);
        Button::icon(icon::SKIP_FORWARD, "Step").ask(ui, actions, TimeAction::Step);
        // On the way to another generation, it is the one that has been reached.
        let generation = simulation.engine().map_or(0, |engine| engine.generation());
        let response = figure(ui, FIGURE, &count(generation), "generation", Sense::click());
        announce(ui, &response, WidgetInfo::labeled(Role::Button, true, "Go to a generation"));
        controls::tooltip(&response, "Go to a generation", None);
        actions.extend(
            response.clicked().then(|| Ok(WindowAction::Prompt(Question::Generation).into())),
        );

        let after = [
            (has_population, FIGURE + 2.0),
            (has_speed, 2.0 * side + SPEED_WIDTH + 2.0),
            (!has_speed, side),
            (has_views, 3.0 * side),
            (!is_narrow, side),
        ];
        let after: f32 =
            after.into_iter().filter_map(|(is_shown, width)| is_shown.then_some(width)).sum();
        timeline::show(ui, (ui.available_width() - after).max(20.0), simulation, actions);
        if has_population {
            let population = simulation.vitals().census.map(|census| count(census.population));
            reading(ui, FIGURE, population.as_deref().unwrap_or("…"), "alive");
        }
        match has_speed {
            true => speed(ui, model, actions),
            false => Button::icon(icon::GAUGE, "Speed").ask(
                ui,
                actions,
                WindowAction::Toggle(Page::World),
            ),
        }
        if has_views {
            Button::icon(icon::FRAME_CORNERS, "Show it all").ask(ui, actions, ViewAction::Fit);
            let tour = Button::icon(icon::AIRPLANE_TILT, "Tour").on(model.context.is_touring());
            tour.ask(ui, actions, ViewAction::ToggleTour);
        }
        if !is_narrow {
            panel_button(ui, model, actions);
        }
        if has_views {
            Button::icon(icon::CORNERS_OUT, "Fullscreen").ask(
                ui,
                actions,
                WindowAction::ToggleFullscreen,
            );
        }
    });
}
