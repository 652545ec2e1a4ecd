//! The usual names of Life's objects. Their apgcodes are worked out from their shapes.

use std::{collections::HashMap, sync::LazyLock};

use super::{cluster::Cluster, kind::Kind, law::Law};
use crate::{Pattern, Rule, catalogue};

/// Those that are not built-in patterns, drawn as in the catalogue.
#[rustfmt::skip]
const PICTURES: &[(&str, &str)] = &[
    ("long boat", ".O O.O .O.O ..OO"),
    ("ship-tie", "....OO ...O.O ...OO .OO O.O OO"),
    ("barge", ".O O.O .O.O ..O"),
    ("half-bakery", "....OO ...O..O ...O.O .OO.O O..O O.O .O"),
    ("mango", ".OO O..O .O..O ..OO"),
    ("long barge", ".O O.O .O.O ..O.O ...O"),
    ("paperclip", ".OO O.OOO O....O .OOO.O ...OO"),
    ("long ship", "OO O.O .O.O ..OO"),
    ("integral sign", "OO O.O ..O ..O.O ...OO"),
    ("shillelagh", "OO O..OO .OO.O"),
    ("boat-tie", "....O ...O.O ...OO .OO O.O .O"),
    ("big S", "....OO ...O..O ...O.OO OO.O O..O .OO"),
    ("bipond", "....OO ...O..O ...O..O .OO.OO O..O O..O .OO"),
    ("trans-boat with tail", "OO .O .O.O ..O.O ...OO"),
    ("cis-boat with tail", "OO .O .O.OO ..O.O ...O"),
    ("boat tie ship", "....O ...O.O ...OO .OO O.O OO"),
    ("hat", "..O .O.O .O.O OO.OO"),
    ("very long boat", ".O O.O .O.O ..O.O ...OO"),
    ("tub with tail", "OO .O .O.O ..O.O ...O"),
    ("table on table", "OO.OO .O.O .O.O OO.OO"),
    ("dead spark coil", "OO...OO O.O.O.O ..O.O O.O.O.O OO...OO"),
    ("canoe", "OO O.O ...O ....O ...OO"),
    ("very long ship", "OO O.O .O.O ..O.O ...OO"),
    ("beehive on dock", "OO...O O.O.O.O ..O.O.O ..O..O O.O OO"),
    ("cis-mirrored bun", ".OO.OO O.O.O.O O.O.O.O .O...O"),
    ("moose antlers", "OO.....OO O.......O .OOO.OOO ...O.O ....O"),
    ("block on table", "OO .O .O.OO OO.OO"),
    ("block on dock", "OO O.O.OO ..O.OO ..O O.O OO"),
    ("scorpion", ".O O.O.OO O.O.O.O .OO...O ...OOO ...O"),
    ("beehive with tail", "OO .O .O.OO ..O..O ...OO"),
    ("twin hat", "....O OO.O.O.OO .O.O.O.O .O.O.O.O ..O...O"),
    ("elevener", "....OO .....O ..OOO ..O O.O OO"),
    ("fourteener", ".OO O.O..OO O.....O .OOOOO ...O"),
    ("long snake", "OO O.O.O ...OO"),
    ("loop", ".OO O..O .O.O OO.OO"),
    ("bookends", "OO...OO O.O.O.O ..O.O .OO.OO"),
    ("block on cap", "OO.OO OO.O.O ...O.O ...OO"),
    ("hook with tail", "OO .O .O.OO ..O.O"),
    ("long integral", "OO O..OO .OO..O ....OO"),
    ("very long barge", "....O ...O.O ..O.O .O.O O.O .O"),
    ("very long snake", "OO O.O ...O.O ....OO"),
    ("mirrored dock", "OO...OO O.O.O.O ..O.O ..O.O O.O.O.O OO...OO"),
    ("trans-loaf with tail", "...OO ..O..O ..O.O ...O OOO O"),
    ("bipole", "OO O.O . ..O.O ...OO"),
    ("quadpole", ".....OO ......O ...O.O . .O.O O OO"),
    ("spark coil", "OO....OO O.O..O.O ..O..O O.O..O.O OO....OO"),
    ("mold", "OOO OOO.O .O.O.O ..O..O ...OO"),
    ("mazing", "..OOO ..OOO OO..OOO OO OOO ..O ..O"),
    ("octagon 2", ".O..O O.OO.O .O..O .O..O O.OO.O .O..O"),
    ("unix", "..OO ..OO..OO OO.O..OO OOO . . .OO .OO"),
    ("figure eight", "....OO ..O.OO .O ....O OO.O OO"),
    ("tumbler", "OOO.OOO O.....O ..O.O .OO.OO O.....O"),
    ("trans-queen bee shuttle", "........O .......O.O OO....O.OO OO...OO.OO..........OO ......O.OO..........OO .......O.O ........O"),
    ("cis-queen bee shuttle", "........O .......O.O OO....O.OO..........OO OO...OO.OO..........OO ......O.OO .......O.O ........O"),
];

pub fn of(apgcode: &str) -> Option<&'static str> {
    static NAMES: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
        let law = Law::new(&Rule::LIFE);
        let code = |cells| Some(Kind::of(&Cluster::from_pattern(&cells), &law)?.apgcode);
        shapes().filter_map(|(name, cells)| Some((code(cells)?, name))).collect()
    });
    NAMES.get(apgcode).copied()
}

pub fn shapes() -> impl Iterator<Item = (&'static str, Pattern)> {
    use catalogue::Kind::{Oscillator, Spaceship, StillLife};
    let built_in = catalogue::ENTRIES.iter();
    let objects =
        built_in.filter(|it| matches!(it.kind, StillLife | Oscillator { .. } | Spaceship { .. }));
    let others = PICTURES.iter().map(|&(name, picture)| (name, catalogue::drawn(picture)));
    objects.map(|entry| (entry.name, entry.pattern())).chain(others)
}
