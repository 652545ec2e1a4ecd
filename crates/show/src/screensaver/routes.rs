//! Where the camera goes in each kind of scene.

use lifesoup_life::Setup;
use lifesoup_render::Position;

use super::scene::Kind;
use crate::tour::{
    Aim, Course, {self},
};

/// A part of a route: the rows of cells in view at its end, its share of the time, and its aim.
pub struct Move(pub f64, pub f64, pub Aim);

pub struct Route {
    /// The rows in view at the start.
    pub first_rows: f64,
    pub moves: Vec<Move>,
    /// A move that is close enough to look well in the depth view.
    pub close_move: Option<usize>,
    /// As a share of the tour's speed.
    pub pace: f64,
}

impl Route {
    fn new(first_rows: f64, moves: impl Into<Vec<Move>>) -> Self {
        Self { first_rows, moves: moves.into(), close_move: None, pace: 0.8 }
    }

    fn close_in(self, index: usize) -> Self {
        Self { close_move: Some(index), ..self }
    }

    fn at_pace(self, pace: f64) -> Self {
        Self { pace, ..self }
    }

    /// `all` rows show the whole world.
    pub fn of(kind: Kind, setup: &Setup, all: f64) -> Self {
        let (free, front, busy) = (Aim::Free, Aim::Activity(0.3), Aim::Activity(0.1));
        let (middle, eastwards) = (Aim::At(Position::default()), |speed| {
            Aim::Object(Course::from_the_origin([speed, 0.0]))
        });
        // What spreads at the speed of light would soon fill the screen.
        let spreading = if setup.rule.states() > 2 { 0.3 } else { 0.8 };
        match kind {
            Kind::Ascent => {
                let glider = tour::first_glider(setup).map_or(free, Aim::Glider);
                Self::new(
                    tour::FIRST_ROWS,
                    [Move(all, 0.5, glider), Move(all, 0.3, free), Move(all / 4.0, 0.3, front)],
                )
            }
            Kind::Dive => Self::new(
                all,
                [
                    Move(all, 0.08, free),
                    Move(60.0, 0.45, front),
                    Move(70.0, 0.5, front),
                    Move(all, 0.42, front),
                ],
            )
            .close_in(2),
            Kind::Front => {
                Self::new(all / 1.5, [Move(all / 6.0, 0.4, front), Move(all / 2.0, 0.6, front)])
            }
            Kind::Storm => Self::new(all, [Move(all, 0.4, free), Move(all / 8.0, 0.6, front)]),
            // Ash is dull from afar, so it starts close by, until the visits take over.
            Kind::Finds => Self::new(70.0, [Move(110.0, 0.07, free)]),
            // Where the axes of a symmetric soup meet, and then out to the last fires.
            Kind::Hunt => Self::new(
                120.0,
                [
                    Move(700.0, 0.2, middle),
                    Move(all.min(3000.0), 0.25, middle),
                    Move(all.min(1500.0), 0.15, busy),
                ],
            ),
            Kind::Creatures => Self::new(600.0, [Move(220.0, 0.5, busy), Move(520.0, 0.6, busy)]),
            Kind::Waves => Self::new(240.0, [Move(900.0, 0.7, free), Move(380.0, 0.5, free)]),
            // The whole of it, a part where things happen, and then room for what it may have become.
            Kind::File => {
                let whole = 1.15 * all.max(40.0);
                Self::new(
                    whole,
                    [
                        Move(whole, 0.25, free),
                        Move(whole.min(40.0 + whole / 4.0), 0.35, busy),
                        Move(1.6 * whole, 0.5, busy),
                    ],
                )
                .at_pace(spreading)
            }
            Kind::Bloom => Self::new(70.0, [Move(140.0, 0.35, middle), Move(900.0, 0.7, middle)])
                .close_in(0)
                .at_pace(spreading),
            Kind::Kaleidoscope => {
                Self::new(60.0, [Move(620.0, 0.7, middle), Move(240.0, 0.6, middle)])
                    .at_pace(spreading)
            }
            Kind::Methuselahs => Self::new(
                30.0,
                [Move(100.0, 0.45, middle), Move(700.0, 0.4, middle), Move(260.0, 0.4, busy)],
            )
            .close_in(0)
            .at_pace(1.2),
            Kind::Guns => Self::new(
                330.0,
                [
                    Move(400.0, 0.25, middle),
                    Move(110.0, 0.25, busy),
                    Move(130.0, 0.35, busy),
                    Move(400.0, 0.3, middle),
                ],
            )
            .close_in(2),
            Kind::Rakes => Self::new(
                110.0,
                [Move(170.0, 0.45, eastwards(0.47)), Move(620.0, 0.6, eastwards(0.38))],
            )
            .close_in(0),
            Kind::Breeder => Self::new(
                110.0,
                [Move(620.0, 0.25, eastwards(0.42)), Move(2600.0, 0.8, eastwards(0.27))],
            )
            .at_pace(1.6),
            Kind::Spacefiller => Self::new(
                40.0,
                [Move(150.0, 0.2, middle), Move(620.0, 0.3, middle), Move(1100.0, 0.55, middle)],
            )
            .close_in(0)
            .at_pace(0.45),
            Kind::Regatta => Self::new(
                70.0,
                [Move(110.0, 0.5, eastwards(0.1)), Move(330.0, 0.6, eastwards(0.15))],
            )
            .close_in(0),
            Kind::Fleets => Self::new(
                420.0,
                [Move(220.0, 0.3, middle), Move(150.0, 0.4, middle), Move(460.0, 0.4, middle)],
            )
            .close_in(1)
            .at_pace(0.6),
            Kind::Memory => Self::new(
                70.0,
                [Move(130.0, 0.3, busy), Move(720.0, 0.45, middle), Move(640.0, 0.3, middle)],
            )
            .close_in(0)
            .at_pace(1.5),
        }
    }
}
