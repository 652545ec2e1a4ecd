//! Which scenes the show has, and when one is over.

use fastrand::Rng;

use super::Settings;
use crate::{
    life::{Cell, Grid, Pattern, Point, Rule, Setup, Size, Soup, Symmetry, catalogue},
    render::Theme,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A giant soup of Life from above, so that it looks like weather.
    Weather,
    Soup,
    /// A soup under another rule.
    Exotic,
    Symmetric,
    Methuselahs,
    Guns,
}

/// One round of the show, which is shuffled each time.
const PROGRAMME: [Kind; 9] = {
    use Kind::*;
    [Weather, Soup, Soup, Exotic, Exotic, Symmetric, Symmetric, Methuselahs, Guns]
};

/// Rules that stay calm enough to fill a screen. Those in which every cell flashes are left out.
const EXOTIC_RULES: [&str; 6] =
    ["Brian's Brain", "Star Wars", "Day & Night", "Immigration", "HighLife", "Bloomerang"];
const SYMMETRIC_RULES: [&str; 5] = ["Life", "Life", "Star Wars", "Day & Night", "Bloomerang"];
const THEMES: [Theme; 5] = [Theme::Trails, Theme::Aurora, Theme::Ember, Theme::Trails, Theme::Age];

pub struct Scene {
    pub kind: Kind,
    pub setup: Setup,
    pub theme: Theme,
    /// Pixels a cell, about which the camera breathes.
    pub zoom: f64,
    pub speed: f64,
    /// Generations that pass before the scene is shown.
    pub lead_in: u64,
    /// For the camera's wandering.
    pub seed: u64,
}

impl Scene {
    pub fn caption(&self) -> String {
        let soup = self.setup.soup().map_or(String::new(), |soup| format!(", seed {}", soup.seed));
        format!("{:?}: {} on the {}{soup}", self.kind, self.setup.rule, self.setup.grid)
    }
}

/// Deals out scenes. The same seed, settings and screen give the same ones.
pub struct Director {
    random: Rng,
    settings: Settings,
    coming: Vec<Kind>,
    last: Option<(Kind, Theme)>,
}

impl Director {
    pub fn new(seed: u64, settings: Settings) -> Self {
        Self { random: Rng::with_seed(seed), settings, coming: Vec::new(), last: None }
    }

    pub fn next(&mut self, screen: Size) -> Scene {
        let kind = self.next_kind();
        let themes =
            THEMES.into_iter().filter(|&theme| self.last.is_none_or(|last| last.1 != theme));
        // Weather needs its glow.
        let themes: Vec<_> =
            themes.filter(|&theme| kind != Kind::Weather || theme != Theme::Age).collect();
        let theme = self.pick(&themes);
        self.last = Some((kind, theme));

        let (zooms, speed) = match kind {
            Kind::Weather => (1.0..1.4, 60.0),
            Kind::Soup | Kind::Exotic => (3.5..7.0, 24.0),
            Kind::Symmetric => (4.0..6.0, 20.0),
            Kind::Methuselahs | Kind::Guns => (6.0..9.0, 24.0),
        };
        // Cells keep their share of the screen, except on one as small as a preview.
        let scale = (f64::from(screen.width.min(screen.height)) / 1080.0).max(0.5);
        let zoom = (zooms.start + (zooms.end - zooms.start) * self.random.f64()) * scale;
        let zoom = self.settings.cell_size.unwrap_or(zoom.max(1.0));
        let cells = |side: u32, screens: f64| {
            ((f64::from(side) * screens / zoom) as u32).clamp(64, 8192).next_multiple_of(4)
        };
        let view = Size { width: cells(screen.width, 1.0), height: cells(screen.height, 1.0) };
        let wide = Size { width: cells(screen.width, 3.0), height: cells(screen.height, 3.0) };

        let (setup, lead_in) = match kind {
            Kind::Weather => {
                // Not much more than the view, so that whole clouds are in it.
                let sky =
                    Size { width: cells(screen.width, 1.3), height: cells(screen.height, 1.3) };
                (self.soup("Life", sky, Symmetry::None, true), 160)
            }
            Kind::Soup => (self.soup("Life", wide, Symmetry::None, false), 48),
            Kind::Exotic => {
                let rule = self.pick(&EXOTIC_RULES);
                (self.soup(rule, wide, Symmetry::None, false), 96)
            }
            Kind::Symmetric => {
                let rule = self.pick(&SYMMETRIC_RULES);
                let symmetry = self.pick(&[
                    Symmetry::Kaleidoscope,
                    Symmetry::Kaleidoscope,
                    Symmetry::Quad,
                    Symmetry::QuarterTurn,
                ]);
                (self.soup(rule, Size::square(view.width.max(view.height)), symmetry, false), 32)
            }
            Kind::Methuselahs => (
                Setup::new(
                    Rule::LIFE,
                    Grid::Infinite,
                    self.scatter(&["acorn", "r-pentomino", "acorn", "unbounded-growth"], view),
                ),
                96,
            ),
            Kind::Guns => (Setup::new(Rule::LIFE, Grid::Infinite, self.battery(view)), 96),
        };
        let (theme, speed) =
            (self.settings.theme.unwrap_or(theme), self.settings.speed.unwrap_or(speed));
        Scene { kind, setup, theme, zoom, speed, lead_in, seed: self.random.u64(..) }
    }

