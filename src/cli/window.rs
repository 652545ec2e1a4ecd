//! `lifesoup` with no command: the window.

use std::path::PathBuf;

use winit::event_loop::EventLoop;

use super::{Outcome, default_world, run, signals::Signals, tell, universe, view};
use crate::{
    gpu::AdapterChoice,
    life::{Grid, Rule, Setup, Soup},
    modes::{Canvas, Mode, Opening, sandbox::Sandbox},
    shell::{self, Message},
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
    edit(event_loop, placement, adapter, &mut |canvas| {
        let setup = asked_for.clone().unwrap_or_else(|| {
            let (size, seed) =
                (default_world::size_for(canvas.gpu, canvas.size), Soup::draw_seed());
            tell("seed", seed);
            tell("note", format!("--weather --size {size} --seed {seed} gives this world again"));
            Setup::with_weather(Rule::LIFE, Grid::Wrap(size), Soup::plain(size, seed, 0.5))
        });
        let opening = Opening {
            setup,
            theme,
            zoom,
            speed,
            tour,
            paused: args.placement.paused,
            data_folder: data_folder(),
        };
        Box::new(Sandbox::new(canvas, opening, super::winners::load()))
    })
}

pub fn data_folder() -> Option<PathBuf> {
    Some(dirs::data_dir()?.join("lifesoup"))
}

/// Runs a mode that has work to finish, whether its window is closed or a signal ends it.
pub fn edit(
    event_loop: EventLoop<Message>,
    placement: shell::Placement,
    adapter: AdapterChoice,
    make_mode: &mut dyn FnMut(Canvas) -> Box<dyn Mode>,
) -> anyhow::Result<Outcome> {
    let proxy = event_loop.create_proxy();
    let signals = Signals::catch(move || _ = proxy.send_event(Message::Quit))?;
    shell::run(event_loop, placement, adapter, make_mode)?
        .iter()
        .for_each(|note| tell("note", note));
    Ok(signals.outcome())
}
