//! Deals out scenes, so that no two neighbours are alike.

use std::collections::HashMap;

use fastrand::Rng;
use lifesoup_life::{Grid, Rule, Setup, Size, Soup, Symmetry};
use lifesoup_render::Theme;

use crate::{
    patterns::{Order, screen_shaped},
    playlist::{Entry, PLAYLIST, Turn, World},
    scene::Scene,
};

/// One scene in this many is a vast one.
pub const VAST_EVERY: usize = 4;

/// A world that is measured in screens has at least so many rows.
const LEAST_ROWS: u32 = 720;

/// Gives the cards of a list in a new order each round, but never one that it has just given.
#[derive(Default)]
struct Deck {
    left: Vec<usize>,
    recent: Vec<usize>,
}

impl Deck {
    fn draw<T: Copy>(&mut self, cards: &[T], random: &mut Rng) -> Option<T> {
        self.draw_if(cards, random, |_| true)
    }

    /// More than half of the cards must be `allowed`.
    fn draw_if<T: Copy>(
        &mut self,
        cards: &[T],
        random: &mut Rng,
        allowed: impl Fn(T) -> bool,
    ) -> Option<T> {
        while !cards.is_empty() {
            let is_fresh = |card: &usize| !self.recent.contains(card) && allowed(cards[*card]);
            if let Some(index) = self.left.iter().position(is_fresh) {
                let card = self.left.remove(index);
                self.recent.insert(0, card);
                self.recent.truncate((cards.len() - 1) / 2);
                return Some(cards[card]);
            }
            self.left = (0..cards.len()).collect();
            random.shuffle(&mut self.left);
        }
        None
    }
}

/// The same seed and screen give the same scenes.
pub struct Director {
    random: Rng,
    /// If so, soups have a quarter of their cells.
    pub saves_power: bool,
    /// The name of the next one, out of turn.
    pub wanted: Option<&'static str>,
    dealt: usize,
    vast: Deck,
    small: Deck,
    themes: Deck,
    shown: HashMap<&'static str, Appearances>,
}

/// What keeps an entry from looking as it did before.
#[derive(Default)]
struct Appearances {
    /// The last few, the latest first.
    last_themes: Vec<Theme>,
    was_flat: Option<bool>,
    own_themes: Deck,
    rules: Deck,
    patterns: Deck,
    counts: Deck,
}

impl Director {
    pub fn new(seed: u64) -> Self {
        // The first round of vast scenes is in the playlist's order.
        let left = (0..PLAYLIST.in_turn(Turn::Vast).count()).collect();
        Self {
            random: Rng::with_seed(seed),
            saves_power: false,
            wanted: None,
            dealt: 0,
            vast: Deck { left, ..Deck::default() },
            small: Deck::default(),
            themes: Deck::default(),
            shown: HashMap::new(),
        }
    }

    pub fn next(&mut self, screen: Size) -> Scene {
        let (deck, turn) = match self.dealt % VAST_EVERY {
            0 => (&mut self.vast, Turn::Vast),
            _ => (&mut self.small, Turn::Small),
        };
        let wanted =
            self.wanted.take().and_then(|name| PLAYLIST.entries.iter().find(|it| it.name == name));
        let entry =
            wanted.or_else(|| deck.draw(&Vec::from_iter(PLAYLIST.in_turn(turn)), &mut self.random));
        let entry = entry.expect("a test plays every turn");
        let setup = self.setup(entry, screen);
        self.scene(entry, setup)
    }

    pub fn scene_of(&mut self, file: Setup) -> Scene {
        self.scene(PLAYLIST.first_in(Turn::File), file)
    }

    /// Every second soup has a symmetry, as that is where most rare things are.
    pub fn hunt(&mut self, soup: Size) -> Scene {
        use Symmetry::*;
        let symmetries = [Mirror, Quad, HalfTurn, QuarterTurn, Kaleidoscope];
        let symmetry =
            self.random.choice(symmetries).filter(|_| self.dealt % 2 == 1).unwrap_or(None);
        let soup = Soup { symmetry, ..Soup::plain(soup, self.random.u64(..1 << 50), 0.5) };
        self.scene(
            PLAYLIST.first_in(Turn::Hunt),
            Setup::new(Rule::LIFE, Grid::Wrap(soup.size), soup),
        )
    }

    /// How many scenes it has made.
    pub fn dealt(&self) -> usize {
        self.dealt
    }

    fn scene(&mut self, entry: &'static Entry, setup: Setup) -> Scene {
        let (random, shown) = (&mut self.random, self.shown.entry(&entry.name).or_default());
        let theme = shown.own_themes.draw(&entry.themes, random).or_else(|| {
            self.themes.draw_if(&PLAYLIST.themes, random, |it| !shown.last_themes.contains(&it))
        });
        let theme = theme.unwrap_or_default();
        shown.last_themes.insert(0, theme);
        shown.last_themes.truncate(PLAYLIST.themes.len() / 2);
        let stays_flat = *shown.was_flat.insert(!shown.was_flat.unwrap_or_else(|| random.bool()));
        self.dealt += 1;
        Scene {
            entry,
            setup,
            theme,
            lead_in: entry.world.lead_in,
            stays_flat,
            seed: random.u64(..),
        }
    }

