//! Deals out scenes, so that no two neighbours are alike.

use std::collections::HashMap;

use fastrand::Rng;
use lifesoup_life::{Grid, Pattern, Rule, Setup, Size, Soup, Symmetry};
use lifesoup_render::{Camera, Position, Theme};

use super::{
    Settings, Supply, machine,
    routes::{Move, Route},
    scene::{Kind, Scene},
    seeds::{
        Battery, {self},
    },
};
use crate::tour::{
    Leg, {self},
};

#[rustfmt::skip]
const THEMES: [Theme; 13] = {
    use Theme::*;
    [Trails, Aurora, Ember, Ruby, Reef, Neon, Orchid, Glacier, Abyss, Firefly, Gold, Nebula, Quicksilver]
};

/// One scene in this many is a vast one.
pub const VAST_EVERY: usize = 4;

/// Rules under which soup cools down again, as weather needs.
const COOLING_RULES: [&str; 4] = ["Immigration", "HighLife", "2x2", "tlife"];

/// Rules under which it sets, or boils for ever.
const STORMY_RULES: [&str; 4] = ["Maze", "Life without Death", "Star Wars", "Brian's Brain"];

/// Rules under which a spark spreads. Those in which every cell flashes are left out.
const SPREADING_RULES: [&str; 3] = ["Brian's Brain", "Star Wars", "Fireworks"];
const SYMMETRIC_RULES: [&str; 4] = ["Life", "Star Wars", "HighLife", "Brian's Brain"];

/// Rules of long range.
const CREATURE_RULES: [&str; 6] = ["Bosco", "Mitosis", "Protists", "Globe", "Foam", "Bugsmovie"];
const WAVE_RULES: [&str; 5] = ["Fiddleheads", "Glowworms", "Whirlpools", "Tides", "Fingerprints"];
const ROWS_OF_TISSUE: u32 = 1080;

/// The most rows of a world with weather: 19 million cells on a wide screen, in 5 MB.
const MOST_ROWS: u32 = 3240;

/// By this generation the first soup has cooled, and the fronts stand out.
const FRONTS_FORMED: u64 = 1600;

/// A world of ash has this many rows, and by this generation hardly anything burns in it.
const ROWS_OF_ASH: u32 = 1440;
const BURNT_OUT: u64 = 15_000;

/// Gives its cards in a new order each round, but never one that it has just given.
struct Deck<T> {
    all: Vec<T>,
    left: Vec<T>,
    recent: Vec<T>,
}

impl<T: Copy + PartialEq> Deck<T> {
    fn of(cards: &[T]) -> Self {
        Self { all: cards.into(), left: Vec::new(), recent: Vec::new() }
    }

    fn draw(&mut self, random: &mut Rng) -> T {
        self.draw_avoiding(random, &[])
    }

    /// There must be a card that is neither recent nor to be avoided.
    fn draw_avoiding(&mut self, random: &mut Rng, avoided: &[T]) -> T {
        loop {
            let is_fresh = |card| !self.recent.contains(card) && !avoided.contains(card);
            if let Some(index) = self.left.iter().position(is_fresh) {
                self.recent.insert(0, self.left.remove(index));
                self.recent.truncate((self.all.len() - 1) / 2);
                return self.recent[0];
            }
            self.left = self.all.clone();
            random.shuffle(&mut self.left);
        }
    }
}

/// The same seed, settings and screen give the same scenes.
pub struct Director {
    random: Rng,
    pub settings: Settings,
    /// On battery, the large worlds have a quarter of their cells.
    pub supply: Supply,
    /// The next one, out of turn.
    pub wanted: Option<Kind>,
    dealt: usize,
    /// The vast ones, and the small ones.
    kinds: [Deck<Kind>; 2],
    themes: Deck<Theme>,
    /// How each kind has looked.
    shown: HashMap<Kind, Appearances>,
    stormy: Deck<&'static str>,
    batteries: Deck<Battery>,
    /// How many there are in a scene.
    breeders: Deck<i64>,
    spacefillers: Deck<i64>,
    cooling: Deck<&'static str>,
    spreading: Deck<&'static str>,
    symmetric: Deck<&'static str>,
    creatures: Deck<&'static str>,
    waves: Deck<&'static str>,
}

