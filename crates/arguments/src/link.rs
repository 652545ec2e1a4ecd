//! What follows the `#` in the page's address: the window's flags without their dashes, joined by `&`.

use clap::{Parser, ValueEnum, error::ErrorKind};
use lifesoup_base::{Error, Result, printable, suggestion};
use lifesoup_engine::MAX_GENERATION;
use lifesoup_formats::{self as formats, Contents, Document, Format};
use lifesoup_life::{FirstCells, Grid, Notes, Point, Rule, Setup, Symmetry, Weather, catalogue};
use lifesoup_render::Theme;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::{universe, view};

/// In characters. Chat programs and mail cut a longer link.
const LONGEST_MADE: usize = 8000;
const LONGEST_READ: usize = 100_000;

/// All but what RLE and rules are written in. A `!` is escaped, as it would not be taken for a part
/// of a link at the end of a line.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'$').remove(b'/').remove(b'-').remove(b'.').remove(b',');

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true, args_override_self = true)]
pub struct Link {
    #[command(flatten)]
    pub universe: universe::Args,
    #[command(flatten)]
    pub view: view::Args,
    #[arg(long)]
    pub paused: bool,
    /// The generation to go to first.
    #[arg(long, value_parser = clap::value_parser!(u64).range(..=MAX_GENERATION))]
    pub generation: Option<u64>,
    /// The top-left cell of a pattern that is spelled out.
    #[arg(long, value_parser = formats::point)]
    at: Option<Point>,
    #[arg(long, group = "mode")]
    pub sandbox: bool,
    #[arg(long, group = "mode")]
    pub duel: bool,
    #[arg(long, group = "mode")]
    pub demo: bool,
    #[arg(long, default_value = "60", value_parser = view::seconds)]
    pub seconds: f64,
}

impl Link {
    pub fn read(fragment: &str) -> Result<Self> {
        if fragment.len() > LONGEST_READ {
            return Err(Error::TooLarge(format!("it is longer than {LONGEST_READ} characters")));
        }
        let settings = fragment.trim_start_matches('#').split('&').filter(|it| !it.is_empty());
        let (mut flags, mut patterns) = (Vec::new(), vec!["--".to_owned()]);
        for setting in settings.map(|setting| percent_decode_str(setting).decode_utf8_lossy()) {
            match setting.strip_prefix("pattern=") {
                Some(pattern) => patterns.push(pattern.into()),
                None => flags.push(format!("--{setting}")),
            }
        }
        Self::try_parse_from(flags.into_iter().chain(patterns)).map_err(|error| {
            let text = error.to_string().replace("--", "");
            let cause =
                text.trim_start_matches("error: ").split("\n\nUsage").next().unwrap_or_default();
            let lines = cause
                .lines()
                .map(str::trim)
                .filter(|line| !line.is_empty() && !line.starts_with("For more"));
            let cause = lines.take(if error.kind() == ErrorKind::UnknownArgument { 1 } else { 4 });
            Error::Invalid(Vec::from_iter(cause.map(printable)).join(" "))
        })
    }

    /// None if it says nothing of the universe.
    pub fn setup(&self, warn: &mut dyn FnMut(&str)) -> anyhow::Result<Option<Setup>> {
        let find = |text: &std::path::Path, rule| {
            let mut document = pattern_in(&text.to_string_lossy(), rule)?;
            if let Some(Point { x, y }) = self.at {
                (document.cells, document.placed) = (document.cells.moved(x, y), true);
            }
            Ok(document)
        };
        (!self.universe.is_unspoken()).then(|| self.universe.setup_with(find, warn)).transpose()
    }
}

/// A built-in pattern, or the text of one. It is never a file.
fn pattern_in(text: &str, rule: Option<Rule>) -> Result<Document> {
    match catalogue::find(text) {
        Some(entry) => Ok(Document { cells: entry.pattern(), ..Default::default() }),
        None if text.contains(['!', '$', '_', '\n']) => {
            formats::read(text.as_bytes(), "its pattern", rule)
        }
        None => Err(Error::Invalid(format!(
            "'{}' is no built-in pattern{}, apgcode or RLE",
            printable(text),
            suggestion(text, catalogue::ENTRIES.iter().flat_map(catalogue::Entry::names))
        ))),
    }
}

fn name_of(value: impl ValueEnum) -> String {
    value.to_possible_value().map_or_else(String::new, |value| value.get_name().into())
}

