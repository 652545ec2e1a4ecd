//! `lifesoup` with no command: the window.

use super::{Outcome, run, tell, universe, view};
use crate::{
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
    let setup = args.universe.setup()?;
    if let Some(seed) = setup.seed() {
        tell("seed", seed);
    }
    let view::Args { theme, zoom, speed, .. } = args.view;
    let opening = Opening { setup, theme, zoom, speed, paused: args.placement.paused };
    let (placement, adapter) = (args.placement.with(&args.view), args.universe.adapter.choice());
    shell::run(event_loop, placement, adapter, &mut |canvas| {
        Box::new(Sandbox::new(canvas, opening.clone(), super::winners::load()))
    })?;
    Ok(Outcome::Done)
}
