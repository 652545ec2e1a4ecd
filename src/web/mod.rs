//! The program's entry in a browser. `web/page.js` calls these functions.

use std::cell::OnceCell;

use lifesoup_arguments::link::{self, Link};
use lifesoup_base::page;
use lifesoup_engine::gpu::TuningCache;
use lifesoup_formats::{self as formats, DATA_FOLDER};
use lifesoup_life::{Grid, Pattern, Rule, Setup, Size};
use lifesoup_modes::{
    Canvas, DEFAULT_WINDOW, Input, KeyPress, Mode, Opening,
    demo::{Demo, DemoOptions},
    duel::{self, Duel, Game},
    sandbox::Sandbox,
    tour::default_world,
};
use lifesoup_render::{Theme, Zoom};
use lifesoup_shell::{self as shell, Graphics, Message};
use wasm_bindgen::prelude::*;
use winit::{
    event_loop::EventLoopProxy,
    keyboard::{Key, NamedKey},
};

thread_local! {
    static PROXY: OnceCell<EventLoopProxy<Message>> = const { OnceCell::new() };
}

/// Runs what the address asks for, on a canvas whose size is in pixels. `is_calm` for less motion.
#[wasm_bindgen]
pub async fn start(fragment: &str, width: u32, height: u32, is_calm: bool) -> Result<(), JsError> {
    std::panic::set_hook(Box::new(|panic| page::fail(&format!("lifesoup has a fault: {panic}"))));
    // There is no other source of chance here.
    fastrand::seed(js_sys::Math::random().to_bits());
    let read = |fragment| -> anyhow::Result<_> {
        let link = Link::read(fragment)?;
        let setup = link.setup(&mut page::tell)?;
        Ok((link, setup))
    };
    let (link, setup) = read(fragment)
        .inspect_err(|error| page::tell(&format!("This link cannot be opened: {error}")))
        .or_else(|_| read(""))
        .map_err(|error| JsError::new(&error.to_string()))?;

    let (graphics, size) =
        (Graphics::open().await?, Size::new(width, height).unwrap_or(DEFAULT_WINDOW));
    let mut opening = Opening {
        generation: link.generation,
        with_tools: link.sandbox,
        paused: link.paused || link.sandbox,
        data_folder: Some(DATA_FOLDER.into()),
        ..Opening::with(&link.view, Setup::new(Rule::LIFE, Grid::Infinite, Pattern::default()))
    };
    match setup {
        Some(setup) => opening.setup = setup,
        None if link.sandbox || link.duel || link.demo => {}
        None => {
            let period = std::time::Duration::from_secs_f64(page::frame_period());
            opening.setup = default_world::for_screen(&graphics.gpu, size, period).await;
            opening.tour = opening.zoom.is_none();
        }
    }
    if is_calm && std::mem::take(&mut opening.tour) {
        opening.zoom = Some(Zoom::Fit);
    }
    let event_loop = shell::connect(shell::Protocol::Any).map_err(|cause| JsError::new(&cause))?;
    PROXY.with(|proxy| _ = proxy.set(event_loop.create_proxy()));
    shell::spawn(
        event_loop,
        graphics,
        size,
        Box::new(move |canvas| mode_for(&link, opening.clone(), canvas)),
    );
    Ok(())
}

fn mode_for(link: &Link, opening: Opening, canvas: Canvas) -> Box<dyn Mode> {
    let tuning_cache = TuningCache::default();
    if link.demo {
        let plan = DemoOptions { seconds: link.seconds, loops: false, also: None, tuning_cache };
        let mut demo = Demo::new(canvas, plan, None, Default::default());
        demo.set_paused(link.paused);
        Box::new(demo)
    } else if link.duel {
        let setup = Setup::new(Rule::IMMIGRATION, Grid::Dead(duel::ARENA), Pattern::default());
        let opening = Opening {
            setup,
            speed: opening.speed.or(Some(duel::SPEED)),
            tour: false,
            generation: None,
            ..opening
        };
        Box::new(Duel::new(
            canvas,
            opening,
            Game::new(duel::ARENA, duel::ALLOWANCE, duel::LIMIT),
            tuning_cache,
        ))
    } else {
        Box::new(Sandbox::new(canvas, opening, tuning_cache).with_links(share))
    }
}

fn share(setup: &Setup, theme: Theme, paused_at: Option<u64>) -> lifesoup_base::Result<()> {
    link::write(setup, theme, paused_at).map(|fragment| page::share(&fragment))
}

fn send(input: Input) {
    PROXY.with(|proxy| _ = proxy.get().map(|proxy| proxy.send_event(Message::Input(input))));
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

#[wasm_bindgen(js_name = togglePanel)]
pub fn toggle_panel() {
    let key = Key::Named(NamedKey::Tab);
    send(Input::Key(KeyPress { key, command: false, shift: false, alt: false, is_repeat: false }));
}

#[wasm_bindgen(js_name = copyLink)]
pub fn copy_link() {
    send(Input::Share);
}
