//! The census of objects in the window: a card for each kind, rarest first.

use std::sync::Arc;

use egui::{Align2, Color32, Context, Pos2, Rect, RichText, Sense, Ui, Vec2, vec2};
use lifesoup_base::Result;
use lifesoup_formats::{Format, Snapshot};
use lifesoup_life::{
    self as life, Grid, Lattice, grouped,
    objects::{Cluster, Kind, Tally},
};
use lifesoup_render::Camera;
use lifesoup_simulation::{Command, Condition, Finds};

use super::{
    Action, Editor, hud,
    widgets::{self, Requests},
};
use crate::tour::{Course, Visits, zoom_for};

const CARD: Vec2 = vec2(300.0, 84.0);
const PHASES_A_SECOND: f64 = 4.0;

/// The rows of cells on the screen after a flight to an object, if it is small.
const ROWS_IN_VIEW: f64 = 60.0;

#[derive(Default)]
pub struct Gallery {
    is_open: bool,
    finds: Option<Arc<Finds>>,
    /// Whether the tour has asked for a census since the world last settled.
    has_tour_asked: bool,
    /// The example that was last flown to.
    chosen: Option<usize>,
    is_chasing: bool,
}

impl Gallery {
    /// Thumbnails never stand still.
    pub fn is_animating(&self) -> bool {
        self.is_open && self.finds.is_some()
    }

    /// For a new world. A census that is under way will be of that.
    pub fn forget(&mut self) {
        *self = Self { is_open: self.is_open, ..Self::default() };
    }

    /// Says whether it was open.
    pub fn close(&mut self) -> bool {
        std::mem::take(&mut self.is_open)
    }

    pub fn stop_chasing(&mut self) {
        self.is_chasing = false;
    }
}

impl Editor {
    pub(super) fn toggle_gallery(&mut self) -> Result<()> {
        if self.gallery.close() {
            return Ok(());
        }
        let area = self.selection.area.unwrap_or(life::Rect::EVERYTHING);
        let finds = self.gallery.finds.as_ref().filter(|finds| finds.area == area);
        self.gallery.is_open = finds.is_some_and(|finds| self.simulation().still_has(finds));
        if self.gallery.is_open { Ok(()) } else { self.count_objects(area) }
    }

    pub(super) fn count_objects(&mut self, area: life::Rect) -> Result<()> {
        self.simulation().laws().check_countable()?;
        self.gallery = Gallery {
            is_open: true,
            has_tour_asked: self.gallery.has_tour_asked,
            ..Default::default()
        };
        self.simulation_mut().send(Command::CountObjects(area));
        Ok(())
    }

    pub(super) fn receive(&mut self, finds: Arc<Finds>) {
        if let Some(tour) = self.tour.as_mut().filter(|_| self.gallery.has_tour_asked) {
            tour.visits = Visits::of(&finds);
        }
        (self.gallery.finds, self.gallery.chosen) = (Some(finds), None);
    }

    /// Gives the tour of a world that has settled something to see, and keeps a ship in view.
    pub(super) fn mind_finds(&mut self) {
        let simulation = &mut self.stage.simulation;
        // A census that was called off leaves nothing to show.
        self.gallery.is_open &= self.gallery.finds.is_some() || !simulation.is_at_rest();
        let has_settled =
            matches!(simulation.vitals().condition, Condition::Ash | Condition::Repeating)
                && simulation.laws().check_countable().is_ok();
        let is_wanted = has_settled && self.tour.is_some();
        if is_wanted && !self.gallery.has_tour_asked {
            simulation.send(Command::CountObjects(life::Rect::EVERYTHING));
        }
        self.gallery.has_tour_asked = is_wanted;
        if let Some(tour) = self.tour.as_mut().filter(|_| !has_settled) {
            tour.visits = None;
        }
        if let Some(course) = self.chosen_course().filter(|_| self.gallery.is_chasing) {
            let centre = course.at(self.simulation().generation());
            self.glide.fly_to(Camera { centre, ..self.glide.goal() });
            self.gallery.is_chasing = course.is_moving() && !self.simulation().pacer.paused;
        }
    }

    /// `number` counts from the rarest kind.
    pub(super) fn fly_to_find(&mut self, number: usize) {
        (self.gallery.chosen, self.gallery.is_chasing) = (Some(number), true);
        self.framing.stop_following();
        let Some(area) = self.chosen().map(|(_, tally)| tally.area()) else { return };
        let rows = ROWS_IN_VIEW.max(2.0 * area.width.max(area.height) as f64);
        let zoom = zoom_for(rows, self.glide.camera.screen).round().max(1.0);
        self.glide.fly_to(Camera { zoom, ..self.glide.goal() });
    }

