//! A scene of the show, and when it is over.

use lifesoup_life::Setup;
use lifesoup_render::{Position, Theme};

use crate::tour::Leg;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    // These have weather, and are far larger than the screen.
    Ascent,
    Dive,
    Front,
    Storm,
    // The rest have none. The first is ash, and the others grow from a few cells.
    Finds,
    Bloom,
    Kaleidoscope,
    Methuselahs,
    Guns,
    Rakes,
    Breeder,
    Spacefiller,
    Regatta,
    Fleets,
    Memory,
    // These are soups under rules of long range.
    Creatures,
    Waves,
    /// One of the user's own.
    File,
    /// A soup for the collection.
    Hunt,
}

impl Kind {
    pub const VAST: [Self; 4] = [Self::Ascent, Self::Dive, Self::Front, Self::Storm];
    pub const SMALL: [Self; 13] = [
        Self::Finds,
        Self::Bloom,
        Self::Kaleidoscope,
        Self::Methuselahs,
        Self::Guns,
        Self::Rakes,
        Self::Breeder,
        Self::Spacefiller,
        Self::Regatta,
        Self::Fleets,
        Self::Memory,
        Self::Creatures,
        Self::Waves,
    ];

    /// Whether it makes no sense in part, so that it must shrink to fit a small screen.
    pub fn must_be_seen_whole(self) -> bool {
        matches!(
            self,
            Self::File
                | Self::Breeder
                | Self::Spacefiller
                | Self::Guns
                | Self::Fleets
                | Self::Creatures
        )
    }

    fn description(self) -> &'static str {
        match self {
            Self::Ascent => "from one glider to the whole world",
            Self::Dive => "from the whole world down to its cells",
            Self::Front => "along a front",
            Self::Finds => "the rarest things that a soup has left",
            Self::Bloom => "out of a few sparks",
            Self::Kaleidoscope => "in a kaleidoscope",
            Self::Methuselahs => "small seeds with long lives",
            Self::Storm => "under the weather",
            Self::Guns => "Bill Gosper's glider guns",
            Self::Rakes => "space rakes, which fire gliders as they fly",
            Self::Breeder => "Mitchell Riley's breeder, a puffer that lays puffers",
            Self::Spacefiller => "Tim Coe's Max, which stripes the plane until it meets another",
            Self::Regatta => {
                "spaceships found by John Conway, Paul Schick, David Eppstein, Josh Ball and zdr"
            }
            Self::Fleets => "fleets on a collision course",
            Self::Memory => "a memory, whose bits are gliders on one track of Mike Playle's Snarks",
            Self::Hunt => "hunting for rare things in a soup that burns out",
            Self::File => "a pattern of yours",
            Self::Creatures | Self::Waves => "each cell counts a hundred neighbours or more",
        }
    }
}

pub struct Scene {
    pub kind: Kind,
    pub setup: Setup,
    pub theme: Theme,
    /// Generations that pass before the scene is shown.
    pub lead_in: u64,
    /// Where the camera starts, and at what zoom.
    pub centre: Position,
    pub zoom: f64,
    /// It is flown again and again, if the scene lasts long enough.
    pub route: Vec<Leg>,
    /// The leg that is flown in the depth view.
    pub tilted_leg: Option<usize>,
    /// As a share of the tour's speed.
    pub pace: f64,
    /// For the camera's wandering.
    pub seed: u64,
}

impl Scene {
    pub fn caption(&self) -> String {
        let (rule, notes) = (self.setup.rule, &self.setup.notes);
        if let (Kind::File, Some(name)) = (self.kind, &notes.name) {
            // The first paragraph usually says what it is.
            let lines =
                notes.comments.iter().map(|line| line.trim()).skip_while(|line| line.is_empty());
            let about = Vec::from_iter(lines.take_while(|line| !line.is_empty()).take(9)).join(" ");
            return [shortened(name, 80), shortened(&about, 240)].join("\n").trim_end().into();
        }
        let name = rule.name().map_or(rule.to_string(), String::from);
        format!("{name}: {}", self.kind.description())
    }
}

fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => {
            format!("{}…", text[..end].trim_end_matches(char::is_alphanumeric).trim_end())
        }
        None => text.into(),
    }
}

/// Decides when a scene is over.
#[derive(Default)]
pub struct Curtain {
    pub age: f64,
    quiet_for: f64,
}

impl Curtain {
    /// Every scene gets this long to get going, and must be quiet this long to end.
    const GRACE: f64 = 6.0;

    /// `activity` is the share of the cells in view that change.
    pub fn advance(&mut self, seconds: f64, activity: f32) {
        // That is a pulsar and a few gliders.
        let is_quiet = activity < 0.0002;
        self.age += seconds;
        self.quiet_for =
            if is_quiet && self.age > Self::GRACE { self.quiet_for + seconds } else { 0.0 };
    }

    pub fn is_quiet(&self) -> bool {
        self.quiet_for >= Self::GRACE / 2.0
    }

    pub fn is_due(&self, scene_length: f64) -> bool {
        self.age >= scene_length || self.quiet_for >= Self::GRACE
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scene_ends_when_it_is_quiet_or_its_time_is_up() {
        let length = |activity: fn(f64) -> f32| {
            let mut curtain = Curtain::default();
            while !curtain.is_due(60.0) {
                curtain.advance(0.5, activity(curtain.age));
            }
            curtain.age
        };
        assert_eq!(length(|_| 0.05), 60.0);
        assert_eq!(length(|age| if age < 20.0 { 0.05 } else { 0.0001 }), 26.0, "a stray glider");
        assert_eq!(length(|age| if age % 3.0 < 2.0 { 0.0 } else { 0.05 }), 60.0, "lulls");
    }
}
