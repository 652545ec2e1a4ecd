//! What is drawn over a duel: the scores, whose turn it is, the other's hidden half, and the result.

use egui::{Align2, Color32, Context, FontId, RichText, Ui};
use lifesoup_life::{
    Point,
    duel::{Ending, Player, Verdict},
};

use super::game::{Game, Phase, ROUNDS_TO_WIN};
use crate::{
    editor::{
        action::{Action, TimeAction, WindowAction, WorldAction},
        widgets::{
            controls::{Actions, button},
            graph,
            model::Model,
            overlay,
        },
    },
    ui::{self, colour_of},
};

/// The points that the scores take at the top of the screen.
pub const HEIGHT: f32 = 72.0;

pub fn show(context: &Context, model: &Model, game: &Game, actions: &mut Actions) {
    let headline = match &game.phase {
        Phase::SettingUp(player) => {
            overlay::outline(context, &model.camera(), player.half(game.arena), colour_of(*player));
            curtain(context, model, game, player.other());
            let left = game.allowance.saturating_sub(game.scores[player.index()]);
            format!("Player {}: {left} cells left", player.state())
        }
        Phase::Battle(_) => {
            format!("Generation {} of {}", model.simulation().generation(), game.limit)
        }
        Phase::Over(verdict) => {
            result(context, model, game, verdict, actions);
            format!("Generation {}", verdict.generation)
        }
    };
    ui::window(context, "duel", Align2::CENTER_TOP, |ui| {
        ui.horizontal(|ui| {
            side(ui, game, Player::One);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                ui.label(RichText::new(headline).size(17.0).strong());
                ui.horizontal(|ui| controls(ui, model, game, actions));
            });
            side(ui, game, Player::Two);
        });
    });
}

fn controls(ui: &mut Ui, model: &Model, game: &Game, actions: &mut Actions) {
    let run = if model.simulation().pacer.paused { "Run" } else { "Pause" };
    let buttons: Vec<(&str, Action)> = match game.phase {
        Phase::SettingUp(_) => {
            vec![
                ("Stamps", WindowAction::ToggleStamps.into()),
                ("Undo", WorldAction::Undo.into()),
                ("Ready (Enter)", TimeAction::TogglePause.into()),
            ]
        }
        Phase::Battle(_) => {
            vec![
                (run, TimeAction::TogglePause.into()),
                ("Slower", TimeAction::Slower.into()),
                ("Faster", TimeAction::Faster.into()),
            ]
        }
        Phase::Over(_) => vec![("Play on (Enter)", TimeAction::TogglePause.into())],
    };
    buttons.into_iter().for_each(|(label, action)| button(ui, actions, label, action));
}

/// A player's cells, over a dot for each round of the match.
fn side(ui: &mut Ui, game: &Game, player: Player) {
    let (area, _) = ui.allocate_exact_size(egui::vec2(56.0, 42.0), egui::Sense::hover());
    let (painter, colour) = (ui.painter(), colour_of(player));
    let cells = game.scores[player.index()];
    painter.text(area.center_top(), Align2::CENTER_TOP, cells, FontId::proportional(26.0), colour);
    for round in 0..ROUNDS_TO_WIN {
        let middle = area.center_bottom() + egui::vec2(13.0 * (round as f32 - 1.0), -4.0);
        let fill =
            if round < game.rounds_won[player.index()] { colour } else { Color32::TRANSPARENT };
        painter.circle(middle, 4.0, fill, (1.0, colour));
    }
}

fn curtain(context: &Context, model: &Model, game: &Game, hidden: Player) {
    let (half, colour) = (hidden.half(game.arena), colour_of(hidden));
    overlay::shape(
        context,
        &model.camera(),
        half,
        Color32::from_rgb(12, 14, 24),
        Color32::TRANSPARENT,
    );
    let middle =
        overlay::cell_on_screen(context, &model.camera(), Point::new(half.x + half.width / 2, 0));
    let text = match hidden {
        Player::One => "Player 1 is ready,\nand hidden until the battle.",
        Player::Two => "Player 2,\nlook away!",
    };
    let size = (context.content_rect().width() / 45.0).clamp(12.0, 26.0);
    let painter = context.layer_painter(egui::LayerId::background());
    painter.text(middle, Align2::CENTER_CENTER, text, FontId::proportional(size), colour);
}

fn result(context: &Context, model: &Model, game: &Game, verdict: &Verdict, actions: &mut Actions) {
    let colour = verdict.winner().map_or(Color32::WHITE, colour_of);
    let (headline, next) = match (verdict.winner(), game.champion()) {
        (_, Some(player)) => (format!("Player {} wins the match!", player.state()), "New match"),
        (Some(player), _) => (format!("Player {} wins the round", player.state()), "Next round"),
        (None, _) => ("A draw".into(), "Next round"),
    };
    let [one, two] = verdict.scores;
    let reason = match verdict.ending {
        Ending::Elimination if one == two => "Nobody survived.".into(),
        Ending::Elimination => "The other colour is wiped out.".into(),
        Ending::Repetition => format!("The board has settled, with {one} cells to {two}."),
        Ending::Limit => format!("Time is up, with {one} cells to {two}."),
    };
    ui::window(context, "result", Align2::CENTER_CENTER, |ui| {
        ui.set_width((context.content_rect().width() - 50.0).min(420.0));
        ui.vertical_centered(|ui| {
            ui.label(RichText::new(headline).size(30.0).color(colour));
            ui.label(RichText::new(reason).size(15.0));
            let [one, two] = game.rounds_won;
            ui.label(RichText::new(format!("{one} : {two}")).size(44.0).strong());
            ui.weak(format!("The first to {ROUNDS_TO_WIN} rounds wins the match."));
            graph::show(ui, model);
            button(ui, actions, next, TimeAction::TogglePause);
        });
    });
}
