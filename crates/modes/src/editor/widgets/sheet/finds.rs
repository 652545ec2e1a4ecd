//! The census of objects: a card for each kind, rarest first.

use egui::{FontId, Pos2, Rect, RichText, Sense, Ui, WidgetInfo, accesskit::Role, vec2};
use lifesoup_life::{
    self as life, Lattice, grouped,
    objects::{Cluster, Kind, Tally},
};
use lifesoup_simulation::Finds;

use crate::{
    editor::{
        action::{CensusAction, ToolAction, WorldAction},
        widgets::{
            controls::{Actions, Button, announce, line},
            model::Model,
            pictures,
        },
    },
    ui::{self, icon, style::strong},
};

const CARD_HEIGHT: f32 = 64.0;
const PHASES_A_SECOND: f64 = 4.0;

/// There may be thousands of kinds, so only the cards this near to those in view are laid out.
const MARGIN: f32 = 300.0;

pub fn show(ui: &mut Ui, model: &Model, actions: &mut Actions) {
    let (census, laws) = (&model.tools.census, model.simulation().laws());
    let area = model.tools.selection.area().unwrap_or(life::Rect::EVERYTHING);
    let Some(finds) = census.finds() else {
        ui.label(
            "A census names and counts the still lifes, oscillators and spaceships of a world.",
        );
        match laws.check_countable() {
            _ if census.is_counting() => _ = ui.weak("Counting…"),
            Ok(()) => Button::text("Count them").primary().ask(
                ui,
                actions,
                CensusAction::CountObjects(area),
            ),
            Err(cause) => {
                ui.weak(cause.to_string());
                if laws.weather.is_some() {
                    Button::text("Switch the weather off").primary().ask(
                        ui,
                        actions,
                        WorldAction::ToggleWeather,
                    );
                }
            }
        }
        return;
    };
    ui.label(
        RichText::new(format!(
            "{} objects of {} kinds",
            grouped(finds.objects()),
            finds.tallies.len()
        ))
        .font(strong(15.0)),
    );
    let place = if finds.area == life::Rect::EVERYTHING { "In" } else { "In the selection, in" };
    let burning = (finds.unidentified_cells > 0)
        .then(|| format!(", with {} cells still burning", grouped(finds.unidentified_cells)));
    ui.label(
        RichText::new(format!(
            "{place} generation {}{}",
            grouped(finds.generation),
            burning.unwrap_or_default()
        ))
        .small()
        .weak(),
    );
    if !model.simulation().still_has(finds) || finds.area != area {
        Button::text("Count again").ask(ui, actions, CensusAction::CountObjects(area));
    }
    let chosen = census.chosen(model.context).map(|(number, ..)| number);
    for number in 0..finds.tallies.len() {
        let (_, area) = ui.allocate_space(vec2(ui.available_width(), CARD_HEIGHT));
        if ui.clip_rect().expand(MARGIN).intersects(area) {
            let builder = egui::UiBuilder::new().id_salt(number).max_rect(area);
            let ui =
                &mut ui.new_child(builder.layout(egui::Layout::left_to_right(egui::Align::Center)));
            card(ui, finds, number, chosen == Some(number), actions);
        } else {
            ui.skip_ahead_auto_ids(1);
        }
    }
    // The pictures never stand still.
    ui.ctx().request_repaint_after_secs(0.5 / PHASES_A_SECOND as f32);
}

fn card(ui: &mut Ui, finds: &Finds, number: usize, is_chosen: bool, actions: &mut Actions) {
    let Tally { kind, count, .. } = &finds.tallies[number];
    ui.spacing_mut().item_spacing.x = 0.0;
    let size = vec2(ui.available_width() - 2.0 * ui.spacing().interact_size.y, CARD_HEIGHT);
    let (area, response) = ui.allocate_exact_size(size, Sense::click());
    if is_chosen || response.hovered() {
        ui.painter().rect_filled(area, 9.0, ui::RAISED);
    }
    let picture = area.with_max_x(area.left() + CARD_HEIGHT);
    thumbnail(ui, picture, kind, finds.laws.rule.table().lattice);
    let (motion, rarity) = (kind.motion.to_string(), finds.rarity(*count));
    for (y, text, font, colour) in [
        (5.0, kind.label(), strong(14.0), if is_chosen { ui::ACCENT } else { ui::INK }),
        (25.0, &motion, FontId::proportional(12.0), ui::DIM),
        (42.0, &rarity, FontId::proportional(12.0), ui::DIM),
    ] {
        let text = line(ui, text, font, area.width() - CARD_HEIGHT - 10.0);
        ui.painter().galley(picture.right_top() + vec2(10.0, y), text, colour);
    }
    let name = format!("Fly to the {}", kind.label());
    announce(ui, &response, WidgetInfo::labeled(Role::Button, true, name));
    actions.extend(response.clicked().then_some(Ok(CensusAction::FlyToFind(number).into())));
    Button::icon(icon::COPY, &format!("Copy the {}", kind.label())).ask(
        ui,
        actions,
        CensusAction::CopyFind(number),
    );
    let stamp = ToolAction::TakeStamp(kind.phases[0].pattern());
    Button::icon(icon::STAMP, &format!("Stamp the {}", kind.label())).ask(ui, actions, stamp);
}

fn thumbnail(ui: &Ui, area: Rect, kind: &Kind, lattice: Lattice) {
    let phase = (ui.input(|input| input.time) * PHASES_A_SECOND) as usize % kind.phases.len();
    // A ship flies on the spot.
    let places = |phase: usize, cells: &Cluster| {
        let (origin, motion) = (kind.phases[0].corner(), kind.motion);
        let flown = vec2(motion.shift.x as f32, motion.shift.y as f32) * phase as f32
            / motion.period as f32;
        let places = cells
            .cells()
            .map(|at| Pos2::new((at.x - origin.x) as f32, (at.y - origin.y) as f32) - flown);
        Vec::from_iter(places.map(|at| match lattice {
            Lattice::Hexagonal => Pos2::new(at.x - at.y / 2.0, at.y * 0.866),
            _ => at,
        }))
    };
    let all = kind.phases.iter().enumerate().flat_map(|(phase, cells)| places(phase, cells));
    let (bounds, motion) = (Rect::from_points(&Vec::from_iter(all)), kind.motion);
    let colour = pictures::colour_for(motion.period as u64, motion.is_moving());
    pictures::cells(ui, area, &places(phase, &kind.phases[phase]), bounds, colour);
}
