//! `lifesoup` with no command: the window.

use super::{Outcome, default_world, run, tell, universe, view};
use crate::{
    life::{Grid, Rule, Setup, Soup},
    modes::{Opening, sandbox::Sandbox},
    shell,
};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    universe: universe::Args,
    #[command(flatten)]
    view: view::Args,
    #[command(flatten)]
    placement: view::Placement,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let event_loop = match shell::connect(shell::Protocol::Any) {
        Ok(event_loop) => event_loop,
        Err(cause) => {
            tell(
                "note",
                format!(
                    "{cause}, so this runs 1,000 generations without a window, as `lifesoup run` does"
                ),
            );
            return run::run(&run::Args::plain(args.universe.clone()));
        }
    };
    let asked_for = (!args.universe.is_unspoken()).then(|| args.universe.setup()).transpose()?;
    if let Some(seed) = asked_for.as_ref().and_then(Setup::seed) {
        tell("seed", seed);
    }
    let view::Args { theme, zoom, speed, tour, .. } = args.view;
    let tour = tour || asked_for.is_none() && zoom.is_none();
    let (placement, adapter) = (args.placement.with(&args.view), args.universe.adapter.choice());
    shell::run(event_loop, placement, adapter, &mut |canvas| {
        let setup = asked_for.clone().unwrap_or_else(|| {
            let (size, seed) =
                (default_world::size_for(canvas.gpu, canvas.size), Soup::draw_seed());
            tell("seed", seed);
            tell("note", format!("--weather --size {size} --seed {seed} gives this world again"));
            Setup::with_weather(Rule::LIFE, Grid::Wrap(size), Soup::plain(size, seed, 0.5))
        });
        let opening = Opening { setup, theme, zoom, speed, tour, paused: args.placement.paused };
        Box::new(Sandbox::new(canvas, opening, super::winners::load()))
    })?;
    Ok(Outcome::Done)
}
