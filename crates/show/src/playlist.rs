//! The scenes as `data/playlist.toml` gives them. Of each list in an entry, one item is dealt each time.

// A page plays only the tour.
#![cfg_attr(target_family = "wasm", allow(dead_code))]

use std::sync::LazyLock;

use lifesoup_life::Rule;
use lifesoup_player::camera::{Distance, Shot};
use lifesoup_render::Theme;
use serde::{Deserialize, Deserializer, de::Error};

use crate::patterns::{self, Builder};

pub static PLAYLIST: LazyLock<Playlist> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../data/playlist.toml")).unwrap_or_else(|it| panic!("{it}"))
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Playlist {
    #[serde(deserialize_with = "themes")]
    pub themes: Vec<Theme>,
    #[serde(rename = "scene")]
    pub entries: Vec<Entry>,
}

impl Playlist {
    pub fn in_turn(&self, turn: Turn) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.turn == turn)
    }

    pub fn first_in(&self, turn: Turn) -> &Entry {
        self.in_turn(turn).next().expect("a test plays every turn")
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Entry {
    /// No two have the same.
    pub name: String,
    pub turn: Turn,
    /// It follows the rule's name.
    pub caption: String,
    pub world: World,
    /// With none, those of the playlist.
    #[serde(deserialize_with = "themes")]
    pub themes: Vec<Theme>,
    pub framing: Framing,
    /// As a share of the tour's speed; and the same under a rule with more than two states, where
    /// things spread at the speed of light.
    pub pace: Option<f64>,
    pub pace_with_states: Option<f64>,
    /// The view that it opens on, which every entry needs.
    pub start: Distance,
    /// These are played once, and then the shots again and again.
    pub opening: Vec<Shot>,
    pub shots: Vec<Shot>,
    pub ending: Ending,
}

/// When a scene comes up. The last three are given their worlds.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Turn {
    #[default]
    Small,
    /// Every fourth scene.
    Vast,
    Tour,
    File,
    Hunt,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct World {
    /// With none, Life.
    #[serde(deserialize_with = "rules")]
    pub rules: Vec<Rule>,
    /// With none, a soup fills the world.
    #[serde(deserialize_with = "builders")]
    pub patterns: Vec<Builder>,
    /// For the patterns that take one.
    pub counts: Vec<i64>,
    /// Along the shorter side of a torus in the shape of the screen. With none, it is the infinite plane.
    pub rows: Option<u32>,
    /// The most screens that those rows may fill at a pixel a cell.
    pub screens: Option<u32>,
    pub square: bool,
    /// With none, what suits the rule.
    pub density: Option<f64>,
    pub weather: bool,
    /// Generations that pass before the scene is shown.
    pub lead_in: u64,
}

/// How far out the camera may go.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Framing {
    /// Cells stay large enough to see, even if a small screen then shows fewer.
    #[default]
    Cells,
    /// As far as its shots say, as the scene makes no sense in part.
    Whole,
    /// Until the world just fills the screen.
    Fill,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    /// When its time is up; or sooner if the view has gone quiet, after visits to the rarest objects.
    #[default]
    Quiet,
    Time,
    /// When its soup is in the collection, and the finds have been visited.
    Collected,
}

fn each<'a, D: Deserializer<'a>, T, E: std::fmt::Display>(
    list: D,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<Vec<T>, D::Error> {
    Vec::<String>::deserialize(list)?
        .iter()
        .map(|name| parse(name).map_err(Error::custom))
        .collect()
}

fn themes<'a, D: Deserializer<'a>>(list: D) -> Result<Vec<Theme>, D::Error> {
    each(list, |name| clap::ValueEnum::from_str(name, true))
}

fn rules<'a, D: Deserializer<'a>>(list: D) -> Result<Vec<Rule>, D::Error> {
    each(list, str::parse)
}

fn builders<'a, D: Deserializer<'a>>(list: D) -> Result<Vec<Builder>, D::Error> {
    each(list, |name| patterns::named(name).ok_or(format!("there is no pattern called {name}")))
}
