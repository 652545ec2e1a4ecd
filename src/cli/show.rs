//! `lifesoup show`: the tour of a world with weather, in which each flag changes only what it names.

use lifesoup_editor::sandbox::Sandbox;
use lifesoup_shell as shell;

use super::{Outcome, default_world, tuning, universe, view, window};

#[derive(clap::Args)]
#[command(
    mut_arg("size", |size| size.help("The size of the grid, such as 640x480, 4k or screen [default: as large as the GPU can run]")),
    mut_arg("resolution", |size| size.help("Open a window of this size, and do not fill the screen")),
    mut_arg("fullscreen", |flag| flag.hide(true)),
    mut_arg("weather", |flag| flag.hide(true)),
    mut_arg("tour", |flag| flag.hide(true)),
)]
pub struct Args {
    #[command(flatten)]
    universe: universe::Args,
    #[command(flatten)]
    view: view::Args,
    #[command(flatten)]
    placement: window::Placement,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let universe = args.universe.clone().with_weather_if_bounded();
    let request = super::pattern::request_of(&universe)?;
    let event_loop = shell::connect(shell::Protocol::Any).map_err(|cause| {
        anyhow::anyhow!("{cause} for the show: `lifesoup record --tour` needs none")
    })?;
    let fullscreen = args.placement.fullscreen || args.view.resolution.is_none();
    let placement = window::Placement { fullscreen, ..args.placement.clone() };
    let (tuning_cache, mut tuner) = (tuning::load(), None);
    window::edit(event_loop, placement.with(&args.view), universe.adapter.choice(), &mut |canvas| {
        let setup = match request.sizing {
            universe::Sizing::Default => {
                let size = default_world::size_for(
                    canvas.gpu,
                    canvas.size,
                    canvas.period,
                    request.setup.rule,
                );
                window::resized(&request.setup, pollster::block_on(size)?)
            }
            _ => window::on_screen(&request, canvas),
        };
        setup.seed().inspect(|seed| super::tell("seed", seed));
        let mut opening = placement.opening(&args.view, setup);
        (opening.name, opening.tour) = (universe.built_in_name(), args.view.zoom.is_none());
        tuner.replace(tuning::Background::start(canvas.gpu, &tuning_cache));
        Ok(Box::new(Sandbox::new(canvas, opening, tuning_cache.clone()).as_a_show()))
    })
}
