//! The library of stamps: a picture of each built-in pattern, and a search.

use egui::{Rect, Ui};
use lifesoup_life::catalogue::{ENTRIES, Entry, Kind};

use crate::{
    action::{ToolAction, WindowAction},
    widgets::{
        controls::{Actions, Cards},
        field::{FocusedField, Typing},
        model::Model,
        pictures,
    },
};

#[derive(Default)]
pub struct Stamps {
    search: FocusedField,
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
            Kind::Gun { .. }
            | Kind::Puffer
            | Kind::Rake { .. }
            | Kind::Quadratic
            | Kind::Growth { .. }
            | Kind::Methuselah { .. } => 1,
            Kind::Oscillator { .. } => 2,
            Kind::StillLife => 3,
        };
        (entry.name != search, !is_named(entry), rank)
    });
    entries
}

impl Stamps {
    pub fn new(takes_keyboard: bool) -> Self {
        Self {
            search: if takes_keyboard {
                FocusedField::focused(String::new())
            } else {
                Default::default()
            },
        }
    }

    pub fn is_opening(&self) -> bool {
        self.search.is_opening()
    }

    pub fn show(&mut self, ui: &mut Ui, model: &Model, actions: &mut Actions) {
        let typing = self.search.show(ui, "Search", "Search, such as ship or period 2");
        let mut entries = matching(&self.search.text);
        entries.retain(|entry| model.extras.room.is_none_or(|room| room.holds(&entry.pattern())));
        let mut chosen = entries.first().copied().filter(|_| typing == Typing::Entered);
        if entries.is_empty() {
            ui.weak(match model.extras.room {
                Some(_) => "No such stamp fits the cells that you have left.",
                None => "Nothing here has that name. Any pattern can be pasted, from the menu.",
            });
        }
        let cards = Cards::new(ui, 96.0, 1.3);
        for row in entries.chunks(cards.columns) {
            ui.horizontal(|ui| {
                for &entry in row {
                    let card = cards.show(ui, entry.name, false, |ui, area| paint(ui, area, entry));
                    if card
                        .on_hover_text(format!("{}: {}", entry.kind, entry.description))
                        .clicked()
                    {
                        chosen = Some(entry);
                    }
                }
            });
        }
        actions.extend(chosen.map(|entry| Ok(ToolAction::TakeStamp(entry.pattern()).into())));
        actions.extend((typing == Typing::Escaped).then(|| Ok(WindowAction::CloseSheet.into())));
    }
}

fn paint(ui: &Ui, area: Rect, entry: &Entry) {
    let period = if entry.kind == Kind::StillLife { 1 } else { 2 };
    let colour =
        pictures::colour_for(period, matches!(entry.kind, Kind::Spaceship { .. } | Kind::Puffer));
    pictures::pattern(ui, area, &entry.pattern(), colour);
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
