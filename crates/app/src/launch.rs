//! Starts a mode from a link or from the menu.

use std::{path::PathBuf, sync::Arc};

use lifesoup_arguments::link::Opened;
use lifesoup_demo::{Demo, DemoOptions};
use lifesoup_editor::{
    Opening,
    duel::{self, Duel, Game},
    sandbox::Sandbox,
};
use lifesoup_engine::gpu::TuningCache;
use lifesoup_life::{Grid, Pattern, Rule, Setup, Size, Soup};
use lifesoup_mode::{Canvas, Mode, ModeKind};
use lifesoup_show::{Allowance, Programme, playlist::Playlist};

/// All that a link says.
#[derive(Clone)]
pub struct Launch {
    kind: ModeKind,
    pub opening: Opening,
    demo_seconds: f64,
    playlist: Arc<Playlist>,
    seed: u64,
}

impl Launch {
    pub fn of(opened: Opened, data_folder: Option<PathBuf>) -> Self {
        let Opened { link, setup, edits, mut remarks, .. } = opened;
        let playlist = Playlist::chosen(None, link.scene.as_slice()).unwrap_or_else(|error| {
            remarks.push(format!("The link's scene was left out: {error}."));
            Playlist::built_in()
        });
        let kind = match () {
            _ if link.demo => ModeKind::Demo,
            _ if link.duel => ModeKind::Duel,
            _ if link.sandbox || setup.is_some() => ModeKind::Sandbox,
            _ => ModeKind::Tour,
        };
        let setup = setup.unwrap_or_else(Opening::blank);
        let (theme, drift) = link.look(&setup.rule);
        let opening = Opening {
            theme,
            drift,
            orbit: link.orbit,
            generation: link.generation,
            with_tools: link.sandbox,
            paused: link.paused || link.sandbox,
            tour: link.view.tour || kind == ModeKind::Tour && link.view.zoom.is_none(),
            name: link.universe.built_in_name(),
            camera: link.camera,
            follows: link.follow,
            data_folder,
            edits,
            remarks,
            ..Opening::with(&link.view, setup)
        };
        let seed = link.universe.seed.unwrap_or_else(Soup::draw_seed);
        Self { kind, opening, demo_seconds: link.seconds, playlist, seed }
    }

    /// If so, the caller finds what the GPU allows, which takes a moment.
    pub fn needs_a_world(&self) -> bool {
        self.kind == ModeKind::Tour
    }

    pub fn give_a_world(&mut self, allowance: Allowance, screen: Size) {
        let programme =
            Programme { playlist: Arc::clone(&self.playlist), seed: self.seed, allowance };
        self.opening = self.opening.clone().playing_unless_zoomed(programme, screen);
    }

    pub fn start(self, canvas: Canvas, tuning_cache: TuningCache) -> Box<dyn Mode> {
        let Self { kind, opening, demo_seconds: seconds, .. } = self;
        match kind {
            ModeKind::Tour | ModeKind::Sandbox => {
                Box::new(Sandbox::of_a_link(canvas, opening, tuning_cache))
            }
            ModeKind::Demo => {
                let options = DemoOptions::new(seconds, tuning_cache);
                let mut demo = Demo::new(canvas, options, None, Default::default());
                demo.set_paused(opening.paused);
                demo.has_way_back = true;
                Box::new(demo)
            }
            ModeKind::Duel => {
                let setup =
                    Setup::new(Rule::IMMIGRATION, Grid::Dead(duel::ARENA), Pattern::default());
                let Opening { theme, zoom, speed, data_folder, remarks, .. } = opening;
                let speed = speed.or(Some(duel::SPEED));
                // A page can be reloaded by mistake, and a window cannot.
                let score_file = data_folder
                    .as_ref()
                    .filter(|_| lifesoup_mode::IS_PAGE)
                    .map(|it| it.join("duel.json"));
                let opening =
                    Opening { theme, zoom, speed, data_folder, remarks, ..Opening::of(setup) };
                let game =
                    Game::new(duel::ARENA, duel::ALLOWANCE, duel::LIMIT, duel::Scoring::Ground);
                Box::new(
                    Duel::new(canvas, opening, game, tuning_cache).keeping_score_in(score_file),
                )
            }
        }
    }
}
