//! Names the object under the pointer. It looks at the world as a picture does, and never holds it up.

use lifesoup_map::Revision;
use std::sync::Arc;

use egui::{Context, RichText};
use web_time::{Duration, Instant};

use super::{Editor, Tool, hud};
use lifesoup_base::{Result, Task};
use lifesoup_engine::gpu::{Mesh, PendingBand, Sieve};
use lifesoup_life::{
    Point, Rect, Rule,
    objects::{self, Band, Bitmap, Finder, Tally},
};

/// Further out, it would be hard to point at one object.
const LEAST_ZOOM: f64 = 2.0;

/// While the world runs, it looks this often, until the pointer has been left alone for so long.
const INTERVAL: Duration = Duration::from_millis(80);
const ATTENTION: Duration = Duration::from_secs(5);

/// A pointer in the hollow of a large object is at most so many cells from a live one.
const NEAR: i64 = 10;

#[derive(Clone, Copy, PartialEq)]
struct Question {
    at: Point,
    generation: u64,
    revision: Revision,
    rule: Rule,
}

enum Search {
    Reading(Box<PendingBand>),
    Finding(Task<Option<Tally>>),
}

#[derive(Default)]
pub struct Inspector {
    /// Whether the last input was a move of the pointer.
    pub is_pointing: bool,
    sieve: Option<Sieve>,
    asked: Option<(Question, Instant)>,
    search: Option<Search>,
    /// In the pointer's copy of a torus.
    found: Option<Tally>,
    is_waiting: bool,
}

impl Inspector {
    pub fn is_busy(&self) -> bool {
        self.search.is_some() || self.is_waiting
    }
}

impl Editor {
    /// Takes the search for what is under the pointer one step further.
    pub(super) fn inspect(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let question = self.question();
        let Self { inspector, stage, .. } = self;
        let (gpu, grid) = (stage.simulation.gpu().clone(), stage.simulation.laws().grid);
        let (Some(question), Some(engine)) = (question, stage.simulation.engine_to_draw()) else {
            *inspector = Inspector {
                is_pointing: inspector.is_pointing,
                sieve: inspector.sieve.take(),
                ..Default::default()
            };
            return Ok(());
        };
        inspector.search = match (inspector.search.take(), inspector.asked) {
            (Some(Search::Reading(pending)), Some((asked, _))) if pending.has_arrived() => {
                let (band, cells) = (pending.band, pending.redeem()?.cells);
                Some(Search::Finding(Task::spawn(move |_| Ok(object_at(asked, &band, cells)))))
            }
            (Some(Search::Finding(task)), _) if task.is_finished() => {
                inspector.found = task.join()?;
                None
            }
            (search, _) => search,
        };
        inspector.is_waiting = inspector.asked.is_none_or(|(asked, _)| asked != question);
        let is_time = inspector.asked.is_none_or(|(_, time)| time.elapsed() >= INTERVAL);
        let sieve = inspector.sieve.get_or_insert_with(|| Sieve::new(&gpu, Mesh::Nothing));
        if inspector.is_waiting
            && is_time
            && inspector.search.is_none()
            && sieve.is_compiled(engine)
        {
            let band = Band { core: Rect::spanning(question.at, question.at).grown(NEAR), grid };
            inspector.search = Some(Search::Reading(sieve.record(encoder, engine, band)?.into()));
            inspector.asked = Some((question, Instant::now()));
        }
        Ok(())
    }

    fn question(&self) -> Option<Question> {
        let simulation = self.simulation();
        let engine = simulation.engine().filter(|_| simulation.has_arrived())?;
        let is_wanted = self.inspector.is_pointing
            && self.pointer.tool == Tool::Hand
            && self.tour.is_none()
            && self.glide.camera.zoom >= LEAST_ZOOM
            && self.presence() > 0.0
            && (simulation.pacer.paused || self.last_input.elapsed() < ATTENTION)
            && objects::check_rule(&engine.rule()).is_ok();
        let at = self.cell_under_pointer().filter(|_| is_wanted)?;
        Some(Question {
            at,
            generation: engine.generation(),
            revision: engine.revision(),
            rule: engine.rule(),
        })
    }
}

fn object_at(
    Question { at: pointer, rule, .. }: Question,
    band: &Band,
    cells: Bitmap,
) -> Option<Tally> {
    let mut near = Vec::new();
    Finder::new(&rule).find(band, cells, |kind, offset| {
        let at = kind.phases[0].first().moved(offset.x, offset.y);
        let distance = |cell: Point| {
            (cell.x + offset.x - pointer.x).pow(2) + (cell.y + offset.y - pointer.y).pow(2)
        };
        let nearest = kind.phases[0].cells().map(distance).min();
        near.push((nearest, Tally { kind: Arc::clone(kind), count: 1, at }));
    });
    near.retain(|(_, object)| object.area().grown(1).contains(pointer));
    near.into_iter().min_by_key(|(distance, _)| *distance).map(|(_, object)| object)
}

pub fn show(context: &Context, editor: &Editor) {
    let is_over_the_world =
        context.pointer_hover_pos().is_some() && !context.is_pointer_over_egui();
    let Some(object) = editor.inspector.found.as_ref().filter(|_| is_over_the_world) else {
        return;
    };
    let (kind, area) = (&object.kind, object.area().grown(1));
    hud::outline(context, editor, area, hud::ACCENT);
    let corner = hud::cell_on_screen(context, editor, area.last().moved(1, 1));
    let at = editor.simulation().laws().grid.locate(object.at).unwrap_or(object.at);
    let label = egui::Area::new(egui::Id::unique("object")).interactable(false).fade_in(false);
    label.fixed_pos(corner + egui::vec2(6.0, 0.0)).show(context, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.spacing_mut().item_spacing.y = 2.0;
        hud::backing(ui).show(ui, |ui| {
            ui.label(RichText::new(kind.label()).size(15.0).color(hud::ACCENT));
            ui.label(format!("{} · at ({}, {})", kind.motion, at.x, at.y));
            kind.name().into_iter().for_each(|_| _ = ui.weak(&kind.apgcode));
        });
    });
}