    fn setup(&mut self, entry: &'static Entry, screen: Size) -> Setup {
        let (random, shown) = (&mut self.random, self.shown.entry(&entry.name).or_default());
        let World { rules, patterns, counts, rows, screens, square, density, weather, .. } =
            &entry.world;
        let (rule, seed) =
            (shown.rules.draw(rules, random).unwrap_or(Rule::LIFE), random.u64(..1_000_000_000));
        let size = rows.map(|rows| {
            let most =
                screens.map_or(rows, |it| (it * screen.width.min(screen.height)).max(LEAST_ROWS));
            let rows = rows.min(most) / if self.saves_power && patterns.is_empty() { 2 } else { 1 };
            if *square { Size::square(rows) } else { screen_shaped(screen, rows) }
        });
        let grid = size.map_or(Grid::Infinite, Grid::Wrap);
        if let Some(build) = shown.patterns.draw(patterns, random) {
            let count = shown.counts.draw(counts, random).unwrap_or(1);
            return Setup::new(rule, grid, build(Order { random, rule, screen, count }));
        }
        let density = density.or(rule.soup_density()).unwrap_or(0.5);
        let soup = Soup::plain(size.unwrap_or(Soup::DEFAULT_SIZE), seed, density);
        if *weather { Setup::with_weather(rule, grid, soup) } else { Setup::new(rule, grid, soup) }
    }
}

#[cfg(test)]
mod tests {
    use lifesoup_life::testing::size;
    use lifesoup_player::camera::Sight;

    use super::*;

    /// The rows in view at the start of a scene, and at the end of each shot that ends within it.
    fn rows_of(scene: &Scene, screen: Size, seconds: f64) -> Vec<f64> {
        let mut animator = scene.animator(screen, seconds, None);
        let mut zooms = vec![animator.camera().zoom];
        for _ in 0..=1000 {
            let camera = animator.advance(seconds / 1000.0, screen, Sight::of(scene.setup.grid, 0));
            zooms.extend(animator.is_between_shots().then_some(camera.zoom));
        }
        zooms.into_iter().map(|zoom| (f64::from(screen.height) / zoom).round()).collect()
    }

    fn scenes(seed: u64, screen: Size) -> Vec<Scene> {
        let mut director = Director::new(seed);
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
                assert!(one.theme != two.theme && one.entry.name != three.entry.name);
                assert!(one.entry.name != two.entry.name && one.theme != three.theme);
                assert!(one.setup.check().is_ok() && !one.setup.rule.strobes());
                assert!(
                    one.setup.cells() < 45_000_000
                        && one.animator(screen, 60.0, None).camera().zoom.is_normal()
                );
            }
        }
    }

    #[test]
    fn on_battery_the_vast_worlds_are_smaller() {
        let (screen, mut director) =
            (size(1920, 1080), Director { saves_power: true, ..Director::new(3) });
        assert!(3 * director.next(screen).setup.cells() < scenes(3, screen)[0].setup.cells());
    }

    #[test]
    fn a_hunt_always_fills_the_screen() {
        for screen in [size(3440, 1440), size(1080, 1920)] {
            let most = rows_of(&Director::new(3).hunt(Size::square(1024)), screen, 60.0)
                .into_iter()
                .fold(0.0, f64::max);
            assert_eq!(
                most,
                (1024.0 * f64::from(screen.height) / f64::from(screen.width.max(screen.height)))
                    .round()
            );
        }
    }

    #[test]
    fn no_kind_comes_twice_in_one_theme_in_an_hour() {
        for seed in 0..10 {
            for hour in scenes(seed, size(1920, 1080)).windows(70) {
                assert!(
                    !hour[0].entry.themes.is_empty()
                        || hour[1..]
                            .iter()
                            .all(|it| (&it.entry.name, it.theme)
                                != (&hour[0].entry.name, hour[0].theme))
                );
            }
        }
    }

    #[test]
    fn every_scene_has_a_name_and_a_start_and_plays_all_its_shots_however_short_it_is() {
        let (screen, mut director, mut names) =
            (size(1920, 1080), Director::new(5), std::collections::HashSet::new());
        for entry in &PLAYLIST.entries {
            assert!(names.insert(&entry.name) && !entry.name.is_empty(), "name {}", entry.name);
            assert!(
                entry.start.rows(0.0, 1.0, &mut Rng::new()) > 0.0,
                "{} has no start",
                entry.name
            );
            director.wanted = Some(&entry.name);
            let scene = director.next(screen);
            // A hunt and a visit take as long as they take.
            if entry.turn != Turn::Hunt
                && !scene.animator(screen, 60.0, None).has_a_visit()
                && entry.turn != Turn::Tour
            {
                assert!(rows_of(&scene, screen, 5.0).len() > entry.shots.len(), "{}", entry.name);
            }
        }
    }

    #[test]
    fn a_dive_goes_from_the_whole_world_to_a_few_cells_and_back_and_captions_have_names() {
        let (screen, scenes) = (size(1920, 1080), scenes(5, size(1920, 1080)));
        let dive = scenes.iter().find(|scene| scene.entry.name == "dive").unwrap();
        assert_eq!(rows_of(dive, screen, 60.0), [3240.0, 3240.0, 60.0, 70.0, 3240.0]);
        assert!(scenes.iter().any(|scene| scene.caption().starts_with("Brian's Brain: ")));
        assert!(scenes.iter().all(|scene| !scene.caption().contains('/')));
    }
}
