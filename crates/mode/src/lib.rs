//! What the window loop asks of whatever it shows, and what each lays over its picture.
//!
//! A mode is plain state that takes input and records frames, so it is tested without a window.

mod interface;
pub mod ui;

use std::{path::PathBuf, time::Duration};

pub use interface::Interface;
use lifesoup_base::Result;
use lifesoup_gpu::Gpu;
use lifesoup_life::Size;
use lifesoup_render::{Camera, DrawParams, Palette, Pixel};
use winit::{event::MouseButton, keyboard::Key};

/// A page has no folders, cannot quit, and leaves some keys to its browser.
pub const IS_PAGE: bool = cfg!(target_family = "wasm");

/// Those that the menu leads to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ModeKind {
    /// The sandbox, playing the built-in playlist.
    Tour,
    Sandbox,
    Duel,
    Demo,
}

impl ModeKind {
    /// The link that opens it.
    pub fn fragment(self) -> &'static str {
        match self {
            Self::Tour => "",
            Self::Sandbox => "sandbox",
            Self::Duel => "duel",
            Self::Demo => "demo",
        }
    }
}

pub const DEFAULT_WINDOW: Size = Size { width: 1280, height: 720 };

/// What a mode is made for.
#[derive(Clone, Copy)]
pub struct Canvas<'a> {
    pub gpu: &'a Gpu,
    pub size: Size,
    /// The pixels of the whole monitor.
    pub monitor: Size,
    /// Pixels a point.
    pub scale_factor: f64,
    /// Between two frames of the display.
    pub period: Duration,
}

/// What a mode draws into.
pub struct Frame<'a> {
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub target: &'a wgpu::TextureView,
    pub size: Size,
    /// Since the last frame.
    pub seconds: f64,
    /// All work but the drawing takes its share of this.
    pub budget: lifesoup_gpu::Budget,
}

impl Frame<'_> {
    pub fn params(&self, camera: Camera, palette: Palette) -> DrawParams {
        DrawParams {
            seconds: self.seconds as f32,
            budget: self.budget,
            ..DrawParams::new(camera, palette)
        }
    }
}

#[derive(Clone)]
pub enum Input {
    Key(KeyPress),
    PointerMoved(Pixel),
    Press(MouseButton),
    /// Of any button, or the window has lost the focus.
    Release,
    /// By the wheel or a pinch, as a factor.
    Zoom(f64),
    /// A finger has come down. What it does follows as other input.
    Touch,
    /// At the pointer.
    Tap,
    /// The window has something to tell the user.
    Told(String),
    ShiftHeld(bool),
    Dropped(PathBuf),
    /// The answer to [`Request::Copy`] or [`Request::CopyLink`].
    Copied {
        has_worked: bool,
    },
    /// To [`Request::Paste`].
    Pasted(Option<String>),
    /// To a [`Request::Dialog`].
    Answered(Answer),
    /// A screensaver's monitor, and the bounds of all of them, in pixels.
    Covering {
        monitor: lifesoup_life::Rect,
        desktop: lifesoup_life::Rect,
    },
    /// The window has moved, or has another size or scale.
    Placed {
        scale_factor: f64,
        is_fullscreen: bool,
    },
}

#[derive(Clone)]
pub struct KeyPress {
    pub key: Key,
    /// Ctrl, or on a Mac the command key.
    pub command: bool,
    pub shift: bool,
    /// Or another that belongs to the desktop, such as Super.
    pub alt: bool,
    /// Whether it comes from holding the key.
    pub is_repeat: bool,
}

/// What only the window can do.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Quit,
    ToggleFullscreen,
    /// Ends this mode, and runs another.
    Switch(ModeKind),
    Copy(String),
    /// What follows the `#`.
    CopyLink(String),
    Paste,
    Dialog(Dialog),
}

/// A native file dialog.
#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    Open { folder: Option<PathBuf> },
    Save { suggested: PathBuf },
    Folder,
}

#[derive(Clone)]
pub enum Answer {
    Chosen(PathBuf),
    Cancelled,
    /// This system has none.
    NoDialog,
}

pub trait Mode {
    fn input(&mut self, input: Input);

    /// Records a frame. It neither submits nor waits, and fails only if the mode cannot go on.
    fn record(&mut self, frame: Frame) -> Result<()>;

    /// Whether its next work is better done with no picture, by [`Self::work`].
    fn prefers_work(&self) -> bool {
        false
    }

    /// Says whether it has recorded anything. If not, it is waiting for the GPU.
    fn work(&mut self, _encoder: &mut wgpu::CommandEncoder) -> Result<bool> {
        Ok(false)
    }

    /// Whether there is anything to lay out over the picture.
    fn has_interface(&self) -> bool {
        true
    }

    fn interface(&mut self, context: &egui::Context);

    fn take_requests(&mut self) -> Vec<Request>;

    /// Whether input should be kept back for a moment, as it may depend on work that is under way.
    fn holds_input(&self) -> bool {
        false
    }

    /// It holds still while the world runs.
    fn title(&self) -> String;

    /// Whether the next frame would differ from the last.
    fn is_animating(&self) -> bool;

    /// The least time between two frames, if that is not the monitor's to say.
    fn frame_spacing(&self) -> Option<Duration> {
        None
    }

    /// Whether it is there to be watched, with nobody at the keys.
    fn keeps_display_awake(&self) -> bool {
        false
    }

    /// Carries on with a new device in place of a lost one, and says how.
    fn recover(&mut self, gpu: &Gpu) -> String;

    /// Waits for whatever must not be lost when the window closes, and gives what to tell the user.
    fn finish(&mut self) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
}