/// The fragment that gives this world, paused at a generation if there is one.
pub fn write(setup: &Setup, theme: Theme, paused_at: Option<u64>) -> Result<String> {
    let Setup { rule, grid, weather, .. } = *setup;
    let mut settings: Vec<(&str, String)> = Vec::new();
    let mut add =
        |is_needed: bool, key, value: String| settings.extend(is_needed.then_some((key, value)));
    match &setup.start {
        FirstCells::Soup(soup) => {
            add(true, "size", soup.size.to_string());
            add(true, "seed", soup.seed.to_string());
            // A rule's name would bring a density of its own.
            add(soup.density != 0.5 || rule != Rule::LIFE, "density", soup.density.to_string());
            add(soup.symmetry != Symmetry::None, "symmetry", name_of(soup.symmetry));
            add(soup.clouds, "clouds", String::new());
        }
        FirstCells::Pattern(cells) => {
            let (bounds, mut rle) = (cells.bounds(), Vec::new());
            let (notes, read) = (&Notes::default(), &mut |band| Ok(cells.within(band)));
            Format::Rle.write(
                &mut Contents { rule, grid, generation: 0, notes, bounds, read },
                &mut rle,
            )?;
            let corner = bounds.map(|bounds| bounds.first()).unwrap_or_default();
            // A '!' alone would be a comment.
            let runs = String::from_utf8_lossy(&rle).lines().skip(2).collect();
            add(true, "pattern", if bounds.is_some() { runs } else { "b!".into() });
            add(true, "at", format!("{},{}", corner.x, corner.y));
            grid.size().into_iter().for_each(|size| add(true, "size", size.to_string()));
            if let Some(Weather { seed, density }) = weather {
                add(true, "seed", seed.to_string());
                add(true, "density", density.to_string());
            }
        }
    }
    let is_usual = matches!(
        (grid, &setup.start),
        (Grid::Wrap(_), _) | (Grid::Infinite, FirstCells::Pattern(_))
    );
    add(!is_usual, "edges", name_of(grid.edges()));
    add(weather.is_some(), "weather", String::new());
    add(rule != Rule::LIFE, "rule", rule.to_string());
    add(theme != Theme::default(), "theme", name_of(theme));
    add(paused_at > Some(0), "generation", paused_at.unwrap_or(0).to_string());
    add(paused_at.is_some(), "paused", String::new());
    let spelled = settings.iter().map(|(key, value)| match value.as_str() {
        "" => key.to_string(),
        value => format!("{key}={}", utf8_percent_encode(value, ESCAPED)),
    });
    let fragment = Vec::from_iter(spelled).join("&");
    if fragment.len() > LONGEST_MADE {
        return Err(Error::TooLarge(
            "These cells are too many for a link: save them instead.".into(),
        ));
    }
    Ok(fragment)
}

#[cfg(test)]
mod tests {
    use lifesoup_engine::{Engine, ReferenceEngine};
    use lifesoup_life::{
        Cell, Pattern, Soup,
        testing::{named, size},
    };

    use super::*;

    fn setup_of(fragment: &str) -> anyhow::Result<Option<Setup>> {
        Link::read(fragment)?.setup(&mut |warning| panic!("{warning}"))
    }

    #[test]
    fn a_link_gives_the_world_that_it_was_made_of() {
        let (world, rule) = (size(90, 70), |text: &str| text.parse::<Rule>().unwrap());
        let (soup, torus) = (Soup::plain(world, 7, 0.5), Grid::Wrap(world));
        let fading = Pattern::of(
            named("acorn")
                .moved(-40, 9)
                .cells()
                .map(|cell| Cell { state: 1 + cell.at.y as u8 % 3, ..cell }),
        );
        for setup in [
            Setup::new(Rule::LIFE, torus, soup),
            Setup::with_weather(Rule::LIFE, Grid::Dead(world), soup),
            Setup::new(
                rule("B2-a/S12"),
                Grid::Infinite,
                Soup { symmetry: Symmetry::Quad, clouds: true, density: 0.21, ..soup },
            ),
            Setup::new(Rule::IMMIGRATION, torus, soup),
            Setup::new(Rule::LIFE, Grid::Infinite, named("gosper-gun").moved(-5, 1 << 40)),
            Setup::new(Rule::LIFE, torus, Pattern::default()),
            Setup::new(rule("345/2/4"), Grid::Dead(world), fading),
        ] {
            let fragment = write(&setup, Theme::Ember, Some(5)).unwrap();
            let (link, copy) =
                (Link::read(&fragment).unwrap(), setup_of(&fragment).unwrap().unwrap());
            assert_eq!(
                (link.view.theme, link.generation, link.paused),
                (Theme::Ember, Some(5), true)
            );
            let [after, expected] = [&copy, &setup].map(|setup| {
                let mut engine = ReferenceEngine::new(setup).unwrap();
                (
                    setup.rule,
                    setup.grid,
                    setup.weather,
                    engine.step(20).and_then(|()| engine.census()).unwrap(),
                )
            });
            assert_eq!(after, expected, "{fragment}");
        }
    }

    #[test]
    fn a_bad_link_is_told_what_is_wrong_with_it_in_one_line() {
        for (fragment, cause) in [
            ("#size=big", "'big' is no size"),
            ("#sise=9", "'sise'"),
            ("#theme=%1b[2J%0a", "invalid value"),
            ("#demo&duel", "cannot be used with"),
            ("#pattern=glidr", "did you mean glider"),
            ("#pattern=Cargo.toml", "no built-in pattern"),
            ("#pattern=3o!&at=1", "two whole numbers"),
            ("#help", "'help'"),
        ] {
            let message = setup_of(fragment).unwrap_err().to_string();
            assert!(message.contains(cause) && !message.contains(char::is_control), "{message}");
        }
        assert!(setup_of("#").unwrap().is_none());
    }
}
