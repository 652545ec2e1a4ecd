//! The performance demo: a race, a score, a climb, a dive and a card, for an audience.

mod backdrop;
pub mod card;
mod climb;
mod climb_view;
mod dive;
mod race;
mod race_view;
pub mod results;
pub mod rivals;
mod score;
mod script;
mod slide;
#[cfg(test)]
mod tests;

use std::{cell::RefCell, path::PathBuf, rc::Rc};

use egui::{Align2, vec2};
use lifesoup_base::{Error, Pending, Result, printable};
use lifesoup_formats::{AtomicFile, film, unused_name};
use lifesoup_gpu::Gpu;
use lifesoup_mode::{Canvas, Frame, Input, KeyPress, Mode, Request};
use lifesoup_render::clear;
use winit::keyboard::{Key, NamedKey};

pub use self::script::{DemoOptions, Script};
use self::{
    backdrop::Backdrop,
    climb_view::ClimbView,
    dive::DiveView,
    race_view::RaceView,
    results::Card,
    script::{Part, Stage},
    slide::{AMBER, FAINT, INK, Slide, Type},
};

const NOTICE_SECONDS: f64 = 5.0;

/// A window that was hidden carries on as if this many seconds had passed.
const LONGEST_FRAME: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cue {
    Pause,
    Back,
    Skip,
    Grow,
    Shrink,
    Loop,
    Save,
    Copy,
    Fullscreen,
    Quit,
}

impl Cue {
    fn of(press: &KeyPress) -> Option<Self> {
        use NamedKey::*;
        Some(match press.key.as_ref() {
            _ if press.is_repeat => return None,
            Key::Named(Space | Enter) => Self::Pause,
            // A presenter's remote sends the page keys.
            Key::Named(ArrowLeft | PageUp) => Self::Back,
            Key::Named(ArrowRight | PageDown) => Self::Skip,
            Key::Named(ArrowUp) => Self::Grow,
            Key::Named(ArrowDown) => Self::Shrink,
            Key::Character("l" | "L") => Self::Loop,
            Key::Character("s" | "S") => Self::Save,
            Key::Character("c" | "C") => Self::Copy,
            Key::Named(F11) => Self::Fullscreen,
            Key::Named(Escape) => Self::Quit,
            _ => return None,
        })
    }
}

/// What is drawn behind the slide.
#[derive(Default)]
struct Views {
    backdrop: Option<Backdrop>,
    race: Option<RaceView>,
    /// Its last picture stays until the dive has one.
    climb: Option<ClimbView>,
    dive: Option<DiveView>,
}

pub struct Demo {
    script: Script,
    views: Views,
    /// Where the card is saved whenever it comes up.
    card_path: Option<PathBuf>,
    is_save_due: bool,
    saving: Option<Pending<PathBuf>>,
    /// The part that the view is of.
    part_on_show: Option<Stage>,
    /// By the clock, samples and pictures take turns.
    has_had_its_turn: bool,
    is_timing: bool,
    is_touch: bool,
    /// With the seconds that it has left.
    notice: Option<(String, f64)>,
    requests: Vec<Request>,
    /// Whether leaving it leads to the tour, and not out of the program.
    pub has_way_back: bool,
    /// The caller's, who gets the results when the window closes.
    outcome: Rc<RefCell<Card>>,
}

impl Demo {
    pub fn new(
        canvas: Canvas,
        plan: DemoOptions,
        card_path: Option<PathBuf>,
        outcome: Rc<RefCell<Card>>,
    ) -> Self {
        Self {
            script: Script::new(canvas.gpu, plan, true),
            views: Views::default(),
            card_path,
            is_save_due: false,
            saving: None,
            part_on_show: None,
            has_had_its_turn: false,
            is_timing: false,
            is_touch: false,
            notice: None,
            requests: Vec::new(),
            has_way_back: false,
            outcome,
        }
    }

    pub fn set_paused(&mut self, paused: bool) {
        self.script.paused = paused;
    }

    fn gpu(&self) -> &Gpu {
        &self.script.testbeds[0].gpu
    }

    fn say(&mut self, text: impl Into<String>) {
        self.notice = Some((text.into(), NOTICE_SECONDS));
    }

    fn follow(&mut self, cue: Cue) {
        let script = &mut self.script;
        match cue {
            Cue::Pause => script.paused = !script.paused,
            Cue::Back => script.go_back(),
            Cue::Skip => script.skip(),
            Cue::Grow | Cue::Shrink => script
                .resize(cue == Cue::Grow)
                .into_iter()
                .for_each(|limit| self.say(limit.in_words())),
            Cue::Loop => script.plan.loops = !script.plan.loops,
            Cue::Save => self.is_save_due = self.saving.is_none(),
            Cue::Copy => self.requests.push(Request::Copy(script.card.for_a_forum())),
            Cue::Fullscreen => self.requests.push(Request::ToggleFullscreen),
            Cue::Quit if self.has_way_back => {
                self.requests.push(Request::Switch(lifesoup_mode::ModeKind::Tour))
            }
            Cue::Quit => self.requests.push(Request::Quit),
        }
    }

