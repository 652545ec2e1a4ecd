//! The duel's own widgets: the scores, its bar, the goal and the result, and what lies on the arena.

use egui::{
    Align2, Color32, Context, FontId, RichText, Sense, Ui, WidgetInfo, accesskit::Role, vec2,
};
use lifesoup_life::{
    Point, Rect,
    duel::{Ending, Player, Verdict},
    grouped,
};
use lifesoup_mode::ui::{self, announce, colour_of, icon, style::strong};

use super::{
    computer::Computer,
    game::{Game, Phase, ROUNDS_TO_WIN, Scoring},
};
use crate::{
    action::*,
    widgets::{
        OwnWidgets, bars,
        controls::{Actions, Button, figure, row},
        model::Model,
        overlay, timeline,
    },
};

pub struct Scoreboard<'a> {
    pub game: &'a Game,
    /// None until it has been chosen.
    pub opponent: Option<Opponent>,
    pub computer: Option<&'a Computer>,
    /// Though the opponent has been chosen.
    pub shows_goal: bool,
}

impl OwnWidgets for Scoreboard<'_> {
    fn header(&self, ui: &mut Ui, model: &Model, actions: &mut Actions) {
        let (game, side) = (self.game, ui.spacing().interact_size.y);
        let (headline, line) = match &game.phase {
            Phase::SettingUp(Player::Two) if self.computer.is_some() => {
                ("The computer".into(), "is choosing".into())
            }
            Phase::SettingUp(player) => {
                (self.name_of(*player), format!("{} cells left", game.cells_left()))
            }
            Phase::Battle(_) => (
                grouped(model.simulation().generation()),
                format!("of {} generations", grouped(game.limit)),
            ),
            Phase::Over(verdict) => (grouped(verdict.generation), "generations".into()),
        };
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.horizontal(|ui| {
            bars::menu_button(ui, model, actions);
            let width = ui.available_width() - side - 2.0 * SCORE_WIDTH;
            self.score(ui, Player::One);
            let response = figure(ui, width, &headline, &line, Sense::hover());
            announce(
                ui,
                &response,
                WidgetInfo::labeled(Role::Label, true, format!("{headline} {line}")),
            );
            self.score(ui, Player::Two);
            bars::panel_button(ui, model, actions);
        });
    }

    fn bar(&self, ui: &mut Ui, model: &Model, actions: &mut Actions) {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.horizontal(|ui| match self.game.phase {
            Phase::SettingUp(_) => {
                let is_stamping = matches!(model.tools.pointer.tool(), Tool::Stamp(_));
                let is_drawing = *model.tools.pointer.tool() == Tool::Pencil;
                Button::icon(icon::PENCIL_SIMPLE, "Draw").on(is_drawing).ask(
                    ui,
                    actions,
                    ToolAction::PutAway,
                );
                let stamps = Button::icon(icon::STAMP, "Stamp a pattern").on(is_stamping);
                stamps.ask(ui, actions, WindowAction::Toggle(Page::Stamps));
                Button::icon(icon::ARROW_U_UP_LEFT, "Undo").ask(ui, actions, WorldAction::Undo);
                Button::icon(icon::TRASH, "Clear my cells").ask(ui, actions, WorldAction::Clear);
                self.goal_button(ui, actions);
                Button::text("Ready").primary().ask(ui, actions, TimeAction::TogglePause);
            }
            Phase::Battle(_) => {
                bars::play_button(ui, model, actions);
                bars::speed(ui, model, actions);
                self.goal_button(ui, actions);
                Button::icon(icon::SKIP_FORWARD, "To the end").ask(
                    ui,
                    actions,
                    DuelAction::ToTheEnd,
                );
            }
            Phase::Over(_) => {
                let next = if self.game.champion().is_some() { "Play again" } else { "Next round" };
                Button::text(next).primary().ask(ui, actions, TimeAction::TogglePause);
            }
        });
    }

    fn has_card(&self) -> bool {
        self.opponent.is_none() || self.shows_goal || matches!(self.game.phase, Phase::Over(_))
    }

    fn card(&self, ui: &mut Ui, model: &Model, actions: &mut Actions) {
        ui.set_width(ui.available_width().min(452.0));
        match &self.game.phase {
            Phase::Over(verdict) => self.result(ui, model, verdict, actions),
            _ => self.goal(ui, actions),
        }
    }

    fn markers(&self, context: &Context, model: &Model) {
        let (camera, arena) = (&model.camera(), self.game.arena);
        let Phase::SettingUp(player) = self.game.phase else {
            let taken = self.game.ground().into_iter().flat_map(|ground| ground.cells());
            for cell in taken.take(20_000) {
                let tint = colour_of(if cell.state == 1 { Player::One } else { Player::Two });
                overlay::fill(
                    context,
                    camera,
                    Rect::spanning(cell.at, cell.at),
                    tint.gamma_multiply(0.24),
                );
            }
            let half = Player::Two.half(arena);
            let ends = [half.y, half.rows().end]
                .map(|y| overlay::cell_on_screen(context, camera, Point::new(half.x, y)));
            let painter = context.layer_painter(egui::LayerId::background());
            painter.line_segment(ends, (1.0, ui::DIM.gamma_multiply(0.5)));
            return;
        };
        self.curtain(context, model, player.other());
        overlay::outline(context, camera, player.half(arena), colour_of(player));
    }
}

const SCORE_WIDTH: f32 = 64.0;