/// What keeps a kind of scene from looking as it did before.
#[derive(Default)]
struct Appearances {
    /// The last few, the latest first.
    themes: Vec<Theme>,
    was_tilted: bool,
}

impl Director {
    pub fn new(seed: u64, settings: Settings) -> Self {
        // The show opens with the scene that needs no lead-in.
        let vast = Deck { left: Kind::VAST.into(), ..Deck::of(&Kind::VAST) };
        Self {
            random: Rng::with_seed(seed),
            settings,
            supply: Supply::Mains,
            wanted: None,
            dealt: 0,
            kinds: [vast, Deck::of(&Kind::SMALL)],
            themes: Deck::of(&THEMES),
            shown: HashMap::new(),
            stormy: Deck::of(&STORMY_RULES),
            batteries: Deck::of(&Battery::ALL),
            breeders: Deck::of(&[1, 2, 3, 4, 5]),
            spacefillers: Deck::of(&[2, 3, 4, 5, 7]),
            cooling: Deck::of(&COOLING_RULES),
            spreading: Deck::of(&SPREADING_RULES),
            symmetric: Deck::of(&SYMMETRIC_RULES),
            creatures: Deck::of(&CREATURE_RULES),
            waves: Deck::of(&WAVE_RULES),
        }
    }

    pub fn next(&mut self, screen: Size) -> Scene {
        let deck = &mut self.kinds[usize::from(!self.dealt.is_multiple_of(VAST_EVERY))];
        let kind = self.wanted.take().unwrap_or_else(|| deck.draw(&mut self.random));
        let setup = self.setup(kind, screen);
        self.scene(kind, setup, screen)
    }

    pub fn scene_of(&mut self, file: Setup, screen: Size) -> Scene {
        self.scene(Kind::File, file, screen)
    }

    /// Every second soup has a symmetry, as that is where most rare things are.
    pub fn hunt(&mut self, soup: Size, screen: Size) -> Scene {
        use Symmetry::*;
        let symmetries = [Mirror, Quad, HalfTurn, QuarterTurn, Kaleidoscope];
        let symmetry =
            self.random.choice(symmetries).filter(|_| self.dealt % 2 == 1).unwrap_or(None);
        let soup = Soup { symmetry, ..Soup::plain(soup, self.random.u64(..1 << 50), 0.5) };
        self.scene(Kind::Hunt, Setup::new(Rule::LIFE, Grid::Wrap(soup.size), soup), screen)
    }

    /// How many scenes it has made.
    pub fn dealt(&self) -> usize {
        self.dealt
    }

    fn scene(&mut self, kind: Kind, setup: Setup, screen: Size) -> Scene {
        let random = &mut self.random;
        let shown = self
            .shown
            .entry(kind)
            .or_insert_with(|| Appearances { was_tilted: random.bool(), ..Default::default() });
        let theme = self.themes.draw_avoiding(random, &shown.themes);
        shown.themes.insert(0, theme);
        shown.themes.truncate(THEMES.len() / 2);
        shown.was_tilted = !shown.was_tilted;
        let tilts = shown.was_tilted;
        self.dealt += 1;
        let bounds = setup.bounds().filter(|_| kind == Kind::File);
        let whole = match (kind, setup.grid) {
            // Its soup is square, and would stand between black bars.
            (Kind::Hunt, Grid::Wrap(size)) => tour::filling_zoom(size, screen),
            _ => tour::whole(Camera::new(screen, &setup.rule), setup.grid, bounds).zoom,
        };
        let Route { first_rows, moves, close_move, pace } =
            Route::of(kind, &setup, f64::from(screen.height) / whole);

        // Cells keep their share of the screen, except on one as small as a preview.
        let zoom_for = |rows: f64| {
            let zoom = tour::zoom_for(rows, screen);
            let floor = match kind {
                Kind::Ascent | Kind::Dive | Kind::Front | Kind::Storm | Kind::Hunt => whole,
                _ if kind.must_be_seen_whole() => 0.0,
                _ => 0.7,
            };
            self.settings.cell_size.unwrap_or(zoom.max(floor))
        };
        let seconds = self.settings.scene_length.clamp(30.0, 90.0);
        let leg =
            |Move(rows, share, aim)| Leg { zoom: zoom_for(rows), seconds: share * seconds, aim };
        Scene {
            kind,
            theme,
            lead_in: match kind {
                Kind::Dive | Kind::Front => FRONTS_FORMED,
                Kind::Storm => 500,
                Kind::Finds => BURNT_OUT,
                Kind::Creatures => 12,
                Kind::Waves => 60,
                _ => 0,
            },
            centre: tour::first_glider(&setup)
                .or(bounds.map(Position::middle_of))
                .unwrap_or_default(),
            zoom: zoom_for(first_rows),
            route: moves.into_iter().map(leg).collect(),
            tilted_leg: close_move.filter(|_| tilts),
            pace,
            seed: self.random.u64(..),
            setup,
        }
    }

