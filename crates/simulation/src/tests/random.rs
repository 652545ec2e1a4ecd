//! Random commands against the model, with pictures, censuses and saves between their slices.

use lifesoup_engine::gpu::Gatherer;
use lifesoup_map::Detail;
use lifesoup_render::{self as render, Camera, DrawParams, Picture, Renderer, Theme};
use proptest::{prelude::*, sample::select};

use super::*;

fn commands() -> impl Strategy<Value = Command> {
    let grids =
        || select(vec![Grid::Wrap(size(120, 56)), Grid::Dead(size(116, 50)), Grid::Infinite]);
    let cell = (-70..70i64, -30..30i64, 0..2u8)
        .prop_map(|(x, y, state)| Cell { at: Point::new(x, y), state });
    let start = (grids(), 0..9u64, 0..30u64).prop_map(|(grid, seed, generation)| {
        Command::Start(Setup {
            generation,
            ..Setup::new(Rule::LIFE, grid, Soup::plain(size(30, 20), seed, 0.4))
        })
    });
    prop_oneof![
        4 => (-20..40i64).prop_map(Command::Step),
        2 => (0..170u64).prop_map(Command::GoTo),
        3 => Just(Command::Undo),
        2 => Just(Command::Redo),
        2 => prop::collection::vec(cell, 1..200).prop_map(|cells| Command::Edit { cells: cells.into(), continues: false }),
        2 => (-70..70i64, -30..30i64).prop_map(|(x, y)| stamp("acorn", x, y)),
        3 => select(vec!["B3/S23", "B36/S23", "23/3/3", "23/3/5", "R2,C2,S6-9,B7-8", "R1,C3,S6-8,B5,NG"]).prop_map(|rule| Command::SetRule(rule.parse().unwrap())),
        1 => grids().prop_map(Command::SetGrid),
        2 => prop::option::weighted(0.8, 0..9u64).prop_map(|seed| Command::SetWeather(seed.map(|seed| Weather::of(&Soup::plain(size(1, 1), seed, 0.4))))),
        1 => start,
        4 => region_edits(60).prop_map(Command::EditRegion),
    ]
}

/// What a window does in one frame, besides a slice of the simulation's work.
#[derive(Clone, Copy, Debug)]
struct Interruption {
    centre: Point,
    zoom: f64,
    detail: Detail,
    /// Whether the frame's slice has room for only one item of work.
    is_brief: bool,
}

fn interruptions() -> impl Strategy<Value = Interruption> {
    let zoom = select(vec![1.0, 0.4, 0.1]);
    let detail = select(vec![Detail::Quick, Detail::Exact]);
    (-90..90i64, -50..50i64, zoom, detail, prop::bool::weighted(0.8)).prop_map(
        |(x, y, zoom, detail, is_brief)| Interruption {
            centre: Point::new(x, y),
            zoom,
            detail,
            is_brief,
        },
    )
}

/// What follows a command.
#[derive(Clone, Copy, Debug)]
enum Sequel {
    /// This many frames, after which the next command comes whether or not this one is done.
    Frames(usize),
    Save,
    CountObjects,
    /// Frames until it is done, and the population is known.
    Rest,
}

fn sequels() -> impl Strategy<Value = Sequel> {
    prop_oneof![
        5 => (0..6usize).prop_map(Sequel::Frames),
        3 => Just(Sequel::Save),
        1 => Just(Sequel::CountObjects),
        2 => Just(Sequel::Rest),
    ]
}

struct Window {
    simulation: Simulation,
    renderer: Renderer<Gatherer>,
    picture: Picture,
    interruptions: VecDeque<Interruption>,
}

impl Window {
    const SCREEN: Size = Size { width: 48, height: 32 };

    fn frame(&mut self) {
        self.interruptions.rotate_left(1);
        let Interruption { centre, zoom, detail, is_brief } = self.interruptions[0];
        let gpu = self.simulation.gpu().clone();
        let (mut encoder, time) =
            (gpu.encoder(), if is_brief { Budget::default() } else { Budget::NO_DISPLAY });
        self.simulation.record(&mut encoder, 0.0, time).unwrap();

        let camera = Camera::new(Self::SCREEN, &Rule::LIFE);
        let camera = Camera { centre: render::Position::of(centre), zoom, ..camera };
        let params = DrawParams { seconds: 0.2, ..DrawParams::new(camera, Theme::Paper) };
        self.renderer.detail = detail;
        if let Some(engine) = self.simulation.engine_to_draw() {
            self.renderer.record(&mut encoder, engine, &params, &self.picture.view).unwrap();
        }
        gpu.submit(encoder).and_then(|()| gpu.wait()).unwrap();
        gpu.wait_for_compilers();
    }

    fn rest(&mut self) {
        let deadline = Deadline::start();
        while !self.simulation.is_counted() {
            deadline.check("the simulation came to rest");
            self.frame();
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_commands_give_what_a_plain_replay_gives(
        commands in prop::collection::vec((commands(), sequels()), 10..30),
        interruptions in prop::collection::vec_deque(interruptions(), 7..20),
        spacing in select(vec![5, 40, u64::MAX]),
        is_cramped: bool,
    ) {
        let start = soup("Life", Grid::Wrap(size(120, 56)), 0.3);
        let gpu = if is_cramped { gpu().cramped() } else { gpu().clone() };
        let (simulation, renderer) = (simulation(&gpu, start.clone(), spacing), Renderer::new(&gpu, Detail::Quick));
        let picture = Picture::new(&gpu, Window::SCREEN).unwrap();
        let (mut window, mut model) = (Window { simulation, renderer, picture, interruptions }, Model::new(start));
        let mut saves = Vec::new();
        let last = [Sequel::Save, Sequel::Rest].map(|sequel| (Command::Step(0), sequel));
        for (command, sequel) in commands.into_iter().chain(last) {
            let simulation = &mut window.simulation;
            if model.apply(command.clone()) {
                simulation.send(command);
            }
            match sequel {
                Sequel::Frames(count) => (0..count).for_each(|_| window.frame()),
                Sequel::Save => saves.push((simulation.read(Rect::EVERYTHING), model.state())),
                Sequel::CountObjects => _ = simulation.count_objects(Size::square(20).centred()),
                Sequel::Rest => {
                    window.rest();
                    let census = window.simulation.vitals().census.unwrap();
                    prop_assert_eq!(census.population, model.state().2.population());
                }
            }
        }
        for (save, expected) in saves {
            prop_assert_eq!(contents(save), expected);
        }
    }
}

impl std::fmt::Debug for Command {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::GoTo(generation) => write!(f, "GoTo({generation})"),
            Self::Step(steps) => write!(f, "Step({steps})"),
            Self::SetRule(rule) => write!(f, "SetRule({rule})"),
            Self::EditRegion(edit) => write!(f, "{edit:?}"),
            Self::SetGrid(grid) => write!(f, "SetGrid({grid})"),
            other => write!(f, "{:?}", std::mem::discriminant(other)),
        }
    }
}
