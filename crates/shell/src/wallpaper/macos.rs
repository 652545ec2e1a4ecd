//! A Mac has no wallpaper.

use std::sync::Arc;

use lifesoup_base::Result;
use lifesoup_life::Point;
use winit::{event_loop::ActiveEventLoop, window::Window};

use crate::monitors::Monitor;

pub enum Desktop {}

impl Desktop {
    pub fn find() -> Result<Self> {
        Err(super::impossible("lifesoup has none for macOS"))
    }

    pub fn create_window(&self, _: &ActiveEventLoop, _: Option<&Monitor>) -> Result<Arc<Window>> {
        match *self {}
    }

    pub fn filled_places(&self) -> Vec<Point> {
        match *self {}
    }
}