    fn setup(&mut self, kind: Kind, screen: Size) -> Setup {
        let random = &mut self.random;
        let named =
            |name: &str| -> Rule { name.parse().expect("a test deals every kind of scene") };
        let on_the_plane = |cells: Pattern| Setup::new(Rule::LIFE, Grid::Infinite, cells);
        let seed = random.u64(..1_000_000_000);
        let large_world = |rows: u32| {
            world_for(screen, if self.supply == Supply::Battery { rows / 2 } else { rows })
        };
        match kind {
            Kind::Ascent | Kind::Dive | Kind::Front | Kind::Storm => {
                let rule = named(match kind {
                    Kind::Front => self.cooling.draw(random),
                    Kind::Storm => self.stormy.draw(random),
                    _ => "Life",
                });
                let size = large_world((3 * screen.width.min(screen.height)).clamp(720, MOST_ROWS));
                Setup::with_weather(rule, Grid::Wrap(size), Soup::plain(size, seed, 0.5))
            }
            Kind::Finds => {
                let size = large_world(ROWS_OF_ASH);
                Setup::new(Rule::LIFE, Grid::Wrap(size), Soup::plain(size, seed, 0.5))
            }
            Kind::Bloom => {
                let (rule, count) = (named(self.spreading.draw(random)), random.usize(5..10));
                let cells = seeds::sparks(random, count, 36, 0.3);
                Setup::new(rule, Grid::Wrap(world_for(screen, 1400)), cells)
            }
            Kind::Kaleidoscope => {
                let rule = named(self.symmetric.draw(random));
                // Life hardly spreads, so it starts large.
                let size = Size::square(if rule.states() > 2 { 90 } else { 520 });
                let symmetry =
                    if random.u8(..3) > 0 { Symmetry::Kaleidoscope } else { Symmetry::QuarterTurn };
                Setup::new(
                    rule,
                    Grid::Wrap(Size::square(2048)),
                    Soup { symmetry, ..Soup::plain(size, seed, 0.36) },
                )
            }
            Kind::Creatures | Kind::Waves => {
                let deck = if kind == Kind::Waves { &mut self.waves } else { &mut self.creatures };
                let (rule, size) = (named(deck.draw(random)), large_world(ROWS_OF_TISSUE));
                Setup::new(
                    rule,
                    Grid::Wrap(size),
                    Soup::plain(size, seed, rule.soup_density().unwrap_or(0.5)),
                )
            }
            Kind::File | Kind::Hunt => unreachable!("no deck has it"),
            Kind::Rakes => on_the_plane(seeds::rakes(random)),
            Kind::Breeder => {
                let count = self.breeders.draw(random);
                on_the_plane(seeds::breeders(random, count))
            }
            Kind::Spacefiller => {
                let count = self.spacefillers.draw(random);
                on_the_plane(seeds::spacefillers(random, count))
            }
            Kind::Regatta => on_the_plane(seeds::regatta(random, 400)),
            Kind::Fleets => on_the_plane(seeds::fleets(random)),
            Kind::Memory => {
                let Size { width, height } = world_for(screen, 600);
                on_the_plane(machine::memory(random, [width, height].map(i64::from)))
            }
            Kind::Methuselahs => on_the_plane(seeds::methuselahs(random)),
            Kind::Guns => on_the_plane(self.batteries.draw(random).pattern(random)),
        }
    }
}

