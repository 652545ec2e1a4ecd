//! `lifesoup screensaver`.

use std::{ffi::OsString, io::Write, path::PathBuf};

use lifesoup_app::configure::Configure;
use lifesoup_base::{Error, Result};
use lifesoup_gpu::AdapterChoice;
use lifesoup_life::Soup;
use lifesoup_shell::{self as shell, Host, Placement, Protocol};
use lifesoup_show::screensaver::{Choices, Screens, Settings, Sources, Supply, pattern_files};

use super::{tell, universe::AdapterArg, wrong_usage};

#[derive(clap::Args)]
pub struct Args {
    /// Draw in the window that XSCREENSAVER_WINDOW names, else on the root window
    #[arg(long)]
    root: bool,
    /// Draw in this window, given in decimal or as 0x…
    #[arg(long, value_name = "ID", value_parser = window_id)]
    window_id: Option<u64>,
    /// Replay a show
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print where the settings file is, making it if need be
    #[arg(long)]
    settings: bool,
    /// Change the settings in a small window, with a preview
    #[arg(long)]
    configure: bool,
    #[command(flatten)]
    choices: Choices,
    #[command(flatten)]
    adapter: AdapterArg,
}

/// A laptop's integrated GPU drives its screen and spares its battery. A desktop's may drive no
/// monitor, and every frame would then be copied to the other.
pub fn adapter_choice(adapter: &AdapterArg) -> AdapterChoice {
    adapter.choice().preferring_low_power(Supply::has_a_battery())
}

/// Reads what the settings name. If `forgive` lets a fault pass, the default takes that one's place.
pub fn sources(
    settings: &Settings,
    forgive: &mut dyn FnMut(Error) -> Result<()>,
) -> Result<Sources> {
    let mut sources = Sources {
        data_folder: super::window::data_folder(),
        supply: Supply::of_this_computer,
        ..Sources::default()
    };
    if let Some(folder) = &settings.patterns {
        pattern_files(folder).map(|files| sources.files = files).or_else(&mut *forgive)?;
    }
    settings.scenes.playlist().map(|playlist| sources.playlist = playlist).or_else(forgive)?;
    Ok(sources)
}

impl Args {
    /// If so, it runs in another program's window, where a message box would be out of place.
    pub fn has_a_host(&self) -> bool {
        self.root || self.window_id.is_some() || std::env::var_os("XSCREENSAVER_WINDOW").is_some()
    }
}

/// Screensaver hosts write their two flags with one dash, too.
pub fn with_two_dashes(argument: OsString) -> OsString {
    match argument.to_str() {
        Some("-root") => "--root".into(),
        Some("-window-id") => "--window-id".into(),
        _ => argument,
    }
}

fn window_id(text: &str) -> Result<u64, String> {
    let text = text.trim().to_ascii_lowercase();
    let id = text
        .strip_prefix("0x")
        .map_or_else(|| text.parse(), |digits| u64::from_str_radix(digits, 16));
    id.map_err(|_| "a window is a number such as 0x1e00007".into())
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    if args.settings {
        writeln!(std::io::stdout(), "{}", settings_file()?.display())?;
    }
    if args.configure {
        return configure(args);
    } else if args.settings {
        return Ok(());
    }
    let from_file = Choices::file().map_or_else(Choices::default, |path| {
        let (choices, faults) = Choices::read(&path);
        faults
            .iter()
            .take(10)
            .for_each(|fault| tell("warning", format_args!("{}: {fault}", path.display())));
        choices
    });
    let flags = args.choices.clone().check().map_err(wrong_usage)?;
    let settings = flags.clone().over(from_file.over(Settings::default()));
    // Like any line of the file, a wrong one must not leave the screen unsaved. A wrong flag is refused.
    let of_the_flags = flags.over(Settings::default());
    let is_all_flags =
        (&of_the_flags.patterns, &of_the_flags.scenes) == (&settings.patterns, &settings.scenes);
    let sources = sources(&settings, &mut |error| {
        if is_all_flags {
            return Err(error);
        }
        tell("warning", error);
        Ok(())
    })?;
    let id = match (args.window_id, std::env::var("XSCREENSAVER_WINDOW")) {
        (None, Ok(text)) if !text.is_empty() => Some(
            window_id(&text)
                .map_err(|cure| anyhow::anyhow!("XSCREENSAVER_WINDOW is wrong: {cure}"))?,
        ),
        (id, _) => id,
    };
    let host = (id.is_some() || args.root).then(|| Host::find(id)).transpose()?;
    let event_loop = shell::connect(if host.is_some() { Protocol::X11 } else { Protocol::Any })
        .map_err(|cause| anyhow::anyhow!("{cause} to run a screensaver on"))?;
    let seed = args.seed.unwrap_or_else(Soup::draw_seed);
    // XScreenSaver would print this over the picture.
    if host.is_none() {
        tell("seed", seed);
    }
    let adapter = adapter_choice(&args.adapter);
    let mut screens = Screens::new(settings, sources, seed, super::tuning::load());
    shell::run(
        event_loop,
        host.map(Box::new).map_or(Placement::EveryMonitor, Placement::Inside),
        adapter,
        &mut |canvas, _| Ok(Box::new(screens.add(canvas)?)),
        &mut drop,
    )?;
    Ok(())
}

fn configure(args: &Args) -> anyhow::Result<()> {
    let path = settings_file()?;
    let event_loop = match shell::connect(Protocol::Any) {
        Ok(event_loop) => event_loop,
        Err(cause) if args.configure => anyhow::bail!("{cause}: edit {} instead", path.display()),
        Err(_) => return Ok(()),
    };
    let (choices, faults) = Choices::read(&path);
    let fault = faults.first().map(|fault| format!("{}: {fault}", path.display()));
    let settings = choices.over(Settings::default());
    let make_mode: &mut shell::MakeMode = &mut |canvas, _| {
        Ok(Box::new(Configure::new(canvas, path.clone(), settings.clone(), fault.clone())))
    };
    let adapter = adapter_choice(&args.adapter);
    Ok(shell::run(event_loop, Placement::Dialog(Configure::SIZE), adapter, make_mode, &mut drop)?)
}

/// It is made if need be.
fn settings_file() -> anyhow::Result<PathBuf> {
    let path = Choices::file()
        .ok_or_else(|| anyhow::anyhow!("there is no configuration folder: use flags instead"))?;
    Choices::create_file(&path)
        .map_err(|error| anyhow::anyhow!("cannot write {}: {error}", path.display()))?;
    Ok(path)
}
