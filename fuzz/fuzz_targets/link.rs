//! Any fragment of an address is refused in plain words, or gives a world whose own link reads back.

#![no_main]
#![allow(unused)]

#[path = "../../src/error.rs"]
mod error;
#[path = "../../src/formats/mod.rs"]
mod formats;
#[path = "../../src/life/mod.rs"]
mod life;

#[path = "../../src/arguments"]
mod arguments {
    pub mod link;
    pub mod universe;
    pub mod view;

    pub fn wrong_usage(cause: impl ToString) -> anyhow::Error {
        anyhow::anyhow!(cause.to_string())
    }
}

// Just what the flags need of the modules that have the GPU in them.
#[path = "../../src/render"]
mod render {
    mod camera;
    mod theme;
    pub use {camera::Zoom, theme::Theme};

    pub struct Picture;

    impl Picture {
        pub const MAX_SIDE: u32 = 8192;
    }
}

#[path = "../../src/simulation"]
mod simulation {
    mod pacing;
    pub use pacing::Speed;
}

mod gpu {
    pub struct AdapterChoice {
        pub name: Option<String>,
        pub low_power: bool,
    }
}

mod engine {
    pub const MAX_GENERATION: u64 = 1 << 60;
}

use arguments::link::{self, Link};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let setup = match Link::read(text).map_err(Into::into).and_then(|link| link.setup(&mut |_| {})) {
        Ok(Some(setup)) if setup.soup().is_some() || setup.cells() < 1 << 18 => setup,
        Ok(_) => return,
        Err(error) => return assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n')),
    };
    let Ok(fragment) = link::write(&setup, Default::default(), None) else { return };
    let again = Link::read(&fragment).unwrap().setup(&mut |_| {}).unwrap().unwrap();
    assert_eq!((again.rule, again.grid, again.bounds()), (setup.rule, setup.grid, setup.bounds()));
});