/// A world in the shape of the screen, with `shorter` cells along its shorter side.
fn world_for(screen: Size, shorter: u32) -> Size {
    let scale = f64::from(shorter) / f64::from(screen.width.min(screen.height));
    let [width, height] = [screen.width, screen.height]
        .map(|side| ((f64::from(side) * scale) as u32).min(4 * shorter).next_multiple_of(8));
    Size { width, height }
}

#[cfg(test)]
mod tests {
    use lifesoup_life::testing::size;

    use super::*;
    use crate::screensaver::Choices;

    fn scenes(seed: u64, screen: Size) -> Vec<Scene> {
        let mut director = Director::new(seed, Choices::default().over(Choices::default()));
        (0..200).map(|_| director.next(screen)).collect()
    }

    #[test]
    fn a_seed_replays_a_show() {
        let show = |seed| {
            Vec::from_iter(scenes(seed, size(1920, 1080)).iter().map(|s| (s.caption(), s.seed)))
        };
        assert_eq!(show(1), show(1));
        assert_ne!(show(1), show(2));
    }

    #[test]
    fn no_two_neighbours_are_alike_and_all_are_sound_on_any_screen() {
        for screen in
            [size(1, 1), size(200, 150), size(1080, 1920), size(7680, 4320), size(9000, 9)]
        {
            let scenes = scenes(3, screen);
            for [one, two, three] in scenes.array_windows() {
                assert!(one.theme != two.theme && one.kind != three.kind);
                assert!(one.kind != two.kind && one.theme != three.theme);
                assert!(one.setup.check().is_ok() && !one.setup.rule.strobes());
                assert!(one.setup.cells() < 45_000_000 && one.zoom.is_normal());
            }
        }
    }

    #[test]
    fn on_battery_the_vast_worlds_are_smaller() {
        let (screen, settings) = (size(1920, 1080), Choices::default().over(Choices::default()));
        let mut director = Director { supply: Supply::Battery, ..Director::new(3, settings) };
        assert!(3 * director.next(screen).setup.cells() < scenes(3, screen)[0].setup.cells());
    }

    #[test]
    fn a_hunt_always_fills_the_screen() {
        let mut director = Director::new(3, Choices::default().over(Choices::default()));
        for screen in [size(3440, 1440), size(1080, 1920)] {
            let scene = director.hunt(Size::square(1024), screen);
            let least = scene.route.iter().map(|leg| leg.zoom).fold(scene.zoom, f64::min);
            assert!((least * 1024.0).round() >= f64::from(screen.width.max(screen.height)));
        }
    }

    #[test]
    fn no_kind_comes_twice_in_one_theme_in_an_hour() {
        for seed in 0..10 {
            for hour in scenes(seed, size(1920, 1080)).windows(70) {
                assert!(
                    hour[1..].iter().all(|it| (it.kind, it.theme) != (hour[0].kind, hour[0].theme))
                );
            }
        }
    }

    #[test]
    fn a_dive_goes_from_the_whole_world_to_a_few_cells_and_back_and_captions_have_names() {
        let (screen, scenes) = (size(1920, 1080), scenes(5, size(1920, 1080)));
        let dive = scenes.iter().find(|scene| scene.kind == Kind::Dive).unwrap();
        let rows = dive.route.iter().map(|leg| (f64::from(screen.height) / leg.zoom).round());
        assert_eq!(Vec::from_iter(rows), [3240.0, 60.0, 70.0, 3240.0]);
        assert!(scenes.iter().any(|scene| scene.caption().starts_with("Brian's Brain: ")));
        assert!(scenes.iter().all(|scene| !scene.caption().contains('/')));
    }
}
