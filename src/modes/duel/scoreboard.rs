//! What is drawn over a duel: the scores, whose turn it is, and where they may draw.

use egui::{Align2, Color32, Context, RichText};

use super::game::{Game, Phase};
use crate::{
    life::duel::Player,
    modes::editor::{
        Editor,
        hud::{outline, plate},
    },
    render::Theme,
};

pub fn colour_of(player: Player) -> Color32 {
    let [_, red, green, blue] = Theme::PLAYERS[usize::from(player.state()) - 1].to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

pub fn show(context: &Context, editor: &Editor, game: &Game) {
    let scores = game.scores;
    let (headline, hint) = match &game.phase {
        Phase::SettingUp(player) => {
            let left = game.allowance.saturating_sub(scores[usize::from(player.state()) - 1]);
            outline(context, editor, player.half(game.arena), colour_of(*player));
            (
                format!("Player {} sets up: {left} cells left", player.state()),
                "Draw in your half, or Tab for stamps. Enter when done.",
            )
        }
        Phase::Battle(_) => (
            format!("Generation {} of {}", editor.simulation().generation(), game.limit),
            "Enter pauses; + and - change the speed.",
        ),
        Phase::Over(verdict) => (verdict.to_string(), "Enter for a rematch."),
    };
    plate(context, "duel", Align2::CENTER_TOP, [0.0, 6.0], 1.0, |ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new(scores[0].to_string()).size(30.0).color(colour_of(Player::One)));
            ui.add_space(14.0);
            ui.vertical(|ui| {
                ui.label(RichText::new(headline).size(17.0).strong());
                ui.label(hint);
            });
            ui.add_space(14.0);
            ui.label(RichText::new(scores[1].to_string()).size(30.0).color(colour_of(Player::Two)));
        });
    });
}
