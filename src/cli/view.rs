//! The arguments that say how a universe is shown.

use crate::{
    life::Size,
    render::{Picture, Theme, Zoom},
    shell,
    simulation::Speed,
};

#[derive(clap::Args, Clone)]
#[group(id = "view")]
pub struct Args {
    /// Generations a second, or max [default: 60, or 15 for a small pattern; on a tour, what suits the zoom]
    #[arg(long, value_name = "N|max", help_heading = "View")]
    pub speed: Option<Speed>,
    /// The look
    #[arg(long, value_enum, default_value = "trails", help_heading = "View")]
    pub theme: Theme,
    /// Pixels a cell, such as 4 or 0.25; fit shows everything
    #[arg(long, value_name = "PIXELS_PER_CELL|fit", help_heading = "View")]
    pub zoom: Option<Zoom>,
    /// Let the camera fly by itself, and time run faster the further out it is
    #[arg(long, conflicts_with = "zoom", help_heading = "View")]
    pub tour: bool,
    /// The size of the window or the recording, in pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = resolution, help_heading = "View")]
    pub resolution: Option<Size>,
}

/// What only a window has.
#[derive(clap::Args, Clone)]
#[group(id = "placement")]
pub struct Placement {
    /// Fill the screen; F11 switches
    #[arg(long, help_heading = "View")]
    pub fullscreen: bool,
    /// The monitor to open on, counted from 0
    #[arg(long, value_name = "N", help_heading = "View")]
    pub monitor: Option<usize>,
    /// Start paused; Enter runs
    #[arg(long, help_heading = "View")]
    pub paused: bool,
}

impl Placement {
    pub fn with(&self, view: &Args) -> shell::Placement {
        self.at(view.resolution)
    }

    pub fn at(&self, resolution: Option<Size>) -> shell::Placement {
        shell::Placement::Window { resolution, fullscreen: self.fullscreen, monitor: self.monitor }
    }
}

pub fn resolution(text: &str) -> Result<Size, String> {
    let size = text.parse::<Size>().map_err(|error| error.to_string())?;
    if size.width.max(size.height) > Picture::MAX_SIDE {
        return Err(format!("the limit is {} pixels a side", Picture::MAX_SIDE));
    }
    Ok(size)
}