    fn change_view_if_due(&mut self) {
        if self.part_on_show.replace(self.script.stage()) == self.part_on_show {
            return;
        }
        let climb = self.views.climb.take().filter(|_| matches!(self.script.part, Part::Dive(_)));
        self.views = Views { climb, ..Views::default() };
        if matches!(self.script.part, Part::Card { .. }) && self.card_path.is_some() {
            self.follow(Cue::Save);
        }
    }

    fn draw(&mut self, frame: &mut Frame) -> Result<()> {
        let Script { part, testbeds, plan, .. } = &mut self.script;
        let (gpu, views) = (&testbeds[0].gpu, &mut self.views);
        clear(frame.encoder, frame.target);
        let has_picture = match part {
            Part::Race(race) if race_view::has_begun(race) => views
                .race
                .get_or_insert_with(|| RaceView::new(gpu))
                .draw(frame, race)
                .map(|()| true)?,
            Part::Climb(0, climb) => {
                views.climb.get_or_insert_with(|| ClimbView::new(gpu)).draw(frame, Some(climb))?
            }
            Part::Dive(dive) => {
                views.climb.take_if(|_| dive.age >= dive::FADE_SECONDS);
                views.climb.as_mut().map(|climb| climb.draw(frame, None)).transpose()?;
                let view = views.dive.get_or_insert_with(|| {
                    DiveView::new(gpu, dive, frame.size, plan.tuning_cache.clone())
                });
                view.draw(frame, dive).map(|()| true)?
            }
            Part::Card { .. } => true,
            Part::Race(_) | Part::Score(..) | Part::Climb(..) => false,
        };
        match &mut views.backdrop {
            _ if has_picture => Ok(()),
            Some(backdrop) => backdrop.draw(frame),
            none => none.insert(Backdrop::new(gpu)?).draw(frame),
        }
    }

    fn go_on_saving(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        if std::mem::take(&mut self.is_save_due) {
            let path =
                self.card_path.clone().unwrap_or_else(|| unused_name("lifesoup-card", "png"));
            let card = card::start_picture(self.gpu(), encoder, &self.script.card)?;
            self.saving = Some(card.then_spawn(|card, _| save(&card, &path).map(|()| path)));
        }
        if let Some(path) = Pending::take_arrived(&mut self.saving)? {
            self.say(format!("Saved {}", printable(&path.to_string_lossy())));
        }
        Ok(())
    }

    /// The keys, which can be clicked too; or a notice.
    fn show_footer(&mut self, slide: &Slide) {
        let footer = slide.area.with_min_y(slide.area.bottom() - slide::FOOTER);
        slide.shade(footer);
        slide.bar(
            footer.with_min_y(footer.bottom() - 4.0),
            self.script.progress(),
            AMBER.gamma_multiply(0.6),
        );
        let mut at = footer.left_center() + vec2(24.0, -2.0);
        if let Some((notice, _)) = &self.notice {
            slide.text_within(
                footer.width() - 48.0,
                at,
                Align2::LEFT_CENTER,
                Type(22.0, INK),
                notice,
            );
            return slide.announce_last_text();
        }
        let Script { paused, plan: DemoOptions { loops, .. }, .. } = self.script;
        for (cue, key, deed, is_on) in [
            (Cue::Pause, "Space", if paused { "paused" } else { "pause" }, paused),
            (Cue::Back, "Left", "back", false),
            (Cue::Skip, "Right", "next", false),
            (Cue::Grow, "Up", "grow", false),
            (Cue::Shrink, "Down", "shrink", false),
            (Cue::Loop, "L", if loops { "looping" } else { "loop" }, loops),
            (Cue::Save, "S", "save card", false),
            (Cue::Copy, "C", "copy card", false),
            (Cue::Fullscreen, "F11", "fullscreen", false),
            (Cue::Quit, "Esc", if self.has_way_back { "leave" } else { "quit" }, false),
        ] {
            if slide.is_upright()
                && !matches!(cue, Cue::Pause | Cue::Back | Cue::Skip | Cue::Save | Cue::Quit)
            {
                continue;
            }
            let (name, size) = (deed, if slide.is_upright() { 28.0 } else { 17.0 });
            let key = if self.is_touch || slide.is_upright() { "" } else { key };
            let key = slide.text(at, Align2::LEFT_CENTER, Type(size, FAINT), key);
            let style = Type(size, if is_on { AMBER } else { FAINT.gamma_multiply(0.65) });
            let deed =
                slide.text(key.right_center() + vec2(6.0, 0.0), Align2::LEFT_CENTER, style, deed);
            if slide.button(key.union(deed).expand(11.0), name) {
                self.follow(cue);
            }
            at.x = deed.right() + 1.3 * size;
        }
    }
}

