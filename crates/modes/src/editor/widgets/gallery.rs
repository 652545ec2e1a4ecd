//! The census of objects in the window: a card for each kind, rarest first.

use egui::{Align2, Color32, Context, Pos2, Rect, RichText, Sense, Ui, Vec2, vec2};
use lifesoup_life::{
    self as life, Lattice, grouped,
    objects::{Cluster, Kind, Tally},
};
use lifesoup_simulation::Finds;

use super::{
    controls::{self, Actions},
    model::Model,
    overlay,
};
use crate::{
    editor::action::{CensusAction, ToolAction},
    ui,
};

const CARD: Vec2 = vec2(300.0, 84.0);
const PHASES_A_SECOND: f64 = 4.0;

/// Gives the place that it takes.
pub fn show(context: &Context, model: &Model, actions: &mut Actions) -> Option<Rect> {
    let finds = model.tools.census.shown()?;
    let chosen = model.tools.census.chosen(model.context);
    if let Some((_, tally, course)) = chosen {
        let (area, middle) = (tally.area(), course.at(model.simulation().generation()).cell());
        let area =
            area.moved(middle.x - area.x - area.width / 2, middle.y - area.y - area.height / 2);
        overlay::outline(context, &model.camera(), area.grown(1), ui::ACCENT);
    }
    let screen = context.content_rect();
    let columns = if screen.width() > 5.6 * CARD.x { 2 } else { 1 };
    let (corner, height) = ui::side(context, Align2::LEFT_TOP);
    let height = (height - 60.0).max(40.0);
    Some(ui::window(context, "gallery", corner, |ui| {
        ui.set_width(columns as f32 * (CARD.x + 6.0) + 8.0);
        header(ui, finds, actions);
        let cards = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        cards.show_rows(ui, CARD.y, finds.tallies.len().div_ceil(columns), |ui, rows| {
            for row in rows {
                ui.horizontal(|ui| {
                    for number in (row * columns..finds.tallies.len()).take(columns) {
                        card(
                            ui,
                            finds,
                            number,
                            chosen.is_some_and(|(it, ..)| it == number),
                            actions,
                        );
                    }
                });
            }
        });
    }))
}

fn header(ui: &mut Ui, finds: &Finds, actions: &mut Actions) {
    ui.horizontal(|ui| {
        let text = format!("{} objects of {} kinds", grouped(finds.objects()), finds.tallies.len());
        ui.label(RichText::new(text).size(16.0).strong());
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            actions.extend(
                ui.button("Close").clicked().then_some(Ok(CensusAction::ToggleGallery.into())),
            );
        });
    });
    ui.horizontal_wrapped(|ui| {
        let place = if finds.area == life::Rect::EVERYTHING { "" } else { "in the selection, " };
        ui.label(format!("{place}in generation {}", grouped(finds.generation)));
        if finds.unidentified_cells > 0 {
            ui.label(format!("and {} cells still burning", grouped(finds.unidentified_cells)));
        }
        actions.extend(
            ui.small_button("Count again")
                .clicked()
                .then_some(Ok(CensusAction::CountObjects(finds.area).into())),
        );
    });
}

fn card(ui: &mut Ui, finds: &Finds, number: usize, is_chosen: bool, actions: &mut Actions) {
    let Tally { kind, count, .. } = &finds.tallies[number];
    let (area, response) = ui.allocate_exact_size(CARD, Sense::CLICK);
    let glow = if is_chosen || response.contains_pointer() { 22 } else { 8 };
    ui.painter().rect_filled(area, 6.0, Color32::from_white_alpha(glow));
    let picture = Rect::from_min_size(area.min, Vec2::splat(CARD.y)).shrink(5.0);
    thumbnail(ui, picture, kind, finds.laws.rule.table().lattice);

    let words =
        egui::UiBuilder::new().max_rect(area.shrink(6.0).with_min_x(picture.right() + 10.0));
    let ui = &mut ui.new_child(words.layout(egui::Layout::top_down(egui::Align::Min)));
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
    ui.label(RichText::new(kind.label()).size(15.0).color(ui::ACCENT));
    ui.label(kind.motion.to_string());
    ui.label(RichText::new(finds.rarity(*count)).strong());
    ui.horizontal(|ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        actions.extend(
            ui.small_button("Copy").clicked().then_some(Ok(CensusAction::CopyFind(number).into())),
        );
        if ui.small_button("Stamp").clicked() {
            actions.push(Ok(ToolAction::TakeStamp(kind.phases[0].pattern()).into()));
        }
    });
    let response = response.on_hover_cursor(egui::CursorIcon::PointingHand);
    actions.extend(response.clicked().then_some(Ok(CensusAction::FlyToFind(number).into())));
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
    let colour = controls::colour_for(motion.period as u64, motion.is_moving());
    controls::thumbnail(ui, area, &places(phase, &kind.phases[phase]), bounds, colour);
}
