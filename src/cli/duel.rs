//! `lifesoup duel`: Life for two.

use std::{io::Write, path::PathBuf};

use lifesoup_base::printable;
use lifesoup_editor::duel::{self, Duel, Game, Scoring};
use lifesoup_engine::{EngineKind, Universe, settle::MAX_WATCHED};
use lifesoup_life::{
    Edges, Pattern, Rule, Setup, Size,
    duel::{Ending, Player, Referee, Verdict, line_up},
};
use lifesoup_shell as shell;

use super::{
    Outcome, pattern::find_pattern, tell, universe::AdapterArg, view, window, wrong_usage,
};

/// For two patterns.
const ARENA: Size = Size { width: 96, height: 48 };
const MAX_ARENA_SIDE: u32 = 4096;

#[derive(clap::Args)]
#[group(skip)]
#[command(
    mut_arg("tour", |flag| flag.hide(true)),
    mut_arg("speed", |speed| speed.help("Generations a second, or max [default: slow enough to follow]")),
)]
pub struct Args {
    /// Two patterns to pit against each other; the second is mirrored [default: set up by hand]
    #[arg(value_name = "PATTERN", num_args = 2)]
    patterns: Vec<PathBuf>,
    /// The arena's size [default: 40x24 by hand; for patterns 96x48, or larger if they need it]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// What lies beyond the arena
    #[arg(long, value_enum, default_value = "dead")]
    edges: Edges,
    /// The most cells that each player may set up [default: 40 by hand, any number from files]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    cells: Option<u64>,
    /// What counts in the window [default: ground by hand, population for patterns]
    #[arg(long, value_enum, conflicts_with = "json")]
    scoring: Option<Scoring>,
    /// After this many generations, the round is decided on points
    #[arg(long, short, value_name = "N", default_value_t = duel::LIMIT, value_parser = clap::value_parser!(u64).range(..=MAX_WATCHED))]
    generations: u64,
    /// Print the result as one JSON object, with no window
    #[arg(long, requires = "patterns")]
    json: bool,
    /// What steps the cells when there is no window
    #[arg(long, value_enum, default_value = "auto")]
    engine: EngineKind,
    #[command(flatten)]
    adapter: AdapterArg,
    #[command(flatten)]
    view: view::Args,
    #[command(flatten)]
    placement: window::Placement,
}

#[derive(serde::Serialize)]
struct Report {
    winner: Option<u8>,
    ending: Ending,
    generation: u64,
    populations: [u64; 2],
    size: Size,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    if args.view.tour {
        return Err(wrong_usage("a duel has no tour: leave out --tour"));
    }
    let patterns = args
        .patterns
        .iter()
        .map(|name| {
            let document = find_pattern(name, Some(Rule::LIFE))?;
            let name = printable(&name.to_string_lossy());
            let own = document
                .rule_name
                .as_ref()
                .filter(|_| document.rule.is_none_or(|rule| !rule.is_life()));
            if let Some(own) = own {
                tell("warning", format_args!("{name} is meant for {own}, but a duel runs Life"));
            }
            document.warnings.iter().for_each(|warning| tell("warning", warning));
            let (population, limit) = (document.cells.population(), args.cells.unwrap_or(u64::MAX));
            anyhow::ensure!(
                population <= limit,
                "{name} has {population} cells, and --cells allows {limit}"
            );
            Ok(document.cells)
        })
        .collect::<anyhow::Result<Vec<_>>>()?;
    let arena = args.size.unwrap_or_else(|| arena_for(&patterns));
    if arena.width < 2 || arena.width.max(arena.height) > MAX_ARENA_SIDE {
        return Err(wrong_usage(format!(
            "an arena is from 2x1 to {MAX_ARENA_SIDE}x{MAX_ARENA_SIDE}, not {arena}"
        )));
    }
    let has_ground = arena.cells() <= Scoring::LARGEST_GROUND;
    if args.scoring == Some(Scoring::Ground) && !has_ground {
        return Err(wrong_usage(format!(
            "ground is counted in arenas of up to {} cells, not {arena}",
            Scoring::LARGEST_GROUND
        )));
    }
    let cells = match &patterns[..] {
        [one, two] => line_up([one, two], arena)?,
        _ => Pattern::default(),
    };
    let setup = Setup::new(Rule::IMMIGRATION, args.edges.around(arena), cells);

    let out = &mut std::io::stdout();
    if args.json {
        let verdict = referee(&setup, args)?;
        let Verdict { ending, generation, populations, .. } = verdict;
        let winner = verdict.winner().map(Player::state);
        let report = Report { winner, ending, generation, populations, size: arena };
        return super::print_json(out, &report).map(|()| Outcome::Done);
    }
    let event_loop = match shell::connect(shell::Protocol::Any) {
        Ok(event_loop) => event_loop,
        Err(cause) if patterns.is_empty() => anyhow::bail!(
            "{cause} to set up on: name two patterns, as in `lifesoup duel acorn glider`"
        ),
        Err(cause) if args.scoring == Some(Scoring::Ground) => {
            anyhow::bail!("{cause}, and only the window counts ground: leave out --scoring")
        }
        Err(_) => return Ok(writeln!(out, "{}", referee(&setup, args)?).map(|()| Outcome::Done)?),
    };
    let mut opening = args.placement.opening(&args.view, setup);
    opening.speed.get_or_insert(duel::SPEED);
    window::edit(
        event_loop,
        args.placement.with(&args.view),
        args.adapter.choice(),
        &mut |canvas| {
            let usual = if patterns.is_empty() && has_ground {
                Scoring::Ground
            } else {
                Scoring::Population
            };
            let (allowance, scoring) =
                (args.cells.unwrap_or(duel::ALLOWANCE), args.scoring.unwrap_or(usual));
            let game = Game::new(arena, allowance, args.generations, scoring);
            Ok(Box::new(Duel::new(canvas, opening.clone(), game, super::tuning::load())))
        },
    )
}

/// The usual arena, or one with some room around the larger pattern.
fn arena_for(patterns: &[Pattern]) -> Size {
    if patterns.is_empty() {
        return duel::ARENA;
    }
    let side = |cells: i64| cells.saturating_add(16).min(MAX_ARENA_SIDE.into()) as u32;
    patterns.iter().filter_map(Pattern::bounds).fold(ARENA, |arena, bounds| Size {
        width: arena.width.max(2 * side(bounds.width)).min(MAX_ARENA_SIDE),
        height: arena.height.max(side(bounds.height)),
    })
}

fn referee(setup: &Setup, args: &Args) -> anyhow::Result<Verdict> {
    let mut engine =
        Universe::open(setup, args.engine, &args.adapter.choice(), &super::tuning::load())?.engine;
    let mut referee = Referee::new(args.generations);
    let mut censuses = vec![engine.quick_census()?];
    loop {
        if let Some(verdict) = censuses.iter().find_map(|census| referee.judge(census)) {
            return Ok(verdict);
        }
        censuses = engine.samples(64, 1)?;
    }
}