pub fn save(card: &lifesoup_render::Pixels, path: &std::path::Path) -> Result<()> {
    AtomicFile::new(path)?.write(|out| film::write_png(out, card.size, &card.colours()))
}

impl Mode for Demo {
    fn input(&mut self, input: Input) {
        match input {
            Input::Key(press) => Cue::of(&press).into_iter().for_each(|cue| self.follow(cue)),
            Input::Touch => self.is_touch = true,
            Input::Told(text) => self.say(text),
            Input::Copied { has_worked: true } => self.say("Copied the card as text."),
            Input::Copied { has_worked: false } => self.say("Copying was not allowed."),
            _ => {}
        }
    }

    fn record(&mut self, mut frame: Frame) -> Result<()> {
        let seconds = frame.seconds.min(LONGEST_FRAME);
        self.script.advance(seconds);
        self.notice = self
            .notice
            .take()
            .map(|(text, left)| (text, left - seconds))
            .filter(|(_, left)| *left > 0.0);
        self.change_view_if_due();
        self.script.testbeds[0].budget = frame.budget.for_the_world();
        if !self.script.is_timed_by_the_clock() {
            self.script.work(frame.encoder)?;
        }
        self.script.testbeds[0].fences.put_into(frame.encoder);
        self.has_had_its_turn = false;

        let drawn = self.draw(&mut frame);
        if let Err(error @ Error::WrongCells(_)) = drawn {
            return Err(error);
        } else if drawn.is_err() && matches!(self.script.part, Part::Dive(_)) {
            self.script.skip();
        }
        // With no memory for a picture or no room for a file, the figures still stand.
        if let Err(error) = drawn.and(self.go_on_saving(frame.encoder)) {
            self.gpu().check()?;
            self.say(error.to_string());
        }
        Ok(())
    }

    fn prefers_work(&self) -> bool {
        let wants_a_turn = !self.has_had_its_turn && !self.script.paused;
        self.script.is_timed_by_the_clock() && (wants_a_turn || self.is_timing)
    }

    fn work(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<bool> {
        let has_worked = !self.has_had_its_turn && self.script.work(encoder)?;
        if has_worked {
            self.script.testbeds[0].fences.put_into(encoder);
        }
        self.has_had_its_turn |= has_worked;
        self.is_timing = self.script.collect()?;
        Ok(has_worked)
    }

    fn interface(&mut self, context: &egui::Context) {
        let (slide, results) = (Slide::new(context), &self.script.card.results);
        match &self.script.part {
            Part::Race(race) => race_view::show(&slide, race),
            Part::Score(gpu, scoring) => {
                let score = scoring.score(&self.script.testbeds[*gpu]);
                score::show(&slide, score, &results[*gpu].adapter)
            }
            Part::Climb(gpu, climb) => climb_view::show(&slide, climb, *gpu, results),
            Part::Dive(dive) => dive.show(&slide),
            Part::Card { .. } => card::show(&slide, &self.script.card),
        }
        self.show_footer(&slide);
    }

    fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    fn title(&self) -> String {
        let part = match &self.script.part {
            Part::Race(_) => "the race".into(),
            Part::Climb(_, climb) => format!("the climb at {0}x{0}", climb.side()),
            Part::Score(..) => "the score".into(),
            Part::Dive(_) => "the dive".into(),
            Part::Card { .. } => "the card".into(),
        };
        format!("lifesoup - demo - {part}{}", if self.script.paused { ", paused" } else { "" })
    }

    fn is_animating(&self) -> bool {
        let is_at_the_end = self.script.progress() > 0.999 && !self.script.plan.loops;
        !(self.script.paused || is_at_the_end) || self.notice.is_some() || self.saving.is_some()
    }

    fn keeps_display_awake(&self) -> bool {
        true
    }

    fn recover(&mut self, gpu: &Gpu) -> String {
        self.script.recover(gpu);
        (self.views, self.part_on_show, self.saving) = (Views::default(), None, None);
        "the GPU was lost and has been reopened".into()
    }

    fn finish(&mut self) -> Result<Vec<String>> {
        self.outcome.replace(self.script.card.clone());
        while self.is_save_due || self.saving.is_some() {
            let mut encoder = self.gpu().encoder();
            self.go_on_saving(&mut encoder)?;
            self.gpu().submit(encoder).and_then(|()| self.gpu().wait())?;
        }
        Ok(Vec::new())
    }
}
