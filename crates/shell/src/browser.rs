//! What the loop does in a browser, where opening a GPU cannot be waited for.

use std::{sync::Arc, time::Duration};

use lifesoup_base::{Error, Result, page};
use lifesoup_gpu::{Gpu, adapter};
use lifesoup_life::Size;
use lifesoup_mode::{Answer, Dialog, Input, Request};
use winit::{
    event_loop::{ActiveEventLoop, EventLoop},
    platform::web::EventLoopExtWebSys,
    window::Window,
};

use super::{App, Graphics, MakeMode, Message, Placement, window::ModeWindow};

/// Runs a mode in the page's canvas, which has this size for now.
pub fn spawn(
    event_loop: EventLoop<Message>,
    graphics: Graphics,
    size: Size,
    make_mode: Box<MakeMode<'static>>,
) {
    let app = App::new(&event_loop, Placement::Page(size), graphics, make_mode);
    event_loop.spawn_app(app);
}

/// How the loop gets its GPU: the first is open already.
pub type Source = Graphics;

impl Graphics {
    pub async fn open() -> Result<Self> {
        let instance = adapter::headless_instance();
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let adapter = instance
            .request_adapter(&wgpu::RequestAdapterOptions {
                power_preference,
                ..Default::default()
            })
            .await;
        let adapter = adapter
            .map_err(|_| Error::NoAdapter("the browser offers no GPU: restart it".into()))?;
        Ok(Self { gpu: Gpu::request(&adapter).await?, instance, adapter })
    }
}

impl App<'_> {
    pub(super) fn first_graphics(
        &mut self,
        _: &ActiveEventLoop,
        _: &Arc<Window>,
    ) -> Result<Graphics> {
        Ok(self.source.clone())
    }

    /// A browser offers only one adapter.
    pub(super) fn pass_over(&mut self, error: Error) -> Result<String> {
        Err(error)
    }

    pub(super) fn reopen(&mut self, _: &ActiveEventLoop) -> Result<()> {
        let proxy = self.proxy.clone();
        wasm_bindgen_futures::spawn_local(async move {
            _ = proxy.send_event(Message::Reopened(Box::new(Graphics::open().await)));
        });
        Ok(())
    }
}

pub(super) fn display_period(_: &Window) -> Duration {
    Duration::from_secs_f64(page::frame_period())
}

impl ModeWindow {
    /// The browser itself asks for frames as the display shows them.
    pub(super) fn least_spacing(&self) -> Duration {
        Duration::ZERO
    }

    /// The page keeps the display awake, and hears whether a copy has worked.
    pub(super) fn attend_to_the_system(&mut self) {}

    pub(super) fn grant(&mut self, _: &ActiveEventLoop, request: Request) {
        match request {
            Request::Quit => {}
            Request::ToggleFullscreen => page::toggle_fullscreen(),
            Request::Copy(text) => page::copy(&text),
            Request::CopyLink(fragment) => page::share(&fragment),
            Request::Switch(kind) => page::go_to(kind.fragment()),
            Request::Paste => page::ask_for_paste(),
            Request::Dialog(Dialog::Save { .. } | Dialog::Folder) => {
                self.hear(Input::Answered(Answer::NoDialog))
            }
            Request::Dialog(Dialog::Open { .. }) => {
                // A file that is picked arrives like one that is dropped.
                page::ask_for_file();
                self.hear(Input::Answered(Answer::Cancelled));
            }
        }
    }

    pub(super) fn set_title(&self, title: &str) {
        page::set_title(title);
    }
}
