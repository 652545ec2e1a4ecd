//! The colours of each theme.

use super::Theme;

type Light = [f32; 4];

/// `Palette` in `shaders/picture.wgsl`, which explains the fields.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Palette {
    pub background: Light,
    pub fire: [Light; 4],
    pub ash: [Light; 3],
    pub ground: [Light; 3],
    pub players: [Light; 2],
    pub grid: Light,
    pub bloom: [Light; 2],
}

/// A colour as the screen would show it, made so many times as bright. The gamma is 2.
fn light(colour: u32, strength: f32) -> Light {
    [16, 8, 0, 24].map(|shift| strength * (f32::from((colour >> shift) as u8) / 255.0).powi(2))
}

fn paint(colour: u32) -> Light {
    light(colour, 1.0)
}

impl Theme {
    pub(super) fn palette(self) -> Palette {
        let plain = Palette { players: Self::PLAYERS.map(paint), ..bytemuck::Zeroable::zeroed() };
        match self {
            Self::Trails => Palette {
                background: paint(0x03040a),
                fire: [
                    light(0x8a1c7c, 0.55),
                    light(0xff6030, 1.15),
                    light(0xffae58, 3.8),
                    light(0xffe6c4, 9.0),
                ],
                ash: [light(0x4078e8, 0.9), light(0x58a4f0, 1.3), light(0xc088f0, 1.0)],
                ground: [0x061424, 0x0c1834, 0x380c34].map(paint),
                grid: paint(0x0b0d16),
                bloom: [[0.34, 0.1, 0.025, 0.0], [0.86, 0.72, 1.2, 0.0]],
                ..plain
            },
            Self::Aurora => Palette {
                background: paint(0x02060c),
                fire: [
                    light(0x108078, 0.45),
                    light(0x30f090, 0.8),
                    light(0x90ffb8, 2.6),
                    light(0xe0fff0, 7.0),
                ],
                ash: [light(0x8890d0, 0.4), light(0x9878f0, 0.7), light(0x60c0e0, 0.8)],
                ground: [0x0c0a24, 0x181038, 0x062c34].map(paint),
                grid: paint(0x070c14),
                bloom: [[0.03, 0.5, 0.13, 0.0], [1.8, 0.8, 1.42, 0.9]],
                ..plain
            },
            Self::Ember => Palette {
                background: paint(0x060404),
                fire: [
                    light(0xb01c08, 0.6),
                    light(0xff5410, 1.3),
                    light(0xffa030, 4.0),
                    light(0xffe0a0, 9.0),
                ],
                ash: [light(0x9c9894, 0.75), light(0xa88c7c, 0.7), light(0xa05838, 0.4)],
                ground: [0x100c0a, 0x200c06, 0x5c1004].map(paint),
                grid: paint(0x0e0a09),
                bloom: [[0.42, 0.12, 0.02, 0.85], [0.85, 0.6, 0.5, 0.25]],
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
                fire: [0x9fdcf4, 0xd8480f, 0, 0].map(paint),
                ash: [paint(0x1c2230); 3],
                ground: [paint(0xb4e0f2); 3],
                grid: paint(0xd2d2d0),
                ..plain
            },
            Self::ColourBlind => Palette {
                background: paint(0x0a2250),
                fire: [
                    light(0x807848, 0.4),
                    light(0xf0cc28, 1.0),
                    light(0xffe450, 2.8),
                    light(0xfff8d0, 7.0),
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
