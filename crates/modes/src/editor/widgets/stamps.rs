//! The library of stamps: a thumbnail of each built-in pattern, and a search.

use egui::{Align2, Color32, Context, FontId, Pos2, Rect, Sense, Ui, Vec2, vec2};
use lifesoup_life::catalogue::{ENTRIES, Entry, Kind};

use super::controls::{Actions, FocusedField, Typing, button, colour_for, thumbnail};
use crate::{
    editor::action::{ToolAction, WindowAction},
    ui,
};

const CARD: Vec2 = vec2(84.0, 96.0);

#[derive(Default)]
pub struct Stamps {
    /// There is one while the library is open.
    search: Option<FocusedField>,
}

/// What does something comes before what stands still, and the glider first of all.
fn matching(search: &str) -> Vec<&'static Entry> {
    let search = search.trim().to_lowercase();
    let is_named = |entry: &Entry| {
        entry.names().any(|name| name.replace('-', " ").contains(&search.replace('-', " ")))
    };
    let is_described = |entry: &Entry| {
        format!("{} {}", entry.kind, entry.description).to_lowercase().contains(&search)
    };
    let mut entries =
        Vec::from_iter(ENTRIES.iter().filter(|entry| is_named(entry) || is_described(entry)));
    entries.sort_by_key(|entry| {
        let rank = match entry.kind {
            Kind::Spaceship { .. } => 0,
            Kind::Gun { .. } | Kind::Puffer | Kind::Growth { .. } | Kind::Methuselah { .. } => 1,
            Kind::Oscillator { .. } => 2,
            Kind::StillLife => 3,
        };
        (entry.name != search, !is_named(entry), rank)
    });
    entries
}

impl Stamps {
    pub fn toggle(&mut self) {
        self.search = (!self.close()).then(FocusedField::default);
    }

    /// Says whether it was open.
    pub fn close(&mut self) -> bool {
        self.search.take().is_some()
    }

    pub fn is_opening(&self) -> bool {
        self.search.as_ref().is_some_and(FocusedField::is_opening)
    }

    pub fn show(&mut self, context: &Context, actions: &mut Actions) {
        let Some(search) = &mut self.search else { return };
        let room = context.content_rect().size() - vec2(40.0, 90.0);
        let columns = ((room.x / (CARD.x + 6.0)) as usize).clamp(1, 7);
        ui::window(context, "stamps", Align2::CENTER_CENTER, |ui| {
            ui.set_width(columns as f32 * (CARD.x + 6.0));
            let header = ui.horizontal(|ui| {
                let typing = search.show(
                    ui,
                    ui.available_width() - 60.0,
                    "Search, such as ship or period 2",
                );
                button(ui, actions, "Close", WindowAction::ToggleStamps);
                typing
            });
            let entries = matching(&search.text);
            match (header.inner, entries.first()) {
                (Typing::Entered, Some(entry)) => {
                    actions.push(Ok(ToolAction::TakeStamp(entry.pattern()).into()))
                }
                (Typing::Escaped, _) => actions.push(Ok(WindowAction::ToggleStamps.into())),
                (_, None) => {
                    _ = ui.label("Nothing here has that name. Any pattern can be pasted as RLE.")
                }
                _ => {}
            }
            let height = room.y.min(ENTRIES.len().div_ceil(columns) as f32 * (CARD.y + 6.0));
            ui::scrolled(ui, height, |ui| {
                for row in entries.chunks(columns) {
                    ui.horizontal(|ui| row.iter().for_each(|entry| card(ui, entry, actions)));
                }
            });
        });
    }
}

fn card(ui: &mut Ui, entry: &Entry, actions: &mut Actions) {
    let (area, response) = ui.allocate_exact_size(CARD, Sense::CLICK);
    ui.painter().rect_filled(
        area,
        6.0,
        Color32::from_white_alpha(if response.hovered() { 26 } else { 8 }),
    );
    let pattern = entry.pattern();
    let cells =
        Vec::from_iter(pattern.cells().map(|cell| Pos2::new(cell.at.x as f32, cell.at.y as f32)));
    let period = if entry.kind == Kind::StillLife { 1 } else { 2 };
    let colour = colour_for(period, matches!(entry.kind, Kind::Spaceship { .. } | Kind::Puffer));
    let picture = Rect::from_min_size(area.min + vec2(7.0, 5.0), Vec2::splat(CARD.x - 14.0));
    thumbnail(ui, picture, &cells, Rect::from_points(&cells), colour);
    let font = FontId::proportional(if entry.name.len() > 13 { 9.5 } else { 12.0 });
    ui.painter().text(
        area.center_bottom() - vec2(0.0, 11.0),
        Align2::CENTER_CENTER,
        entry.name,
        font,
        ui.visuals().text_color(),
    );
    if response.on_hover_text(format!("{}: {}", entry.kind, entry.description)).clicked() {
        actions.push(Ok(ToolAction::TakeStamp(pattern).into()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_glider_comes_first_and_a_search_finds_names_before_descriptions() {
        let names = |search| Vec::from_iter(matching(search).iter().map(|entry| entry.name));
        assert_eq!((names("")[0], names("").len()), ("glider", ENTRIES.len()));
        assert_eq!(names(" Ship")[..2], ["ship", "glider"]);
        assert_eq!(
            (names("r pent"), names("period 15")),
            (vec!["r-pentomino"], vec!["pentadecathlon"])
        );
    }
}
