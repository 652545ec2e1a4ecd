//! The colours of each theme.

use super::Theme;

type Light = [f32; 4];

/// `Palette` in `shaders/picture.wgsl`, which explains the fields.
#[derive(Clone, Copy, Default)]
pub struct Palette {
    pub background: Light,
    pub fire: [Light; 4],
    pub ash: [Light; 3],
    pub ground: [Light; 3],
    pub players: [Light; 2],
    pub grid: Light,
    pub bloom: [Light; 2],
    pub blaze: Light,
}

/// A colour as the screen would show it, multiplied by `strength`. The gamma is 2.
fn light(colour: u32, strength: f32) -> Light {
    [16, 8, 0, 24].map(|shift| strength * (f32::from((colour >> shift) as u8) / 255.0).powi(2))
}

fn rgb(red: f32, green: f32, blue: f32) -> Light {
    [red, green, blue, 0.0]
}

fn paint(colour: u32) -> Light {
    light(colour, 1.0)
}

impl Palette {
    /// The constant `PALETTE`.
    pub fn wgsl(&self) -> String {
        let one = |&[r, g, b, a]: &Light| format!("vec4<f32>({r:?}, {g:?}, {b:?}, {a:?})");
        let all = |lights: &[Light]| {
            format!("array({})", Vec::from_iter(lights.iter().map(one)).join(", "))
        };
        let Self { background, fire, ash, ground, players, grid, bloom, blaze } = self;
        let fields = [
            one(background),
            all(fire),
            all(ash),
            all(ground),
            all(players),
            one(grid),
            all(bloom),
            one(blaze),
        ];
        format!("const PALETTE = Palette({});", fields.join(", "))
    }

    /// With a tight bloom in the bodies' own colours, which leaves their outlines sharp.
    pub fn for_tissue(self) -> Self {
        Self {
            bloom: [[0.3, 0.3, 0.3, 1.0], [0.7, 0.62, 0.8, 0.0]],
            blaze: rgb(0.0, 0.0, 0.0),
            ..self
        }
    }

    /// With a bloom in which each player's light keeps its colour.
    pub fn for_two_players(self) -> Self {
        let bloom = [[0.9, 0.9, 0.9, 1.0], [0.7, 0.7, 0.7, self.bloom[1][3]]];
        Self { bloom, blaze: rgb(1.0, 1.0, 1.0), ..self }
    }
}

impl Theme {
    pub(super) fn palette(self) -> Palette {
        let plain = Palette { players: Self::PLAYERS.map(paint), ..Palette::default() };
        match self {
            Self::Trails => Palette {
                background: paint(0x03040a),
                fire: [
                    rgb(0.16, 0.004, 0.075),
                    rgb(0.8, 0.055, 0.03),
                    rgb(2.4, 0.5, 0.04),
                    rgb(7.0, 3.4, 0.9),
                ],
                ash: [light(0x2858e0, 0.7), light(0x38a0f0, 1.3), light(0x8868f0, 0.7)],
                ground: [0x0c2c3c, 0x06102c, 0x300624].map(paint),
                grid: paint(0x0b0d16),
                bloom: [[0.6, 0.13, 0.012, 0.0], [0.64, 0.5, 1.15, 0.0]],
                blaze: rgb(5.0, 3.2, 1.2),
                ..plain
            },
            Self::Aurora => Palette {
                background: paint(0x02060c),
                fire: [
                    rgb(0.002, 0.075, 0.07),
                    rgb(0.015, 0.55, 0.13),
                    rgb(0.16, 2.0, 0.36),
                    rgb(1.6, 7.0, 2.4),
                ],
                ash: [light(0x8890e8, 0.5), light(0x9060f8, 0.8), light(0x60a8f0, 0.8)],
                ground: [0x1c1038, 0x140a30, 0x042430].map(paint),
                grid: paint(0x070c14),
                bloom: [[0.022, 0.75, 0.15, 0.0], [2.2, 0.74, 1.6, 1.0]],
                blaze: rgb(1.2, 2.0, 1.4),
                ..plain
            },
            Self::Ember => Palette {
                background: paint(0x060404),
                fire: [
                    rgb(0.2, 0.004, 0.001),
                    rgb(0.9, 0.06, 0.003),
                    rgb(2.6, 0.5, 0.02),
                    rgb(7.0, 3.0, 0.4),
                ],
                ash: [light(0x9c9ca4, 0.75), light(0xa09890, 0.65), light(0x987060, 0.45)],
                ground: [0x1c1612, 0x180a06, 0x3e0701].map(paint),
                grid: paint(0x0e0a09),
                bloom: [[0.7, 0.17, 0.02, 0.85], [0.8, 0.5, 0.4, 0.25]],
                blaze: rgb(4.0, 2.0, 0.3),
                ..plain
            },
            Self::Age => Palette {
                background: paint(0x090a12),
                fire: [0x5a54d8, 0x20a8d0, 0x58d870, 0xfff070].map(paint),
                ash: [paint(0x9448b8); 3],
                grid: paint(0x12141e),
                ..plain
            },
            Self::Paper => Palette {
                background: paint(0xffffff),
                ground: [paint(0xdcdcdc); 3],
                grid: paint(0xd4d4d4),
                ..plain
            },
            Self::Changes => Palette {
                background: paint(0xfbfaf6),
                fire: [Self::FATES[0], Self::FATES[1], 0, 0].map(paint),
                ash: [paint(Self::FATES[2]); 3],
                ground: [paint(0xb4e0f2); 3],
                grid: paint(0xd2d2d0),
                ..plain
            },
            Self::ColourBlind => Palette {
                background: paint(0x0a2250),
                fire: [
                    rgb(0.06, 0.055, 0.02),
                    rgb(0.8, 0.5, 0.0),
                    rgb(2.6, 1.5, 0.0),
                    rgb(7.0, 5.0, 0.6),
                ],
                ash: [light(0x88b8ff, 1.3), light(0xa0ccff, 1.5), light(0xd0e0ff, 1.2)],
                ground: [0x08142c, 0x102448, 0x203858].map(paint),
                grid: paint(0x163468),
                bloom: [[0.1, 0.08, 0.0, 0.0], [0.55, 0.55, 0.55, 0.0]],
                ..plain
            },
        }
    }
}