impl Scoreboard<'_> {
    fn name_of(&self, player: Player) -> String {
        match (self.opponent, player) {
            (Some(Opponent::Computer), Player::One) => "You".into(),
            (Some(Opponent::Computer), Player::Two) => "The computer".into(),
            _ => format!("Player {}", player.state()),
        }
    }

    /// A player's points, over a dot for each round of the match.
    fn score(&self, ui: &mut Ui, player: Player) {
        let (area, response) = ui.allocate_exact_size(vec2(SCORE_WIDTH, 42.0), Sense::hover());
        let (painter, colour) = (ui.painter(), colour_of(player));
        let (points, won) =
            (self.game.points()[player.index()], self.game.rounds_won[player.index()]);
        painter.text(area.center_top(), Align2::CENTER_TOP, points, strong(22.0), colour);
        for round in 0..ROUNDS_TO_WIN {
            let middle = area.center_bottom() + vec2(12.0 * (round as f32 - 1.0), -7.0);
            painter.circle(
                middle,
                3.5,
                if round < won { colour } else { Color32::TRANSPARENT },
                (1.0, colour),
            );
        }
        let name = format!("{}: {points} points, {won} rounds", self.name_of(player));
        announce(ui, &response, WidgetInfo::labeled(Role::Label, true, name));
    }

    fn goal_button(&self, ui: &mut Ui, actions: &mut Actions) {
        if self.opponent.is_some() {
            Button::icon(icon::QUESTION, "How to win").on(self.shows_goal).ask(
                ui,
                actions,
                DuelAction::ToggleGoal,
            );
        }
    }

    fn goal(&self, ui: &mut Ui, actions: &mut Actions) {
        let (title, aim) = match self.game.scoring {
            Scoring::Ground => (
                "Invade the other half",
                "Each square that your colour reaches over there is a point.",
            ),
            Scoring::Population => {
                ("Outlive the other colour", "Whoever has more cells at the end wins the round.")
            }
        };
        ui.label(RichText::new(title).font(strong(17.0)));
        let cells = self.game.allowance;
        ui.label(format!("Set up {cells} cells in secret, and the Game of Life runs them. {aim} Win {ROUNDS_TO_WIN} rounds."));
        if self.opponent.is_some() {
            return;
        }
        row(
            ui,
            actions,
            [
                (
                    Button::text("Play the computer").primary(),
                    DuelAction::Begin(Opponent::Computer).into(),
                ),
                (Button::text("Two players"), DuelAction::Begin(Opponent::Person).into()),
            ],
        );
    }

    fn result(&self, ui: &mut Ui, model: &Model, verdict: &Verdict, actions: &mut Actions) {
        let wins = |player| match self.name_of(player) {
            name if name == "You" => "You win".into(),
            name => format!("{name} wins"),
        };
        let headline = match (verdict.winner(), self.game.champion()) {
            (_, Some(player)) => format!("{} the match!", wins(player)),
            (Some(player), _) => format!("{} the round", wins(player)),
            (None, _) => "A draw".into(),
        };
        let cause = match verdict.ending {
            Ending::Elimination if verdict.populations == [0; 2] => "Nobody survived",
            Ending::Elimination => "One colour is wiped out",
            Ending::Repetition => "The board has settled",
            Ending::Limit => "Time is up",
        };
        let unit = if self.game.scoring == Scoring::Ground { "squares" } else { "cells" };
        let ([one, two], [won, lost]) = (verdict.scores, self.game.rounds_won);
        ui.label(
            RichText::new(headline)
                .font(strong(20.0))
                .color(verdict.winner().map_or(ui::INK, colour_of)),
        );
        ui.label(format!("{cause}, with {one} {unit} to {two}. The match stands {won} : {lost}."));
        // Not in the bar, where it would appear under a pointer that has just asked for the end.
        let button = Button::text("New match");
        ui.horizontal(|ui| {
            let width =
                ui.available_width() - button.natural_width(ui) - ui.spacing().item_spacing.x - 1.0;
            let (area, _) = ui.allocate_exact_size(vec2(width, 34.0), Sense::hover());
            timeline::graph(ui, area, model.simulation());
            button.ask(ui, actions, DuelAction::AskForNewMatch);
        });
    }

    fn curtain(&self, context: &Context, model: &Model, hidden: Player) {
        let (half, camera) = (hidden.half(self.game.arena), &model.camera());
        overlay::fill(context, camera, half, Color32::from_rgb(12, 14, 24));
        let text = match (hidden, self.computer) {
            _ if self.opponent.is_none() => "The other half".into(),
            (Player::One, Some(_)) => "Your cells are ready.".into(),
            (Player::One, None) => "Player 1 is ready, and hidden until the battle.".into(),
            (Player::Two, None) => "Player 2, look away!".into(),
            (Player::Two, Some(computer)) => format!(
                "The computer has tried {} armies, without seeing yours.",
                grouped(computer.tried)
            ),
        };
        let [left, right] = [half.x, half.columns().end]
            .map(|x| overlay::cell_on_screen(context, camera, Point::new(x, 0)));
        let (painter, width) =
            (context.layer_painter(egui::LayerId::background()), right.x - left.x);
        let font = FontId::proportional((width / 18.0).clamp(12.0, 22.0).round());
        let mut job = egui::text::LayoutJob::simple(text, font, colour_of(hidden), 0.8 * width);
        job.halign = egui::Align::Center;
        let galley = painter.layout_job(job);
        ui::speak(
            context,
            egui::Id::unique("curtain"),
            galley.text(),
            egui::Rect::from_two_pos(left, right),
        );
        painter.galley(left.lerp(right, 0.5) - vec2(0.0, galley.size().y / 2.0), galley, ui::INK);
    }
}
