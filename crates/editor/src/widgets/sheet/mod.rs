//! The sheet: tabs for the world, the rule, the look, stamps and finds; or for a moment, another page.

mod about;
mod cabinet;
mod card;
mod check;
mod finds;
mod help;
mod look;
mod menu;
mod prompt;
mod ranged;
mod rule;
mod stamps;
mod world;

use egui::{
    RichText, Ui,
    scroll_area::{DragScroll, ScrollSource},
    vec2,
};
use lifesoup_mode::ui::{icon, style};

use self::{prompt::Prompt, rule::RuleTab, stamps::Stamps, world::WorldTab};
use super::{
    controls::{Actions, Button, share_of_row},
    model::Model,
};
use crate::action::{Page, Question, WindowAction};

pub const WIDTH: f32 = 352.0;

/// It is no wider than `most`, unless that is less than usual.
pub fn width_of(page: Page, most: f32) -> f32 {
    let wanted: f32 = match page {
        Page::Help => 3.0 * help::COLUMN + 40.0,
        Page::About | Page::Check => 460.0,
        _ => WIDTH,
    };
    wanted.min(most).max(WIDTH - 40.0)
}

pub struct Sheet {
    /// The tab that is open, or that was last.
    tab: Page,
    is_open: bool,
    /// A page that hides the tabs until it is closed.
    foremost: Option<Page>,
    world: WorldTab,
    rule: RuleTab,
    stamps: Stamps,
    prompt: Prompt,
}

impl Default for Sheet {
    fn default() -> Self {
        let (world, rule, stamps, prompt) = Default::default();
        Self { tab: Page::World, is_open: false, foremost: None, world, rule, stamps, prompt }
    }
}

impl Sheet {
    pub fn page(&self) -> Option<Page> {
        self.foremost.or(self.is_open.then_some(self.tab))
    }

    /// With `has_keyboard`, a search takes it at once.
    pub fn open(&mut self, page: Page, has_keyboard: bool) {
        self.foremost = Some(page).filter(|page| !page.is_tab());
        if page.is_tab() {
            (self.tab, self.is_open) = (page, true);
        }
        self.stamps = Stamps::new(has_keyboard && page == Page::Stamps);
    }

    /// The one to open when no tab is named. Finds would start a census, and stamps are a tool.
    pub fn usual_tab(&self) -> Page {
        if matches!(self.tab, Page::Stamps | Page::Finds) { Page::World } else { self.tab }
    }

    /// `text` is a suggestion.
    pub fn ask(&mut self, question: Question, text: &str) {
        self.prompt.ask(text);
        self.foremost = Some(Page::Ask(question));
    }

    /// Closes the page that it shows, and says whether there was one.
    pub fn close(&mut self) -> bool {
        self.close_foremost() || std::mem::take(&mut self.is_open)
    }

    /// The same, but a tab stays.
    pub fn close_foremost(&mut self) -> bool {
        self.foremost.take().is_some()
    }

    /// The keys that follow are for a field that the next frame makes.
    pub fn holds_input(&self) -> bool {
        match self.page() {
            Some(Page::Stamps) => self.stamps.is_opening(),
            Some(Page::Ask(_)) => self.prompt.is_opening(),
            _ => false,
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        page: Page,
        height: f32,
        model: &Model,
        actions: &mut Actions,
    ) {
        ui.set_width(ui.available_width());
        header(ui, page, model, actions);
        let height = (height - ui.min_rect().height() - ui.spacing().item_spacing.y).max(20.0);
        let asked = actions.len();
        let scrolled =
            egui::ScrollArea::vertical().id_salt(title_of(page)).auto_shrink([false, true]);
        // egui would allow a drag only from the second touch on.
        let scrolled =
            scrolled.scroll_source(ScrollSource { drag: DragScroll::Always, ..ScrollSource::ALL });
        scrolled.max_height(height).min_scrolled_height(height).show(ui, |ui| {
            egui::Frame::new().inner_margin(vec2(8.0, 4.0)).show(ui, |ui| match page {
                Page::World => self.world.show(ui, model, actions),
                Page::Rule => self.rule.show(ui, model, actions),
                Page::Look => look::show(ui, model, actions),
                Page::Stamps => self.stamps.show(ui, model, actions),
                Page::Finds => finds::show(ui, model, actions),
                Page::Menu => menu::show(ui, model, actions),
                Page::Help => help::show(ui, model.is_sandbox()),
                Page::About => about::show(ui, model, actions),
                Page::Check => {
                    model.checkup.into_iter().for_each(|it| check::show(ui, it, actions))
                }
                Page::Ask(question) => self.prompt.show(ui, question, model, actions),
            });
        });
        // These pages have done their job with one answer.
        if !page.is_tab() && page != Page::Check && actions[asked..].iter().any(Result::is_ok) {
            self.foremost = None;
        }
    }
}

fn title_of(page: Page) -> &'static str {
    match page {
        Page::World => "World",
        Page::Rule => "Rule",
        Page::Look => "Look",
        Page::Stamps => "Stamps",
        Page::Finds => "Finds",
        Page::Menu => "lifesoup",
        Page::Help => "Help",
        Page::About => "Conway's Game of Life",
        Page::Check => "Check this GPU",
        Page::Ask(question) => prompt::title_of(question),
    }
}

fn header(ui: &mut Ui, page: Page, model: &Model, actions: &mut Actions) {
    let tabs = match model.is_sandbox() {
        true => &[Page::World, Page::Rule, Page::Look, Page::Stamps, Page::Finds][..],
        false => &[Page::Look, Page::Stamps],
    };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let (side, room) = (ui.spacing().interact_size.y, ui.available_width());
        if page.is_tab() {
            let width = share_of_row(ui, tabs.len()) - side / tabs.len() as f32;
            for &tab in tabs {
                let button = Button::text(title_of(tab)).flat().on(tab == page).width(width);
                let is_new = button.show(ui).clicked() && tab != page;
                actions.extend(is_new.then(|| Ok(WindowAction::Toggle(tab).into())));
            }
        } else {
            ui.add_space(10.0);
            let title = ui.label(RichText::new(title_of(page)).font(style::strong(16.0)));
            ui.add_space((room - side - title.rect.width() - 10.5).max(0.0));
        }
        Button::icon(icon::X, "Close").ask(ui, actions, WindowAction::CloseSheet);
    });
}
