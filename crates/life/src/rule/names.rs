//! Rules known by name.

use std::sync::LazyLock;

use super::Rule;

pub struct NamedRule {
    pub name: &'static str,
    spelling: &'static str,
    /// The soup density that shows it best.
    pub density: f64,
    /// The side of a drop of weather, in cells: 8, or that times a power of two.
    pub drop: u32,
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
        const CHECKED: &str = "a test parses every named rule";
        match self.spelling {
            "Immigration" => Rule::IMMIGRATION,
            spelling if spelling.starts_with('R') => super::ranged::parse(spelling).expect(CHECKED),
            spelling => super::parse::notation(spelling).expect(CHECKED),
        }
    }
}

#[doc(hidden)]
impl Rule {
    pub fn name(self) -> Option<&'static str> {
        self.named().map(|named| named.name)
    }

    /// The side of a drop of weather. One that is smaller than a neighbourhood would come to nothing.
    pub fn drop_side(self) -> u32 {
        let usual =
            if self.ranged().is_some() { (6 * self.range()).next_power_of_two().max(8) } else { 8 };
        self.named().map_or(usual, |named| named.drop)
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
    NamedRule { name, spelling, density, drop: 8, description }
}

const fn ranged(
    name: &'static str,
    spelling: &'static str,
    density: f64,
    drop: u32,
    description: &'static str,
) -> NamedRule {
    NamedRule { name, spelling, density, drop, description }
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
    ranged("Bosco", "R5,C0,M1,S34..58,B34..45,NM", 0.5, 16, "hollow bugs that swim, collide and spin"),
    ranged("Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM", 0.5, 32, "Bosco's bugs at twice the size"),
    ranged("Globe", "R8,C0,M0,S163..223,B74..252,NM", 0.3, 64, "swelling balls with boiling skins"),
    ranged("Majority", "R4,C0,M1,S41..81,B41..81,NM", 0.5, 64, "each cell follows the crowd, and islands set"),
    ranged("Waffle", "R7,C0,M1,S100..200,B75..170,NM", 0.29, 64, "a crust that spreads and bakes into a lattice"),
    ranged("Modern Art", "R10,C255,M1,S2..3,B3..3,NM", 0.0006, 8, "rectangles over rectangles, with long fading"),
    ranged("Fiddleheads", "R6,C5,S44-70,B24-86,NC", 0.14, 32, "waves whose ends curl into spirals"),
    ranged("Whirlpools", "R6,C5,S24-54,B24-61,NC", 0.14, 32, "tight spirals that send out rings"),
    ranged("Tides", "R6,C16,S39-73,B26-118,NC", 0.16, 32, "broad, slow-fading waves"),
    ranged("Glowworms", "R6,C5,S42-72,B34-114,NC", 0.29, 32, "worms that wriggle, break and join"),
    ranged("Fingerprints", "R6,C10,S41-90,B12-28,NC", 0.1, 32, "whorls that set around boiling cores"),
    ranged("Mitosis", "R10,C3,S83-233,B153-251,NC", 0.43, 128, "colonies that pinch and divide into cells"),
    ranged("Protists", "R7,C2,S55-106,B68-81,NC", 0.46, 32, "slow, ribbed creatures among pearls"),
    ranged("Foam", "R6,C4,S27-87,B60-91,NC", 0.36, 64, "rafts of bubbles that swell and merge"),
];
