//! Rules known by name.

use std::sync::LazyLock;

use super::Rule;

pub struct NamedRule {
    pub name: &'static str,
    spelling: &'static str,
    /// The soup density that shows it best.
    pub density: f64,
    pub description: &'static str,
}

/// Whether they differ only in case, spaces and punctuation.
pub(super) fn is_same_name(one: &str, other: &str) -> bool {
    let plain = |text: &str| -> String {
        let text = text.to_lowercase().replace('&', "and");
        text.chars().filter(|c| c.is_alphanumeric()).collect()
    };
    plain(one) == plain(other)
}

impl NamedRule {
    pub fn find(name: &str) -> Option<&'static Self> {
        NAMED_RULES.iter().find(|named| is_same_name(named.name, name))
    }

    pub fn rule(&self) -> Rule {
        match self.spelling {
            "Immigration" => Rule::IMMIGRATION,
            spelling => super::parse::notation(spelling).expect("a test parses every named rule"),
        }
    }
}

#[doc(hidden)]
impl Rule {
    pub fn name(self) -> Option<&'static str> {
        self.named().map(|named| named.name)
    }

    pub(super) fn named(self) -> Option<&'static NamedRule> {
        static RULES: LazyLock<Vec<Rule>> =
            LazyLock::new(|| NAMED_RULES.iter().map(NamedRule::rule).collect());
        Some(&NAMED_RULES[RULES.iter().position(|&rule| rule == self)?])
    }
}

const fn named(
    name: &'static str,
    spelling: &'static str,
    density: f64,
    description: &'static str,
) -> NamedRule {
    NamedRule { name, spelling, density, description }
}

#[rustfmt::skip]
pub const NAMED_RULES: &[NamedRule] = &[
    named("Life", "B3/S23", 0.5, "Conway's rule: long turmoil, then ash and gliders"),
    named("HighLife", "B36/S23", 0.4, "like Life, with a small pattern that copies itself"),
    named("Seeds", "B2/S", 0.003, "every cell dies at once, yet sparks fill the sky"),
    named("Day & Night", "B3678/S34678", 0.5, "light and dark obey the same law; continents form"),
    named("Maze", "B3/S12345", 0.03, "specks grow into corridors"),
    named("Coral", "B3/S45678", 0.2, "reefs that grow slowly outwards"),
    named("Diamoeba", "B35678/S5678", 0.49, "diamonds with restless borders"),
    named("Morley", "B368/S245", 0.4, "rich in slow spaceships"),
    named("Anneal", "B4678/S35678", 0.5, "blobs that smooth themselves and merge"),
    named("2x2", "B36/S125", 0.35, "keeps 2x2 blocks as blocks"),
    named("Life without Death", "B3/S012345678", 0.015, "ink that spreads and shoots ladders"),
    named("Replicator", "B1357/S1357", 0.0001, "every pattern becomes copies of itself"),
    named("Just Friends", "B2-a/S12", 0.2, "births need two parents that do not touch"),
    named("tlife", "B3/S2-i34q", 0.4, "a cousin of Life where a T glides"),
    named("Hex Life", "B2/S34H", 0.3, "small oscillators on a honeycomb"),
    named("Brian's Brain", "/2/3", 0.1, "cells fire, rest and fire again; everything flies"),
    named("Star Wars", "345/2/4", 0.3, "fleets stream between growing fortresses"),
    named("Fireworks", "2/13/21", 0.0005, "bursts with long fading tails"),
    named("Bloomerang", "234/34678/24", 0.35, "soft blooms that curl back"),
    named("Lava", "12345/45678/8", 0.25, "flows with a glowing crust"),
    named("Immigration", "Immigration", 0.5, "Life in two colours, at war"),
];