    pub(super) fn copy_find(&mut self, number: usize) -> Result<()> {
        let Some(finds) = self.gallery.finds.clone() else { return Ok(()) };
        let kind = &finds.tallies[number].kind;
        let (cells, mut rle) = (kind.phases[0].clone().at_origin().pattern(), Vec::new());
        let (rule, bounds, read) = (finds.laws.rule, cells.bounds(), &mut |_| Ok(cells.clone()));
        Format::Rle.write(
            &mut Snapshot {
                rule,
                grid: Grid::Infinite,
                generation: 0,
                notes: &Default::default(),
                bounds,
                read,
            },
            &mut rle,
        )?;
        let text = format!("#N {}\n{}", kind.label(), String::from_utf8_lossy(&rle));
        self.put_on_clipboard(text, format!("Copied the {}.", kind.label()), None);
        Ok(())
    }

    fn chosen(&self) -> Option<(&Finds, &Tally)> {
        let finds = self.gallery.finds.as_deref()?;
        Some((finds, finds.tallies.get(self.gallery.chosen?)?))
    }

    fn chosen_course(&self) -> Option<Course> {
        let (finds, tally) = self.chosen()?;
        let (generation, grid) = (self.simulation().generation(), finds.laws.grid);
        Some(Course::of(tally, finds.generation).near(self.glide.camera.centre, generation, grid))
    }
}

/// Gives the place that it takes.
pub fn show(context: &Context, editor: &Editor, requests: &mut Requests) -> Option<Rect> {
    let finds = editor.gallery.finds.as_deref().filter(|_| editor.gallery.is_open)?;
    if let Some((course, (_, tally))) = editor.chosen_course().zip(editor.chosen()) {
        let (area, middle) = (tally.area(), course.at(editor.simulation().generation()).cell());
        let area =
            area.moved(middle.x - area.x - area.width / 2, middle.y - area.y - area.height / 2);
        hud::outline(context, editor, area.grown(1), hud::ACCENT);
    }
    let screen = context.content_rect();
    let columns = if screen.width() > 5.6 * CARD.x { 2 } else { 1 };
    let (corner, height) = hud::side(context, Align2::LEFT_TOP);
    let height = (height - 60.0).max(40.0);
    Some(hud::window(context, "gallery", corner, |ui| {
        ui.set_width(columns as f32 * (CARD.x + 6.0) + 8.0);
        header(ui, finds, requests);
        let cards = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        cards.show_rows(ui, CARD.y, finds.tallies.len().div_ceil(columns), |ui, rows| {
            for row in rows {
                ui.horizontal(|ui| {
                    for number in (row * columns..finds.tallies.len()).take(columns) {
                        card(ui, finds, number, editor.gallery.chosen == Some(number), requests);
                    }
                });
            }
        });
    }))
}

fn header(ui: &mut Ui, finds: &Finds, requests: &mut Requests) {
    ui.horizontal(|ui| {
        let text = format!("{} objects of {} kinds", grouped(finds.objects()), finds.tallies.len());
        ui.label(RichText::new(text).size(16.0).strong());
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            requests.extend(ui.button("Close").clicked().then_some(Ok(Action::ToggleGallery)));
        });
    });
    ui.horizontal_wrapped(|ui| {
        let place = if finds.area == life::Rect::EVERYTHING { "" } else { "in the selection, " };
        ui.label(format!("{place}in generation {}", grouped(finds.generation)));
        if finds.unidentified_cells > 0 {
            ui.label(format!("and {} cells still burning", grouped(finds.unidentified_cells)));
        }
        requests.extend(
            ui.small_button("Count again")
                .clicked()
                .then_some(Ok(Action::CountObjects(finds.area))),
        );
    });
}

fn card(ui: &mut Ui, finds: &Finds, number: usize, is_chosen: bool, requests: &mut Requests) {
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
    ui.label(RichText::new(kind.label()).size(15.0).color(hud::ACCENT));
    ui.label(kind.motion.to_string());
    ui.label(RichText::new(finds.rarity(*count)).strong());
    ui.horizontal(|ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        requests.extend(ui.small_button("Copy").clicked().then_some(Ok(Action::CopyFind(number))));
        if ui.small_button("Stamp").clicked() {
            requests.push(Ok(Action::TakeStamp(kind.phases[0].pattern())));
        }
    });
    let response = response.on_hover_cursor(egui::CursorIcon::PointingHand);
    requests.extend(response.clicked().then_some(Ok(Action::FlyToFind(number))));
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
    let colour = widgets::colour_for(motion.period as u64, motion.is_moving());
    widgets::thumbnail(ui, area, &places(phase, &kind.phases[phase]), bounds, colour);
}
