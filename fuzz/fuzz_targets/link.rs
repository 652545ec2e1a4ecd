//! Any fragment of an address is refused in plain words, or gives a world whose own link reads back.

#![no_main]

use lifesoup_arguments::link::{self, Link};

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
