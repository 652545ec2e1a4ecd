//! Any fragment of an address opens with remarks in plain words, and its world's own link reads back.

#![no_main]

use lifesoup_arguments::link;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let opened = link::open(text);
    assert!(!opened.remarks.concat().contains(char::is_control));
    let Some(setup) = opened.setup.filter(|it| it.soup().is_some() || it.cells() < 1 << 18) else {
        return;
    };
    let Ok(fragment) = link::write(&setup, &opened.edits, Default::default()) else { return };
    let again = link::open(&fragment).setup.unwrap();
    assert_eq!((again.rule, again.grid, again.bounds()), (setup.rule, setup.grid, setup.bounds()));
});