    fn next_kind(&mut self) -> Kind {
        if self.coming.is_empty() {
            self.coming = PROGRAMME.into();
            self.random.shuffle(&mut self.coming);
        }
        let different =
            self.coming.iter().position(|&kind| self.last.is_none_or(|last| last.0 != kind));
        self.coming.remove(different.unwrap_or(0))
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn soup(&mut self, rule: &str, size: Size, symmetry: Symmetry, clouds: bool) -> Setup {
        let rule: Rule = rule.parse().expect("a test deals every kind of scene");
        let density = rule.soup_density().unwrap_or(0.5);
        Setup::new(
            rule,
            Grid::Wrap(size),
            Soup {
                symmetry,
                clouds,
                ..Soup::plain(size, self.random.u64(..1_000_000_000), density)
            },
        )
    }

    /// One of these patterns, turned at random, in each of six parts of the view.
    fn scatter(&mut self, names: &[&str], view: Size) -> Pattern {
        let (width, height) = (i64::from(view.width), i64::from(view.height));
        let places = (0..6).flat_map(|part| {
            let x = (part % 3 - 1) * width / 4 + self.random.i64(-width / 14..=width / 14);
            let y = (part / 3 * 2 - 1) * height / 6 + self.random.i64(-height / 12..=height / 12);
            let (name, flips) = (self.pick(names), [self.pick(&[-1, 1]), self.pick(&[-1, 1])]);
            built_in(name).map(move |at| Point::new(x + flips[0] * at.x, y + flips[1] * at.y))
        });
        Pattern::of(places.map(|at| Cell { at, state: 1 }))
    }

    /// Guns in the corners whose streams meet, around a seed of trouble.
    fn battery(&mut self, view: Size) -> Pattern {
        let (width, height) = (i64::from(view.width), i64::from(view.height));
        let mut places: Vec<_> = built_in(self.pick(&["r-pentomino", "acorn"])).collect();
        for [across, down] in [[1, 1], [-1, 1], [1, -1], [-1, -1]] {
            for gun in 0..(width / 110).clamp(1, 3) {
                let x = -width * 2 / 5 + 44 * gun + self.random.i64(0..4);
                let y = -height * 2 / 5 + self.random.i64(0..6);
                places.extend(
                    built_in("gosper-gun")
                        .map(|at| Point::new(across * (x + at.x), down * (y + at.y))),
                );
            }
        }
        Pattern::of(places.into_iter().map(|at| Cell { at, state: 1 }))
    }
}

fn built_in(name: &str) -> impl Iterator<Item = Point> + use<> {
    let pattern = catalogue::find(name).expect("a test deals every kind of scene").pattern();
    pattern.cells().map(|cell| cell.at).collect::<Vec<_>>().into_iter()
}

/// Decides when a scene is over.
#[derive(Default)]
pub struct Curtain {
    pub age: f64,
    quiet_for: f64,
}

impl Curtain {
    /// Every scene gets this long to get going, and must be quiet this long to end.
    const GRACE: f64 = 4.0;

    /// `activity` is the share of the cells in view that change.
    pub fn advance(&mut self, seconds: f64, activity: f32) {
        // That is a pulsar and a few gliders.
        let is_quiet = activity < 0.0005;
        self.age += seconds;
        self.quiet_for =
            if is_quiet && self.age > Self::GRACE { self.quiet_for + seconds } else { 0.0 };
    }

    pub fn is_due(&self, scene_length: f64) -> bool {
        self.age >= scene_length || self.quiet_for >= Self::GRACE
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{engine::tests::size, modes::screensaver::Choices};

    fn scenes(seed: u64, screen: Size) -> Vec<Scene> {
        let mut director = Director::new(seed, Choices::default().over(Choices::default()));
        (0..200).map(|_| director.next(screen)).collect()
    }

    #[test]
    fn a_seed_replays_a_show() {
        let captions =
            |seed| scenes(seed, size(1920, 1080)).iter().map(Scene::caption).collect::<Vec<_>>();
        assert_eq!(captions(1), captions(1));
        assert_ne!(captions(1), captions(2));
    }

    #[test]
    fn scenes_vary_and_are_sound_on_any_screen() {
        for screen in [size(1, 1), size(200, 150), size(1080, 1920), size(7680, 4320)] {
            let scenes = scenes(3, screen);
            assert!(PROGRAMME.iter().all(|&kind| scenes.iter().any(|scene| scene.kind == kind)));
            assert!(scenes.windows(2).all(|pair| pair[0].theme != pair[1].theme));
            assert!(
                scenes
                    .iter()
                    .all(|scene| scene.setup.check().is_ok() && !scene.setup.rule.strobes())
            );
        }
    }

    #[test]
    fn a_scene_ends_when_it_is_quiet_or_its_time_is_up() {
        let length = |changed: fn(f64) -> f32| {
            let mut curtain = Curtain::default();
            while !curtain.is_due(60.0) {
                curtain.advance(0.5, changed(curtain.age));
            }
            curtain.age
        };
        assert_eq!(length(|_| 0.05), 60.0);
        assert_eq!(
            length(|age| if age < 20.0 { 0.05 } else { 0.0001 }),
            24.0,
            "ash and a stray glider"
        );
        assert_eq!(length(|age| if age % 3.0 < 2.0 { 0.0 } else { 0.05 }), 60.0, "lulls");
    }
}
