//! The screensaver's settings, from flags or from a small file.

use std::{
    io::Read,
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use lifesoup_base::printable;
use lifesoup_render::Theme;

const TEMPLATE: &str = "\
# lifesoup's screensaver. Take the # off a line to use it.

# theme = \"trails\"   # or aurora, ember, age, paper, changes, colour-blind; unset, they vary
# cell-size = 4       # pixels; unset, it varies
# speed = 24          # generations a second; unset, it varies
# scene-length = 60   # seconds at most
# fps = 30
# caption = false     # name each scene in a corner
";

/// What the user has chosen. The file has the same keys as the flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::Args, serde::Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Choices {
    /// Keep to one theme [default: they vary]
    #[arg(long, value_enum, ignore_case = true)]
    theme: Option<Theme>,
    /// Pixels a cell, from 1 to 64 [default: it varies]
    #[arg(long, value_name = "PIXELS")]
    cell_size: Option<f64>,
    /// Generations a second, from 1 to 1000 [default: it varies]
    #[arg(long, value_name = "N")]
    speed: Option<f64>,
    /// The most seconds that a scene lasts [default: 60]
    #[arg(long, value_name = "SECONDS")]
    scene_length: Option<f64>,
    /// The most frames a second [default: 30]
    #[arg(long, value_name = "N")]
    fps: Option<f64>,
    /// Name each scene in a corner
    #[arg(long, num_args = 0, default_missing_value = "true")]
    caption: Option<bool>,
}

impl Choices {
    pub fn check(self) -> Result<Self, String> {
        let limits: [(&str, _, RangeInclusive<f64>); 4] = [
            ("cell-size", self.cell_size, 1.0..=64.0),
            ("speed", self.speed, 1.0..=1000.0),
            ("scene-length", self.scene_length, 0.05..=86_400.0),
            ("fps", self.fps, 1.0..=240.0),
        ];
        match limits
            .into_iter()
            .find(|(_, value, range)| value.is_some_and(|value| !range.contains(&value)))
        {
            Some((name, _, range)) => {
                Err(format!("{name} must be from {} to {}", range.start(), range.end()))
            }
            None => Ok(self),
        }
    }

    pub fn file() -> Option<PathBuf> {
        Some(dirs::config_dir()?.join("lifesoup").join("screensaver.toml"))
    }

    /// Writes a file of comments to start from, unless there is a file already.
    pub fn create_file(path: &Path) -> std::io::Result<()> {
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        if path.exists() { Ok(()) } else { std::fs::write(path, TEMPLATE) }
    }

    /// The choices in a file, and why any of it was ignored. No file means no choices.
    pub fn read(path: &Path) -> (Self, Vec<String>) {
        let mut bytes = Vec::new();
        let decoded = std::fs::File::open(path).and_then(|file| {
            encoding_rs_io::DecodeReaderBytes::new(file.take(1 << 16)).read_to_end(&mut bytes)
        });
        match decoded {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Default::default(),
            Err(error) => (Self::default(), vec![format!("it is ignored: {error}")]),
            Ok(_) => Self::parse(&String::from_utf8_lossy(&bytes)),
        }
    }

    /// Each line is read alone, so that a bad one costs only itself. No key or value has a capital.
    fn parse(text: &str) -> (Self, Vec<String>) {
        let (mut choices, mut faults) = (Self::default(), Vec::new());
        for (number, line) in (1..).zip(text.to_lowercase().lines()) {
            match toml::from_str::<Self>(line)
                .map_err(|error| printable(error.message()))
                .and_then(Self::check)
            {
                Ok(choice) => choices = choice.or(choices),
                Err(cause) => faults.push(format!("line {number} is ignored: {cause}")),
            }
        }
        (choices, faults)
    }

    fn or(self, other: Self) -> Self {
        Self {
            theme: self.theme.or(other.theme),
            cell_size: self.cell_size.or(other.cell_size),
            speed: self.speed.or(other.speed),
            scene_length: self.scene_length.or(other.scene_length),
            fps: self.fps.or(other.fps),
            caption: self.caption.or(other.caption),
        }
    }

    /// These choices, then those of `file`, then the defaults.
    pub fn over(self, file: Self) -> Settings {
        let Self { theme, cell_size, speed, scene_length, fps, caption } = self.or(file);
        Settings {
            theme,
            cell_size,
            speed,
            scene_length: scene_length.unwrap_or(60.0),
            fps: fps.unwrap_or(30.0),
            caption: caption.unwrap_or(false),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub theme: Option<Theme>,
    pub cell_size: Option<f64>,
    pub speed: Option<f64>,
    pub scene_length: f64,
    pub fps: f64,
    pub caption: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_come_before_the_file_and_the_file_before_the_defaults() {
        let file = Choices::parse("theme = \"colour-blind\"\nfps = 20\nspeed = 9.5").0;
        let settings = Choices { fps: Some(60.0), ..Choices::default() }.over(file);
        assert_eq!((settings.theme, settings.speed), (Some(Theme::ColourBlind), Some(9.5)));
        assert_eq!((settings.fps, settings.scene_length), (60.0, 60.0));
    }

    #[test]
    fn the_template_works_with_every_line_switched_on() {
        assert_eq!(Choices::parse(TEMPLATE), Default::default());
        let switched_on: Vec<_> = TEMPLATE.lines().skip(2).map(|line| &line[2..]).collect();
        let (choices, faults) = Choices::parse(&switched_on.join("\n"));
        assert_eq!((choices.cell_size, faults), (Some(4.0), Vec::new()));
    }

    #[test]
    fn a_bad_line_is_explained_and_costs_only_itself() {
        let (choices, faults) =
            Choices::parse("theme = \"EMBER\"\nspeed = \ncolour = 1\nfps = nan\nCaption = TRUE");
        assert_eq!(
            choices,
            Choices { theme: Some(Theme::Ember), caption: Some(true), ..Choices::default() }
        );
        let causes = ["line 2", "cell-size", "from 1 to 240"];
        assert!(
            faults.len() == 3
                && faults.iter().zip(causes).all(|(fault, cause)| fault.contains(cause)),
            "{faults:?}"
        );
    }
}
