//! `lifesoup wallpaper`.

use lifesoup_arguments::{universe::AdapterArg, wrong_usage};
use lifesoup_life::Soup;
use lifesoup_shell as shell;
use lifesoup_show::screensaver::{Choices, Screens, Settings};

#[derive(clap::Args)]
#[command(
    mut_arg("fps", |it| it.help("The most frames a second, from 1 to 240 [default: 20]")),
    mut_arg("brightness", |it| it.help("From 0.05 to 1 [default: 0.55]")),
    mut_arg("scene_length", |it| it.help("The most seconds that a scene lasts, up to 86400 [default: 180]")),
    mut_arg("depth", |it| it.help("Always stack the past under the present, in perspective [default: never]")),
)]
pub struct Args {
    /// Replay a show
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[command(flatten)]
    choices: Choices,

    #[command(flatten)]
    adapter: AdapterArg,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let settings =
        args.choices.clone().check().map_err(wrong_usage)?.over(Settings::of_a_wallpaper());
    let sources = super::screensaver::sources(&settings, &mut Err)?;
    let seed = args.seed.unwrap_or_else(Soup::draw_seed);
    let mut screens = Screens::new(settings, sources, seed, super::tuning::load());
    let adapter = super::screensaver::adapter_choice(&args.adapter);
    Ok(shell::run_behind_the_windows(adapter, &mut |canvas, _| Ok(Box::new(screens.add(canvas)?)))?)
}
