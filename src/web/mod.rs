//! The program's entry in a browser. `web/page.js` calls these functions.

use std::cell::OnceCell;

use lifesoup_app::launch::Launch;
use lifesoup_arguments::link;
use lifesoup_base::page;
use lifesoup_formats::{self as formats, DATA_FOLDER};
use lifesoup_life::Size;
use lifesoup_mode::{DEFAULT_WINDOW, Input};
use lifesoup_render::Zoom;
use lifesoup_shell::{self as shell, Graphics, Message};
use lifesoup_show::{Allowance, Load};
use wasm_bindgen::prelude::*;
use winit::event_loop::EventLoopProxy;

thread_local! {
    static PROXY: OnceCell<EventLoopProxy<Message>> = const { OnceCell::new() };
}

/// Runs what the address asks for, on a canvas whose size is in pixels. `is_calm` for less motion.
#[wasm_bindgen]
pub async fn start(fragment: &str, width: u32, height: u32, is_calm: bool) -> Result<(), JsError> {
    std::panic::set_hook(Box::new(|panic| page::fail(&format!("lifesoup has a fault: {panic}"))));
    // There is no other source of chance here.
    fastrand::seed(js_sys::Math::random().to_bits());
    let (graphics, size) =
        (Graphics::open().await?, Size::new(width, height).unwrap_or(DEFAULT_WINDOW));
    let mut launch = Launch::of(link::open(fragment), Some(DATA_FOLDER.into()));
    if is_calm && std::mem::take(&mut launch.opening.tour) {
        launch.opening.zoom = Some(Zoom::Fit);
    }
    if launch.needs_a_world() {
        let period = std::time::Duration::from_secs_f64(page::frame_period());
        launch.give_a_world(Allowance::on(&graphics.gpu, Load::of_a_window(period)).await?, size);
    }
    let event_loop = shell::connect(shell::Protocol::Any).map_err(|cause| JsError::new(&cause))?;
    PROXY.with(|proxy| _ = proxy.set(event_loop.create_proxy()));
    shell::spawn(
        event_loop,
        graphics,
        size,
        Box::new(move |canvas, _| Ok(launch.clone().start(canvas, Default::default()))),
    );
    Ok(())
}

fn post(message: Message) {
    PROXY.with(|proxy| _ = proxy.get().map(|proxy| proxy.send_event(message)));
}

fn send(input: Input) {
    post(Message::Input(input));
}

#[wasm_bindgen(js_name = openFile)]
pub fn open_file(name: &str, bytes: Vec<u8>) {
    send(Input::Dropped(formats::offer(name, bytes)));
}

#[wasm_bindgen]
pub fn paste(text: Option<String>) {
    send(Input::Pasted(text));
}

#[wasm_bindgen]
pub fn copied(has_worked: bool) {
    send(Input::Copied { has_worked });
}

#[wasm_bindgen]
pub fn tell(message: String) {
    send(Input::Told(lifesoup_base::printable(&message)));
}

/// The device has fingers for a pointer.
#[wasm_bindgen(js_name = noteTouch)]
pub fn note_touch() {
    send(Input::Touch);
}

#[wasm_bindgen(js_name = useControl)]
pub fn use_control(id: &str, deed: &str, text: String) {
    shell::event_for(id, deed, text).into_iter().for_each(|event| post(Message::Widget(event)));
}
