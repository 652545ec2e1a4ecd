//! The controls for a rule of long range.

use egui::{
    Ui,
    cache::{ComputerMut, FrameCache},
};
use lifesoup_life::{
    Event,
    ranged::{Counts, Outline, Ranged},
};

use crate::widgets::controls::{Button, as_title, heading, share_of_row, slider};

const RANGES: [u32; 24] =
    [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 20, 24, 32, 40, 50, 64, 100, 150, 200, 300, 500];
const STATES: [u32; 16] = [2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 24, 32, 48, 64, 128, 256];

/// The first of [`Outline::ALL`]. The others can be typed.
const OFFERED_OUTLINES: usize = 6;

/// A rule with more is edited as text.
const MOST_INTERVALS: usize = 3;

/// It is cached, as it takes a million additions at the longest range.
#[derive(Default)]
struct HighestCount;

impl ComputerMut<&Ranged, i32> for HighestCount {
    fn compute(&mut self, rule: &Ranged) -> i32 {
        rule.highest_count().min(i32::MAX.into()) as i32
    }
}

/// Edits `draft`, which began as `actual`.
pub fn show(ui: &mut Ui, draft: &mut Ranged, actual: &Ranged) {
    // Counts are scaled from the actual rule, so that a drag does not pile up their rounding.
    if let Some(outline) = draft.outline() {
        if let Some(range) = among(ui, "Range", &RANGES, draft.range) {
            *draft = actual.reshaped(range, outline);
        }
        if let Some(states) = among(ui, "States", &STATES, draft.states.into()) {
            draft.states = states as u16;
        }
    }
    let width = share_of_row(ui, 3);
    for row in Outline::ALL[..OFFERED_OUTLINES].chunks(3) {
        ui.horizontal(|ui| {
            for &(outline, _, name) in row {
                let (name, is_on) = (as_title(name), draft.outline() == Some(outline));
                if Button::text(&name).on(is_on).width(width).show(ui).clicked() {
                    *draft = actual.reshaped(draft.range, outline);
                }
            }
        });
    }
    let most = ui
        .memory_mut(|memory| *memory.caches.cache::<FrameCache<i32, HighestCount>>().get(&*draft));
    heading(ui, &format!("Live neighbours, out of {most}"));
    intervals(ui, &mut draft.birth, Event::Birth, most);
    intervals(ui, &mut draft.survival, Event::Survival, most);
}

fn among(ui: &mut Ui, name: &str, stops: &[u32], value: u32) -> Option<u32> {
    let stop = stops.iter().filter(|&&stop| stop < value).count();
    slider(ui, name, &value.to_string(), stop, stops.len() - 1).map(|stop| stops[stop])
}

fn intervals(ui: &mut Ui, counts: &mut Counts, event: Event, most: i32) {
    let verb = if event == Event::Birth { "Born" } else { "Survives" };
    let mut all = counts.intervals().to_vec();
    if all.is_empty() && Button::text(&format!("{verb}: never. Add counts")).show(ui).clicked() {
        all.push(most / 3 + 1..=most / 2 + 1);
    }
    for (index, interval) in all.iter_mut().take(MOST_INTERVALS).enumerate() {
        let lead = if index == 0 { verb.into() } else { format!("{verb} also") };
        let mut end = |word, count: i32| {
            let name = format!("{lead} with {word}");
            slider(ui, &name, &count.to_string(), count as usize, most.max(1) as usize)
                .map(|it| it as i32)
        };
        let (low, high) = interval.clone().into_inner();
        *interval = match (end("at least", low), end("at most", high)) {
            (Some(low), _) => low..=high.max(low),
            (_, Some(high)) => low.min(high)..=high,
            _ => low..=high,
        };
    }
    *counts = Counts::of(all);
}
